//! Rewrites a program to compute as a phone does, with each operand and result of a `mediump` or
//! `lowp` operation cut to 16 bits. docs/lint.md gives the source of each allowed error.

use std::iter::once;

use super::ir::{Carried, Expression, Known, Loop, Node, Sample, Statement};
use super::{Op, Origin, Precision, Program, Rule, Step, Type, Value, Variable, built_in};
use crate::math::half;
use crate::math::lanes::Scalar;
use crate::math::range::Range;

/// Which floats are rounded to fp16.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum PrecisionMode {
    /// None, as on a desktop GPU.
    #[default]
    Highp,
    /// Those that are mediump or lowp, as on a phone.
    Declared,
    /// Those, and every float of a fragment shader whose default is highp.
    Mediump,
}

impl PrecisionMode {
    /// Each mode, with the word that users write for it.
    pub const NAMES: [(&str, Self); 3] =
        [("highp", Self::Highp), ("declared", Self::Declared), ("mediump", Self::Mediump)];
}

/// Both stages of a shader in fp16. With `is_forced`, the fragment stage has no `highp` left.
pub(super) fn halved(vertex: &Program, fragment: &Program, is_forced: bool) -> [Program; 2] {
    let is_medium =
        |value: &Value| is_forced || fragment.origin(*value).precision < Precision::High;
    // A varying is stored as a half at each corner, before it is interpolated.
    let is_stored = |name: &str| {
        fragment.inputs.iter().any(|input| input.name == name && input.values.iter().any(is_medium))
    };
    let is_color = |name: &str| {
        name == built_in::FRAG_COLOR && (is_forced || fragment.float_precision < Precision::High)
    };
    [Halver::run(vertex, false, is_stored), Halver::run(fragment, is_forced, is_color)]
}

struct Halver {
    is_forced: bool,
    nodes: Vec<Node>,
    /// For each new value, whether it is certain to be a half already.
    is_half: Vec<bool>,
    /// For each old value, the new one that its readers see, and the statements that compute that.
    renamed: Vec<Value>,
    work: Vec<Vec<Statement>>,
    pending: Vec<Statement>,
    origin: Origin,
}

impl Halver {
    fn run(old: &Program, is_forced: bool, is_half_output: impl Fn(&str) -> bool) -> Program {
        let (nodes, is_half, renamed, work, pending, origin) = Default::default();
        let mut halver = Self { is_forced, nodes, is_half, renamed, work, pending, origin };
        // The rasterizer writes inputs before the first statement, so they are rounded there.
        let mut body = Vec::new();
        for node in &old.nodes {
            halver.node(node);
            if matches!(node.expression, Expression::Input { .. }) {
                body.append(&mut halver.pending);
            }
            halver.work.push(std::mem::take(&mut halver.pending));
        }
        body.extend(halver.block(&old.body));
        let mut outputs = halver.variables(&old.outputs);
        for output in outputs.iter_mut().filter(|output| is_half_output(&output.name)) {
            output.values.iter_mut().for_each(|value| *value = halver.rounded(*value));
        }
        body.append(&mut halver.pending);

        let step = |step: &Step| Step {
            values: halver.all(&step.values),
            conditions: halver.all(&step.conditions),
            ..step.clone()
        };
        Program {
            inputs: halver.variables(&old.inputs),
            uniforms: halver.variables(&old.uniforms),
            discard: old.discard.map(|value| halver.get(value)),
            steps: old.steps.iter().map(step).collect(),
            textures: old.textures.clone(),
            swapped: Vec::new(),
            sources: old.sources.clone(),
            float_precision: old.float_precision,
            checks_zeroed_variables: old.checks_zeroed_variables,
            nodes: halver.nodes,
            outputs,
            body,
        }
    }

    fn get(&self, old: Value) -> Value {
        self.renamed[old.index()]
    }

    fn all(&self, old: &[Value]) -> Vec<Value> {
        old.iter().map(|&value| self.get(value)).collect()
    }

    fn variables(&self, old: &[Variable]) -> Vec<Variable> {
        old.iter().map(|old| Variable { values: self.all(&old.values), ..old.clone() }).collect()
    }

    fn block(&self, statements: &[Statement]) -> Vec<Statement> {
        let mut block = Vec::new();
        for statement in statements {
            match statement {
                Statement::Compute(value) | Statement::Hoisted(value) => {
                    block.extend_from_slice(&self.work[value.index()]);
                }
                Statement::Guard(condition, body) => {
                    block.push(Statement::Guard(self.get(*condition), self.block(body)));
                }
                Statement::Loop(Loop { carried, body, span }) => {
                    let carried = carried.iter().map(|old| Carried {
                        value: self.get(old.value),
                        initial: self.get(old.initial),
                        next: self.get(old.next),
                    });
                    let (carried, body) = (carried.collect(), self.block(body));
                    block.push(Statement::Loop(Loop { carried, body, span: *span }));
                }
                Statement::Name(_) => block.push(statement.clone()),
                Statement::Tap(_) => unreachable!("a program is tapped last of all"),
            }
        }
        block
    }

    fn node(&mut self, node: &Node) {
        self.origin = node.origin;
        // Compilers fold literals at full precision, but not the counter of a loop that we unrolled.
        let is_medium =
            node.origin.precision < Precision::High || (self.is_forced && node.known.is_none());
        let expression = match &node.expression {
            &Expression::Apply(op, operands) if is_medium && !only_moves(op) => {
                let operands = self.all(&operands[..op.arity()]);
                // The high bits of a mask such as `~7u` do not reach the result.
                let is_masking = op == Op::BitAnd;
                let operands: Vec<_> = operands
                    .into_iter()
                    .map(|x| if is_masking { x } else { self.rounded(x) })
                    .collect();
                let result = self.operation(op, &operands, node.scalar);
                return self.renamed.push(result);
            }
            &Expression::Apply(op, operands) => {
                Expression::Apply(op, operands.map(|x| self.get(x)))
            }
            &Expression::Derivative(axis, x) if is_medium => {
                Expression::Derivative(axis, self.rounded(self.get(x)))
            }
            &Expression::Derivative(axis, x) => Expression::Derivative(axis, self.get(x)),
            Expression::Pick(index, items) => {
                Expression::Pick(self.get(*index), self.all(items).into())
            }
            Expression::Sample(sample) => return self.sample(sample, is_medium),
            Expression::Channel(_) => return,
            leaf => leaf.clone(),
        };
        let has_own_precision = matches!(
            expression,
            Expression::Input { .. } | Expression::Uniform { .. } | Expression::Derivative(..)
        );
        let value = self.push(expression, node.scalar, node.known);
        let value = if is_medium && has_own_precision { self.rounded(value) } else { value };
        self.renamed.push(value);
    }

    /// A sampler's precision is that of its result. It says nothing of the coordinates.
    fn sample(&mut self, &Sample { texture, uv, detail, options }: &Sample, is_medium: bool) {
        let (uv, detail) = (uv.map(|x| self.get(x)), detail.map(|x| self.get(x)));
        let sample = Expression::Sample(Box::new(Sample { texture, uv, detail, options }));
        let red = self.push(sample, Type::Float, None);
        let others = [(); 3].map(|()| self.push(Expression::Channel(red), Type::Float, None));
        for channel in once(red).chain(others) {
            let channel = if is_medium { self.rounded(channel) } else { channel };
            self.renamed.push(channel);
        }
    }

    /// `op` of operands that are halves, with the error that it is allowed in fp16.
    fn operation(&mut self, op: Op, operands: &[Value], scalar: Type) -> Value {
        use Op::*;
        if op == Normalize {
            // Its own range rule knows nothing of how the sum and the scale were rounded.
            return self.operation(Mul, &operands[..2], scalar);
        }
        if let (Mod, &[x, period]) = (op, operands) {
            let quotient = self.operation(Div, operands, scalar);
            let whole = self.operation(Floor, &[quotient], scalar);
            let multiple = self.operation(Mul, &[period, whole], scalar);
            return self.operation(Sub, &[x, multiple], scalar);
        }
        let result = self.push(Expression::applying(op, operands), scalar, None);
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let errors = match op {
            Not => return result,
            ShiftLeft | IntShiftRight | UintShiftRight
                if self.origin.precision < Precision::High =>
            {
                let checked = self.check_shift_count(first, result, scalar);
                return self.rounded(checked);
            }
            _ if scalar != Type::Float => return self.rounded(result),
            Narrow | Neg | Abs | Sign | Floor | Ceil | Trunc | Round | RoundEven | Min | Max
            | Clamp | Step => {
                self.is_half[result.index()] = true;
                return result;
            }
            Div => self.floats([2.5, 0.0]),
            InverseSqrt => self.floats([2.0, 0.0]),
            Sqrt => self.floats([4.5, 0.0]),
            Log2 => self.floats([3.0, 8.0]),
            Atan2 => self.floats([5.0, 0.0]),
            Asin | Acos => self.floats([5.0, 5.0]),
            Exp2 => [self.growing(2.0, 2.0, first), self.float(0.0)],
            Sin | Cos => [self.float(0.0), self.growing(8.0, 1.0, first)],
            Pow | PowByProducts => {
                let smallest = self.float(half::SMALLEST);
                let positive = self.apply(Max, &[first, smallest]);
                let logarithm = self.apply(Log2, &[positive]);
                let per_unit = self.growing(6.0, 5.0, logarithm);
                let by_exponent = self.apply(Mul, &[per_unit, last]);
                [self.growing(2.0, 1.0, by_exponent), self.float(0.0)]
            }
            Mix => {
                let [from, to] = [first, operands[1]].map(|end| self.apply(Abs, &[end]));
                let (ends, weight) = (self.apply(Add, &[from, to]), self.growing(0.0, 2.0, last));
                [self.float(0.0), self.apply(MulAdd, &[ends, weight, from])]
            }
            Smoothstep => {
                // Past its far edge, the result is exactly 1.
                let [zero, one, ulps] = self.floats([0.0, 1.0, 12.0]);
                let is_full = self.apply(Step, &[one, result]);
                [self.apply(MulSubFrom, &[is_full, ulps, ulps]), zero]
            }
            _ => return self.rounded(result),
        };
        let mut result = self.apply(Half, &[result, errors[0], errors[1]]);
        if matches!(op, Sin | Cos | Smoothstep) {
            let [low, high] = self.floats([-1.0, 1.0]);
            result = self.apply(Clamp, &[result, low, high]);
        }
        self.is_half[result.index()] = true;
        result
    }

    /// Returns `result`, which is undefined if `count` is not under the 16 bits that it shifts.
    fn check_shift_count(&mut self, count: Value, result: Value, scalar: Type) -> Value {
        let [max_count, rule] = [15, Rule::Int16ShiftCount as u32]
            .map(|bits| self.push(Expression::Constant(bits), Type::Int, None));
        let mut emit = |op, operands: &[Value], scalar| {
            self.push(Expression::applying(op, operands), scalar, None)
        };
        let is_too_large = emit(Op::IntLess, &[max_count, count], Type::Bool);
        let violation = emit(Op::Violates, &[rule, count, is_too_large], Type::Bool);
        emit(Op::UndefinedWordIf, &[violation, result], scalar)
    }

    /// `base + slope * abs(x)`
    fn growing(&mut self, base: f32, slope: f32, x: Value) -> Value {
        let (size, [base, slope]) = (self.apply(Op::Abs, &[x]), self.floats([base, slope]));
        self.apply(Op::MulAdd, &[size, slope, base])
    }

    fn rounded(&mut self, value: Value) -> Value {
        if self.is_half[value.index()] {
            return value;
        }
        let scalar = self.nodes[value.index()].scalar;
        let op = match scalar {
            Type::Float => {
                let none = self.float(0.0);
                return self.apply(Op::Half, &[value, none, none]);
            }
            // Forcing `mediump` is about floats.
            _ if self.origin.precision == Precision::High => return value,
            Type::Uint => Op::Uint16,
            _ => Op::Int16,
        };
        self.push(Expression::applying(op, &[value]), scalar, None)
    }

    fn float(&mut self, number: f32) -> Value {
        let exact = Range::point(Scalar(number));
        let known = Some(Known { exact, allowed: exact, is_certain: true });
        self.push(Expression::Constant(number.to_bits()), Type::Float, known)
    }

    fn floats<const N: usize>(&mut self, numbers: [f32; N]) -> [Value; N] {
        numbers.map(|number| self.float(number))
    }

    fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.push(Expression::applying(op, operands), Type::Float, None)
    }

    fn push(&mut self, expression: Expression, scalar: Type, known: Option<Known>) -> Value {
        let value = Value(self.nodes.len() as u32);
        let is_uniform = expression.is_uniform(|operand| self.nodes[operand.index()].is_uniform);
        match expression {
            Expression::Apply(..) | Expression::Pick(..) if is_uniform => {
                self.pending.push(Statement::Hoisted(value));
            }
            _ if is_uniform || !expression.has_statement() => {}
            _ => self.pending.push(Statement::Compute(value)),
        }
        self.is_half.push(match expression {
            _ if scalar == Type::Bool => true,
            Expression::Constant(bits) if scalar != Type::Float => !scalar.overflows_16_bits(bits),
            Expression::Constant(bits) => {
                let number = f32::from_bits(bits);
                // A device may flush a subnormal half to zero.
                let is_subnormal = number != 0.0 && number.abs() < half::SMALLEST_NORMAL;
                half::round(Scalar(number)).0 == number && !is_subnormal
            }
            Expression::Apply(op, _) => op.is_16_bit_conversion(),
            _ => false,
        });
        self.nodes.push(Node { expression, scalar, is_uniform, known, origin: self.origin });
        value
    }
}

/// Whether the operation passes bits on, and so has no precision of its own.
fn only_moves(op: Op) -> bool {
    use Op::*;
    matches!(op, Unset | Zeroed | Select | SelectWord | FloatBits | BitsToFloat)
        || (op.is_pass_through() && op != Narrow)
}
