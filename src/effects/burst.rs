//! The ring under a tween: it swells, whirls as it shrinks, and vanishes, over and over.

use super::driven::{Driven, Script};
use super::ring;
use crate::Result;
use crate::material::{Effect, Instance};
use crate::raster::Draw;

/// One straight stretch of the tween.
struct Leg {
    seconds: f64,
    growth: f64,
    /// In turns a second; `None` is the material's own.
    speed: Option<f64>,
}

/// From scale 1 to 1.4, to 0.8, and to 0.
const LEGS: [Leg; 3] = [
    Leg { seconds: 0.15, growth: 0.4, speed: None },
    Leg { seconds: 0.3, growth: -0.6, speed: Some(8.0) },
    Leg { seconds: 0.2, growth: -0.8, speed: Some(2.0) },
];
const SECONDS: f64 = LEGS[0].seconds + LEGS[1].seconds + LEGS[2].seconds;

pub(super) fn effect() -> impl Effect {
    Driven::new(ring::named("burst").with_summary("A ring that swells, whirls and vanishes"), Tween)
}

/// The sum of a rate over the first `seconds` of one loop.
fn accumulated(seconds: f64, rate: impl Fn(&Leg) -> f64) -> f64 {
    let (mut total, mut left) = (0.0, seconds);
    for leg in &LEGS {
        total += rate(leg) * left.clamp(0.0, leg.seconds);
        left -= leg.seconds;
    }
    total
}

struct Tween;

impl Script for Tween {
    const SCALE: Option<fn(f64) -> f64> =
        Some(|time| 1.0 + accumulated(time.rem_euclid(SECONDS), |leg| leg.growth / leg.seconds));

    fn adjust(&self, instance: &Instance, draw: &mut Draw) -> Result<()> {
        let (time, own) = (f64::from(instance.view.time), instance.material.value("speed")?[0]);
        let turns_in = |seconds| accumulated(seconds, |leg| leg.speed.unwrap_or(own));
        let turns =
            time.div_euclid(SECONDS) * turns_in(SECONDS) + turns_in(time.rem_euclid(SECONDS));
        // The shader's speed times time would jump with each new speed, so it is given the turns
        // made so far, as the speed of one second.
        draw.uniforms.set("speed", [turns.rem_euclid(1.0)]);
        draw.uniforms.set("u_time", [1.0]);
        Ok(())
    }
}
