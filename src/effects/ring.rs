//! A rainbow ring: the angle picks the hue, and the radius the brightness.

use super::common::{hsv, turns};
use crate::port::*;

pub(super) fn port() -> Port {
    named("ring").with_summary("A spinning rainbow ring")
}

/// The ring, for an effect that is built on it.
pub(super) fn named(name: &str) -> Port {
    Port::sprite(name, shade)
        .with_ranges(&[("speed", [-2.0, 2.0])])
        .with_glsl(include_str!("../../reference/shaders/ring.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 0.5, "Turns a second");
    let saturation = inputs.number("saturation", 1.0, "0 is grey, 1 is full colour");
    let opacity = inputs.number("opacity", 1.0, "Alpha at the brightest radius");
    let peak = inputs.number("peak", 0.2, "The brightest radius; 1 is the sprite's edge");
    let outer = inputs.number("outer", 0.5, "The radius at which it has faded out");

    let d = (inputs.uv() - 0.5).named("d");
    let hue = fract(turns(d) + speed * inputs.time()).named("hue");
    let radius = (2.0 * length(d)).named("radius");
    let brightness = (smoothstep(0.0, peak, radius) * (1.0 - smoothstep(peak, outer, radius)))
        .named("brightness");
    let rgb = hsv(hue, saturation, brightness).named("rgb");
    rgb.extend(brightness * opacity) * inputs.vertex_color()
}
