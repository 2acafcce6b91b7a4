//! GLSL's built-in functions on lanes: the definition of the exact frame's arithmetic.
//!
//! The polynomials are minimax fits. The sign and payload of a NaN differ between CPUs, so no
//! function lets them reach a result that is not itself NaN.

use std::f32::consts::{FRAC_1_PI, FRAC_1_SQRT_2, FRAC_PI_2, PI};

use super::lanes::Lanes;

/// Horner's rule, constant term first.
#[inline(always)]
fn polynomial<L: Lanes, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let mut sum = L::splat(coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum * x + coefficients[power];
    }
    sum
}

/// Clamps, but lets NaN through.
#[inline(always)]
fn limit<L: Lanes>(x: L, low: f32, high: f32) -> L {
    L::splat(high).min(L::splat(low).max(x))
}

#[inline(always)]
pub(crate) fn ceil<L: Lanes>(x: L) -> L {
    x.neg().floor().neg()
}

#[inline(always)]
pub(crate) fn trunc<L: Lanes>(x: L) -> L {
    x.is_negative().select(ceil(x), x.floor())
}

#[inline(always)]
pub(crate) fn round_even<L: Lanes>(x: L) -> L {
    /// From here up, every float is a whole number.
    const WHOLE: f32 = 8_388_608.0;
    let rounded = x.abs() + WHOLE - WHOLE;
    x.abs().lt(L::splat(WHOLE)).select(x.is_negative().select(rounded.neg(), rounded), x)
}

#[inline(always)]
pub(crate) fn sign<L: Lanes>(x: L) -> L {
    (L::splat(0.0).lt(x) & L::splat(1.0)) | (x.is_negative() & L::splat(-1.0))
}

#[inline(always)]
pub(crate) fn fract<L: Lanes>(x: L) -> L {
    x - x.floor()
}

#[inline(always)]
pub(crate) fn modulo<L: Lanes>(x: L, y: L) -> L {
    x - y * (x / y).floor()
}

#[inline(always)]
pub(crate) fn mix<L: Lanes>(from: L, to: L, t: L) -> L {
    from * (L::splat(1.0) - t) + to * t
}

/// The cubic of `smoothstep`, for `t` in [0, 1].
#[inline(always)]
pub(crate) fn hermite<L: Lanes>(t: L) -> L {
    t * t * (L::splat(3.0) - (t + t))
}

#[inline(always)]
pub(crate) fn smoothstep<L: Lanes>(from: L, to: L, x: L) -> L {
    hermite(((x - from) / (to - from)).clamp(0.0, 1.0))
}

/// Splits `x` into k·π + r with |r| ≤ π/2, and gives r with a sign bit that is set for odd k.
#[inline(always)]
fn half_turns<L: Lanes>(x: L) -> (L, L) {
    // π in three parts, the first two so short that their products with k are exact.
    const PARTS: [f32; 3] = [3.140625, 9.689331e-4, -1.2795157e-6];
    let turns = x * FRAC_1_PI;
    let k = turns.round_small();
    (x - k * PARTS[0] - k * PARTS[1] - k * PARTS[2], turns.round_to_low_bits().shl(31))
}

#[inline(always)]
pub(crate) fn sin<L: Lanes>(x: L) -> L {
    let (r, odd) = half_turns(x);
    let series = polynomial(r * r, [-0.1666666, 8.333079e-3, -1.9810352e-4, 2.6071066e-6]);
    limit((r + r * (r * r) * series) ^ odd, -1.0, 1.0)
}

#[inline(always)]
pub(crate) fn cos<L: Lanes>(x: L) -> L {
    let (r, odd) = half_turns(x);
    let series = [1.0, -0.49999928, 4.166389e-2, -1.3855097e-3, 2.3174493e-5];
    limit(polynomial(r * r, series) ^ odd, -1.0, 1.0)
}

/// The angle of (x, y). Zeros count as positive, and the origin gives 0.
#[inline(always)]
pub(crate) fn atan2<L: Lanes>(y: L, x: L) -> L {
    const SERIES: [f32; 7] =
        [-0.33332464, 0.19975609, -0.14050375, 0.099954545, -0.06060976, 0.025035435, -0.004909848];
    let steep = x.abs().lt(y.abs());
    let (short, long) = (steep.select(x, y).abs(), steep.select(y, x).abs());
    let slope = short / L::splat(f32::MIN_POSITIVE).max(long);
    let octant = slope + slope * (slope * slope) * polynomial(slope * slope, SERIES);
    let quadrant = steep.select(L::splat(FRAC_PI_2) - octant, octant);
    let half = x.is_negative().select(L::splat(PI) - quadrant, quadrant);
    y.is_negative().select(half.neg(), half)
}

/// sqrt(1 - x²), without the cancellation near ±1.
#[inline(always)]
fn other_leg<L: Lanes>(x: L) -> L {
    ((L::splat(1.0) - x) * (x + 1.0)).sqrt()
}

#[inline(always)]
pub(crate) fn asin<L: Lanes>(x: L) -> L {
    atan2(x, other_leg(x))
}

#[inline(always)]
pub(crate) fn acos<L: Lanes>(x: L) -> L {
    atan2(other_leg(x), x)
}

/// Results too small for a normal float are 0.
#[inline(always)]
pub(crate) fn exp2<L: Lanes>(x: L) -> L {
    let x = limit(x, -127.0, 128.0);
    let whole = x.floor();
    let series = [1.0, 0.6931513, 0.24016444, 0.055799913, 0.00901703, 0.0018671302];
    polynomial(x - whole, series) * (whole + 127.0).round_to_low_bits().shl(23)
}

/// Subnormal inputs count as 0, which gives -∞; negative ones give NaN.
#[inline(always)]
pub(crate) fn log2<L: Lanes>(x: L) -> L {
    // x = 2^exponent · m, with m in [1/√2, √2) so that the series converges fast on both sides.
    let lowest = L::splat(FRAC_1_SQRT_2);
    let shifted = x.int_add(L::splat(1.0).int_sub(lowest));
    let exponent = shifted.shr(23).int_to_float() - 127.0;
    let m = shifted.keep_bits(0x007f_ffff).int_add(lowest);
    let s = (m - 1.0) / (m + 1.0);
    let result = exponent + s * polynomial(s * s, [2.88539, 0.96179885, 0.5767136, 0.4317547]);

    let tiny = x.is_negative().select(L::splat(f32::NAN), L::splat(f32::NEG_INFINITY));
    let result = x.lt(L::splat(f32::MIN_POSITIVE)).select(tiny, result);
    x.lt(L::splat(f32::INFINITY)).select(result, x)
}

/// A zero base gives 0 and a negative one NaN, whatever the exponent.
#[inline(always)]
pub(crate) fn pow<L: Lanes>(base: L, exponent: L) -> L {
    base.eq(L::splat(0.0)).not() & exp2(exponent * log2(base))
}

/// `pow` for an exponent of 1, 2, 3 or 4, which drivers compile to products.
#[inline(always)]
pub(crate) fn pow_by_products<L: Lanes>(base: L, exponent: L) -> L {
    let square = base * base;
    let odd = exponent.eq(L::splat(1.0)) | exponent.eq(L::splat(3.0));
    let first = odd.select(base, square);
    exponent.le(L::splat(2.0)).select(first, first * square)
}

/// Saturates; NaN gives the lowest integer.
#[inline(always)]
pub(crate) fn float_to_int<L: Lanes>(x: L) -> L {
    x.clamp(-2_147_483_648.0, 2_147_483_520.0).truncate_to_int()
}

/// The sRGB curve, from a stored value in [0, 1] to light, within 0.004 codes.
#[inline(always)]
pub(crate) fn srgb_to_linear<L: Lanes>(stored: L) -> L {
    let series = [0.9991271, 0.9646791, 0.46585843, -0.302276, 0.2296689, -0.08353385];
    let curve = (stored - 1.0) * polynomial(stored, series) + 1.0;
    stored.le(L::splat(0.04045)).select(stored * (1.0 / 12.92), curve)
}

/// The sRGB curve, from light in [0, 1] to a stored value, within 0.002 codes.
#[inline(always)]
pub(crate) fn linear_to_srgb<L: Lanes>(light: L) -> L {
    // The curve is nearly a parabola in the fourth root.
    let root = light.sqrt().sqrt();
    let series = [1.0614244, 0.8984781, -0.3531466, 0.21702883, -0.065825775];
    light
        .le(L::splat(0.0031308))
        .select(light * 12.92, (root - 1.0) * polynomial(root, series) + 1.0)
}
