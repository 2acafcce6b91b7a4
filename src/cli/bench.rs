//! `pixelproof bench`

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueHint};
use pixelproof::diagnostic::escape_controls;
use pixelproof::timing::FrameTimes;
use pixelproof::{Result, files};
use serde_json::json;

use crate::options::{INPUT_HELP, Machine, Setup, png_path};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof bench shield --size 1920x1080
  pixelproof bench scene.toml --heat-map overdraw.png";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    #[arg(help = INPUT_HELP, value_hint = ValueHint::FilePath)]
    input: String,
    /// How many frames to time, each 1/60 s after the last
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Also write the first frame's overdraw: black 0, blue 1, green 2, yellow 4, red 8, white 16
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    heat_map: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

impl Bench {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let (launched, mut renderer) = (Instant::now(), machine.renderer());
        let (scene, start) =
            (self.setup.open_to_write(&self.input, &self.heat_map)?, self.setup.seconds());
        let first = scene.draw_list(start)?;
        renderer.render(&first)?;
        let first_frame = launched.elapsed();
        let times = FrameTimes::of_scene(&scene, start + 1.0 / 60.0, self.frames, &mut renderer)?;
        let overdraw = renderer.overdraw(&first)?;
        if let Some(path) = &self.heat_map {
            files::write_png(path, &overdraw.heat_map(), &[])?;
        }

        let [first_frame, median, fastest, slowest] =
            [first_frame, times.median(), times.fastest(), times.slowest()]
                .map(|time| time.as_secs_f64() * 1e3);
        let (Self { input, frames, .. }, size, threads) =
            (&self, first.frame.size.to_string(), rayon::current_num_threads());
        let (fragments, mean, deepest) =
            (overdraw.fragments(), overdraw.mean(), overdraw.counts().max().unwrap_or(0));
        let escaped_input = escape_controls(input);
        let text = format!(
            "{escaped_input} at {size}, {frames} frames on {threads} threads\n  \
             frame        {median:.2} ms median, {fastest:.2} to {slowest:.2}\n  \
             first frame  {first_frame:.2} ms, with loading and compiling\n  \
             overdraw     {mean:.2} on average, {deepest} at most; {fragments} fragments shaded"
        );
        let json = json!({
            "input": input, "size": size, "frames": frames, "threads": threads,
            "frame_ms": median, "fastest_ms": fastest, "slowest_ms": slowest, "first_frame_ms": first_frame,
            "fragments": fragments, "overdraw": mean, "max_overdraw": deepest,
        });
        Ok(Report::done(text, json))
    }
}
