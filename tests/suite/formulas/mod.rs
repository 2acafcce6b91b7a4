//! Checks each effect against its formula, written again plainly in `f64`, and against its GLSL.
//!
//! The formulas share no arithmetic with the library: they use the standard library's functions,
//! their own bilinear filter and their own blending.
#![expect(clippy::disallowed_methods, reason = "f64 is the independent reference")]

mod card;
mod defined;
#[cfg(feature = "gl")]
mod driver;
mod harness;
mod paint;
mod pictures;
mod rainbows;
mod shield;

fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
