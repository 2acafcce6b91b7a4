//! Nothing that the files say is dropped, and nothing is guessed, without a message.

use super::*;

const TINTED: &str = "uniform U { vec4 tint; }; uniform sampler2D map;
    vec4 frag() {\n#if DARK\nreturn vec4(0);\n#endif\nreturn tint * texture(map, uv); }";
const PROPERTIES: &str = "properties: { tint: { value: [0, 1, 0, 1] }, map: { value: white } }";

fn open_material(members: &str) -> Result<Scene> {
    let members = format!(r#""_techIdx": 0, {members}"#);
    create_project(&three(PROPERTIES, TINTED), &members).open("a.mtl", &[])
}

#[test]
fn complete_material_has_no_warning() {
    let members = r#""_props": [{ "tint": { "__type__": "cc.Color", "r": 255 } }, {}],
        "_defines": [{ "DARK": false, "USE_INSTANCING": true, "REMOVED": false }],
        "_states": [{ "rasterizerState": { "cullMode": 0 }, "blendState": { "targets": [{}] } }]"#;
    let scene = open_material(members).unwrap();
    assert_eq!(corners(&scene)[0], RED);
    assert!(scene.materials().all(|material| material.collect_warnings().is_empty()));
}

#[test]
fn ignored_material_values_are_reported() {
    for (members, expected) in [
        (r#""_props": [{ "tint": null }]"#, "`tint` is null"),
        (r#""_props": [{ "tint": [0, 1] }]"#, "takes 4 number(s) but has 2"),
        (r#""_props": [{ "tint": [0, 1, 0, 1, 7] }]"#, "1 of these 5 are ignored"),
        (
            r#""_props": [{ "tint": { "__type__": "cc.Color", "r": null, "g": 255 } }]"#,
            "`r` of `tint`",
        ),
        (r#""_props": [{ "map": null }]"#, "`map` takes a texture, not null"),
        (r#""_props": [{ "map": "n/a" }]"#, "`map` takes a texture, not `n/a`"),
        (r#""_props": [{ "tnit": 1 }]"#, "did you mean `tint`?"),
        (r#""_props": [{ "tint": 5, "tint": [0, 1, 0, 1] }]"#, "`tint` is defined more than once"),
        (r#""_props": "n/a""#, "`_props` is ignored"),
        (r#""_props": [{}, { "tint": 1 }]"#, "pass 1 are ignored"),
        (r#""_defines": [{ "DARK": null }]"#, "`DARK` is null"),
        (r#""_defines": [{ "DRAK": true }]"#, "did you mean `DARK`?"),
        (r#""_states": [{ "rasterizerState": { "cullMode": 9 } }]"#, "`cullMode` cannot be `9`"),
        (
            r#""_states": [{ "depthStencilState": { "depthTest": "n/a" } }]"#,
            "`depthTest` cannot be",
        ),
    ] {
        let scene = open_material(members).unwrap();
        assert_warning(&scene, &[expected, "a.mtl:1:"]);
        assert_eq!(corners(&scene)[0], GREEN, "{members}");
    }
}

#[test]
fn meaningless_material_values_are_errors() {
    for (members, expected) in [
        (r#""_props": [{ "tint": "n/a" }]"#, "`tint` takes 4 number(s), not `n/a`"),
        (r#""_props": [{ "tint": { "__uuid__": "p-1" } }]"#, "not this map"),
        (r#""_props": [{ "tint": [1, null, 1, 1] }]"#, "not this list"),
        (r#""_props": [{ "tint": { "__type__": "cc.Vec4", "x": 1e99 } }]"#, "`tint` takes"),
        (r#""_defines": [{ "DARK": "n/a" }]"#, "the switch `DARK` takes"),
    ] {
        let error = open_material(members).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("a.mtl:1:"), "{error}");
    }
}

#[test]
fn ignored_pass_keys_are_reported() {
    for (keys, expected) in [
        ("depthStencilSate: {}", "did you mean `depthStencilState`?"),
        ("depthStencilState: { stencilFunkBack: never }", "did you mean `stencilFuncBack`?"),
        ("depthStencilState: { stencilZPassOp: keep }", "Creator 3.x ignores the key"),
        ("rasterizerState: none", "not a map"),
        ("rasterizerState: { polygonMode: line }", "`polygonMode` is not supported"),
        ("blendState: { targets: [{ blend: yes }] }", "`blend` cannot be `yes`"),
        ("blend: true", "unknown key `blend`"),
        ("priority: first", "`priority` cannot be"),
        ("name: a, name: b", "`name` is defined more than once"),
        ("properties: { tint: [1, 1, 1, 1] }", "value of `tint` is ignored"),
        ("properties: { map: { value: whte } }", "no built-in texture"),
        ("properties: { map: { sampler: { addressU: loop } } }", "`addressU` cannot be"),
        ("properties: { gone: { value: 1 } }", "no uniform `gone`"),
        ("}, { vert: 'vs:vert', frag: 'fs:frag', phase: defualt", "`defualt` is not drawn"),
    ] {
        assert_warning(&open(&three(keys, TINTED), &[]).unwrap(), &[expected, "test.effect:1:"]);
    }
}

#[test]
fn duplicate_definitions_are_reported() {
    let effect = three("", "vec4 frag() { return vec4(1); }");
    let second =
        "\nCCProgram fs %{ precision highp float; vec4 frag() { return vec4(1, 0, 0, 1); } }%";
    let scene = open(&(effect.clone() + second), &[]).unwrap();
    assert_eq!(corners(&scene)[0], RED);
    assert_warning(&scene, &["the program `fs` is defined more than once", "this one is ignored"]);

    let technique = "{ name: a, passes: [{ vert: 'vs:vert', frag: 'fs:frag' }] }";
    let techniques = effect.replace("[{ passes:", &format!("[{technique}, {{ name: a, passes:"));
    assert_warning(&open(&techniques, &[]).unwrap(), &["two techniques are named `a`"]);

    let documents = effect.replacen("}%", "\n---\nname: b\n}%", 1);
    assert_warning(&open(&documents, &[]).unwrap(), &["second YAML document"]);

    let code =
        "#if A\n#define K 0\n#else\n#define K 1\n#endif\nvoid main() { gl_FragColor = vec4(K); }";
    assert_warning(&open(&two("", code), &[]).unwrap(), &["macro `K` is defined more than once"]);

    let error = open(&(effect + "CCEffect %{ }%"), &[]).unwrap_err().to_string();
    assert!(error.contains("only one `CCEffect`"), "{error}");
}

#[test]
fn unfed_attribute_is_reported_with_the_nearest_name() {
    let effect_2 = two("", "void main() { gl_FragColor = vec4(uv, 0, 1); }");
    let effect_3 = three("", "vec4 frag() { return vec4(uv, 0, 1); }");
    for (effect, name, expected) in [
        (effect_3.replace("a_texCoord", "a_texcoord"), "a_texcoord", "did you mean `a_texCoord`?"),
        (effect_2.replace("a_uv0", "a_texcoord"), "a_texcoord", "did you mean `a_uv0`?"),
        (effect_2.replace("a_uv0", "a_uv"), "a_uv", "did you mean `a_uv0`?"),
        (effect_3.replace("a_texCoord", "a_uv0"), "a_uv0", "did you mean `a_texCoord`?"),
        (effect_3.replace("a_texCoord", "a_glow"), "a_glow", "--set a_glow=VALUE"),
    ] {
        let scene = open(&effect, &[]).unwrap();
        assert_warning(&scene, &[&format!("nothing feeds the attribute `{name}`"), expected]);
        let scene = open(&effect, &[&format!("set {name}=0,1")]).unwrap();
        assert_eq!((corners(&scene)[0], collect_warnings(&scene).len()), (GREEN, 0));
    }
    let unread = effect_3.replace("in vec2 a_texCoord;", "in vec2 a_texCoord, a_glow;");
    assert!(collect_warnings(&open(&unread, &[]).unwrap()).is_empty());
}

#[test]
fn uniform_that_no_property_can_set_is_reported() {
    let code = "struct S { vec4 c; }; uniform S s; void main() { gl_FragColor = s.c; }";
    assert_warning(&open(&two("", code), &[]).unwrap(), &["no property can set the uniform `s.c`"]);
}

/// Half-transparent white, blended with the default factors, which differ by version.
fn build_ambiguous_effect() -> String {
    two(
        "blendState: { targets: [{ blend: true }] }",
        "void main() { gl_FragColor = vec4(1, 1, 1, .2); }",
    )
}

#[test]
fn define_sets_the_engine_version() {
    let scene = "version = 1\n[[node]]\neffect = 'a.effect'\nsize = 4096\n";
    let assets = Assets::with(&[
        ("a.effect", &build_ambiguous_effect()),
        ("unset.toml", scene),
        ("set.toml", &format!("{scene}defines.cocos = 3.8")),
    ]);
    let get_red = |name, options| corners(&assets.open(name, options).unwrap())[0][0];
    assert_eq!([get_red("a.effect", &[]), get_red("a.effect", &["define cocos=3.x"])], [51, 255]);
    assert_eq!([get_red("unset.toml", &[]), get_red("unset.toml", &["define cocos=3"])], [51, 255]);
    assert_eq!(
        [get_red("set.toml", &[]), get_red("set.toml", &["define cocos=2.4.15"])],
        [255, 51]
    );
    let error = assets.open("a.effect", &["define cocos=4"]).unwrap_err().to_string();
    assert!(error.contains("`cocos` takes an engine version"), "{error}");
}

#[cfg(feature = "cli")]
#[test]
fn commands_print_a_guessed_version_once_on_stderr() {
    let assets = Assets::with(&[("a.effect", &build_ambiguous_effect())]);
    let count_guesses = |line: &str| {
        let outcome = crate::cli::run_with(&assets.path(""), &format!("{line} --json"), &[]);
        assert!(outcome.status != 2, "{line}\n{}", outcome.errors);
        serde_json::from_str::<serde_json::Value>(&outcome.out).unwrap();
        outcome.errors.matches("guessed Creator 2.x").count()
    };
    for line in ["render a.effect --size 4x4 -o a.png", "lint a.effect --size 4x4"] {
        assert_eq!(
            [count_guesses(line), count_guesses(&format!("{line} --define cocos=2"))],
            [1, 0]
        );
    }
    let config = "size = '4x4'\n[test.'a.effect']\n";
    for (define, expected) in [("", 1), ("define = { cocos = 2 }", 0)] {
        std::fs::write(assets.path("pixelproof.toml"), format!("{config}{define}")).unwrap();
        assert_eq!(count_guesses("test --accept"), expected);
    }
    assert_eq!(count_guesses("list a.effect"), 1);
    std::fs::write(assets.path("a.effect.meta"), r#"{ "compiledShaders": [] }"#).unwrap();
    assert_eq!(count_guesses("list a.effect"), 0);
}
