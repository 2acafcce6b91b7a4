//! The limits of Cocos effects.

use super::*;

/// An effect of this many `passes`, each with these further `keys` and this `code`.
fn effect(passes: usize, keys: &str, code: &str) -> String {
    let others = ", *pass".repeat(passes - 1);
    format!(
        "CCEffect %{{ techniques: [{{ passes: [&pass {{ vert: vs, frag: fs, {keys} }}{others}] }}] }}%
        CCProgram vs %{{\nin vec3 a_position; void main() {{ gl_Position = vec4(a_position, 1); }}\n}}%
        CCProgram fs %{{\nprecision highp float;\n{code}\nvoid main() {{ gl_FragColor = vec4(1); }}\n}}%"
    )
}

#[track_caller]
fn assert_keys(counts: [usize; 2], cause: &str, keys: impl Fn(usize) -> String) {
    assert_limit("a.effect", counts, cause, |n| effect(1, &keys(n), ""));
}

#[track_caller]
fn assert_code(counts: [usize; 2], cause: &str, code: impl Fn(usize) -> String) {
    assert_limit("a.effect", counts, cause, |n| effect(1, "", &code(n)));
}

#[test]
fn yaml_is_limited() {
    let lengths = [4 << 20, (4 << 20) + 1];
    assert_limit("a.effect", lengths, "4194304 bytes", |n| padded(&effect(1, "", ""), n));
    assert_limit("a.effect", [64, 65], "64 passes", |n| effect(n, "", ""));
    assert_keys([58, 300], "64 deep", |n| format!("a: {}{}", "[".repeat(n), "]".repeat(n)));
    assert_keys([14, 15], "100000 values", |n| {
        format!("a0: &a0 [1], {}", numbered("a@: &a@ [*a$, *a$], ", n))
    });
    assert_keys([1024, 1025], "1024 properties", |n| {
        format!("properties: {{ {} }}", numbered("p@: { value: 1 }, ", n))
    });
}

#[test]
fn switches_and_uniforms_are_limited() {
    assert_code([1024, 1025], "1024 switches", |n| numbered("#if A@\n#endif\n", n));
    assert_code([1024, 1025], "1024 values", |n| format!("#pragma define-meta A range([1, {n}])"));
    assert_code([16, 17], "16384 values", |n| {
        numbered("#pragma define-meta A@ range([1, 1024])\n", n)
    });
    assert_code([16, 17], "16384 values", |n| "#pragma define-meta A range([1, 1024])\n".repeat(n));
    assert_limit("a.effect", [4, 5], "65536 numbers", |n| {
        let properties = numbered("p@: { value: 1, target: a }, ", n);
        effect(1, &format!("properties: {{ {properties} }}"), "uniform float a[16384];")
    });
    assert_code([16384, 16385], "16384 numbers", |n| format!("uniform float a[{n}];"));
}

#[test]
fn includes_macros_and_unrolling_are_limited() {
    assert_limit("a.effect", [64, 65], "64 deep", |n| {
        let chain = numbered("CCProgram p@ %{\n#include <p$>\n}%", n - 1);
        effect(1, "", &format!("#include <p{}>", n - 1)) + "CCProgram p0 %{ }%" + &chain
    });
    assert_code([65_000, 66_000], "262144 tokens", |n| "#pragma a\n".repeat(n));
    assert_code([64, 66], "64 deep", |n| {
        format!("#define M0\n{}M{n}", numbered("#define M@ M$\n", n))
    });
    assert_code([15, 17], "262144 tokens", |n| {
        format!("#define M0\n{}M{n}", numbered("#define M@ M$ M$\n", n))
    });
    assert_code([262_000, 263_000], "262144 tokens", |n| {
        format!("#pragma for i in range(0, {n})\n#pragma endFor")
    });
}

#[test]
fn long_text_counts_for_its_length_where_it_is_copied() {
    let long = "a".repeat(1 << 20);
    assert_keys([1, 20_000], "100000 values", |n| {
        format!("a: &long {long}, b: [{}]", "{ *long : 1 }, ".repeat(n))
    });
    let number = format!("0.{}", "0".repeat(1 << 16));
    assert_code([1, 50_000], "262144 tokens", |n| {
        format!("#pragma for i in range(0, {n})\nfloat a = {number};\n#pragma endFor")
    });
    assert_code([1, 50_000], "262144 tokens", |n| {
        format!("#define N {number}\n{}", "float a = N;".repeat(n.min(30_000)))
    });
}

#[test]
fn lint_takes_thousands_of_properties_in_a_pass_that_is_not_drawn() {
    let (properties, uniforms) = (numbered("p@: {}, ", 6000), numbered("uniform float u@;", 6000));
    let shadow =
        format!("}}, {{ vert: vs, frag: many, phase: shadow, properties: {{ {properties} }}");
    let many = format!("CCProgram many %{{\n{uniforms} void main() {{}}\n}}%");
    let project = Project::new(&[("a.effect", &(effect(1, &shadow, "") + &many))]);
    assert_eq!(capped(&project, "lint a.effect --size 4x4 --github").0, 1);
}
