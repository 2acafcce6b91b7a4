//! The types of GLSL ES, and how each flattens into scalars.

use std::fmt;
use std::rc::Rc;

use super::version::Version;
pub use crate::program::{Precision, Type as Scalar};

/// A scalar type's own name, and the letter before `vec` and `sampler`.
fn spelling(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::Int => ("int", "i"),
        Scalar::Uint => ("uint", "u"),
        Scalar::Float => ("float", ""),
    }
}

/// How a texture's texels are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Flat,
    Cube,
    Volume,
    Layers,
}

impl Shape {
    fn name(self) -> &'static str {
        match self {
            Self::Flat => "2D",
            Self::Cube => "Cube",
            Self::Volume => "3D",
            Self::Layers => "2DArray",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    pub texel: Scalar,
    pub shape: Shape,
    pub is_shadow: bool,
}

impl Sampler {
    pub const FLAT: Self = Self { texel: Scalar::Float, shape: Shape::Flat, is_shadow: false };
    pub const CUBE: Self = Self { shape: Shape::Cube, ..Self::FLAT };

    /// `suffix` is what follows `sampler` in the name.
    fn named(texel: Scalar, suffix: &str) -> Option<Self> {
        let shadow = suffix.strip_suffix("Shadow");
        let shapes = [Shape::Flat, Shape::Cube, Shape::Volume, Shape::Layers];
        let shape = shapes.into_iter().find(|shape| shape.name() == shadow.unwrap_or(suffix))?;
        let exists = match shadow {
            Some(_) => texel == Scalar::Float && shape != Shape::Volume,
            None => texel != Scalar::Bool,
        };
        exists.then_some(Self { texel, shape, is_shadow: shadow.is_some() })
    }
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub precision: Option<Precision>,
}

/// A struct. What would take a walk over its members is worked out once, as they can nest widely.
#[derive(Debug)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
    components: usize,
    longest_path: usize,
    contents: Contents,
}

impl Struct {
    pub fn new(name: String, members: Vec<Member>) -> Self {
        let components = members.iter().map(|member| member.ty.components()).sum();
        let inner = members.iter().map(|member| member.ty.contents());
        let contents = inner.fold(Contents::default(), Contents::union);
        let contents = Contents { struct_depth: contents.struct_depth + 1, ..contents };
        let paths = members.iter().map(|member| 1 + member.name.len() + member.ty.longest_path());
        Self { name, longest_path: paths.max().unwrap_or(0), members, components, contents }
    }
}

/// Each declaration makes a new type, whatever its members.
impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What is anywhere inside a type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    pub has_sampler: bool,
    pub has_array: bool,
    pub has_matrix: bool,
    pub has_bool: bool,
    pub has_integer: bool,
    pub struct_depth: usize,
}

impl Contents {
    fn union(self, other: Self) -> Self {
        Self {
            has_sampler: self.has_sampler || other.has_sampler,
            has_array: self.has_array || other.has_array,
            has_matrix: self.has_matrix || other.has_matrix,
            has_bool: self.has_bool || other.has_bool,
            has_integer: self.has_integer || other.has_integer,
            struct_depth: self.struct_depth.max(other.struct_depth),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    /// One to four components: a scalar is a vector of one.
    Vector(Scalar, usize),
    Matrix {
        columns: usize,
        rows: usize,
    },
    Sampler(Sampler),
    Struct(Rc<Struct>),
    Array(Rc<Type>, usize),
}

impl Type {
    /// The most characters in a path such as `.light.color` to one of its parts, without indices.
    pub fn longest_path(&self) -> usize {
        match self.without_array() {
            Self::Struct(definition) => definition.longest_path,
            _ => 0,
        }
    }

    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    pub const FLOAT: Self = Self::Vector(Scalar::Float, 1);

    /// `float`, `vec2`, `vec3` or `vec4`.
    pub const fn floats(count: usize) -> Self {
        Self::Vector(Scalar::Float, count)
    }

    /// The built-in type that `word` names in `version`.
    pub fn named(word: &str, version: Version) -> Option<Self> {
        let size = |digit: &u8| usize::from(digit - b'0');
        let (scalar, rest) = match word.as_bytes() {
            [b'b', rest @ ..] => (Scalar::Bool, rest),
            [b'i', rest @ ..] => (Scalar::Int, rest),
            [b'u', rest @ ..] => (Scalar::Uint, rest),
            rest => (Scalar::Float, rest),
        };
        let ty = match (word.as_bytes(), rest) {
            (b"void", _) => Self::Void,
            (b"bool" | b"int" | b"uint" | b"float", _) => Self::Vector(scalar, 1),
            (_, [b'v', b'e', b'c', count @ b'2'..=b'4']) => Self::Vector(scalar, size(count)),
            ([b'm', b'a', b't', side @ b'2'..=b'4'], _) => {
                Self::Matrix { columns: size(side), rows: size(side) }
            }
            ([b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'], _)
                if version == Version::Es300 =>
            {
                Self::Matrix { columns: size(columns), rows: size(rows) }
            }
            _ => {
                let suffix = word[spelling(scalar).1.len()..].strip_prefix("sampler")?;
                Self::Sampler(Sampler::named(scalar, suffix)?)
            }
        };
        let is_in_100 = match ty {
            Self::Sampler(sampler) => sampler == Sampler::FLAT || sampler == Sampler::CUBE,
            _ => scalar != Scalar::Uint,
        };
        (is_in_100 || version == Version::Es300).then_some(ty)
    }

    /// The names of `types`, between commas.
    pub fn list<'t>(types: impl IntoIterator<Item = &'t Self>) -> String {
        types.into_iter().map(Self::to_string).collect::<Vec<_>>().join(", ")
    }

    /// How many scalars it flattens to. A sampler counts as one.
    pub fn components(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Vector(_, count) => *count,
            Self::Matrix { columns, rows } => columns * rows,
            Self::Sampler(_) => 1,
            Self::Struct(definition) => definition.components,
            Self::Array(element, length) => element.components() * length,
        }
    }

    /// The component type of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _) => Some(*scalar),
            Self::Matrix { .. } => Some(Scalar::Float),
            _ => None,
        }
    }

    /// Whether it is a scalar or a vector of `int` or `uint`.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Vector(Scalar::Int | Scalar::Uint, _))
    }

    /// What indexing gives, and how many of them there are.
    pub fn element(&self) -> Option<(Self, usize)> {
        match self {
            Self::Vector(scalar, count @ 2..) => Some((Self::Vector(*scalar, 1), *count)),
            Self::Matrix { columns, rows } => Some((Self::floats(*rows), *columns)),
            Self::Array(element, length) => Some(((**element).clone(), *length)),
            _ => None,
        }
    }

    /// An array's element type, or else this type.
    pub fn without_array(&self) -> &Self {
        match self {
            Self::Array(element, _) => element,
            other => other,
        }
    }

    pub fn contents(&self) -> Contents {
        match self {
            Self::Struct(definition) => definition.contents,
            Self::Array(element, _) => Contents { has_array: true, ..element.contents() },
            _ => Contents {
                has_sampler: matches!(self, Self::Sampler(_)),
                has_matrix: matches!(self, Self::Matrix { .. }),
                has_bool: self.scalar() == Some(Scalar::Bool),
                has_integer: self.is_integer(),
                ..Contents::default()
            },
        }
    }

    /// The type whose default precision this one takes, if it has a precision at all.
    pub fn precision_class(&self) -> Option<Self> {
        match self.without_array() {
            Self::Vector(Scalar::Float, _) | Self::Matrix { .. } => Some(Self::FLOAT),
            Self::Vector(Scalar::Int | Scalar::Uint, _) => Some(Self::INT),
            sampler @ Self::Sampler(_) => Some(sampler.clone()),
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Vector(scalar, 1) => f.write_str(spelling(*scalar).0),
            Self::Vector(scalar, count) => write!(f, "{}vec{count}", spelling(*scalar).1),
            Self::Matrix { columns, rows } if columns == rows => write!(f, "mat{rows}"),
            Self::Matrix { columns, rows } => write!(f, "mat{columns}x{rows}"),
            Self::Sampler(Sampler { texel, shape, is_shadow }) => {
                let shadow = if *is_shadow { "Shadow" } else { "" };
                write!(f, "{}sampler{}{shadow}", spelling(*texel).1, shape.name())
            }
            Self::Struct(definition) => f.write_str(&definition.name),
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
        }
    }
}
