//! A turning disc of rainbow spokes.

use std::f32::consts::TAU;

use super::common::{direction, fade_out, hsv, turned};
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("kaleidoscope", shade)
        .with_summary("A turning disc of rainbow spokes")
        .with_ranges(&[("speed", [-4.0, 4.0]), ("bands", [1.0, 24.0])])
        .with_glsl(include_str!("../../reference/shaders/kaleidoscope.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 1.0, "Radians a second, counter-clockwise");
    let bands = inputs.number("bands", 8.0, "How many spokes; a fraction leaves a seam");
    let saturation = inputs.number("saturation", 1.0, "0 is grey, 1 is full colour");
    let softness = inputs.number("softness", 0.25, "The share of the radius over which it fades");

    let d = (inputs.uv() - 0.5).named("d");
    let angle = direction(turned(d, speed * inputs.time())).named("angle");
    let hue = (angle / TAU + 0.5).named("hue");
    let value = (0.5 + 0.5 * sin(bands * angle + inputs.time())).named("value");
    let disc = fade_out(1.0, softness, 2.0 * length(d)).named("disc");
    hsv(hue, saturation, value).named("rgb").extend(disc) * inputs.vertex_color()
}
