//! Results that GLSL ES leaves undefined: the envelope holds any, and `lint` and `diff` name the line.

use pixelproof::files;
use pixelproof::image::RgbaImage;
use serde_json::Value;

use crate::project::Project;

const SIZE: &str = "--size 32x16";

/// A statement that makes `shade` undefined on part of the frame, and one that does not.
const ES_300_CASES: [[&str; 2]; 18] = [
    ["shade = shades[column - 1];", "shade = shades[clamp(column - 1, 0, 2)];"],
    ["shade = vec3(0.2, 0.4, 0.6)[column];", "shade = vec4(0.2, 0.4, 0.6, 0.8)[column];"],
    ["shade = mat2(0.5)[column].x;", "shade = mat2(0.5)[column / 2].x;"],
    ["shades[column] = 0.9; shade = shades[0];", "shades[column / 2] = 0.9; shade = shades[0];"],
    [
        "for (int i = 0; i < 4; i++) shade += 0.2 * shades[i];",
        "for (int i = 0; i < 3; i++) shade += 0.2 * shades[i];",
    ],
    [
        "shade = float((column - 2) % 3) * 0.2 + 0.5;",
        "shade = float((column + 1) % 3) * 0.2 + 0.5;",
    ],
    [
        "shade = float((0xf0f0f0f0u >> (column * 12)) & 255u) / 300.0;",
        "shade = float((0xf0f0f0f0u >> (column * 9)) & 255u) / 300.0;",
    ],
    ["shade = float(6 / column) / 8.0;", "shade = float(6 / (column + 1)) / 8.0;"],
    ["shade = mod(uv.y, float(column));", "shade = mod(uv.y, float(column + 1));"],
    ["shade = float(uint(uv.x * 8.0 - 4.0)) / 8.0;", "shade = float(uint(uv.x * 8.0)) / 8.0;"],
    ["shade = float(clamp(2, column, 1)) / 4.0;", "shade = float(clamp(2, column, 3)) / 4.0;"],
    [
        "if (is_odd) discard; shade = dFdx(uv.x * uv.x) * 9.0;",
        "shade = dFdx(uv.x * uv.x) * 9.0; if (is_odd) discard;",
    ],
    ["if (is_odd) shade = fwidth(uv.x) * 9.0;", "if (u_time < 100.0) shade = fwidth(uv.x) * 9.0;"],
    ["shade = dFdx(dFdx(uv.x * uv.x)) * 99.0;", "shade = dFdx(uv.x * uv.x) * 9.0;"],
    ["shade = tanh(uv.x * 90.0) * 0.5;", "shade = tanh(uv.x * 9.0) * 0.5;"],
    [
        "shade = texelFetch(image, ivec2(column - 1, 0), 0).r;",
        "shade = texelFetch(image, ivec2(column, 0), 0).r;",
    ],
    [
        "shade = 0.2 + sinh(uv.x * 200.0) / cosh(uv.x * 200.0) * 0.5;",
        "shade = fwidth(textureGrad(image, uv, dFdx(uv), dFdy(uv)).a) * 0.01;",
    ],
    ["split(shade, shade);", "float other; split(shade, other);"],
];

const ES_100_CASES: [[&str; 2]; 2] = [
    ["shade = float(column * 1000000000) / 4e9 + 0.5;", "shade = float(column * 1000) / 4e3;"],
    [
        "shade = shade + (shade = uv.x * 0.5);",
        "shades[1] = 0.1; shade = shades[1] + (shades[0] = uv.x * 0.5);",
    ],
];

/// `statement` is on line 8.
fn format_shader(is_es_300: bool, statement: &str) -> String {
    let (version, interface, output, shades) = match is_es_300 {
        true => ("300 es", "in vec2 uv; out vec4 color;", "color", " = float[](0.2, 0.5, 0.8)"),
        false => ("100", "varying vec2 uv;", "gl_FragColor", ""),
    };
    format!(
        "#version {version}
        precision highp float; precision highp int; {interface}
        uniform highp sampler2D image; uniform float u_time;
        void split(out float a, out float b) {{ a = 0.25; b = 0.75; }}
        void main() {{
            int column = int(uv.x * 4.0); float shade = 0.0, shades[3]{shades};
            bool is_odd = fract(gl_FragCoord.x * 0.5) > 0.5;
            {statement}
            {output} = vec4(shade, uv.y, 0.5, 1.0);
        }}"
    )
}

fn list_cases() -> impl Iterator<Item = (Project, &'static str)> {
    let es_300 = ES_300_CASES.into_iter().map(|case| (true, case));
    let cases = es_300.chain(ES_100_CASES.into_iter().map(|case| (false, case)));
    cases.map(|(is_es_300, statements)| {
        let [undefined, defined] = statements.map(|text| format_shader(is_es_300, text));
        (Project::new(&[("undefined.frag", &undefined), ("defined.frag", &defined)]), statements[0])
    })
}

#[track_caller]
fn assert_undefined_on_line(entries: &Value, line: u64, case: &str) {
    let is_expected = |entry: &Value| {
        entry["line"] == line
            && entry["kind"]
                .as_str()
                .is_some_and(|kind| kind.ends_with("undefined") || kind == "nan")
    };
    assert!(entries.as_array().unwrap().iter().any(is_expected), "{case}\n{entries:#}");
}

/// Renders `input` to `frame.png` and returns the frame.
fn render_frame(project: &Project, input: &str) -> RgbaImage {
    project.run(&format!("render {input} -o frame.png"), 0);
    files::read_image(project.path("frame.png")).unwrap()
}

#[test]
fn lint_names_each_undefined_result_and_not_its_defined_twin() {
    for (project, case) in list_cases() {
        let report = project.run(&format!("lint undefined.frag {SIZE} --time 0"), 1);
        assert_undefined_on_line(&report["findings"], 8, case);
        project.run(&format!("lint defined.frag {SIZE} --time 0"), 0);
    }
}

#[test]
fn the_envelope_holds_any_value_of_an_undefined_result() {
    for (project, case) in list_cases() {
        render_frame(&project, &format!("undefined.frag {SIZE}"));
        let report =
            project.run(&format!("diff undefined.frag frame.png {SIZE} --image map.png"), 0);
        assert_undefined_on_line(&report["causes"], 8, case);

        let mut frame = files::read_image(project.path("frame.png")).unwrap();
        let map = files::read_image(project.path("map.png")).unwrap();
        for (pixel, verdict) in frame.pixels_mut().zip(map.pixels()) {
            if verdict[2] > verdict[0] {
                pixel[0] ^= 128;
            }
        }
        files::write_png(project.path("other.png"), &frame, &[]).unwrap();
        let report = project.run(&format!("diff undefined.frag other.png {SIZE}"), 3);
        assert_undefined_on_line(&report["causes"], 8, case);

        render_frame(&project, &format!("defined.frag {SIZE}"));
        let report = project.run(&format!("diff defined.frag frame.png {SIZE}"), 0);
        assert_eq!(report["causes"], Value::Array(Vec::new()), "{case}");
    }
}

#[test]
fn a_lookup_after_discard_is_undefined_only_with_mipmaps() {
    let shader = format_shader(true, "if (is_odd) discard; shade = texture(image, uv).r;");
    for (has_mipmaps, status) in [(true, 1), (false, 0)] {
        let scene = format!(
            "version = 1\nsize = [32, 32]\n[[node]]\neffect = 'a.frag'\n\
             textures.image = {{ image = 'noise', mipmaps = {has_mipmaps} }}"
        );
        let project = Project::new(&[("a.frag", &shader), ("a.toml", &scene)]);
        project.run("lint a.toml --time 0", status);
    }
}

const WIDE_INTEGER: &str = "#version 300 es
precision highp float; in vec2 uv; out vec4 color;
void main() {
    int row = int(uv.y * 16.0);
    int address = row * 5000;
    color = vec4(float(address / 400) / 200.0, uv, 1.0);
}";

const LATE_SCROLL: &str = "precision mediump float;
uniform highp float u_time; uniform sampler2D image; varying vec2 uv;
void main() {
    vec2 scrolled = uv + u_time * 0.25;
    gl_FragColor = texture2D(image, scrolled);
}";

const SCROLL_SCENE: &str = "version = 1\nsize = [32, 32]\n[[node]]\neffect = 'scroll.frag'
image = { image = 'noise', wrap = 'repeat' }";

#[test]
fn a_mediump_integer_may_have_sixteen_bits() {
    let project = Project::new(&[("a.frag", WIDE_INTEGER)]);
    let finding = &project.run("lint a.frag --size 16x16", 1)["findings"][0];
    assert_eq!((&finding["kind"], &finding["line"]), (&"mediump-overflow".into(), &5.into()));
    let frame = render_frame(&project, "a.frag --size 16x16 --precision declared");
    // 7 * 5000 wraps to a negative number, and 14 * 5000 to 4464.
    assert_eq!([6, 7, 14].map(|row| frame[(0, row)][0]), [96, 0, 14]);
    project.run("diff a.frag frame.png --size 16x16", 1);
    assert_undefined_on_line(
        &project.run("diff a.frag frame.png --size 16x16 --profile mobile", 0)["causes"],
        5,
        "",
    );
}

/// Statements that set `highp float shade`, and whether 16-bit integers change it.
const MEDIUMP_INTEGER_CASES: [(&str, bool); 5] = [
    ("int stored = 100000; highp int copy = stored; shade = float(copy) / 2e5;", true),
    (
        "Cell cell = Cell(int(uv.x * 1e5)); highp int copy = cell.id; shade = float(copy) / 1e5;",
        true,
    ),
    ("shade = float(30000 >> (16 + row / 4)) / 30000.0;", true),
    ("uint bits = uint(row); shade = float(bits & ~3u) / 16.0;", false),
    ("uint bits = uint(row); shade = float(~bits & 15u) / 16.0;", false),
];

fn create_mediump_project(statements: &str) -> Project {
    let shader = format!(
        "#version 300 es
        precision highp float; in vec2 uv; out vec4 color; struct Cell {{ int id; }};
        void main() {{ int row = int(uv.y * 16.0); float shade;
            {statements}
            color = vec4(shade, uv, 1.0); }}"
    );
    Project::new(&[("a.frag", &shader)])
}

#[test]
fn lint_finds_integer_overflow_in_literals_members_and_shifts() {
    for (statements, overflows) in MEDIUMP_INTEGER_CASES {
        let report =
            create_mediump_project(statements).run("lint a.frag --size 16x16", overflows.into());
        let finding = &report["findings"][0];
        assert!(
            !overflows || (finding["kind"] == "mediump-overflow" && finding["line"] == 4),
            "{report}"
        );
    }
}

#[test]
fn a_store_to_a_mediump_variable_may_round() {
    let project = Project::new(&[("scroll.frag", LATE_SCROLL), ("a.toml", SCROLL_SCENE)]);
    // At 512, halves are 0.5 apart, so the coordinate has three values on each axis.
    let frame = render_frame(&project, "a.toml --time 2048 --precision declared");
    assert!((1..8).all(|x| frame[(x, 0)] == frame[(0, 0)]));
    project.run("diff a.toml frame.png --time 2048", 1);
    project.run("diff a.toml frame.png --time 2048 --profile mobile", 0);
    let finding = &project.run("lint a.toml", 1)["findings"][0];
    assert_eq!((&finding["kind"], &finding["line"]), (&"mediump-decay".into(), &4.into()));
}

const UNWRITTEN: &str = "struct Ray { vec2 origin; int depth; };
float total; struct { float weight; } unnamed;
#define REPEAT(n) { float i = 0.0; total += max(0.0, i); } for (int i; i < n; i++)
void accumulate(out float value, out Ray Ray) { value += 0.125 + Ray.origin.y + unnamed.weight; }
void mainImage(out vec4 color, vec2 position) {
    float steps[2], sum; Ray other, Ray, ray;
    REPEAT(2) total += 0.125;
    accumulate(sum, other);
    color.rgb += vec3(total, sum + steps[1], ray.origin.x + float(Ray.depth + other.depth) + 0.5);
}";

#[test]
fn a_shadertoy_starts_its_variables_at_zero() {
    let project = Project::new(&[("a.glsl", UNWRITTEN)]);
    assert_eq!(render_frame(&project, "a.glsl --size 4x4")[(0, 0)].0, [64, 32, 128, 255]);
    assert_eq!(project.run("diff a.glsl frame.png --size 4x4", 0)["matched"], 0);
    let white = RgbaImage::from_pixel(4, 4, [255; 4].into());
    files::write_png(project.path("white.png"), &white, &[]).unwrap();
    project.run("diff a.glsl white.png --size 4x4", 1);
}

#[test]
fn messages_name_an_unset_variable_and_its_line() {
    let body = "\n\nvec3 tint;\nif (gl_FragCoord.x < 4.0) tint = vec3(1.0);\n";
    let toy = format!(
        "void mainImage(out vec4 color, vec2 position) {{{body}color = vec4(tint, 1.0); }}"
    );
    let plain =
        format!("precision highp float; void main() {{{body}gl_FragColor = vec4(tint, 1.0); }}");
    let project = Project::new(&[("toy.glsl", &toy), ("plain.frag", &plain)]);
    for (input, line) in [("toy.glsl", 3), ("plain.frag", 5)] {
        let finding = &project.run(&format!("lint {input} {SIZE}"), 1)["findings"][0];
        assert_eq!((&finding["kind"], &finding["line"]), (&"unset".into(), &line.into()));
        assert!(finding["message"].as_str().unwrap().contains("`tint` (line 3)"), "{finding}");
    }
    project.write("toy.glsl", toy.replace("< 4.0", "< 0.0"));
    render_frame(&project, &format!("toy.glsl {SIZE}"));
    assert_eq!(project.run(&format!("diff toy.glsl frame.png {SIZE}"), 3)["causes"][0]["line"], 3);
    render_frame(&project, &format!("plain.frag {SIZE}"));
    let cause = &project.run(&format!("diff plain.frag frame.png {SIZE}"), 0)["causes"][0];
    assert!(cause["line"] == 3 && cause["message"].as_str().unwrap().contains("`tint`"), "{cause}");
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn a_driver_never_mismatches_on_an_undefined_result() {
    let get_status = |project: &Project, input: &str| {
        project.command(&format!("verify {input} {SIZE}")).output().unwrap().status.code()
    };
    for (project, case) in list_cases() {
        assert!(matches!(get_status(&project, "undefined.frag"), Some(0 | 3)), "{case}");
        assert_eq!(get_status(&project, "defined.frag"), Some(0), "{case}");
    }
    let literal = "mediump float big = 2000.4; shade = big * (uv.x * 0.0001 + 1.0) - 2000.0;";
    for statements in
        MEDIUMP_INTEGER_CASES.map(|(statements, _)| statements).into_iter().chain([literal])
    {
        assert!(
            matches!(get_status(&create_mediump_project(statements), "a.frag"), Some(0 | 3)),
            "{statements}"
        );
    }
    let project = Project::new(&[("integer.frag", WIDE_INTEGER), ("unwritten.glsl", UNWRITTEN)]);
    assert!(matches!(get_status(&project, "integer.frag"), Some(0 | 3)));
    assert_eq!(get_status(&project, "unwritten.glsl"), Some(0));
}
