//! Range rules for integers and booleans.
//!
//! GPUs agree on these, so the only width is what came in from floats or from a branch.

use super::Range;
use crate::math::functions::float_to_int;
use crate::math::lanes::Lanes;

#[inline(always)]
pub(crate) fn any_word<L: Lanes>() -> Range<L> {
    Range::new(L::splat_bits(i32::MIN as u32), L::splat_bits(i32::MAX as u32))
}

#[inline(always)]
pub(crate) fn maybe<L: Lanes>() -> Range<L> {
    Range::new(L::splat_mask(true), L::splat_mask(false))
}

/// `result` where `certain` is set, and any word elsewhere.
#[inline(always)]
pub(crate) fn only_if<L: Lanes>(certain: L, result: L) -> Range<L> {
    Range::pick(certain, Range::point(result), any_word())
}

/// `result` where `x` is certainly from `low` to `high`, and any word elsewhere.
#[inline(always)]
pub(crate) fn require_within<L: Lanes>(
    x: Range<L>,
    low: i32,
    high: i32,
    result: Range<L>,
) -> Range<L> {
    let is_outside =
        x.low.int_lt(L::splat_bits(low as u32)) | L::splat_bits(high as u32).int_lt(x.high);
    Range::pick(is_outside, any_word(), result)
}

#[inline(always)]
pub(crate) fn join<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low.int_min(b.low), a.high.int_max(b.high))
}

#[inline(always)]
pub(crate) fn select<L: Lanes>(condition: Range<L>, yes: Range<L>, no: Range<L>) -> Range<L> {
    join(Range::pick(condition.low, yes, no), Range::pick(condition.high, yes, no))
}

/// A mask that is not negative bounds the result, however little is known of the other side.
#[inline(always)]
pub(crate) fn bit_and<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    let mut bound = any_word::<L>();
    for mask in [a, b] {
        let masked = Range::new(L::splat_bits(0), bound.high.int_min(mask.high));
        bound = Range::pick(mask.low.lacks_bits(1 << 31), masked, bound);
    }
    Range::pick(a.is_point() & b.is_point(), Range::point(a.low & b.low), bound)
}

/// About the largest absolute value, as a float.
#[inline(always)]
fn get_magnitude<L: Lanes>(x: Range<L>) -> L {
    x.low.int_to_float().abs().max(x.high.int_to_float().abs())
}

/// Bounds an operation that, short of overflow, has its extremes at the corners. `combine` gives
/// the largest size of its result from those of its operands.
#[inline(always)]
pub(crate) fn corners<L: Lanes>(
    a: Range<L>,
    b: Range<L>,
    function: impl Fn(L, L) -> L,
    combine: impl Fn(L, L) -> L,
) -> Range<L> {
    let mut result = Range::point(function(a.low, b.low));
    for (a, b) in [(a.low, b.high), (a.high, b.low), (a.high, b.high)] {
        result = join(result, Range::point(function(a, b)));
    }
    // Just under 2^31, to allow for rounding in the estimate.
    let fits = combine(get_magnitude(a), get_magnitude(b)).lt(L::splat(2.1e9));
    Range::pick((a.is_point() & b.is_point()) | fits, result, any_word())
}

#[inline(always)]
pub(crate) fn less<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low.int_lt(b.high), a.high.int_lt(b.low))
}

#[inline(always)]
pub(crate) fn equal<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    let apart = a.high.int_lt(b.low) | b.high.int_lt(a.low);
    Range::new(apart.not(), a.is_point() & b.is_point() & apart.not())
}

/// Set where the range is still in order when its words are read as unsigned.
#[inline(always)]
pub(crate) fn keeps_sign<L: Lanes>(x: Range<L>) -> L {
    (x.low ^ x.high).lacks_bits(1 << 31)
}

#[inline(always)]
pub(crate) fn unsigned_less<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    let top = L::splat_bits(1 << 31);
    let signed = less(Range::new(a.low ^ top, a.high ^ top), Range::new(b.low ^ top, b.high ^ top));
    Range::pick(keeps_sign(a) & keeps_sign(b), signed, maybe())
}

#[inline(always)]
pub(crate) fn from_float<L: Lanes>(x: Range<L>) -> Range<L> {
    let fits = x.magnitude().lt(L::splat(2_147_483_648.0));
    Range::pick(fits, Range::new(float_to_int(x.low), float_to_int(x.high)), any_word())
}

/// `converted` where `x` is within the range of `uint`; GLSL leaves the rest undefined.
#[inline(always)]
pub(crate) fn unsigned_from_float<L: Lanes>(x: Range<L>, converted: Range<L>) -> Range<L> {
    let fits = L::splat(0.0).le(x.low) & x.high.lt(L::splat(4_294_967_296.0));
    Range::pick(fits & keeps_sign(converted), converted, any_word())
}

/// The bits of a float. A zero may have either sign, which ranges do not track.
#[inline(always)]
pub(crate) fn bits_of<L: Lanes>(x: Range<L>) -> Range<L> {
    only_if(x.is_point() & (x.holds(0.0) | x.is_undefined()).not(), x.low)
}

/// Allows for rounding in the conversion of integers beyond 2^24.
#[inline(always)]
pub(crate) fn converted<L: Lanes>(floats: Range<L>) -> Range<L> {
    Range::pick(floats.magnitude().lt(L::splat(16_777_216.0)), floats, floats.widen_ulps(1.0))
}
