//! The built-in chunks, against values that are computed independently.

use pixelproof::glam::{EulerRot, Mat3, Quat, Vec3};

use super::*;

/// Asserts that each pair of GLSL expressions is equal, with `chunks` included, in both dialects.
#[track_caller]
fn assert_equal(chunks: &str, statements: &str, pairs: &[(&str, &str)]) {
    for version in ["define cocos=2", "define cocos=3"] {
        assert_equal_in(version, chunks, statements, pairs);
    }
}

#[track_caller]
fn assert_equal_in(version: &str, chunks: &str, statements: &str, pairs: &[(&str, &str)]) {
    let includes: String = chunks.split(' ').map(|name| format!("#include <{name}>\n")).collect();
    let check = |(index, (actual, expected)): (usize, &(&str, &str))| {
        format!("if (!(distance({actual}, {expected}) < 2e-4)) return vec4({index}.0 / 255.0);\n")
    };
    let checks: String = pairs.iter().enumerate().map(check).collect();
    let code = format!("{includes}vec4 frag() {{ {statements}\n{checks} return vec4(1); }}");
    let failed_index = color(&three("", &code), &[version])[0];
    assert_eq!(failed_index, 255, "{version}: {:?}", pairs.get(usize::from(failed_index)));
}

fn format_vector(numbers: &[f32]) -> String {
    format!("vec{}({})", numbers.len(), format!("{numbers:?}").trim_matches(['[', ']']))
}

#[test]
fn common_define_has_the_constants_and_comparisons_of_3_8() {
    assert_equal(
        "common-define common/common-define",
        "clip(1.0)",
        &[
            ("EXP_VALUE", "exp(1.0)"),
            ("FP_SCALE * FP_SCALE_INV", "1.0"),
            ("vec2(equalf_lowp(1.0, 1.00005), equalf(1.0, 1.00005))", "vec2(1, 0)"),
            ("vec2(equalf_epsilon(1, 2, 1.5), IS_SPOT_LIGHT(LIGHT_TYPE_SPOT))", "vec2(1)"),
        ],
    );
}

#[test]
fn color_chunks_follow_their_curves() {
    assert_equal_in(
        "define cocos=3",
        "common/color/tone-mapping legacy/output-standard common/effect/special-effects",
        "",
        &[
            ("ACESToneMap(vec3(1, 0, 99))", "vec3(2.54 / 3.16, 0, 160.88 / 160.38)"),
            ("HDRToLDR(vec3(1))", "vec3(2.54 / 3.16)"),
            ("CCFragOutput(vec4(1)).r", "sqrt(2.54 / 3.16)"),
            ("BlendDetailedColorMap(vec3(.25, .75, .75), vec3(.8, .8, .2))", "vec3(.4, .9, .4125)"),
        ],
    );
    assert_equal_in("define cocos=2", "gamma", "", &[("SRGBToLinear(vec4(.5))", "vec4(.25)")]);
}

#[test]
fn data_chunks_decode_each_editions_formats() {
    let texel = format_vector(&(-6.3_f32).to_le_bytes().map(|byte| f32::from(byte) / 255.0));
    let rgbe = "unpackRGBE(vec4(1, 0, .5, 130.0 / 255.0))";
    assert_equal_in(
        "define cocos=3",
        "common/data/unpack common/data/packing",
        "vec2 high, low; packHighpData(high, low, vec2(12.5, -3), 10.0);",
        &[
            (&format!("decode32({texel})"), "-6.3"),
            (rgbe, "vec3(1.21, 0, .605)"),
            ("unpackRGBE(packRGBE(vec3(1.2))) / 100.0", "vec3(.012)"),
            ("vec4(high, low)", "vec4(1, -1, .25, .7)"),
            ("unpackHighpData(high, low, 10.0)", "vec2(12.5, -3)"),
        ],
    );
    let pairs = [(rgbe, "vec3(4, 0, 2)"), ("unpackRGBAToDepth(packDepthToRGBA(.3))", ".3")];
    assert_equal_in("define cocos=2", "unpack packing", "", &pairs);
}

#[test]
fn math_chunks_match_known_values() {
    assert_equal(
        "common/math/number common/math/coordinates common/math/octahedron-transform common/effect/fog",
        "vec3 n = normalize(vec3(1, -2, -3)); mat4 m = mat4(0); m[1][2] = 5.0;",
        &[
            ("round(vec2(1.4, -1.6))", "vec2(1, -2)"),
            ("vec2(rsqrt(4.0), linearstep(1.0, 5.0, 2.0))", "vec2(.5, .25)"),
            ("vec2(isnans(vec4(1)), isinfs(vec3(0)))", "vec2(0)"),
            ("transpose(m)[2]", "vec4(0, 5, 0, 0)"),
            ("float32x3_to_oct(n)", "vec2(4, -5) / 6.0"),
            ("oct_to_float32x3(vec2(4, -5) / 6.0)", "n"),
            ("GetScreenUV(vec4(1, 1, 0, 2), 1.0)", "vec2(.75, .25)"),
            ("GetCameraDepthRH(1.0, -3.0, -2.0)", "-3.0"),
            ("RotationVecFromAxisY(vec3(1, 2, 0), radians(90.0))", "vec3(0, 2, 1)"),
            ("RotationVecFromAxis(vec3(1, 0, 2), vec3(0, 0, 1), radians(90.0))", "vec3(0, 1, 2)"),
            ("ExpSquaredFog(vec4(3, 0, 0, 1), vec3(0), 1.0, .5, 8.0)", "exp(-.25)"),
            ("LayeredFog(vec4(0, 0, 0, 1), vec3(0, 3, 0), 1.0, 2.0, 1.0)", "exp(-.5)"),
        ],
    );
}

#[test]
fn transform_chunk_agrees_with_glam() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..12 {
        let [x, y, z] = [3.0, 3.0, 1.4].map(|limit: f32| limit * (2.0 * random.f32() - 1.0));
        #[expect(clippy::disallowed_methods, reason = "the comparison has a tolerance")]
        let rotation = Quat::from_euler(EulerRot::YZX, y, z, x);
        let point = Mat3::from_quat(rotation) * Vec3::new(1.0, 2.0, 3.0);
        let [angles, point] = [[x, y, z], point.to_array()].map(|vector| format_vector(&vector));
        assert_equal(
            "common/math/transform",
            &format!(
                "vec4 q = {}; vec3 v = vec3(1, 2, 3), w = v; rotateVecFromQuat(w, q); mat3 m = quatToMat3(q);",
                format_vector(&rotation.to_array())
            ),
            &[
                (&format!("eulerToQuat({angles})"), "q"),
                ("quatToEuler(q)", &angles),
                ("w", &point),
                ("m * v", &point),
                ("(matFromRTS(q, v, v) * vec4(1)).xyz - v", &point),
                ("quatToMat3(mat3ToQuat(m)) * v", &point),
                ("rotateInLocalSpace(v, m[0], m[1], m[2], q)", "v"),
            ],
        );
    }
}

#[test]
fn standard_vertex_input_of_2x_has_uv_and_color() {
    let effect = "CCEffect %{ techniques: [{ passes: [{ vert: vs, frag: fs }] }] }%
        CCProgram vs %{
          #include <cc-global>
          #include <input-standard>
          out vec4 tint;
          void main() {
            StandardVertInput v; CCVertInput(v); SKIN_VERTEX(v.position);
            tint = v.color * vec4(step(.5, v.uv), 0, 1); gl_Position = cc_matViewProj * v.position;
          }
        }%
        CCProgram fs %{ precision highp float; in vec4 tint; void main() { gl_FragColor = step(.5, tint); } }%";
    assert_eq!(corners(&open(effect, &[]).unwrap())[1..3], [RED, GREEN]);
    assert_eq!(
        corners(&open(effect, &["define CC_USE_ATTRIBUTE_UV0=0"]).unwrap())[1],
        [0, 0, 0, 255]
    );
}

#[test]
fn unlit_stages_of_2x_multiply_color_and_texture() {
    let effect = "CCEffect %{ techniques: [{ passes: [{ vert: unlit-vs, frag: unlit-fs, properties: {
        diffuseColor: { value: [.2, 1, 1, 1] }, mainTiling: { value: [-1, 1] }, mainOffset: { value: [1, 0] } } }] }] }%";
    assert_eq!(color(effect, &[]), [51, 255, 255, 255]);
    let options = ["define USE_DIFFUSE_TEXTURE=1", "texture diffuseTexture=art/quarters.png"];
    assert_eq!(corners(&open(effect, &options).unwrap())[..2], [GREEN, [51, 0, 0, 255]]);
}

#[test]
fn environment_chunk_compiles_until_its_cube_map_is_read() {
    let code = "#include <cc-environment>\n#include <texture-lod>\nuniform sampler2D map;
        vec4 frag() {
        #if CC_USE_IBL == IBL_RGBE
          return fragTextureLod(cc_environment, vec3(1), 0.0);
        #endif
          return fragTextureLod(map, uv, 0.0);
        }";
    let effect = three("properties: { map: { value: white } }", code);
    assert_eq!(color(&effect, &[]), WHITE);
    let error = open(&effect, &["define CC_USE_IBL=2"]).unwrap_err().to_string();
    assert!(error.contains("samplerCube"), "{error}");
}

#[test]
fn user_functions_and_project_chunks_override_built_in_ones() {
    let code = "#include <output-standard>\n#include <transform>
        vec3 unpackRGBE(vec4 texel) { return texel.bgr; }
        vec3 ACESToneMap(float gray) { return ACESToneMap(vec3(gray)); }
        vec4 frag() { return vec4(unpackRGBE(own) + ACESToneMap(0.0), 1); }";
    let chunk = "const vec4 own = vec4(1, 0, 0, 0);";
    let assets = Assets::with(&[("a.effect", &three("", code)), ("lib/transform.chunk", chunk)]);
    assert_eq!(corners(&assets.open("a.effect", &[]).unwrap())[0], BLUE);
}

#[test]
fn helpers_with_output_parameters_match_known_values() {
    assert_equal(
        "common/math/transform common/math/coordinates legacy/fog-fs",
        "mat4 m = mat4(1); m[0].w = 7.0; scaleMatrix(m, 2.0);
        vec3 offset, scale; mat3 rotation; departWorldMatrix(offset, scale, rotation, m);
        vec2 corner = vec2(1, 2); rotateCorner(corner, radians(90.0));
        vec3 x = vec3(1, 0, 0), y = vec3(0, 1, 0), z = vec3(0, 0, 1), t = x, b = y, b2 = y, n = z;
        RotateTangentAndBinormal(t, b, z, radians(60.0)); RotateNormalAndBinormal(b2, n, x, .5, 1.0);
        vec4 fogged = vec4(1); CC_APPLY_FOG_BASE(fogged, v_fog_factor);",
        &[
            ("offset + scale", "vec3(9, 2, 2)"),
            ("rotation[1]", "y"),
            ("corner", "vec2(-2, 1)"),
            ("b", "vec3(sqrt(.75), .5, 0)"),
            ("t", "normalize(vec3(-.25, -sqrt(.75) / 2.0, 0))"),
            ("n + b2", "vec3(0, sqrt(2.0), 0)"),
            ("fogged", "vec4(1)"),
            ("rotateVecFromAxis(x, z, radians(90.0))", "-y"),
            ("quatToMat4(quaternionFromAxisAngle(radians(90.0), z))[0].xyz", "y"),
            ("CalculateNormalFromTangentSpace(vec3(1), 2.0, z, x, -1.0)", "vec3(2, -2, 1)"),
            ("GetPlanarReflectScreenUV(x, mat4(1), 3.0, x, x)", "vec2(0, .5)"),
            ("GetWorldPosFromNDCPosRH(x, mat4(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0), mat4(1))", "vec4(2, 0, 0, 2)"),
        ],
    );
}

#[test]
fn struct_texture_and_dither_helpers_draw() {
    let code = "#include <common/data/packing>\n#include <common/texture/texture-misc>
        #include <common/effect/special-effects>\n#include <builtin/internal/sprite-common>
        uniform sampler2D gray; uniform U { float opacity; };
        struct S { HIGHP_VALUE_STRUCT_DEFINE(float, member); };
        vec4 frag() {
          S s; float value; SpriteFragmentData data = SpriteFragmentData(uv);
          HIGHP_VALUE_TO_STRUCT_DEFINED(.2, s.member); HIGHP_VALUE_FROM_STRUCT_DEFINED(value, s.member);
          DitheredAlphaClip(vec4(2.0 * uv - 1.0, 0, 1), vec2(8), opacity);
          return vec4(value, SampleTextureExrWithAlpha(gray, gray, gray, data.uv).r / -pow(1.1, 127.0), 0, 1);
        }";
    let effect = three("properties: { gray: { value: grey } }", code);
    let count_drawn = |opacity| {
        let frame = frame(&open(&effect, &[opacity]).unwrap());
        frame.pixels().filter(|pixel| pixel.0 == [51, 119, 0, 255]).count()
    };
    assert_eq!(count_drawn("set opacity=1"), 64);
    assert!((24..=56).contains(&count_drawn("set opacity=.4")));
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn driver_compiles_the_chunks_in_both_dialects() {
    use pixelproof::oracle::{Oracle, Verdict};
    let code = "#include <common/math/number>\n#include <common/math/transform>
        #include <common/data/packing>\n#include <common/texture/texture-lod>\n#include <legacy/output-standard>
        uniform sampler2D cc_spriteTexture;
        vec4 frag() {
          vec2 fraction, integer; packHighpData(fraction, integer, uv);
          vec3 rotated = quatToMat3(mat3ToQuat(mat3(1))) * vec3(fraction, linearstep(0.0, 2.0, uv.x));
          return CCFragOutput(vec4(.1 + rotated + .1 * fragTextureLod(cc_spriteTexture, uv, 0.0).rgb, 1));
        }";
    let mut driver = pixelproof::gl::Driver::open().unwrap();
    for version in ["define cocos=2", "define cocos=3"] {
        let effect = three("", code)
            .replace("a_texCoord", if version.ends_with('2') { "a_uv0" } else { "a_texCoord" });
        let list = open(&effect, &[version])
            .unwrap()
            .with_size(Size::new(32, 32).unwrap())
            .draw_list(0.0)
            .unwrap();
        let capture = driver.capture_list(&list).unwrap();
        assert_eq!(Oracle::default().judge(&list, &capture).unwrap().verdict, Verdict::Pass);
    }
}
