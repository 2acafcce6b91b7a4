//! A filled disc in the ring's colours, which blinks.

use super::common::{fade_out, hsv, turns};
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("twinkle", shade)
        .with_summary("A rainbow disc that spins and blinks")
        .with_ranges(&[("speed", [-2.0, 2.0])])
        .with_glsl(include_str!("../../reference/shaders/twinkle.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 0.5, "Turns a second");
    let saturation = inputs.number("saturation", 1.0, "0 is grey, 1 is full colour");
    let softness = inputs.number("softness", 0.1, "The share of the radius over which it fades");

    let d = (inputs.uv() - 0.5).named("d");
    let hue = fract(turns(d) + speed * inputs.time()).named("hue");
    let value = (0.5 + 0.5 * sin(6.0 * inputs.time())).named("value");
    let disc = fade_out(1.0, softness, 2.0 * length(d)).named("disc");
    hsv(hue, saturation, value).named("rgb").extend(disc) * inputs.vertex_color()
}
