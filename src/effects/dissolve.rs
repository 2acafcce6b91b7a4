//! Burns a picture away wherever a noise texture is below a threshold.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("dissolve", shade)
        .with_summary("A picture that burns away, with a glowing edge")
        .with_ranges(&[("edge_width", [0.0, 0.3])])
        .with_glsl(include_str!("../../reference/shaders/dissolve.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let threshold = inputs.number("threshold", 0.4, "How much has burnt, from 0 to 1");
    let edge_width =
        inputs.number("edge_width", 0.08, "The width of the glow, in noise values; 0 for none");
    let edge_color = inputs.color("edge_color", [1.0, 0.5, 0.1, 1.0], "The colour of the glow");
    let image = inputs.texture("image", textures::plaque);
    let noise = inputs.texture("noise", textures::noise);

    let level = texture(noise, inputs.uv()).r().named("level");
    discard_if(level.lt(threshold));
    let texel = texture(image, inputs.uv()).named("texel");
    // smoothstep is undefined unless its edges differ, which too thin a width would not make them.
    let edge_end = threshold + edge_width;
    let intact = when(edge_end.gt(threshold), || smoothstep(threshold, edge_end, level), 1.0)
        .named("intact");
    mix(edge_color, texel, intact) * inputs.vertex_color()
}
