//! The built-in functions: which exist in each dialect, what they take and what they give.

mod table;
mod textures;

pub use textures::{Level, Lookup};

use self::table::{Availability, TABLE};
use super::operator::Binary;
use super::tree::Expr;
use super::types::{Precision, Sampler, Type};
use super::version::{Dialect, Extension, NEEDS_300, Stage, Version};
use crate::program::{Axis, Op};

/// How a pair of floats is held in one `uint`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Snorm,
    Unorm,
    Half,
}

/// What a built-in function computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// One operation on each component.
    Each(Op),
    /// What this float operation means for integers.
    OnIntegers(Op),
    Compare(Binary),
    Radians,
    Degrees,
    Tan,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Exp,
    Log,
    Modf,
    /// `mix` with a boolean weight.
    Choose,
    FloatBitsToUint,
    Pack(Packing),
    Unpack(Packing),
    Length,
    Distance,
    Dot,
    Cross,
    Normalize,
    FaceForward,
    Reflect,
    Refract,
    OuterProduct,
    Transpose,
    Determinant,
    Inverse,
    /// `any` with `Or`, `all` with `And`.
    Reduce(Op),
    Derivative(Axis),
    Fwidth,
    Sample(Lookup),
    TextureSize,
}

impl Builtin {
    /// The precision of the result, where it is not simply that of the arguments.
    pub fn result_precision(self, arguments: &[Expr]) -> Option<Precision> {
        match self {
            Self::Sample(_) => arguments[0].precision,
            Self::Unpack(Packing::Half) => Some(Precision::Medium),
            Self::Each(Op::FloatBits | Op::BitsToFloat)
            | Self::FloatBitsToUint
            | Self::Pack(_)
            | Self::Unpack(_)
            | Self::TextureSize => Some(Precision::High),
            _ => None,
        }
    }
}

/// The function that `name` means for arguments of these types, and the type of its result.
pub fn resolve(name: &str, arguments: &[&Type], dialect: &Dialect) -> Option<(Builtin, Type)> {
    if let Some((lookup, tied_to)) = Lookup::named(name, dialect) {
        let &&Type::Sampler(sampler) = arguments.first()? else { return None };
        let fits = |form: &Vec<Type>| form.iter().eq(arguments.iter().copied());
        return (tied_to.is_none_or(|only| only == sampler)
            && lookup.forms(sampler, dialect.stage).iter().any(fits))
        .then(|| (Builtin::Sample(lookup), textures::texel_type(sampler)));
    }
    prototypes(name, dialect)
        .find_map(|(builtin, prototype)| Some((builtin, table::result_of(prototype, arguments)?)))
}

pub fn exists(name: &str, dialect: &Dialect) -> bool {
    Lookup::named(name, dialect).is_some() || prototypes(name, dialect).next().is_some()
}

/// The lists of parameters that `name` takes, for an error message.
pub fn forms(name: &str, dialect: &Dialect) -> Vec<String> {
    if let Some((lookup, tied_to)) = Lookup::named(name, dialect) {
        let forms = lookup.forms(tied_to.unwrap_or(Sampler::FLAT), dialect.stage);
        return forms.iter().map(Type::list).collect();
    }
    prototypes(name, dialect).map(|(_, prototype)| prototype[1..].join(", ")).collect()
}

/// The names worth suggesting in place of an unknown one.
pub fn names<'n>(dialect: &Dialect) -> impl Iterator<Item = &'n str> {
    let lookups = ["texture", "textureLod", "texelFetch", "texture2D", "textureCube"];
    TABLE.iter().map(|entry| entry.0).chain(lookups).filter(|name| exists(name, dialect))
}

/// How to reach a function that exists, but not in `dialect`.
pub fn how_to_get(name: &str, dialect: &Dialect) -> Option<String> {
    let with = |extension| Dialect { extensions: vec![extension], ..dialect.clone() };
    let in_version = |version| exists(name, &Dialect { version, ..dialect.clone() });
    let mut extensions = Extension::of(dialect.version).iter();
    if let Some(extension) = extensions.find(|&&extension| exists(name, &with(extension))) {
        Some(format!("turn it on with `#extension {} : enable`", extension.name()))
    } else if in_version(Version::Es300) {
        Some(NEEDS_300.to_owned())
    } else if in_version(Version::Es100) {
        Some(format!("GLSL ES 3.00 calls it `{}`", name.replace("2D", "").replace("Cube", "")))
    } else {
        let other = if dialect.stage == Stage::Vertex { Stage::Fragment } else { Stage::Vertex };
        let is_elsewhere = exists(name, &Dialect { stage: other, ..dialect.clone() });
        is_elsewhere.then(|| format!("only a {other} shader has it"))
    }
}

fn prototypes(name: &str, dialect: &Dialect) -> impl Iterator<Item = (Builtin, table::Prototype)> {
    let is_300 = dialect.version == Version::Es300;
    let has_derivatives =
        dialect.stage == Stage::Fragment && (is_300 || dialect.has(Extension::Derivatives));
    TABLE
        .iter()
        .filter(move |entry| entry.0 == name)
        .filter(move |entry| match entry.1 {
            Availability::Always => true,
            Availability::Es300 => is_300,
            Availability::Derivatives => has_derivatives,
        })
        .flat_map(|&(_, _, builtin, prototypes)| prototypes.iter().map(move |&one| (builtin, one)))
}
