//! Marks the results that GLSL ES leaves undefined for a reason other than one operation's operands.

use std::collections::HashSet;

use super::branches::Slot;
use super::{Lowering, Values};
use crate::glsl::operator::Binary;
use crate::glsl::tree::{Direction, Expr, ExprKind};
use crate::glsl::types::{Precision, Scalar};
use crate::glsl::version::Version;
use crate::program::{Axis, Op, Rule, Value};

/// `exp(2x)` overflows from here on, and a quotient of two infinities is NaN.
const MAX_TANH_OPERAND: f32 = 44.36;

impl Lowering<'_> {
    /// Returns `values`, which are undefined where the condition from `emit_condition` is true.
    fn check_rule(
        &mut self,
        rule: Rule,
        subject: Value,
        values: &[Value],
        emit_condition: impl FnOnce(&mut Self) -> Value,
    ) -> Values {
        let (size, origin) = (self.builder.size(), self.builder.origin);
        self.builder.origin.precision = Precision::High;
        let condition = emit_condition(self);
        let violation = self.builder.emit_violation(rule, subject, condition);
        let checked = values.iter().map(|&value| self.builder.emit_undefined_if(violation, value));
        let checked = checked.collect();
        self.builder.origin = origin;
        self.marker_count += self.builder.size() - size;
        checked
    }

    /// `values` were read or written through the signed `index`, among `length` elements.
    pub(super) fn check_index(&mut self, index: Value, length: usize, values: Values) -> Values {
        if self.builder.literal(index).is_some_and(|bits| (bits as usize) < length) {
            return values;
        }
        self.check_rule(Rule::IndexBounds, index, &values, |lowering| {
            let [first, last] = [0, length as i32 - 1].map(|bound| lowering.builder.int(bound));
            let is_below = lowering.apply(Op::IntLess, [index, first]);
            let is_above = lowering.apply(Op::IntLess, [last, index]);
            lowering.apply(Op::Or, [is_below, is_above])
        })
    }

    pub(super) fn check_clamp_limits(&mut self, [low, high]: [Value; 2], result: Value) -> Value {
        let are_crossed = |lowering: &mut Self| lowering.scalar_binary(Binary::Less, high, low);
        self.check_rule(Rule::ClampLimits, low, &[result], are_crossed)[0]
    }

    pub(super) fn check_tanh_range(&mut self, x: Value, result: Value) -> Value {
        self.check_rule(Rule::TanhRange, x, &[result], |lowering| {
            let (limit, magnitude) =
                (lowering.builder.float(MAX_TANH_OPERAND), lowering.apply(Op::Abs, [x]));
            lowering.apply(Op::Less, [limit, magnitude])
        })[0]
    }

    /// Integers wrap in GLSL ES 3.00. In 1.00 they may be floats, and overflow is undefined.
    pub(super) fn check_integer_range(
        &mut self,
        op: Op,
        operands: [Value; 2],
        result: Value,
    ) -> Value {
        let float_op = match (self.unit.dialect.version, op) {
            (Version::Es100, Op::IntAdd) => Op::Add,
            (Version::Es100, Op::IntSub) => Op::Sub,
            (Version::Es100, Op::IntMul) => Op::Mul,
            _ => return result,
        };
        if self.builder.literal(result).is_some() {
            return result;
        }
        self.check_rule(Rule::IntegerRange, operands[0], &[result], |lowering| {
            let floats = operands.map(|operand| lowering.convert(operand, Scalar::Float));
            let unwrapped = lowering.apply(float_op, floats);
            let magnitude = lowering.apply(Op::Abs, [unwrapped]);
            let limit = lowering.builder.float(i32::MAX as f32);
            lowering.apply(Op::Less, [limit, magnitude])
        })[0]
    }

    /// `dFdx` or `dFdy` of `value`.
    pub(super) fn emit_derivative(&mut self, axis: Axis, value: Value) -> Value {
        let result = self.builder.derivative(axis, value);
        if self.builder.is_uniform(value) {
            return result;
        }
        if self.builder.depends_on_derivative(value) {
            let emit_true = |lowering: &mut Self| lowering.builder.bool(true);
            return self.check_rule(Rule::FirstOrderDerivative, value, &[result], emit_true)[0];
        }
        self.check_rule(Rule::UniformDerivative, value, &[result], Self::emit_divergence)[0]
    }

    /// Returns `bias`. Where it is undefined, a lookup in `texture` may read any mipmap.
    pub(super) fn check_implicit_level(&mut self, texture: usize, bias: Value) -> Value {
        let texture = self.builder.int(texture as i32);
        self.check_rule(Rule::UniformLookup, texture, &[bias], Self::emit_divergence)[0]
    }

    /// True where another pixel of the quad does not reach the current statement.
    fn emit_divergence(&mut self) -> Value {
        let discarded = self.flag(Slot::Discarded);
        let conditions = [&self.path[..], &[self.builder.apply(Op::Not, &[discarded])]].concat();
        self.work += conditions.len();
        let is_active = self.reduce(Op::And, &conditions);
        if self.builder.is_uniform(is_active) {
            return self.builder.bool(false);
        }
        let activity = self.convert(is_active, Scalar::Float);
        let [along_x, along_y] = [Axis::X, Axis::Y].map(|axis| {
            let slope = self.builder.derivative(axis, activity);
            self.apply(Op::Abs, [slope])
        });
        let (zero, max_slope) = (self.builder.float(0.0), self.apply(Op::Max, [along_x, along_y]));
        self.apply(Op::Less, [zero, max_slope])
    }

    /// `values` depend on an order of evaluation that is left open, where `condition` is true.
    pub(super) fn check_order(&mut self, condition: Value, values: &[Value]) -> Values {
        self.check_rule(Rule::EvaluationOrder, condition, values, |_| condition)
    }

    /// GLSL ES 1.00 may evaluate either operand of an operator first.
    pub(super) fn check_operand_order(&mut self, operands: &[Expr; 2], result: Values) -> Values {
        if self.unit.dialect.version != Version::Es100 {
            return result;
        }
        let has_conflict = |[writer, reader]: [&Expr; 2]| {
            let mut written = Vec::new();
            self.collect_written_variables(writer, &mut written);
            !written.is_empty() && references_any_scalar(reader, &written)
        };
        let [left, right] = operands;
        let is_ambiguous = has_conflict([left, right]) || has_conflict([right, left]);
        let condition = self.builder.bool(is_ambiguous);
        if is_ambiguous { self.check_order(condition, &result) } else { result }
    }

    fn collect_written_variables<'e>(&self, expression: &'e Expr, written: &mut Vec<&'e Expr>) {
        match &expression.kind {
            ExprKind::Assign { operands, .. } => written.push(&operands[0]),
            ExprKind::Call(id, arguments) => {
                let pairs = arguments.iter().zip(&self.unit.function(*id).parameters);
                let outputs = pairs.filter(|(_, parameter)| parameter.direction != Direction::In);
                written.extend(outputs.map(|(argument, _)| argument));
            }
            _ => {}
        }
        for operand in expression.kind.operands() {
            self.collect_written_variables(operand, written);
        }
    }

    /// `values` of precision `source`, as a variable of precision `target` holds them.
    pub(super) fn narrow_values(
        &mut self,
        values: Values,
        source: Option<Precision>,
        target: Option<Precision>,
    ) -> Values {
        let Some(target) = target.filter(|&target| target < Precision::High) else { return values };
        // With no precision of its own, it is made of literals.
        if source.is_some_and(|source| source < Precision::High) {
            return values;
        }
        let (size, origin) = (self.builder.size(), self.builder.origin);
        self.builder.origin.precision = target;
        let mut narrow = |value| match source.is_some() || self.builder.known(value).is_some() {
            true => self.apply(Op::Narrow, [value]),
            false => value,
        };
        let narrowed = values.iter().map(|&value| narrow(value)).collect();
        self.builder.origin = origin;
        self.marker_count += self.builder.size() - size;
        narrowed
    }
}

/// Whether `expression` names a scalar of one of the l-values `targets`.
fn references_any_scalar(expression: &Expr, targets: &[&Expr]) -> bool {
    let Some(root) = expression.root_variable() else {
        return expression
            .kind
            .operands()
            .iter()
            .any(|operand| references_any_scalar(operand, targets));
    };
    let overlaps = |target: &&Expr| {
        target.root_variable() == Some(root) && {
            let offsets: HashSet<_> = list_scalar_offsets(target).into_iter().collect();
            list_scalar_offsets(expression).iter().any(|offset| offsets.contains(offset))
        }
    };
    targets.iter().any(overlaps)
        || matches!(&expression.kind, ExprKind::Index(operands) if references_any_scalar(&operands[1], targets))
}

/// The offsets in its variable of the scalars that an l-value may name.
fn list_scalar_offsets(target: &Expr) -> Vec<usize> {
    let width = target.ty.components();
    let Some(whole) = target.kind.operands().first() else { return (0..width).collect() };
    let offsets = list_scalar_offsets(whole);
    let start = match &target.kind {
        // After a dynamic index, the offsets are those of every element.
        _ if offsets.len() != whole.ty.components() => return offsets,
        ExprKind::Swizzle(_, picks) => return picks.iter().map(|&pick| offsets[pick]).collect(),
        ExprKind::Member(_, offset) => *offset,
        ExprKind::Index(operands) if let ExprKind::Literal(index) = operands[1].kind => {
            index as usize * width
        }
        _ => return offsets,
    };
    offsets[start..][..width].to_vec()
}
