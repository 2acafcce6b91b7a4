//! One lane in plain Rust: what every vector implementation has to equal.

use super::{Lanes, operators};

/// A single word, held as a float.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scalar(pub f32);

impl Scalar {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bits()
    }

    #[inline(always)]
    fn ints(self) -> i32 {
        self.bits() as i32
    }

    #[inline(always)]
    fn from_ints(word: i32) -> Self {
        Self::splat_bits(word as u32)
    }
}

operators!([] Scalar);

impl Lanes for Scalar {
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat_bits(word: u32) -> Self {
        Self(f32::from_bits(word))
    }
    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        Self::splat_bits(words[0])
    }
    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        words[0] = self.bits();
    }
    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        (self, next)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor())
    }
    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        Self::splat_mask(self.0 < other.0)
    }
    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self::splat_mask(self.0 <= other.0)
    }
    #[inline(always)]
    fn eq(self, other: Self) -> Self {
        Self::splat_mask(self.0 == other.0)
    }
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        if self.any() { yes } else { no }
    }
    #[inline(always)]
    fn mask_bits(self) -> u32 {
        self.bits() >> 31
    }
    #[inline(always)]
    fn truncate_to_int(self) -> Self {
        Self::from_ints(self.0 as i32)
    }
    #[inline(always)]
    fn int_to_float(self) -> Self {
        Self(self.ints() as f32)
    }
    #[inline(always)]
    fn int_add(self, other: Self) -> Self {
        Self::from_ints(self.ints().wrapping_add(other.ints()))
    }
    #[inline(always)]
    fn int_sub(self, other: Self) -> Self {
        Self::from_ints(self.ints().wrapping_sub(other.ints()))
    }
    #[inline(always)]
    fn int_mul(self, other: Self) -> Self {
        Self::from_ints(self.ints().wrapping_mul(other.ints()))
    }
    #[inline(always)]
    fn int_lt(self, other: Self) -> Self {
        Self::splat_mask(self.ints() < other.ints())
    }
    #[inline(always)]
    fn int_eq(self, other: Self) -> Self {
        Self::splat_mask(self.ints() == other.ints())
    }
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self::splat_bits(self.bits() << bits)
    }
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self::splat_bits(self.bits() >> bits)
    }
    #[inline(always)]
    fn dot_halves(self, other: Self) -> Self {
        let product = |shift: u32| {
            i32::from((self.bits() >> shift) as i16) * i32::from((other.bits() >> shift) as i16)
        };
        Self::from_ints(product(0).wrapping_add(product(16)))
    }
}
