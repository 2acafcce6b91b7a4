//! The table of operations: each one's exact definition, with its range rule beside it.

use super::Type;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::{Range, arithmetic as rule, transcendental, words};
use crate::math::{Accuracy, functions, half};

/// Where an operation reads its operands and leaves its result: one value, or a whole batch.
///
/// The table hands over the operation as a function, so the choice of operation is made once, outside
/// the loop over the batch.
pub(crate) trait Operands<L> {
    type Output;
    fn map<const N: usize>(self, function: impl Fn([Range<L>; N]) -> Range<L>) -> Self::Output;
}

impl Operands<Scalar> for [Range<Scalar>; 3] {
    type Output = Range<Scalar>;

    #[inline(always)]
    fn map<const N: usize>(
        self,
        function: impl Fn([Range<Scalar>; N]) -> Range<Scalar>,
    ) -> Self::Output {
        function(std::array::from_fn(|index| self[index]))
    }
}

macro_rules! operations {
    (
        $lanes:ident, $accuracy:ident;
        // Floats to a float, where an undefined operand makes the result undefined.
        arithmetic { $($(#[$float_doc:meta])* $float:ident($($x:ident),*) = $float_exact:expr, $float_range:expr;)* }
        // `None` means the type of the last operand.
        others { $($(#[$doc:meta])* $name:ident($($y:ident),*): $result:expr => $exact:expr, $range:expr;)* }
    ) => {
        /// A pure operation on up to three 32-bit values.
        ///
        /// Where GLSL leaves the result undefined, the exact frame still has one value, and the
        /// envelope allows any.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            $($(#[$float_doc])* $float,)*
            $($(#[$doc])* $name,)*
        }

        impl Op {
            /// Every operation.
            pub const ALL: &[Self] = &[$(Self::$float,)* $(Self::$name,)*];

            /// How many operands it takes.
            pub fn arity(self) -> usize {
                match self {
                    $(Self::$float => [$(stringify!($x)),*].len(),)*
                    $(Self::$name => [$(stringify!($y)),*].len(),)*
                }
            }

            /// The type of the result, given that of the last operand.
            pub fn result_type(self, last_operand: Type) -> Type {
                use Type::{Bool, Float, Int, Uint};
                match self {
                    $(Self::$float => Float,)*
                    $(Self::$name => Option::<Type>::from($result).unwrap_or(last_operand),)*
                }
            }

            /// Runs the definition. Exact values travel as ranges of no width.
            #[inline(always)]
            pub(crate) fn exact<$lanes: Lanes, O: Operands<$lanes>>(self, operands: O) -> O::Output {
                match self {
                    $(Self::$float => operands.map(
                        #[inline(always)] |[$(Range { low: $x, .. }),*]| Range::point($float_exact)
                    ),)*
                    $(Self::$name => operands.map(
                        #[inline(always)] |[$(Range { low: $y, .. }),*]| Range::point($exact)
                    ),)*
                }
            }

            /// Runs the range rule.
            #[inline(always)]
            pub(crate) fn bound<$lanes: Lanes, O: Operands<$lanes>>(
                self,
                operands: O,
                $accuracy: &Accuracy,
            ) -> O::Output {
                match self {
                    $(Self::$float => operands.map(#[inline(always)] |[$($x),*]| {
                        let result: Range<$lanes> = $float_range;
                        // The sum of the widths is finite only if each one is.
                        let widths = result.high - result.low $(+ ($x.high - $x.low))*;
                        result.undefined_where(widths.lt($lanes::splat(f32::INFINITY)).not())
                    }),)*
                    $(Self::$name => operands.map(#[inline(always)] |[$($y),*]| $range),)*
                }
            }
        }
    };
}

/// The range rule of an integer operation that is bounded only when its operands are certain.
macro_rules! if_certain {
    ($function:expr, $($operand:ident),*) => {
        words::only_if(L::splat_mask(true) $(& $operand.is_point())*, $function($($operand.low),*))
    };
}

/// The range rule of a function that never falls.
macro_rules! rising {
    ($function:expr, $x:ident) => {
        Range::new($function($x.low), $function($x.high))
    };
}

operations! {
    L, accuracy;
    arithmetic {
        /// `a + b`
        Add(a, b) = a + b, rule::add(a, b);
        /// `a - b`
        Sub(a, b) = a - b, rule::sub(a, b);
        /// `a * b`
        Mul(a, b) = a * b, rule::mul(a, b);
        /// `a / b`
        Div(a, b) = a / b, rule::div(a, b, accuracy);
        /// `x * x`
        Square(x) = x * x, rule::square(x);
        /// `-x`
        Neg(x) = x.neg(), rule::neg(x);
        /// `abs(x)`
        Abs(x) = x.abs(), rule::abs(x);
        /// `sign(x)`
        Sign(x) = functions::sign(x), rising!(functions::sign, x);
        /// `floor(x)`
        Floor(x) = x.floor(), rising!(L::floor, x);
        /// `ceil(x)`
        Ceil(x) = functions::ceil(x), rising!(functions::ceil, x);
        /// `trunc(x)`
        Trunc(x) = functions::trunc(x), rising!(functions::trunc, x);
        /// `round(x)`; the exact frame takes a half to the even side.
        Round(x) = functions::round_even(x), rule::round(x);
        /// `roundEven(x)`
        RoundEven(x) = functions::round_even(x), rising!(functions::round_even, x);
        /// `fract(x)`
        Fract(x) = functions::fract(x), rule::fract(x);
        /// `mod(x, y)`
        Mod(x, y) = functions::modulo(x, y), rule::modulo(x, y, accuracy);
        /// `min(a, b)`; `b` if either is NaN.
        Min(a, b) = a.min(b), rule::min(a, b);
        /// `max(a, b)`; `b` if either is NaN.
        Max(a, b) = a.max(b), rule::max(a, b);
        /// `clamp(x, low, high)`
        Clamp(x, low, high) = x.max(low).min(high), rule::clamp(x, low, high);
        /// `mix(from, to, t)`
        Mix(from, to, t) = functions::mix(from, to, t), rule::mix(from, to, t);
        /// `smoothstep(from, to, x)`
        Smoothstep(from, to, x) = functions::smoothstep(from, to, x), rule::smoothstep(from, to, x, accuracy);
        /// `sqrt(x)`
        Sqrt(x) = x.sqrt(), transcendental::sqrt(x, accuracy);
        /// `inversesqrt(x)`
        InverseSqrt(x) = L::splat(1.0) / x.sqrt(), transcendental::inverse_sqrt(x, accuracy);
        /// `x * scale`, as a component of `normalize`. `squared` must be the sum of the squares of `x`
        /// and the other components, and `scale` its `inversesqrt`.
        Normalize(x, scale, _squared) = x * scale, transcendental::normalize(x, _squared, accuracy);
        /// `exp2(x)`
        Exp2(x) = functions::exp2(x), transcendental::exp2(x, accuracy);
        /// `log2(x)`
        Log2(x) = functions::log2(x), transcendental::log2(x, accuracy);
        /// `pow(x, y)`
        Pow(x, y) = functions::pow(x, y), transcendental::pow(x, y, accuracy);
        /// `pow(x, y)` for a constant `y` of 1, 2, 3 or 4. The builder chooses it.
        PowByProducts(x, y) = functions::pow_by_products(x, y), transcendental::pow(x, y, accuracy);
        /// `sin(x)`
        Sin(x) = functions::sin(x), transcendental::sin(x, accuracy);
        /// `cos(x)`
        Cos(x) = functions::cos(x), transcendental::cos(x, accuracy);
        /// `asin(x)`
        Asin(x) = functions::asin(x), transcendental::asin(x, accuracy);
        /// `acos(x)`
        Acos(x) = functions::acos(x), transcendental::acos(x, accuracy);
        /// `atan(y, x)`
        Atan2(y, x) = functions::atan2(y, x), transcendental::atan2(y, x, accuracy);
        /// `x` rounded to fp16. A GPU may be off by `relative` ULPs of `x`, and `absolute` ULPs of 1.
        Half(x, _relative, _absolute) = half::round(x), half::bound(x, _relative, _absolute);

        // Pairs that the optimiser joins to save a trip through memory. Both halves still round.
        /// `a * b + c`
        MulAdd(a, b, c) = a * b + c, rule::add(rule::mul(a, b), c);
        /// `a * b - c`
        MulSub(a, b, c) = a * b - c, rule::sub(rule::mul(a, b), c);
        /// `c - a * b`
        MulSubFrom(a, b, c) = c - a * b, rule::sub(c, rule::mul(a, b));
        /// `a * b * c`
        MulMul(a, b, c) = a * b * c, rule::mul(rule::mul(a, b), c);
        /// `(a + b) * c`
        AddMul(a, b, c) = (a + b) * c, rule::mul(rule::add(a, b), c);
        /// `(a - b) * c`
        SubMul(a, b, c) = (a - b) * c, rule::mul(rule::sub(a, b), c);
        /// `a + b + c`
        AddAdd(a, b, c) = a + b + c, rule::add(rule::add(a, b), c);
        /// `x * x + c`
        SquareAdd(x, c) = x * x + c, rule::add(rule::square(x), c);
        /// `abs(a - b)`
        SubAbs(a, b) = (a - b).abs(), rule::abs(rule::sub(a, b));
    }
    others {
        /// The operand itself.
        Copy(x): None => x, x;
        /// A variable that was never written. It reads as the operand, but a GPU may find anything.
        /// `site` differs between variables, so that each keeps its own origin.
        Unset(_site, x): Float => x, x.undefined_where(L::splat_mask(true));
        /// As `Unset`, on a host that sets such a variable to zero. Only the linter runs this rule.
        Zeroed(_site, x): Float => x, x.undefined_where(L::splat_mask(true));
        /// `x` as it is stored in a variable of lower precision, where a device with fp16 rounds it.
        Narrow(x): None => x, x;
        /// `x` as a signed integer of 16 bits. Overflow wraps, but is undefined on a GPU.
        Int16(x): Int => (x.int_add(L::splat_bits(0x8000)).keep_bits(0xffff)).int_sub(L::splat_bits(0x8000)),
            words::require_within(x, -0x8000, 0x7fff, x);
        /// `x` as an unsigned integer of 16 bits.
        Uint16(x): Uint => x.keep_bits(0xffff), words::require_within(x, 0, 0xffff, x);
        /// `condition`, which says whether `subject` violates the `Rule` with the number `rule`.
        Violates(_rule, _subject, condition): Bool => condition, condition;
        /// The float `x`, which may be anything on a GPU where `violation` is true.
        UndefinedIf(_violation, x): Float => x, x.undefined_where(_violation.low);
        /// The same for an integer.
        UndefinedWordIf(_violation, x): None => x, Range::pick(_violation.low, words::any_word(), x);
        /// The same for a boolean.
        UndefinedBoolIf(_violation, x): Bool => x, Range::pick(_violation.low, words::maybe(), x);
        /// A channel `x` of the texel fetched at `(u, v)`. Outside the texture, a GPU may find anything.
        Fetched(_u, _v, x): Float => x, x.undefined_where((is_share(_u) & is_share(_v)).not());
        /// A result `x` read from mipmap `level`. It is undefined unless `0 <= level < level_count`.
        CheckLevel(_level, _level_count, x): Float => x, x.undefined_where((L::splat(0.0).le(_level.low) & _level.high.lt(_level_count.low)).not());
        /// The derivative of a uniform: 0, but a GPU that subtracts infinities or NaNs finds NaN.
        UniformSlope(_x): Float => L::splat(0.0), Range::splat(0.0, 0.0).undefined_where(_x.is_undefined());
        /// The operand itself, but on ranges just its low end. It is for choosing among cases.
        Lowest(x): None => x, Range::point(x.low);
        /// The operand itself, but on ranges just its high end.
        Highest(x): None => x, Range::point(x.high);
        /// `step(edge, x)`
        Step(edge, x): Float => x.lt(edge).not() & L::splat(1.0), rule::step(edge, x);
        /// `condition ? yes : no` on floats. [`Builder::select`](super::Builder::select) chooses by type.
        Select(condition, yes, no): Float => condition.select(yes, no), rule::select(condition, yes, no);
        /// `condition ? yes : no` on integers or booleans.
        SelectWord(condition, yes, no): None => condition.select(yes, no), words::select(condition, yes, no);

        /// `a < b` on floats.
        Less(a, b): Bool => a.lt(b), rule::less(a, b);
        /// `a <= b` on floats.
        LessEqual(a, b): Bool => a.le(b), rule::less_equal(a, b);
        /// `a == b` on floats.
        Equal(a, b): Bool => a.eq(b), rule::equal(a, b);
        /// `isnan(x)`
        IsNan(x): Bool => x.eq(x).not(), Range::new(x.is_undefined(), L::splat_mask(false));
        /// `isinf(x)`
        IsInf(x): Bool => x.abs().eq(L::splat(f32::INFINITY)), Range::new(x.is_undefined(), L::splat_mask(false));

        /// `a && b`
        And(a, b): Bool => a & b, a.and(b);
        /// `a || b`
        Or(a, b): Bool => a | b, Range::new(a.low | b.low, a.high | b.high);
        /// `!x` on a boolean, `~x` on an integer.
        Not(x): None => x.not(), x.not();

        /// `a + b`, wrapping.
        IntAdd(a, b): None => a.int_add(b), words::corners(a, b, L::int_add, L::add);
        /// `a - b`, wrapping.
        IntSub(a, b): None => a.int_sub(b), words::corners(a, b, L::int_sub, L::add);
        /// `a * b`, wrapping.
        IntMul(a, b): None => a.int_mul(b), words::corners(a, b, L::int_mul, L::mul);
        /// Signed `a / b`; 0 if `b` is 0.
        IntDiv(a, b): Int => int_div(a, b), unless_zero(b, exclude_division_overflow(a, b, if_certain!(int_div, a, b)));
        /// Signed `a % b`, with the sign of `a`; 0 if `b` is 0.
        IntRem(a, b): Int => int_rem(a, b), unless_zero(b, unless_negative(a, b, if_certain!(int_rem, a, b)));
        /// Unsigned `a / b`; all ones if `b` is 0.
        UintDiv(a, b): Uint => uint_div(a, b), unless_zero(b, if_certain!(uint_div, a, b));
        /// Unsigned `a % b`; all ones if `b` is 0.
        UintRem(a, b): Uint => uint_rem(a, b), unless_zero(b, if_certain!(uint_rem, a, b));
        /// `a & b`
        BitAnd(a, b): None => a & b, words::bit_and(a, b);
        /// `a | b`
        BitOr(a, b): None => a | b, if_certain!(L::bitor, a, b);
        /// `a ^ b`
        BitXor(a, b): None => a ^ b, if_certain!(L::bitxor, a, b);
        /// `x << bits`, with `bits` taken modulo 32, though only 0 to 31 are defined. The count comes first.
        ShiftLeft(bits, x): None => shift_left(bits, x), words::require_within(bits, 0, 31, if_certain!(shift_left, bits, x));
        /// Signed `x >> bits`. The count comes first.
        IntShiftRight(bits, x): Int => int_shift_right(bits, x), words::require_within(bits, 0, 31, if_certain!(int_shift_right, bits, x));
        /// Unsigned `x >> bits`. The count comes first.
        UintShiftRight(bits, x): Uint => uint_shift_right(bits, x), words::require_within(bits, 0, 31, if_certain!(uint_shift_right, bits, x));
        /// Signed `a < b`.
        IntLess(a, b): Bool => a.int_lt(b), words::less(a, b);
        /// Unsigned `a < b`.
        UintLess(a, b): Bool => words::unsigned_less(Range::point(a), Range::point(b)).low, words::unsigned_less(a, b);
        /// `a == b` on integers or booleans.
        IntEqual(a, b): Bool => a.int_eq(b), words::equal(a, b);

        /// `int(x)`, saturating.
        FloatToInt(x): Int => functions::float_to_int(x), words::from_float(x);
        /// `uint(x)`, saturating.
        FloatToUint(x): Uint => float_to_uint(x), words::unsigned_from_float(x, rising!(float_to_uint, x));
        /// `float(x)` of a signed integer.
        IntToFloat(x): Float => x.int_to_float(), words::converted(rising!(L::int_to_float, x));
        /// `float(x)` of an unsigned integer.
        UintToFloat(x): Float => uint_to_float(x), Range::pick(
            words::keeps_sign(x), words::converted(rising!(uint_to_float, x)), Range::splat(0.0, 4.3e9)
        );
        /// `int(x)` of an unsigned integer: the same bits.
        AsInt(x): Int => x, x;
        /// `uint(x)` of a signed integer: the same bits.
        AsUint(x): Uint => x, x;
        /// `floatBitsToInt(x)`. Every NaN gives 0x7fc00000.
        FloatBits(x): Int => x.eq(x).select(x, L::splat_bits(0x7fc0_0000)), words::bits_of(x);
        /// `intBitsToFloat(x)`
        BitsToFloat(x): Float => x, x.undefined_where(x.is_point().not() | x.is_undefined());
    }
}

impl Op {
    /// Whether its exact result is its last operand, and it has no spelling in GLSL.
    pub(crate) fn is_pass_through(self) -> bool {
        use Op::*;
        matches!(self, Copy | Fetched | CheckLevel | Narrow | Violates) || self.is_check()
    }

    /// Whether it cuts a value to the 16 bits of `mediump`.
    pub(crate) fn is_16_bit_conversion(self) -> bool {
        matches!(self, Self::Half | Self::Int16 | Self::Uint16)
    }

    /// Whether it takes a polynomial, and so costs many times what the rest do.
    pub(super) fn is_transcendental(self) -> bool {
        use Op::*;
        matches!(self, Exp2 | Log2 | Pow | Sin | Cos | Asin | Acos | Atan2)
    }
}

/// Defines a lane-by-lane integer function.
macro_rules! per_lane {
    ($($name:ident($a:ident, $b:ident) = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name<L: Lanes>($a: L, $b: L) -> L {
            $a.each($b, |$a, $b| $body)
        }
    )*};
}

per_lane! {
    int_div(a, b) = if b == 0 { 0 } else { (a as i32).wrapping_div(b as i32) as u32 };
    int_rem(a, b) = (a as i32).checked_rem(b as i32).unwrap_or(0) as u32;
    uint_div(a, b) = a.checked_div(b).unwrap_or(u32::MAX);
    uint_rem(a, b) = a.checked_rem(b).unwrap_or(u32::MAX);
    shift_left(bits, x) = x.wrapping_shl(bits);
    int_shift_right(bits, x) = (x as i32).wrapping_shr(bits) as u32;
    uint_shift_right(bits, x) = x.wrapping_shr(bits);
}

#[inline(always)]
fn float_to_uint<L: Lanes>(x: L) -> L {
    x.each(x, |x, _| f32::from_bits(x) as u32)
}

#[inline(always)]
fn uint_to_float<L: Lanes>(x: L) -> L {
    // Both halves convert exactly, so the sum rounds once.
    x.shr(16).int_to_float() * 65536.0 + x.keep_bits(0xffff).int_to_float()
}

/// Set where `x` is certainly from 0 to 1.
#[inline(always)]
fn is_share<L: Lanes>(x: Range<L>) -> L {
    L::splat(0.0).le(x.low) & x.high.le(L::splat(1.0))
}

#[inline(always)]
fn unless_zero<L: Lanes>(divisor: Range<L>, result: Range<L>) -> Range<L> {
    Range::pick(divisor.low.int_eq(L::splat_bits(0)), words::any_word(), result)
}

/// The lowest integer divided by -1 may wrap or saturate.
#[inline(always)]
fn exclude_division_overflow<L: Lanes>(a: Range<L>, b: Range<L>, result: Range<L>) -> Range<L> {
    let overflows = a.low.int_eq(L::splat_bits(1 << 31)) & b.low.int_eq(L::splat_bits(u32::MAX));
    Range::pick(overflows, words::any_word(), result)
}

#[inline(always)]
fn unless_negative<L: Lanes>(a: Range<L>, b: Range<L>, result: Range<L>) -> Range<L> {
    Range::pick((a.low | b.low).lacks_bits(1 << 31), result, words::any_word())
}
