//! Shader files in other encodings and with other line ends, and warnings about shaders.

use crate::project::{Project, WAVES};

fn render_file(project: &Project, name: &str) -> Vec<u8> {
    project.run(&format!("render {name} --size 4x4 -o out.png"), 0);
    project.read("out.png")
}

fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn encoding_and_line_ends_do_not_change_the_frame() {
    let shader = format!("// 颜色\n#define UNUSED \\\n 1\n{WAVES}");
    let scene = "version = 1 # 场景\n[[node]]\neffect = 'a.frag'\n";
    let project = Project::new(&[("a.frag", &shader), ("a.toml", scene)]);
    let expected = render_file(&project, "a.toml");
    let encoders: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| encode_utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| encode_utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| text.replace('\n', "\r").into(),
    ];
    for encode in encoders {
        project.write("a.frag", encode(&shader));
        project.write("a.toml", encode(scene));
        assert!(render_file(&project, "a.toml") == expected);
    }
    project.write("a.frag", encode_utf16(WAVES, u16::to_le_bytes));
    assert!(project.run("list a.frag", 2)["error"].to_string().contains("UTF-16"));
}

#[test]
fn cr_line_ends_keep_line_numbers_and_allow_comments() {
    let lines = [
        "precision highp float; // comment",
        "varying vec2 uv;",
        "void main() {",
        "  // pixelproof: allow(undefined)",
        "  float allowed = sqrt(uv.x - 0.5);",
        "  gl_FragColor = vec4(allowed, sqrt(uv.y - 0.5), 0.0, 1.0);",
        "}",
    ];
    let project = Project::new(&[]);
    let reports = ["\n", "\r"].map(|line_end| {
        project.write("a.frag", lines.join(line_end));
        [
            project.run("lint a.frag --size 8x8", 1),
            project.run("explain a.frag --size 8x8 --pixel 6,6", 0),
        ]
    });
    assert_eq!(reports[0], reports[1]);
    project.write("a.frag", lines.join("\r").replace("uv.y", "vu.y"));
    assert!(project.run("list a.frag", 2)["error"].to_string().contains("a.frag:6:"));
}

#[test]
fn backslash_trail_byte_in_a_comment_is_an_encoding_error() {
    let project = Project::new(&[("clean.frag", WAVES)]);
    // Shift-JIS, GBK, and Big5 whose middle bytes are valid UTF-8.
    for comment in [&b"\x95\x5c"[..], b"\xd5\x5c", b"\xa4\xc4\xa5\x5c"] {
        for (name, line_end) in [("a.frag", "\n"), ("a.frag", "\r\n"), ("a.effect", "\n")] {
            project
                .write(name, [b"\n// ", comment, line_end.as_bytes(), WAVES.as_bytes()].concat());
            let error = project.run(&format!("list {name}"), 2)["error"].to_string();
            assert!(error.contains("line 2") && error.contains("Big5"), "{error}");
        }
    }
    // Elsewhere the byte is harmless, and in UTF-8 it is a line continuation.
    for comment in [&b"// \x95\x5c\x8e\xa6\n"[..], "// 表\\\nnot code\n".as_bytes()] {
        project.write("a.frag", [comment, WAVES.as_bytes()].concat());
        assert!(render_file(&project, "a.frag") == render_file(&project, "clean.frag"));
    }
}

#[test]
fn second_color_output_is_reported_once() {
    let two = "layout(location = 0) out vec4 first;\nlayout(location = 1) out vec4 glow;";
    for (outputs, statements, expected) in [
        (two, "first = glow = vec4(1);", Some("`glow` at location 1 is not drawn")),
        ("\nout vec4 all[2];", "all[0] = all[1] = vec4(1);", Some("after `all[0]` are not drawn")),
        (two, "first = vec4(1);", None),
    ] {
        let shader = format!(
            "#version 300 es\nprecision highp float;\n{outputs}\nvoid main() {{ {statements} }}"
        );
        let project = Project::new(&[("a.frag", &shader)]);
        for command in ["render a.frag --size 2x2 -o out.png", "lint a.frag --size 2x2"] {
            let output = project.command(command).output().unwrap();
            let stderr = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.success(), "{stderr}");
            assert_eq!(
                stderr.matches("a.frag:4:").count(),
                usize::from(expected.is_some()),
                "{stderr}"
            );
            assert!(stderr.contains(expected.unwrap_or_default()), "{stderr}");
        }
    }
}

#[test]
fn attribute_that_the_mesh_lacks_is_reported() {
    let project = Project::new(&[
        (
            "a.vert",
            "attribute vec4 a_position,\na_colour; void main() { gl_Position = a_position * a_colour; }",
        ),
        ("a.frag", "void main() { gl_FragColor = vec4(1); }"),
        ("a.toml", "version = 1\n[[node]]\neffect = { vertex = 'a.vert', fragment = 'a.frag' }"),
    ]);
    let output = project.command("render a.toml --size 2x2 -o out.png").output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
    assert!(
        stderr.contains("a.vert:2:1") && stderr.contains("did you mean `a_color`?"),
        "{stderr}"
    );
}
