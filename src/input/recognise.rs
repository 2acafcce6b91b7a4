//! Tells inputs from the other files in a folder, for the commands that search one.

use std::path::Path;

use crate::files;
use crate::glsl::lexer;

/// Whether a file is a scene or a shader, and not some other tool's file or a shader's include.
/// One that cannot be read counts, so that it fails and is not passed over.
pub(crate) fn looks_drawable(path: &Path) -> bool {
    let is = |test: &dyn Fn(&str) -> bool| files::read_text(path).map_or(true, |text| test(&text));
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("frag" | "effect") => true,
        Some("glsl") => is(&|text| lexer::scan(text, is_fragment_stage)),
        // Wavefront's materials have the same ending as Cocos's.
        Some("mtl") => is(&|text| text.contains("cc.Material")),
        Some("toml") => is(&|text| {
            let has_nodes = |table: toml::Spanned<toml::de::DeTable>| {
                table
                    .get_ref()
                    .iter()
                    .any(|(key, value)| key.get_ref() == "node" && value.get_ref().is_array())
            };
            toml::de::DeTable::parse(text).map_or(true, has_nodes)
        }),
        _ => false,
    }
}

fn is_fragment_stage(tokens: &[lexer::Token]) -> bool {
    let has = |word| tokens.iter().any(|token| token.text == word);
    has("mainImage") || has("main") && !has("gl_Position")
}
