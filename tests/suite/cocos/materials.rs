//! `.mtl` files, and what they reach through `.meta` files.

use pixelproof::raster::Cull;
use pixelproof::texture::{Filter, Wrap};

use super::*;

const PROPERTIES: &str =
    "properties: { tint: { value: [1, 1, 1, 1] }, mask: { value: black, target: map } }";
const BODY: &str = "
    #if USE_MASK
      texture(map, uv) * tint
    #else
      tint
    #endif
";

fn project_three(picture: &str) -> Assets {
    let code = format!(
        "uniform U {{ vec4 tint; }}; uniform sampler2D map; vec4 frag() {{ return {BODY}; }}"
    );
    let material = format!(
        r#"{{"_effectAsset":{{"__uuid__":"e-1"}},"_techIdx":0,"_defines":[{{"USE_MASK":true,"GONE":1}}],
        "_states":[{{"rasterizerState":{{"cullMode":0}},"blendState":{{"targets":[{{}}]}}}}],
        "_props":[{{"tint":{{"__type__":"cc.Color","r":51,"g":102,"b":153}},"gone":1,"mask":{{"__uuid__":"{picture}@6c48a"}}}}]}}"#
    );
    let image = r#"{"uuid":"p-1","subMetas":{"6c48a":{"userData":{"wrapModeS":"clamp-to-edge",
        "wrapModeT":"mirrored-repeat","magfilter":"nearest","minfilter":"linear","mipfilter":"none"}}}}"#;
    Assets::with(&[
        ("effects/a.effect", &three(PROPERTIES, &code)),
        ("effects/a.effect.meta", r#"{ "imported": true, "uuid": "e-1" }"#),
        ("art/quarters.png.meta", image),
        ("材质/deep/a.mtl", &format!("\u{feff}{}", material.replace('\n', "\r\n\t"))),
    ])
}

#[test]
fn a_material_of_3x_finds_its_effect_picture_and_sampler() {
    let assets = project_three("p-1");
    let scene = assets.open("材质/deep/a.mtl", &[]).unwrap();
    let tinted = [[51, 0, 0, 255], [0, 102, 0, 255], [0, 0, 153, 255], [51, 102, 153, 255]];
    assert_eq!(corners(&scene), tinted);
    let draw = &draws(&scene)[0];
    let sampler = draw.textures["map"].sampler();
    assert_eq!((sampler.wrap, sampler.magnify), ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest));
    assert_eq!(draw.state.cull, Cull::None);
    let unmasked = assets.open("材质/deep/a.mtl", &["define USE_MASK=0"]).unwrap();
    assert_eq!(corners(&unmasked)[0], tinted[3]);
}

#[test]
fn a_missing_picture_is_an_error_only_if_it_is_drawn() {
    let assets = project_three("lost");
    let draw = |options| assets.open("材质/deep/a.mtl", options).unwrap().draw_list(0.0);
    let error = draw(&[]).unwrap_err().to_string();
    assert!(error.contains("a.mtl:3:") && error.contains("--texture mask=FILE"), "{error}");
    assert!(
        draw(&["define USE_MASK=0"]).is_ok() && draw(&["texture mask=art/quarters.png"]).is_ok()
    );
}

#[test]
fn both_layouts_of_a_2x_material_are_read() {
    let code = format!(
        "uniform U {{ vec4 tint; }}; uniform sampler2D map; void main() {{ gl_FragColor = {BODY}; }}"
    );
    let (defines, props) = (
        r#"{ "USE_MASK": true }"#,
        r#"{ "tint": { "__type__": "cc.Vec4", "x": 0.2, "w": 1 }, "mask": { "__uuid__": "p-1" } }"#,
    );
    let by_pass =
        format!(r#""_techniqueData": {{ "0": {{ "defines": {defines}, "props": {props} }} }}"#);
    for values in [by_pass, format!(r#""_defines": {defines}, "_props": {props}"#)] {
        let assets = Assets::with(&[
            ("a.effect", &two(PROPERTIES, &code)),
            ("a.effect.meta", r#"{ "uuid": "e-1", "compiledShaders": [] }"#),
            (
                "art/quarters.png.meta",
                r#"{ "uuid": "p-1", "wrapMode": "repeat", "filterMode": "point" }"#,
            ),
            ("a.mtl", &format!(r#"{{ "_effectAsset": {{ "__uuid__": "e-1" }}, {values} }}"#)),
        ]);
        let scene = assets.open("a.mtl", &[]).unwrap();
        assert_eq!(corners(&scene).map(|pixel| pixel[0]), [51, 0, 0, 51]);
        assert_eq!(draws(&scene)[0].textures["map"].sampler().wrap, [Wrap::Repeat; 2]);
    }
}

#[test]
fn a_damaged_material_or_sprite_picture_is_an_error() {
    let code = "uniform sampler2D texture; void main() { gl_FragColor = texture2D(texture, uv); }";
    let material = |picture: &str, rest: &str| {
        let values = format!(r#"{{"0":{{"props":{{"texture":{{"__uuid__":"{picture}"}}}}}}}}"#);
        format!(r#"{{"_effectAsset":{{"__uuid__":"e-1"}},"_techniqueData":{values}}}{rest}"#)
    };
    let assets = Assets::with(&[
        ("a.effect", &two("", code)),
        ("a.effect.meta", r#"{"uuid":"e-1"}"#),
        ("cut.png", "not a picture"),
        ("cut.png.meta", r#"{"uuid":"p-1"}"#),
        ("gone.mtl", &material("p-2", "")),
        ("cut.mtl", &material("p-1", "")),
        ("merged.mtl", &material("p-2", "\n=======\n{}")),
    ]);
    let draw = |name| assets.open(name, &[])?.draw_list(0.0);
    draw("gone.mtl").unwrap();
    for (name, place) in [("cut.mtl", "cut.png"), ("merged.mtl", "merged.mtl:2")] {
        let error = draw(name).unwrap_err().to_string();
        assert!(error.contains(place), "{error}");
    }
}
