//! The expressions that random shaders are made of.
//!
//! A type between backticks is a hole for an expression of that type. `$T` is the type being made,
//! and `$V` is some vector of floats. `$B`, `$F`, `$I`, `$U` and `$M` are the bool, float, int, uint
//! and matrix types as wide as `$T`; `$C` is the bool type as wide as `$V`.
//!
//! Operands are kept within their domains and results near ±1, so that the envelope stays narrow
//! and a wrong operation shows.

pub type Type = &'static str;

pub const FLOATS: &[Type] = &["float", "vec2", "vec3", "vec4"];
pub const INTS: &[Type] = &["int", "ivec2", "ivec3", "ivec4"];
pub const UINTS: &[Type] = &["uint", "uvec2", "uvec3", "uvec4"];
pub const BOOLS: &[Type] = &["bool", "bvec2", "bvec3", "bvec4"];
pub const SQUARES: &[Type] = &["mat2", "mat3", "mat4"];
pub const VECTORS: &[Type] = FLOATS.split_at(1).1;

/// The types of variables, each as often as it should come up.
#[rustfmt::skip]
pub const VARIABLES: &[Type] = &[
    "float", "float", "float", "float", "vec2", "vec2", "vec3", "vec3", "vec4", "vec4", "int", "int",
    "ivec2", "uint", "uvec3", "bool", "bvec2", "mat2", "mat3", "mat4", "mat2x3", "float[3]",
    "vec2[9]", "Part",
];

/// What every shader declares after its inputs.
pub const PRELUDE: &str = "struct Part { vec2 at; float weights[3]; int count; bool is_on; };
uniform highp sampler2D plain, mipped;
in vec2 uv;
out vec4 color;
";

/// The values that a shader is specialised on: a type, a name, and how many numbers.
pub const INPUTS: [(Type, &str, usize); 6] = [
    ("float", "gain", 1),
    ("vec3", "tint", 3),
    ("int", "steps", 1),
    ("uint", "bits", 1),
    ("bool", "is_lit", 1),
    ("mat2", "turn", 4),
];

/// The types that can be made in each of some ways.
pub type Rules = &'static [(&'static [Type], &'static [&'static str])];

#[rustfmt::skip]
pub const EXPRESSIONS: Rules = &[
    (FLOATS, &[
        "(`$T` + `$T`)", "(`$T` - `$T`)", "(`$T` * `$T`)", "(`$T` * `float` + `$T`)",
        "(`$T` - `$T` * `$T`)", "((`$T` + `$T`) * `float`)", "(`$T` / (abs(`$T`) + 0.7))",
        "(`$T` / 4.0)", "(`$T` * 1.0 - 0.0)", "(- `$T`)", "abs(`$T` - `float`)", "sign(`$T`)",
        "min(`$T`, `$T`)", "max(`$T`, `float`)", "clamp(`$T`, -0.5, 0.75)",
        "mix(`$T`, `$T`, clamp(`float`, 0.0, 1.0))", "mix(`$T`, `$T`, `$T`)", "mix(`$T`, `$T`, `$B`)",
        "step(`float`, `$T`)", "smoothstep(-0.6, 0.9, `$T`)", "floor(`$T` * 2.3)", "ceil(`$T`)",
        "trunc(`$T` * 1.7)", "round(`$T`)", "roundEven(`$T`)", "fract(`$T`)", "mod(`$T`, 0.83)",
        "sin(`$T` * 2.0)", "cos(`$T`)", "tan(clamp(`$T`, -1.0, 1.0))", "atan(`$T`)",
        "atan(`$T`, abs(`$T`) + 0.3)", "atan(abs(`$T`) + 0.3, `$T`)", "asin(clamp(`$T`, -0.9, 0.9))",
        "acos(clamp(`$T`, -0.9, 0.9))", "sinh(clamp(`$T`, -1.5, 1.5))", "cosh(clamp(`$T`, -1.5, 1.5))",
        "tanh(`$T`)", "asinh(`$T`)", "acosh(abs(`$T`) + 1.2)", "atanh(clamp(`$T`, -0.8, 0.8))",
        "exp(min(`$T`, 1.0))", "exp2(-abs(`$T`))", "log(abs(`$T`) + 0.4)", "log2(abs(`$T`) + 0.6)",
        "sqrt(abs(`$T`))", "inversesqrt(abs(`$T`) + 0.5)", "radians(`$T` * 40.0)",
        "degrees(`$T` * 0.02)", "normalize(abs(`$T`) + 0.2)", "reflect(`$T`, normalize(abs(`$T`) + 0.2))",
        "refract(`$T`, `$T`, 0.7)", "faceforward(`$T`, `$T`, `$T`)", "($T(`$I` & 7) * 0.25)",
        "($T(`$U` % 5u) * 0.3)", "$T(`$B`)", "intBitsToFloat(floatBitsToInt(`$T`))",
        // Only a constant power of 1 to 4 becomes a product, so no input may be one.
        "pow(abs(`$T`) + 0.1, clamp(`$T`, -0.5, 0.9))", "pow(min(abs(`$T`), 1.3), $T(3.0))",
    ]),
    (&["float"], &[
        "`vec2`.y", "`vec3`.z", "`vec4`.w", "`vec4`[`int` & 3]", "dot(`$V`, `$V`)", "length(`$V`)",
        "distance(`$V`, `$V`)", "determinant(`mat2`)", "determinant(`mat3`)", "`mat3`[1][`uint` % 3u]",
        "`float[3]`[`uint` % 3u]", "`float[3]`[1]", "`Part`.weights[`int` & 1]", "uv.x", "uv.y",
        "(gl_FragCoord.x * 0.05)", "gl_FragCoord.w",
    ]),
    (&["vec2"], &[
        "vec2(`float`, `float`)", "`vec2`.yx", "`vec4`.wy", "`vec2[9]`[`uint` % 9u]", "`Part`.at",
        "`mat2`[`int` & 1]", "(`vec3` * `mat2x3`)", "unpackUnorm2x16(packUnorm2x16(`vec2`))",
        "unpackSnorm2x16(`uint` * 2654435761u)", "unpackHalf2x16(packHalf2x16(floor(`vec2` * 4.0) / 4.0))",
    ]),
    (&["vec3"], &[
        "vec3(`vec2`, `float`)", "`vec2`.xyx", "`vec4`.bgr", "vec3(`vec4`)", "cross(`vec3`, `vec3`)",
        "(`mat2x3` * `vec2`)",
    ]),
    (&["vec4"], &[
        "vec4(`float`, `vec3`)", "vec4(`vec2`, `vec2`)", "`vec3`.zxxy", "vec4(`mat2`)",
        "texture(plain, `vec2`)", "textureOffset(plain, `vec2`, ivec2(1, -2))",
        "textureProj(plain, vec3(`vec2`, 1.5))", "texelFetch(plain, `ivec2` & 3, 0)",
        "textureLod(mipped, `vec2`, `float` + 1.0)",
        "textureGrad(mipped, `vec2`, `vec2` * 0.3, vec2(0.1, 0.0))",
    ]),
    (VECTORS, &["$T(`float`)", "(`$M` * `$T`)", "(`$T` * `$M`)"]),
    (SQUARES, &[
        "(`$T` * `$T` * 0.5)", "(`$T` + `$T`)", "transpose(`$T`)", "matrixCompMult(`$T`, `$T`)",
        "outerProduct(`$F`, `$F`)", "$T(`float`)", "$T(`mat2x3`)",
        "inverse($T(1.5) + outerProduct(sin(`$F`), $F(0.25)))",
    ]),
    (&["mat2"], &["mat2(`vec2`, `vec2`)", "mat2(`vec4`)", "(transpose(`mat2x3`) * `mat2x3`)"]),
    (&["mat2x3"], &["mat2x3(`vec3`, `vec3`)", "(`mat3` * `mat2x3`)", "outerProduct(`vec3`, `vec2`)"]),
    (INTS, &[
        "(`$T` + `$T`)", "(`$T` - `int`)", "(`$T` * `$T`)", "(- `$T`)", "(~`$T`)", "(`$T` ^ `$T`)",
        "(`$T` | `$T`)", "(`$T` << (`int` & 3))", "(`$T` >> (`$T` & 3))", "((`$T` & 63) / ((`$T` & 3) + 1))",
        "((`$T` & 63) % ((`int` & 7) + 1))", "abs(`$T`)", "sign(`$T`)", "min(`$T`, `$T`)",
        "clamp(`$T`, -2, 5)", "$T(clamp(`$F`, -9.0, 9.0) * 3.1)", "$T(`$U`)", "$T(`$B`)",
    ]),
    (&["int"], &["`ivec2`.y", "`ivec4`[`int` & 3]", "`Part`.count", "int(gl_FragCoord.x)"]),
    // llvmpipe gives every pixel the size at one level, so the level does not vary.
    (&["ivec2"], &["ivec2(`int`, `int`)", "ivec2(gl_FragCoord)", "textureSize(mipped, steps & 1)"]),
    (UINTS, &[
        "(`$T` + `$T`)", "(`$T` - `$T`)", "(`$T` * 747796405u)", "(`$T` ^ `$T` >> 13)", "(`$T` & `$T`)",
        "(`$T` << (`uint` & 15u))", "(`$T` / (`$T` | 1u))", "(`$T` % (`uint` | 2u))", "max(`$T`, `$T`)",
        "$T(`$I`)", "$T(min(abs(`$F`), 9.0) * 4.3)",
    ]),
    (&["uint"], &["`uvec3`.z", "uint(gl_FragCoord.y)"]),
    (&["bool"], &[
        "(`float` < `float`)", "(`float` > `float`)", "(`float` <= `float`)", "(`float` >= 0.1)",
        "(uv.x < `float`)", "(`float` == `float`)", "(`int` < `int`)", "(`int` == `int`)",
        "(`int` >= `int`)", "(`uint` > `uint`)", "(`ivec2` != `ivec2`)", "(`bool` && `bool`)",
        "(`bool` || `bool`)", "(`bool` ^^ `bool`)", "(!`bool`)", "any(`$C`)", "all(`$C`)",
        "bool(`int` & 1)", "`Part`.is_on", "(`Part` == `Part`)", "gl_FrontFacing",
    ]),
    (BOOLS.split_at(1).1, &[
        "lessThan(`$F`, `$F`)", "greaterThanEqual(`$I`, `$I`)", "notEqual(`$U`, `$U`)", "not(`$T`)",
    ]),
    (&["float[3]"], &["float[3](`float`, `float`, `float`)", "`Part`.weights"]),
    (&["vec2[9]"], &["vec2[9](`vec2`, uv, -uv, `vec2`, uv.yx, vec2(0.3), `vec2`, uv * uv, tint.xy)"]),
    (&["Part"], &["Part(`vec2`, `float[3]`, `int`, `bool`)"]),
];

/// What GLSL leaves undefined or infinite in some pixels. Our own frames must agree even there.
#[rustfmt::skip]
pub const HAZARDS: Rules = &[
    (FLOATS, &[
        "sqrt(`$T`)", "log(`$T`)", "(`$T` / floor(`$T`))", "asin(`$T` * 2.0)", "normalize(floor(`$T`))",
        "pow(`$T`, $T(2.0))", "exp(`$T` * 200.0)", "smoothstep(`$T`, `$T`, `$T`)", "mod(`$T`, `$T`)",
        "clamp(`$T`, `$T`, `$T`)", "atan(floor(`$T`), floor(`$T`))", "$T(isnan(`$T`))", "$T(isinf(`$T`))",
    ]),
    (INTS, &["(`$T` / `$T`)", "(`$T` % `$T`)", "(`$T` << `$T`)", "$T(`$F` * 3e9)"]),
    (UINTS, &["(`$T` / `$T`)", "(`$T` >> `$T`)", "$T(`$F`)"]),
];

/// What needs a pixel's neighbours, and so is defined only where they all run it.
#[rustfmt::skip]
pub const DERIVATIVES: Rules = &[
    (FLOATS, &["dFdx(`$T`) * 4.0", "dFdy(`$T`) * 4.0", "fwidth(`$T`)"]),
    (&["vec4"], &["texture(mipped, `vec2`)", "texture(mipped, uv * 5.0, `float`)"]),
];

/// Statements that change the variable `#`.
#[rustfmt::skip]
pub const CHANGES: Rules = &[
    (FLOATS, &[
        "# += `$T` * 0.3", "# -= `float` * 0.2", "# *= clamp(`$T`, -1.0, 1.0)", "# /= abs(`float`) + 1.0",
        "# = # * 0.5 + `$T`", "# = mix(#, `$T`, 0.4)", "{ $T whole; # = modf(`$T`, whole); # -= whole; }",
    ]),
    (VECTORS, &["#.yx = `vec2`", "#.y += `float`", "#[`int` & 1] = `float`", "#.xy = #.yx"]),
    (SQUARES, &["#[1] = `$F`", "#[`int` & 1].y = `float`", "# = transpose(#)"]),
    (&["vec2"], &["# *= `mat2` * 0.5"]),
    (INTS, &["#++", "--#", "# += `$T`", "# ^= `int`", "# >>= 1"]),
    (&["int"], &["if (`bool` && ++# > 2) # = 0", "if (`bool` || #-- < 0) # *= 2"]),
    (UINTS, &["# = # * 1664525u + `$T`", "# |= `$T`", "# %= 7u"]),
    (&["bool"], &["# = !#", "# = # && `bool`"]),
    (&["float[3]"], &["#[`uint` % 3u] += `float`", "#[#.length() - 1] = #[0]"]),
    (&["vec2[9]"], &["#[`uint` % 9u] = `vec2`", "#[`int` & 7][`int` & 1] *= 0.5"]),
    (&["Part"], &["#.at.y = `float`", "#.weights[`int` & 1] -= `float`", "#.count++", "#.is_on = `bool`"]),
];

/// Loops with a counter `#`, and what follows their body. Short ones of known length are unrolled.
pub const LOOPS: &[(&str, &str)] = &[
    ("for (int # = 0; # < 3; #++)", ""),
    ("for (int # = 9; # >= 0; #--)", ""),
    ("for (int # = 0; # < steps; ++#)", ""),
    ("for (int # = `int` & 3; # < 4; # += 1)", ""),
    ("for (int # = 0; # < 5 && `bool`; #++)", ""),
    ("int # = `int` & 3; while (#-- > 0)", ""),
    ("int # = 0; do", " while (++# < 4 && `bool`);"),
];

/// A `vec4` that shows every part of the variable `#`.
#[rustfmt::skip]
pub const DISPLAYS: Rules = &[
    (&["float", "bool"], &["vec4(#, 0, 0, 0)", "vec4(0, #, 0, 0)", "vec4(0, 0, #, 0)"]),
    (&["vec2", "bvec2"], &["vec4(#, 0, 0)", "vec4(0, 0, #)"]),
    (&["vec3"], &["vec4(#, 0)"]),
    (&["vec4", "mat2"], &["vec4(#)"]),
    (&["int"], &["vec4(# & 7, # >> 29, 0, 0) * 0.2"]),
    (&["ivec2"], &["vec4(0, # & 7, 0) * 0.2"]),
    (&["uint"], &["vec4(0, # >> 29, # & 7u, 0) * 0.2"]),
    (&["uvec3"], &["vec4(# % 7u, 0) * 0.2"]),
    (&["mat3"], &["vec4(# * vec3(0.3, 0.5, -0.7), 0)"]),
    (&["mat4"], &["# * vec4(0.3, 0.5, -0.7, 0.4)"]),
    (&["mat2x3"], &["vec4(#[0] - #[1] * 0.6, 0)"]),
    (&["float[3]"], &["vec4(#[0], #[1], #[2], 0)"]),
    (&["vec2[9]"], &["vec4(#[0] + #[3] - #[5] + #[8], #[1] - #[2] + #[4] - #[6] + #[7]) * 0.5"]),
    (&["Part"], &["vec4(#.at, #.count & 3, #.is_on) * 0.4 + vec4(#.weights[0], #.weights[1], #.weights[2], 0)"]),
];

/// The type called `name`, which may be a letter that depends on `made` or `vector`.
pub fn resolve(name: &str, made: Type, vector: Type) -> Type {
    let digit = |ty: Type| ty.chars().last().and_then(|last| last.to_digit(10));
    let width = |ty| digit(ty).map_or(0, |digit| digit as usize - 1);
    match name {
        "$T" => made,
        "$V" => vector,
        "$C" => BOOLS[width(vector)],
        "$B" => BOOLS[width(made)],
        "$F" => FLOATS[width(made)],
        "$I" => INTS[width(made)],
        "$U" => UINTS[width(made)],
        "$M" => SQUARES[width(made) - 1],
        _ => {
            let mut known = [VARIABLES, INTS].into_iter().flatten();
            known.find(|&&ty| ty == name).unwrap_or_else(|| panic!("no type is called {name}"))
        }
    }
}
