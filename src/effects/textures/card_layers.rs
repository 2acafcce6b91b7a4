//! The three layers that move over the default card.

use super::noise;
use crate::port::*;

pub(super) fn flames(uv: Vec2) -> Vec4 {
    let heat = smoothstep(0.4, 1.0, noise::shade(uv * [2.0, 1.0]).g());
    let fire = vec3(0.85 * heat, 0.45 * heat * heat, 0.06 * pow(heat, 4.0));

    // Each cell of a grid has one spark, at a place that the cell's number scatters.
    let (cell, within) = (floor(uv * 5.0), fract(uv * 5.0));
    let number = cell.x() + 5.0 * cell.y();
    let place = 0.15 + 0.7 * fract(number * number * vec2(0.754_878, 0.569_84));
    let spark = 1.0 - smoothstep(0.015, 0.05, length((within - place) * [1.0, 0.45]));
    (fire + spark * vec3(1.0, 0.9, 0.5)).extend(max(heat, spark))
}

pub(super) fn rays(uv: Vec2) -> Vec4 {
    let p = uv - 0.5;
    let beams = smoothstep(-0.3, 0.6, sin(14.0 * atan(p.y(), p.x())));
    vec4(1.0, 1.0, 1.0, beams * (1.0 - smoothstep(0.15, 0.5, length(p))))
}

pub(super) fn gleam(uv: Vec2) -> Vec4 {
    let streak = |centre: f32, width: f32| 1.0 - smoothstep(0.0, width, abs(uv.x() - centre));
    (streak(0.45, 0.09) + 0.6 * streak(0.57, 0.025)).into()
}
