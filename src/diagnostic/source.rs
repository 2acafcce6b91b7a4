//! The texts of the user's files, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A range of bytes in one file of a [`SourceMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub(super) file: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes covered, counted from the start of the file.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// A part of this span. `part` counts from the span's start, and is cut to fit.
    pub fn slice(self, part: Range<usize>) -> Self {
        let place = |offset: usize| self.start + offset.min(self.range().len()) as u32;
        Self { file: self.file, start: place(part.start), end: place(part.end.max(part.start)) }
    }

    /// Whether all of `other` is inside this span.
    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// The smallest span that covers both, or this one if `other` is in another file.
    pub fn to(self, other: Self) -> Self {
        if self.file != other.file {
            return self;
        }
        Self { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// A place in a file, as an editor counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The name that the file was added under.
    pub file: &'a str,
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", super::escape_controls(self.file), self.line, self.column)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct SourceFile {
    pub name: String,
    pub text: String,
    /// Where each line but the first starts. With these two, finding a place needs no scan.
    line_starts: Vec<usize>,
    is_ascii: bool,
}

impl SourceFile {
    fn new(name: String, text: String) -> Self {
        let line_starts = text.match_indices('\n').map(|(end, _)| end + 1).collect();
        Self { name, is_ascii: text.is_ascii(), text, line_starts }
    }

    /// The line that `span` starts on, from 0, and the bytes of that line before it.
    fn line_so_far(&self, span: Span) -> (usize, Range<usize>) {
        let start = self.whole_characters(span).start;
        let line = self.line_starts.partition_point(|&first| first <= start);
        (line, line.checked_sub(1).map_or(0, |earlier| self.line_starts[earlier])..start)
    }

    pub fn locate(&self, span: Span) -> Location<'_> {
        let (line, before) = self.line_so_far(span);
        let before = &self.text[before];
        let column = if self.is_ascii { before.len() } else { before.chars().count() };
        Location { file: &self.name, line: line + 1, column: column + 1 }
    }

    /// Parsers may point at a single byte of a longer character.
    pub fn whole_characters(&self, span: Span) -> Range<usize> {
        let Range { mut start, mut end } = span.range();
        while !self.text.is_char_boundary(start) {
            start -= 1;
        }
        end = (end..self.text.len())
            .find(|&end| self.text.is_char_boundary(end))
            .unwrap_or(self.text.len());
        start..end
    }
}

/// The texts that spans point into. Clones share the texts.
///
/// A span is meaningful only with the map that issued it, or with a later clone of that map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    files: Vec<Arc<SourceFile>>,
}

impl SourceMap {
    /// Adds a file, and returns the span of its whole text (or of its first 4 GiB). The text is
    /// stored without a BOM, and with LF for each CR that ends a line by itself.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> Span {
        let file =
            SourceFile::new(name.into(), crate::text::decode_bytes(text.into().as_bytes()).0);
        let end = u32::try_from(file.text.len()).unwrap_or(u32::MAX);
        self.files.push(Arc::new(file));
        Span { file: self.files.len() as u32 - 1, start: 0, end }
    }

    /// The text that `span` covers.
    pub fn text(&self, span: Span) -> &str {
        let file = self.file(span);
        &file.text[file.whole_characters(span)]
    }

    /// The file of `span`, cut where the line that it starts on begins.
    pub(crate) fn split_at_line(&self, span: Span) -> (&str, &str) {
        let file = self.file(span);
        file.text.split_at(file.line_so_far(span).1.start)
    }

    /// Where `span` starts.
    pub fn locate(&self, span: Span) -> Location<'_> {
        self.file(span).locate(span)
    }

    /// The name and the text of each file.
    pub(crate) fn iterate_files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (&*file.name, &*file.text))
    }

    pub(super) fn file(&self, span: Span) -> &Arc<SourceFile> {
        &self.files[span.file as usize]
    }
}
