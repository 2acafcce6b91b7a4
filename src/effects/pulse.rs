//! Brightens and dims a picture along a sine wave.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("pulse", shade)
        .with_summary("A picture that brightens and dims")
        .with_ranges(&[("speed", [0.0, 12.0])])
        .with_glsl(include_str!("../../reference/shaders/pulse.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let intensity = inputs.number("intensity", 0.5, "How far the brightness swings from 1");
    let speed = inputs.number("speed", 1.0, "Radians a second");
    let image = inputs.texture("image", textures::emblem);

    let gain = (1.0 + intensity * sin(speed * inputs.time())).named("gain");
    let texel = texture(image, inputs.uv()).named("texel");
    (texel.rgb() * gain).extend(texel.a()) * inputs.vertex_color()
}
