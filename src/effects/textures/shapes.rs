//! Signed distances to simple shapes, negative inside.

use std::f32::consts::TAU;

use crate::math::exact;
use crate::port::*;

/// A rectangle round the origin, with its corners rounded off.
pub(super) fn rounded_box(p: Vec2, half_size: [f32; 2], radius: f32) -> Float {
    let beyond = abs(p) - half_size + radius;
    length(max(beyond, 0.0)) + min(max(beyond.x(), beyond.y()), 0.0) - radius
}

/// An upright five-pointed star whose points are `reach` from the origin.
pub(super) fn star(p: Vec2, reach: f32) -> Float {
    const SECTOR: f32 = TAU / 5.0;
    const HALF_TIP: f32 = 0.4;
    let angle = abs(fract(atan(p.x(), -p.y()) / SECTOR + 0.5) - 0.5) * SECTOR;
    let (along, across) = (length(p) * cos(angle), length(p) * sin(angle));
    across * exact::cos(HALF_TIP) - (reach - along) * exact::sin(HALF_TIP)
}
