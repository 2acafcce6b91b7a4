//! The one small trait between all per-pixel code and the instruction set.
//!
//! A lane is an untyped 32-bit word. Arithmetic operators read it as a float, `int_` methods as an
//! integer, and a comparison fills it with ones or zeros. Code that is generic over [`Lanes`] must
//! be `#[inline(always)]` down from a call to [`Lanes::outlined`], or it is compiled for the
//! baseline CPU and every operation becomes a function call.

mod group;
#[cfg(target_arch = "x86_64")]
mod native;
mod portable;
mod scalar;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Sub};

pub(crate) use group::{GROUP, Group, Groups, SetBits};
pub(crate) use scalar::Scalar;

/// The most lanes that any implementation has.
pub(crate) const MAX_LANES: usize = 16;

const SIGN: u32 = 1 << 31;
/// Adding this leaves a float of magnitude under 2^22 rounded to an integer, held in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// A fixed number of 32-bit words that are worked on together.
pub(crate) trait Lanes:
    Copy
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// How many lanes there are: a power of two, at most [`MAX_LANES`].
    const COUNT: usize;

    /// Runs `work` as a function of its own, compiled for this instruction set.
    #[inline(never)]
    fn outlined<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    fn splat_bits(word: u32) -> Self;
    /// Reads the first [`Self::COUNT`] words.
    fn load(words: &[u32]) -> Self;
    /// Overwrites the first [`Self::COUNT`] words.
    fn store(self, words: &mut [u32]);
    /// The even and the odd lanes of `self` followed by `next`.
    fn unzip(self, next: Self) -> (Self, Self);

    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    fn eq(self, other: Self) -> Self;

    /// `yes` where this mask is set and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// One bit for each lane of this mask.
    fn mask_bits(self) -> u32;

    /// Float to integer, towards zero. CPUs disagree outside `i32`'s range, so clamp first.
    fn truncate_to_int(self) -> Self;
    fn int_to_float(self) -> Self;
    fn int_add(self, other: Self) -> Self;
    fn int_sub(self, other: Self) -> Self;
    fn int_mul(self, other: Self) -> Self;
    fn int_lt(self, other: Self) -> Self;
    fn int_eq(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    /// Shifts right, filling with zeros.
    fn shr(self, bits: u32) -> Self;
    /// Reads each word as two signed 16-bit numbers, and gives the dot product as an integer.
    fn dot_halves(self, other: Self) -> Self;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat_bits(value.to_bits())
    }

    #[inline(always)]
    fn splat_mask(set: bool) -> Self {
        Self::splat_bits(if set { u32::MAX } else { 0 })
    }

    /// The lanes, followed by zeros.
    #[inline(always)]
    fn words(self) -> [u32; MAX_LANES] {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        words
    }

    /// Reads from `lane` on, but gives the n-th lane of each four the word of its `sources[n]`-th.
    #[inline(always)]
    fn load_shuffled(group: &Group, lane: usize, sources: [usize; 4]) -> Self {
        let mut words = [0; MAX_LANES];
        for (word, lane) in words[..Self::COUNT].iter_mut().zip(lane..) {
            *word = group.0[(lane & !3) + sources[lane % 4]];
        }
        Self::load(&words)
    }

    /// Loads four words for each lane, and gives a vector of the first ones, of the second, and so on.
    #[inline(always)]
    fn load_fours(four: impl Fn(usize) -> [u32; 4]) -> [Self; 4] {
        let mut words = [0; 4 * MAX_LANES];
        for lane in 0..Self::COUNT {
            words[4 * lane..][..4].copy_from_slice(&four(lane));
        }
        let part = |index: usize| Self::load(&words[index * Self::COUNT..]);
        let (front, back) = (part(0).unzip(part(1)), part(2).unzip(part(3)));
        let ((first, third), (second, fourth)) = (front.0.unzip(back.0), front.1.unzip(back.1));
        [first, second, third, fourth]
    }

    /// Applies a scalar function lane by lane, for the rare operations that SIMD lacks.
    #[inline(always)]
    fn each(self, other: Self, function: impl Fn(u32, u32) -> u32) -> Self {
        let (mut left, right) = (self.words(), other.words());
        for lane in 0..Self::COUNT {
            left[lane] = function(left[lane], right[lane]);
        }
        Self::load(&left)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.mask_bits() != 0
    }

    /// The lanes that are set in this mask.
    #[inline(always)]
    fn set_lanes(self) -> SetBits {
        SetBits(self.mask_bits().into())
    }

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat_mask(true)
    }

    #[inline(always)]
    fn keep_bits(self, bits: u32) -> Self {
        self & Self::splat_bits(bits)
    }

    /// Set where none of `bits` is.
    #[inline(always)]
    fn lacks_bits(self, bits: u32) -> Self {
        self.keep_bits(bits).int_eq(Self::splat_bits(0))
    }

    #[inline(always)]
    fn neg(self) -> Self {
        self ^ Self::splat_bits(SIGN)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.keep_bits(!SIGN)
    }

    #[inline(always)]
    fn is_negative(self) -> Self {
        self.lt(Self::splat(0.0))
    }

    /// The smaller value; `other` on a tie or when either is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.lt(other).select(self, other)
    }

    /// The larger value; `other` on a tie or when either is NaN.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        other.lt(self).select(self, other)
    }

    /// Clamps between two constants; NaN gives `low`.
    #[inline(always)]
    fn clamp(self, low: f32, high: f32) -> Self {
        self.max(Self::splat(low)).min(Self::splat(high))
    }

    #[inline(always)]
    fn int_min(self, other: Self) -> Self {
        self.int_lt(other).select(self, other)
    }

    #[inline(always)]
    fn int_max(self, other: Self) -> Self {
        other.int_lt(self).select(self, other)
    }

    /// The nearest whole number, ties to even, of a float under 2^22 in magnitude.
    #[inline(always)]
    fn round_small(self) -> Self {
        self + ROUNDER - ROUNDER
    }

    /// [`Self::round_small`] as an integer, valid in the low 22 bits only.
    #[inline(always)]
    fn round_to_low_bits(self) -> Self {
        self + ROUNDER
    }
}

/// Gives a lane type its operators, from those of the vector that it wraps.
macro_rules! operators {
    ([$($generics:tt)*] $lanes:ty) => {
        operators!(@float [$($generics)*] $lanes, Add add +);
        operators!(@float [$($generics)*] $lanes, Sub sub -);
        operators!(@float [$($generics)*] $lanes, Mul mul *);
        operators!(@float [$($generics)*] $lanes, Div div /);
        operators!(@bits [$($generics)*] $lanes, BitAnd bitand &);
        operators!(@bits [$($generics)*] $lanes, BitOr bitor |);
        operators!(@bits [$($generics)*] $lanes, BitXor bitxor ^);
    };
    (@float [$($generics:tt)*] $lanes:ty, $trait:ident $method:ident $operator:tt) => {
        impl<$($generics)*> std::ops::$trait for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $operator other.0)
            }
        }
        impl<$($generics)*> std::ops::$trait<f32> for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self $operator Self::splat(other)
            }
        }
    };
    (@bits [$($generics:tt)*] $lanes:ty, $trait:ident $method:ident $operator:tt) => {
        impl<$($generics)*> std::ops::$trait for $lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_ints(self.ints() $operator other.ints())
            }
        }
    };
}
use operators;

/// Work that can run on any lane type; a closure cannot be generic.
pub(crate) trait Kernel {
    type Output;
    fn run<L: Lanes>(self) -> Self::Output;
}

/// Which instructions do the work. Every choice draws the same bytes.
///
/// A build with no optimisation at all is always scalar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Simd {
    /// One value at a time: the definition that the others are tested against.
    Scalar,
    /// The vectors that every CPU of this architecture has, such as SSE2 or NEON.
    Portable,
    /// AVX2 where the CPU has it, but nothing wider.
    Avx2,
    /// The widest vectors that this CPU has, found at run time.
    #[default]
    Native,
}

impl Simd {
    /// Every choice.
    pub const ALL: [Self; 4] = [Self::Scalar, Self::Portable, Self::Avx2, Self::Native];

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        // Unoptimised, every inlined step keeps its own vectors on the stack, which overflows it.
        if const { matches!(env!("OPT_LEVEL").as_bytes(), b"0") } {
            return kernel.run::<Scalar>();
        }
        match self {
            Self::Scalar => kernel.run::<Scalar>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 | Self::Native => native::run(kernel, self == Self::Native),
            _ => kernel.run::<portable::Portable>(),
        }
    }
}
