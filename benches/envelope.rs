//! What the envelope costs beside the exact frame, for each effect at 1920x1080.
//!
//! Both start from nothing each time, as they do in one run of a command.

use pixelproof::math::Simd;
use pixelproof::oracle::{Envelope, Profile};
use pixelproof::timing::FrameTimes;
use pixelproof::{Renderer, Result, Scene, Size, effects};

const RUNS: u32 = 7;

fn main() -> Result<()> {
    println!("| Effect       | Exact ms | Envelope ms | Ratio |");
    println!("|--------------|---------:|------------:|------:|");
    for name in effects::names() {
        let scene = Scene::of(effects::by_name(name)?)?.with_size(Size::new(1920, 1080)?);
        let (list, profile) = (scene.draw_list(2.1)?, Profile::default());
        let [exact, envelope] = [
            FrameTimes::of(RUNS, |_| Renderer::default().render(&list).map(drop))?,
            FrameTimes::of(RUNS, |_| Envelope::new(&list, &profile, Simd::default()).map(drop))?,
        ]
        .map(|times| times.median().as_secs_f64() * 1e3);
        println!("| {name:12} | {exact:8.1} | {envelope:11.1} | {:4.1}x |", envelope / exact);
    }
    Ok(())
}
