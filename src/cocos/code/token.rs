//! Tokens that can be copied between files and glued together. Line breaks are tokens too.

use std::sync::Arc;

use crate::cocos::limits;
use crate::diagnostic::Span;
use crate::glsl::{Source, lexer};

pub const LINE_BREAK: &str = "\n";
/// A backslash that joins the next line to this one.
pub const CONTINUATION: &str = "\\\n";

#[derive(Clone, Debug)]
pub struct Token {
    text: Arc<str>,
    pub span: Span,
    pub follows_space: bool,
    /// Whether it is from a chunk of the engine's. Its span is then the user's `#include`.
    pub is_built_in: bool,
}

impl Token {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Other text in the same place.
    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), ..*self }
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }

    /// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
    pub fn nesting(&self) -> isize {
        match self.text() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

impl PartialEq<str> for Token {
    fn eq(&self, text: &str) -> bool {
        self.text() == text
    }
}

/// The tokens of `source` without its comments or blank lines. Every line ends in a break.
pub fn tokenize(source: &Source, is_built_in: bool) -> Vec<Token> {
    let found = lexer::tokenize(source);
    let mut tokens = Vec::with_capacity(found.len() * 5 / 4);
    for (index, &lexer::Token { text, span, follows_space, line, .. }) in found.iter().enumerate() {
        let token = |text: &str| Token { text: text.into(), span, follows_space, is_built_in };
        match (text, found.get(index + 1)) {
            (_, Some(next)) if !next.starts_line => tokens.push(token(text)),
            ("\\", Some(next)) if next.line == line + 1 => tokens.push(token(CONTINUATION)),
            ("\\", _) => tokens.push(token(LINE_BREAK)),
            _ => tokens.extend([token(text), token(LINE_BREAK)]),
        }
    }
    tokens
}

/// How many tokens these count as, towards a limit.
pub fn weight(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| limits::weight(token.text())).sum()
}

/// Each line in turn, with its break.
pub fn lines(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split_inclusive(|token| token == LINE_BREAK)
}

/// The name of the directive on `line`, and what follows it up to the break.
pub fn directive(line: &[Token]) -> Option<(&str, &[Token])> {
    match line {
        [hash, name, rest @ .., _] if hash == "#" => Some((name.text(), rest)),
        _ => None,
    }
}

/// The word after `#pragma` on `line`, and what follows it.
pub fn pragma(line: &[Token]) -> Option<(&str, &[Token])> {
    match directive(line)? {
        ("pragma", [name, rest @ ..]) => Some((name.text(), rest)),
        _ => None,
    }
}

/// The tokens as one string, spaced as they were written.
pub fn spell(tokens: &[Token]) -> String {
    let spaced = |token: &'_ Token| if token.follows_space { " " } else { "" };
    let text: String = tokens.iter().flat_map(|token| [spaced(token), token.text()]).collect();
    text.trim().to_owned()
}

/// Given tokens that start with a bracket, what is between its commas, and how many tokens that
/// takes with both brackets. None if it is never closed.
pub fn bracketed(tokens: &[Token]) -> Option<(Vec<&[Token]>, usize)> {
    tokens.first().filter(|first| first.nesting() == 1)?;
    let (mut parts, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        if (depth == 0 && index > 1) || (depth == 1 && token == ",") {
            parts.push(&tokens[start..index]);
            start = index + 1;
        }
        if depth == 0 {
            return Some((parts, index + 1));
        }
    }
    None
}
