//! Shader values, with their operators and swizzles.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::recording::build;
use crate::program::{Op, Value};

/// `N` floats of a shader. Where one is expected, an `f32` or a [`Float`] fills every component.
#[derive(Clone, Copy, Debug)]
pub struct Vector<const N: usize>(pub(super) [Value; N]);

/// GLSL's `float`.
pub type Float = Vector<1>;
/// GLSL's `vec2`.
pub type Vec2 = Vector<2>;
/// GLSL's `vec3`.
pub type Vec3 = Vector<3>;
/// GLSL's `vec4`.
pub type Vec4 = Vector<4>;
/// GLSL's `mat4`, column by column. See [`Mat4::transform`].
pub type Mat4 = Vector<16>;

/// GLSL's `bool`, combined with `&`, `|` and `!`.
#[derive(Clone, Copy, Debug)]
pub struct Bool(pub(super) Value);

impl<const N: usize> Vector<N> {
    pub(super) fn new(values: &[Value]) -> Self {
        Self(std::array::from_fn(|index| values[index]))
    }

    pub(super) fn apply<const ARITY: usize>(op: Op, operands: [Self; ARITY]) -> Self {
        Self::new(&build(|builder| {
            builder.componentwise(op, &operands.each_ref().map(|operand| &operand.0[..]))
        }))
    }

    /// Marks this value as a step of the shader, for people who follow it one pixel at a time.
    pub fn named(self, name: &str) -> Self {
        build(|builder| builder.name(name, &self.0));
        self
    }

    /// The component at `index`, which must be under `N`.
    pub fn component(self, index: usize) -> Float {
        Vector([self.0[index]])
    }
}

macro_rules! swizzles {
    ($($name:ident = [$($index:literal),*] -> $result:ty;)*) => {
        impl<const N: usize> Vector<N> {$(
            #[doc = concat!("GLSL's `.", stringify!($name), "`.")]
            pub fn $name(self) -> $result {
                const { assert!(true $(&& $index < N)*, "the vector has too few components") };
                Vector([$(self.0[$index]),*])
            }
        )*}
    };
}

swizzles! {
    x = [0] -> Float; y = [1] -> Float; z = [2] -> Float; w = [3] -> Float;
    r = [0] -> Float; g = [1] -> Float; b = [2] -> Float; a = [3] -> Float;
    xy = [0, 1] -> Vec2; rg = [0, 1] -> Vec2; xyz = [0, 1, 2] -> Vec3; rgb = [0, 1, 2] -> Vec3;
}

/// GLSL's `vec2(x, y)`.
pub fn vec2(x: impl Into<Float>, y: impl Into<Float>) -> Vec2 {
    Vector([x.into().0[0], y.into().0[0]])
}

/// GLSL's `vec3(x, y, z)`.
pub fn vec3(x: impl Into<Float>, y: impl Into<Float>, z: impl Into<Float>) -> Vec3 {
    vec2(x, y).extend(z)
}

/// GLSL's `vec4(x, y, z, w)`.
pub fn vec4(
    x: impl Into<Float>,
    y: impl Into<Float>,
    z: impl Into<Float>,
    w: impl Into<Float>,
) -> Vec4 {
    vec3(x, y, z).extend(w)
}

impl Vec2 {
    /// GLSL's `vec3(self, z)`.
    pub fn extend(self, z: impl Into<Float>) -> Vec3 {
        Vector([self.0[0], self.0[1], z.into().0[0]])
    }
}

impl Vec3 {
    /// GLSL's `vec4(self, w)`.
    pub fn extend(self, w: impl Into<Float>) -> Vec4 {
        Vector([self.0[0], self.0[1], self.0[2], w.into().0[0]])
    }
}

impl Mat4 {
    /// GLSL's `self * vector`.
    pub fn transform(self, vector: Vec4) -> Vec4 {
        Vector::new(&build(|builder| builder.matrix_product(&self.0, &vector.0, 4)))
    }
}

impl Float {
    /// `self < other`
    pub fn lt(self, other: impl Into<Self>) -> Bool {
        Bool(Self::apply(Op::Less, [self, other.into()]).0[0])
    }

    /// `self > other`
    pub fn gt(self, other: impl Into<Self>) -> Bool {
        other.into().lt(self)
    }

    /// `self <= other`
    pub fn le(self, other: impl Into<Self>) -> Bool {
        Bool(Self::apply(Op::LessEqual, [self, other.into()]).0[0])
    }

    /// `self >= other`
    pub fn ge(self, other: impl Into<Self>) -> Bool {
        other.into().le(self)
    }
}

impl<const N: usize> From<f32> for Vector<N> {
    fn from(constant: f32) -> Self {
        [constant; N].into()
    }
}

impl<const N: usize> From<[f32; N]> for Vector<N> {
    fn from(constants: [f32; N]) -> Self {
        Self(constants.map(|constant| build(|builder| builder.float(constant))))
    }
}

impl<const N: usize> Neg for Vector<N> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::apply(Op::Neg, [self])
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        impl<const N: usize, T: Into<Vector<N>>> $trait<T> for Vector<N> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                Self::apply(Op::$trait, [self, other.into()])
            }
        }

        impl<const N: usize> $trait<Vector<N>> for f32 {
            type Output = Vector<N>;
            fn $method(self, other: Vector<N>) -> Vector<N> {
                Vector::apply(Op::$trait, [self.into(), other])
            }
        }

        arithmetic!(@widen $trait $method: 2 3 4);
    )*};
    (@widen $trait:ident $method:ident: $($width:literal)*) => {$(
        impl $trait<Vector<$width>> for Float {
            type Output = Vector<$width>;
            fn $method(self, other: Vector<$width>) -> Vector<$width> {
                Vector::apply(Op::$trait, [self.into(), other])
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul, Div div);

macro_rules! splats {
    ($($width:literal)*) => {$(
        impl From<Float> for Vector<$width> {
            fn from(Vector([value]): Float) -> Self {
                Self([value; $width])
            }
        }
    )*};
}
splats!(2 3 4);

impl BitAnd for Bool {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(build(|builder| builder.apply(Op::And, &[self.0, other.0])))
    }
}

impl BitOr for Bool {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(build(|builder| builder.apply(Op::Or, &[self.0, other.0])))
    }
}

impl Not for Bool {
    type Output = Self;
    fn not(self) -> Self {
        Self(build(|builder| builder.apply(Op::Not, &[self.0])))
    }
}
