//! Results as JUnit XML, which CI services show test by test.

use std::io::Write;
use std::path::Path;

use super::{Check, Results};
use crate::markup::escape;
use crate::{Result, Status, files};

impl Results {
    /// Writes one case for each check. An inconclusive one is a failure, since it is no pass.
    pub fn write_junit(&self, path: impl AsRef<Path>) -> Result<()> {
        let count = |tag| self.checks.iter().filter(|check| element(check) == tag).count();
        let seconds: f64 = self.checks.iter().map(|check| check.duration.as_secs_f64()).sum();
        let (tests, failures, errors) = (self.checks.len(), count("failure"), count("error"));
        let totals = format!(
            r#"name="pixelproof" tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#
        );
        files::write_whole(path, |file| {
            writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(file, "<testsuites {totals}>\n  <testsuite {totals}>")?;
            self.checks.iter().try_for_each(|check| write_case(file, check))?;
            Ok(writeln!(file, "  </testsuite>\n</testsuites>")?)
        })
    }
}

/// The element that holds a check's details.
fn element(check: &Check) -> &'static str {
    match check.status() {
        Status::Pass => "system-out",
        Status::Inconclusive | Status::Mismatch => "failure",
        Status::Failed => "error",
    }
}

fn write_case(file: &mut dyn Write, check: &Check) -> std::io::Result<()> {
    let (folder, name) = check.name.rsplit_once('/').unwrap_or((".", &check.name));
    let (folder, name, seconds) = (escape(folder), escape(name), check.duration.as_secs_f64());
    write!(file, r#"    <testcase classname="{folder}" name="{name}" time="{seconds:.3}">"#)?;
    let details = escape(&check.details.join("\n"));
    if let Some(first) = details.lines().next() {
        let (tag, outcome) = (element(check), check.outcome);
        write!(file, "<{tag}")?;
        if check.status() != Status::Pass {
            write!(file, r#" type="{outcome}" message="{outcome}: {first}""#)?;
        }
        write!(file, ">{details}</{tag}>")?;
    }
    writeln!(file, "</testcase>")
}
