//! Frames that the capture page saves, judged as `diff` judges them.

use std::path::Path;

use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::{RgbaImage, imageops};
use pixelproof::oracle::{Judgement, Oracle, Verdict};
use pixelproof::raster::{Blend, DrawList, Factor, Samples};
use pixelproof::{Capture, Material, Renderer, Scene, Size, effects, input, web};

use super::browser::Browser;
use crate::project::{Project, WAVES};
use crate::workloads::{FEATURES, feature};

fn capture(browser: &mut Browser, list: &DrawList) -> Result<Capture, String> {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    web::write_capture_page(&page, list, "scene", 0.0).unwrap();
    Ok(Capture::read(browser.capture(&page)?).unwrap())
}

fn judge(list: &DrawList, frame: &Capture) -> Judgement {
    Oracle::default().judge(list, frame).unwrap()
}

/// Names every case that does not pass, not only the first.
#[track_caller]
fn assert_all_pass(cases: impl IntoIterator<Item = (String, DrawList)>) {
    let (mut browser, mut faults, mut count) = (Browser::launch(), Vec::new(), 0);
    for (name, list) in cases {
        let frame = capture(&mut browser, &list).expect(&name);
        let judgement = judge(&list, &frame);
        if judgement.verdict != Verdict::Pass {
            faults.push(format!("{name}: {:?}", judgement.summary(&frame, 0.0)));
        }
        count += 1;
    }
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

fn shader(text: &str) -> Material {
    Material::new(
        GlslEffect::bare(&File { name: "test.frag".into(), text: text.into() }, &[]).unwrap(),
    )
}

fn list_of(material: Material, width: u32, height: u32) -> DrawList {
    let scene = Scene::of(material).unwrap().with_size(Size::new(width, height).unwrap());
    scene.draw_list(0.3).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn every_effect_and_example_scene_passes() {
    let examples =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes").read_dir().unwrap();
    let scenes = examples.map(|entry| entry.unwrap().path().display().to_string());
    let inputs =
        effects::names().map(str::to_owned).chain(scenes.filter(|path| path.ends_with(".toml")));
    assert_all_pass(inputs.map(|name| {
        let list = input::open(&name, &Default::default())
            .unwrap()
            .draw_list(if name == "paint" { 4.5 } else { 0.3 })
            .unwrap();
        (name, list)
    }));
}

#[test]
#[ignore = "needs Chromium"]
fn the_browser_takes_one_side_of_each_tie() {
    assert_all_pass(crate::split::close_calls());
}

#[test]
#[ignore = "needs Chromium"]
fn each_pipeline_feature_passes_when_right_and_fails_when_wrong() {
    let (mut browser, size) = (Browser::launch(), Size::new(321, 243).unwrap());
    let mut faults = Vec::new();
    for name in FEATURES {
        let right = feature(name, size, true);
        for (is_right, expected) in [(true, Verdict::Pass), (false, Verdict::Mismatch)] {
            let frame = capture(&mut browser, &feature(name, size, is_right)).expect(name);
            let judgement = judge(&right, &frame);
            // At 4 sub-pixel bits, an eighth of the receding floor is undecided.
            let is_excused =
                is_right && name == "mipmaps" && judgement.undecided < judgement.drawn / 6;
            if judgement.verdict != expected && !(is_excused && judgement.outside == 0) {
                faults.push(format!("{name}, {is_right}: {:?}", judgement.summary(&frame, 0.0)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs Chromium"]
fn no_mix_of_states_and_samplers_is_a_false_alarm() {
    let (mut browser, size) = (Browser::launch(), Size::new(75, 58).unwrap());
    let mut false_alarms = Vec::new();
    for seed in 0..60 {
        let list = crate::random::draw_list(seed, size);
        let frame = capture(&mut browser, &list);
        if list.frame.draws.iter().filter_map(|draw| draw.state.blend).any(webgl_forbids) {
            assert!(frame.unwrap_err().contains("refused a draw"), "seed {seed}");
            continue;
        }
        let Judgement { outside, worst, .. } = judge(&list, &frame.unwrap());
        false_alarms
            .extend(worst.map(|worst| format!("seed {seed}: {outside} outside, {worst:?}")));
    }
    assert!(false_alarms.is_empty(), "{}", false_alarms.join("\n"));
}

fn webgl_forbids(Blend { color, .. }: Blend) -> bool {
    use Factor::*;
    let uses = |factors: [Factor; 2]| {
        factors.contains(&color.source) || factors.contains(&color.destination)
    };
    uses([ConstantColor, OneMinusConstantColor]) && uses([ConstantAlpha, OneMinusConstantAlpha])
}

#[test]
#[ignore = "needs Chromium"]
fn surfaces_that_cross_under_multisampling_pass() {
    let file = |text: &str| File { name: "plane".into(), text: text.into() };
    let vertex = file(
        "attribute vec2 a_position; uniform vec2 slope;
        void main() { vec2 at = sign(a_position); gl_Position = vec4(at, dot(at, slope), 1.0); }",
    );
    let fragment = file("uniform lowp float shade; void main() { gl_FragColor = vec4(shade); }");
    let mut list =
        list_of(Material::new(GlslEffect::pair(&vertex, &fragment, &[]).unwrap()), 64, 64);
    list.frame.samples = Samples::Four;
    list.frame.draws[0].state.depth = Some(Default::default());
    let mut tilted = list.frame.draws[0].clone();
    tilted.uniforms.set("slope", [0.3, 0.13]);
    tilted.uniforms.set("shade", [1]);
    list.frame.draws.push(tilted);
    assert_all_pass([("planes".to_owned(), list)]);
}

#[test]
#[ignore = "needs Chromium"]
fn every_byte_survives_the_trip_whatever_its_alpha() {
    let mut image = RgbaImage::new(61, 47);
    fastrand::Rng::with_seed(1).fill(&mut image);
    let mut material = shader(
        "#version 300 es\nuniform highp sampler2D image; out highp vec4 color;
        void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }",
    );
    material.set_image("image", image.clone()).unwrap();
    let frame = capture(&mut Browser::launch(), &list_of(material, 61, 47)).unwrap();
    assert!(frame.image == imageops::flip_vertical(&image));
}

#[test]
#[ignore = "needs Chromium"]
fn uniforms_of_every_shape_arrive_loose_and_in_blocks() {
    let members = "float a; ivec2 b; uvec3 c; bool d; mat2x3 e; vec2 f[2]; mat3 g[2];";
    let loose = members.replace("; ", "; uniform ");
    let mut browser = Browser::launch();
    for declarations in [
        format!("uniform {loose}"),
        format!("layout(std140) uniform Block {{ {members} }};"),
        format!("layout(std140, row_major) uniform Block {{ {members} }};"),
    ] {
        let mut list = list_of(
            shader(&format!(
                "#version 300 es\nprecision highp float; {declarations} out vec4 color;
                void main() {{
                    vec4 left = vec4(a, -b.y, c.z, d), right = vec4(e[1][2], f[1].x, g[1][2][0], e[0].y);
                    color = (gl_FragCoord.x < 1.0 ? left : right) / 255.0;
                }}"
            )),
            2,
            1,
        );
        let uniforms = &mut list.frame.draws[0].uniforms;
        for (name, first, count) in [
            ("a", 9, 1),
            ("b", -21, 2),
            ("c", 30, 3),
            ("d", 5, 1),
            ("e", 40, 6),
            ("f", 50, 4),
            ("g", 60, 18),
        ] {
            uniforms.set(name, first..first + count);
        }
        let frame = capture(&mut browser, &list).unwrap().image;
        assert_eq!(frame.as_raw(), &[9, 20, 32, 1, 45, 52, 75, 41], "{declarations}");
        assert_eq!(frame, Renderer::default().render(&list).unwrap());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn glsl_that_webgl_2_would_refuse_as_written_is_still_drawn() {
    let derivatives = "#extension GL_OES_standard_derivatives : enable
        precision highp float; varying vec2 uv; uniform sampler2D texture;
        float round(float x) { return x * 0.5; }
        void main() {
        #if defined(GL_OES_standard_derivatives) && __VERSION__ == 100
            gl_FragColor = vec4(dFdx(uv.x) * 16.0, round(uv.y), texture2D(texture, uv).g, 1.0);
        #endif
        }";
    let open_loop = "precision highp float; varying vec2 uv;
        void main() { float sum = 0.0; int i = 0; while (i++ < 3) sum += uv.x; gl_FragData[0] = vec4(sum / 3.0); }";
    let comment_first =
        "// Glow, 光\n/* one\ntwo */\n#version 300 es\nin highp vec2 uv; out highp vec4 color;
        void main() { color = uv.xyxy; }";
    let mut textured = shader(derivatives);
    textured.set_image("texture", RgbaImage::from_pixel(1, 1, [9, 99, 9, 9].into())).unwrap();
    let materials = [textured, shader(open_loop), shader(comment_first)].into_iter().enumerate();
    assert_all_pass(
        materials.map(|(index, material)| (index.to_string(), list_of(material, 64, 48))),
    );
}

#[test]
#[ignore = "needs Chromium"]
fn the_saved_file_is_what_diff_and_test_take() {
    let name = "&lt;'雪.frag";
    let project = Project::new(&[(name, &format!("// </script><!--\n{WAVES}"))]);
    let mut browser = Browser::launch();
    project.run(&format!("capture {name} --size 33x21 --time 0.25 -o page.html"), 0);
    let saved = browser.capture(&project.path("page.html")).unwrap();
    assert_eq!(browser.text("name"), name);
    let frame = Capture::read(&saved).unwrap();
    assert!(frame.driver.unwrap().contains("SwiftShader"));
    assert_eq!((frame.subpixel_bits, frame.time), (Some(4), Some(0.25)));

    project.write(&format!("captures/chromium/{name}@0.25.png"), std::fs::read(saved).unwrap());
    project.run(&format!("diff {name} captures/chromium/{name}@0.25.png --size 33x21"), 0);
    assert_eq!(project.run("test --accept --size 4x4", 0)["counts"]["pass"], 1);
}

#[test]
#[ignore = "needs Chromium"]
fn what_the_device_cannot_draw_is_said_and_nothing_is_offered() {
    let too_wide = list_of(shader(WAVES), Size::MAX_SIDE, 1);
    let complaint = capture(&mut Browser::launch(), &too_wide).unwrap_err();
    assert!(complaint.contains("16384x1 is over its limit"), "{complaint}");
}

#[test]
#[ignore = "needs Chromium"]
fn swiftshader_centroids_are_inside_the_envelope() {
    let (mut browser, mut failures) = (Browser::launch(), Vec::new());
    for (name, scene) in crate::scenes::centroid::create_edge_cases() {
        let list = scene.draw_list(0.0).unwrap();
        let judgement = judge(&list, &capture(&mut browser, &list).expect(&name));
        failures.extend(judgement.worst.map(|worst| format!("{name}: {worst:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
