//! AVX2 and AVX-512 on `fearless_simd`, chosen at run time.
//!
//! That crate proves CPU support with a token that every constructor takes. Here the proof is the
//! type instead, so that `L::splat(1.0)` needs no argument: [`Native`] is private, and only [`run`]
//! hands it out, after detection.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Level, f32x8, f32x16, kernel, u32x4};

use super::portable::Portable;
use super::{Group, Kernel, Lanes, MAX_LANES, operators};

/// Runs `kernel` on the widest lanes that this CPU has.
pub(super) fn run<K: Kernel>(kernel: K, allow_avx512: bool) -> K::Output {
    let level = Level::new();
    if allow_avx512 && level.as_avx512().is_some() {
        kernel.run::<Native<Avx512>>()
    } else if level.as_avx2().is_some() {
        kernel.run::<Native<Avx2>>()
    } else {
        kernel.run::<Portable>()
    }
}

trait Detected: Simd {
    fn proof() -> Self;
    /// A vector of the 128-bit blocks that `block` gives for 0, 1 and so on.
    fn join_blocks(block: impl Fn(usize) -> u32x4<Self>) -> Self::u32s;
    /// Interleaves the first halves, and the second halves, of each block of two vectors.
    fn zip_blocks(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];
}

macro_rules! detected {
    ($token:ident, $floats:ident, $low:ident, $high:ident, |$block:ident| $joined:expr) => {
        impl Detected for $token {
            #[inline(always)]
            #[expect(unsafe_code, reason = "spares every lane constructor a token argument")]
            fn proof() -> Self {
                // SAFETY: only `Native` calls this, and `run` names that type only for an
                // instruction set that it has just detected.
                unsafe { Self::assume_supported() }
            }
            #[inline(always)]
            fn join_blocks($block: impl Fn(usize) -> u32x4<Self>) -> Self::u32s {
                $joined
            }
            #[inline(always)]
            fn zip_blocks(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
                kernel!(
                    #[inline(always)]
                    fn zip(
                        token: $token,
                        a: $floats<$token>,
                        b: $floats<$token>,
                    ) -> [$floats<$token>; 2] {
                        let (a, b) = (a.into(), b.into());
                        [$low(a, b).simd_into(token), $high(a, b).simd_into(token)]
                    }
                );
                zip(self, a, b)
            }
        }
    };
}
detected!(Avx2, f32x8, _mm256_unpacklo_ps, _mm256_unpackhi_ps, |block| block(0).combine(block(1)));
detected!(Avx512, f32x16, _mm512_unpacklo_ps, _mm512_unpackhi_ps, |block| {
    block(0).combine(block(1)).combine(block(2).combine(block(3)))
});

#[derive(Clone, Copy)]
struct Native<S: Detected>(S::f32s);

impl<S: Detected> Native<S> {
    #[inline(always)]
    fn ints(self) -> S::i32s {
        self.0.bitcast()
    }

    #[inline(always)]
    fn from_ints(words: S::i32s) -> Self {
        Self(words.bitcast())
    }

    #[inline(always)]
    fn mask(self) -> S::mask32s {
        S::mask32s::from_vector(self.0.bitcast())
    }

    #[inline(always)]
    fn from_mask(mask: S::mask32s) -> Self {
        Self(mask.to_vector().bitcast())
    }
}

operators!([S: Detected] Native<S>);

impl<S: Detected> Lanes for Native<S> {
    const COUNT: usize = S::f32s::LEN;

    #[inline(never)]
    fn outlined<R>(work: impl FnOnce() -> R) -> R {
        S::proof().vectorize(work)
    }
    #[inline(always)]
    fn splat_bits(word: u32) -> Self {
        Self(S::u32s::splat(S::proof(), word).bitcast())
    }
    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        Self(S::u32s::from_slice(S::proof(), &words[..Self::COUNT]).bitcast())
    }
    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        self.0.to_bits().store_slice(&mut words[..Self::COUNT]);
    }
    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        let (even, odd) = self.0.deinterleave(next.0);
        (Self(even), Self(odd))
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
        Self::from_mask(self.0.simd_lt(other.0))
    }
    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self::from_mask(self.0.simd_le(other.0))
    }
    #[inline(always)]
    fn eq(self, other: Self) -> Self {
        Self::from_mask(self.0.simd_eq(other.0))
    }
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(self.mask().select(yes.0, no.0))
    }
    #[inline(always)]
    fn mask_bits(self) -> u32 {
        self.mask().to_bitmask() as u32
    }
    #[inline(always)]
    fn truncate_to_int(self) -> Self {
        Self::from_ints(self.0.to_int())
    }
    #[inline(always)]
    fn int_to_float(self) -> Self {
        Self(self.ints().to_float())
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
        Self::from_mask(self.ints().simd_lt(other.ints()))
    }
    #[inline(always)]
    fn int_eq(self, other: Self) -> Self {
        Self::from_mask(self.ints().simd_eq(other.ints()))
    }
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self::from_ints(self.ints() << bits)
    }
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self((self.0.to_bits() >> bits).bitcast())
    }
    #[inline(always)]
    fn dot_halves(self, other: Self) -> Self {
        let (left, right): (S::i16s, S::i16s) = (self.0.bitcast(), other.0.bitcast());
        Self::from_ints(left.pairwise_dot_product(right))
    }
    #[inline(always)]
    fn load_fours(four: impl Fn(usize) -> [u32; 4]) -> [Self; 4] {
        // With every fourth lane in one vector, no word has to leave its block.
        let (proof, mut rows) = (S::proof(), [Self::splat_bits(0).0; 4]);
        for first in 0..4 {
            rows[first] = S::join_blocks(
                #[inline(always)]
                |block| u32x4::from_slice(proof, &four(first + 4 * block)),
            )
            .bitcast();
        }
        let (even, odd) = (proof.zip_blocks(rows[0], rows[2]), proof.zip_blocks(rows[1], rows[3]));
        let ([a, b], [c, d]) =
            (proof.zip_blocks(even[0], odd[0]), proof.zip_blocks(even[1], odd[1]));
        [Self(a), Self(b), Self(c), Self(d)]
    }
    #[inline(always)]
    fn load_shuffled(group: &Group, lane: usize, sources: [usize; 4]) -> Self {
        let mut bytes = [0; MAX_LANES];
        for (word, &source) in bytes.iter_mut().zip(sources.iter().cycle()) {
            *word = 0x0302_0100 + 0x0404_0404 * source as u32;
        }
        Self(group.get::<Self>(lane).0.swizzle_dyn_within_blocks(Self::load(&bytes).0.to_bytes()))
    }
    // On x86 these are `minps` and `maxps`, whose ties and NaNs are the trait's rule.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }
}
