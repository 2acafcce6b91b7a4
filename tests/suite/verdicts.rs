//! The verdict rule: narrow ranges, matched pixels, and what may remain undecided in a pass.

use pixelproof::image::RgbaImage;
use pixelproof::{Capture, files};
use serde_json::Value;

use crate::project::Project;

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// Every pixel's range is wide, since a GPU's sine may be off by many periods of the hash.
const NOISE: &str = "precision highp float;
void main() {
    float grain = fract(sin(dot(gl_FragCoord.xy, vec2(11.3, 71.9))) * 40123.7);
    gl_FragColor = vec4(0.1, 0.2 + 0.6 * grain, 0.3, 1.0);
}";

/// The base of `pow` is negative in a band that is 8% of the frame.
const BAND: &str = "precision highp float;
varying vec2 uv;
void main() {
    float offset = abs(uv.x - 0.5) - 0.04;
    gl_FragColor = vec4(0.9 - 3.0 * pow(offset, 2.0), 0.5, 0.2, 1.0);
}";

/// Judges the exact frame of `input` after `edit`, and checks the exit status.
#[track_caller]
fn judge_edited_frame(
    project: &Project,
    input: &str,
    edit: impl Fn(u32, u32, [u8; 4]) -> [u8; 4],
    status: i32,
) -> Value {
    project.run(&format!("render {} -o exact.png", input.split(" --max").next().unwrap()), 0);
    let exact = files::read_image(project.path("exact.png")).unwrap();
    let frame = RgbaImage::from_fn(exact.width(), exact.height(), |x, y| {
        edit(x, y, exact[(x, y)].0).into()
    });
    files::write_png(project.path("frame.png"), &frame, &[]).unwrap();
    project.run(&format!("diff {input} frame.png"), status)
}

fn set_green([red, _, blue, alpha]: [u8; 4], green: u8) -> [u8; 4] {
    [red, green, blue, alpha]
}

#[test]
fn wide_pixels_match_within_two_codes_of_the_exact_frame() {
    let project = Project::new(&[("noise.frag", NOISE)]);
    let input = "noise.frag --size 50x40";
    let report = judge_edited_frame(
        &project,
        input,
        |_, _, pixel| set_green(pixel, (pixel[1] + 2).min(204)),
        0,
    );
    assert_eq!((&report["matched"], &report["undecided"]), (&2000.into(), &0.into()));
    assert_eq!(report["causes"], Value::Array(Vec::new()));
    let add_three = |_, _, pixel: [u8; 4]| set_green(pixel, (pixel[1] + 3).min(204));
    assert!(judge_edited_frame(&project, input, add_three, 3)["undecided"].as_u64() > Some(1900));
    // The other channels have narrow ranges, which matching does not widen.
    judge_edited_frame(
        &project,
        input,
        |_, _, [red, green, blue, alpha]| [red + 2, green, blue, alpha],
        1,
    );
}

#[test]
fn undecided_pixels_pass_as_specks_and_edges_but_not_as_regions() {
    let project = Project::new(&[("noise.frag", NOISE)]);
    type PixelPredicate = fn(u32, u32) -> bool;
    let cases: [(PixelPredicate, i32); 5] = [
        (|x, y| x % 16 == 3 && y % 16 == 5, 0),
        (|x, y| x == y && x < 60, 0),
        // Scattered, but over 1% of the frame.
        (|x, y| x % 9 == 3 && y % 9 == 5, 3),
        (|x, y| (40..44).contains(&x) && (70..74).contains(&y), 3),
        (|x, y| x >= 124 && y >= 92, 3),
    ];
    for (is_changed, status) in cases {
        let edit = |x, y, pixel: [u8; 4]| match is_changed(x, y) {
            true => set_green(pixel, if pixel[1] < 128 { 200 } else { 55 }),
            false => pixel,
        };
        judge_edited_frame(&project, "noise.frag --size 128x96", edit, status);
        judge_edited_frame(&project, "noise.frag --size 128x96 --max-undecided 50", edit, 0);
    }
}

#[test]
fn a_pass_names_undefined_results_and_a_painted_region_is_no_pass() {
    let project = Project::new(&[("band.frag", BAND)]);
    let input = "band.frag --size 100x40";
    let report = judge_edited_frame(&project, input, |_, _, pixel| pixel, 0);
    assert_eq!(report["matched"], 8 * 40);
    let cause = &report["causes"][0];
    assert_eq!((&cause["kind"], &cause["line"]), (&"undefined".into(), &5.into()));
    assert!(cause["message"].as_str().unwrap().contains("pow(offset, 2.0)"), "{cause}");
    let text = project.command(&format!("diff {input} frame.png")).output().unwrap().stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("320 pixels matched") && text.contains("band.frag:5"), "{text}");

    let paint_band = |x, _, pixel: [u8; 4]| {
        if (47..53).contains(&x) { [0, pixel[1], pixel[2], 255] } else { pixel }
    };
    assert_eq!(judge_edited_frame(&project, input, paint_band, 3)["causes"][0]["line"], 5);
    judge_edited_frame(&project, input, |x, _, pixel| if x == 5 { MAGENTA } else { pixel }, 1);
}

#[test]
fn a_frame_without_its_faint_layers_is_no_pass() {
    let layers = "{ copies = 24, color = [1, 1, 1, 0.003], blend = 'add', size = 20 }";
    for (under, base) in [("", 0), ("{ color = '#404040' }, ", 64)] {
        let scene = format!("version = 1\nsize = [32, 32]\nnode = [{under}{layers}]");
        let project = Project::new(&[("a.toml", &scene)]);
        let keep = |x, y, pixel: [u8; 4]| {
            assert!((x, y) != (16, 16) || pixel[0] == base + 24, "{pixel:?}");
            pixel
        };
        judge_edited_frame(&project, "a.toml", keep, 0);
        let report = judge_edited_frame(&project, "a.toml", |_, _, _| [base, base, base, 255], 3);
        assert_eq!(report["causes"][0]["kind"], "faint");
    }
}

#[test]
fn layers_that_all_round_the_same_way_still_pass() {
    // Each layer adds 25.4 codes. A GPU may round every one of them up.
    let layers = "{ copies = 8, color = [1, 1, 1, 0.0996], blend = 'add' }";
    let project =
        Project::new(&[("a.toml", &format!("version = 1\nsize = [16, 16]\nnode = [{layers}]"))]);
    judge_edited_frame(&project, "a.toml", |_, _, _| [208, 208, 208, 255], 0);
}

#[test]
fn a_frame_that_is_empty_because_of_nan_is_no_pass() {
    let shader = "precision highp float; varying vec2 uv;
        void main() { gl_FragColor = vec4(vec3(sqrt(uv.x - 2.0)), 1.0); }";
    let project = Project::new(&[("nan.frag", shader)]);
    let report = judge_edited_frame(&project, "nan.frag --size 16x16", |_, _, pixel| pixel, 3);
    assert_eq!(report["causes"][0]["kind"], "undefined");
}

#[test]
fn a_device_with_fp16_is_matched_to_the_exact_frame_in_fp16() {
    let project = Project::new(&[("noise.frag", &NOISE.replace("highp", "mediump"))]);
    project.run("render noise.frag --size 32x32 --precision declared -o half.png", 0);
    let image = files::read_image(project.path("half.png")).unwrap();
    for (mediump_bits, status) in [(Some(10), 0), (Some(23), 3), (None, 3)] {
        let capture = Capture { mediump_bits, ..image.clone().into() };
        capture.write(project.path("frame.png")).unwrap();
        let report = project.run("diff noise.frag frame.png --size 32x32", status);
        assert_eq!(report["needed_half_mediump"], status == 0);
    }
}

#[test]
fn a_slight_error_in_an_undefined_region_is_no_edge() {
    let project = Project::new(&[("band.frag", BAND)]);
    let darken_band = |x, _, [red, green, blue, alpha]: [u8; 4]| {
        [if (47..53).contains(&x) { red - 9 } else { red }, green, blue, alpha]
    };
    judge_edited_frame(&project, "band.frag --size 100x40", darken_band, 3);
}

#[test]
fn faint_layers_are_missed_neither_under_an_overlay_nor_in_a_pass() {
    let layers = "{ copies = COUNT, color = [1, 1, 1, 0.003], blend = 'add', size = 20 }";
    for nodes in [
        format!("node = [{layers}, {{ color = [0.2, 0.4, 1, 0.2], blend = 'alpha' }}]"),
        format!(
            "pass = [{{ name = 'a', background = '#234', node = [{layers}] }}]\nnode = [{{ image = 'a' }}]"
        ),
    ] {
        let format_scene =
            |count| format!("version = 1\nsize = [32, 32]\n{}", nodes.replace("COUNT", count));
        let project =
            Project::new(&[("all.toml", &format_scene("20")), ("one.toml", &format_scene("1"))]);
        project.run("render one.toml -o one.png", 0);
        assert_eq!(project.run("diff all.toml one.png", 3)["causes"][0]["kind"], "faint");
    }
}

#[test]
fn a_blank_frame_is_no_pass_even_if_ties_allow_it() {
    let axis = "void mainImage(out vec4 color, vec2 position) {
        color = vec4(round(position.x - 8.0) == 0.0 ? 0.5 : 0.0);
    }";
    let project = Project::new(&[("axis.glsl", axis)]);
    judge_edited_frame(&project, "axis.glsl --size 16x16", |_, _, pixel| pixel, 0);
    let report =
        judge_edited_frame(&project, "axis.glsl --size 16x16", |_, _, _| [0, 0, 0, 255], 3);
    assert_eq!(report["causes"][0]["kind"], "blank");
}
