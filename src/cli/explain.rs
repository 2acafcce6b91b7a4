//! `pixelproof explain`

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueHint};
use pixelproof::diagnostic::escape_controls;
use pixelproof::explain::{Lesson, PixelTrace, Scale, Topic};
use pixelproof::oracle::Oracle;
use pixelproof::raster::DrawList;
use pixelproof::{Error, Result, files};
use serde_json::json;

use crate::options::{INPUT_HELP, Machine, Setup, ending_in};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  pixelproof explain ring                        # list the steps
  pixelproof explain ring --pixel 300,240        # every number behind one pixel
  pixelproof explain ring --show hue -o hue.png  # one step at every pixel
  pixelproof explain ring -o ring.html           # a lesson";

#[derive(Args)]
#[command(
    group(ArgGroup::new("picture").args(["show"]).requires("output").conflicts_with("pixel")),
    after_help = EXAMPLES
)]
pub struct Explain {
    #[arg(help = INPUT_HELP, value_hint = ValueHint::FilePath)]
    input: String,
    /// Trace this pixel, counted from the top left. In a lesson, it is the worked example
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true)]
    pixel: Option<[u32; 2]>,
    /// Draw one step or variable: `hue`, `d.x`, `col@12` for that line, or `material:hue`
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// What --show draws darkest and brightest: LOW,HIGH or `fit`. Values outside are striped
    #[arg(long, default_value = "0,1", requires = "show", allow_hyphen_values = true)]
    range: Scale,
    /// The .png for --show, or else an .html lesson with a picture of every step
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Explain this offscreen pass, counted from 0, instead of the frame
    #[arg(long, value_name = "N")]
    pass: Option<usize>,
    /// The kind of GPU that the ranges are for, as in `diff`
    #[arg(long, default_value = "default")]
    profile: String,
    #[command(flatten)]
    setup: Setup,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    match text.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse())) {
        Some((Ok(x), Ok(y))) => Ok([x, y]),
        _ => Err("it must be two whole numbers from 0, such as 256,128"),
    }
}

impl Explain {
    pub fn run(self, machine: &Machine) -> Result<Report> {
        if let Some(output) = &self.output {
            let (ending, what) =
                if self.show.is_some() { ("png", "--show") } else { ("html", "a lesson") };
            let refusal =
                format!("{}: the file for {what} must end in .{ending}", output.display());
            ending_in(&output.to_string_lossy(), ending).ok_or(Error::Invalid(refusal))?;
        }
        let mut list =
            self.setup.open_to_write(&self.input, &self.output)?.draw_list(self.setup.seconds())?;
        if let Some(pass) = self.pass {
            let count = list.offscreen.len();
            let refusal = format!("there is no pass {pass}; the scene has {count} offscreen");
            list = list.up_to(pass).ok_or(Error::Invalid(refusal))?;
        }
        let oracle = machine.oracle(&self.profile)?;
        match (&self.output, &self.show, self.pixel) {
            (Some(output), Some(name), _) => self.show(&list, name, output, &oracle),
            (Some(output), ..) => self.lesson(&list, output, &oracle),
            (.., Some(pixel)) => {
                let trace = PixelTrace::new(&list, pixel, &oracle)?;
                Ok(Report::done(trace.to_string(), trace.to_json()))
            }
            _ => Ok(steps(&list)),
        }
    }

    fn show(&self, list: &DrawList, name: &str, output: &Path, oracle: &Oracle) -> Result<Report> {
        let topic = Topic::find(list, name)?;
        let picture = topic.picture(list, self.range, oracle.simd)?;
        files::write_png(output, &picture.image, &[])?;
        let place = topic.source.map(|source| format!(", {}", source.place())).unwrap_or_default();
        let mut lines =
            vec![escape_controls(format!("wrote {}: `{}`{place}", output.display(), topic.name))];
        lines.extend(picture.legend.describe());
        let mut json = picture.legend.to_json();
        (json["output"], json["name"]) = (json!(output.display().to_string()), json!(topic.name));
        Ok(Report::done(lines.join("\n  "), json))
    }

    fn lesson(&self, list: &DrawList, output: &Path, oracle: &Oracle) -> Result<Report> {
        let lesson = Lesson::new(list, self.pixel, oracle)?;
        let title = Path::new(&self.input).file_name().unwrap_or_default().to_string_lossy();
        let about = format!("{} at t = {} s", list.frame.size, self.setup.seconds());
        lesson.write(output, &title, &about)?;
        let steps: usize = lesson.chapters.iter().map(|chapter| chapter.steps.len()).sum();
        let output = output.display().to_string();
        Ok(Report::from_line(
            format!("wrote {output} ({steps} steps, {about})"),
            json!({ "output": output, "pictures": steps, "left_out": lesson.left_out, "pixel": lesson.pixel }),
        ))
    }
}

fn steps(list: &DrawList) -> Report {
    let (topics, mut text, mut material) = (Topic::all(list), String::new(), None);
    let width = topics.iter().map(|topic| topic.name.len()).max().unwrap_or(0);
    for topic in &topics {
        if material.replace(&topic.material) != Some(&topic.material) {
            text += &format!("{}\n", escape_controls(&topic.material));
        }
        let source = topic.source.as_ref().map(|at| format!("{}: {}", at.place(), at.text));
        let role = if topic.is_input() { "an input" } else { "the result" };
        text += &format!("  {:width$}  {}\n", topic.name, source.as_deref().unwrap_or(role));
    }
    text += "\nTrace a pixel with --pixel X,Y, draw a step with --show NAME -o FILE.png, \
             or draw them all with -o FILE.html.";
    let step = |Topic { name, material, source, formula, .. }: &Topic| {
        let line = source.as_ref().map(|source| source.line);
        json!({ "name": name, "material": material, "line": line, "formula": formula })
    };
    Report::done(text, json!({ "steps": topics.iter().map(step).collect::<Vec<_>>() }))
}
