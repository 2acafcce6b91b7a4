//! A diagnostic that does not stop an effect from being drawn.

use crate::diagnostic::{Diagnostic, SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    Unused,
    Misspelt,
    Creator3,
    WebGl1,
    /// Input that the frame does not reflect, or an assumption. It is never a lint finding.
    Ignored,
}

#[derive(Clone)]
pub struct CocosDiagnostic {
    pub kind: DiagnosticKind,
    pub report: Diagnostic,
    pub fix: String,
}

impl CocosDiagnostic {
    /// A diagnostic of the kind [`DiagnosticKind::Ignored`].
    pub fn new(sources: &SourceMap, span: Span, message: String, fix: &str) -> Self {
        let report = sources.warning(span, message);
        Self { kind: DiagnosticKind::Ignored, report, fix: fix.to_owned() }
    }

    /// A diagnostic on a second definition of `what`, at `span`, which replaces the one at `first`.
    pub fn from_duplicate(sources: &SourceMap, subject: &str, first: Span, span: Span) -> Self {
        let message = format!("{subject} is defined more than once; the last definition is used");
        let diagnostic = Self::new(sources, span, message, "remove or rename one definition");
        Self { report: diagnostic.report.also(sources, first, "this one is ignored"), ..diagnostic }
    }

    pub fn to_warning(&self) -> Diagnostic {
        self.report.clone().help(&self.fix)
    }
}
