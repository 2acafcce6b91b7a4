//! `pixelproof verify`, and the choice of driver that `capture` shares with it.

use clap::{Args, ValueHint};
use pixelproof::Result;
use pixelproof::gl::Driver;
use pixelproof::watch::Watch;
use pixelproof::web::Entry;
use serde_json::json;

use crate::diff::{Judging, report};
use crate::options::{INPUT_HELP, Machine, Setup};
use crate::report::{Report, Status};

#[derive(Args)]
pub struct Choice {
    /// Use the driver whose name contains this, such as `llvmpipe` [default: the first, GPUs first]
    #[arg(long, value_name = "TEXT")]
    driver: Option<String>,
}

impl Choice {
    pub fn open(&self) -> Result<Driver> {
        self.driver.as_deref().map_or_else(Driver::open, Driver::named)
    }
}

const EXAMPLES: &str = "\
Examples:
  pixelproof verify ring shield --time 1
  pixelproof verify glow.effect --define USE_RIM=1 --report report.html";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    #[arg(required = true, help = INPUT_HELP, value_hint = ValueHint::FilePath)]
    inputs: Vec<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    setup: Setup,
}

impl Verify {
    /// Goes on past an input that fails, and ends with the worst status.
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let oracle = self.judging.oracle(machine)?;
        let (mut driver, time) = (self.choice.open()?, self.setup.seconds());
        let mut verify = |input: &str| -> Result<_> {
            let scene = self.setup.open(input)?;
            let frame = driver.capture(&scene, time)?;
            let judgement = oracle.diagnose(&scene, time, &frame)?;
            let entry = self.judging.entry(input, &scene, time, &frame, &judgement, machine)?;
            Ok((report(input, time, &frame, &judgement), entry))
        };
        let results = self.inputs.iter().map(|input| {
            verify(input).unwrap_or_else(|error| {
                (Report::failed(&error), Some(Entry::failed(input, &error)))
            })
        });
        let ((reports, entries), read) = Watch::during(|| results.collect::<(Vec<_>, Vec<_>)>());
        read.protect(&self.judging.report)?;
        self.judging.write_report("", entries.into_iter().flatten())?;

        let worst = reports.iter().max_by_key(|report| report.status);
        // The top level repeats the worst result, so that one input reads just as it does from `diff`.
        let mut json = worst.map_or(json!({}), |worst| worst.json.clone());
        json["results"] = reports.iter().map(|report| report.json.clone()).collect();
        let texts: Vec<_> = reports
            .iter()
            .map(|report| report.text.as_str())
            .filter(|text| !text.is_empty())
            .collect();
        Ok(Report {
            status: worst.map_or(Status::Failed, |worst| worst.status),
            text: texts.join("\n"),
            json,
        })
    }
}
