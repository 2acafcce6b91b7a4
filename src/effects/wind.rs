//! Bends a plant by shifting each row sideways, the more the higher it is.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("wind", shade)
        .with_summary("A branch that bends in the wind, rooted at its bottom edge")
        .with_ranges(&[
            ("wind", [-5.0, 5.0]),
            ("angle", [-3.2, 3.2]),
            ("flexibility", [0.0, 2.0]),
            ("exponent", [1.0, 8.0]),
        ])
        .with_glsl(include_str!("../../reference/shaders/wind.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let wind = inputs.number("wind", 1.0, "The wind's strength; positive blows to the right");
    let angle = inputs.number("angle", 0.0, "How far the branch is turned, in radians");
    let bend = inputs.number("bend", 0.2, "How far the tip moves in a wind of 1, in UV");
    let exponent = inputs.number("exponent", 4.0, "Higher keeps more of the stem stiff");
    let flexibility = inputs.number("flexibility", 1.0, "This branch's share of the bend");
    let alpha_cutoff = inputs.number("alpha_cutoff", 0.0, "Pixels with less alpha are discarded");
    let image = inputs.texture("image", textures::branch);

    let uv = inputs.uv();
    // Multisampling can shade just below the sprite, and pow is undefined for a negative base.
    let height = max(1.0 - uv.y(), 0.0).named("height");
    let shift = (-wind * cos(angle) * flexibility * bend * pow(height, exponent)).named("shift");
    let source = vec2(uv.x() + shift, uv.y() - 2.0 * (shift * shift)).named("source");
    let outside = source.x().lt(0.0) | source.x().gt(1.0) | source.y().lt(0.0);
    let texel = select(outside, 0.0, texture(image, fract(source))).named("texel");
    discard_if(texel.a().lt(alpha_cutoff));
    texel * inputs.vertex_color()
}
