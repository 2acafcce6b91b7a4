//! The result for one stored frame.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::diagnostic::escape_controls;
use crate::oracle::Verdict;
use crate::web::{Entry, Evidence};
use crate::{Error, Status};

/// What became of one stored frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Outcome {
    /// A golden has the same bytes, or a captured frame is a correct drawing.
    Pass,
    /// A golden is from older rendering rules, and still a correct drawing.
    Outdated,
    /// The golden was written, as asked.
    Accepted,
    /// A stored frame proves too little: few of its pixels could be judged, or it shows nothing.
    Inconclusive,
    /// There is no golden.
    Missing,
    /// The golden differs, and no change of the rendering rules accounts for that.
    Changed,
    /// The golden is from older rendering rules that drew this input differently, and is no longer a
    /// correct drawing.
    Obsolete,
    /// A captured frame is not a correct drawing.
    Mismatch,
    /// The golden cannot be read.
    Damaged,
    /// The scene cannot be drawn, or some other file cannot be read or written.
    Error,
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Pass | Outcome::Outdated | Outcome::Accepted => Self::Pass,
            Outcome::Inconclusive => Self::Inconclusive,
            Outcome::Missing | Outcome::Changed | Outcome::Obsolete | Outcome::Mismatch => {
                Self::Mismatch
            }
            Outcome::Damaged | Outcome::Error => Self::Failed,
        }
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Mismatch => Self::Mismatch,
            Verdict::Inconclusive => Self::Inconclusive,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One golden or captured frame, held against its scene.
#[derive(Clone, Debug)]
pub struct Check {
    /// For a golden, the test and the time, as in `shaders/fire.frag@0.5`; else the frame's path.
    pub name: String,
    /// The stored frame.
    pub file: PathBuf,
    /// How it went.
    pub outcome: Outcome,
    /// What was found, one fact each.
    pub details: Vec<String>,
    /// How long it took.
    pub duration: Duration,
    /// The oracle's findings, if it was asked.
    pub(super) judgement: Option<Value>,
    pub(super) evidence: Option<Evidence>,
    /// Whether this is a golden whose exact frame is one color.
    pub(super) is_flat: bool,
}

impl Check {
    pub(super) fn new(name: &str, file: &Path) -> Self {
        let (name, file, outcome) = (name.to_owned(), file.to_owned(), Outcome::Pass);
        let (details, duration, judgement, evidence) = Default::default();
        Self { name, file, outcome, details, duration, judgement, evidence, is_flat: false }
    }

    pub(super) fn found(&mut self, outcome: Outcome, detail: impl fmt::Display) {
        self.outcome = outcome;
        self.details.push(escape_controls(detail));
    }

    pub(super) fn failed(mut self, error: &Error) -> Self {
        self.outcome = Outcome::Error;
        // It escapes the names in it, and may have several lines.
        self.details.push(error.to_string());
        self
    }

    /// What it means for the run.
    pub fn status(&self) -> Status {
        self.outcome.into()
    }

    pub(super) fn to_json(&self) -> Value {
        json!({
            "name": self.name, "file": self.file.display().to_string(),
            "outcome": self.outcome.to_string(), "status": self.status(),
            "details": self.details, "judgement": self.judgement,
        })
    }
}

impl From<Check> for Entry {
    fn from(Check { name, outcome, details, evidence, .. }: Check) -> Self {
        Self {
            title: name,
            status: outcome.into(),
            outcome: outcome.to_string(),
            details,
            evidence,
        }
    }
}
