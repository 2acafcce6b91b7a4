//! The texture functions. Their hundred or so overloads follow a few rules, which are written
//! here in place of a table.

use crate::glsl::tree::Expr;
use crate::glsl::types::{Sampler, Scalar, Shape, Type};
use crate::glsl::version::{Dialect, Extension, Stage, Version};

/// How a lookup chooses its mipmap level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// From the derivatives of the coordinates, plus an optional last argument.
    Implicit,
    Explicit,
    Gradients,
    /// `texelFetch`: integer coordinates and level, and no filtering.
    Fetch,
}

/// One family of texture functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookup {
    pub level: Level,
    /// Whether the coordinates are divided by their last component.
    pub is_projected: bool,
    has_offset: bool,
}

impl Lookup {
    /// The lookup that `name` performs, and the one sampler type that a 1.00 name is tied to.
    pub fn named(name: &str, dialect: &Dialect) -> Option<(Self, Option<Sampler>)> {
        let mut rest = name;
        let mut eat = |part: &str| rest.strip_prefix(part).map(|after| rest = after).is_some();
        let is_fetch = eat("texelFetch");
        if !is_fetch && !eat("texture") {
            return None;
        }
        let tied_to = [("2D", Sampler::FLAT), ("Cube", Sampler::CUBE)];
        let tied_to = tied_to.into_iter().find(|(part, _)| eat(part)).map(|(_, sampler)| sampler);
        let is_projected = !is_fetch && tied_to != Some(Sampler::CUBE) && eat("Proj");
        let level = match is_fetch {
            true => Level::Fetch,
            false if eat("Lod") => Level::Explicit,
            false if eat("Grad") => Level::Gradients,
            false => Level::Implicit,
        };
        let (has_offset, is_extension) = (eat("Offset"), eat("EXT"));
        let exists = match (dialect.version, level) {
            (Version::Es300, _) => tied_to.is_none() && !is_extension,
            _ if tied_to.is_none() || has_offset => false,
            (_, Level::Implicit) => !is_extension,
            (_, Level::Explicit) if !is_extension => dialect.stage == Stage::Vertex,
            (_, Level::Explicit | Level::Gradients) => {
                is_extension && dialect.has(Extension::TextureLod)
            }
            (_, Level::Fetch) => false,
        };
        (exists && rest.is_empty()).then_some((Self { level, is_projected, has_offset }, tied_to))
    }

    /// Each list of parameters that this lookup takes with `sampler`.
    pub fn forms(self, sampler: Sampler, stage: Stage) -> Vec<Vec<Type>> {
        let Sampler { shape, is_shadow, .. } = sampler;
        let is_flat_or_volume = matches!(shape, Shape::Flat | Shape::Volume);
        let is_missing = match self.level {
            _ if self.is_projected && !is_flat_or_volume => true,
            _ if self.has_offset && shape == Shape::Cube => true,
            Level::Implicit => self.has_offset && is_shadow && shape == Shape::Layers,
            Level::Explicit => is_shadow && shape != Shape::Flat,
            Level::Gradients => false,
            Level::Fetch => is_shadow || shape == Shape::Cube,
        };
        if is_missing {
            return Vec::new();
        }
        let axes = if matches!(shape, Shape::Flat | Shape::Layers) { 2 } else { 3 };
        let plain = if shape == Shape::Flat { 2 } else { 3 } + usize::from(is_shadow);
        let coordinates = if self.is_projected { plain + 1..=4 } else { plain..=plain };
        let takes_bias = self.level == Level::Implicit
            && stage == Stage::Fragment
            && !(is_shadow && shape == Shape::Layers);

        let mut forms = Vec::new();
        for count in coordinates {
            let mut form = vec![Type::Sampler(sampler), Type::floats(count)];
            match self.level {
                Level::Implicit => {}
                Level::Explicit => form.push(Type::FLOAT),
                Level::Gradients => form.extend([Type::floats(axes), Type::floats(axes)]),
                Level::Fetch => {
                    form[1] = Type::Vector(Scalar::Int, count);
                    form.push(Type::INT);
                }
            }
            form.extend(self.has_offset.then_some(Type::Vector(Scalar::Int, axes)));
            forms.push(form.clone());
            form.push(Type::FLOAT);
            forms.extend(takes_bias.then_some(form));
        }
        forms
    }

    /// Which argument is the offset in texels.
    pub fn offset_position(self) -> Option<usize> {
        self.has_offset.then_some(match self.level {
            Level::Implicit => 2,
            Level::Explicit | Level::Fetch => 3,
            Level::Gradients => 4,
        })
    }

    pub fn offset(self, arguments: &[Expr]) -> Option<&Expr> {
        self.offset_position().map(|position| &arguments[position])
    }
}

/// What any lookup in `sampler` gives.
pub fn texel_type(sampler: Sampler) -> Type {
    Type::Vector(sampler.texel, if sampler.is_shadow { 1 } else { 4 })
}

/// What `textureSize` gives.
pub fn size_type(sampler: Sampler) -> Type {
    let has_depth = matches!(sampler.shape, Shape::Volume | Shape::Layers);
    Type::Vector(Scalar::Int, if has_depth { 3 } else { 2 })
}
