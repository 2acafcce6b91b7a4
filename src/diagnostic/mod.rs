//! Errors that point into the user's own files, drawn the way rustc draws them.
//!
//! Shaders, effects and scenes all report through this module, so their errors look alike.

mod escape;
mod source;
mod spelling;

use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};

pub use self::escape::escape_controls;
use self::source::SourceFile;
pub use self::source::{Location, SourceMap, Span};
pub use self::spelling::closest;

impl SourceMap {
    /// Starts an error that points at `span`.
    pub fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Report {
            is_warning: false,
            code: None,
            message: message.into(),
            primary: self.label(span, String::new()),
            secondary: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
        }))
    }

    /// Starts a warning that points at `span`.
    pub fn warning(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        let mut warning = self.error(span, message);
        warning.0.is_warning = true;
        warning
    }

    fn label(&self, span: Span, text: String) -> Label {
        Label { file: Arc::clone(self.file(span)), span, text }
    }
}

#[derive(Clone, PartialEq, Eq)]
struct Label {
    file: Arc<SourceFile>,
    span: Span,
    text: String,
}

#[derive(Clone, PartialEq, Eq)]
struct Report {
    is_warning: bool,
    code: Option<&'static str>,
    message: String,
    primary: Label,
    secondary: Vec<Label>,
    notes: Vec<String>,
    help: Vec<String>,
}

/// A message about a place in a file. It holds the text that it quotes, and is one pointer wide.
///
/// `Display` gives the whole report, starting with `error:` or `warning:`.
///
/// ```
/// let mut sources = pixelproof::diagnostic::SourceMap::default();
/// let file = sources.add("scene.toml", "size = 4\ncolour = 1\n");
/// let error = sources.error(file.slice(9..15), "unknown key").suggest("colour", ["color"]);
/// assert_eq!(error.location().line, 2);
/// assert!(error.to_string().contains("did you mean `color`?"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic(Box<Report>);

impl Diagnostic {
    /// Writes `text` under the place that the diagnostic points at.
    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.0.primary.text = text.into();
        self
    }

    /// Marks a second place, which may be in another file.
    pub fn also(mut self, sources: &SourceMap, span: Span, text: impl Into<String>) -> Self {
        self.0.secondary.push(sources.label(span, text.into()));
        self
    }

    /// Adds a fact that explains the message.
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.notes.push(escape_controls(text.into()));
        self
    }

    /// Adds something that the user can do about it.
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help.push(escape_controls(text.into()));
        self
    }

    /// Asks "did you mean", if one of `known` is close to the unknown `name`.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, known) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Gives it a level, and a name that is shown beside that, as in `warning[unset]`.
    pub(crate) fn coded(mut self, code: &'static str, is_warning: bool) -> Self {
        (self.0.code, self.0.is_warning) = (Some(code), is_warning);
        self
    }

    /// The whole of the file that it points into.
    pub(crate) fn file_text(&self) -> &str {
        &self.0.primary.file.text
    }

    /// The headline, without the quoted source.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes pointed at.
    pub fn span(&self) -> Span {
        self.0.primary.span
    }

    /// The file, line and column pointed at.
    pub fn location(&self) -> Location<'_> {
        self.0.primary.file.locate(self.0.primary.span)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = &*self.0;
        let mut labels = vec![(AnnotationKind::Primary, &report.primary)];
        labels.extend(report.secondary.iter().map(|label| (AnnotationKind::Context, label)));
        labels.sort_by_key(|(_, label)| {
            (label.span.file != report.primary.span.file, label.span.file)
        });
        let snippets = labels.chunk_by(|a, b| a.1.span.file == b.1.span.file).map(|in_file| {
            let file = &in_file[0].1.file;
            let marks = in_file.iter().map(|(kind, label)| {
                let text = Some(escape_controls(&label.text)).filter(|text| !text.is_empty());
                kind.span(file.whole_characters(label.span)).label(text)
            });
            Snippet::source(&file.text).path(escape_controls(&file.name)).annotations(marks)
        });
        let level = if report.is_warning { Level::WARNING } else { Level::ERROR };
        let title = report
            .code
            .into_iter()
            .fold(level.primary_title(escape_controls(&report.message)), Title::id);
        let group = Group::with_title(title)
            .elements(snippets)
            .elements(report.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(report.help.iter().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// Shows the report, so that `unwrap` and `main() -> Result` stay readable.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_quotes_every_file_that_it_marks() {
        let mut sources = SourceMap::default();
        let chunk = sources.add("light.chunk", "float glow;\n");
        let shader = sources.add("main.frag", "// one\nint glow;\n");
        let error = sources
            .error(shader.slice(11..15), "`glow` is declared twice")
            .label("again here")
            .also(&sources, chunk.slice(6..10), "first here")
            .help("rename one");
        let expected = "\
error: `glow` is declared twice
 --> main.frag:2:5
  |
2 | int glow;
  |     ^^^^ again here
  |
 ::: light.chunk:1:7
  |
1 | float glow;
  |       ---- first here
  |
  = help: rename one";
        assert_eq!(error.to_string(), expected);
    }

    #[test]
    fn any_byte_range_can_be_reported() {
        let text = "\u{feff}a\t颜色\r\n\r\nb";
        let mut sources = SourceMap::default();
        let file = sources.add("x", text);
        for start in 0..text.len() + 2 {
            for end in 0..text.len() + 2 {
                assert!(sources.error(file.slice(start..end), "x").to_string().contains("--> x:"));
            }
        }
        assert_eq!(sources.locate(file.slice(5..6)).to_string(), "x:1:4");
        let error = sources.error(file.slice(0..1), "x").help("\x1b[31m").to_string();
        assert!(error.contains("x:1:1") && !error.contains('\x1b'), "{error}");
        assert_eq!(sources.locate(file.slice(12..13)).to_string(), "x:3:1");
    }
}
