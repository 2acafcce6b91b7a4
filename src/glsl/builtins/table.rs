//! The prototypes of the built-in functions, in the notation of the specification.
//!
//! The table is static data that is read only for the names that a shader calls.

use self::Availability::{Always, Derivatives, Es300};
use super::Builtin::{self, *};
use super::{Packing, textures};
use crate::glsl::operator::Binary;
use crate::glsl::types::{Scalar, Type};
use crate::glsl::version::Version;
use crate::program::{Axis, Op};

#[derive(Clone, Copy)]
pub enum Availability {
    Always,
    Es300,
    /// Fragment shaders, and in GLSL ES 1.00 only with the extension.
    Derivatives,
}

/// The type of the result, and then those of the parameters.
pub type Prototype = &'static [&'static str];

const F: &str = "genType";
const I: &str = "genIType";
const U: &str = "genUType";
const B: &str = "genBType";

const UNARY: &[Prototype] = &[&[F, F]];
const BINARY: &[Prototype] = &[&[F, F, F]];
const BINARY_OR_SCALAR: &[Prototype] = &[&[F, F, F], &[F, F, "float"]];
const INTEGER_BINARY: &[Prototype] = &[&[I, I, I], &[I, I, "int"], &[U, U, U], &[U, U, "uint"]];
const ORDERED: &[Prototype] =
    &[&["bvec", "vec", "vec"], &["bvec", "ivec", "ivec"], &["bvec", "uvec", "uvec"]];
const EQUATED: &[Prototype] = &[ORDERED[0], ORDERED[1], ORDERED[2], &["bvec", "bvec", "bvec"]];
const PACK: &[Prototype] = &[&["uint", "vec2"]];
const UNPACK: &[Prototype] = &[&["vec2", "uint"]];

#[rustfmt::skip]
pub static TABLE: &[(&str, Availability, Builtin, &[Prototype])] = &[
    ("radians", Always, Radians, UNARY),
    ("degrees", Always, Degrees, UNARY),
    ("sin", Always, Each(Op::Sin), UNARY),
    ("cos", Always, Each(Op::Cos), UNARY),
    ("tan", Always, Tan, UNARY),
    ("asin", Always, Each(Op::Asin), UNARY),
    ("acos", Always, Each(Op::Acos), UNARY),
    ("atan", Always, Each(Op::Atan2), BINARY),
    ("atan", Always, Atan, UNARY),
    ("sinh", Es300, Sinh, UNARY),
    ("cosh", Es300, Cosh, UNARY),
    ("tanh", Es300, Tanh, UNARY),
    ("asinh", Es300, Asinh, UNARY),
    ("acosh", Es300, Acosh, UNARY),
    ("atanh", Es300, Atanh, UNARY),

    ("pow", Always, Each(Op::Pow), BINARY),
    ("exp", Always, Exp, UNARY),
    ("log", Always, Log, UNARY),
    ("exp2", Always, Each(Op::Exp2), UNARY),
    ("log2", Always, Each(Op::Log2), UNARY),
    ("sqrt", Always, Each(Op::Sqrt), UNARY),
    ("inversesqrt", Always, Each(Op::InverseSqrt), UNARY),

    ("abs", Always, Each(Op::Abs), UNARY),
    ("abs", Es300, OnIntegers(Op::Abs), &[&[I, I]]),
    ("sign", Always, Each(Op::Sign), UNARY),
    ("sign", Es300, OnIntegers(Op::Sign), &[&[I, I]]),
    ("floor", Always, Each(Op::Floor), UNARY),
    ("ceil", Always, Each(Op::Ceil), UNARY),
    ("trunc", Es300, Each(Op::Trunc), UNARY),
    ("round", Es300, Each(Op::Round), UNARY),
    ("roundEven", Es300, Each(Op::RoundEven), UNARY),
    ("fract", Always, Each(Op::Fract), UNARY),
    ("mod", Always, Each(Op::Mod), BINARY_OR_SCALAR),
    ("modf", Es300, Modf, BINARY),
    ("min", Always, Each(Op::Min), BINARY_OR_SCALAR),
    ("min", Es300, OnIntegers(Op::Min), INTEGER_BINARY),
    ("max", Always, Each(Op::Max), BINARY_OR_SCALAR),
    ("max", Es300, OnIntegers(Op::Max), INTEGER_BINARY),
    ("clamp", Always, Each(Op::Clamp), &[&[F, F, F, F], &[F, F, "float", "float"]]),
    ("clamp", Es300, OnIntegers(Op::Clamp), &[&[I, I, I, I], &[I, I, "int", "int"]]),
    ("clamp", Es300, OnIntegers(Op::Clamp), &[&[U, U, U, U], &[U, U, "uint", "uint"]]),
    ("mix", Always, Each(Op::Mix), &[&[F, F, F, F], &[F, F, F, "float"]]),
    ("mix", Es300, Choose, &[&[F, F, F, B]]),
    ("step", Always, Each(Op::Step), &[&[F, F, F], &[F, "float", F]]),
    ("smoothstep", Always, Each(Op::Smoothstep), &[&[F, F, F, F], &[F, "float", "float", F]]),
    ("isnan", Es300, Each(Op::IsNan), &[&[B, F]]),
    ("isinf", Es300, Each(Op::IsInf), &[&[B, F]]),

    ("floatBitsToInt", Es300, Each(Op::FloatBits), &[&[I, F]]),
    ("floatBitsToUint", Es300, FloatBitsToUint, &[&[U, F]]),
    ("intBitsToFloat", Es300, Each(Op::BitsToFloat), &[&[F, I]]),
    ("uintBitsToFloat", Es300, Each(Op::BitsToFloat), &[&[F, U]]),
    ("packSnorm2x16", Es300, Pack(Packing::Snorm), PACK),
    ("packUnorm2x16", Es300, Pack(Packing::Unorm), PACK),
    ("packHalf2x16", Es300, Pack(Packing::Half), PACK),
    ("unpackSnorm2x16", Es300, Unpack(Packing::Snorm), UNPACK),
    ("unpackUnorm2x16", Es300, Unpack(Packing::Unorm), UNPACK),
    ("unpackHalf2x16", Es300, Unpack(Packing::Half), UNPACK),

    ("length", Always, Length, &[&["float", F]]),
    ("distance", Always, Distance, &[&["float", F, F]]),
    ("dot", Always, Dot, &[&["float", F, F]]),
    ("cross", Always, Cross, &[&["vec3", "vec3", "vec3"]]),
    ("normalize", Always, Normalize, UNARY),
    ("faceforward", Always, FaceForward, &[&[F, F, F, F]]),
    ("reflect", Always, Reflect, BINARY),
    ("refract", Always, Refract, &[&[F, F, F, "float"]]),

    ("matrixCompMult", Always, Each(Op::Mul), &[&["matCxR", "matCxR", "matCxR"]]),
    ("outerProduct", Es300, OuterProduct, &[&["matCxR", "vecR", "vecC"]]),
    ("transpose", Es300, Transpose, &[&["matRxC", "matCxR"]]),
    ("determinant", Es300, Determinant, &[&["float", "matR"]]),
    ("inverse", Es300, Inverse, &[&["matR", "matR"]]),

    ("lessThan", Always, Compare(Binary::Less), ORDERED),
    ("lessThanEqual", Always, Compare(Binary::LessEqual), ORDERED),
    ("greaterThan", Always, Compare(Binary::Greater), ORDERED),
    ("greaterThanEqual", Always, Compare(Binary::GreaterEqual), ORDERED),
    ("equal", Always, Compare(Binary::Equal), EQUATED),
    ("notEqual", Always, Compare(Binary::NotEqual), EQUATED),
    ("any", Always, Reduce(Op::Or), &[&["bool", "bvec"]]),
    ("all", Always, Reduce(Op::And), &[&["bool", "bvec"]]),
    ("not", Always, Each(Op::Not), &[&["bvec", "bvec"]]),

    ("dFdx", Derivatives, Derivative(Axis::X), UNARY),
    ("dFdy", Derivatives, Derivative(Axis::Y), UNARY),
    ("fwidth", Derivatives, Fwidth, UNARY),
    ("textureSize", Es300, TextureSize, &[&["size", "gsampler", "int"]]),
];

/// The type that `prototype` gives for these arguments, if it takes them.
pub fn result_of(prototype: Prototype, arguments: &[&Type]) -> Option<Type> {
    let (first, last) = (*arguments.first()?, *arguments.last()?);
    let widest = arguments.iter().map(|ty| ty.components()).max().filter(|&count| count <= 4);
    let vector =
        |scalar, least| Some(Type::Vector(scalar, widest.filter(|&count| count >= least)?));
    let shape = match (first, last) {
        (&Type::Matrix { columns, rows }, _) => Some((columns, rows)),
        (&Type::Vector(_, rows @ 2..), &Type::Vector(_, columns @ 2..)) => Some((columns, rows)),
        _ => None,
    };
    let meaning = |word: &str| match (word, first) {
        (F, _) => vector(Scalar::Float, 1),
        (I, _) => vector(Scalar::Int, 1),
        (U, _) => vector(Scalar::Uint, 1),
        (B, _) => vector(Scalar::Bool, 1),
        ("vec", _) => vector(Scalar::Float, 2),
        ("ivec", _) => vector(Scalar::Int, 2),
        ("uvec", _) => vector(Scalar::Uint, 2),
        ("bvec", _) => vector(Scalar::Bool, 2),
        ("vecC", _) => shape.map(|(columns, _)| Type::floats(columns)),
        ("vecR", _) => shape.map(|(_, rows)| Type::floats(rows)),
        ("matR", _) => shape.map(|(_, rows)| Type::Matrix { columns: rows, rows }),
        ("matCxR", _) => shape.map(|(columns, rows)| Type::Matrix { columns, rows }),
        ("matRxC", _) => shape.map(|(rows, columns)| Type::Matrix { columns, rows }),
        ("gsampler", Type::Sampler(_)) => Some(first.clone()),
        ("size", &Type::Sampler(sampler)) => Some(textures::size_type(sampler)),
        _ => Type::named(word, Version::Es300),
    };
    let (result, parameters) = prototype.split_first()?;
    let fits = parameters.len() == arguments.len()
        && parameters.iter().zip(arguments).all(|(word, &ty)| meaning(word).as_ref() == Some(ty));
    meaning(result).filter(|_| fits)
}
