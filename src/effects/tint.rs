//! Multiplies a picture by a colour.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("tint", shade)
        .with_summary("A picture multiplied by a colour")
        .with_glsl(include_str!("../../reference/shaders/tint.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let color = inputs.color("color", [1.0, 0.6, 0.35, 1.0], "What the picture is multiplied by");
    let image = inputs.texture("image", textures::emblem);

    texture(image, inputs.uv()).named("texel") * color * inputs.vertex_color()
}
