//! Constant folding, and the algebraic rewrites that change no bit of a result.

use super::Builder;
use crate::math::half;
use crate::math::lanes::Lanes;
use crate::program::ir::{Expression, Known};
use crate::program::{Evaluator, Exact, Op, Precision, Ranges, Type, Value};

impl Builder {
    /// The result of `op`, if its operands depend on constants alone.
    pub(super) fn fold(&self, op: Op, operands: [Value; 3], scalar: Type) -> Option<Known> {
        let [a, b, c] = operands.map(|operand| self.program.node(operand).known);
        let operands = [a?, b?, c?];
        let exact = Exact.evaluate(op, operands.map(|known| known.exact));
        let allowed = Ranges::default().evaluate(op, operands.map(|known| known.allowed));
        // A comparison of values that round, such as `0.1 + 0.2 < 1.0`, can still be certain.
        let hides_no_error = scalar == Type::Bool || operands.iter().all(|known| known.is_certain);
        Some(Known { exact, allowed, is_certain: hides_no_error && allowed.is_point().any() })
    }

    pub(super) fn simplify(&mut self, op: Op, [a, b, c]: [Value; 3]) -> Option<Value> {
        const ONE: u32 = 1.0_f32.to_bits();
        const TRUE: u32 = u32::MAX;
        let is_select = matches!(op, Op::Select | Op::SelectWord);
        Some(match (op, self.literal(a), self.literal(b)) {
            (_, Some(condition), _) if is_select => {
                if condition == 0 {
                    c
                } else {
                    b
                }
            }
            (Op::Violates, ..) if self.literal(c) == Some(0) => c,
            (_, Some(0), _) if op.is_check() => b,
            _ if is_select && b == c => b,
            _ if is_select => return self.simplify_select(a, b, c),
            (Op::Mul | Op::Div, _, Some(ONE)) | (Op::Sub | Op::IntAdd | Op::IntSub, _, Some(0)) => {
                a
            }
            (Op::Mul, Some(ONE), _) | (Op::IntAdd, Some(0), _) => b,
            (Op::And, Some(0), _)
            | (Op::And, _, Some(TRUE))
            | (Op::Or, Some(TRUE), _)
            | (Op::Or, _, Some(0)) => a,
            (Op::And, _, Some(0))
            | (Op::And, Some(TRUE), _)
            | (Op::Or, _, Some(TRUE))
            | (Op::Or, Some(0), _) => b,
            (Op::And | Op::Or, ..) if a == b => a,
            (Op::Mul, ..) if a == b => self.apply(Op::Square, &[a]),
            (Op::Add | Op::Mul | Op::And | Op::Or, ..) if b < a => {
                let first_new = self.size();
                let sorted = self.apply(op, &[b, a]);
                self.program.swapped.extend((sorted.index() >= first_new).then_some(sorted));
                sorted
            }
            (Op::Not | Op::Neg, ..) => match self.program.node(a).expression {
                Expression::Apply(inner, [original, ..]) if inner == op => original,
                _ => return None,
            },
            (Op::Div, _, Some(divisor))
                if has_exact_reciprocal(f32::from_bits(divisor), self.origin.precision) =>
            {
                let reciprocal = self.float(1.0 / f32::from_bits(divisor));
                self.apply(Op::Mul, &[a, reciprocal])
            }
            (Op::Pow, ..) if self.program.node(b).known.is_some_and(is_small_and_whole) => {
                self.apply(Op::PowByProducts, &[a, b])
            }
            _ => return None,
        })
    }

    /// Branches on flags leave selects that are plain logic, or whose condition is negated.
    fn simplify_select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        let flag = |value| self.literal(value).filter(|_| self.type_of(value) == Type::Bool);
        Some(match (flag(yes), flag(no), &self.program.node(condition).expression) {
            (Some(0), Some(_), _) => self.apply(Op::Not, &[condition]),
            (_, Some(0), _) => self.apply(Op::And, &[condition, yes]),
            (Some(1..), ..) => self.apply(Op::Or, &[condition, no]),
            (.., &Expression::Apply(Op::Not, [opposite, ..])) => self.select(opposite, no, yes),
            _ => return None,
        })
    }
}

fn is_small_and_whole(exponent: Known) -> bool {
    exponent.is_certain && [1.0, 2.0, 3.0, 4.0].contains(&exponent.exact.low.0)
}

/// Whether `x` is a power of two that, like its reciprocal, is a normal number at `precision`.
fn has_exact_reciprocal(x: f32, precision: Precision) -> bool {
    let smallest =
        if precision == Precision::High { f32::MIN_POSITIVE } else { half::SMALLEST_NORMAL };
    x.to_bits() << 9 == 0 && x.abs() >= smallest && (1.0 / x).abs() >= smallest
}
