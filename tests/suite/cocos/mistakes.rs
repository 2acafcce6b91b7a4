//! Bad input is refused, quickly, at its place in the user's own file.

use pixelproof::Error;

use super::*;

/// Checks that opening `a.effect` fails with `words`, at the `§` in one of the files.
fn refused(texts: &[(&str, &str)], words: &str) {
    let clean: Vec<_> = texts.iter().map(|(name, text)| (*name, text.replace('§', ""))).collect();
    let clean: Vec<_> = clean.iter().map(|(name, text)| (*name, &text[..])).collect();
    let Err(Error::Source(error)) = Assets::with(&clean).open(texts[0].0, &[]) else {
        panic!("no error about the source: {words}");
    };
    assert!(error.to_string().contains(words), "{words}\n{error}");
    if let Some((name, place)) = texts.iter().find_map(|(name, text)| Some((name, text.find('§')?)))
    {
        assert!(
            error.location().file.ends_with(name) && error.span().range().start == place,
            "{error}"
        );
    }
}

#[test]
fn errors_point_into_the_users_file() {
    let fine = "vec4 frag() { return vec4(1); }";
    let with_color = "uniform U { vec4 c; }; vec4 frag() { return c; }";
    let cases = [
        (three("", "vec4 frag() {\n\treturn vec4(§uw, 0, 1); }"), "`uw`"),
        (three("", "#pragma define BAD oops\nvec4 frag() { return vec4(§BAD); }"), "expanded from"),
        (three("", "#pragma define F(a) a\nvec4 frag() { return §F(1, 2); }"), "takes 1 argument"),
        (three("", "vec4 §frag() {\n#if GLOW\nreturn vec4(1);\n#endif\n}"), "switches off: GLOW"),
        (three("", "#include <§alpha-tset>"), "did you mean `alpha-test`?"),
        (three("", "#include <§surfaces/includes/common-fs>"), "out of scope"),
        (three("", "#pragma define-meta §N range([3, 1])"), "unusable `range`"),
        (three("", "vec4 frga() { return vec4(1); }"), "did you mean `frga`?"),
        (three("properties: { c: { value: §[1, 2] } }", with_color), "takes 4 number(s)"),
        (three("properties: { a: { target: §c.zx } }", with_color), "neighbouring components"),
        (three("primitive: §line_list", fine), "only `triangle_list`"),
        (three("a: §*nowhere", fine), "anchor"),
        ("CCEffect %{\n\ttechniques:\n\t- passes:\n\t\t- §vert: vs\n}%".into(), "no `frag`"),
        ("§CCEffect %{ techniques: []".into(), "no closing"),
        ("CCEffect %{ }%".into(), "`techniques`"),
        ("§Shader \"Glow\" { SubShader { Pass { } } }".into(), "ShaderLab"),
    ];
    for (effect, words) in cases {
        refused(&[("a.effect", &effect)], words);
    }
    let including = three("", "#include <tone>\nvec4 frag() { return tone(); }");
    refused(&[("a.effect", &including), ("tone.chunk", "vec4 tone() { return §huh; }")], "`huh`");
    refused(&[("a.mtl", r#"{ "_effectAsset": { "__uuid__": §"e-1" } }"#)], "built into the engine");
    refused(&[("a.MTL", "[]")], "not a Cocos material");
    let unity = Assets::with(&[]).open("glow.shader", &[]).unwrap_err();
    assert!(unity.to_string().ends_with("ShaderLab is out of scope"));
}

#[test]
fn whatever_multiplies_itself_is_refused_at_a_limit() {
    let chain = |count, link: fn(usize, usize) -> String| -> String {
        (0..count).map(|n| link(n, n + 1)).collect()
    };
    let aliases = chain(40, |n, next| format!("k{next}: &a{next} [*a{n}, *a{n}], "));
    refused(&[("a.effect", &three(&format!("k: &a0 1, {aliases}"), ""))], "100000 values");
    let nested = format!("k: {}{}", "[".repeat(200), "]".repeat(200));
    refused(&[("a.effect", &three(&nested, ""))], "nested");
    let macros = chain(40, |n, next| format!("#pragma define M{n} M{next} M{next}\n"));
    refused(&[("a.effect", &three("", &format!("{macros}§M0")))], "macros may expand to");
    let calls = format!("#pragma define F(x) x\n{}1{}", "F(".repeat(5000), ")".repeat(5000));
    refused(&[("a.effect", &three("", &calls))], "macros may expand to");
    let includes = chain(100, |n, next| format!("CCProgram p{n} %{{ #include <p{next}> }}%"));
    refused(&[("a.effect", &(three("", "#include <p0>") + &includes))], "includes 64 deep");
    refused(&[("a.effect", &three("", "uniform mat4 many[2000]; void frag() {}"))], "in all");
    let unrolled = "void main() {}\n#pragma §for i in range(0, 4000000000)\n#pragma endFor";
    refused(&[("a.effect", &two("", unrolled))], "unrolls to more than");
}

#[test]
fn a_half_typed_effect_never_panics() {
    let code = "#include <texture>\n#pragma define-meta N options([r, g])\n#define F(a, b) a##b
        layout(binding = 1) uniform sampler2D texture; uniform U { vec4 c[2], d; } out vec4 o;
        void main() { o = c[1]; CCTexture(texture, F(u, v), o); }";
    let keys = "properties: &p { 色: { value: [1], target: d.x } }, <<: *p";
    let texts = [two(keys, code), three(keys, &code.replace("void main", "vec4 frag"))];
    let (assets, mut random) = (Assets::with(&[]), fastrand::Rng::with_seed(4));
    let mut opened = 0;
    for round in 0..600 {
        let mut letters: Vec<char> = texts[round % 2].chars().collect();
        let start = random.usize(..letters.len());
        let end = letters.len().min(start + random.usize(..12));
        letters.splice(start..end, random.choice(*b"{}()[]#\\\n\t;,% ").map(char::from));
        std::fs::write(assets.path("a.effect"), String::from_iter(letters)).unwrap();
        opened += usize::from(assets.open("a.effect", &[]).is_ok_and(|s| s.draw_list(0.0).is_ok()));
    }
    assert!(opened > 0, "the edits never got as far as a draw");
}
