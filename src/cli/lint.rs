//! `pixelproof lint`

use std::path::Path;

use clap::{Args, ValueHint};
use pixelproof::lint::{self, Finding, Kind, Linter, Severity};
use pixelproof::{Error, Result};
use rayon::prelude::*;
use serde_json::json;

use crate::options::{Machine, Setup};
use crate::report::{Report, Status};

const EXAMPLES: &str = "\
Examples:
  pixelproof lint assets
  pixelproof lint glow.effect --set radius=0 --fail-on error";

#[derive(Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("size", |size| size.help("The size of the frame [default: 128 on the longer side]")),
    mut_arg("time", |time| time.help("The time, in seconds [default: several]"))
)]
pub struct Lint {
    /// A folder to search, a GLSL or Cocos file, a scene .toml, or a built-in effect's name
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    inputs: Vec<String>,
    /// Leave out findings of these kinds, such as unstable-hash
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    allow: Vec<Kind>,
    /// The least severity that makes the exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value = "warning")]
    fail_on: Severity,
    /// Print workflow commands, which GitHub Actions shows beside the lines
    #[arg(long)]
    github: bool,
    #[command(flatten)]
    setup: Setup,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Lint {
    fn files(&self) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for input in &self.inputs {
            if !Path::new(input).is_dir() {
                files.push(input.clone());
                continue;
            }
            let found = lint::files_in(input.as_ref())?;
            if found.is_empty() {
                return Err(Error::Invalid(format!("{input} holds no shader, effect or scene")));
            }
            files.extend(found.iter().map(|path| path.display().to_string()));
        }
        Ok(files)
    }

    /// Goes on past an input that fails, and ends with the worst status.
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let (overrides, files) = (self.setup.overrides(), self.files()?);
        let linter = Linter { overrides, time: self.setup.time, simd: machine.simd };
        let outcomes: Vec<_> = files.par_iter().map(|file| linter.check(file)).collect();
        let (mut findings, mut failures, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for (file, outcome) in files.iter().zip(outcomes) {
            match outcome {
                Ok(found) => findings.extend(found),
                Err(error) => {
                    let error = match error {
                        Error::Invalid(cause) => Error::Invalid(format!("{file}: {cause}")),
                        placed => placed,
                    };
                    blocks.extend(self.github.then(|| Finding::failure_to_github(&error)));
                    let mut failure = Report::failed(&error).json;
                    failure["file"] = file.as_str().into();
                    failures.push(failure);
                }
            }
        }
        let mut findings = lint::tidy(findings);
        findings.retain(|finding| !self.allow.iter().any(|kind| kind.covers(finding.kind)));

        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        let (warnings, linted) = (findings.len() - errors, files.len() - failures.len());
        let mut totals = format!(
            "{} and {} in {}",
            counted(errors, "error"),
            counted(warnings, "warning"),
            counted(linted, "file")
        );
        if !failures.is_empty() {
            totals += &format!("; {} could not be linted", failures.len());
        }
        let show = |finding: &Finding| {
            if self.github { finding.to_github() } else { format!("{finding}\n") }
        };
        blocks.extend(findings.iter().map(show).chain([totals]));
        let status = match findings.iter().any(|finding| finding.severity >= self.fail_on) {
            _ if !failures.is_empty() => Status::Failed,
            true => Status::Mismatch,
            false => Status::Pass,
        };
        let findings: Vec<_> = findings.iter().map(Finding::to_json).collect();
        let mut json = json!({ "findings": findings, "files": linted, "failures": failures });
        if let Some(first) = failures.first() {
            json["error"] = first["error"].clone();
        }
        Ok(Report { status, text: blocks.join("\n"), json })
    }
}
