//! The text of one stage, assembled from pieces that each remember where they came from.
//!
//! A driver is given exactly this text. Our own errors go through the pieces, back to the files.

use std::ops::Range;

use crate::diagnostic::{SourceMap, Span};

#[derive(Clone, Copy, Debug)]
struct Piece {
    /// Where the piece starts in the assembled text.
    offset: usize,
    origin: Span,
    /// Whether the piece is the text of `origin`, byte for byte.
    is_verbatim: bool,
}

/// The GLSL of one stage.
#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    /// Never empty, and in order of offset.
    pieces: Vec<Piece>,
    /// Whether its host sets variables with no initializer to zero, as WebGL does.
    pub(super) zeroes_variables: bool,
}

impl Source {
    /// A source with no text yet. Errors about the stage as a whole point at `origin`.
    pub fn empty(origin: Span) -> Self {
        let pieces = vec![Piece { offset: 0, origin: origin.slice(0..0), is_verbatim: false }];
        Self { text: String::new(), pieces, zeroes_variables: false }
    }

    /// The text of `span`, as it is.
    pub fn verbatim(sources: &SourceMap, span: Span) -> Self {
        let mut source = Self::empty(span);
        source.push(sources, span);
        source
    }

    /// Appends the text of `span`.
    pub fn push(&mut self, sources: &SourceMap, span: Span) {
        self.pieces.push(Piece { offset: self.text.len(), origin: span, is_verbatim: true });
        self.text.push_str(sources.text(span));
    }

    /// Appends text that is in no file. Errors in it point at `origin`.
    pub fn push_generated(&mut self, text: &str, origin: Span) {
        self.pieces.push(Piece { offset: self.text.len(), origin, is_verbatim: false });
        self.text.push_str(text);
    }

    /// The assembled text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where errors about the stage as a whole point.
    pub(crate) fn origin(&self) -> Span {
        self.pieces[0].origin
    }

    /// Where a range of the assembled text came from.
    pub(crate) fn span(&self, range: Range<usize>) -> Span {
        let piece = self.pieces[self.piece_at(range.start)];
        if piece.is_verbatim {
            piece.origin.slice(range.start - piece.offset..range.end - piece.offset)
        } else {
            piece.origin
        }
    }

    /// The same source with each line that ends in a backslash joined to the next. The line breaks
    /// move to the end of the joined line, so later lines keep their numbers.
    pub(crate) fn join_continued_lines(&self) -> Self {
        let mut joined = Self::empty(self.origin());
        let (mut copied, mut offset, mut owed_breaks) = (0, 0, 0);
        for line in self.text.split_inclusive('\n') {
            let end = offset + line.len();
            let continued = line.strip_suffix("\\\n").or_else(|| line.strip_suffix("\\\r\n"));
            if let Some(kept) = continued {
                joined.copy_from(self, copied..offset + kept.len());
                copied = end;
                owed_breaks += 1;
            } else if owed_breaks > 0 {
                joined.copy_from(self, copied..end);
                joined.push_generated(&"\n".repeat(owed_breaks), self.span(end..end));
                (copied, owed_breaks) = (end, 0);
            }
            offset = end;
        }
        joined.copy_from(self, copied..offset);
        joined
    }

    fn copy_from(&mut self, other: &Self, range: Range<usize>) {
        let overlapping = &other.pieces[other.piece_at(range.start)..];
        for piece in overlapping.iter().take_while(|piece| piece.offset < range.end) {
            let start = piece.offset.max(range.start);
            let origin = if piece.is_verbatim {
                piece.origin.slice(start - piece.offset..usize::MAX)
            } else {
                piece.origin
            };
            let offset = self.text.len() + start - range.start;
            self.pieces.push(Piece { offset, origin, ..*piece });
        }
        self.text.push_str(&other.text[range]);
    }

    fn piece_at(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.offset <= offset) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_text_still_points_at_its_files() {
        let mut sources = SourceMap::default();
        let first = sources.add("first", "\u{feff}one \\\r\ntwo\n");
        let second = sources.add("second", "three\n");
        let mut source = Source::verbatim(&sources, first);
        source.push_generated("made up\n", first.slice(0..3));
        source.push(&sources, second);

        let joined = source.join_continued_lines();
        assert_eq!(joined.text(), "one two\n\nmade up\nthree\n");
        let place = |word: &str| {
            let start = joined.text().find(word).unwrap();
            sources.locate(joined.span(start..start + word.len())).to_string()
        };
        assert_eq!(
            ["one", "two", "up", "three"].map(place),
            ["first:1:1", "first:2:1", "first:1:1", "second:1:1"]
        );
    }
}
