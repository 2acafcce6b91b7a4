//! The default states, uniforms and samplers of Cocos Creator 2.4.15 and 3.8.5.

use pixelproof::raster::{Compare, Cull, Depth, Factor, State, StencilOp};
use pixelproof::texture::{Filter, Wrap};

use super::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const GREEN_2: &str = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }";
const GREEN_3: &str = "vec4 frag() { return vec4(0, 1, 0, 1); }";

fn get_states(effect: &str) -> Vec<State> {
    draws(&open(effect, &[]).unwrap()).iter().map(|draw| draw.state).collect()
}

/// A 3.x effect with one pass for each of `pass_keys`.
fn build_passes(pass_keys: &[&str], fragment: &str) -> String {
    three(&pass_keys.join(" }, { vert: 'vs:vert', frag: 'fs:frag', "), fragment)
}

#[test]
fn blend_constant_is_white_in_2x_and_zero_in_3x() {
    let factors = "blend: true, blendSrc: constant_color, blendDst: zero";
    let draw_2 = |extra| {
        let keys = format!("blendState: {{ targets: [{{ {factors}, {extra} }}] }}");
        color(&two(&keys, "void main() { gl_FragColor = vec4(1, .4, .2, 1); }"), &[])
    };
    assert_eq!(draw_2(""), [255, 102, 51, 255]);
    assert_eq!(draw_2("blendColor: 0x3380ffff"), [51, 51, 51, 255]);
    assert_eq!(draw_2("blendColor: [.2, 1, 0, 1]"), [51, 102, 0, 255]);
    let draw_3 = |extra| {
        let keys = format!("blendState: {{ targets: [{{ {factors} }}], {extra} }}");
        color(&three(&keys, GREEN_3), &[])
    };
    assert_eq!(draw_3(""), BLACK);
    assert_eq!(draw_3("blendColor: { x: 0, y: .2, z: 0, w: 0 }"), [0, 51, 0, 255]);
}

#[test]
fn stencil_reference_is_0_in_2x_and_1_in_3x() {
    let keys = "depthStencilState: { stencilTest: true, stencilFuncFront: equal }";
    assert_eq!(color(&two(keys, GREEN_2), &[]), GREEN);
    assert_eq!(color(&three(keys, GREEN_3), &[]), BLACK);
}

#[test]
fn each_edition_reads_its_own_stencil_keys() {
    let keys = "depthStencilState: { stencilTest: true, stencilMaskFront: 1, stencilReadMask: 2,
        stencilZPassOpFront: incr, stencilPassOp: decr }";
    let stencils = [two(keys, GREEN_2), three(keys, GREEN_3)].map(|effect| {
        get_states(&effect)[0].stencil.map(|stencil| (stencil.read_mask, stencil.on_pass))
    });
    assert_eq!(stencils, [Some((1, StencilOp::Increment)), Some((2, StencilOp::Decrement))]);
    for off_in_2 in ["stencilTest: 2", "stencilTestFront: true"] {
        let effect = two(&format!("depthStencilState: {{ {off_in_2} }}"), GREEN_2);
        assert_eq!(get_states(&effect)[0].stencil, None);
    }
}

#[test]
fn each_face_has_its_own_stencil_state() {
    let draw = |face: &str, rasterizer: &str| {
        let keys = format!(
            "depthStencilState: {{ stencilTestBack: true, stencilFunc{face}: never }},
            rasterizerState: {{ {rasterizer} }}"
        );
        color(&three(&keys, GREEN_3), &[])
    };
    assert_eq!([draw("Front", "cullMode: none"), draw("Back", "cullMode: none")], [BLACK, GREEN]);
    for cull in ["none", "front"] {
        let reversed = format!("isFrontFaceCCW: false, cullMode: {cull}");
        assert_eq!([draw("Front", &reversed), draw("Back", &reversed)], [GREEN, BLACK]);
    }
}

#[test]
fn winding_and_color_mask_apply_in_3x_only() {
    let keys = "rasterizerState: { isFrontFaceCCW: false, cullMode: none },
        blendState: { targets: [{ blendColorMask: RB }] }";
    let result = "vec4(gl_FrontFacing, 1, 1, 1)";
    let effect = two(keys, &format!("void main() {{ gl_FragColor = {result}; }}"));
    assert_eq!(color(&effect, &[]), WHITE);
    assert_eq!(color(&three(keys, &format!("vec4 frag() {{ return {result}; }}")), &[]), BLUE);
}

#[test]
fn depth_write_needs_no_depth_test_in_2x() {
    let keys = "depthStencilState: { depthTest: false, depthWrite: true }";
    let expected = Depth { compare: Compare::Always, write: true };
    assert_eq!(get_states(&two(keys, GREEN_2))[0].depth, Some(expected));
    assert_eq!(get_states(&three(keys, GREEN_3))[0].depth, None);
}

#[test]
fn numeric_states_are_gl_enums_in_2x() {
    let keys = "rasterizerState: { cullMode: 1028 }, blendState: { targets: [{ blend: 1, blendSrc: 774 }] }";
    let state = get_states(&two(keys, GREEN_2))[0];
    assert_eq!((state.cull, state.blend.unwrap().color.source), (Cull::Front, Factor::DstColor));
}

#[test]
fn sprite_in_3x_replaces_stencil_and_later_depth_states() {
    let sprite = format!("uniform sampler2D cc_spriteTexture; {GREEN_3}");
    let keys = "depthStencilState: { depthTest: false, stencilTest: true, stencilFunc: never }";
    let scene = open(&three(keys, &sprite), &[]).unwrap();
    assert_eq!(corners(&scene)[0], GREEN);
    assert_warning(&scene, &["ignores the stencil state"]);
    assert_eq!(color(&three(keys, GREEN_3), &[]), BLACK);

    let passes = ["depthStencilState: { depthTest: false }", ""];
    assert_eq!(get_states(&build_passes(&passes, &sprite))[1].depth, None);
    assert!(get_states(&build_passes(&passes, GREEN_3))[1].depth.is_some());
}

#[test]
fn model_passes_are_sorted_by_queue_and_priority() {
    let passes = [
        "blendState: { targets: [{ blend: true }] }, depthStencilState: { depthFunc: never }",
        "priority: default + 1, depthStencilState: { depthFunc: equal }",
        "priority: max - 200, depthStencilState: { depthFunc: always }",
    ];
    let states = get_states(&build_passes(&passes, GREEN_3));
    let order: Vec<_> = states.iter().map(|state| state.depth.unwrap().compare).collect();
    assert_eq!(order, [Compare::Always, Compare::Equal, Compare::Never]);
    let with_shadow = two("}, { vert: vs, frag: fs, stage: shadowcast", GREEN_2);
    assert_eq!(get_states(&with_shadow).len(), 1);
}

#[test]
fn engine_uniforms_have_their_webgl_values_in_3x() {
    let exposure = 1.0 / 38400.0;
    for (name, first_component, expected) in [
        ("cc_nearFar", 2, &[-1.0, 0.0][..]),
        ("cc_surfaceTransform", 0, &[0.0, 100.0, 1.0, 0.0]),
        ("cc_viewPort", 0, &[0.0, 0.0, 8.0, 8.0]),
        ("cc_exposure", 0, &[exposure, 38400.0, 1.0, 38400.0]),
        ("cc_mainLitDir", 0, &[0.0, 0.0, 1.0, 0.0]),
        ("cc_ambientSky", 0, &[0.2, 0.5, 0.8, 20000.0 * exposure]),
        ("cc_fogBase", 0, &[0.5, 300.0, 0.3, 0.0]),
        ("cc_probeInfo", 0, &[0.0; 4]),
    ] {
        let effect = three("", &format!("#include <cc-global>\nvec4 frag() {{ return {name}; }}"));
        let draws = draws(&open(&effect, &[]).unwrap());
        let actual = &draws[0].uniforms.get(name)[first_component..];
        approx::assert_relative_eq!(actual, expected, max_relative = 1e-5);
    }
    let code = "vec4 frag() {\n#if CC_USE_HDR && CC_USE_FOG == 4\nreturn vec4(1);\n#endif\nreturn vec4(0); }";
    assert_eq!(color(&three("", code), &[]), WHITE);
}

#[test]
fn screen_size_is_unset_in_2x() {
    let effect = two("", "#include <cc-global>\nvoid main() { gl_FragColor = cc_screenSize; }");
    let scene = open(&effect, &[]).unwrap();
    assert_eq!(corners(&scene)[0], [0; 4]);
    assert_warning(&scene, &["never sets `cc_screenSize`"]);
    let scene = open(&effect, &["set cc_screenSize=0,1,0,1"]).unwrap();
    assert_eq!((corners(&scene)[0], collect_warnings(&scene).len()), (GREEN, 0));
}

#[test]
fn only_power_of_two_images_repeat_or_have_mipmaps_in_2x() {
    let code =
        "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(1.1, .5)); }";
    let members = r#""_techniqueData": { "0": { "props": { "map": { "__uuid__": "p-1" } } } }"#;
    let meta =
        r#"{ "uuid": "p-1", "wrapMode": "repeat", "filterMode": "point", "genMipmaps": true }"#;
    for (size, expected, mipmaps) in
        [((4, 2), RED, Some(Filter::Linear)), ((5, 2), BLUE, None), ((4, 3), BLUE, None)]
    {
        let assets = create_project(&two("", code), members);
        let image =
            RgbaImage::from_fn(size.0, size.1, |x, _| if x == 0 { RED } else { BLUE }.into());
        files::write_png(assets.path("map.png"), &image, &[]).unwrap();
        std::fs::write(assets.path("map.png.meta"), meta).unwrap();
        let scene = assets.open("a.mtl", &[]).unwrap();
        assert_eq!(corners(&scene)[0], expected);
        assert_eq!(draws(&scene)[0].textures["map"].sampler().mipmaps, mipmaps);
    }
}

#[test]
fn filter_omitted_from_a_sampler_key_is_nearest() {
    let get_sampler = |settings: &str| {
        let code = "uniform sampler2D map; vec4 frag() { return texture(map, uv); }";
        let effect = three(&format!("properties: {{ map: {{ {settings} }} }}"), code);
        let sampler = draws(&open(&effect, &[]).unwrap())[0].textures["map"].sampler();
        (sampler.wrap, sampler.magnify)
    };
    assert_eq!(get_sampler(""), ([Wrap::Repeat; 2], Filter::Linear));
    let expected = ([Wrap::Mirror, Wrap::Repeat], Filter::Nearest);
    assert_eq!(get_sampler("sampler: { addressU: MIRROR }"), expected);
}

#[test]
fn property_index_adds_to_the_values_of_a_pass() {
    let passes = ["", "propertyIndex: 0, depthStencilState: { depthTest: false }"];
    let code = "uniform U { float a; float b; }; vec4 frag() { return vec4(a, b, 0, 1); }";
    let members = r#""_techIdx": 0, "_props": [{ "a": 0.2 }, { "a": 1, "b": 0.4 }]"#;
    let scene = create_project(&build_passes(&passes, code), members).open("a.mtl", &[]).unwrap();
    assert_eq!(corners(&scene)[0], [51, 102, 0, 255]);
}
