//! The ways in which one operation goes wrong: how each is recognised, and what is said of it.

use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::program::{Op, Reading, Rule, Type};
use crate::texture::Texture;

/// Operands past the arity repeat the last.
pub(crate) type Operands = [Range<Scalar>; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    NegativeBase,
    ZeroBase,
    NegativeRoot,
    ZeroLength,
    Logarithm,
    ZeroDivisor,
    PastOne,
    NoAngle,
    EqualEdges,
    ReversedEdges,
    CrossedLimits,
    Overflow,
    InfiniteRatio,
    HalfOverflow,
    Int16Overflow,
    NegativeRemainder,
    ShiftCount,
    ConversionRange,
    FetchBounds,
    MissingLevel,
    Violation(Rule),
    Hash,
    UnsetRead,
    UnsetOutput,
}

/// A hash is unstable if a GPU may be off by this share of its period: 32 codes.
const HASH_SPREAD: f32 = 0.125;
/// Under this many periods, such a spread came from a jump, and not from magnified error.
const HASH_PERIODS: f32 = 32.0;

/// Whether a fault of `op` gives an integer or a boolean, which no range can mark as undefined.
pub(crate) fn has_non_float_fault(op: Op) -> bool {
    use Op::*;
    matches!(op, IntDiv | IntRem | UintDiv | UintRem | ShiftLeft | IntShiftRight | UintShiftRight)
        || matches!(op, FloatToInt | FloatToUint | Int16 | Uint16 | Violates)
}

/// Whether `op` can have a fault in 32 bits.
pub(crate) fn can_fail(op: Op) -> bool {
    use Op::*;
    matches!(op, Pow | PowByProducts | Sqrt | InverseSqrt | Log2 | Exp2 | Asin | Acos | Atan2)
        || matches!(op, Mul | Square | Div | Mod | Smoothstep | Clamp | Fetched | CheckLevel)
        || (has_non_float_fault(op) && !op.is_16_bit_conversion())
}

/// The operands of the operation that `reading` shows, in one lane.
pub(crate) fn read_operands(reading: &Reading, lane: usize) -> Operands {
    let last = reading.tap.operands().len() - 1;
    [0, 1, 2].map(|index| reading.operand(index.min(last), lane))
}

impl Fault {
    /// What may go wrong with `op` in one lane on ranges. Of exact values, what does.
    pub fn find_in_lane(op: Op, reading: &Reading, lane: usize) -> Option<Self> {
        let operands = read_operands(reading, lane);
        match has_non_float_fault(op) {
            true => Self::find_for_integer_result(op, operands, reading.textures),
            false => Self::find_for_float_result(op, operands, reading.result(0, lane)),
        }
    }

    fn find_for_integer_result(op: Op, [a, b, c]: Operands, textures: &[Texture]) -> Option<Self> {
        use Op::*;
        let is_outside = |x: Range<Scalar>, low: i32, high: i32| {
            (x.low.bits() as i32) < low || (x.high.bits() as i32) > high
        };
        Some(match op {
            IntDiv | IntRem | UintDiv | UintRem if !is_outside(b, 0, 0) => Self::ZeroDivisor,
            IntRem if [a, b].iter().any(|&x| is_outside(x, 0, i32::MAX)) => Self::NegativeRemainder,
            ShiftLeft | IntShiftRight | UintShiftRight if is_outside(a, 0, 31) => Self::ShiftCount,
            FloatToInt | FloatToUint if a.is_undefined().any() => return None,
            FloatToInt if a.magnitude().0 >= i32::MAX as f32 => Self::ConversionRange,
            FloatToUint if a.low.0 < 0.0 || a.high.0 >= u32::MAX as f32 => Self::ConversionRange,
            Int16 if is_outside(a, i16::MIN.into(), i16::MAX.into()) => Self::Int16Overflow,
            Uint16 if is_outside(a, 0, u16::MAX.into()) => Self::Int16Overflow,
            Violates if c.low.any() => match Rule::from_bits(a.low.bits()) {
                // With one level and one filter, no result depends on the level of detail.
                Rule::UniformLookup
                    if !textures[b.low.bits() as usize].sampler().needs_detail() =>
                {
                    return None;
                }
                Rule::Int16ShiftCount => Self::Int16Overflow,
                rule => Self::Violation(rule),
            },
            _ => return None,
        })
    }

    fn find_for_float_result(op: Op, [a, b, c]: Operands, result: Range<Scalar>) -> Option<Self> {
        use Op::*;
        let (lowest, may_be_zero) = (a.low.0, |x: Range<Scalar>| x.holds(0.0).any());
        Some(match op {
            Div if [a, b].iter().all(|x| x.is_point().any() && x.low.0.is_infinite()) => {
                Self::InfiniteRatio
            }
            _ if [a, b, c].iter().any(|operand| operand.is_undefined().any()) => return None,
            Pow | PowByProducts if lowest < 0.0 => Self::NegativeBase,
            Pow if lowest == 0.0 && b.low.0 <= 0.0 => Self::ZeroBase,
            Sqrt | InverseSqrt if lowest < 0.0 => Self::NegativeRoot,
            InverseSqrt if lowest == 0.0 => Self::ZeroLength,
            Log2 if lowest <= 0.0 => Self::Logarithm,
            Div | Mod if may_be_zero(b) => Self::ZeroDivisor,
            Asin | Acos if a.magnitude().0 > 1.0 => Self::PastOne,
            Atan2 if may_be_zero(a) && may_be_zero(b) => Self::NoAngle,
            Smoothstep if b.high.0 < lowest => Self::ReversedEdges,
            Smoothstep if b.low.0 <= a.high.0 => Self::EqualEdges,
            Clamp if c.low.0 < b.high.0 => Self::CrossedLimits,
            Fetched if [a, b].iter().any(|x| x.low.0 < 0.0 || x.high.0 > 1.0) => Self::FetchBounds,
            CheckLevel if lowest < 0.0 || a.high.0 >= b.low.0 => Self::MissingLevel,
            _ if !result.is_undefined().any() => return None,
            Half => Self::HalfOverflow,
            _ => Self::Overflow,
        })
    }

    /// Whether `fract` or `mod` of these ranges shows little but a GPU's error.
    pub fn is_hash(op: Op, [x, y, _]: Operands) -> bool {
        if op == Op::Mod && y.holds(0.0).any() {
            return false;
        }
        let period = if op == Op::Mod { y.magnitude().0 } else { 1.0 };
        !x.is_undefined().any()
            && (x.high - x.low).0 > HASH_SPREAD * period
            && x.magnitude().0 > HASH_PERIODS * period
    }

    /// Whether it takes an operand of exactly zero, as opposed to any value past a limit.
    pub fn needs_zero(self) -> bool {
        matches!(self, Self::ZeroLength | Self::ZeroDivisor | Self::NoAngle | Self::EqualEdges)
    }

    /// What happens, with `verb` as its verb.
    pub fn describe(self, verb: &str) -> String {
        self.wording().0.replace("{is}", verb)
    }

    /// What happens, with `{is}` for the verb, and the fix.
    pub fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::NegativeBase => (
                "the base of pow {is} negative",
                "write `x * x` for a square, and otherwise `pow(max(x, 0.0), y)` or `pow(abs(x), y)`",
            ),
            Self::ZeroBase => (
                "the base of pow {is} zero, with an exponent that is not positive",
                "keep the base above zero: `pow(max(x, 1e-4), y)`",
            ),
            Self::NegativeRoot => {
                ("the operand of a square root {is} negative", "write `sqrt(max(x, 0.0))`")
            }
            Self::ZeroLength => (
                "the operand of normalize or inversesqrt {is} zero",
                "write `v / max(length(v), 1e-4)`, or `inversesqrt(max(x, 1e-4))`",
            ),
            Self::Logarithm => {
                ("the operand of a logarithm {is} zero or negative", "write `log(max(x, 1e-4))`")
            }
            Self::ZeroDivisor => (
                "a divisor {is} zero",
                "test for zero first, or divide by `max(y, 1e-4)` if it is never negative",
            ),
            Self::PastOne => (
                "the operand of asin or acos {is} outside -1 to 1",
                "pass it `clamp(x, -1.0, 1.0)`",
            ),
            Self::NoAngle => (
                "the point given to atan {is} (0, 0), which has no angle",
                "give that point a direction: `atan(y, x == 0.0 && y == 0.0 ? 1.0 : x)`",
            ),
            Self::EqualEdges => (
                "the distance between the edges of smoothstep {is} zero",
                "keep them apart, as in `smoothstep(a, a + max(width, 1e-3), x)`, or use `step`",
            ),
            Self::ReversedEdges => (
                "the first edge of smoothstep {is} above the second",
                "write `1.0 - smoothstep(b, a, x)` for `smoothstep(a, b, x)`",
            ),
            Self::CrossedLimits => (
                "the lower limit of clamp {is} above the upper",
                "the order is `clamp(x, low, high)`; for limits that cross, write `min(max(x, a), b)`",
            ),
            Self::Overflow => (
                "this overflows to infinity",
                "limit the operands with `min` or `clamp`, or leave the loop before they grow",
            ),
            Self::InfiniteRatio => (
                "each operand of a division {is} infinite",
                "limit the operands with `min` or `clamp` before they overflow",
            ),
            Self::HalfOverflow => (
                "this mediump value is past 65504, and so is infinite on a phone",
                "declare it `highp`, or scale it down first; `length` and `dot` square their operands",
            ),
            Self::Int16Overflow | Self::Violation(Rule::Int16ShiftCount) => (
                "this mediump integer needs more than 16 bits, and so overflows on a phone",
                "declare it `highp`; in a fragment shader, `int` is mediump without `precision highp int;`",
            ),
            Self::NegativeRemainder => (
                "an operand of % {is} negative",
                "write `a - b * (a / b)`, or add a multiple of `b` to `a` first",
            ),
            Self::ShiftCount => ("a shift count {is} outside 0 to 31", "write `x << (count & 31)`"),
            Self::ConversionRange => (
                "a float {is} outside the range of the integer type that it is converted to",
                "clamp it first; for a negative float, write `uint(int(x))`",
            ),
            Self::FetchBounds => (
                "the texel given to texelFetch {is} outside the texture",
                "clamp the coordinates to `textureSize(sampler, level) - 1`",
            ),
            Self::MissingLevel => (
                "the mipmap level {is} not one that the texture has",
                "clamp the level, or give the texture mipmaps",
            ),
            Self::Violation(Rule::IndexBounds) => {
                ("an index {is} out of bounds", "write `clamp(index, 0, length - 1)`")
            }
            Self::Violation(Rule::ClampLimits) => Self::CrossedLimits.wording(),
            Self::Violation(Rule::UniformDerivative) => (
                "a derivative {is} taken in non-uniform control flow, or after a non-uniform discard",
                "take it before the branch, loop or `discard`",
            ),
            Self::Violation(Rule::UniformLookup) => (
                "a mipmap level {is} chosen in non-uniform control flow, or after a non-uniform discard",
                "sample before the branch, loop or `discard`, or use `textureLod` or `textureGrad`",
            ),
            Self::Violation(Rule::FirstOrderDerivative) => (
                "the operand of a derivative {is} computed from another derivative",
                "evaluate the function at neighboring points, and take differences",
            ),
            Self::Violation(Rule::TanhRange) => (
                "the operand of tanh {is} beyond ±44, where a GPU that builds it from exp gives NaN",
                "write `tanh(clamp(x, -10.0, 10.0))`",
            ),
            Self::Violation(Rule::IntegerRange) => (
                "an integer result {is} beyond 32 bits, and GLSL ES 1.00 does not wrap",
                "keep the operands smaller, or use GLSL ES 3.00",
            ),
            Self::Violation(Rule::EvaluationOrder) => (
                "a variable {is} written in one operand or argument and used in another, in no fixed order",
                "assign it in a statement of its own, or pass different variables",
            ),
            Self::Hash => (
                "this hash magnifies a GPU's allowed rounding error, so each may draw other noise",
                "read the noise from a texture, or hash integers",
            ),
            Self::UnsetRead => (
                "a variable is read before it has a value",
                "give it one where it is declared; an `out` parameter also starts with none",
            ),
            Self::UnsetOutput => (
                "an output is left without a value",
                "write each of its components on every path, and each variable that is copied to it",
            ),
        }
    }
}

/// What GLSL calls the operands of `op`, or of the functions that are made of it.
pub(crate) fn operand_names(op: Op) -> &'static [&'static str] {
    match op {
        Op::Atan2 => &["y", "x"],
        Op::Smoothstep => &["edge0", "edge1", "x"],
        Op::Clamp => &["x", "minVal", "maxVal"],
        Op::Half => &["x"],
        Op::ShiftLeft | Op::IntShiftRight | Op::UintShiftRight => &["count"],
        Op::Fetched => &["u", "v"],
        Op::CheckLevel => &["lod", "levels"],
        _ => &["x", "y", "z"][..op.arity()],
    }
}

/// The named operands that show `fault` of `op`, each with its type.
pub(crate) fn list_operands(
    op: Op,
    fault: Fault,
    operands: Operands,
) -> Vec<(&'static str, Type, Range<Scalar>)> {
    use Op::*;
    let scalar = match (op, fault) {
        (_, Fault::Violation(Rule::IndexBounds)) => return vec![("index", Type::Int, operands[1])],
        (_, Fault::Violation(Rule::TanhRange)) => return vec![("x", Type::Float, operands[1])],
        (Violates, _) => return Vec::new(),
        (UintDiv | UintRem | Uint16, _) => Type::Uint,
        (IntDiv | IntRem | Int16 | ShiftLeft | IntShiftRight | UintShiftRight, _) => Type::Int,
        _ => Type::Float,
    };
    operand_names(op).iter().zip(operands).map(|(&name, range)| (name, scalar, range)).collect()
}
