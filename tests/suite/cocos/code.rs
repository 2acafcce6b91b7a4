//! What is done to a program on its way to GLSL.

use super::*;

/// Slides each row of its picture right, by more towards the top.
const SHEAR: &str = "#include <alpha-test>
    #if USE_TEXTURE
    uniform sampler2D texture; // 贴图
    #endif
    uniform Shear { float amount; }
    void main() {
      vec4 texel = texture(texture, uv - vec2(amount * (1.0 - uv.y), 0.0));
      ALPHA_TEST(texel);
      gl_FragColor = texel;
    }";

#[test]
fn a_sampler_may_have_the_name_of_the_function_that_reads_it() {
    let clean = two("properties: { texture: { value: white }, amount: { value: .75 } }", SHEAR);
    let from_windows = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n").replace("  ", "\t"));
    for text in [clean.replace('\n', "\r"), clean, from_windows] {
        let scene = open(&text, &["texture texture=art/quarters.png"]).unwrap();
        assert_eq!(corners(&scene), [RED, RED, BLUE, WHITE]);
        let draws = draws(&scene);
        let fragment = &draws[0].shader.glsl().unwrap().fragment;
        assert!(fragment.contains("texture2D(texture, uv - vec2(amount * (1.0 - uv.y), 0.0));"));
        assert!(fragment.contains("uniform float amount;") && !fragment.contains("贴图"));
    }
}

#[test]
fn a_sprite_shows_the_emblem() {
    let effect = three(
        "",
        "#pragma builtin(local)
        layout(set = 2, binding = 11) uniform sampler2D cc_spriteTexture;
        #include <builtin/internal/embedded-alpha>
        vec4 frag() { return CCSampleWithAlphaSeparated(cc_spriteTexture, uv); }",
    );
    let scene = open(&effect, &[]).unwrap().with_size(Size::new(256, 256).unwrap());
    assert!(frame(&scene) == *pixelproof::effects::textures::emblem().image());
    assert!(draws(&scene)[0].shader.glsl().unwrap().fragment.starts_with("#version 300 es"));
}

#[test]
fn the_texture_macro_multiplies_and_leaves_its_sample_in_scope() {
    let effect = two(
        "properties: { map: { value: grey } }",
        "#include <texture>
        uniform sampler2D map;
        void main() { vec4 o = vec4(2, 1, 0, 1); CCTexture(map, uv, o); o.b = map_tmp.b; gl_FragColor = o; }",
    );
    assert_eq!(color(&effect, &[]), [238, 119, 119, 255]);
    assert_eq!(color(&effect, &["define INPUT_IS_GAMMA=1"]), [111, 56, 119, 255]);
    assert_eq!(color(&effect, &["define CC_USE_ALPHA_ATLAS_map=1"])[3], 119);
}

#[test]
fn import_time_macros_hold_wherever_they_are_defined() {
    let code = "vec4 frag() { float a1 = 0.2; return vec4(HALF(HALF(0.8)), -MINUS, JOIN(a, 1), ALIAS(2.0)); }
        #if NEVER
        #pragma define HALF(x) (x) * \\
            0.5
        #endif
        #pragma define MINUS -0.4
        #pragma define JOIN(a, b) a##b
        #pragma define ALIAS HALF";
    assert_eq!(color(&three("", code), &[]), [51, 102, 51, 255]);
    let early = "void main() { gl_FragColor = vec4(LEVEL); }\n#define LEVEL 0.2";
    assert_eq!(color(&two("", early), &[]), [51; 4]);
}

#[test]
fn the_engines_constants_give_way_to_the_users() {
    let code = "#include <common/common-define>
        #define PI 0.2
        float lerp(float a) { return a; }
        const float EPSILON = 0.4;
        vec4 frag() { return vec4(PI, lerp(EPSILON), saturate(-HALF_PI), INV_PI2 * PI2); }";
    assert_eq!(color(&three("", code), &[]), [51, 102, 0, 255]);
}

#[test]
fn code_that_is_never_called_may_be_wrong() {
    let code = "float unused() { return missing + 1; }
        float both_ways() {
        #if FLAG
          if (uv.x < 2.0) {
        #else
          if (uv.x > 2.0) {
        #endif
            return 1.0; }
          return 0.0; }
        #define CALL both_ways()
        float also_unused() { return unused(); }
        vec4 frag() { return vec4(CALL, 0, 0, 1); }";
    assert_eq!(color(&three("", code), &["define FLAG=true"]), RED);
}

#[test]
fn switches_take_their_values_from_how_they_are_declared() {
    let code = "#pragma define-meta CHANNEL options([g, r])
        #pragma define-meta TAPS range([2, 4])
        vec4 frag() {
          vec4 o = vec4(0, 0, float(TAPS) / 255.0, 0);
          o.CHANNEL = 1.0;
          #if MODE == 2 && !defined(ABSENT)
          o.a = 1.0;
          #endif
          #ifdef ABSENT
          o = vec4(0);
          #endif
          return o;
        }";
    let effect = three("", code);
    assert_eq!(color(&effect, &[]), [0, 255, 2, 0]);
    let options = ["define CHANNEL=r", "define TAPS=4", "define MODE=2"];
    assert_eq!(color(&effect, &options), [255, 0, 4, 255]);
    assert!(
        open(&effect, &["define TAPS=1"]).is_err() && open(&effect, &["define ABSENT=1"]).is_err()
    );
}

#[test]
fn a_loop_pragma_is_unrolled_for_each_variant() {
    let code = "void main() { float n0 = 1.0, n1 = 2.0, n2 = 4.0, sum = 0.0;
        #if COUNT > 0
        #pragma for i in range(0, COUNT)
          sum += n{i};
        #pragma endFor
        #endif
        gl_FragColor = vec4(sum / 255.0); }";
    let sums = ["define COUNT=1", "define COUNT=3"].map(|count| color(&two("", code), &[count])[0]);
    assert_eq!(sums, [1, 7]);
}

#[test]
fn an_effect_for_webgl_1_alone_is_drawn_in_that_form() {
    let code = "#pragma extension([GL_OES_standard_derivatives, __VERSION__ < 300])
        uniform sampler2D map; float mix(float a) { return a; }
        vec4 frag() { return vec4(texture2D(map, uv).r, mix(dFdx(uv.x)), texture(map, uv).ba); }";
    assert_eq!(
        color(&three("properties: { map: { value: white } }", code), &[]),
        [255, 32, 255, 255]
    );
}

#[test]
fn chunks_come_from_the_file_the_engine_and_the_project_once_each() {
    let code = "#include <gamma>\n#include \"../shared/tone.chunk\"\n#include <base>
        vec4 frag() { return vec4(own, tone, base, 1); }";
    let effect = three("", code) + "CCProgram gamma %{ const float own = 0.2; }%";
    let assets = Assets::with(&[
        ("effects/a.effect", &effect),
        ("shared/tone.chunk", "#include <../chunks/base>\nconst float tone = base / 2.0;"),
        ("chunks/base.chunk", "#include <tone>\nconst float base = 0.8;"),
    ]);
    assert_eq!(corners(&assets.open("effects/a.effect", &[]).unwrap())[0], [51, 102, 204, 255]);
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn a_driver_draws_both_forms_as_we_do() {
    use pixelproof::oracle::{Oracle, Verdict};
    let blocks = "uniform Look { vec4 tint; vec2 shift; };
        vec4 frag() { return tint * vec4(uv + shift, 1, 1); }";
    let properties = "properties: { tint: { value: [1, .5, .3, 1] }, shift: { value: [.1, .2] } }";
    let mut driver = pixelproof::gl::Driver::open().unwrap();
    for effect in [two("properties: { amount: { value: .3 } }", SHEAR), three(properties, blocks)] {
        let list = open(&effect, &[]).unwrap().with_size(Size::default()).draw_list(0.0).unwrap();
        let capture = driver.capture_list(&list).unwrap();
        assert_eq!(Oracle::default().judge(&list, &capture).unwrap().verdict, Verdict::Pass);
    }
}

#[test]
fn a_depth_is_packed_into_digits_in_base_255() {
    let packed = |result: &str| {
        let depth = "(100.0 + (51.0 + 128.0 / 255.0) / 255.0) / 255.0";
        let code = format!(
            "#include <common/data/packing>
            vec4 frag() {{ float depth = {depth}; vec4 digits = packDepthToRGBA(depth); return {result}; }}"
        );
        color(&three("", &code), &[])
    };
    assert_eq!(packed("digits")[..2], [100, 51]);
    assert_eq!(packed("vec4(abs(unpackRGBAToDepth(digits) - depth) < 1e-6)"), WHITE);
}

#[test]
fn an_array_is_as_long_as_its_length_works_out_to() {
    for (before, length) in [
        ("", "2 * 2"),
        ("#define N (4)", "N"),
        ("#define HALF 2\nconst int N = HALF * 2;", "N"),
        ("#if !FEW\n#define N 4\n#else\n#define N 2\n#endif", "N"),
        ("#define TWICE(x) (2 * (x))", "TWICE(2)"),
        ("#define MAX(a, b) ((a) > (b) ? (a) : (b))\nconst int N = MAX(1, 4);", "MAX(N, 3)"),
        ("const vec2 SIZE = vec2(2, 16);", "int(sqrt(SIZE.y))"),
        ("#define F(x) x\n#if FEW\n#define N 2\n#else\n#define N F(4)\n#endif", "N"),
    ] {
        let code =
            format!("{before}\nuniform U {{ vec4 c[{length}]; }}; vec4 frag() {{ return c[3]; }}");
        let effect = three("properties: { c: { value: [1, 0, 0, 1] } }", &code);
        assert_eq!(color(&effect, &[]), RED, "{code}");
    }
    let code = "uniform U { vec4[2] a, b; }; vec4 frag() { return b[1]; }";
    assert_eq!(color(&three("", code), &["set b=0,0,0,0,1,0,0,1"]), RED);
}

#[test]
fn a_global_that_reads_a_uniform_reaches_a_driver_as_an_assignment() {
    let code = "uniform U { float k; }; float g = k * 0.5; void main() { gl_FragColor = vec4(g); }";
    let draws = draws(&open(&two("", code), &[]).unwrap());
    assert!(draws[0].shader.glsl().unwrap().fragment.contains("void main() {\ng = k * 0.5;"));
}

#[test]
fn errors_keep_their_line_in_utf_16_and_with_cr_line_ends() {
    let effect = three("", "// 注释\nvec4 frag() {\nreturn missing; }");
    let utf_16 = format!("\u{feff}{effect}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [effect.replace('\n', "\r").into_bytes(), utf_16] {
        let assets = Assets::with(&[]);
        std::fs::write(assets.path("a.effect"), bytes).unwrap();
        let error = assets.open("a.effect", &[]).unwrap_err().to_string();
        assert!(error.contains("a.effect:6:8") && error.contains("guessed Creator 3.x"), "{error}");
    }
}
