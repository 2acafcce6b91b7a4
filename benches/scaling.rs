//! How frame time changes with more threads, and time and memory with more work. It needs Linux.

#[path = "../tests/suite/workloads.rs"]
mod workloads;

use std::error::Error;
use std::process::Command;
use std::time::Instant;

use pixelproof::animation::{Animation, Output};
use pixelproof::image::RgbaImage;
use pixelproof::raster::DrawList;
use pixelproof::timing::FrameTimes;
use pixelproof::{Renderer, Scene, Size, effects};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: u32 = 9;
const ROUNDS: u32 = 7;

/// Each kind of work, with an amount of it. Ten times that is a 4K frame, or two million triangles.
const GROWING: [(&str, u32); 3] = [("pixels", 829_440), ("triangles", 200_000), ("frames", 12)];

fn milliseconds(renderer: &mut Renderer, frame: &mut RgbaImage, list: &DrawList) -> f64 {
    let times = FrameTimes::of(FRAMES, |_| renderer.render_into(list, frame));
    times.expect("the scene is valid").median().as_secs_f64() * 1e3
}

/// The milliseconds that this thread has spent on a CPU.
fn own_cpu_time() -> Result<f64> {
    // Yielding brings the kernel's count up to date.
    std::thread::yield_now();
    let counts = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(counts.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e6)
}

/// Called from outside the pool, a frame's serial parts run on the caller, which sleeps through the
/// rest. So the caller's CPU time is the serial time.
fn threads(name: &str, list: &DrawList) -> Result<()> {
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let (mut renderer, mut frame) = Default::default();
    let (mut one, mut all, mut serial) = (f64::INFINITY, f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        one = one.min(alone.install(|| milliseconds(&mut renderer, &mut frame, list)));
        let before = own_cpu_time()?;
        all = all.min(milliseconds(&mut renderer, &mut frame, list));
        serial = serial.min((own_cpu_time()? - before) / f64::from(FRAMES));
    }
    println!("| {name} | {one:.2} | {all:.2} | {:.2}x | {:.2}% |", one / all, 100.0 * serial / one);
    Ok(())
}

/// Does this `amount` of one `kind` of work, and prints its time and the process's peak memory.
fn work(kind: &str, amount: u32) -> Result<()> {
    let full_hd = Size::new(1920, 1080)?;
    let time = |list| milliseconds(&mut Renderer::default(), &mut RgbaImage::default(), &list);
    let milliseconds = match kind {
        "pixels" => {
            let height = (amount * 9 / 16).isqrt();
            time(workloads::effect("dissolve", Size::new(amount / height, height)?, 2.1))
        }
        "triangles" => time(workloads::sphere(full_hd, (amount / 2).isqrt())),
        _ => {
            let (folder, scene) = (tempfile::tempdir()?, Scene::of(effects::by_name("rotate")?)?);
            let output = Output::from_path(folder.path().join("frames.gif"))?;
            let (animation, start) =
                (Animation::new(output, f64::from(amount) / 25.0, 25.0)?, Instant::now());
            animation.write(&scene, &mut Renderer::default(), |_| {})?;
            start.elapsed().as_secs_f64() * 1e3
        }
    };
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
    let megabytes = peak.unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6;
    println!("| {amount} {kind} | {milliseconds:.1} | {megabytes:.0} |");
    Ok(())
}

fn main() -> Result<()> {
    if let [_, flag, kind, amount] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--work"
    {
        return work(kind, amount.parse()?);
    }
    let size = Size::new(1920, 1080)?;
    println!(
        "| Scene | 1 thread, ms | {} threads, ms | Gain | Serial share |",
        rayon::current_num_threads()
    );
    println!("|---|---:|---:|---:|---:|");
    for name in effects::names() {
        threads(name, &workloads::effect(name, size, 2.1))?;
    }
    threads("10,000 sprites", &workloads::sprites(size, 10_000))?;
    threads("500,000 triangles", &workloads::sphere(size, 500))?;
    for name in workloads::FEATURES {
        threads(name, &workloads::feature(name, size, true))?;
    }

    println!("\n| Work | ms | Peak MB |\n|---|---:|---:|");
    for (kind, amount) in GROWING {
        for amount in [amount, 10 * amount] {
            // Only a process of its own starts from no peak.
            let arguments = ["--work", kind, &amount.to_string()];
            if !Command::new(std::env::current_exe()?).args(arguments).status()?.success() {
                return Err(format!("could not do {amount} {kind}").into());
            }
        }
    }
    Ok(())
}
