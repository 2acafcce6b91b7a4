//! The parser: recursive descent from tokens to the [`ast`], stopping at the first error.
//!
//! It needs no table of type names, since two words in a row can only start a declaration.

pub mod ast;
mod declarations;
mod expressions;
mod keywords;
mod statements;

use super::Result;
use super::cursor::Cursor;
use super::lexer::{Token, TokenKind};
use super::types::Type;
use super::version::{NEEDS_300, Version};
use crate::diagnostic::{SourceMap, Span};

/// Parses a whole stage. `origin` is where errors point if it is empty.
pub fn parse<'a>(
    sources: &SourceMap,
    tokens: &[Token<'a>],
    version: Version,
    origin: Span,
) -> Result<Vec<ast::Item<'a>>> {
    let mut parser = Parser { cursor: Cursor::new(sources, tokens, origin), version };
    let mut items = Vec::new();
    while !parser.cursor.rest().is_empty() {
        // Drivers forgive a stray semicolon, as after a function or a macro.
        if !parser.cursor.eat(";") {
            items.push(parser.item()?);
        }
    }
    Ok(items)
}

struct Parser<'t, 'a> {
    cursor: Cursor<'t, 'a>,
    version: Version,
}

impl<'a> Parser<'_, 'a> {
    /// Takes a name that the shader is free to declare.
    fn name(&mut self) -> Result<Token<'a>> {
        if Type::named(self.cursor.peek().text, self.version).is_some() {
            return Err(self.cursor.expected("a name"));
        }
        self.name_or_type("a name")
    }

    fn name_or_type(&mut self, wanted: &str) -> Result<Token<'a>> {
        let token = self.cursor.peek();
        if token.kind != TokenKind::Word || keywords::is_keyword(token.text, self.version) {
            return Err(self.cursor.expected(wanted));
        }
        if keywords::is_reserved(token.text, self.version) {
            let message = format!("`{}` is a reserved word in {}", token.text, self.version);
            let error = self.cursor.sources.error(token.span, message);
            let is_used_later = keywords::is_keyword(token.text, Version::Es300);
            return Err(if is_used_later { error.help(NEEDS_300) } else { error });
        }
        Ok(self.cursor.advance())
    }

    /// Refuses `feature` in GLSL ES 1.00.
    fn require_300(&self, span: Span, feature: &str) -> Result<()> {
        self.version.require_300(self.cursor.sources, span, feature)
    }

    /// Parses `item, item` up to and including a closing parenthesis. `void` is an empty list.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if let [Token { text: "void", .. }, Token { text: ")", .. }, ..] = self.cursor.rest() {
            self.cursor.advance();
        }
        let mut items = Vec::new();
        while !self.cursor.eat(")") {
            if !items.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Runs a parser that may recurse, one level further down.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor.enter()?;
        let result = parse(self);
        self.cursor.leave();
        result
    }

    /// The token after `word` or `word[...]`, which tells a declaration or a constructor from an
    /// expression.
    fn after_type(&self) -> Option<&Token<'a>> {
        let [Token { kind: TokenKind::Word, .. }, rest @ ..] = self.cursor.rest() else {
            return None;
        };
        if rest.first()?.text != "[" {
            return rest.first();
        }
        let mut depth = 0;
        let close = rest.iter().position(|token| {
            depth += i32::from(token.text == "[") - i32::from(token.text == "]");
            depth == 0
        })?;
        rest.get(close + 1)
    }
}
