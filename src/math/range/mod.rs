//! Ranges: the lowest and highest value that a correct GPU may hold at one step of a shader.
//!
//! A float range with a bound that is not finite stands for an undefined result, which may be NaN
//! and so spoils whatever is computed from it. An integer range is ordered as `i32`. That makes a
//! boolean one too: true is -1, so `low` is "possibly" and `high` is "certainly".

pub(crate) mod arithmetic;
pub(crate) mod transcendental;
pub(crate) mod words;

use super::functions::ceil;
use super::lanes::{Group, Lanes};

/// The relative size of one unit in the last place of an `f32`, at its largest.
pub(crate) const ULP: f32 = f32::EPSILON;

/// How far a GPU's shader arithmetic and texture filtering may be from the true result.
///
/// Sums and products are always allowed one ULP, unless their true result is a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// Error of a division, in ULPs.
    pub divide_ulps: f32,
    /// Error of `inversesqrt`, in ULPs. `sqrt` is allowed that and a division.
    pub inverse_sqrt_ulps: f32,
    /// Error of `exp2(x)` in ULPs, to which 2·|x| more are added.
    pub exp_ulps: f32,
    /// Error of `log2`, in ULPs.
    pub log_ulps: f32,
    /// Absolute error of `log2`, which matters near 1.
    pub log_absolute: f32,
    /// Absolute error of `sin` and `cos`.
    pub sine_absolute: f32,
    /// Further error of `sin` and `cos` for each radian of the angle.
    pub sine_per_radian: f32,
    /// Error of `atan`, `asin` and `acos`: absolute up to one radian, relative beyond.
    pub arc_error: f32,
    /// Whether `smoothstep` keeps to its formula when its edges are reversed, or may be, which
    /// GLSL leaves undefined.
    pub reversed_smoothstep: bool,
    /// Error of a sample's position, in texels.
    pub texel_position: f32,
    /// How far from the true value a filter that works in whole 8-bit codes may end.
    pub filter_codes: f32,
    /// Error of the level of detail, in mipmap levels.
    pub mip_levels: f32,
}

impl Default for Accuracy {
    /// The numbers of the default profile, with nothing defined that GLSL does not define.
    fn default() -> Self {
        Self {
            divide_ulps: 2.5,
            inverse_sqrt_ulps: 2.0,
            exp_ulps: 3.0,
            log_ulps: 3.0,
            log_absolute: 1.0 / 2_097_152.0,
            sine_absolute: 1.0 / 2048.0,
            sine_per_radian: 1.0 / 4_194_304.0,
            arc_error: 1.0 / 2048.0,
            reversed_smoothstep: false,
            texel_position: 1.0 / 256.0,
            filter_codes: 1.0,
            mip_levels: 0.25,
        }
    }
}

/// A closed interval in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Range<L> {
    pub low: L,
    pub high: L,
}

impl Range<Group> {
    #[inline(always)]
    pub fn get<L: Lanes>(&self, lane: usize) -> Range<L> {
        Range::new(self.low.get(lane), self.high.get(lane))
    }
}

impl<L: Lanes> Range<L> {
    #[inline(always)]
    pub fn new(low: L, high: L) -> Self {
        Self { low, high }
    }

    #[inline(always)]
    pub fn point(value: L) -> Self {
        Self::new(value, value)
    }

    #[inline(always)]
    pub fn splat(low: f32, high: f32) -> Self {
        Self::new(L::splat(low), L::splat(high))
    }

    /// The range between two values in either order.
    #[inline(always)]
    pub fn spanning(a: L, b: L) -> Self {
        Self::new(a.min(b), a.max(b))
    }

    /// Any float at all, NaN included.
    #[inline(always)]
    pub fn undefined() -> Self {
        Self::splat(f32::NEG_INFINITY, f32::INFINITY)
    }

    #[inline(always)]
    pub fn is_undefined(self) -> L {
        (self.high - self.low).lt(L::splat(f32::INFINITY)).not()
    }

    #[inline(always)]
    pub fn undefined_where(self, mask: L) -> Self {
        Self::pick(mask, Self::undefined(), self)
    }

    /// Set where both bounds have the same bits.
    #[inline(always)]
    pub fn is_point(self) -> L {
        self.low.int_eq(self.high)
    }

    #[inline(always)]
    pub fn holds(self, value: f32) -> L {
        self.low.le(L::splat(value)) & L::splat(value).le(self.high)
    }

    /// `yes` where `mask` is set and `no` elsewhere.
    #[inline(always)]
    pub fn pick(mask: L, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.low, no.low), mask.select(yes.high, no.high))
    }

    /// The smallest range that holds both.
    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Of two booleans.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self::new(self.low & other.low, self.high & other.high)
    }

    /// Of a boolean or an integer.
    #[inline(always)]
    pub fn not(self) -> Self {
        Self::new(self.high.not(), self.low.not())
    }

    /// The largest absolute value.
    #[inline(always)]
    pub fn magnitude(self) -> L {
        self.high.max(self.low.neg())
    }

    #[inline(always)]
    pub fn widen(self, error: L) -> Self {
        Self::new(self.low - error, self.high + error)
    }

    /// Moves each bound outward by a share of its own size, so that signs are kept.
    #[inline(always)]
    pub fn widen_relative(self, share: L) -> Self {
        Self::new(self.low - self.low.abs() * share, self.high + self.high.abs() * share)
    }

    #[inline(always)]
    pub fn widen_ulps(self, ulps: f32) -> Self {
        self.widen_relative(L::splat(ulps * ULP))
    }

    /// Adds every 8-bit value in [0, 1] that is within this many `codes` of the range.
    #[inline(always)]
    pub fn with_codes_within(self, codes: f32) -> Self {
        let (low, high) = (ceil(self.low * 255.0 - codes), (self.high * 255.0 + codes).floor());
        self.join(Self::new(low * (1.0 / 255.0), high * (1.0 / 255.0)))
    }

    /// Cuts the range down to what a function can return.
    #[inline(always)]
    pub fn within(self, low: f32, high: f32) -> Self {
        Self::new(self.low.clamp(low, high), self.high.clamp(low, high))
    }
}
