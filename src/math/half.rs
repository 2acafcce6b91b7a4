//! Rounds to IEEE binary16, the format in which phones compute `mediump`. Results stay in `f32`s.

use super::lanes::Lanes;
use super::range::Range;

/// The relative size of one unit in the last place of a half, at its largest.
const ULP: f32 = 1.0 / 1024.0;
const LARGEST: f32 = 65504.0;
pub(crate) const SMALLEST_NORMAL: f32 = 1.0 / 16384.0;
/// Subnormal halves are the multiples of this.
pub(crate) const SMALLEST: f32 = SMALLEST_NORMAL * ULP;
/// The fraction bits that binary32 has and binary16 lacks.
const DROPPED: u32 = 0x1fff;

/// The nearest half, with ties to even.
#[inline(always)]
pub(crate) fn round<L: Lanes>(x: L) -> L {
    let size = x.abs();
    let nudge = size.shr(DROPPED.count_ones()).keep_bits(1).int_add(L::splat_bits(DROPPED / 2));
    let normal = size.int_add(nudge).keep_bits(!DROPPED);
    // Floats just above 0.5 are as far apart as subnormal halves are.
    let rounded = size.lt(L::splat(SMALLEST_NORMAL)).select(size + 0.5 - 0.5, normal);
    let rounded = L::splat(LARGEST).lt(rounded).select(L::splat(f32::INFINITY), rounded);
    x.eq(x).select(rounded | (x ^ size), x)
}

/// A half at or above `x`, which is the next one unless `x` is subnormal and so may be flushed.
#[inline(always)]
fn upward<L: Lanes>(x: L) -> L {
    let (zero, normal) = (L::splat(0.0), L::splat(SMALLEST_NORMAL));
    let positive = x.int_add(L::splat_bits(DROPPED)).keep_bits(!DROPPED);
    let rounded = x.is_negative().select(x.keep_bits(!DROPPED), positive);
    x.abs().lt(normal).select(zero.lt(x) & (positive + SMALLEST), rounded)
}

/// Holds `x` itself, since `mediump` may be fp32, and every half that is within `relative` ULPs of
/// it, or within `absolute` ULPs of 1.
#[inline(always)]
pub(crate) fn bound<L: Lanes>(x: Range<L>, relative: Range<L>, absolute: Range<L>) -> Range<L> {
    let share = (relative.magnitude() * ULP).min(L::splat(1.0));
    let wide = x.widen_relative(share).widen(absolute.magnitude() * ULP);
    Range::new(L::splat(0.0) - upward(wide.low.neg()), upward(wide.high))
        .undefined_where(L::splat(LARGEST).lt(wide.magnitude()))
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;
    use crate::math::lanes::Scalar;

    /// Every finite half, the midpoint to the next one, and the floats on either side of both.
    fn awkward() -> impl Iterator<Item = f32> {
        let halves = (0..=u16::MAX).filter(|&bits| f16::from_bits(bits).is_finite());
        let pairs = halves.map(|bits| [bits, bits + 1].map(|bits| f16::from_bits(bits).to_f32()));
        let centres = pairs.flat_map(|[own, next]| [own, own.midpoint(next)]);
        centres.chain([65520.0, 1e38, 1e-40]).flat_map(|x| [x.next_down(), x, x.next_up()])
    }

    #[test]
    fn rounding_agrees_with_the_half_crate() {
        for x in awkward() {
            assert_eq!(round(Scalar(x)).bits(), f16::from_f32(x).to_f32().to_bits(), "{x}");
        }
        assert!(round(Scalar(f32::NAN)).0.is_nan());
    }

    #[test]
    fn a_range_holds_the_float_and_both_halves_beside_it_and_no_more() {
        let none = Range::splat(0.0, 0.0);
        for x in awkward().filter(|x| x.abs() <= LARGEST) {
            let range = bound(Range::point(Scalar(x)), none, none);
            let (low, high, nearest) = (range.low.0, range.high.0, round(Scalar(x)).0);
            assert!(low <= x.min(nearest) && x.max(nearest) <= high, "{x} in {range:?}");
            if x.abs() < SMALLEST_NORMAL {
                assert!(range.holds(0.0).any());
            } else {
                let [low, high] = [low, high].map(|end| f16::from_f32(end).to_bits());
                assert_eq!(low.abs_diff(high), u16::from(nearest != x), "{x} in {range:?}");
            }
        }
    }
}
