//! The built-in effects, as Rust ports.
//!
//! Each mirrors its GLSL in `reference/shaders/` operation for operation, and does no arithmetic in
//! host floats, so that the two give the same bits.

mod burst;
mod card;
mod common;
mod dissolve;
mod driven;
mod flipbook;
mod halo;
mod kaleidoscope;
pub mod paint;
mod pulse;
mod ring;
mod ripple;
mod rotate;
mod shield;
pub mod textures;
mod tint;
mod twinkle;
mod wind;

use crate::{Error, Material, Result};

#[cfg(doctest)]
#[doc = include_str!("../../docs/effects.md")]
struct Manual;

type Entry = (&'static str, fn() -> Material);

const EFFECTS: &[Entry] = &[
    ("ring", || Material::new(ring::port())),
    ("rotate", || Material::new(rotate::port())),
    ("dissolve", || Material::new(dissolve::port())),
    ("shield", || Material::new(shield::port())),
    ("wind", || Material::new(wind::port())),
    ("tint", || Material::new(tint::port())),
    ("pulse", || Material::new(pulse::port())),
    ("ripple", || Material::new(ripple::port())),
    ("flipbook", || Material::new(flipbook::port())),
    ("kaleidoscope", || Material::new(kaleidoscope::port())),
    ("twinkle", || Material::new(twinkle::port())),
    ("halo", || Material::new(halo::effect())),
    ("burst", || Material::new(burst::effect())),
    ("card", || Material::new(card::effect())),
    ("paint", || Material::new(paint::effect())),
];

/// The names of all the built-in effects.
pub fn names() -> impl Iterator<Item = &'static str> {
    EFFECTS.iter().map(|&(name, _)| name)
}

/// A built-in effect with its default values.
pub fn by_name(name: &str) -> Result<Material> {
    let found = EFFECTS.iter().find(|&&(known, _)| known == name);
    found
        .map(|(_, make)| make())
        .ok_or_else(|| Error::unknown("pixelproof", "effect", name, names()))
}
