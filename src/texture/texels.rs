//! Which texels one sample blends, and by how much, for those who follow a pixel step by step.

use super::filter::locate;
use super::levels::bordered;
use super::{Filter, Gradients, SampleOptions, Texture};
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;

/// One texel's part in a sample.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Texel {
    /// The mipmap level; 0 is the picture itself.
    pub level: usize,
    /// Its column and row in that level.
    pub position: [u32; 2],
    /// Its bytes.
    pub color: [u8; 4],
    /// Its share of the sample.
    pub weight: f32,
}

impl Texture {
    /// [`Texture::detail`] at one pixel.
    pub(crate) fn level(&self, gradients: Gradients<f32>) -> f32 {
        self.detail(gradients.map(|along| along.map(Scalar))).0
    }

    /// The texels that have some weight at `uv`, at this level of detail.
    pub(crate) fn texels(&self, uv: [f32; 2], detail: f32, options: SampleOptions) -> Vec<Texel> {
        let sampler = self.sampler();
        let filter = if detail > 0.0 { sampler.minify } else { sampler.magnify };
        let mut level = Scalar(detail).clamp(0.0, self.levels().last() as f32).0;
        if sampler.mipmaps == Some(Filter::Nearest) {
            level = (level + 0.5).ceil() - 1.0;
        }
        let mipmaps = if level > 0.0 { self.mipmaps() } else { Vec::new() };
        let shares = [(level as usize, 1.0 - level.fract()), (level as usize + 1, level.fract())];
        let mut texels = Vec::new();
        for (level, share) in shares.into_iter().filter(|&(_, share)| share > 0.0) {
            let image = level.checked_sub(1).map_or(self.image(), |index| &mipmaps[index]);
            let level_size = [image.width(), image.height()].map(|side| Scalar(side as f32));
            let uv =
                options.rescale_offset(uv.map(|x| Range::splat(x, x)), self.scale(), level_size);
            let [columns, rows] =
                [(0, image.width()), (1, image.height())].map(|(axis, length)| {
                    let wrap = sampler.wrap[axis];
                    let place = locate(
                        uv[axis].low,
                        Scalar(length as f32 * 256.0),
                        wrap,
                        filter.nearest_mask(),
                    )
                    .bits();
                    let index =
                        |next| bordered((place >> 8) as usize + next, length as usize, wrap);
                    let further = (place & 255) as f32 / 256.0;
                    [(index(0) as u32, 1.0 - further), (index(1) as u32, further)]
                });
            for (y, down) in rows {
                texels.extend(columns.map(|(x, across)| {
                    let weight = share * across * down;
                    Texel { level, position: [x, y], color: image[(x, y)].0, weight }
                }));
            }
        }
        texels.retain(|texel| texel.weight > 0.0);
        texels
    }
}
