//! Spins a picture by turning the coordinates that it is read at the other way.

use super::common::turned;
use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("rotate", shade)
        .with_summary("A picture that spins inside its sprite")
        .with_ranges(&[("speed", [-4.0, 4.0])])
        .with_glsl(include_str!("../../reference/shaders/rotate.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let speed = inputs.number("speed", 1.0, "Radians a second, counter-clockwise");
    let pivot = inputs.vector("pivot", [0.5, 0.5], "The UV that stays put");
    let image = inputs.texture("image", textures::emblem);

    let angle = (speed * inputs.time()).named("angle");
    let offset = (inputs.uv() - pivot).named("offset");
    let source = (pivot + turned(offset, angle)).named("source");
    texture(image, source).named("texel") * inputs.vertex_color()
}
