//! Shaders that the language forbids, each with the words that its error must have.

use super::{Source, SourceMap, Stage, error, program, shader};
use crate::glsl::compile;

/// Each line of `table` is `source => part of the error`.
fn check(table: &str, stage: Stage, wrap: impl Fn(&str) -> String) {
    for (source, expected) in table.lines().filter_map(|line| line.split_once(" => ")) {
        let error = error(&wrap(&source.trim().replace('¶', "\n")), stage);
        assert!(error.contains(expected), "{source}\n{error}");
    }
}

#[test]
fn directives() {
    let table = "
        #version 330 => not supported
        int a;¶#version 100 => must come before
        #if 1 => has no `#endif`
        #if 1¶#else¶#elif 1¶#endif => comes after `#else`
        #endif => has no `#if`
        #if QUALITY > 1¶#endif => `QUALITY` is not defined
        #if 1 / 0¶#endif => no defined value
        #define A 1¶#define A 2 => defined twice
        #define A (1+2)¶#define A (1 + 2) => defined twice
        #define A defined(B)¶#if A¶#endif => cannot expand to the `defined` operator
        #if defined(A¶#endif => takes one macro name
        #line 1 2 3 => one or two integer expressions
        #version 300 es¶int a;¶#extension all : warn => must come before all code
        #define F(a, a) a => distinct names
        #define F(a) a¶F(1, 2) => takes 1 argument(s), not 2
        #undef GL_ES => reserved
        #defin A => did you mean `define`?
        #extension GL_NV_magic : require => not supported
        #error too old => #error too old
        /* open => never closed
        float\u{a0}size; => no-break space
        float größe; => only in comments";
    check(table, Stage::Vertex, str::to_owned);
}

#[test]
fn statements_and_expressions() {
    let table = "
        o = vec4(1)¶o.x = 1.0; => add `;` here
        float a = 1; => expected `float`, found `int`
        o = o * 2; => cannot multiply `vec4` and `int`
        o.x = x % 2.0; => use `mod(x, y)`
        o.x *= o; => cannot store a `vec4` in a `float`
        float radius; o.x = raduis; => did you mean `radius`?
        o = normalise(o); => did you mean `normalize`?
        o = pow(o, 2.0); => it takes (genType, genType)
        o = texture2D(t, o.xy); => calls it `texture`
        o = textureOffset(t, o.xy, ivec2(x)); => must be a constant
        o = textureOffset(t, o.xy, ivec2(8)); => from -8 to 7
        gl_FragColor = o; => output of your own
        float sin; sin(x); => hides any function
        o = vec4(o.xy, x); => needs 4 components, not 3
        o = vec4(o, x); => already full
        o.xg; => one of `xyzw`, `rgba` and `stpq`
        x.x; => `float` has no member
        o.xx = o.xy; => one component twice
        o[4]; => outside `vec4`
        x = 1.0; => which is an input
        modf(x, 1.0); => only a variable
        t == t; => cannot be used as a value
        float a[int(x)]; => this is not constant
        float a[0]; => size above 0
        const float c = x; => must be a constant
        int a; float a; => declared twice
        for (int i; ; ) { int i; } => declared twice
        if (x) {} => expected `bool`
        break; => inside a loop
        return x; => cannot return a value
        switch (1) { case 1: case 1: break; } => repeated
        switch (1) { case 1u: break; } => expected `int`
        switch (1) { case 1: } => needs a statement
        switch (1) { case 1: { case 2: break; } } => directly inside
        int image1DArrayShadow; => reserved word
        float filter; => reserved word";
    check(table, Stage::Fragment, |main| shader("uniform sampler2D t;", main));
}

#[test]
fn declarations() {
    let table = "
        void a() ; void b() { a(); } void a() { b(); } => calling itself
        int f() {} => has no `return`
        int f(); float f(); => another result
        float max(float a) { return a; } => is a built-in function
        in int n; => must be `flat`
        in bool b; => cannot be of type `bool`
        out vec4 second; => the same output
        varying vec2 uv; => write `in` or `out`
        in flat int n; => out of order
        uniform float speed = 1.0; => cannot have an initialiser
        float later = x; => assign it in `main`
        sampler2D t; => must be a uniform
        uniform sampler3D t; => no default precision
        highp bool b; => has no precision
        struct S { int a, a; }; => two members
        uniform B { sampler2D t; }; => cannot hold a sampler
        layout(packed) uniform B { float f; }; => use `std140`
        layout(binding = 0) uniform float f; => `binding` is not allowed
        float gl_Mine; => reserved
        flaot a; => did you mean `float`?";
    check(table, Stage::Fragment, |globals| shader(globals, ""));
}

#[test]
fn what_version_100_lacks() {
    let table = "
        uint a; => #version 300 es
        int a = 1 % 2; => has no `%` operator
        switch (1) {} => #version 300 es
        highp float a = 1.0f; => has no `f` suffix
        int a[1], b[1]; a = b; => whole arrays
        round(1.0); => #version 300 es
        dFdx(1.0); => #extension GL_OES_standard_derivatives : enable
        texture2DLod(t, vec2(0), 0.0); => only a vertex shader
        float a; => precision highp float;
        gl_FragColor = gl_FragData[0]; => the same output
        textureCube(sky, vec3(1)); => cannot read a `samplerCube`";
    check(table, Stage::Fragment, |main| {
        format!("uniform sampler2D t; uniform samplerCube sky; void main() {{ {main} }}")
    });
}

#[test]
fn a_global_may_start_from_a_uniform_only_as_in_webgl() {
    let text = "uniform float time; float phase = time * 2.0; void main() {}";
    program(text, Stage::Vertex).unwrap();
    assert!(error(&format!("#version 100\n{text}"), Stage::Vertex).contains("must be a constant"));
}

#[test]
fn stages_that_disagree() {
    let cases = [
        (
            "varying vec2 v_uv;",
            "varying lowp vec2 v_UV; void f() { v_UV; }",
            "did you mean `v_uv`?",
        ),
        ("varying vec4 v;", "varying lowp mat2 v;", "different type"),
        ("uniform int n; void f() { n; }", "uniform int n; void f() { n; }", "different precision"),
        ("#version 300 es", "", "same `#version`"),
    ];
    for (vertex, fragment, expected) in cases {
        let error = link_globals([vertex, fragment]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

fn link_globals(globals: [&str; 2]) -> crate::Result<()> {
    let mut sources = SourceMap::default();
    let files = globals.map(|text| sources.add("x", format!("{text}\nvoid main() {{}}")));
    let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
    compile(&sources, &vertex, &fragment).map(drop)
}

#[test]
fn linker_compares_struct_members_and_block_layouts() {
    // Each line is the vertex stage, the fragment stage, and the difference if there is one.
    let table = "
        struct S { int a; }; struct T { S s[2]; }; uniform T t; void f() { t; } | = | member precision
        struct S { int a; }; uniform S unused; | = |
        uniform B { int a; } b; | = | member precision
        uniform B { mat2 a; }; | uniform B { mat2 a, b; }; | list of members
        uniform B { mat2 a; }; | uniform B { mat2 a; } b; | instance name
        uniform B { mat2 a; }; | uniform B { layout(row_major) mat2 a; }; | matrix layout
        uniform B { mat2 a; }; | layout(row_major) uniform; uniform B { mat2 a; }; | matrix layout
        uniform B { vec2 a; }; | uniform B { layout(row_major) vec2 a; }; |
        uniform B { mat2 a; } b; | layout(std140, row_major, column_major) uniform B { mat2 a; } c; |
        | layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b; | the same output
        | layout(location = 3) out vec4 a[2]; | gl_MaxDrawBuffers";
    for line in table.lines().skip(1) {
        let parts: Vec<_> = line.split('|').map(str::trim).collect();
        let globals = [parts[0], if parts[1] == "=" { parts[0] } else { parts[1] }]
            .map(|text| format!("#version 300 es\nprecision highp float; {text}"));
        match link_globals(globals.each_ref().map(String::as_str)) {
            Ok(()) => assert_eq!(parts[2], "", "{line}"),
            Err(error) => {
                assert!(!parts[2].is_empty() && error.to_string().contains(parts[2]), "{error}")
            }
        }
    }
}

#[test]
fn an_error_in_a_macro_shows_the_use_and_the_definition() {
    let text = "#define HALF(v) v / 2\nvoid main() {\n    gl_Position.x = 1.0 + HALF(1.0);\n}";
    let expected = "\
error: cannot divide `float` and `int`
 --> test.glsl:3:27
  |
1 | #define HALF(v) v / 2
  |         ------------- expanded from this macro
2 | void main() {
3 |     gl_Position.x = 1.0 + HALF(1.0);
  |                           ^^^^^^^^^
  |
  = help: GLSL ES converts nothing by itself; write `float(...)`, or `1.0` in place of `1`";
    assert_eq!(error(text, Stage::Vertex), expected);
}
