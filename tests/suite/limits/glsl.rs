//! The limits of the GLSL front end, and of running loops.

use super::*;

fn shader(globals: &str, body: &str) -> String {
    format!(
        "#version 300 es\nprecision highp float; in vec2 uv; out vec4 o;\n{globals}
        void main() {{ float x = uv.x; {body} o = vec4(x); }}"
    )
}

#[track_caller]
fn assert_globals(counts: [usize; 2], cause: &str, globals: impl Fn(usize) -> String) {
    assert_limit("a.frag", counts, cause, |n| shader(&globals(n), ""));
}

#[test]
fn declarations_are_limited() {
    assert_limit("a.frag", [4 << 20, (4 << 20) + 1], "4194304 bytes", |n| {
        padded(&shader("", ""), n)
    });
    assert_globals([1024, 1025], "1024 characters", |n| format!("int {};", "a".repeat(n)));
    assert_globals([1022, 1023], "1024 characters", |n| {
        format!("uniform struct S {{ int {}; }} u[4000];", "a".repeat(n))
    });
    assert_globals([1024, 1025], "1024 members", |n| {
        format!("struct S {{ {} }};", numbered("int a@;", n))
    });
    assert_globals([15, 16], "more than 16 deep", |n| {
        format!("struct S0 {{ int a; }}; {}", numbered("struct S@ { S$ a; };", n))
    });
    assert_globals([65536, 65537], "65536 scalars", |n| format!("int a[{n}];"));
    assert_globals([32000, 33000], "65536 scalars", |n| format!("uniform int a[{n}], b[{n}];"));
    assert_globals([256, 257], "256 overloads", |n| numbered("void f(int a[@]) {}", n));
}

#[test]
fn macros_are_limited() {
    assert_globals([256, 257], "256 parameters", |n| {
        format!("#define F(a{})", numbered(", a@", n - 1))
    });
    assert_limit("a.frag", [256, 257], "256 deep", |n| {
        shader("#define F(a) a", &format!("{}x{};", "F(".repeat(n), ")".repeat(n)))
    });
    assert_limit("a.frag", [18, 20], "1048576 tokens", |n| {
        shader(&format!("#define M0\n{}", numbered("#define M@ M$ M$\n", n)), &format!("M{n}"))
    });
}

#[test]
fn inlining_is_limited() {
    let calls = |first: &str, link: &str, n: usize| {
        let link = numbered(&format!("void f@(inout float x) {{ {link} }}"), n);
        shader(&format!("void f0(inout float x) {{ {first} }} {link}"), &format!("f{n}(x);"))
    };
    assert_limit("a.frag", [250, 260], "512 levels", |n| calls("", "f$(x);", n));
    assert_limit("a.frag", [17, 19], "524288 operations", |n| {
        calls("x = sqrt(x) + x;", "f$(x); f$(x);", n)
    });
    assert_limit("a.frag", [13, 16], "4194304 operations", |n| {
        calls("inverse(mat4(uv, uv, uv.yx, uv, uv, uv.yx, uv.yx, uv));", "f$(x); f$(x);", n)
    });
    assert_limit("a.frag", [8, 9], "16777216 scalars", |n| {
        calls("int a[60000];", "f$(x); f$(x);", n)
    });
}

#[test]
fn every_command_follows_the_deepest_nesting() {
    for (open, middle, close) in [("abs(", "x = x", ")"), ("while (x < 0.5) ", "x += 0.3", "")] {
        let text = |n| shader("", &format!("{}{middle}{};", open.repeat(n), close.repeat(n)));
        assert_limit("a.frag", [250, 257], "256 levels", text);
        let project = Project::new(&[("a.frag", &text(250))]);
        for words in ["render @ -o a.png", "diff @ a.png", "lint @", "explain @ --pixel 1,1"] {
            let (status, printed) = capped(&project, &words.replace('@', "a.frag --size 4x2"));
            assert_eq!(status, 0, "{words}: {printed}");
        }
    }
}

#[test]
fn loops_are_limited_by_their_passes_and_their_operations() {
    let counted =
        |body: &str, n| shader("", &format!("for (int i = 0; i < {n}; i++) {{ {body} }}"));
    assert_limit("a.frag", [262_144, 262_145], "262144 passes", |n| counted("x *= x;", n));
    let long = "x *= x;".repeat(1000);
    assert_limit("a.frag", [66_000, 68_000], "67108864 operations", |n| counted(&long, n));
    let dear = "x = texture(t, vec2(sin(x))).r;".repeat(1000);
    assert_limit("a.frag", [2700, 2900], "67108864 operations", |n| {
        shader("uniform sampler2D t;", &format!("for (int i = 0; i < {n}; i++) {{ {dear} }}"))
    });
}

#[test]
fn a_loop_that_only_the_exact_frame_shows_to_be_endless_is_refused() {
    let text = shader("", "while (fract(sin(uv.y * 1e6) * 1e6) < 1.0) x *= 0.5;");
    let project = Project::new(&[("a.frag", &text)]);
    assert_eq!(capped(&project, "render ring --size 4x4 -o a.png").0, 0);
    for words in ["diff a.frag a.png --size 4x4", "lint a.frag"] {
        assert_refused(&project, words, "262144 passes");
    }
}

#[test]
fn a_loop_may_carry_a_large_array() {
    let body = "float a[40000]; for (int i = 0; i < n; i++) a[i] = x; x = a[n];";
    let project = Project::new(&[("a.frag", &shader("uniform int n;", body))]);
    assert_eq!(capped(&project, "render a.frag --size 4x4 -o a.png").0, 0);
}

#[test]
fn lint_takes_as_many_uniforms_as_a_shader_may_have() {
    let globals = numbered("uniform float u@;", 60_000);
    let project = Project::new(&[("a.frag", &shader(&globals, "x *= u1 + u60000;"))]);
    assert_eq!(capped(&project, "lint a.frag --size 4x4").0, 0);
}

#[test]
fn an_endless_loop_on_a_large_frame_is_refused_by_every_command() {
    let project = Project::new(&[("a.frag", &shader("", "for (;;) x = sin(x);"))]);
    assert_eq!(capped(&project, "render ring --size 2048x2048 -o a.png").0, 0);
    for words in ["render @ -o b.png", "diff @ a.png", "lint @", "explain @ --pixel 1,1"] {
        assert_refused(&project, &words.replace('@', "a.frag --size 2048x2048"), "262144 passes");
    }
}
