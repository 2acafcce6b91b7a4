//! The GLSL that a driver is given for a draw.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::program::{GlslSource, Shader};
use crate::raster::Draw;
use crate::{Error, Result};

/// The uniform that the alpha test's wrapper compares with.
pub(crate) const ALPHA_TEST: &str = "pixelproof_alpha_test";

/// A shader, with or without an alpha test. It is known by its address.
pub(crate) struct Variant {
    shader: Arc<Shader>,
    has_alpha_test: bool,
}

impl Variant {
    pub fn of(draw: &Draw) -> Self {
        Self { shader: Arc::clone(&draw.shader), has_alpha_test: draw.state.alpha_test.is_some() }
    }

    /// The vertex and the fragment shader's text. Fails if the shader of `material` has none.
    pub fn sources(&self, material: &str) -> Result<[String; 2]> {
        let no_glsl =
            || Error::Invalid(format!("`{material}` has no GLSL, so a driver cannot draw it"));
        let glsl = self.shader.glsl().ok_or_else(no_glsl)?;
        let fragment =
            if self.has_alpha_test { with_alpha_test(glsl) } else { glsl.fragment.clone() };
        Ok([glsl.vertex.clone(), fragment].map(with_version))
    }
}

/// `text` with a space for each byte of its comments.
fn without_comments(text: &str) -> String {
    let (mut code, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(next) = rest.chars().next() {
        let comment = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |inside| inside + 4),
            _ => 0,
        };
        match comment {
            0 => code.push(next),
            _ => code.extend(std::iter::repeat_n(' ', comment)),
        }
        rest = &text[code.len()..];
    }
    code
}

/// Where the line after the `#version` directive starts, if there is one.
fn after_version(text: &str) -> Option<usize> {
    let mut end = 0;
    without_comments(text).split_inclusive('\n').find_map(|line| {
        end += line.len();
        line.trim_start().strip_prefix('#')?.trim_start().starts_with("version").then_some(end)
    })
}

/// With no `#version`, a desktop driver would take GLSL ES 1.00 for its own oldest language.
fn with_version(text: String) -> String {
    if after_version(&text).is_some() { text } else { format!("#version 100\n#line 1\n{text}") }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shader, &other.shader) && self.has_alpha_test == other.has_alpha_test
    }
}

impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.shader).hash(state);
    }
}

/// OpenGL ES has no alpha test, so this does what engines do: runs the shader, and then discards.
fn with_alpha_test(GlslSource { fragment, color_output, .. }: &GlslSource) -> String {
    let (head, body) = fragment.split_at(after_version(fragment).unwrap_or(0));
    format!(
        "{head}#define main pixelproof_main\n{body}\n#undef main\nuniform highp float {ALPHA_TEST};\n\
         void main() {{ pixelproof_main(); if ({color_output}.a < {ALPHA_TEST}) discard; }}\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_in_a_comment_is_not_the_version() {
        for head in [
            "/*\n#version 100 版本\n*/\n#version 300 es\n",
            "// /*\n/* a */ # /* b */ version 300 es /* c\n*/\r\n",
        ] {
            let (vertex, fragment) = (String::new(), format!("{head}void main() {{}}"));
            let source = GlslSource { vertex, fragment, color_output: "color".to_owned() };
            let text = with_version(with_alpha_test(&source));
            assert!(text.starts_with(&format!("{head}#define main ")), "{text}");
        }
        assert!(with_version("/*\n#version 330\n*/".to_owned()).starts_with("#version 100\n"));
    }
}
