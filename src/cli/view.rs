//! `pixelproof view`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use pixelproof::viewer::Viewer;
use pixelproof::{Result, Size};
use serde_json::json;

use crate::options::{INPUT_HELP, Machine, Setup};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof view                                # the gallery
  pixelproof view glow.effect                    # reloads whenever you save
  pixelproof view glow.effect --frame frame.png  # with the verdicts on a GPU's frame";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct View {
    #[arg(help = format!("{INPUT_HELP} [default: a gallery of the effects]"), value_hint = ValueHint::FilePath)]
    input: Option<String>,
    /// A GPU's frame, to flip between it, the exact frame and the verdicts
    #[arg(long, value_name = "FILE", requires = "input")]
    frame: Option<PathBuf>,
    /// The kind of GPU that ranges and verdicts are for, as in `diff`
    #[arg(long, default_value = "default")]
    profile: String,
    /// The size of the window
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    window: Size,
    /// Close after playing this many frames, and print the rate at which they were shown
    #[arg(long, value_name = "N", requires = "input", conflicts_with_all = ["time", "frame"])]
    frames: Option<std::num::NonZeroU32>,
    #[command(flatten)]
    setup: Setup,
}

impl View {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let viewer = Viewer {
            input: self.input,
            overrides: self.setup.overrides(),
            time: self.setup.time,
            frame: self.frame,
            oracle: machine.oracle(&self.profile)?,
            window: self.window,
            frames: self.frames,
        };
        Ok(match viewer.run()? {
            Some(rate) => {
                Report::done(format!("{rate:.1} frames a second"), json!({ "fps": rate }))
            }
            None => Report::done(String::new(), json!({})),
        })
    }
}
