//! Chooses the Program's operation for each operator and conversion, by the type of its operands.

use super::{Lowering, Values};
use crate::glsl::operator::{Binary, Unary};
use crate::glsl::tree::Expr;
use crate::glsl::types::Scalar::{self, Bool, Float, Int, Uint};
use crate::glsl::types::Type;
use crate::program::{Op, Value};

impl Lowering<'_> {
    /// A constant of the same type as `like`.
    pub(super) fn number_like(&mut self, like: Value, number: f64) -> Value {
        let scalar = self.builder.type_of(like);
        self.builder.constant(scalar, scalar.encode(number))
    }

    pub(super) fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let op = match (self.builder.type_of(value), to) {
            (Float, Float) | (Int, Int) | (Uint, Uint) | (Bool, Bool) => return value,
            (Bool, _) => {
                let [one, zero] =
                    [1.0, 0.0].map(|number| self.builder.constant(to, to.encode(number)));
                return self.builder.select(value, one, zero);
            }
            (_, Bool) => {
                let zero = self.number_like(value, 0.0);
                return self.scalar_binary(Binary::NotEqual, value, zero);
            }
            (Float, Int) => Op::FloatToInt,
            (Float, Uint) => Op::FloatToUint,
            (Int, Float) => Op::IntToFloat,
            (Uint, Float) => Op::UintToFloat,
            (Uint, Int) => Op::AsInt,
            (Int, Uint) => Op::AsUint,
        };
        self.apply(op, [value])
    }

    pub(super) fn unary(&mut self, operator: Unary, value: Value) -> Value {
        match operator {
            Unary::Plus => value,
            Unary::Not | Unary::Complement => self.apply(Op::Not, [value]),
            Unary::Negate if self.builder.type_of(value) == Float => self.apply(Op::Neg, [value]),
            Unary::Negate => {
                let zero = self.number_like(value, 0.0);
                self.apply(Op::IntSub, [zero, value])
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Binary,
        written: &[Expr; 2],
        left: &[Value],
        right: &[Value],
    ) -> Values {
        match (operator, &written[0].ty, &written[1].ty) {
            (
                Binary::Multiply,
                &Type::Matrix { columns: inner, .. },
                Type::Vector(_, 2..) | Type::Matrix { .. },
            )
            | (Binary::Multiply, &Type::Vector(_, inner @ 2..), Type::Matrix { .. }) => {
                self.builder.matrix_product(left, right, inner).into()
            }
            (Binary::Equal | Binary::NotEqual, ..) => {
                let each = self.each_binary(operator, left, right);
                [self.reduce(if operator == Binary::Equal { Op::And } else { Op::Or }, &each)]
                    .into()
            }
            _ => self.each_binary(operator, left, right).into(),
        }
    }

    /// Component by component. A scalar on either side serves for all.
    pub(super) fn each_binary(
        &mut self,
        operator: Binary,
        left: &[Value],
        right: &[Value],
    ) -> Vec<Value> {
        let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
        pairs.map(|(&a, &b)| self.scalar_binary(operator, a, b)).collect()
    }

    pub(super) fn reduce(&mut self, op: Op, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |all, &one| self.apply(op, [all, one]))
    }

    pub(super) fn scalar_binary(&mut self, operator: Binary, a: Value, b: Value) -> Value {
        use Binary::*;
        let op = match (operator, self.builder.type_of(a)) {
            (Greater, _) => return self.scalar_binary(Less, b, a),
            (GreaterEqual, _) => return self.scalar_binary(LessEqual, b, a),
            (NotEqual | Xor, _) => return self.negated(Equal, a, b),
            (LessEqual, Float) => Op::LessEqual,
            (LessEqual, _) => return self.negated(Less, b, a),
            (ShiftLeft, _) => return self.apply(Op::ShiftLeft, [b, a]),
            (ShiftRight, Int) => return self.apply(Op::IntShiftRight, [b, a]),
            (ShiftRight, _) => return self.apply(Op::UintShiftRight, [b, a]),
            (Less, Float) => Op::Less,
            (Less, Int) => Op::IntLess,
            (Less, _) => Op::UintLess,
            (Equal, Float) => Op::Equal,
            (Equal, _) => Op::IntEqual,
            (Add, Float) => Op::Add,
            (Add, _) => Op::IntAdd,
            (Subtract, Float) => Op::Sub,
            (Subtract, _) => Op::IntSub,
            (Multiply, Float) => Op::Mul,
            (Multiply, _) => Op::IntMul,
            (Divide, Float) => Op::Div,
            (Divide, Int) => Op::IntDiv,
            (Divide, _) => Op::UintDiv,
            (Remainder, Int) => Op::IntRem,
            (Remainder, _) => Op::UintRem,
            (And, _) => Op::And,
            (Or, _) => Op::Or,
            (BitAnd, _) => Op::BitAnd,
            (BitOr, _) => Op::BitOr,
            (BitXor, _) => Op::BitXor,
        };
        let result = self.apply(op, [a, b]);
        self.check_integer_range(op, [a, b], result)
    }

    fn negated(&mut self, operator: Binary, a: Value, b: Value) -> Value {
        let holds = self.scalar_binary(operator, a, b);
        self.apply(Op::Not, [holds])
    }

    /// `abs`, `sign`, `min`, `max` or `clamp` of integers.
    pub(super) fn on_integers(&mut self, op: Op, operands: &[Value]) -> Value {
        let x = operands[0];
        match op {
            Op::Abs => {
                let opposite = self.unary(Unary::Negate, x);
                self.on_integers(Op::Max, &[x, opposite])
            }
            Op::Sign => {
                let (low, high) = (self.builder.int(-1), self.builder.int(1));
                self.on_integers(Op::Clamp, &[x, low, high])
            }
            Op::Clamp => {
                let raised = self.on_integers(Op::Max, &operands[..2]);
                let result = self.on_integers(Op::Min, &[raised, operands[2]]);
                self.check_clamp_limits([operands[1], operands[2]], result)
            }
            _ => {
                let order = if op == Op::Min { Binary::Less } else { Binary::Greater };
                let is_first = self.scalar_binary(order, x, operands[1]);
                self.builder.select(is_first, x, operands[1])
            }
        }
    }
}
