//! `pixelproof test`

use std::path::PathBuf;

use clap::Args;
use pixelproof::diagnostic::escape_controls;
use pixelproof::testing::{Checker, Shard, Suite};
use pixelproof::web::Entry;
use pixelproof::{Result, Size};

use crate::diff::Judging;
use crate::options::{Machine, ending_in};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof test --accept               # store the first goldens
  pixelproof test                        # has any pixel moved?
  pixelproof test --report report.html   # see what did
  pixelproof test --accept fx/fire.frag  # keep one change";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// A folder to search, a scene or shader, or a name from the output such as fire.frag@0.7
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Store the new frames of these tests as their goldens
    #[arg(long)]
    accept: bool,
    /// With --accept, also delete the goldens that no test wants any more
    #[arg(long, requires = "accept", conflicts_with_all = ["shard", "times"])]
    prune: bool,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = |text: &str| ending_in(text, "xml").ok_or("the name must end in .xml"))]
    junit: Option<PathBuf>,
    /// Check at these times, in seconds [default: as in pixelproof.toml, or 0,0.7]
    #[arg(long = "time", value_name = "S", value_delimiter = ',', allow_negative_numbers = true)]
    times: Vec<f32>,
    /// Draw at this size [default: as in pixelproof.toml, or the input's own]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    judging: Judging,
}

impl Test {
    fn suite(&self) -> Result<Suite> {
        let mut suite = Suite::find(&self.paths)?;
        if !self.times.is_empty() {
            suite = suite.with_times(&self.times);
        }
        let suite = self.size.into_iter().fold(suite, Suite::with_size);
        Ok(self.shard.into_iter().fold(suite, Suite::with_shard))
    }

    pub fn run(self, machine: &Machine) -> Result<Report> {
        let (oracle, keeps_evidence) =
            (self.judging.oracle(machine)?, self.judging.report.is_some());
        let mut results =
            self.suite()?.run(&Checker { accept: self.accept, oracle, keeps_evidence });
        results.inputs.protect(self.junit.iter().chain(&self.judging.report))?;
        let deleted = if self.prune { results.prune()? } else { Vec::new() };
        let deleted: Vec<_> = deleted.iter().map(|path| path.display().to_string()).collect();

        let mut lines: Vec<_> =
            deleted.iter().map(|path| format!("deleted: {}", escape_controls(path))).collect();
        lines.push(results.to_string());
        if results.has_frames_to_accept() {
            lines.push(
                "To see the new frames, add --report FILE.html. To store them, add --accept."
                    .into(),
            );
        } else if !results.stale.is_empty() && !self.prune {
            lines.push("To delete stale goldens, add --accept --prune.".into());
        }
        let (status, mut json) = (results.status(), results.to_json());
        json["deleted"] = deleted.into();

        if let Some(path) = &self.junit {
            results.write_junit(path)?;
        }
        let stale = results.stale.iter().map(|path| format!("\nstale: {}", path.display()));
        let summary = results.totals() + &stale.collect::<String>();
        self.judging.write_report(&summary, results.checks.into_iter().map(Entry::from))?;
        Ok(Report { status, text: lines.join("\n"), json })
    }
}
