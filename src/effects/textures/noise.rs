//! Tiling clouds, as a sum of waves that each fit the square a whole number of times.

use std::f32::consts::TAU;

use crate::math::exact;
use crate::port::*;

const WAVES: usize = 40;

pub(super) fn shade(uv: Vec2) -> Vec4 {
    vec4(clouds(uv, 0.13), clouds(uv, 0.71), 0.5, 1.0)
}

fn clouds(uv: Vec2, seed: f32) -> Float {
    const GOLDEN: f32 = 0.618_034;
    let (mut sum, mut power) = (Float::from(0.0), 0.0);
    for wave in (0..WAVES).map(|wave| wave as f32) {
        // Directions that never line up, at frequencies from 2 to about 20.
        let (heading, frequency) = ((wave * GOLDEN + seed) * TAU, exact::exp2(1.0 + wave / 12.0));
        let cycles =
            [exact::cos(heading), exact::sin(heading)].map(|part| (part * frequency).round() * TAU);
        let phase = ((wave * wave * GOLDEN + wave) * (1.0 + seed)).fract() * TAU;
        sum = sum + sin(dot(uv, cycles) + phase) / frequency;
        power += 0.5 / (frequency * frequency);
    }
    // The sum is nearly normal, and huddles round 0. The logistic curve spreads it from 0 to 1.
    1.0 / (1.0 + exp2(sum * (-2.9 / power.sqrt())))
}
