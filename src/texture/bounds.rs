//! The range of a sample, over a box of coordinates and a range of detail.

use super::filter::Layout;
use super::patch::{Color, Found, Patch, nothing};
use super::sample::each;
use super::{Channels, ColorSpace, Filter, Gradients, SampleOptions, Samples, Texture};
use crate::math::lanes::{GROUP, Group, Lanes};
use crate::math::range::{Range, ULP, arithmetic};
use crate::math::{Accuracy, exact, functions};

/// A bound is one long chain of dependent steps. Taking each step for this many vectors before the
/// next lets the chains overlap.
const ABREAST: usize = 4;

/// A driver clamps the LOD bias to its `GL_MAX_TEXTURE_LOD_BIAS`. This is Mesa's default limit.
const MIN_LOD_BIAS_LIMIT: f32 = 14.0;

#[inline(always)]
fn include<L: Lanes>(total: &mut Color<L>, lanes: L, color: Color<L>) {
    for channel in 0..4 {
        total[channel] = Range::pick(lanes, total[channel].join(color[channel]), total[channel]);
    }
}

/// A NaN coordinate gives NaN filter weights, so the result is not bounded by the texels.
#[inline(always)]
fn has_undefined_coordinate<L: Lanes>([u, v]: [Range<L>; 2]) -> L {
    u.is_undefined() | v.is_undefined()
}

impl Texture {
    /// The lowest and the highest value of each channel anywhere in the texture.
    #[inline(never)]
    pub(super) fn extremes(&self) -> [[f32; 4]; 2] {
        let codes = self.0.extremes.get_or_init(|| {
            self.image().pixels().fold([[255; 4], [0; 4]], |[low, high], texel| {
                [
                    std::array::from_fn(|c| low[c].min(texel[c])),
                    std::array::from_fn(|c| high[c].max(texel[c])),
                ]
            })
        });
        codes.map(|codes| {
            std::array::from_fn(|channel| {
                let stored = f32::from(codes[channel]) / 255.0;
                if self.is_srgb(channel) { exact::srgb_to_linear(stored) } else { stored }
            })
        })
    }

    fn is_srgb(&self, channel: usize) -> bool {
        self.sampler().color_space == ColorSpace::Srgb && channel < 3
    }

    /// One channel of what was `found`, with the error that a GPU's `filter` may add.
    #[inline(always)]
    fn with_error<L: Lanes>(
        &self,
        found: &Found<L>,
        channel: usize,
        filter: Filter,
        accuracy: &Accuracy,
    ) -> Range<L> {
        let ideal @ Range { low, high } = found.color[channel];
        // A filter stays between the texels that it reads, so equal ones leave it no error.
        let flat = found.is_flat[channel] | filter.nearest_mask();
        let allowed = if self.is_srgb(channel) {
            // Decoding errs in stored codes; this is just above the slope of the curve.
            ideal.widen((high.sqrt() * 2.3 + 0.08) * (accuracy.filter_codes / 255.0))
        } else if !flat.not().any() {
            ideal
        } else {
            // The coarsest filters round each step to 8 bits, and so return a whole code.
            // Next to a texel's centre, every step rounds back to that texel.
            let is_one_texel = found.is_on_centre & (high - low).lt(L::splat(0.5 / 255.0));
            Range::pick(flat | is_one_texel, ideal, ideal.with_codes_within(accuracy.filter_codes))
        };
        // A driver's byte-to-float conversion may round differently, except at 0 and 1.
        let high = (allowed.high * (1.0 + 2.0 * ULP)).min(L::splat(1.0));
        let lower = (allowed.low * (1.0 - 2.0 * ULP)).max(L::splat(0.0));
        Range::new((flat & low.eq(L::splat(1.0))).select(low, lower), high)
    }

    /// The levels of detail that a GPU may choose: from the largest component of the gradients,
    /// which the standards allow and some hardware uses, up to their true length.
    #[inline(always)]
    pub(crate) fn detail_range<L: Lanes>(
        &self,
        gradients: Gradients<Range<L>>,
        bias: Range<L>,
    ) -> Range<L> {
        let scale = self.scale();
        let (mut largest, mut longest) = (L::splat(0.0), [[L::splat(0.0); 2]; 2]);
        for axis in 0..2 {
            for part in 0..2 {
                let size = arithmetic::abs(gradients[axis][part]);
                largest = largest.max(size.low * scale[part]);
                longest[axis][part] = size.high;
            }
        }
        let highest = self.detail(longest).min(L::splat(64.0)).max(L::splat(-64.0));
        let bias = bias.join(bias.within(-MIN_LOD_BIAS_LIMIT, MIN_LOD_BIAS_LIMIT));
        Range::new(functions::log2(largest).clamp(-64.0, 64.0) + bias.low, highest + bias.high)
    }

    /// Bounds what [`Texture::sample`] gives on any GPU that keeps to `accuracy`.
    #[inline(always)]
    pub(crate) fn bound<L: Lanes>(&self, samples: impl Samples<L>, accuracy: &Accuracy) {
        let mut accuracy = *accuracy;
        if samples.get_options().is_fetch {
            accuracy.mip_levels = 0.0;
        }
        if self.sampler().needs_detail() {
            L::outlined(
                #[inline(always)]
                move || self.bound_by_detail(samples, &accuracy),
            );
        } else {
            L::outlined(
                #[inline(always)]
                move || self.bound_first_level(samples, &accuracy),
            );
        }
    }

    #[inline(always)]
    fn bound_first_level<L: Lanes>(&self, mut samples: impl Samples<L>, accuracy: &Accuracy) {
        let (wanted, filter) = (samples.wanted(), self.sampler().magnify);
        samples.check();
        let (mut patches, mut found) = ([None; ABREAST], [None; ABREAST]);
        for group in samples.groups() {
            for first in (0..GROUP).step_by(ABREAST * L::COUNT) {
                let lanes = (first..).step_by(L::COUNT);
                for (patch, lane) in patches.iter_mut().zip(lanes.clone()) {
                    *patch = Some(Patch::new(self, (0, filter), samples.uv(group, lane), accuracy));
                }
                for (found, patch) in found.iter_mut().zip(patches.iter().flatten()) {
                    *found = Some(patch.search(self, L::splat_mask(true), wanted));
                }
                for (found, lane) in found.iter().flatten().zip(lanes) {
                    let is_undefined = has_undefined_coordinate(samples.uv(group, lane));
                    each(
                        wanted,
                        #[inline(always)]
                        |channel| {
                            samples.deliver(
                                channel,
                                group,
                                lane,
                                self.with_error(found, channel, filter, accuracy)
                                    .undefined_where(is_undefined),
                            );
                        },
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn bound_by_detail<L: Lanes>(&self, mut samples: impl Samples<L>, accuracy: &Accuracy) {
        let (wanted, options) = (samples.wanted(), samples.get_options());
        for group in samples.groups() {
            let details = samples.details(group);
            for lane in Group::vectors::<L>() {
                let uv = samples.uv(group, lane);
                let color = self.bound_levels(uv, details.get(lane), options, wanted, accuracy);
                let is_undefined = has_undefined_coordinate(uv);
                each(
                    wanted,
                    #[inline(always)]
                    |channel| {
                        samples.deliver(
                            channel,
                            group,
                            lane,
                            color[channel].undefined_where(is_undefined),
                        )
                    },
                );
            }
        }
    }

    /// The range over the box `uv` of every level, and blend of levels, that `detail` allows.
    #[inline(always)]
    fn bound_levels<L: Lanes>(
        &self,
        uv: [Range<L>; 2],
        detail: Range<L>,
        options: SampleOptions,
        wanted: Channels,
        accuracy: &Accuracy,
    ) -> Color<L> {
        let sampler = self.sampler();
        let bound = |level: (usize, Filter), lanes| {
            L::outlined(
                #[inline(always)]
                || {
                    let level_size = Layout::of(self.levels().each[level.0]).get_size();
                    let uv = options.rescale_offset(uv, self.scale(), level_size);
                    let found = Patch::new(self, level, uv, accuracy).search(self, lanes, wanted);
                    let mut color = found.color;
                    each(
                        wanted,
                        #[inline(always)]
                        |channel| {
                            color[channel] = self.with_error(&found, channel, level.1, accuracy)
                        },
                    );
                    color
                },
            )
        };
        let detail = detail.widen(L::splat(accuracy.mip_levels));
        let (zero, last) = (L::splat(0.0), self.levels().last());
        let mut total = nothing();

        // OpenGL ES 2.0 switches these filters from magnification to minification at LOD 0.5.
        let switches_late = sampler.mipmaps.is_some()
            && (sampler.magnify, sampler.minify) == (Filter::Linear, Filter::Nearest);
        let magnified = L::splat(if switches_late { 0.5 } else { 0.0 }).lt(detail.low).not();
        if magnified.any() {
            include(&mut total, magnified, bound((0, sampler.magnify), magnified));
        }
        let mut levels = detail.within(0.0, last as f32);
        if sampler.mipmaps == Some(Filter::Nearest) {
            levels = arithmetic::round(levels).within(0.0, last as f32);
        }
        for level in 0..=last {
            let here = L::splat(level as f32);
            let lanes = zero.lt(detail.high) & levels.low.floor().le(here) & here.le(levels.high);
            if !lanes.any() {
                continue;
            }
            let mut color = bound((level, sampler.minify), lanes);
            if sampler.mipmaps == Some(Filter::Linear) && level < last {
                let coarser = bound((level + 1, sampler.minify), lanes);
                let blend = Range::new(levels.low - here, levels.high - here).within(0.0, 1.0);
                for channel in 0..4 {
                    // Blending two levels is one more rounding in a fixed-point filter.
                    let same = color[channel].join(coarser[channel]).is_point();
                    let mixed = arithmetic::mix(color[channel], coarser[channel], blend);
                    let error = same.not() & L::splat(accuracy.filter_codes / 510.0);
                    color[channel] = mixed.widen(error).within(0.0, 1.0);
                }
            }
            include(&mut total, lanes, color);
        }
        total
    }
}
