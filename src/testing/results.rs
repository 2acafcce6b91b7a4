//! The results of a run, for people and for programs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::find::display;
use super::{Check, Outcome, sharing};
use crate::diagnostic::escape_controls;
use crate::watch::Watch;
use crate::{Error, Result, Status, files};

/// What a run found. It displays as everything but the passes, and then the totals.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Results {
    /// In order of name.
    pub checks: Vec<Check>,
    /// Goldens that no test wants any more. They fail nothing.
    pub stale: Vec<PathBuf>,
    /// Files under `captures/` that are not frames, such as notes. They fail nothing.
    pub ignored: Vec<PathBuf>,
    /// The files that the tests' scenes were read from.
    #[doc(hidden)]
    pub inputs: Watch,
}

impl Results {
    /// The gravest of the checks.
    pub fn status(&self) -> Status {
        self.checks.iter().map(Check::status).max().unwrap_or(Status::Pass)
    }

    /// Whether a run that accepts would write anything.
    pub fn has_frames_to_accept(&self) -> bool {
        use Outcome::{Changed, Damaged, Missing, Obsolete, Outdated};
        self.checks
            .iter()
            .any(|check| matches!(check.outcome, Changed | Damaged | Missing | Obsolete | Outdated))
    }

    /// Deletes the stale goldens, and returns their paths. One that pixelproof did not write stays.
    pub fn prune(&mut self) -> Result<Vec<PathBuf>> {
        sharing::retain_unshared(&mut self.stale, sharing::LinkSearch::Thorough);
        let is_ours = |path: &mut PathBuf| {
            files::is_unfinished(path) || matches!(files::read_rules(path), Ok(Some(_)))
        };
        let delete = |path: PathBuf| match std::fs::remove_file(&path) {
            Ok(()) => Ok(path),
            Err(cause) => Err(Error::Write { path, cause: cause.into() }),
        };
        self.stale.extract_if(.., is_ours).map(delete).collect()
    }

    fn counts(&self) -> BTreeMap<Outcome, usize> {
        let mut counts = BTreeMap::new();
        for check in &self.checks {
            *counts.entry(check.outcome).or_default() += 1;
        }
        counts
    }

    /// One line, such as `12 checked: 11 pass, 1 changed`.
    pub fn totals(&self) -> String {
        let counts: Vec<_> =
            self.counts().iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
        let mut line = format!("{} checked", self.checks.len());
        if !counts.is_empty() {
            line += &format!(": {}", counts.join(", "));
        }
        if !self.stale.is_empty() {
            line += &format!("; {} stale", self.stale.len());
        }
        line
    }

    /// Everything, as one object.
    pub fn to_json(&self) -> Value {
        let counts = self.counts().into_iter().map(|(outcome, count)| (outcome.to_string(), count));
        json!({
            "status": self.status(), "counts": counts.collect::<Value>(),
            "checks": self.checks.iter().map(Check::to_json).collect::<Value>(),
            "stale": self.stale.iter().map(|path| display(path)).collect::<Value>(),
            "ignored": self.ignored.iter().map(|path| display(path)).collect::<Value>(),
        })
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for check in self.checks.iter().filter(|check| check.outcome != Outcome::Pass) {
            writeln!(f, "{}: {}", check.outcome, escape_controls(&check.name))?;
            for line in check.details.iter().flat_map(|detail| detail.lines()) {
                writeln!(f, "  {line}")?;
            }
        }
        for (label, paths) in [("stale", &self.stale), ("ignored", &self.ignored)] {
            for path in paths {
                writeln!(f, "{label}: {}", escape_controls(display(path)))?;
            }
        }
        f.write_str(&self.totals())
    }
}
