//! Shows a picture as if under water, by letting drifting noise push its coordinates about.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("ripple", shade)
        .with_summary("A picture seen through moving water")
        .with_ranges(&[("speed", [-0.5, 0.5]), ("strength", [0.0, 0.1])])
        .with_glsl(include_str!("../../reference/shaders/ripple.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 0.1, "How fast the waves drift, in UV a second");
    let strength = inputs.number("strength", 0.02, "The furthest that a pixel moves, in UV");
    let image = inputs.texture("image", textures::emblem);
    let noise = inputs.texture("noise", textures::noise);

    let drift = speed * inputs.time() * vec2(1.0, 0.7);
    let wave = texture(noise, inputs.uv() + drift).rg().named("wave");
    let source = (inputs.uv() + (2.0 * wave - 1.0) * strength).named("source");
    texture(image, source).named("texel") * inputs.vertex_color()
}
