//! Samplers and targets, in OpenGL's words.

use crate::math::exact::srgb_to_linear;
use crate::raster::{FirstRow, Pass, Samples};
use crate::texture::{ColorSpace, Filter, Sampler, Wrap};

pub(crate) fn format(color_space: ColorSpace) -> u32 {
    match color_space {
        ColorSpace::Linear => glow::RGBA8,
        ColorSpace::Srgb => glow::SRGB8_ALPHA8,
    }
}

/// The names and values of the sampler's parameters.
pub(crate) fn sampler_parameters(sampler: &Sampler) -> [(u32, u32); 4] {
    let wrap = |wrap| match wrap {
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Repeat => glow::REPEAT,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
    };
    let filter = |texels, levels| match (texels, levels) {
        (Filter::Nearest, None) => glow::NEAREST,
        (Filter::Linear, None) => glow::LINEAR,
        (Filter::Nearest, Some(Filter::Nearest)) => glow::NEAREST_MIPMAP_NEAREST,
        (Filter::Linear, Some(Filter::Nearest)) => glow::LINEAR_MIPMAP_NEAREST,
        (Filter::Nearest, Some(Filter::Linear)) => glow::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Some(Filter::Linear)) => glow::LINEAR_MIPMAP_LINEAR,
    };
    [
        (glow::TEXTURE_WRAP_S, wrap(sampler.wrap[0])),
        (glow::TEXTURE_WRAP_T, wrap(sampler.wrap[1])),
        (glow::TEXTURE_MAG_FILTER, filter(sampler.magnify, None)),
        (glow::TEXTURE_MIN_FILTER, filter(sampler.minify, sampler.mipmaps)),
    ]
}

/// What a renderbuffer is asked for; 0 is no multisampling.
pub(crate) fn sample_count(samples: Samples) -> i32 {
    match samples {
        Samples::One => 0,
        Samples::Four => 4,
    }
}

/// The clear colour that leaves the pass's bytes in its target.
pub(crate) fn clear_color(pass: &Pass) -> [f32; 4] {
    let [red, green, blue, alpha] = pass.clear.map(|byte| f32::from(byte) / 255.0);
    let light = |stored| match pass.color_space {
        ColorSpace::Linear => stored,
        ColorSpace::Srgb => srgb_to_linear(stored),
    };
    [light(red), light(green), light(blue), alpha]
}

/// Whether a finished pass must be turned over, since OpenGL puts the bottom row at v = 0.
pub(crate) fn is_flipped(pass: &Pass, is_offscreen: bool) -> bool {
    is_offscreen && pass.first_row == FirstRow::Top
}
