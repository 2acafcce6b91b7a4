//! Does for a driver what browsers do for WebGL 1 shaders, which may have two things that GLSL ES
//! forbids: an `#extension` after code, and a global whose initialiser is not constant.
//!
//! Macros can hide either, so such a stage is written out from its preprocessed tokens. Only the
//! driver's text changes. Our own program is still compiled from the original.

use std::collections::{HashMap, HashSet};

use super::lexer::{Token, TokenKind};
use super::tree::{Statement, Unit};
use super::version::{Extension, Version};

/// The stage that `unit` was compiled from as drivers take it, unless its own text will do.
/// `insertions` has text to add after the tokens with those indices.
pub fn rewritten(
    tokens: &[Token],
    unit: &Unit,
    has_late_extension: bool,
    insertions: HashMap<usize, String>,
) -> Option<String> {
    let deferred = unit.globals.iter().filter_map(|global| match global {
        Statement::Declare(id, Some(value)) if !value.is_constant => {
            Some(&*unit.variable(*id).name)
        }
        _ => None,
    });
    let deferred: HashSet<_> = deferred.collect();
    if deferred.is_empty() && !has_late_extension && insertions.is_empty() {
        return None;
    }
    let (mut text, mut assignments) = (header(unit), String::new());
    let (mut depth, mut name, mut is_deferring) = (0, "", false);
    for (place, token) in tokens.iter().enumerate() {
        let mut word = token.text;
        match (depth, word) {
            (_, "(" | "[" | "{") => depth += 1,
            (_, ")" | "]" | "}") => depth -= 1,
            (0, "=") if !is_deferring && deferred.contains(name) => {
                assignments += name;
                is_deferring = true;
            }
            (0, "," | ";") if is_deferring => {
                assignments += ";\n";
                is_deferring = false;
            }
            (0, "main") if tokens.get(place + 1).is_some_and(|next| next.text == "(") => {
                word = "pixelproof_own_main";
            }
            (0, _) if token.kind == TokenKind::Word => name = word,
            _ => {}
        }
        write(if is_deferring { &mut assignments } else { &mut text }, word, token.kind);
        text.extend(insertions.get(&place).map(String::as_str));
    }
    Some(format!("{text}void main() {{\n{assignments}pixelproof_own_main();\n}}\n"))
}

fn header(unit: &Unit) -> String {
    let version = if unit.dialect.version == Version::Es300 { "#version 300 es\n" } else { "" };
    let needed =
        unit.dialect.extensions.iter().filter(|&&one| one != Extension::GlobalInitializers);
    let lines = needed.map(|extension| format!("#extension {} : enable\n", extension.name()));
    std::iter::once(version.to_owned()).chain(lines).collect()
}

fn write(text: &mut String, word: &str, kind: TokenKind) {
    match kind {
        // A predefined macro, such as `__LINE__`, keeps its name.
        TokenKind::Int(value) if !word.starts_with(|c: char| c.is_ascii_digit()) => {
            *text += &format!(" {value}");
        }
        _ => text.extend([" ", word, if matches!(word, ";" | "{" | "}") { "\n" } else { "" }]),
    }
}
