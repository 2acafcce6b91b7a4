//! Range rules for roots, powers and angles.
//!
//! Each evaluates our own function at the extremes, then adds the GPU's allowed error and ours.
//! Inputs for which GLSL leaves the result undefined give the undefined range.

use std::f32::consts::{FRAC_1_PI, PI};

use super::arithmetic::{abs, mul};
use super::{Accuracy, Range, ULP};
use crate::math::functions;
use crate::math::lanes::Lanes;

/// A bound on the error of `math::functions`, whose tests hold them to less.
const OWN_ULPS: f32 = 4.0;

#[inline(always)]
pub(crate) fn sqrt<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let root = Range::new(x.low.sqrt(), x.high.sqrt());
    root.widen_ulps(accuracy.inverse_sqrt_ulps + accuracy.divide_ulps + 0.5)
        .undefined_where(x.low.is_negative())
}

#[inline(always)]
pub(crate) fn inverse_sqrt<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let one = L::splat(1.0);
    Range::new(one / x.high.sqrt(), one / x.low.sqrt())
        .widen_ulps(accuracy.inverse_sqrt_ulps + 1.0)
        .undefined_where(x.low.le(L::splat(0.0)))
}

/// The component `x` of a unit vector, where `squared` is the sum of its square and the others'.
///
/// As a product with `inversesqrt(squared)`, `x` would count twice, and the result could pass 1 by
/// far. But it rises with `x`, and shrinks as the other components grow, so two corners bound it.
#[inline(always)]
pub(crate) fn normalize<L: Lanes>(x: Range<L>, squared: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let (zero, size, sum) = (L::splat(0.0), abs(x), squared.widen_ulps(2.0));
    let fewest = (sum.low - size.low * size.low).max(zero);
    let most = (sum.high - size.high * size.high).max(zero);
    let low = x.low / (x.low * x.low + x.low.is_negative().select(fewest, most)).sqrt();
    let high = x.high / (x.high * x.high + zero.lt(x.high).select(fewest, most)).sqrt();
    // Enough for `x / length(x)` too, as WGSL has it. The rest is the sum's rounding, and ours.
    Range::new(low, high)
        .widen_ulps(accuracy.inverse_sqrt_ulps + 2.0 * accuracy.divide_ulps + 5.0)
        .undefined_where(squared.low.lt(L::splat(f32::MIN_POSITIVE)))
}

#[inline(always)]
pub(crate) fn exp2<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let ulps = x.magnitude().min(L::splat(128.0)) * 2.0 + (accuracy.exp_ulps + OWN_ULPS);
    Range::new(functions::exp2(x.low), functions::exp2(x.high)).widen_relative(ulps * ULP)
}

#[inline(always)]
pub(crate) fn log2<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    Range::new(functions::log2(x.low), functions::log2(x.high))
        .widen_ulps(accuracy.log_ulps + OWN_ULPS)
        .widen(L::splat(accuracy.log_absolute))
        .undefined_where(x.low.lt(L::splat(f32::MIN_POSITIVE)))
}

#[inline(always)]
pub(crate) fn pow<L: Lanes>(base: Range<L>, exponent: Range<L>, accuracy: &Accuracy) -> Range<L> {
    let (zero, tiny) = (L::splat(0.0), L::splat(f32::MIN_POSITIVE));
    let positive = Range::new(base.low.max(tiny), base.high.max(tiny));
    let power = exp2(mul(exponent, log2(positive, accuracy)), accuracy);
    let reaches_zero = base.low.lt(tiny);
    Range::new(reaches_zero.select(zero, power.low), base.high.eq(zero).select(zero, power.high))
        .undefined_where(base.low.is_negative() | (reaches_zero & exponent.low.le(zero)))
}

/// A wave through `ends` that peaks where `x / π - phase` is even and dips where it is odd.
#[inline(always)]
fn wave<L: Lanes>(x: Range<L>, ends: Range<L>, phase: f32, accuracy: &Accuracy) -> Range<L> {
    let turns = Range::new(x.low * FRAC_1_PI, x.high * FRAC_1_PI).widen_ulps(2.0);
    let (first, last) = ((turns.low - phase) * 0.5, (turns.high - phase) * 0.5);
    let peaks = functions::ceil(first).le(last);
    let dips = functions::ceil(first - 0.5).le(last - 0.5);
    let error =
        x.magnitude() * accuracy.sine_per_radian + (accuracy.sine_absolute + OWN_ULPS * ULP);
    let swing =
        Range::new(dips.select(L::splat(-1.0), ends.low), peaks.select(L::splat(1.0), ends.high));
    // Real sines stay within ±1, and shaders rely on it, as in sqrt(0.5 + 0.5 * sin(x)).
    swing.widen(error).within(-1.0, 1.0)
}

#[inline(always)]
pub(crate) fn sin<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    wave(x, Range::spanning(functions::sin(x.low), functions::sin(x.high)), 0.5, accuracy)
}

#[inline(always)]
pub(crate) fn cos<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    wave(x, Range::spanning(functions::cos(x.low), functions::cos(x.high)), 0.0, accuracy)
}

#[inline(always)]
fn arc<L: Lanes>(angle: Range<L>, accuracy: &Accuracy) -> Range<L> {
    angle.widen(angle.magnitude().max(L::splat(1.0)) * (accuracy.arc_error + OWN_ULPS * ULP))
}

#[inline(always)]
pub(crate) fn asin<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    arc(Range::new(functions::asin(x.low), functions::asin(x.high)), accuracy)
        .undefined_where(L::splat(1.0).lt(x.magnitude()))
}

#[inline(always)]
pub(crate) fn acos<L: Lanes>(x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    arc(Range::new(functions::acos(x.high), functions::acos(x.low)), accuracy)
        .undefined_where(L::splat(1.0).lt(x.magnitude()))
}

#[inline(always)]
pub(crate) fn atan2<L: Lanes>(y: Range<L>, x: Range<L>, accuracy: &Accuracy) -> Range<L> {
    // Away from the cut, the angle rises with y on the right and with x below the axis, so the
    // signs say which two corners of the box are the extremes.
    let lowest_x = y.low.is_negative().select(x.low, x.high);
    let highest_x = L::splat(0.0).lt(y.high).select(x.low, x.high);
    let lowest = functions::atan2(lowest_x.is_negative().select(y.high, y.low), lowest_x);
    let highest = functions::atan2(highest_x.is_negative().select(y.low, y.high), highest_x);

    let on_cut = y.holds(0.0) & x.low.is_negative();
    let angle = Range::pick(on_cut, Range::splat(-PI, PI), Range::new(lowest, highest));
    arc(angle, accuracy).undefined_where(abs(x).low.max(abs(y).low).eq(L::splat(0.0)))
}
