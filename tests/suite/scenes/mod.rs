//! Scenes and their files, through the public API.

pub mod centroid;
mod controllers;
mod examples;
mod mistakes;
mod overrides;
mod pass_flips;
mod sampling;
mod stencil;
mod tree;
mod values;

use std::path::Path;

use pixelproof::image::RgbaImage;
use pixelproof::input::{self, Overrides};
use pixelproof::oracle::{Envelope, Profile};
use pixelproof::raster::Draw;
use pixelproof::{Renderer, Result, Scene, files};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];

/// Opens a file of exactly this text, beside `art/quarters.png`: red and green over blue and white.
fn open_file(text: &str, overrides: impl FnOnce(&Path) -> Overrides) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    let quarters = RgbaImage::from_raw(2, 2, [RED, GREEN, BLUE, WHITE].concat()).unwrap();
    files::write_png(folder.path().join("art/quarters.png"), &quarters, &[])?;
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    input::open(path.to_str().unwrap(), &overrides(folder.path()))
}

/// Opens the scene `text`, beside the files in `sources` and `noise.png`, which holds [`create_noise`].
fn open_with_sources(text: &str, sources: &[(&str, &str)]) -> Scene {
    let directory = tempfile::tempdir().unwrap();
    files::write_png(directory.path().join("noise.png"), &create_noise(), &[]).unwrap();
    for (name, text) in sources.iter().chain(&[("scene.toml", text)]) {
        std::fs::write(directory.path().join(name), text).unwrap();
    }
    let path = directory.path().join("scene.toml");
    input::open(path.to_str().unwrap(), &Overrides::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

/// An opaque 16x8 image of seeded random colors.
fn create_noise() -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(16, 8, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255].into())
}

fn render_envelope(scene: &Scene) -> Envelope {
    Envelope::new(&scene.draw_list(0.0).unwrap(), &Profile::default(), Default::default()).unwrap()
}

/// Judges the frame that llvmpipe draws of `drawn` against the scene `expected`.
#[cfg(feature = "gl")]
fn judge_llvmpipe_frame(drawn: &Scene, expected: &Scene) -> pixelproof::oracle::Judgement {
    let capture = crate::driver::llvmpipe().capture_list(&drawn.draw_list(0.0).unwrap()).unwrap();
    pixelproof::oracle::Oracle::default().diagnose(expected, 0.0, &capture).unwrap()
}

/// An 8x8 scene with this `body`.
fn small(body: &str) -> String {
    format!("version = 1\nsize = [8, 8]\n{body}")
}

fn scene(body: &str) -> Scene {
    open_file(&small(body), |_| Overrides::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn frame(scene: &Scene, time: f32) -> RgbaImage {
    Renderer::default().render(&scene.draw_list(time).unwrap()).unwrap()
}

fn draws(scene: &Scene, time: f32) -> Vec<Draw> {
    scene.draw_list(time).unwrap().frame.draws
}

/// The frame with a letter for each pure colour, a dot for black, and a space between rows.
fn sketch(scene: &Scene, time: f32) -> String {
    let letter = |pixel: &pixelproof::image::Rgba<u8>| match pixel.0 {
        BLACK => '.',
        RED => 'R',
        GREEN => 'G',
        BLUE => 'B',
        WHITE => 'W',
        _ => '?',
    };
    let rows: Vec<String> =
        frame(scene, time).rows().map(|row| row.map(letter).collect()).collect();
    rows.join(" ")
}
