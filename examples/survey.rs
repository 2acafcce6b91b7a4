//! Tries every effect, material and fragment shader under some folders against the machine's driver.
//!
//! ```text
//! cargo run --release --example survey -- verify FOLDER... [--pictures OUT]
//! cargo run --release --example survey -- frames FOLDER...
//! MESA_SHADER_CACHE_DISABLE=true cargo run --release --example survey -- first-frame FOLDER...
//! ```
//!
//! It prints a line for each file, and then the totals. Slots that hold only a placeholder are given
//! a real picture first.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use pixelproof::gl::Driver;
use pixelproof::oracle::{Judgement, Oracle};
use pixelproof::timing::FrameTimes;
use pixelproof::{Renderer, Scene, Size, effects, files, input};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Task {
    /// Draw each file, and judge the driver's frame of it
    Verify,
    /// Time warm frames, ours and the driver's
    Frames,
    /// Time the first frame of a new process, ours and the driver's
    FirstFrame,
    #[value(hide = true)]
    FirstFrameHere,
}

#[derive(Parser)]
struct Options {
    task: Task,
    /// Folders or files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// [default: 1280x720 for `frames`, and otherwise 256x256]
    #[arg(long)]
    size: Option<Size>,
    /// Seconds
    #[arg(long, default_value_t = 1.3)]
    time: f32,
    /// Set a parameter, as the command does
    #[arg(long = "set", value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// The picture for slots that hold a placeholder [default: noise]
    #[arg(long)]
    texture: Option<PathBuf>,
    /// A folder for the frames, and for the verdicts of those that do not pass
    #[arg(long)]
    pictures: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if options.task == Task::FirstFrameHere {
        return first_frame_here(&options.paths[0], &options);
    }
    let mut driver = Driver::open()?;
    let (mut outcomes, mut ratios) = (BTreeMap::new(), Vec::new());
    for (number, path) in inputs(&options.paths)?.iter().enumerate() {
        let mut compare = |[ours, theirs]: [f64; 2]| {
            ratios.push(theirs / ours);
            ("timed".to_owned(), format!("{:5.1}x {ours:7.2} ms {theirs:7.2} ms", theirs / ours))
        };
        let result = match options.task {
            Task::Verify => verify(number, path, &options, &mut driver),
            Task::Frames => frames(path, &options, &mut driver).map(&mut compare),
            _ => first_frame(path).map(&mut compare),
        };
        let (outcome, detail) = result.unwrap_or_else(|error| {
            ("refused".to_owned(), error.to_string().lines().next().unwrap_or_default().to_owned())
        });
        println!("{number:04}\t{outcome}\t{detail}\t{}", path.display());
        *outcomes.entry(outcome).or_insert(0) += 1;
    }
    println!("\nAgainst {}: {outcomes:?}", driver.name());
    if let Some(lowest) = ratios.iter().copied().reduce(f64::min) {
        #[expect(clippy::disallowed_methods, reason = "a statistic, which reaches no pixel")]
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("Geometric mean {mean:.2}x, lowest {lowest:.2}x");
    }
    Ok(())
}

fn inputs(roots: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in roots.iter().flat_map(|root| WalkDir::new(root).sort_by_file_name()) {
        let path = entry?.into_path();
        let is_input = |kind: &&str| path.extension().is_some_and(|own| own == *kind);
        if ["effect", "mtl", "frag", "glsl"].iter().any(is_input) && path.is_file() {
            found.push(path);
        }
    }
    Ok(found)
}

fn open(path: &Path, options: &Options) -> Result<Scene> {
    /// No picture worth the name is this narrow.
    const PLACEHOLDER_WIDTH: u32 = 16;
    let (width, height) = if options.task == Task::Frames { (1280, 720) } else { (256, 256) };
    let mut material = input::material(&path.to_string_lossy(), &[])?;
    for setting in &options.values {
        let (name, text) = setting.split_once('=').ok_or("--set takes NAME=VALUE")?;
        material.set_text(name, text)?;
    }
    let mut slots = material.effect().slots().to_vec();
    slots.retain(|slot| slot.default_texture().image().width() <= PLACEHOLDER_WIDTH);
    for slot in slots {
        match &options.texture {
            Some(path) => material.set_image(&slot.name, files::read_image(path)?)?,
            None => material.set_image(&slot.name, effects::textures::noise().image().clone())?,
        };
    }
    Ok(Scene::of(material)?.with_size(options.size.unwrap_or(Size::new(width, height)?)))
}

fn verify(
    number: usize,
    path: &Path,
    options: &Options,
    driver: &mut Driver,
) -> Result<(String, String)> {
    let scene = open(path, options)?;
    let list = scene.draw_list(options.time)?;
    let exact = Renderer::default().render(&list)?;
    let capture = driver.capture_list(&list)?;
    let judgement = Oracle::default().diagnose(&scene, options.time, &capture)?;
    if let Some(folder) = &options.pictures {
        files::write_frame(folder.join(format!("{number:04}.png")), &exact)?;
        if judgement.verdict != pixelproof::oracle::Verdict::Pass {
            let picture = judgement.picture(&capture.image);
            files::write_png(folder.join(format!("verdicts/{number:04}.png")), &picture, &[])?;
        }
    }
    let is_flat = exact.pixels().all(|pixel| pixel == exact.get_pixel(0, 0));
    let outcome = format!("{}{}", judgement.verdict, if is_flat { " (flat)" } else { "" });
    let Judgement { outside, matched, undecided, drawn, .. } = judgement;
    let cause = judgement.causes.first().map_or_else(String::new, |cause| format!("; {cause}"));
    Ok((
        outcome,
        format!("{outside} outside, {matched} matched, {undecided} undecided of {drawn}{cause}"),
    ))
}

/// Our median milliseconds and the driver's. Both draw the same lists, after one to warm up.
fn frames(path: &Path, options: &Options, driver: &mut Driver) -> Result<[f64; 2]> {
    const COUNT: u32 = 5;
    let (scene, mut renderer, mut image) =
        (open(path, options)?, Renderer::default(), Default::default());
    let list = scene.draw_list(options.time)?;
    renderer.render_into(&list, &mut image)?;
    let ours = FrameTimes::of(COUNT, |_| renderer.render_into(&list, &mut image))?;
    driver.draw(&list)?;
    let theirs = FrameTimes::of(COUNT, |_| driver.draw(&list))?;
    Ok([ours, theirs].map(|times| times.median().as_secs_f64() * 1e3))
}

/// Runs this program again for one file, so that nothing is warm.
fn first_frame(path: &Path) -> Result<[f64; 2]> {
    let flags = std::env::args().skip_while(|word| !word.starts_with("--"));
    let mut command = Command::new(std::env::current_exe()?);
    let output = command.arg("first-frame-here").arg(path).args(flags).output()?;
    let times = String::from_utf8(output.stdout)?;
    let (ours, theirs) =
        times.trim().split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr))?;
    Ok([ours.parse()?, theirs.parse()?])
}

/// Our time runs from the path to the pixels. The driver's starts with its context open, the GLSL
/// in hand and the pictures decoded.
fn first_frame_here(path: &Path, options: &Options) -> Result<()> {
    let start = Instant::now();
    let list = open(path, options)?.draw_list(options.time)?;
    Renderer::default().render(&list)?;
    let ours = start.elapsed();
    let mut driver = Driver::open()?;
    let theirs = FrameTimes::of(1, |_| driver.draw(&list))?.median();
    println!("{} {}", ours.as_secs_f64() * 1e3, theirs.as_secs_f64() * 1e3);
    Ok(())
}
