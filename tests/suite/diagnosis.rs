//! `diff` says why a frame does not pass, and judges screenshots and under other profiles.
//!
//! Wrong frames are made as users' bugs make them, in the shader's text or on the saved picture,
//! and never by the code that suspects them.

use pixelproof::image::codecs::jpeg::JpegEncoder;
use pixelproof::image::imageops::{self, FilterType};
use pixelproof::image::{self, DynamicImage, RgbaImage};
use pixelproof::math::exact;
use pixelproof::oracle::{CauseKind, Oracle, Verdict};
use pixelproof::raster::{Blend, DrawList, TextureSource};
use pixelproof::texture::{ColorSpace, Filter, Sampler, Wrap};
use pixelproof::{Capture, Renderer, Scene, effects, files};
use serde_json::Value;
use tempfile::TempDir;

use crate::cli::{expect, json};

const SIZE: &str = "--size 96x80";

fn scene(effect: &str) -> Scene {
    Scene::of(effects::by_name(effect).unwrap()).unwrap().with_size("150x110".parse().unwrap())
}

fn drawn(effect: &str, time: f32, change: impl FnOnce(&mut DrawList)) -> RgbaImage {
    let mut list = scene(effect).draw_list(time).unwrap();
    change(&mut list);
    Renderer::default().render(&list).unwrap()
}

fn resampled(effect: &str, change: fn(Sampler) -> Sampler) -> RgbaImage {
    drawn(effect, 1.0, |list| {
        for source in list.frame.draws[0].textures.values_mut() {
            let TextureSource::Image(texture) = source else { continue };
            *texture = texture.with_sampler(change(texture.sampler()));
        }
    })
}

fn mapped(frame: &RgbaImage, map: impl Fn([u8; 4]) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(frame.width(), frame.height(), |x, y| map(frame[(x, y)].0).into())
}

fn jpeg(frame: &RgbaImage, quality: u8) -> Vec<u8> {
    let (mut bytes, opaque) = (Vec::new(), DynamicImage::from(frame.clone()).into_rgb8());
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&opaque).unwrap();
    bytes
}

/// Returns the messages.
#[track_caller]
fn assert_causes(effect: &str, frame: RgbaImage, expected: &[CauseKind]) -> String {
    let judgement = Oracle::default().diagnose(&scene(effect), 1.0, &frame.into()).unwrap();
    let kinds: Vec<_> = judgement.causes.iter().map(|cause| cause.kind).collect();
    assert_eq!(
        (judgement.verdict, &kinds[..]),
        (Verdict::Mismatch, expected),
        "{:?}",
        judgement.causes
    );
    judgement.causes.iter().map(ToString::to_string).collect()
}

#[test]
fn mistakes_made_to_the_finished_picture_are_named() {
    use CauseKind::*;
    let right = drawn("rotate", 1.0, |_| {});
    let curved = |curve: fn(f32) -> f32| {
        let code = |code: u8| (curve(f32::from(code) / 255.0) * 255.0).round() as u8;
        mapped(&right, |[r, g, b, a]| [code(r), code(g), code(b), a])
    };
    let rolled = RgbaImage::from_fn(150, 110, |x, y| right[((x + 149) % 150, y)]);
    let halved = imageops::resize(&right, 75, 55, FilterType::Triangle);
    for (frame, kind, words) in [
        (imageops::flip_vertical(&right), UpsideDown, "upside down"),
        (imageops::flip_horizontal(&right), Mirrored, "left and right"),
        (mapped(&right, |[r, g, b, a]| [b, g, r, a]), RedBlueSwapped, "red and blue"),
        (curved(exact::linear_to_srgb), Srgb, "too bright"),
        (curved(exact::srgb_to_linear), Srgb, "too dark"),
        (rolled, Shifted, "right by a whole pixel"),
        (mapped(&right, |_| [0; 4]), Blank, "blank"),
        (mapped(&right, |[r, g, b, _]| [r, g, b, 77]), Alpha, "--rgb"),
        (image::load_from_memory(&jpeg(&right, 85)).unwrap().into_rgba8(), Lossy, "quality 85"),
        (imageops::resize(&halved, 150, 110, FilterType::Triangle), Rescaled, "rescaled"),
        (imageops::resize(&halved, 150, 110, FilterType::Nearest), Rescaled, "rescaled"),
    ] {
        let message = assert_causes("rotate", frame, &[kind]);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn wrong_states_and_times_are_named() {
    use CauseKind::{PremultipliedAlpha, Srgb, Time};
    let nearest = resampled("rotate", |own| own.filtered(Filter::Nearest));
    assert!(assert_causes("rotate", nearest, &[CauseKind::Filter]).contains("`image` has nearest"));
    let repeating = resampled("rotate", |own| Sampler { wrap: [Wrap::Repeat; 2], ..own });
    assert_causes("rotate", repeating, &[CauseKind::Wrap]);
    let decoded = resampled("wind", |own| Sampler { color_space: ColorSpace::Srgb, ..own });
    assert_causes("wind", decoded, &[Srgb]);
    assert_causes(
        "ring",
        drawn("ring", 1.0, |list| list.frame.color_space = ColorSpace::Srgb),
        &[Srgb],
    );
    let blend = |list: &mut DrawList| list.frame.draws[0].state.blend = Some(Blend::PREMULTIPLIED);
    assert_causes("ring", drawn("ring", 1.0, blend), &[PremultipliedAlpha]);
    for (effect, time) in [("ring", 1.25), ("rotate", 1.017), ("rotate", 0.0), ("shield", 1.6)] {
        let message = assert_causes(effect, drawn(effect, time, |_| {}), &[Time]);
        assert!(message.contains(&format!("t = {time}")), "{message}");
    }
}

#[test]
fn a_cause_that_explains_only_part_of_the_frame_is_not_named() {
    let right = drawn("rotate", 1.0, |_| {});
    let mut blotted = imageops::flip_vertical(&right);
    blotted[(70, 50)].0 = [255, 0, 255, 9];
    assert_causes("rotate", blotted, &[]);
    assert_causes("rotate", mapped(&right, |[r, g, b, a]| [r, g / 10 * 9, b, a]), &[]);
    assert_causes("rotate", drawn("wind", 1.0, |_| {}), &[]);
    for (effect, name, value) in [("ring", "outer", 0.49), ("shield", "rim_power", 3.7)] {
        let wrong = |list: &mut DrawList| list.frame.draws[0].uniforms.set(name, [value]);
        assert_causes(effect, drawn(effect, 1.0, wrong), &[]);
    }
}

/// Makes the black pixels of a PNG gray, as a GPU may draw NaN.
fn brighten_black(directory: &TempDir, name: &str) {
    let path = directory.path().join(name);
    let brighten = |pixel| if pixel == [0, 0, 0, 255] { [90, 90, 90, 255] } else { pixel };
    files::write_png(&path, &mapped(&files::read_image(&path).unwrap(), brighten), &[]).unwrap();
}

/// Writes a fragment shader whose `main` starts on line 5.
fn write_shader(folder: &TempDir, name: &str, body: &str) {
    let head =
        "precision highp float;\nuniform sampler2D image;\nuniform float u_time;\nvarying vec2 uv;";
    std::fs::write(folder.path().join(name), format!("{head}\nvoid main() {{\n{body}\n}}\n"))
        .unwrap();
}

/// What `diff` says of the exact frame of the shader `drawn`, as one of the shader `meant`.
#[track_caller]
fn diff_shaders(meant: &str, drawn: &str, options: &str, status: i32) -> Value {
    let folder = TempDir::new().unwrap();
    write_shader(&folder, "meant.frag", meant);
    write_shader(&folder, "drawn.frag", drawn);
    let texture =
        RgbaImage::from_fn(8, 8, |x, y| [(x * y * 37) as u8, (x * 90) as u8, 9, 255].into());
    files::write_png(folder.path().join("image.png"), &texture, &[]).unwrap();
    let setup = format!("{SIZE} --time 100.3 --texture image=image.png");
    expect(&folder, &format!("render drawn.frag {setup} -o frame.png"), 0);
    json(&folder, &format!("diff meant.frag frame.png {setup} {options}"), status)
}

#[test]
fn mistakes_in_a_shader_are_named() {
    let (sample, waves) = ("texture2D(image, uv)", "vec4(sin(gl_FragCoord.xy / 3.0), 0.0, 1.0)");
    for (meant, drawn, kind, words) in [
        (sample, "texture2D(image, uv + 0.5 / 8.0)", "shifted", "half a texel: u +0.5, v +0.5"),
        (
            waves,
            "vec4(sin(floor(gl_FragCoord.xy) / 3.0), 0.0, 1.0)",
            "shifted",
            "right and up by half",
        ),
        (
            "vec4(uv, 1.0, uv.x)",
            "vec4(vec3(uv, 1.0) * uv.x, uv.x)",
            "premultiplied-alpha",
            "straight",
        ),
        (
            "uv.y * texture2D(image, uv)",
            "uv.y * texture2D(image, vec2(uv.x, 1.0 - uv.y))",
            "upside-down",
            "`image`",
        ),
    ] {
        let [meant, drawn] = [meant, drawn].map(|color| format!("gl_FragColor = {color};"));
        let on_phones = diff_shaders(&meant, &drawn, "--profile mobile", 1);
        assert_eq!(on_phones["causes"][0]["kind"], kind);
        let cause = &diff_shaders(&meant, &drawn, "", 1)["causes"][0];
        assert!(
            cause["kind"] == kind && cause["message"].as_str().unwrap().contains(words),
            "{cause}"
        );
    }
}

#[test]
fn an_inconclusive_verdict_names_the_line_that_widened_the_ranges() {
    let hash = "float wave = sin(dot(floor(gl_FragCoord.xy / 4.0), vec2(11.3, 71.9)));
        float grain = fract(wave * 40123.7);
        gl_FragColor = vec4(vec3(grain * 0.8 + 0.1), 1.0);";
    let power = "vec2 p = uv * 2.0 - 1.0;
        float glow = 0.0;
        for (float i = 0.0; i < u_time / 30.0; i++) glow += 0.1 * pow(p.x, 2.0);
        gl_FragColor = vec4(vec3(glow), 1.0);";
    let tie = "float far = u_time / 3.0 * 3e4;
        if (far < u_time * 1e4) discard;
        gl_FragColor = vec4(1.0);";
    let unlucky = "float root = sqrt(uv.x - 2.0);
        gl_FragColor = vec4(u_time / 3.0 * 3.0 < u_time + 1e-5 ? 0.5 : root);";
    for (body, kind, line) in [
        (hash, "ill-conditioned", 7),
        (power, "undefined", 8),
        (unlucky, "undefined", 6),
        (tie, "ill-conditioned", 6),
    ] {
        // Within the wide ranges, and far from the exact frame.
        let drawn = match body == power {
            true => {
                "gl_FragColor = vec4(vec3(uv.x < 0.5 ? 0.7 : 0.4 * pow(uv.x * 2.0 - 1.0, 2.0)), 1.0);"
            }
            false => "gl_FragColor = vec4(0.7, 0.7, 0.7, 1.0);",
        };
        let cause = &diff_shaders(body, drawn, "", 3)["causes"][0];
        assert!(
            cause["kind"] == kind && cause["file"] == "meant.frag" && cause["line"] == line,
            "{cause}"
        );
    }
}

#[test]
fn pixels_that_are_painted_over_do_not_count_for_a_material() {
    let folder = TempDir::new().unwrap();
    write_shader(&folder, "wild.frag", "gl_FragColor = vec4(vec3(sqrt(uv.x - 2.0)), 1.0);");
    // All that shows of the shader is undecided, though that is under a tenth of its sprite.
    for (height, status) in [(60, 3), (64, 0)] {
        let nodes =
            format!("{{ effect = 'wild.frag' }}, {{ color = '#468', size = [64, {height}] }}");
        let scene = format!("version = 1\nsize = [64, 64]\nnode = [{nodes}]");
        std::fs::write(folder.path().join("a.toml"), scene).unwrap();
        expect(&folder, "render a.toml -o a.png", 0);
        brighten_black(&folder, "a.png");
        expect(&folder, "diff a.toml a.png", status);
    }
}

#[test]
fn reversed_smoothstep_keeps_to_its_formula_on_desktops_only() {
    let reversed = "gl_FragColor = vec4(smoothstep(0.9, 0.1, uv.x));";
    diff_shaders(reversed, "gl_FragColor = vec4(1.0 - smoothstep(0.1, 0.9, uv.x));", "", 0);
    diff_shaders(reversed, "gl_FragColor = vec4(smoothstep(0.1, 0.9, uv.x));", "", 1);
    let on_phones = diff_shaders(reversed, "gl_FragColor = vec4(uv.x);", "--profile mobile", 3);
    assert_eq!(on_phones["causes"][0]["line"], 6);
}

#[test]
fn a_profile_can_come_from_a_file() {
    let folder = TempDir::new().unwrap();
    write_shader(&folder, "meant.frag", "gl_FragColor = vec4(sin(uv.x));");
    write_shader(&folder, "drawn.frag", "gl_FragColor = vec4(sin(uv.x) + 0.02);");
    expect(&folder, &format!("render drawn.frag {SIZE} -o frame.png"), 0);
    for (text, status, words) in [
        ("", 1, ""),
        ("\u{feff}base = 'mobile'\r\n\r\nsine_absolute = 0.025 # 正弦\r\n", 0, ""),
        ("\nsine_absolut = 0.025", 2, "did you mean `sine_absolute`?"),
        ("\nsine_absolute = -1", 2, "own.toml:2"),
        ("base = 'phone'", 2, "default, mobile"),
    ] {
        std::fs::write(folder.path().join("own.toml"), text).unwrap();
        let line = format!("diff meant.frag frame.png {SIZE} --profile own.toml");
        let outcome = expect(&folder, &format!("{line} --json"), status);
        let errors = outcome.errors;
        assert!(errors.contains(words) && errors.matches("error:").count() <= 1, "{errors}");
        assert_eq!(outcome.out.contains("\"error\""), status == 2);
    }
    let errors = expect(&folder, "diff meant.frag frame.png --profile own.tom", 2).errors;
    assert!(errors.contains("FILE.toml"), "{errors}");
}

#[test]
fn a_screenshot_is_judged_where_the_scene_is() {
    let folder = TempDir::new().unwrap();
    expect(&folder, &format!("render rotate {SIZE} -o right.png"), 0);
    let right = files::read_image(folder.path().join("right.png")).unwrap();
    let mut screen = RgbaImage::from_pixel(200, 100, [9; 4].into());
    imageops::replace(&mut screen, &mapped(&right, |[r, g, b, _]| [r, g, b, 200]), 30, 12);
    imageops::replace(&mut screen, &RgbaImage::from_pixel(20, 6, [255; 4].into()), 32, 15);
    let doubled = imageops::resize(&right, 192, 160, FilterType::Nearest);
    for (name, picture) in [("screen.png", &screen), ("doubled.png", &doubled)] {
        files::write_png(folder.path().join(name), picture, &[]).unwrap();
    }
    std::fs::write(folder.path().join("lossy.png"), jpeg(&right, 90)).unwrap();

    let cropped = "screen.png --crop 30,12,96x80";
    for (arguments, status, words) in [
        (&*format!("{cropped} --rgb --ignore 2,3,20x6"), 0, "pass"),
        (&format!("{cropped} --rgb --ignore 2,3,19x6"), 1, "6 pixels outside"),
        (&format!("{cropped} --ignore 2,3,20x6"), 1, "pass --rgb"),
        (&format!("{cropped} --ignore 0,0,96x80"), 3, "only in ignored pixels"),
        ("screen.png", 2, "--crop X,Y,96x80"),
        ("screen.png --crop 150,0,96x80", 2, "reaches outside"),
        ("screen.png --crop 1,2", 2, "not a rectangle"),
        ("doubled.png", 2, "rescaled to 200%"),
        ("lossy.png", 2, "JPEG is lossy"),
    ] {
        let outcome = expect(&folder, &format!("diff rotate {arguments} {SIZE}"), status);
        assert!(
            (outcome.out.clone() + &outcome.errors).contains(words),
            "{arguments}: {}",
            outcome.out
        );
    }
}

const DRIFT: &str = "gl_FragColor = vec4(abs(fract(uv.x * 3.0 + u_time * 0.7) * 2.0 - 1.0));";

/// A folder with one shader in `high.frag` and in `medium.frag`.
fn in_both_precisions() -> TempDir {
    let folder = TempDir::new().unwrap();
    write_shader(&folder, "high.frag", DRIFT);
    let text = std::fs::read_to_string(folder.path().join("high.frag")).unwrap();
    std::fs::write(folder.path().join("medium.frag"), text.replace("highp", "mediump")).unwrap();
    folder
}

#[test]
fn a_frame_in_fp16_is_named_as_such_unless_the_profile_or_the_driver_allows_it() {
    let (folder, setup) = (in_both_precisions(), format!("{SIZE} --time 7.3"));
    expect(&folder, &format!("render medium.frag {setup} --precision mediump -o frame.png"), 0);
    let diff = |shader: &str, options: &str, status| {
        json(&folder, &format!("diff {shader}.frag frame.png {setup} {options}"), status)
    };
    for (shader, words) in [("high", "in place of highp"), ("medium", "--profile mobile")] {
        let cause = &diff(shader, "", 1)["causes"][0];
        assert!(cause["kind"] == "mediump" && cause["message"].as_str().unwrap().contains(words));
    }
    diff("medium", "--profile mobile", 0);
    diff("high", "--profile mobile", 1);

    let path = folder.path().join("frame.png");
    let record = |bits| Capture { mediump_bits: Some(bits), ..Capture::read(&path).unwrap() };
    record(10).write(&path).unwrap();
    assert_eq!(diff("medium", "", 0)["needed_half_mediump"], true);
    diff("high", "", 1);
    record(23).write(&path).unwrap();
    diff("medium", "--profile mobile", 1);
}

#[test]
#[cfg(feature = "gl")]
#[ignore = "needs Mesa's llvmpipe"]
fn a_drivers_own_mediump_is_no_false_alarm() {
    let folder = in_both_precisions();
    // An `int` is mediump unless it says otherwise, and so is what is computed from it alone.
    let counted = "for (int i = 6; i < 8; i++) gl_FragColor = vec4(sin(4.6 * float(i) + uv.x));";
    write_shader(&folder, "counted.frag", counted);
    let line =
        format!("verify medium.frag high.frag counted.frag {SIZE} --time 7.3 --driver llvmpipe");
    expect(&folder, &line, 0);
}

#[test]
fn an_inconclusive_verdict_is_not_blamed_on_a_culled_triangle() {
    let folder = TempDir::new().unwrap();
    write_shader(&folder, "culled.frag", "gl_FragColor = vec4(pow(-uv.x, 1.5));");
    write_shader(&folder, "hash.frag", "gl_FragColor = vec4(fract(sin(uv.x * 12.9) * 43758.5));");
    let scene = "version = 1\nsize = [8, 8]\n\
                 node = [{ effect = 'culled.frag', cull = 'front' }, { effect = 'hash.frag' }]";
    std::fs::write(folder.path().join("a.toml"), scene).unwrap();
    let gray = RgbaImage::from_pixel(8, 8, [128; 4].into());
    files::write_png(folder.path().join("a.png"), &gray, &[]).unwrap();
    assert_eq!(json(&folder, "diff a.toml a.png", 3)["causes"][0]["file"], "hash.frag");
}

#[test]
fn colour_at_half_resolution_is_named_unless_the_frame_is_wrong_as_well() {
    let as_in_webp = |frame: RgbaImage| {
        let halved = imageops::resize(&frame, 75, 55, FilterType::Triangle);
        let colors = imageops::resize(&halved, 150, 110, FilterType::Triangle);
        let luma = |[r, g, b, _]: [u8; 4]| {
            0.299 * f32::from(r) + 0.587 * f32::from(g) + 0.114 * f32::from(b)
        };
        RgbaImage::from_fn(150, 110, |x, y| {
            let lift = luma(frame[(x, y)].0) - luma(colors[(x, y)].0);
            let [r, g, b, _] = colors[(x, y)].0.map(|code| (f32::from(code) + lift).round() as u8);
            [r, g, b, 255].into()
        })
    };
    let right = drawn("rotate", 1.0, |_| {});
    let dimmed = mapped(&right, |[r, g, b, a]| [r, g / 10 * 9, b, a]);
    assert!(assert_causes("rotate", as_in_webp(right), &[CauseKind::Lossy]).contains("WebP"));
    assert_causes("rotate", as_in_webp(dimmed), &[]);
}
