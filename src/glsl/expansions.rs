//! Remembers where macros were used, so that an error there can show the definition too.

use crate::diagnostic::{Diagnostic, SourceMap, Span};

/// Where macros were used, each with the body of its definition.
#[derive(Default)]
pub struct Expansions(Vec<(Span, Span)>);

impl Expansions {
    pub fn add(&mut self, used_at: Span, definition: Span) {
        self.0.push((used_at, definition));
    }

    /// Shows the macro's definition too, if `error` points at a use of one.
    pub fn explain(&self, sources: &SourceMap, error: Diagnostic) -> Diagnostic {
        match self.0.iter().find(|(used_at, _)| *used_at == error.span()) {
            Some(&(_, definition)) => error.also(sources, definition, "expanded from this macro"),
            None => error,
        }
    }
}
