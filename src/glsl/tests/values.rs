//! What expressions and built-in functions compute. Each is checked once folded while compiling,
//! and once at run time.

use approx::assert_abs_diff_eq;

use super::{Stage, program, run, run_as, shader};
use crate::math::lanes::Lanes;
use crate::program::{Precision, Ranges};

/// In `value`, `X` stands for 1.
#[track_caller]
fn check(globals: &str, value: &str, expected: &[f32]) {
    let padding = ", 0".repeat(4 - expected.len());
    for one in ["1.0", "x"] {
        let main = format!("o = vec4({}{padding});", value.replace('X', one));
        let color = run(&shader(globals, &main), &[1.0])[0];
        println!("{main}");
        assert_abs_diff_eq!(color[..expected.len()], expected, epsilon = 2e-5);
    }
}

#[test]
fn operators_and_constructors() {
    let cases: &[(&str, &[f32])] = &[
        ("2.0 + 3.0 * X - 8.0 / 4.0 / 2.0, -X, X > 0.0 ? 5 : 6", &[4.0, -1.0, 5.0]),
        (
            "int(7.9 * X) / 2, int(X * 7.0) % 4, int(-1.9 * X), -int(X) >> 1",
            &[3.0, 3.0, -1.0, -1.0],
        ),
        (
            "uint(X) << 31 >> 30, ~int(X), int(X) | 6 ^ 3 & 2, 0xffffffffu > uint(X)",
            &[2.0, -2.0, 5.0, 1.0],
        ),
        (
            "bool(X) ^^ true, !bool(X), vec2(X) == vec2(1), ivec2(X, 2) != ivec2(1)",
            &[0.0, 0.0, 1.0, 1.0],
        ),
        ("vec3(X, vec4(2, 3, 4, 5)).zyx.gr, vec2(5.0 * X)", &[2.0, 3.0, 5.0, 5.0]),
        (
            "mat2(X, 2, 3, 4) * vec2(1, 10), vec2(1, 10) * mat2(X, 2, 3, 4)",
            &[31.0, 42.0, 21.0, 43.0],
        ),
        ("mat3x2(X, 2, 3, 4, 5, 6) * mat2x3(1, 0, 0, 0, 1, 1)", &[1.0, 2.0, 8.0, 10.0]),
        ("mat3(mat2(X, 2, 3, 4))[1], mat3(mat2(X))[2][2]", &[3.0, 4.0, 0.0, 1.0]),
        ("mat2(3.0 * X) + 1.0", &[4.0, 1.0, 1.0, 4.0]),
        ("float[](4., 5., 6.)[int(X)], int[2](1, 2).length(), (X, 7)", &[5.0, 2.0, 7.0]),
        (
            "int[](0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)[int(X) * 9], vec3(4, 5, 6)[uint(X)]",
            &[9.0, 5.0],
        ),
    ];
    cases.iter().for_each(|(value, expected)| check("", value, expected));
}

#[test]
#[expect(clippy::approx_constant, reason = "the values are written out independently")]
fn built_in_functions() {
    let cases: &[(&str, &[f32])] = &[
        (
            "radians(90.0 * X), degrees(X / 8.0), tan(X), atan(X)",
            &[1.570796, 7.161972, 1.557408, 0.785398],
        ),
        (
            "atan(X, -X), exp(X), log(X * 10.0), pow(X * 2.0, 0.5)",
            &[2.356194, 2.718282, 2.302585, 1.414214],
        ),
        ("sinh(X), cosh(X), tanh(X), tanh(X * 500.0)", &[1.175201, 1.543081, 0.761594, 1.0]),
        ("asinh(-X), acosh(X * 2.0), atanh(X * 0.5)", &[-0.881374, 1.316958, 0.549306]),
        ("mod(vec2(-X, 7), 3.0), step(1.0, vec2(X, 0))", &[2.0, 1.0, 1.0, 0.0]),
        (
            "abs(-int(X)), sign(int(X) * -9), min(uint(X), 0x80000000u), clamp(9, 0, int(X))",
            &[1.0, -1.0, 1.0, 1.0],
        ),
        (
            "mix(vec2(2, 3), vec2(4, 5), bvec2(X, 0)), smoothstep(0.0, 4.0, vec2(X, 2))",
            &[4.0, 3.0, 0.15625, 0.5],
        ),
        (
            "cross(vec3(X, 2, 3), vec3(4, 5, 7)), distance(vec2(X), vec2(4, 5))",
            &[-1.0, 5.0, -3.0, 5.0],
        ),
        (
            "reflect(vec2(X, -2), vec2(0, 1)), faceforward(vec2(X, 2), vec2(1), vec2(1))",
            &[1.0, 2.0, -1.0, -2.0],
        ),
        (
            "refract(vec2(0.6, -0.8), vec2(0, X), 0.5), refract(vec2(0.6, -0.8), vec2(0, X), 2.0)",
            &[0.3, -0.953939, 0.0, 0.0],
        ),
        (
            "outerProduct(vec3(X, 2, 3), vec2(1, 10))[1], determinant(mat2(X, 2, 3, 4))",
            &[10.0, 20.0, 30.0, -2.0],
        ),
        (
            "transpose(mat3x2(X, 2, 3, 4, 5, 6))[1], matrixCompMult(mat2(X), mat2(7))[1].y",
            &[2.0, 4.0, 6.0, 7.0],
        ),
        ("inverse(mat2(X, 2, 3, 4))", &[-2.0, 1.0, 1.5, -0.5]),
        (
            "inverse(mat4(X,2,0,1, 0,1,3,0, 2,0,1,0, 1,0,0,5)) * vec4(11, 4, 9, 21)",
            &[1.0, 2.0, 3.0, 4.0],
        ),
        (
            "lessThanEqual(ivec2(X, 2), ivec2(1)), any(not(bvec2(X))), all(equal(vec2(X), vec2(1)))",
            &[1.0, 0.0, 0.0, 1.0],
        ),
        (
            "floatBitsToUint(X) >> 23, intBitsToFloat(0x40000000 * int(X)), isinf(X / 0.0)",
            &[127.0, 2.0, 1.0],
        ),
        ("packUnorm2x16(vec2(X, 0)), packSnorm2x16(vec2(0, -X)) >> 16", &[65535.0, 32769.0]),
        (
            "unpackSnorm2x16(0x7fff8000u * uint(X)), unpackUnorm2x16(0xffff3333u * uint(X))",
            &[-1.0, 1.0, 0.2, 1.0],
        ),
        ("packHalf2x16(vec2(-X, 0)), packHalf2x16(vec2(0, X * 1e9)) >> 16", &[48128.0, 31744.0]),
    ];
    cases.iter().for_each(|(value, expected)| check("", value, expected));
}

#[test]
fn halves_survive_a_round_trip_and_ties_go_to_even() {
    let main = "uint half_bits = uint(x); float value = unpackHalf2x16(half_bits).x;
        float tie = (value + unpackHalf2x16(half_bits + 1u).x) / 2.0;
        o = vec4(packHalf2x16(vec2(value, 0)), packHalf2x16(vec2(tie, 0)), value, 0);";
    let finite = (0..0x7bff).step_by(131).flat_map(|bits| [bits, bits | 0x8000]);
    let inputs: Vec<_> = finite.chain([1, 0x3ff, 0x3c00]).map(|bits| bits as f32).collect();
    let colors = run(&shader("", main), &inputs);
    for (bits, color) in inputs.iter().zip(&colors) {
        assert_eq!(color[..2], [*bits, bits + bits % 2.0]);
    }
    let last_values: Vec<_> = colors[colors.len() - 3..].iter().map(|color| color[2]).collect();
    assert_eq!(last_values, [1.0 / 16_777_216.0, 1023.0 / 16_777_216.0, 1.0]);
}

#[test]
fn texture_functions_reach_the_texel_that_they_name() {
    let globals = "struct Layer { sampler2D map; }; uniform Layer layers[2]; uniform sampler2D t;
        vec4 read(Layer layer) { return texture(layer.map, vec2(0)); }";
    let cases: &[(&str, &[f32])] = &[
        ("texture(t, vec2(0.625 * X, 0.75)).rgb * 255.0", &[2.0, 1.0, 2.0]),
        ("textureProj(t, vec4(1.25, 1.5, 9, 2.0 * X), 0.0).rg * 255.0", &[2.0, 1.0]),
        ("textureLodOffset(t, vec2(0.125 * X, 0.75), 0.0, ivec2(3, -1)).rg * 255.0", &[3.0, 0.0]),
        (
            "texelFetchOffset(t, ivec2(X, 0), 0, ivec2(1)).rg * 255.0, textureSize(t, int(X))",
            &[2.0, 1.0, 2.0, 1.0],
        ),
        (
            "textureGrad(t, vec2(X), vec2(0), vec2(0)).r * 255.0, read(layers[1]).b * 255.0",
            &[3.0, 1.0],
        ),
    ];
    cases.iter().for_each(|(value, expected)| check(globals, value, expected));

    let chosen_at_run_time = "precision highp float; varying float x; uniform sampler2D maps[3];
        void main() { gl_FragColor = texture2D(maps[int(x)], vec2(0)) * 255.0; }";
    let blues = run(chosen_at_run_time, &[2.0, 0.0, 1.0]).into_iter().map(|color| color[2].round());
    assert_eq!(blues.collect::<Vec<_>>(), [2.0, 0.0, 1.0]);
}

#[test]
fn assignments_reach_exactly_the_parts_that_they_name() {
    let globals = "struct Ray { vec2 at[2]; int hits; };
        void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
        int count; int next() { return count++; }";
    let cases = [
        ("o = vec4(1, 2, 3, 4); o.wx = o.xw; o.zyx[int(x)] *= 10.0;", [4.0, 20.0, 3.0, 1.0]),
        ("o = vec4(1, 2, 3, 4); swap(o[int(x)], o.w);", [1.0, 4.0, 3.0, 2.0]),
        (
            "o = vec4(0); count = 0; o[next()] += 5.0; o[next()]--; o.z = float(--count);",
            [5.0, -1.0, 1.0, 0.0],
        ),
        (
            "Ray r = Ray(vec2[](vec2(1), vec2(2)), 7), s = r; r.at[int(x)].y = 9.0;
          o = vec4(r.at[1], r == s, r.hits);",
            [2.0, 9.0, 0.0, 7.0],
        ),
        ("o = vec4(0); o.x = modf(x * 2.75, o.y); o.z = o.w = 3.0;", [0.75, 2.0, 3.0, 3.0]),
        (
            "o = vec4(0); x > 0.0 || ++o.x > 0.0; x > 0.0 && ++o.y > 0.0; x < 0.0 ? o.z++ : o.w++;",
            [0.0, 1.0, 0.0, 1.0],
        ),
        (
            "float a = 1.0; { float a = a + 1.0, sin = 5.0; o = vec4(a, sin, 0, 0); } o.z = a;",
            [2.0, 5.0, 1.0, 0.0],
        ),
        ("const int n = int(sqrt(9.0) + 0.5); float a[n + 1]; o = vec4(a.length());", [4.0; 4]),
    ];
    for (main, expected) in cases {
        assert_eq!(run(&shader(globals, main), &[1.0]), [expected], "{main}");
    }
}

#[test]
fn macros_expand_as_in_c() {
    let globals = "
        #define TWICE(v) ((v) + (v))
        #define APPLY(f, v) f(v)
        #define x (x + 1.0)
        #define NOTHING()
        #if defined TWICE && !defined(LATER) && (3 << 2) / 4 == 3 || UNDEFINED
        #  define CHOICE 1 \\
             + 1
        #elif ' is never read
        #else
        #  error no
        #endif
        #line 40
        const int line = __LINE__;";
    let main = "o = vec4(APPLY(TWICE,\n TWICE(x)), NOTHING() CHOICE, line, __VERSION__);";
    assert_eq!(run(&shader(globals, main), &[1.0]), [[8.0, 2.0, 40.0, 300.0]]);
}

#[test]
fn what_was_never_written_is_zero_but_may_be_anything_on_a_gpu() {
    let globals = "float some(float v) { if (v > 0.0) return 3.0; }";
    let text = shader(globals, "float a; if (x > 0.0) a = 2.0; o.rg = vec2(a, some(x));");
    assert_eq!(run(&text, &[1.0, -1.0]), [[2.0, 3.0, 0.0, 0.0], [0.0; 4]]);
    let ranges = run_as(Ranges::default(), &text, &[1.0, -1.0]).unwrap();
    let undefined = |lane: usize| ranges[lane].map(|channel| channel.is_undefined().any());
    assert_eq!([undefined(0), undefined(1)], [[false, false, true, true], [true; 4]]);
}

#[test]
fn operations_keep_their_precision_and_their_place() {
    let main = "mediump float m = x;\nlowp float l = x;\nfloat a = m * l;\nfloat b = x - l;";
    let program = program(&shader("", main), Stage::Fragment).unwrap();
    let origin = |step: usize| {
        let origin = program.origin(program.steps()[step].values[0]);
        (program.sources().text(origin.span.unwrap()), origin.precision)
    };
    assert_eq!([origin(2), origin(3)], [("m * l", Precision::Medium), ("x - l", Precision::High)]);
}

#[test]
fn the_interface_has_opengl_names() {
    let globals = "struct Light { vec3 color; float reach[2]; }; uniform Light lights[2];
        uniform Camera { mat4 view; } camera; layout(std140) uniform Loose { int count; };";
    let program = program(&shader(globals, ""), Stage::Fragment).unwrap();
    let uniforms = program
        .uniforms()
        .iter()
        .map(|uniform| format!("{}:{}", uniform.name, uniform.values.len()));
    let expected = "lights[0].color:3 lights[0].reach:2 lights[1].color:3 lights[1].reach:2 Camera.view:16 count:1";
    assert_eq!(uniforms.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn line_directive_takes_expressions_and_macros_expand_at_the_closing_parenthesis() {
    let globals = "#define BOTH(argument) argument, __LINE__
        #define BOTH(argument)argument, __LINE__
        #define SAME(value) value
        #if SAME(defined(BOTH))
        #line 4 * 5 (1 + 2)
        #endif";
    let text = shader(globals, "o = vec4(BOTH(__LINE__\n\n), __FILE__, 0);");
    assert_eq!(run(&text, &[0.0]), [[21.0, 23.0, 3.0, 0.0]]);
}
