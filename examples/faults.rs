//! Plants faults in the GLSL and the states of effects, draws them on the machine's driver, and counts
//! the verdicts on them.
//!
//! ```text
//! cargo run --release --example faults -- [--frames OUT] [--right-only]
//! node examples/faults_peers.mjs OUT
//! cargo run --release --example faults -- FILE... --sample 4 --codes 8 --percent 1 --size 128x96
//! ```
//!
//! With no file it takes every built-in effect. A fault counts if it moves `--percent` of the pixels
//! of the driver's own frame by more than `--codes`. Faults come from fixed rules applied to every
//! token, so none is chosen for being caught.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use pixelproof::gl::Driver;
use pixelproof::image::RgbaImage;
use pixelproof::oracle::{Oracle, Verdict};
use pixelproof::program::{GlslSource, Shader};
use pixelproof::raster::{Blend, Cull, Draw, DrawList, TextureSource};
use pixelproof::texture::{Filter, Sampler, Wrap};
use pixelproof::{Renderer, Result, Scene, Size, effects, files, input};

/// What each kind of token may be mistyped as.
const SLIPS: [(&str, &[(&str, &str)]); 2] = [
    (
        "operator",
        &[
            (" + ", " - "),
            (" - ", " + "),
            (" * ", " + "),
            (" / ", " * "),
            (" < ", " > "),
            (" > ", " < "),
            (" += ", " -= "),
            (" *= ", " = "),
            ("min(", "max("),
            ("max(", "min("),
            ("sin(", "cos("),
            ("cos(", "sin("),
            ("floor(", "ceil("),
            ("abs(", "("),
        ],
    ),
    (
        "swizzle",
        &[
            (".x", ".y"),
            (".y", ".x"),
            (".xy", ".yx"),
            (".r", ".g"),
            (".g", ".b"),
            (".a", ".r"),
            (".rgb", ".bgr"),
            (".rgb", ".rrb"),
        ],
    ),
];

#[derive(Parser)]
struct Options {
    /// Shaders or effects [default: the built-in effects]
    inputs: Vec<String>,
    /// Plant only this many of each input's faults, chosen with a fixed seed
    #[arg(long)]
    sample: Option<usize>,
    /// A pixel has moved if it differs by more than this
    #[arg(long, default_value_t = 4)]
    codes: u8,
    /// A fault counts if it moves at least this percentage of the pixels
    #[arg(long, default_value_t = 0.1)]
    percent: f64,
    /// Seconds. Right frames are drawn at each of these, and faults at the first
    #[arg(long, value_delimiter = ',', default_value = "2.1,0.3,2.7,4.4")]
    times: Vec<f32>,
    #[arg(long, default_value = "160x120")]
    size: Size,
    /// A folder for the exact, right and faulty frames
    #[arg(long)]
    frames: Option<PathBuf>,
    /// Plant no faults, and only count false alarms
    #[arg(long)]
    right_only: bool,
}

struct Fault {
    kind: &'static str,
    description: String,
    plant: Box<dyn Fn(&mut Draw)>,
}

fn main() -> Result<()> {
    let (options, oracle, mut driver) = (Options::parse(), Oracle::default(), Driver::open()?);
    let keep = |name: String, frame: &RgbaImage| match &options.frames {
        Some(folder) => files::write_png(folder.join(name), frame, &[]),
        None => Ok(()),
    };
    let driver_folder = driver.name().replace(|letter: char| !letter.is_alphanumeric(), "-");
    let mut counts = BTreeMap::<_, usize>::new();
    let built_in = effects::names().filter(|_| options.inputs.is_empty());
    for input in built_in.map(str::to_owned).chain(options.inputs.clone()) {
        let scene = Scene::of(input::material(&input, &[])?)?.with_size(options.size);
        let name = Path::new(&input).file_name().unwrap_or_default().display();
        for &time in &options.times {
            let (list, frame) = (scene.draw_list(time)?, driver.capture(&scene, time)?);
            let judgement = oracle.judge(&list, &frame)?;
            if judgement.verdict != Verdict::Pass {
                println!("right {name} at {time}: {}", judgement.summary(&frame, time).join("; "));
            }
            *counts.entry(("right", judgement.verdict.to_string())).or_default() += 1;
            keep(format!("exact/{name}@{time}.png"), &Renderer::default().render(&list)?)?;
            keep(format!("right/{driver_folder}/{name}@{time}.png"), &frame.image)?;
        }
        if options.right_only {
            continue;
        }

        let list = scene.draw_list(options.times[0])?;
        let right = driver.capture_list(&list)?;
        let mut faults: Vec<_> = faults(&list).into_iter().enumerate().collect();
        if let Some(count) = options.sample {
            fastrand::Rng::with_seed(faults.len() as u64).shuffle(&mut faults);
            faults.truncate(count);
        }
        for (number, Fault { kind, description, plant }) in faults {
            let mut wrong = list.clone();
            wrong.frame.draws.iter_mut().for_each(plant);
            let outcome = match driver.capture_list(&wrong) {
                Err(_) => "does not compile".to_owned(),
                Ok(frame) if !is_visible(&frame.image, &right.image, &options) => {
                    "too slight to count".to_owned()
                }
                Ok(frame) => {
                    keep(format!("wrong/{number}/{name}@{}.png", options.times[0]), &frame.image)?;
                    let mut verdict = oracle.judge(&list, &frame)?.verdict;
                    // The commands also check a pass against the scene. Causes take too long to seek for all.
                    if verdict == Verdict::Pass {
                        verdict = oracle.diagnose(&scene, options.times[0], &frame)?.verdict;
                    }
                    if verdict != Verdict::Mismatch {
                        println!("{verdict} in {name}, number {number}: {description}");
                    }
                    verdict.to_string()
                }
            };
            *counts.entry((kind, outcome)).or_default() += 1;
        }
    }
    println!("\nOn {}:", driver.name());
    counts.iter().for_each(|((kind, outcome), count)| println!("{count:5} {kind}: {outcome}"));
    Ok(())
}

fn is_visible(wrong: &RgbaImage, right: &RgbaImage, options: &Options) -> bool {
    let pairs = wrong.pixels().zip(right.pixels());
    let moved = pairs.filter(|(a, b)| (0..4).any(|c| a[c].abs_diff(b[c]) > options.codes)).count();
    100.0 * moved as f64 >= options.percent * right.pixels().len() as f64
}

fn faults(list: &DrawList) -> Vec<Fault> {
    let shader = &list.frame.draws[0].shader;
    let glsl = shader.glsl().expect("every effect that a driver has drawn has GLSL");
    let in_vertex = misprints(&glsl.vertex)
        .map(|(kind, line, vertex)| (kind, line, GlslSource { vertex, ..glsl.clone() }));
    let in_fragment = misprints(&glsl.fragment)
        .map(|(kind, line, fragment)| (kind, line, GlslSource { fragment, ..glsl.clone() }));
    let in_code = in_vertex.chain(in_fragment).map(|(kind, description, glsl)| {
        let original = Arc::clone(shader);
        let plant = move |draw: &mut Draw| {
            if Arc::ptr_eq(&draw.shader, &original) {
                let linked = Shader::link(original.vertex().clone(), original.fragment().clone());
                let linked = linked.expect("they were linked before");
                draw.shader = Arc::new(linked.with_glsl(glsl.clone()));
            }
        };
        Fault { kind, description, plant: Box::new(plant) }
    });
    in_code.chain(wrong_states()).collect()
}

/// Each way to get one token of `code` wrong: its kind, the changed line, and the changed code.
fn misprints(code: &str) -> impl Iterator<Item = (&'static str, String, String)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut edits = Vec::new();
    for (at, _) in code.char_indices() {
        let (before, rest) = code.split_at(at);
        if before.rsplit('\n').next().is_some_and(|line| line.contains("//")) {
            continue;
        }
        let digits = rest.split(|letter: char| !letter.is_ascii_digit() && letter != '.').next();
        let literal = digits.filter(|text| text.contains('.') && !before.ends_with(is_in_word));
        if let Some((text, Ok(number))) = literal.map(|text| (text, text.parse::<f32>()))
            && !before.ends_with('.')
        {
            let wrong = [number * 1.02, number * 0.75, number + 0.05];
            let wrong = wrong.into_iter().filter(|&wrong| wrong != number);
            edits.extend(wrong.map(|wrong| ("constant", at, text.len(), format!("{wrong:?}"))));
        }
        for (kind, slips) in SLIPS {
            for (right, wrong) in slips {
                let is_whole = |after: &str| kind != "swizzle" || !after.starts_with(is_in_word);
                if rest.strip_prefix(right).is_some_and(is_whole) {
                    edits.push((kind, at, right.len(), (*wrong).to_owned()));
                }
            }
        }
    }
    edits.into_iter().map(move |(kind, at, length, wrong)| {
        let changed = format!("{}{wrong}{}", &code[..at], &code[at + length..]);
        let line = changed.lines().nth(code[..at].matches('\n').count()).unwrap_or_default();
        (kind, line.trim().to_owned(), changed)
    })
}

fn wrong_states() -> impl Iterator<Item = Fault> {
    fn resample(draw: &mut Draw, change: fn(Sampler) -> Sampler) {
        for source in draw.textures.values_mut() {
            if let TextureSource::Image(texture) = source {
                *texture = texture.with_sampler(change(texture.sampler()));
            }
        }
    }
    let states: [(_, fn(&mut Draw)); 11] = [
        ("no blending", |draw| draw.state.blend = None),
        ("alpha blending", |draw| draw.state.blend = Some(Blend::ALPHA)),
        ("premultiplied blending", |draw| draw.state.blend = Some(Blend::PREMULTIPLIED)),
        ("additive blending", |draw| draw.state.blend = Some(Blend::ADDITIVE)),
        ("front faces culled", |draw| draw.state.cull = Cull::Front),
        ("an alpha test", |draw| draw.state.alpha_test = Some(0.1)),
        ("blue masked", |draw| draw.state.color_mask[2] = false),
        ("nearest filtering", |draw| resample(draw, |own| own.filtered(Filter::Nearest))),
        ("mipmaps", |draw| resample(draw, |own| Sampler { mipmaps: Some(Filter::Linear), ..own })),
        ("clamping", |draw| resample(draw, |own| Sampler { wrap: [Wrap::Clamp; 2], ..own })),
        ("repeating", |draw| resample(draw, |own| Sampler { wrap: [Wrap::Repeat; 2], ..own })),
    ];
    states.into_iter().map(|(description, plant)| Fault {
        kind: "state",
        description: description.to_owned(),
        plant: Box::new(plant),
    })
}
