//! Tells the two generations of the engine apart. Their defaults and their GLSL differ.

use std::path::Path;

use super::asset::data::Node;
use super::asset::project::meta_of;
use super::code::Token;
use crate::{Error, Result, files};

/// Identifiers that only 3.x declares.
const NAMES_OF_3: &str = "cc_spriteTexture a_texCoord cc_nativeSize cc_nearFar cc_viewPort \
    cc_exposure cc_surfaceTransform CCGetWorldMatrix CCGetWorldMatrixFull";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// Cocos Creator 2.x
    Two,
    /// Cocos Creator 3.x
    Three,
}

impl Edition {
    /// The name of the define that sets the edition.
    pub const DEFINE: &str = "cocos";

    /// The edition that `defines` set, as `3`, `3.x` or `3.8.5`, if they set one.
    pub fn from_defines(defines: &[(String, String)]) -> Result<Option<Self>> {
        let parse = |(name, version): &(String, String)| match version.trim().split('.').next() {
            Some("2") => Ok(Self::Two),
            Some("3") => Ok(Self::Three),
            _ => Err(Error::Invalid(format!(
                "`{name}` takes an engine version, such as 2 or 3.8, not `{}`",
                version.escape_debug()
            ))),
        };
        defines.iter().rfind(|(name, _)| name == Self::DEFINE).map(parse).transpose()
    }

    /// What the editor that imported the effect at `path` left in its `.meta`, if there is one.
    pub fn from_meta(path: &Path) -> Option<Self> {
        let meta = files::read_text(meta_of(path)).ok()?;
        let marks = [("\"compiledShaders\"", Self::Two), ("\"imported\"", Self::Three)];
        marks.into_iter().find(|(mark, _)| meta.contains(mark)).map(|(_, edition)| edition)
    }

    /// Guesses from an effect's `yaml` and `programs`. Ports to 3.x keep `a_uv0`, so it counts last.
    pub fn from_code<'a>(yaml: &Node, programs: impl Iterator<Item = &'a [Token]> + Clone) -> Self {
        let has = |words: &[&str]| {
            let mut runs = programs.clone().flat_map(|tokens| tokens.windows(words.len()));
            runs.any(|run| run.iter().map(Token::text).eq(words.iter().copied()))
        };
        let has_program = |part: &str| {
            yaml.get_passes()
                .any(|pass| pass.text_of("vert").is_some_and(|name| name.contains(part)))
        };
        let is_two = has(&["sampler2D", "texture"]) || has(&["<", "texture", ">"]);
        let is_three = || {
            NAMES_OF_3.split(' ').any(|name| has(&[name]))
                || ["builtin", "legacy", "common"].iter().any(|root| has(&["<", root, "/"]))
                || has_program("general-vs")
                || (has_program(":") && !has(&["void", "main"]) && !has(&["a_uv0"]))
        };
        if !is_two && is_three() { Self::Three } else { Self::Two }
    }

    pub fn get_major_version(self) -> u8 {
        match self {
            Self::Two => 2,
            Self::Three => 3,
        }
    }

    /// The sampler that a sprite puts its picture in.
    pub fn sprite_sampler(self) -> &'static str {
        match self {
            Self::Two => "texture",
            Self::Three => "cc_spriteTexture",
        }
    }
}

impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Creator {}.x", self.get_major_version())
    }
}
