//! The `pack*2x16` and `unpack*2x16` functions, spelt out in integer operations.

use super::Lowering;
use crate::glsl::builtins::Packing;
use crate::glsl::operator::Binary::{self, *};
use crate::glsl::types::Scalar;
use crate::program::{Op, Value};

/// The difference between the exponent biases of binary32 and binary16.
const REBIAS: u32 = 127 - 15;
/// The fraction bits that binary32 has and binary16 lacks.
const DROPPED_BITS: u32 = 13;
const HALF_SIGN: u32 = 0x8000;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const SMALLEST_NORMAL_HALF: u32 = 0x0400;
/// Subnormal halves are multiples of the reciprocal of this.
const SUBNORMAL_STEPS: f32 = 16_777_216.0;

impl Lowering<'_> {
    pub(super) fn pack(&mut self, packing: Packing, pair: &[Value]) -> Value {
        let [low, high] = [pair[0], pair[1]].map(|x| match packing {
            Packing::Snorm => self.pack_normalized(x, -1.0, 32767.0),
            Packing::Unorm => self.pack_normalized(x, 0.0, 65535.0),
            Packing::Half => self.pack_half(x),
        });
        let (low, high) =
            (self.with_word(low, BitAnd, 0xffff), self.with_word(high, ShiftLeft, 16));
        self.apply(Op::BitOr, [low, high])
    }

    pub(super) fn unpack(&mut self, packing: Packing, packed: Value) -> Vec<Value> {
        let low_on_top = self.with_word(packed, ShiftLeft, 16);
        let scalar = if packing == Packing::Snorm { Scalar::Int } else { Scalar::Uint };
        let unpack = |on_top| {
            let on_top = self.convert(on_top, scalar);
            let bits = self.with_word(on_top, ShiftRight, 16);
            let steps = match packing {
                Packing::Half => return self.unpack_half(bits),
                Packing::Snorm => 32767.0,
                Packing::Unorm => 65535.0,
            };
            let number = self.convert(bits, Scalar::Float);
            let ratio = self.with_float(number, Op::Div, steps);
            self.with_float(ratio, Op::Max, -1.0)
        };
        [low_on_top, packed].map(unpack).into()
    }

    fn with_word(&mut self, value: Value, operator: Binary, word: u32) -> Value {
        let word = self.number_like(value, word.into());
        self.scalar_binary(operator, value, word)
    }

    fn pack_normalized(&mut self, x: Value, lowest: f32, steps: f32) -> Value {
        let (low, high) = (self.builder.float(lowest), self.builder.float(1.0));
        let clamped = self.apply(Op::Clamp, [x, low, high]);
        self.count_steps(clamped, steps)
    }

    fn count_steps(&mut self, x: Value, steps: f32) -> Value {
        let scaled = self.with_float(x, Op::Mul, steps);
        let rounded = self.apply(Op::Round, [scaled]);
        let signed = self.convert(rounded, Scalar::Int);
        self.convert(signed, Scalar::Uint)
    }

    /// Rounds to the nearest half, ties to even.
    fn pack_half(&mut self, x: Value) -> Value {
        let bits = self.apply(Op::FloatBits, [x]);
        let bits = self.convert(bits, Scalar::Uint);
        let magnitude = self.with_word(bits, BitAnd, 0x7fff_ffff);

        let kept = self.with_word(magnitude, ShiftRight, DROPPED_BITS);
        let is_odd = self.with_word(kept, BitAnd, 1);
        let nudged = self.apply(Op::IntAdd, [magnitude, is_odd]);
        let nudged = self.with_word(nudged, Add, (1 << (DROPPED_BITS - 1)) - 1);
        let rounded = self.with_word(nudged, ShiftRight, DROPPED_BITS);
        let normal = self.with_word(rounded, Subtract, REBIAS << 10);
        let [infinity, nan] =
            [HALF_INFINITY, HALF_NAN].map(|w| self.builder.constant(Scalar::Uint, w));
        let normal = self.on_integers(Op::Min, &[normal, infinity]);

        let absolute = self.apply(Op::Abs, [x]);
        let subnormal = self.count_steps(absolute, SUBNORMAL_STEPS);
        let is_subnormal = self.with_word(magnitude, Less, (REBIAS + 1) << 23);
        let number = self.builder.select(is_subnormal, subnormal, normal);
        let is_nan = self.apply(Op::IsNan, [x]);
        let half = self.builder.select(is_nan, nan, number);

        let top = self.with_word(bits, ShiftRight, 16);
        let sign = self.with_word(top, BitAnd, HALF_SIGN);
        self.apply(Op::BitOr, [half, sign])
    }

    fn unpack_half(&mut self, half: Value) -> Value {
        let magnitude = self.with_word(half, BitAnd, HALF_SIGN - 1);
        let widened = self.with_word(magnitude, ShiftLeft, DROPPED_BITS);
        let normal = self.with_word(widened, Add, REBIAS << 23);
        let special = self.with_word(widened, BitOr, f32::INFINITY.to_bits());
        let is_finite = self.with_word(magnitude, Less, HALF_INFINITY);
        let bits = self.builder.select(is_finite, normal, special);
        let large = self.apply(Op::BitsToFloat, [bits]);

        let steps = self.convert(magnitude, Scalar::Float);
        let small = self.with_float(steps, Op::Div, SUBNORMAL_STEPS);
        let is_small = self.with_word(magnitude, Less, SMALLEST_NORMAL_HALF);
        let positive = self.builder.select(is_small, small, large);

        let (is_positive, negative) =
            (self.with_word(half, Less, HALF_SIGN), self.apply(Op::Neg, [positive]));
        self.builder.select(is_positive, positive, negative)
    }
}
