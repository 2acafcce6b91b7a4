//! A spinning coin. Both faces are alike, so half a turn loops, and no two cells are the same.

use std::f32::consts::PI;

use super::inside;
use super::shapes::star;
use crate::port::*;

const CELLS: f32 = 4.0;
const RADIUS: f32 = 0.4;
const HALF_THICKNESS: f32 = 0.04;

pub(super) fn shade(uv: Vec2) -> Vec4 {
    let (cell, p) = (floor(uv * CELLS), fract(uv * CELLS) - 0.5);
    let angle = (cell.y() * CELLS + cell.x() + 0.25) * (PI / (CELLS * CELLS));
    let (squash, side) = (abs(cos(angle)), sign(cos(angle)));
    let shift = HALF_THICKNESS * sin(angle);

    let face = vec2((p.x() - shift * side) / squash, p.y());
    let light = 0.5 - dot(face, [0.5, 0.9]) + 0.25 * sin(2.0 * angle);
    let gold = mix([0.85, 0.55, 0.08], vec3(1.0, 0.9, 0.35), light);
    let mut color = mix(gold, gold * [0.72, 0.6, 0.4], within(length(face) - 0.33));
    color = mix(color, gold * [0.92, 0.84, 0.6], within(length(face - 0.008) - 0.31));
    color = mix(color, gold * [0.7, 0.56, 0.3], within(star(face - 0.016, 0.26)));
    color = mix(color, gold + [0.05, 0.08, 0.25], within(star(face, 0.26)));

    let milled = vec3(0.7, 0.43, 0.08) * (1.0 - 0.5 * p.y() + 0.12 * sin(p.y() * 130.0));
    let body = vec2(max(abs(p.x()) - shift, 0.0) / squash, p.y());
    mix(milled, color, within(outline(face, squash))).extend(within(outline(body, squash)))
}

/// The distance in the cell to the edge of the squashed disc, for a point `p` of the round one.
fn outline(p: Vec2, squash: Float) -> Float {
    let steepness = length(vec2(p.x() / squash, p.y())) / length(p);
    (length(p) - RADIUS) / steepness
}

/// [`inside`] for a distance in cells.
fn within(distance: Float) -> Float {
    inside(distance * 0.5)
}
