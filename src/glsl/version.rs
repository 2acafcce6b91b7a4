//! What a shader is compiled as: its stage, its language version and its extensions.

use std::fmt;

use super::Result;
use crate::diagnostic::{SourceMap, Span};

/// The step of the pipeline that a shader programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Runs once for each vertex.
    Vertex,
    /// Runs once for each covered pixel.
    Fragment,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        })
    }
}

/// A version of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Es100,
    Es300,
}

impl Version {
    /// The value of `__VERSION__`.
    pub fn number(self) -> u32 {
        match self {
            Self::Es100 => 100,
            Self::Es300 => 300,
        }
    }

    /// Refuses `feature`, used at `span`, in GLSL ES 1.00.
    pub fn require_300(self, sources: &SourceMap, span: Span, feature: &str) -> Result<()> {
        match self {
            Self::Es300 => Ok(()),
            Self::Es100 => {
                Err(sources.error(span, format!("{self} has no {feature}")).help(NEEDS_300))
            }
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GLSL ES {}.00", self.number() / 100)
    }
}

/// An extension that a GLSL ES 1.00 shader may turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// `dFdx`, `dFdy` and `fwidth`.
    Derivatives,
    /// Explicit levels and gradients in fragment shaders.
    TextureLod,
    /// Global initialisers that read uniforms, inputs and other globals.
    GlobalInitializers,
}

impl Extension {
    /// The extensions that `version` has.
    pub fn of(version: Version) -> &'static [Self] {
        match version {
            Version::Es100 => &[Self::Derivatives, Self::TextureLod, Self::GlobalInitializers],
            Version::Es300 => &[Self::GlobalInitializers],
        }
    }

    /// The name in `#extension`, which is also a predefined macro.
    pub fn name(self) -> &'static str {
        match self {
            Self::Derivatives => "GL_OES_standard_derivatives",
            Self::TextureLod => "GL_EXT_shader_texture_lod",
            Self::GlobalInitializers => "GL_EXT_shader_non_constant_global_initializers",
        }
    }
}

/// The rules that one stage is held to.
#[derive(Clone, Debug)]
pub struct Dialect {
    pub stage: Stage,
    pub version: Version,
    pub extensions: Vec<Extension>,
}

impl Dialect {
    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.contains(&extension)
    }
}

/// The help for a feature that GLSL ES 1.00 lacks.
pub const NEEDS_300: &str = "start the shader with `#version 300 es` to use it";
