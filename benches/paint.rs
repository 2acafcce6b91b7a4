//! How fast `paint` analyses a 2048x2048 picture with 16 colours, beside a plain scalar loop.
//!
//! Cutting runs is the one part that stays scalar, so the pictures go from few runs to a run for
//! nearly every texel.

#[path = "../tests/suite/plain_paint.rs"]
mod plain_paint;

use std::hint::black_box;

use pixelproof::Result;
use pixelproof::effects::paint::Analysis;
use pixelproof::effects::textures;
use pixelproof::image::imageops::{FilterType, resize};
use pixelproof::image::{Rgba, RgbaImage};
use pixelproof::math::Simd;
use pixelproof::timing::FrameTimes;

const SIDE: u32 = 2048;
const ROUNDS: u32 = 9;

fn milliseconds<T>(work: impl Fn() -> Result<T>) -> Result<f64> {
    let times = FrameTimes::of(ROUNDS, |_| work().map(|result| drop(black_box(result))))?;
    Ok(times.median().as_secs_f64() * 1e3)
}

fn main() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut color = || [(); 3].map(|()| random.u8(..));
    let palette = [(); 16].map(|()| color());
    let noise = RgbaImage::from_fn(SIDE, SIDE, |_, _| {
        let [r, g, b] = color();
        Rgba([r, g, b, 255])
    });
    let pictures = [
        ("flat colours", resize(textures::picture().image(), SIDE, SIDE, FilterType::Nearest)),
        ("clouds", resize(textures::noise().image(), SIDE, SIDE, FilterType::Triangle)),
        ("white noise", noise),
    ];

    println!("paint's analysis of {SIDE}x{SIDE} on {} threads\n", rayon::current_num_threads());
    println!("| Picture      |    Runs | Plain ms | Ours ms |  Ratio | Ratio with AVX2 only |");
    println!("|--------------|--------:|---------:|--------:|-------:|---------------------:|");
    for (name, picture) in pictures {
        let ours = |simd| milliseconds(|| Analysis::new(&picture, black_box(&palette), simd));
        let plain = milliseconds(|| Ok(plain_paint::runs(&picture, black_box(&palette))))?;
        let (native, avx2) = (ours(Simd::Native)?, ours(Simd::Avx2)?);
        let runs = Analysis::new(&picture, &palette, Simd::Native)?.runs().count();
        println!(
            "| {name:12} | {runs:7} | {plain:8.1} | {native:7.1} | {:5.1}x | {:19.1}x |",
            plain / native,
            plain / avx2
        );
    }
    Ok(())
}
