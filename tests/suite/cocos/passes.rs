//! Properties, states, techniques, and the vertices and uniforms that the engine supplies.

use pixelproof::material::{Hints, Kind, Stage};
use pixelproof::raster::{Blend, Compare, Cull, Depth, Factor, Formula};

use super::*;

#[test]
fn properties_fill_parts_of_uniforms_and_keep_their_hints() {
    let effect = three(
        "properties: { __metadata__: { editor: { parent: GLOW } },
          middle: { value: [.2, .4], target: packed4.yz },
          alpha: { value: 1, target: packed4.w, editor: { tooltip: 透明, range:[0, 2, .5], displayName: A } },
          tint: { value: [.4, 0, 0, 0], linear: true, editor: { type: color } },
          elsewhere: { value: 1 } }",
        "uniform Values { vec4 packed4; vec4 tint; mat4 turn; vec4 extra[2]; };
        vec4 frag() { return turn * packed4 + tint + extra[1]; }",
    );
    assert_eq!(color(&effect, &[]), [102, 51, 102, 255]);
    // A colour that is set is squared. `extra` has no property, as if for scripts.
    let options = ["set tint=.4,0,0,0", "set middle=0,0", "set extra=1,1,1,1,0,0,.2,0"];
    assert_eq!(color(&effect, &options), [41, 0, 51, 255]);

    let assets = Assets::with(&[("a.effect", &effect)]);
    let material = pixelproof::cocos::open(assets.path("a.effect"), &[]).unwrap();
    let alpha = material.parameter("alpha").unwrap();
    let (label, parent) = (Some("A".into()), Some("GLOW".into()));
    let hints = Hints { label, range: Some([0.0, 2.0]), step: Some(0.5), parent, is_hidden: false };
    assert_eq!((&alpha.about[..], &alpha.hints), ("透明", &hints));
    assert_eq!(material.parameter("tint").unwrap().kind, Kind::Color);
}

#[test]
fn each_edition_has_its_own_default_state() {
    let keys = "blendState: { targets: [{ blend: true, blendDst: ONE, blendSrc: misspelt }] }";
    let state = |effect: String| draws(&open(&effect, &[]).unwrap())[0].state;
    let old = state(two(keys, "void main() { gl_FragColor = vec4(1); }"));
    let new = state(three(keys, "vec4 frag() { return vec4(1); }"));
    let blend = |color: [Factor; 2], alpha: [Factor; 2]| {
        Some(Blend { alpha: Formula::add(alpha[0], alpha[1]), ..Blend::new(color[0], color[1]) })
    };
    use Factor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
    let expected = blend([SrcAlpha, One], [SrcAlpha, OneMinusSrcAlpha]);
    assert_eq!(old.blend, expected.map(|blend| Blend { constant: [1.0; 4], ..blend }));
    assert_eq!(new.blend, blend([One, One], [One, Zero]));
    assert_eq!((old.depth, old.cull), (None, Cull::Back));
    assert_eq!(new.depth, Some(Depth { compare: Compare::Less, write: true }));
}

#[test]
fn the_passes_of_the_chosen_technique_draw_in_order() {
    let effect = format!(
        "CCEffect %{{
          techniques:
          - name: layered
            passes:
            - &base
              vert: vs:vert
              frag: fs:frag
              depthStencilState: {{ depthTest: false }}
              properties: {{ tint: {{ value: [.2, 0, 0, 1] }} }}
            - <<: *base
              switch: ADD_GLOW
              blendState: {{ targets: [{{ blend: true, blendDst: one }}] }}
              properties: {{ tint: {{ value: [0, .4, 0, 1] }} }}
            - {{ vert: lit, frag: lit, phase: shadow-caster }}
          - name: plain
            passes: [*base]
          - name: lit
            passes: [{{ vert: lit, frag: lit }}]
        }}%
        CCProgram fs %{{ precision highp float; uniform U {{ vec4 tint; }}; vec4 frag() {{ return tint; }} }}%
        CCProgram lit %{{ #include <legacy/shading-standard-base> }}%
        {SPRITE_VERTEX}"
    );
    assert_eq!(color(&effect, &[]), [51, 0, 0, 255]);
    assert_eq!(color(&effect, &["define ADD_GLOW=1"]), [51, 102, 0, 255]);
    assert_eq!(color(&effect, &["define ADD_GLOW=1", "set tint=0,0,.2,1"]), [0, 0, 102, 255]);
    assert_eq!(color(&effect, &["define ADD_GLOW=1", "define technique=plain"]), [51, 0, 0, 255]);
    let error = open(&effect, &["define technique=lit"]).unwrap_err().to_string();
    assert!(error.contains("lit and surface shaders are out of scope"), "{error}");
}

#[test]
fn the_engine_supplies_time_screen_and_inverses() {
    let code = "#include <cc-global>
        vec4 frag() {
          float one = (cc_matViewProjInv * cc_matViewProj)[1][1];
          return vec4(cc_time.x * 0.4, cc_screenSize.x / 255.0, cc_cameraPos.w / 255.0, one);
        }";
    assert_eq!(color(&three("", code), &[]), [51, 8, 3, 255]);
}

#[test]
fn an_effect_that_reads_normals_is_shown_on_a_sphere() {
    let effect = |result: &str| {
        format!(
            "CCEffect %{{ techniques: [{{ passes: [{{ vert: 'general-vs:vert', frag: 'fs:frag' }}] }}] }}%
            CCProgram fs %{{
              precision highp float;
              #include <legacy/output>
              in vec3 v_normal, v_tangent, v_bitangent; in vec2 v_uv;
              vec4 frag() {{ return CCFragOutput(vec4({result}, 1)); }}
            }}%"
        )
    };
    let assets = Assets::with(&[("uv.effect", &effect("v_uv, 0"))]);
    let material = pixelproof::cocos::open(assets.path("uv.effect"), &[]).unwrap();
    assert_eq!(material.effect().stage(), Stage::Sprite);

    let axes = effect("step(0.9, vec3(v_tangent.x, v_bitangent.y, v_normal.z))");
    let frame = frame(&open(&axes, &[]).unwrap().with_size(Size::new(33, 33).unwrap()));
    assert_eq!([frame.get_pixel(16, 16).0, frame.get_pixel(0, 0).0], [WHITE, [0, 0, 0, 255]]);
}

#[test]
fn a_node_is_placed_whichever_space_its_effect_expects() {
    let sprite = three("", "vec4 frag() { return vec4(0, 1, 0, 1); }");
    let whole_screen =
        sprite.replace("cc_matViewProj * vec4(a_position, 1)", "vec4(a_position, 1)");
    let cases = [(&sprite, false), (&sprite, true), (&whole_screen, false)];
    for ((effect, is_local), shape) in
        cases.iter().flat_map(|case| [(case, "size = 4"), (case, "shape = 'sphere'\nradius = 2")])
    {
        let scene = format!(
            "version = 1\nsize = [8, 8]\n[[node]]\neffect = 'a.effect'\nposition = [3, 3]\n{shape}
            defines.USE_LOCAL = {is_local}"
        );
        let assets = Assets::with(&[("a.effect", effect), ("scene.toml", &scene)]);
        let black = [0, 0, 0, 255];
        assert_eq!(corners(&assets.open("scene.toml", &[]).unwrap()), [black, GREEN, black, black]);
    }
}

#[test]
fn a_games_own_attribute_is_a_parameter() {
    let effect =
        three("", "vec4 frag() { return vec4(uv, 0, 1); }").replace("a_texCoord", "a_glow");
    assert_eq!(color(&effect, &["set a_glow=.2,.4"]), [51, 102, 0, 255]);
}
