//! Pieces that several effects share.

use std::f32::consts::TAU;

use crate::port::*;

/// The direction of `d` in radians, from -π to π.
pub(super) fn direction(d: Vec2) -> Float {
    // atan(0, 0) is undefined, so the very centre borrows a direction.
    let x = select(dot(d, d).lt(1e-12), 1.0, d.x());
    atan(d.y(), x)
}

/// The direction of `d` in turns, from 0 to 1.
pub(super) fn turns(d: Vec2) -> Float {
    direction(d) / TAU + 0.5
}

/// 1 up to `edge - width`, and 0 from `edge` on.
pub(super) fn fade_out(edge: impl Into<Float>, width: Float, x: Float) -> Float {
    let edge = edge.into();
    // smoothstep is undefined unless its edges differ.
    1.0 - smoothstep(edge - max(width, 0.001), edge, x)
}

pub(super) fn hsv(hue: Float, saturation: Float, value: Float) -> Vec3 {
    let pure = clamp(abs(modulo(6.0 * hue + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    value * mix(1.0, pure, saturation)
}

/// `p` turned by an angle. In UV space, where y points down, that is clockwise on screen.
pub(super) fn turned(p: Vec2, radians: Float) -> Vec2 {
    let (c, s) = (cos(radians), sin(radians));
    vec2(p.x() * c - p.y() * s, p.x() * s + p.y() * c)
}
