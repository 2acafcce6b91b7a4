//! Walks a list of tokens for a recursive-descent parser, and words its "expected" errors.

use super::lexer::{Token, TokenKind};
use super::{Result, limits};
use crate::diagnostic::{Diagnostic, SourceMap, Span};

pub struct Cursor<'t, 'a> {
    pub sources: &'t SourceMap,
    rest: &'t [Token<'a>],
    /// The span of the token last taken.
    pub previous: Span,
    depth: usize,
}

impl<'t, 'a> Cursor<'t, 'a> {
    /// `origin` is where errors point if there are no tokens at all.
    pub fn new(sources: &'t SourceMap, tokens: &'t [Token<'a>], origin: Span) -> Self {
        Self { sources, rest: tokens, previous: origin, depth: 0 }
    }

    /// The tokens not yet taken.
    pub fn rest(&self) -> &'t [Token<'a>] {
        self.rest
    }

    pub fn peek(&self) -> Token<'a> {
        self.rest.first().copied().unwrap_or_else(|| Token::end_after(self.previous))
    }

    /// Whether the next token is spelt `text`.
    pub fn is_at(&self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.text == text)
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        self.previous = token.span;
        token
    }

    /// Takes the next token if it is spelt `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        if is_there {
            self.advance();
        }
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        let error = self.expected(&format!("`{text}`"));
        let next = self.peek();
        // A forgotten semicolon belongs to the line before the token that gives it away.
        if text == ";" && next.starts_line && !matches!(next.kind, TokenKind::Invalid(_)) {
            return Err(self
                .sources
                .error(Token::end_after(self.previous).span, error.message())
                .label("add `;` here")
                .also(self.sources, next.span, "unexpected"));
        }
        Err(error)
    }

    /// The error for finding the next token in place of `wanted`.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = self.peek();
        let message = match found.kind {
            TokenKind::Invalid(reason) => reason.to_owned(),
            TokenKind::End => format!("expected {wanted}, but nothing follows"),
            _ => format!("expected {wanted}, found `{}`", found.text),
        };
        self.sources.error(found.span, message)
    }

    /// Counts a level of recursion, until the matching [`leave`](Self::leave).
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        self.check_nesting(0)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Fails unless a tree `height` levels tall fits below the present level.
    pub fn check_nesting(&self, height: usize) -> Result<()> {
        if self.depth + height > limits::NESTING {
            let message = format!("this is nested more than {} levels deep", limits::NESTING);
            return Err(self.sources.error(self.previous, message));
        }
        Ok(())
    }
}
