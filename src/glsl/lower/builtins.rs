//! Lowers the built-in functions. Those that are not one operation follow the formulas of the
//! specification, from which they also inherit their allowed error.

use std::f32::consts::{LN_2, LOG2_E, PI};

use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::builtins::Builtin::{self, *};
use crate::glsl::tree::Expr;
use crate::glsl::types::Scalar;
use crate::program::{Axis, Op, Value};

impl Lowering<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        written: &[Expr],
        operands: &[Values],
    ) -> Result<Values> {
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        let values = match builtin {
            Sample(lookup) => return self.sample(lookup, &written[0], operands),
            TextureSize => return self.texture_size(&written[0], operands),
            Compare(operator) => self.each_binary(operator, first, last),
            Reduce(op) => vec![self.reduce(op, first)],
            Pack(packing) => vec![self.pack(packing, first)],
            Unpack(packing) => self.unpack(packing, first[0]),
            Length => vec![self.builder.length(first)],
            Distance => {
                let difference = self.builder.componentwise(Op::Sub, &[first, last]);
                vec![self.builder.length(&difference)]
            }
            Dot => vec![self.builder.dot(first, last)],
            Normalize => self.builder.normalize(first),
            Cross => self.cross(first, last),
            FaceForward => self.face_forward(first, &operands[1], last),
            Reflect => self.reflect(first, last),
            Refract => self.refract(first, &operands[1], last[0]),
            OuterProduct => self.builder.matrix_product(first, last, 1),
            Transpose => {
                let rows = first.len() / written[0].ty.element().map_or(1, |(_, columns)| columns);
                (0..rows).flat_map(|row| first[row..].iter().step_by(rows).copied()).collect()
            }
            Determinant => vec![self.determinant(first)],
            Inverse => self.inverse(first),
            _ => {
                let length = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
                let component = |index: usize| {
                    let scalars: Vec<_> =
                        operands.iter().map(|all| all[index % all.len()]).collect();
                    self.component(builtin, &scalars)
                };
                (0..length).map(component).collect()
            }
        };
        Ok(values.into())
    }

    /// One component of a function that treats each alike.
    fn component(&mut self, builtin: Builtin, operands: &[Value]) -> Value {
        let x = operands[0];
        match builtin {
            Each(op) => self.builder.apply(op, operands),
            OnIntegers(op) => self.on_integers(op, operands),
            Choose => self.builder.select(operands[2], operands[1], x),
            Radians => self.with_float(x, Op::Mul, PI / 180.0),
            Degrees => self.with_float(x, Op::Mul, 180.0 / PI),
            Tan => {
                let (sine, cosine) = (self.apply(Op::Sin, [x]), self.apply(Op::Cos, [x]));
                self.apply(Op::Div, [sine, cosine])
            }
            Atan => self.with_float(x, Op::Atan2, 1.0),
            Exp => self.exp(x),
            Log => self.log(x),
            Sinh => self.half_exponentials(Op::Sub, x),
            Cosh => self.half_exponentials(Op::Add, x),
            Tanh => self.tanh(x),
            Asinh => {
                let (sign, size) = (self.apply(Op::Sign, [x]), self.apply(Op::Abs, [x]));
                let positive = self.area(size, 1.0);
                self.apply(Op::Mul, [sign, positive])
            }
            Acosh => self.area(x, -1.0),
            Atanh => {
                let one = self.builder.float(1.0);
                let (above, below) = (self.apply(Op::Add, [one, x]), self.apply(Op::Sub, [one, x]));
                let ratio = self.apply(Op::Div, [above, below]);
                let logarithm = self.log(ratio);
                self.with_float(logarithm, Op::Mul, 0.5)
            }
            FloatBitsToUint => {
                let bits = self.apply(Op::FloatBits, [x]);
                self.convert(bits, Scalar::Uint)
            }
            Derivative(axis) => self.emit_derivative(axis, x),
            Fwidth => {
                let slopes = [Axis::X, Axis::Y].map(|axis| self.emit_derivative(axis, x));
                let sizes = slopes.map(|slope| self.apply(Op::Abs, [slope]));
                self.apply(Op::Add, sizes)
            }
            other => unreachable!("{other:?} does not work component by component"),
        }
    }

    pub(super) fn with_float(&mut self, value: Value, op: Op, constant: f32) -> Value {
        let constant = self.builder.float(constant);
        self.apply(op, [value, constant])
    }

    fn exp(&mut self, x: Value) -> Value {
        let exponent = self.with_float(x, Op::Mul, LOG2_E);
        self.apply(Op::Exp2, [exponent])
    }

    fn log(&mut self, x: Value) -> Value {
        let binary = self.apply(Op::Log2, [x]);
        self.with_float(binary, Op::Mul, LN_2)
    }

    /// (eˣ ± e⁻ˣ) / 2
    fn half_exponentials(&mut self, sign: Op, x: Value) -> Value {
        let powers = [x, self.apply(Op::Neg, [x])].map(|exponent| self.exp(exponent));
        let both = self.apply(sign, powers);
        self.with_float(both, Op::Mul, 0.5)
    }

    fn tanh(&mut self, x: Value) -> Value {
        // Beyond this the result is ±1 to the last bit, while the power would overflow.
        let [low, high] = [-10.0, 10.0].map(|limit| self.builder.float(limit));
        let limited = self.apply(Op::Clamp, [x, low, high]);
        let doubled = self.with_float(limited, Op::Mul, 2.0);
        let power = self.exp(doubled);
        let terms = [Op::Sub, Op::Add].map(|op| self.with_float(power, op, 1.0));
        let result = self.apply(Op::Div, terms);
        self.check_tanh_range(x, result)
    }

    /// log(x + √(x² + offset))
    fn area(&mut self, x: Value, offset: f32) -> Value {
        let square = self.apply(Op::Mul, [x, x]);
        let shifted = self.with_float(square, Op::Add, offset);
        let root = self.apply(Op::Sqrt, [shifted]);
        let sum = self.apply(Op::Add, [x, root]);
        self.log(sum)
    }
}
