//! Builds mipmaps, and lays each level out so that one load fetches a whole bilinear footprint.

use std::sync::LazyLock;

use image::RgbaImage;
use rayon::prelude::*;

use super::{ColorSpace, Sampler, Wrap};
use crate::math::exact;
use crate::parallel::zeros;

/// The light of each sRGB code, in 65535ths.
static SRGB_LIGHT: LazyLock<[u16; 256]> = LazyLock::new(|| {
    std::array::from_fn(|code| (exact::srgb_to_linear(code as f32 / 255.0) * 65535.0 + 0.5) as u16)
});

/// Enough work to be worth handing to another thread.
const TEXELS_PER_JOB: usize = 1 << 16;

/// A texel and the one below it: a word with the red and green of both, and one with the blue and
/// alpha. The upper texel has the low half of each.
pub(super) type Pair = [u32; 2];

/// Every mipmap level of a texture, each with a border of one wrapped texel all round.
///
/// Two pairs in a row are a 2x2 footprint. That doubles the memory, and replaces four scattered
/// loads by one.
pub(super) struct Levels {
    pub each: Vec<Level>,
    /// The texels, or for sRGB the high bytes of their 16-bit light.
    pub coarse: Vec<Pair>,
    /// The low bytes of sRGB texels' light. Filtering is linear, so the two can be summed after it.
    pub fine: Option<Vec<Pair>>,
}

/// Where one level is among the pairs.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub size: [u32; 2],
    pub start: u32,
}

impl Level {
    /// Pairs in a row.
    #[inline(always)]
    pub fn stride(self) -> u32 {
        self.size[0] + 2
    }

    fn end(self) -> u32 {
        self.start + self.stride() * (self.size[1] + 1)
    }
}

impl Levels {
    pub fn new(image: &RgbaImage, sampler: Sampler) -> Self {
        let mipmaps = mipmaps(image, sampler);
        let images: Vec<_> = std::iter::once(image).chain(&mipmaps).collect();
        let (mut each, mut start) = (Vec::new(), 0);
        for image in &images {
            let level = Level { size: image.dimensions().into(), start };
            start = level.end();
            each.push(level);
        }
        let lay_out = |light_shift: Option<u32>| {
            let mut pairs = zeros(start as usize);
            for (image, level) in images.iter().zip(&each) {
                let own = &mut pairs[level.start as usize..level.end() as usize];
                match light_shift {
                    None => pair_rows(image, sampler.wrap, own, |texel| texel),
                    Some(shift) => pair_rows(image, sampler.wrap, own, |[r, g, b, a]| {
                        let light = |code: u8| (SRGB_LIGHT[code as usize] >> shift) as u8;
                        [light(r), light(g), light(b), a]
                    }),
                }
            }
            pairs
        };
        let (coarse, fine) = match sampler.color_space {
            ColorSpace::Linear => (lay_out(None), None),
            ColorSpace::Srgb => (lay_out(Some(8)), Some(lay_out(Some(0)))),
        };
        Self { each, coarse, fine }
    }

    /// The index of the smallest level.
    #[inline(always)]
    pub fn last(&self) -> usize {
        self.each.len() - 1
    }
}

/// The texel shown at `position` of a bordered axis, where position 1 is texel 0.
pub(super) fn bordered(position: usize, length: usize, wrap: Wrap) -> usize {
    match wrap {
        Wrap::Repeat => (position + length - 1) % length,
        Wrap::Clamp | Wrap::Mirror => position.clamp(1, length) - 1,
    }
}

fn rows(image: &RgbaImage) -> Vec<&[[u8; 4]]> {
    image.as_chunks().0.chunks_exact(image.width() as usize).collect()
}

fn pair_rows(
    image: &RgbaImage,
    wrap: [Wrap; 2],
    pairs: &mut [Pair],
    convert: impl Fn([u8; 4]) -> [u8; 4] + Sync,
) {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let rows = rows(image);
    let jobs = pairs.par_chunks_mut(width + 2).enumerate();
    jobs.with_min_len(TEXELS_PER_JOB.div_ceil(width)).for_each(|(y, pairs)| {
        let [upper, lower] = [y, y + 1].map(|y| rows[bordered(y, height, wrap[1])]);
        for (pair, (&upper, &lower)) in pairs[1..].iter_mut().zip(upper.iter().zip(lower)) {
            let (upper, lower) =
                (u32::from_le_bytes(convert(upper)), u32::from_le_bytes(convert(lower)));
            *pair = [(upper & 0xffff) | (lower << 16), (upper >> 16) | (lower & !0xffff)];
        }
        for border in [0, width + 1] {
            pairs[border] = pairs[1 + bordered(border, width, wrap[0])];
        }
    });
}

pub(super) fn mipmaps(image: &RgbaImage, sampler: Sampler) -> Vec<RgbaImage> {
    let halve = |image: &RgbaImage| {
        (image.dimensions() != (1, 1)).then(|| halve(image, sampler.color_space))
    };
    std::iter::successors(sampler.mipmaps.and_then(|_| halve(image)), halve).collect()
}

/// The two texels, and the weight of the second, that a bilinear read at the centre of texel
/// `position` of the halved axis takes. Drivers build mipmaps so; on an even side it is a box.
fn taps(position: usize, length: usize) -> ([usize; 2], f32) {
    let centre = (position as f32 + 0.5) * (length as f32 / (length / 2).max(1) as f32) - 0.5;
    let first = centre as usize;
    ([first, (first + 1).min(length - 1)], centre - first as f32)
}

fn halve(image: &RgbaImage, color_space: ColorSpace) -> RgbaImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let rows = rows(image);
    let columns: Vec<_> = (0..(width / 2).max(1)).map(|x| taps(x, width)).collect();
    let mut half = RgbaImage::new(columns.len() as u32, (image.height() / 2).max(1));
    let jobs = half.as_chunks_mut::<4>().0.par_chunks_mut(columns.len()).enumerate();
    jobs.with_min_len(TEXELS_PER_JOB.div_ceil(width)).for_each(|(y, texels)| {
        let ([upper, lower], down) = taps(y, height);
        for (texel, &([left, right], across)) in texels.iter_mut().zip(&columns) {
            let around =
                [rows[upper][left], rows[upper][right], rows[lower][left], rows[lower][right]];
            let blend = |[a, b, c, d]: [f32; 4]| {
                exact::mix(exact::mix(a, b, across), exact::mix(c, d, across), down)
            };
            *texel = std::array::from_fn(|channel| {
                let codes = around.map(|texel| texel[channel]);
                let code = if color_space == ColorSpace::Srgb && channel < 3 {
                    let light = blend(codes.map(|code| SRGB_LIGHT[code as usize].into()));
                    exact::linear_to_srgb(light / 65535.0) * 255.0
                } else {
                    blend(codes.map(f32::from))
                };
                (code + 0.5) as u8
            });
        }
    });
    half
}
