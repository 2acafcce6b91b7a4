//! Eight lanes on `wide`, which picks its instructions at build time.

use bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use wide::{f32x8, i16x16, i32x8, u32x8};

use super::{Lanes, operators};

#[derive(Clone, Copy)]
pub(super) struct Portable(f32x8);

impl Portable {
    #[inline(always)]
    fn ints(self) -> i32x8 {
        cast(self.0)
    }

    #[inline(always)]
    fn from_ints(words: i32x8) -> Self {
        Self(cast(words))
    }
}

operators!([] Portable);

impl Lanes for Portable {
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat_bits(word: u32) -> Self {
        Self(cast(u32x8::splat(word)))
    }
    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        Self(pod_read_unaligned(cast_slice(&words[..8])))
    }
    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        cast_slice_mut(&mut words[..8]).copy_from_slice(self.0.as_array());
    }
    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        let (a, b) = (self.0.to_array(), next.0.to_array());
        let even = [a[0], a[2], a[4], a[6], b[0], b[2], b[4], b[6]];
        let odd = [a[1], a[3], a[5], a[7], b[1], b[3], b[5], b[7]];
        (Self(even.into()), Self(odd.into()))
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
        Self(self.0.simd_lt(other.0))
    }
    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self(self.0.simd_le(other.0))
    }
    #[inline(always)]
    fn eq(self, other: Self) -> Self {
        Self(self.0.simd_eq(other.0))
    }
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(self.0.select(yes.0, no.0))
    }
    #[inline(always)]
    fn mask_bits(self) -> u32 {
        self.0.to_bitmask()
    }
    #[inline(always)]
    fn truncate_to_int(self) -> Self {
        Self::from_ints(self.0.fast_trunc_int())
    }
    #[inline(always)]
    fn int_to_float(self) -> Self {
        Self(self.ints().round_float())
    }
    #[inline(always)]
    fn int_add(self, other: Self) -> Self {
        Self::from_ints(self.ints() + other.ints())
    }
    #[inline(always)]
    fn int_sub(self, other: Self) -> Self {
        Self::from_ints(self.ints() - other.ints())
    }
    #[inline(always)]
    fn int_mul(self, other: Self) -> Self {
        Self::from_ints(self.ints() * other.ints())
    }
    #[inline(always)]
    fn int_lt(self, other: Self) -> Self {
        Self::from_ints(self.ints().simd_lt(other.ints()))
    }
    #[inline(always)]
    fn int_eq(self, other: Self) -> Self {
        Self::from_ints(self.ints().simd_eq(other.ints()))
    }
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self::from_ints(self.ints() << bits)
    }
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(cast(self.0.to_bits() >> bits))
    }
    #[inline(always)]
    fn dot_halves(self, other: Self) -> Self {
        Self::from_ints(cast::<_, i16x16>(self.0).dot(cast(other.0)))
    }
}
