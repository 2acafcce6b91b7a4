//! Goes through the shaders that one file can become: its techniques, and its switches.
//!
//! All their combinations would be too many. Each switch is changed by itself, and then all are
//! turned on together, which reaches code under several.

use std::collections::VecDeque;

use super::files::{ending, open_glsl};
use super::{Finding, Kind, Linter, Severity};
use crate::cocos::{self, DiagnosticKind, Review};
use crate::material::{self, Parameter};
use crate::{Error, Result, input};

type Defines = Vec<(String, String)>;

/// The most settings of one technique's or one file's switches, and the most values of one switch.
const MOST_VARIANTS: usize = 64;
const MOST_VALUES: usize = 8;
/// The most macros that a file of GLSL may leave to its host.
const MOST_MACROS: usize = 128;

/// The findings of a variant that is not the default. If it does not compile, that is one.
fn of_variant(outcome: Result<Vec<Finding>>, changes: &[(String, String)]) -> Result<Vec<Finding>> {
    let mut findings = match outcome {
        Err(Error::Source(error)) => {
            let fix = "mend it, or remove the switch or technique if nothing uses it";
            vec![Finding::new(Kind::BrokenVariant, Severity::Warning, error, fix)]
        }
        other => other?,
    };
    for finding in &mut findings {
        let options = changes.iter().map(|(name, value)| format!("--define {name}={value}"));
        finding.options.splice(..0, options);
    }
    Ok(findings)
}

impl Linter {
    pub(super) fn input(&self, input: &str) -> Result<Vec<Finding>> {
        match ending(input).as_str() {
            "frag" | "glsl" | "vert" => self.glsl(input),
            "effect" | "mtl" => self.cocos(input),
            _ => self.scene(input::open(input, &self.overrides)?, true),
        }
    }

    /// A macro that an `#if` tests and nothing defines is a switch of the host's. In a file that has
    /// such switches, other names in capitals that nothing declares are the host's too.
    fn glsl(&self, input: &str) -> Result<Vec<Finding>> {
        let (mut findings, mut waiting) = (Vec::new(), VecDeque::from([Defines::new()]));
        let mut switches = Vec::new();
        for count in 0..MOST_VARIANTS {
            let Some(mut macros) = waiting.pop_front() else { break };
            let mut found = Vec::new();
            let material = loop {
                let outcome =
                    open_glsl(input.as_ref(), &[&self.overrides.defines, &macros[..]].concat());
                let Err(Error::Source(error)) = &outcome else { break outcome };
                let name = error.file_text().get(error.span().range()).unwrap_or_default();
                let is_switch = error.message() == format!("macro `{name}` is not defined");
                let is_constant = error.message() == format!("`{name}` is not declared")
                    && name.starts_with(|first: char| first.is_ascii_uppercase())
                    && name
                        .chars()
                        .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
                let is_hosts = is_switch || (is_constant && !macros.is_empty());
                if !is_hosts
                    || macros.len() >= MOST_MACROS
                    || macros.iter().any(|(known, _)| known == name)
                {
                    break outcome;
                }
                if is_switch && !switches.iter().any(|known| known == name) {
                    switches.push(name.to_owned());
                    found.push(macros.len());
                }
                macros.push((name.to_owned(), "0".to_owned()));
            };
            for index in found {
                let mut flipped = macros.clone();
                flipped[index].1 = "1".to_owned();
                waiting.push_back(flipped);
            }
            let outcome =
                material.and_then(|material| self.material(material, |_| false, count == 0));
            let outcome = if count == 0 { Ok(outcome?) } else { outcome };
            findings.extend(of_variant(outcome, &macros)?);
        }
        Ok(findings)
    }

    fn cocos(&self, input: &str) -> Result<Vec<Finding>> {
        let review = Review::open(input.as_ref(), &self.overrides.defines)?;
        let lint = |changes: &[(String, String)]| -> Result<_> {
            let defines = [&self.overrides.defines, changes].concat();
            let mut material = cocos::open(input, &defines)?;
            let mut findings =
                self.material(material.clone(), |name| review.states(name), changes.is_empty())?;
            self.overrides.apply(&mut material)?;
            findings.extend(report_diagnostics(&review.get_pass_diagnostics(&material)));
            findings.extend(report_diagnostics(&review.on_webgl_1(&defines)?));
            Ok(findings)
        };
        let mut findings = report_diagnostics(review.diagnostics());
        findings.extend(lint(&[])?);

        let is_fixed = |name: &str| self.overrides.defines.iter().any(|(fixed, _)| fixed == name);
        for (technique, switches) in review.techniques(&self.overrides.defines)? {
            // The engine sets its own switches, and a sprite turns its texture on.
            let is_free = |switch: &&Parameter| {
                let is_on_for_good = switch.name == "USE_TEXTURE" && switch.default == [1.0];
                !is_fixed(&switch.name) && !switch.name.starts_with("CC_") && !is_on_for_good
            };
            let free: Vec<_> = switches.iter().filter(is_free).collect();
            let singles =
                free.iter().flat_map(|switch| other_values(switch)).map(|change| vec![change]);
            let base = technique.is_some().then(Vec::new);
            for changes in base.into_iter().chain(singles).take(MOST_VARIANTS) {
                let changes = [technique.as_slice(), &changes].concat();
                findings.extend(of_variant(lint(&changes), &changes)?);
            }
            let off = free
                .iter()
                .filter(|switch| switch.kind == material::Kind::Switch && switch.default == [0.0]);
            let all_on: Defines = off.flat_map(|switch| other_values(switch)).collect();
            let changes = [technique.as_slice(), &all_on].concat();
            // Switches may exclude each other, so it is no fault if this one does not compile.
            if all_on.len() > 1
                && let outcome @ Ok(_) = lint(&changes)
            {
                findings.extend(of_variant(outcome, &changes)?);
            }
        }
        Ok(findings)
    }
}

fn other_values(switch: &Parameter) -> impl Iterator<Item = (String, String)> {
    let count = if let material::Kind::Choice(options) = &switch.kind { options.len() } else { 2 };
    let values = (0..count).map(|index| [index as f64]).filter(|value| switch.default != value);
    values.take(MOST_VALUES).map(|value| (switch.name.clone(), switch.format(&value)))
}

/// Returns the findings among `diagnostics`, and logs the rest as warnings.
fn report_diagnostics(diagnostics: &[cocos::CocosDiagnostic]) -> Vec<Finding> {
    let (mut findings, mut warnings) = (Vec::new(), Vec::new());
    for diagnostic in diagnostics {
        let (kind, severity) = match diagnostic.kind {
            DiagnosticKind::Unused => (Kind::UnusedProperty, Severity::Warning),
            DiagnosticKind::Misspelt => (Kind::Misspelt, Severity::Warning),
            DiagnosticKind::Creator3 => (Kind::Creator3, Severity::Error),
            DiagnosticKind::WebGl1 => (Kind::WebGl1, Severity::Warning),
            DiagnosticKind::Ignored => {
                warnings.push(diagnostic.to_warning());
                continue;
            }
        };
        findings.push(Finding::new(kind, severity, diagnostic.report.clone(), &diagnostic.fix));
    }
    input::log_warnings(&warnings);
    findings
}
