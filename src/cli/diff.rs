//! `pixelproof diff`, and the judging that `verify` shares with it.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use pixelproof::diagnostic::escape_controls;
use pixelproof::oracle::{Judgement, Oracle, Rectangle, Scope};
use pixelproof::watch::{self, Watch};
use pixelproof::web::{self, Entry, Evidence};
use pixelproof::{Capture, Error, Result, Scene, Size, files};

use crate::options::{INPUT_HELP, Machine, Setup, html_path, png_path};
use crate::report::{Report, decimal};

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// What a correct frame may look like: `default`, `mobile`, `exact` for no difference at all, or a .toml file
    #[arg(long, default_value = "default")]
    profile: String,
    /// Be inconclusive if more than this share of a material's pixels is undecided. Above 10%, solid undecided regions are accepted too
    #[arg(long, value_name = "PERCENT", default_value = "10%", value_parser = percentage)]
    max_undecided: f64,
    /// Leave out a rectangle of the frame, such as a counter drawn over it
    #[arg(long, value_name = "X,Y,WxH")]
    ignore: Vec<Rectangle>,
    /// Leave out alpha, which screenshots lose
    #[arg(long)]
    rgb: bool,
    /// Also write a page with the frames, the verdicts and each pixel's range
    #[arg(long, value_name = "FILE", value_parser = html_path)]
    pub report: Option<PathBuf>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent: Option<f64> = text.trim_end_matches('%').trim().parse().ok();
    percent
        .filter(|percent| (0.0..=100.0).contains(percent))
        .map(|percent| percent / 100.0)
        .ok_or("it must be from 0% to 100%")
}

impl Judging {
    pub fn oracle(&self, machine: &Machine) -> Result<Oracle> {
        Ok(Oracle {
            max_undecided: self.max_undecided,
            scope: Scope { ignored: self.ignore.clone(), is_rgb_only: self.rgb },
            ..machine.oracle(&self.profile)?
        })
    }

    /// The frame's entry in the HTML report, if one is wanted.
    pub fn entry(
        &self,
        input: &str,
        scene: &Scene,
        time: f32,
        frame: &Capture,
        judgement: &Judgement,
        machine: &Machine,
    ) -> Result<Option<Entry>> {
        if self.report.is_none() {
            return Ok(None);
        }
        let exact = machine.renderer().render(&scene.draw_list(time)?)?;
        Ok(Some(Entry {
            title: title(input, time, frame),
            status: judgement.verdict.into(),
            outcome: judgement.verdict.to_string(),
            details: judgement.summary(frame, time),
            evidence: Some(Evidence::of(&exact).judged(
                Evidence::CAPTURED,
                &frame.image,
                judgement,
            )),
        }))
    }

    pub fn write_report(
        &self,
        summary: &str,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<()> {
        self.report.as_ref().map_or(Ok(()), |path| web::write_report(path, summary, entries))
    }
}

fn size(frame: &Capture) -> String {
    format!("{}x{}", frame.image.width(), frame.image.height())
}

fn title(input: &str, time: f32, frame: &Capture) -> String {
    format!("{input} at {}, t = {time}", size(frame))
}

pub fn report(input: &str, time: f32, frame: &Capture, judgement: &Judgement) -> Report {
    let verdict = judgement.verdict;
    let mut lines = vec![format!("{verdict}: {}", title(input, time, frame))];
    lines.extend(judgement.summary(frame, time));
    let mut json = judgement.to_json(frame);
    (json["input"], json["size"], json["time"]) =
        (input.into(), size(frame).into(), decimal(time).into());
    let lines: Vec<_> = lines.iter().map(escape_controls).collect();
    Report { status: verdict.into(), text: lines.join("\n  "), json }
}

const EXAMPLES: &str = "\
Examples:
  pixelproof diff glow.effect frame.png --time 1.5 --report report.html
  pixelproof diff scene.toml screenshot.png --crop 40,96,1280x720 --rgb";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    #[arg(help = INPUT_HELP, value_hint = ValueHint::FilePath)]
    input: String,
    /// The PNG to judge. If `capture` made it, --time defaults to the time that it records
    frame: PathBuf,
    /// Judge only this part of a screenshot, which is where the scene is
    #[arg(long, value_name = "X,Y,WxH")]
    crop: Option<Rectangle>,
    /// Also write a picture of the verdicts: red is outside, amber is undecided, blue is matched
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    image: Option<PathBuf>,
    /// Also write the exact frame
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    exact: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    setup: Setup,
}

/// What to do about a frame of another size than the scene.
fn advice(frame: Size, scene: Size) -> String {
    let scale = f64::from(frame.width()) / f64::from(scene.width());
    let otherwise = if (f64::from(scene.height()) * scale - f64::from(frame.height())).abs() < 1.0 {
        format!(
            "; if it was rescaled to {:.0}%, as on a dense display, save it unscaled",
            100.0 * scale
        )
    } else if frame.width() >= scene.width() && frame.height() >= scene.height() {
        format!("; if the scene is only a part of it, pass --crop X,Y,{scene}")
    } else {
        String::new()
    };
    format!("; if it was drawn at that size, pass --size {frame}{otherwise}")
}

impl Diff {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        let oracle = self.judging.oracle(machine)?;
        if let (Some(image), Some(exact)) = (&self.image, &self.exact)
            && watch::is_same_file(image, exact)
        {
            return Err(Error::Invalid("--image and --exact name the same file".to_owned()));
        }
        let ((scene, for_scene), (frame, for_frame)) = rayon::join(
            || Watch::during(|| self.setup.open(&self.input)),
            || Watch::during(|| Capture::read(&self.frame)),
        );
        let outputs = [&self.image, &self.exact, &self.judging.report];
        for_scene.join(for_frame).protect(outputs.into_iter().flatten())?;
        let (scene, mut frame) = (scene?, frame?);
        let in_frame = |message| Error::Invalid(format!("{}: {message}", self.frame.display()));
        if let Some(crop) = self.crop {
            frame.image =
                crop.cut(&frame.image).map_err(|error| in_frame(format!("--crop {error}")))?;
        }
        let time = self.setup.time.or(frame.time).unwrap_or(0.0);
        let size = Size::of(&frame.image)?;
        let judgement = oracle.diagnose(&scene, time, &frame).map_err(|error| match error {
            Error::FrameSize { .. } => in_frame(format!("{error}{}", advice(size, scene.size()))),
            other => other,
        })?;
        if let Some(path) = &self.image {
            files::write_png(path, &judgement.picture(&frame.image), &[])?;
        }
        if let Some(path) = &self.exact {
            files::write_frame(path, &machine.renderer().render(&scene.draw_list(time)?)?)?;
        }
        let entry = self.judging.entry(&self.input, &scene, time, &frame, &judgement, machine)?;
        self.judging.write_report("", entry)?;
        Ok(report(&self.input, time, &frame, &judgement))
    }
}
