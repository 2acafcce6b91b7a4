//! `pixelproof render`

use std::path::PathBuf;

use clap::{Args, ValueHint};
use indicatif::{ProgressBar, ProgressStyle};
use pixelproof::animation::{Animation, Output};
use pixelproof::{Error, Result, files};
use serde_json::json;

use crate::options::{INPUT_HELP, Machine, Setup, png_path};
use crate::report::{Report, decimal};

const EXAMPLES: &str = "\
Examples:
  pixelproof render ring --time 1.5 -o ring.png
  pixelproof render card --duration 3 --size 256x256 -o card.gif
  pixelproof render dissolve --set threshold=0.6 --texture image=hero.png -o burnt.png";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    #[arg(help = INPUT_HELP, value_hint = ValueHint::FilePath)]
    input: String,
    /// The PNG to write; with --duration, a.gif, a.apng, or numbered PNGs as a-####.png or frames/
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw an animation of this many seconds, which starts at --time
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    duration: Option<f64>,
    /// Its frames a second; a GIF shows 50 at most
    #[arg(long, value_name = "N", default_value_t = 30.0, requires = "duration")]
    fps: f64,
    #[command(flatten)]
    setup: Setup,
}

impl Render {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        match self.duration {
            Some(duration) => self.animation(duration, machine),
            None => self.frame(machine),
        }
    }

    fn frame(self, machine: &Machine) -> Result<Report> {
        let output = self.output.display().to_string();
        png_path(&output).map_err(|fault| {
            Error::Invalid(format!("cannot write {output}: {fault}, unless --duration is given"))
        })?;
        let (scene, time) =
            (self.setup.open_to_write(&self.input, [&self.output])?, self.setup.seconds());
        files::write_frame(&self.output, &machine.renderer().render(&scene.draw_list(time)?)?)?;
        let size = scene.size().to_string();
        Ok(Report::from_line(
            format!("wrote {output} ({size}, t = {time})"),
            json!({ "output": output, "size": size, "time": decimal(time) }),
        ))
    }

    fn animation(self, duration: f64, machine: &Machine) -> Result<Report> {
        // Or later frames would be off their decimals.
        let start = decimal(self.setup.seconds());
        let animation = Animation::new(Output::from_path(&self.output)?, duration, self.fps)?;
        let animation = animation.starting_at(start);
        let stale_frames = animation.find_stale_frames()?;
        let scene =
            self.setup.open_to_write(&self.input, animation.paths().chain(stale_frames.clone()))?;

        // It is drawn on standard error, and only if that is a terminal.
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
        let bar = ProgressBar::new(animation.frames().into())
            .with_style(style.expect("the template is well formed"));
        animation.write(&scene, &mut machine.renderer(), |done| bar.set_position(done.into()))?;
        bar.finish_and_clear();

        let (output, size) = (self.output.display().to_string(), scene.size().to_string());
        let (frames, fps) = (animation.frames(), animation.fps());
        let plural = if frames == 1 { "" } else { "s" };
        let note = if fps < self.fps { ", the most that a GIF shows" } else { "" };
        let deleted: Vec<_> = stale_frames.iter().map(|path| path.display().to_string()).collect();
        let cleanup = match deleted.len() {
            0 => String::new(),
            count => format!("; deleted {count} left over from a longer render"),
        };
        Ok(Report::from_line(
            format!("wrote {output} ({size}, {frames} frame{plural} at {fps} fps{note}){cleanup}"),
            json!({
                "output": output, "size": size, "time": start, "frames": frames, "fps": fps,
                "deleted": deleted,
            }),
        ))
    }
}
