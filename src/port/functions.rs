//! GLSL's built-in functions. `mod` is a Rust keyword, so it is [`modulo`] here.

use super::recording::build;
use super::{Bool, Float, Sampler2D, Vec2, Vec4, Vector};
use crate::program::{Axis, Builder, Detail, Op};

/// Declares functions whose one `Vector` argument fixes the width of the others.
macro_rules! componentwise {
    ($($name:ident($($before:ident,)* [$main:ident] $(, $after:ident)*) = $op:ident, $glsl:literal;)*) => {$(
        #[doc = concat!("GLSL's `", $glsl, "`.")]
        pub fn $name<const N: usize>(
            $($before: impl Into<Vector<N>>,)* $main: Vector<N> $(, $after: impl Into<Vector<N>>)*
        ) -> Vector<N> {
            Vector::apply(Op::$op, [$($before.into(),)* $main $(, $after.into())*])
        }
    )*};
}

componentwise! {
    abs([x]) = Abs, "abs";
    sign([x]) = Sign, "sign";
    floor([x]) = Floor, "floor";
    ceil([x]) = Ceil, "ceil";
    fract([x]) = Fract, "fract";
    modulo([x], y) = Mod, "mod";
    min([x], y) = Min, "min";
    max([x], y) = Max, "max";
    clamp([x], low, high) = Clamp, "clamp";
    mix(from, [to], t) = Mix, "mix";
    step(edge, [x]) = Step, "step";
    smoothstep(from, to, [x]) = Smoothstep, "smoothstep";
    sqrt([x]) = Sqrt, "sqrt";
    inversesqrt([x]) = InverseSqrt, "inversesqrt";
    exp2([x]) = Exp2, "exp2";
    log2([x]) = Log2, "log2";
    pow([base], exponent) = Pow, "pow";
    sin([radians]) = Sin, "sin";
    cos([radians]) = Cos, "cos";
    asin([x]) = Asin, "asin";
    acos([x]) = Acos, "acos";
    atan([y], x) = Atan2, "atan(y, x)";
}

/// GLSL's `dot`.
pub fn dot<const N: usize>(a: Vector<N>, b: impl Into<Vector<N>>) -> Float {
    let b = b.into();
    Vector([build(|builder| builder.dot(&a.0, &b.0))])
}

/// GLSL's `length`.
pub fn length<const N: usize>(vector: Vector<N>) -> Float {
    Vector([build(|builder| builder.length(&vector.0))])
}

/// GLSL's `distance`.
pub fn distance<const N: usize>(a: Vector<N>, b: impl Into<Vector<N>>) -> Float {
    length(a - b)
}

/// GLSL's `normalize`.
pub fn normalize<const N: usize>(vector: Vector<N>) -> Vector<N> {
    Vector::new(&build(|builder| builder.normalize(&vector.0)))
}

/// GLSL's `dFdx`.
pub fn dfdx<const N: usize>(x: Vector<N>) -> Vector<N> {
    Vector(x.0.map(|value| build(|builder| builder.derivative(Axis::X, value))))
}

/// GLSL's `dFdy`, where y points up.
pub fn dfdy<const N: usize>(x: Vector<N>) -> Vector<N> {
    Vector(x.0.map(|value| build(|builder| builder.derivative(Axis::Y, value))))
}

/// GLSL's `fwidth`.
pub fn fwidth<const N: usize>(x: Vector<N>) -> Vector<N> {
    abs(dfdx(x)) + abs(dfdy(x))
}

/// GLSL's `texture`, for a fragment program.
pub fn texture(sampler: Sampler2D, uv: Vec2) -> Vec4 {
    let no_bias = Float::from(0.0).0[0];
    Vector(build(|builder| builder.sample(sampler.0, uv.0, Detail::Implicit(no_bias))))
}

/// GLSL's `textureLod`.
pub fn texture_lod(sampler: Sampler2D, uv: Vec2, level: impl Into<Float>) -> Vec4 {
    let level = level.into().0[0];
    Vector(build(|builder| builder.sample(sampler.0, uv.0, Detail::Level(level))))
}

/// GLSL's `condition ? yes : no`.
pub fn select<const N: usize>(
    condition: Bool,
    yes: impl Into<Vector<N>>,
    no: Vector<N>,
) -> Vector<N> {
    let yes = yes.into();
    let choose = |builder: &mut Builder| {
        std::array::from_fn(|index| builder.select(condition.0, yes.0[index], no.0[index]))
    };
    Vector(build(choose))
}

/// Like [`select`], but skips the work of `then` for a batch of pixels in which none needs it.
pub fn when<const N: usize>(
    condition: Bool,
    then: impl FnOnce() -> Vector<N>,
    otherwise: impl Into<Vector<N>>,
) -> Vector<N> {
    let guard = build(|builder| builder.begin_guard(condition.0));
    let value = then();
    build(|builder| builder.end_guard(guard));
    select(condition, value, otherwise.into())
}
