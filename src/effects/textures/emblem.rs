//! A compass badge. No turn or flip of it looks the same, so a wrong orientation shows.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use super::inside;
use crate::port::*;

pub(super) fn shade(uv: Vec2) -> Vec4 {
    let p = uv - 0.5;
    let radius = length(p);
    let light = 0.5 - dot(p, [0.6, 0.9]);

    let gold = mix([0.66, 0.42, 0.14], vec3(1.0, 0.86, 0.45), light);
    let sea = mix([0.3, 0.22, 0.48], vec3(0.32, 0.6, 0.76), light);
    let mut color = mix(gold, vec3(0.42, 0.26, 0.12), inside(radius - 0.425));
    color = mix(color, sea, inside(radius - 0.41));

    let arc_to_tick =
        abs(fract(atan(p.y(), p.x()) * (24.0 / TAU) + 0.5) - 0.5) * (TAU / 24.0) * radius;
    color = mix(color, gold, inside(max(arc_to_tick - 0.005, abs(radius - 0.37) - 0.018)));
    color = mix(color, gold, 0.6 * inside(abs(radius - 0.25) - 0.004));

    let diagonal = vec2(p.x() + p.y(), p.y() - p.x()) * FRAC_1_SQRT_2;
    color = mix(color, gold * facet(diagonal), inside(star(diagonal, 0.27)));
    let north = inside(p.y() + abs(p.x()));
    let blade = mix([0.98, 0.94, 0.82], vec3(0.95, 0.26, 0.24), north);
    color = mix(color, blade * facet(p), inside(star(p, 0.39)));
    color = mix(color, gold, inside(radius - 0.045));
    color.extend(inside(radius - 0.48))
}

/// The badge on a panel of planks.
pub(super) fn plaque(uv: Vec2) -> Vec4 {
    let grain = sin(uv.y() * 150.0 + 3.0 * sin(uv.x() * 9.0 + floor(uv.y() * 5.0) * 2.0));
    let gap = inside((abs(fract(uv.y() * 5.0 + 0.5) - 0.5) - 0.015) / 5.0);
    let wood = vec3(0.56, 0.34, 0.2) * (1.0 + 0.06 * grain - 0.35 * gap);
    let badge = shade(uv);
    mix(wood, badge.rgb(), badge.a()).extend(1.0)
}

/// The distance to a four-pointed star whose points are `reach` from the centre.
fn star(p: Vec2, reach: f32) -> Float {
    let folded = abs(p);
    let (along, across) = (max(folded.x(), folded.y()), min(folded.x(), folded.y()));
    across * 0.98 - (reach - along) * 0.2
}

/// Shades one side of each point, like a pinwheel.
fn facet(p: Vec2) -> Float {
    let folded = abs(p);
    let edge = min(min(folded.x(), folded.y()), abs(folded.x() - folded.y()));
    1.0 - 0.28 * inside(edge * sign(p.x() * p.y() * (folded.x() - folded.y())))
}
