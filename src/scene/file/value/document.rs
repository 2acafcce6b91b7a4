//! A TOML file with its name, for errors to point into.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::{Result, memory};

/// The text of a scene, a profile or the settings of tests.
pub(crate) struct Document {
    sources: SourceMap,
    whole: Span,
}

impl Document {
    pub fn new(name: &str, text: String) -> Self {
        let mut sources = SourceMap::default();
        Self { whole: sources.add(name, text), sources }
    }

    pub fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        /// What the parser keeps for each of these marks, at most.
        const COSTS: [(u8, usize); 6] =
            [(b'\n', 50), (b',', 200), (b'=', 400), (b'[', 400), (b'{', 400), (b'.', 200)];
        let text = self.sources.text(self.whole);
        memory::claim(memory::to_parse(text.as_bytes(), &COSTS), "this file")
            .map_err(|error| self.error(0..0, error.to_string()))?;
        let table = DeTable::parse(text).map_err(|error| {
            let message = match error.message() {
                deep if deep.contains("recursion") => "tables or lists are nested over 80 deep",
                message => message,
            };
            self.error(error.span().unwrap_or(0..0), message)
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    pub(super) fn text(&self, place: Range<usize>) -> &str {
        self.sources.text(self.whole.slice(place))
    }

    pub(super) fn get_file_name(&self) -> &str {
        self.sources.locate(self.whole.slice(0..0)).file
    }

    pub(super) fn get_line(&self, offset: usize) -> usize {
        self.sources.locate(self.whole.slice(offset..offset)).line
    }

    pub(super) fn error(&self, place: Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.sources.error(self.whole.slice(place), message)
    }
}
