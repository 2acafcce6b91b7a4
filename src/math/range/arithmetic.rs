//! Range rules for arithmetic, comparisons and the built-ins made of them.
//!
//! A GPU may round either way and may fuse a product into a sum, so an inexact result moves out by
//! one ULP. An exact one stays put, or no loop counter, `floor` or `step` would ever be certain.
//! The rules assume defined operands; the caller spoils the result of undefined ones.

use super::{Accuracy, Range, ULP};
use crate::math::functions;
use crate::math::lanes::Lanes;

const FRACTION: u32 = 0x007f_ffff;
/// Two floats that lack these bits have 12 significant bits each, so their product fits in 24.
const LOW_HALF: u32 = 0x0000_0fff;

/// The error of `a + b`. It scales with the operands, since a compiler may regroup a chain of sums.
#[inline(always)]
fn sum_error<L: Lanes>(a: L, b: L) -> L {
    let sum = a + b;
    let exact = (sum - a).eq(b) & (sum - b).eq(a);
    exact.not() & ((a.abs() + b.abs()) * ULP)
}

#[inline(always)]
pub(crate) fn add<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low + b.low - sum_error(a.low, b.low), a.high + b.high + sum_error(a.high, b.high))
}

#[inline(always)]
pub(crate) fn neg<L: Lanes>(x: Range<L>) -> Range<L> {
    Range::new(x.high.neg(), x.low.neg())
}

#[inline(always)]
pub(crate) fn sub<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    add(a, neg(b))
}

#[inline(always)]
fn product<L: Lanes>(a: L, b: L) -> Range<L> {
    let exact = (a | b).lacks_bits(LOW_HALF) | a.lacks_bits(FRACTION) | b.lacks_bits(FRACTION);
    Range::point(a * b).widen(exact.not() & ((a * b).abs() * ULP))
}

/// The signs say which two corners are the extremes, unless both ranges hold both signs.
#[inline(always)]
pub(crate) fn mul<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    let zero = L::splat(0.0);
    if !a.low.min(b.low).is_negative().any() {
        return Range::new(product(a.low, b.low).low, product(a.high, b.high).high);
    }
    let (a_falls, a_rises, b_falls, b_rises) =
        (a.low.lt(zero), zero.lt(a.high), b.low.lt(zero), zero.lt(b.high));
    let for_low = (b_falls.not() | (b_rises & a_falls)).select(a.low, a.high);
    let for_high = (b_falls.not() | (b_rises & a_rises)).select(a.high, a.low);
    let range = Range::new(
        product(for_low, for_low.is_negative().select(b.high, b.low)).low,
        product(for_high, for_high.is_negative().select(b.low, b.high)).high,
    );
    let has_all_signs = a_falls & a_rises & b_falls & b_rises;
    if !has_all_signs.any() {
        return range;
    }
    let others = Range::new(product(a.high, b.low).low, product(a.low, b.low).high);
    Range::pick(has_all_signs, range.join(others), range)
}

#[inline(always)]
pub(crate) fn abs<L: Lanes>(x: Range<L>) -> Range<L> {
    Range::new(x.low.max(x.high.neg()).max(L::splat(0.0)), x.magnitude())
}

/// Unlike a product of two ranges, never negative.
#[inline(always)]
pub(crate) fn square<L: Lanes>(x: Range<L>) -> Range<L> {
    let x = abs(x);
    Range::new(product(x.low, x.low).low, product(x.high, x.high).high)
}

#[inline(always)]
pub(crate) fn div<L: Lanes>(a: Range<L>, b: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let by_low = Range::spanning(a.low / b.low, a.high / b.low);
    let quotient = by_low.join(Range::spanning(a.low / b.high, a.high / b.high));
    // A power of two has an exact reciprocal. The half ULP is the rounding just above.
    let exact = b.is_point() & b.low.lacks_bits(FRACTION);
    let error = exact.not() & L::splat((accuracy.divide_ulps + 0.5) * ULP);
    quotient.widen_relative(error).undefined_where(b.holds(0.0))
}

#[inline(always)]
pub(crate) fn min<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low.min(b.low), a.high.min(b.high))
}

#[inline(always)]
pub(crate) fn max<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low.max(b.low), a.high.max(b.high))
}

#[inline(always)]
pub(crate) fn clamp<L: Lanes>(x: Range<L>, low: Range<L>, high: Range<L>) -> Range<L> {
    min(max(x, low), high).undefined_where(high.low.lt(low.high))
}

/// `round` may take a half either way.
#[inline(always)]
pub(crate) fn round<L: Lanes>(x: Range<L>) -> Range<L> {
    let either = Range::new(functions::ceil(x.low - 0.5), (x.high + 0.5).floor());
    either.join(Range::new(functions::round_even(x.low), functions::round_even(x.high)))
}

#[inline(always)]
pub(crate) fn fract<L: Lanes>(x: Range<L>) -> Range<L> {
    let whole = x.low.floor();
    let unbroken = sub(x, Range::point(whole)).within(0.0, 1.0);
    Range::pick(whole.eq(x.high.floor()), unbroken, Range::splat(0.0, 1.0))
}

#[inline(always)]
pub(crate) fn modulo<L: Lanes>(x: Range<L>, y: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let quotient = div(x, y, accuracy);
    let whole = Range::new(quotient.low.floor(), quotient.high.floor());
    // A floor that the division's error flips leaves the result just outside the period.
    let overshoot = x.magnitude() * ((accuracy.divide_ulps + 2.0) * ULP);
    let period = y.join(Range::splat(0.0, 0.0)).widen(overshoot).widen_ulps(1.0);
    let unbroken = whole.low.eq(whole.high);
    Range::pick(unbroken, sub(x, mul(y, whole)), period).undefined_where(quotient.is_undefined())
}

/// `mix` at one weight, before rounding.
#[inline(always)]
fn mix_at<L: Lanes>(from: Range<L>, to: Range<L>, t: L) -> Range<L> {
    let rest = L::splat(1.0) - t;
    let from = Range::spanning(from.low * rest, from.high * rest);
    let to = Range::spanning(to.low * t, to.high * t);
    Range::new(from.low + to.low, from.high + to.high)
}

/// Linear in the weight, so its two ends bound it. Covers a·(1-t) + b·t and a + (b-a)·t alike.
#[inline(always)]
pub(crate) fn mix<L: Lanes>(from: Range<L>, to: Range<L>, t: Range<L>) -> Range<L> {
    let (zero, weight) = (L::splat(0.0), t.magnitude());
    let size = from.magnitude() + (from.magnitude() + to.magnitude()) * weight;
    let error = zero.lt(weight) & (size * (4.0 * ULP));
    let mixed = mix_at(from, to, t.low).join(mix_at(from, to, t.high)).widen(error);
    // Neither formula can round a blend of non-negative values below zero.
    let non_negative = zero.le(from.low.min(to.low).min(t.low)) & t.high.le(L::splat(1.0));
    Range::new(non_negative.select(mixed.low.max(zero), mixed.low), mixed.high)
}

#[inline(always)]
pub(crate) fn smoothstep<L: Lanes>(
    from: Range<L>,
    to: Range<L>,
    x: Range<L>,
    accuracy: &Accuracy,
) -> Range<L> {
    let (zero, width, along) = (L::splat(0.0), sub(to, from), sub(x, from));
    let t = div(along, width, accuracy).within(0.0, 1.0);
    let curve = Range::new(functions::hermite(t.low), functions::hermite(t.high));
    let saturated = t.low.eq(L::splat(1.0));
    let curve = curve.widen_relative(saturated.not() & L::splat(6.0 * ULP));
    // The formula clamps any quotient but 0/0. Edges that are certainly equal may not get that far:
    // llvmpipe draws no step for them, if it can see that they are.
    let is_open = width.holds(0.0) & (along.holds(0.0) | width.low.eq(width.high));
    let is_allowed = is_open.not() & L::splat_mask(accuracy.reversed_smoothstep);
    curve.undefined_where(width.low.le(zero) & is_allowed.not())
}

#[inline(always)]
pub(crate) fn less<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low.lt(b.high), a.high.lt(b.low))
}

#[inline(always)]
pub(crate) fn less_equal<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    Range::new(a.low.le(b.high), a.high.le(b.low))
}

#[inline(always)]
pub(crate) fn equal<L: Lanes>(a: Range<L>, b: Range<L>) -> Range<L> {
    let (up, down) = (less_equal(a, b), less_equal(b, a));
    Range::new(up.low & down.low, up.high & down.high)
}

/// Chooses between floats; a condition that may go either way joins them.
#[inline(always)]
pub(crate) fn select<L: Lanes>(condition: Range<L>, yes: Range<L>, no: Range<L>) -> Range<L> {
    Range::pick(condition.low, yes, no).join(Range::pick(condition.high, yes, no))
}

#[inline(always)]
pub(crate) fn step<L: Lanes>(edge: Range<L>, x: Range<L>) -> Range<L> {
    select(less(x, edge), Range::splat(0.0, 0.0), Range::splat(1.0, 1.0))
}
