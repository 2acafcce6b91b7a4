//! Our frame time beside that of other CPU renderers, on the same draw lists and cores, in one run.
//!
//! ```text
//! cargo bench --bench frames -- [--stress] [--mesa=PREFIX] [--swiftshader] [--chart=FILE] [WORD...]
//! ```
//!
//! `--stress` runs the awkward scenes in place of the main ones, and words choose scenes by name.
//! `--mesa` adds the llvmpipe that is installed under a prefix, and `--swiftshader` Chromium's. Every
//! side clears, draws and finishes, after warming up, and none reads the frame back. They take turns
//! in short rounds, so that a noisy neighbour slows all alike.

#[path = "../../tests/suite/web/browser.rs"]
mod browser;
mod racers;
mod stress;
mod table;
#[path = "../../tests/suite/workloads.rs"]
mod workloads;

use std::error::Error;

use pixelproof::math::Simd;
use pixelproof::raster::DrawList;
use pixelproof::{Size, effects};

use self::racers::{Llvmpipe, OtherMesa, Ours, Racer, SwiftShader};
use self::table::{Row, Table};

const ROUNDS: usize = 5;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Workload = (&'static str, Box<dyn Fn() -> DrawList>);

fn workloads(size: Size) -> Vec<Workload> {
    let mut all: Vec<Workload> = Vec::new();
    for name in effects::names() {
        all.push((name, Box::new(move || workloads::effect(name, size, 2.1))));
    }
    all.push(("10,000 sprites", Box::new(move || workloads::sprites(size, 10_000))));
    all.push(("500,000 triangles", Box::new(move || workloads::sphere(size, 500))));
    for name in workloads::FEATURES {
        all.push((name, Box::new(move || workloads::feature(name, size, true))));
    }
    all
}

/// Each racer's median time for a frame, in milliseconds.
fn race(racers: &mut [Box<dyn Racer>], (name, build): &Workload, frames: u32) -> Result<Vec<f64>> {
    let (list, mut times) = (build(), vec![Vec::new(); racers.len()]);
    for racer in racers.iter_mut() {
        racer.load(name, &list)?;
        racer.time(&list, frames)?;
    }
    for _ in 0..ROUNDS {
        for (racer, times) in racers.iter_mut().zip(&mut times) {
            times.push(racer.time(&list, frames)?);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[ROUNDS / 2]).collect())
}

fn main() -> Result<()> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let flag = |name: &str| flags.iter().find_map(|flag| flag.strip_prefix(name));
    let size = Size::new(1920, 1080)?;
    let (all, frames) =
        if flag("--stress").is_some() { (stress::all(size), 3) } else { (workloads(size), 5) };
    if flag(OtherMesa::SERVE).is_some() {
        return OtherMesa::serve(&all);
    }

    let mut racers: Vec<Box<dyn Racer>> = vec![
        Box::new(Ours::new(Simd::Native)),
        Box::new(Ours::new(Simd::Avx2)),
        Box::new(Llvmpipe::open()?),
    ];
    if let Some(prefix) = flag("--mesa=") {
        racers.push(Box::new(OtherMesa::start(prefix, &flags)?));
    }
    let mesas = racers.len() - 2;
    if flag("--swiftshader").is_some() {
        racers.push(Box::new(SwiftShader::launch()?));
    }

    println!("{size} on {} threads\n", rayon::current_num_threads());
    let mut table = Table::start(racers[2..].iter().map(|racer| racer.name()).collect());
    for workload @ (name, _) in &all {
        if words.is_empty() || words.iter().any(|word| name.contains(word)) {
            let times = race(&mut racers, workload, frames)?;
            let llvmpipe = times[2..][..mesas].iter().copied().fold(f64::INFINITY, f64::min);
            table.add(Row {
                name,
                ours: times[0],
                avx2: times[1],
                llvmpipe,
                peers: times[2..].into(),
            });
        }
    }
    table.finish();
    if let Some(path) = flag("--chart=") {
        std::fs::write(path, table.chart())?;
    }
    Ok(())
}
