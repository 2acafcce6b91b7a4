//! Colours as four bytes in a word: writing a fragment into one, and averaging samples.

use super::choose;
use crate::math::functions::{ceil, linear_to_srgb, srgb_to_linear};
use crate::math::lanes::Lanes;
use crate::math::range::Range;
use crate::program::Evaluator;
use crate::raster::{Blend, Factor, Pass, State};
use crate::texture::ColorSpace;

/// A value within this many codes of a whole one must give that one. Two roundings in an 8-bit
/// blend stay under 254/255 of a code, so this hides none, and a blend that changes nothing adds no
/// slack.
const WHOLE_CODE: f32 = 0.003;

/// Direct3D's bound on converting a float to a byte, linear or sRGB.
const CONVERSION_CODES: f32 = 0.6;

/// Direct3D's bound on decoding an sRGB byte, measured before the curve.
const DECODING_CODES: f32 = 0.5;

#[inline(always)]
fn code<L: Lanes>(packed: L, channel: usize) -> L {
    packed.shr(8 * channel as u32).keep_bits(0xff)
}

/// The smallest range of each byte that holds both.
#[inline(always)]
pub(crate) fn join_bytes<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    let mut joined = Range::point(L::splat_bits(0));
    for channel in 0..4 {
        let shift = 8 * channel as u32;
        joined.low = joined.low | code(a.low, channel).int_min(code(b.low, channel)).shl(shift);
        joined.high = joined.high | code(a.high, channel).int_max(code(b.high, channel)).shl(shift);
    }
    joined
}

#[inline(always)]
fn unpack<E: Evaluator, L: Lanes>(packed: Range<L>, color_space: ColorSpace) -> [Range<L>; 4] {
    let mut color = [packed; 4];
    for (channel, value) in color.iter_mut().enumerate() {
        let (low, high) = (code(packed.low, channel), code(packed.high, channel));
        *value =
            Range::new(low.int_to_float() * (1.0 / 255.0), high.int_to_float() * (1.0 / 255.0));
        if color_space == ColorSpace::Srgb && channel < 3 {
            if E::HAS_WIDTH {
                *value = value.widen(L::splat(DECODING_CODES / 255.0)).within(0.0, 1.0);
            }
            *value = Range::new(srgb_to_linear(value.low), srgb_to_linear(value.high));
        }
    }
    color
}

/// Rounds values in [0, 1] to the nearest codes, or on ranges to every code that a GPU may pick.
#[inline(always)]
fn pack<E: Evaluator, L: Lanes>(color: [Range<L>; 4], color_space: ColorSpace) -> Range<L> {
    let mut packed = Range::point(L::splat_bits(0));
    for (channel, mut value) in color.into_iter().enumerate() {
        let is_srgb = color_space == ColorSpace::Srgb && channel < 3;
        if is_srgb {
            value = Range::new(linear_to_srgb(value.low), linear_to_srgb(value.high));
        }
        let mut codes = Range::new(value.low * 255.0, value.high * 255.0);
        if E::HAS_WIDTH {
            codes = Range::new((codes.low + WHOLE_CODE).floor(), ceil(codes.high - WHOLE_CODE));
        }
        let shift = 8 * channel as u32;
        packed.low = packed.low | codes.low.round_to_low_bits().keep_bits(0xff).shl(shift);
        packed.high = packed.high | codes.high.round_to_low_bits().keep_bits(0xff).shl(shift);
    }
    packed
}

/// Writes the fragments of one draw into packed colours.
#[derive(Clone, Copy)]
pub(crate) struct Writer {
    pub blend: Option<Blend>,
    pub color_space: ColorSpace,
    /// The bytes that the colour mask protects.
    pub protected: u32,
}

impl Writer {
    pub fn new(state: &State, pass: &Pass) -> Self {
        let protected =
            u32::from_le_bytes(state.color_mask.map(|written| if written { 0 } else { 255 }));
        Self { blend: state.blend, color_space: pass.color_space, protected }
    }

    /// Calls `work` with this writer. Each common case gets its own copy of `work`, with its
    /// constants folded in.
    #[inline(always)]
    pub fn specialized<L: Lanes>(self, work: impl FnOnce(Self)) {
        use ColorSpace::{Linear, Srgb};
        const SAME_FOR_ALPHA: Blend = Blend::new(Factor::SrcAlpha, Factor::OneMinusSrcAlpha);
        macro_rules! cases {
            ($($case:expr),*) => {
                $(if const { L::COUNT > 1 } && (self.blend, self.color_space) == $case {
                    L::outlined(#[inline(always)] || work(Self { blend: $case.0, color_space: $case.1, ..self }))
                } else)* {
                    L::outlined(#[inline(always)] || work(self))
                }
            };
        }
        cases!(
            (None::<Blend>, Linear),
            (Some(Blend::ALPHA), Linear),
            (Some(Blend::ALPHA), Srgb),
            (Some(SAME_FOR_ALPHA), Linear),
            (Some(Blend::PREMULTIPLIED), Linear),
            (Some(Blend::ADDITIVE), Linear)
        );
    }

    /// Set where a fragment with at least this `alpha` leaves under one code of what was there.
    #[inline(always)]
    pub fn hides<L: Lanes>(&self, alpha: L) -> L {
        let is_opaque = match self.blend {
            None => L::splat_mask(true),
            Some(blend) => {
                L::splat_mask(blend.yields_to_opaque()) & L::splat(254.0 / 255.0).lt(alpha)
            }
        };
        is_opaque & L::splat_mask(self.protected == 0)
    }

    /// The bytes that `stored` becomes under a fragment of `color`, if that is written at all.
    #[inline(always)]
    pub fn blended<E: Evaluator, L: Lanes>(
        &self,
        mut color: [Range<L>; 4],
        stored: Range<L>,
    ) -> Range<L> {
        for value in &mut color {
            *value = value.within(0.0, 1.0);
        }
        let mut protected = L::splat_bits(self.protected);
        if let Some(blend) = &self.blend {
            let mut constant = color;
            for channel in 0..4 {
                constant[channel] =
                    Range::point(L::splat(blend.constant[channel])).within(0.0, 1.0);
                if E::HAS_WIDTH && self.color_space == ColorSpace::Linear {
                    // A GPU may blend in 8 bits, and so round its inputs first.
                    color[channel] = color[channel].with_codes_within(CONVERSION_CODES);
                    constant[channel] = constant[channel].with_codes_within(CONVERSION_CODES);
                }
            }
            let destination = unpack::<E, L>(stored, self.color_space);
            color = blend.apply::<E, L>(color, destination, constant);
            if E::HAS_WIDTH && self.color_space == ColorSpace::Srgb {
                // Direct3D asks that a byte survive decoding and encoding, whatever their errors.
                for (channel, (new, old)) in (0..).zip(color.into_iter().zip(destination)) {
                    protected = protected
                        | (new.low.eq(old.low) & new.high.eq(old.high))
                            .keep_bits(0xff << (8 * channel));
                }
            }
            for value in &mut color {
                *value = value.within(0.0, 1.0);
            }
        }
        let packed = pack::<E, L>(color, self.color_space);
        Range::new(
            (packed.low & protected.not()) | (stored.low & protected),
            (packed.high & protected.not()) | (stored.high & protected),
        )
    }

    /// `blended` where the fragment `passed`, and `stored` elsewhere.
    #[inline(always)]
    pub fn commit<E: Evaluator, L: Lanes>(
        passed: Range<L>,
        blended: Range<L>,
        stored: Range<L>,
    ) -> Range<L> {
        choose::<E, L>(passed, blended, stored, join_bytes)
    }
}

#[inline(always)]
fn mean<E: Evaluator, L: Lanes>(samples: [Range<L>; 4], color_space: ColorSpace) -> Range<L> {
    let mut sum = [Range::splat(0.0, 0.0); 4];
    for sample in samples {
        for (sum, value) in sum.iter_mut().zip(unpack::<E, L>(sample, color_space)) {
            *sum = Range::new(sum.low + value.low * 0.25, sum.high + value.high * 0.25);
        }
    }
    pack::<E, L>(sum, color_space)
}

/// The colour of a pixel with four samples: the mean of their light.
#[inline(always)]
pub(crate) fn resolve<E: Evaluator, L: Lanes>(
    samples: [Range<L>; 4],
    color_space: ColorSpace,
) -> Range<L> {
    let [first, rest @ ..] = samples;
    let mut differences = L::splat_bits(0);
    for sample in rest {
        differences = differences | (sample.low ^ first.low) | (sample.high ^ first.high);
    }
    let is_uniform = differences.lacks_bits(u32::MAX);
    if !is_uniform.not().any() {
        return first;
    }
    let mut resolved = mean::<E, L>(samples, color_space);
    if E::HAS_WIDTH && color_space == ColorSpace::Srgb {
        // OpenGL ES leaves the filter open, so a driver may average the encoded bytes instead.
        resolved = join_bytes(resolved, mean::<E, L>(samples, ColorSpace::Linear));
    }
    Range::pick(is_uniform, first, resolved)
}
