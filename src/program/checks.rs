//! Checks: operations that mark a result as undefined on ranges, and leave its exact value alone.
//!
//! The exact frame has no use for them, so a shader is linked once without them, and again with them
//! when an envelope is first drawn.

use std::borrow::Cow;

use super::ir::Expression;
use super::{Builder, Op, Program, Type, Value, optimize};
use crate::diagnostic::Span;

/// A rule of GLSL ES that is not about one operation's operands. See [`Op::Violates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    /// An index is within its array, vector or matrix. The subject is the index.
    IndexBounds,
    /// The limits of an integer `clamp` are in order.
    ClampLimits,
    /// A derivative is taken in uniform control flow, and before any non-uniform `discard`.
    UniformDerivative,
    /// The same for an implicit level of detail. The subject is the texture's index.
    UniformLookup,
    /// The operand of a derivative does not depend on another derivative.
    FirstOrderDerivative,
    /// The exponentials in the definition of `tanh` are finite. The subject is the operand.
    TanhRange,
    /// An integer operation of GLSL ES 1.00 does not overflow.
    IntegerRange,
    /// A result does not depend on an order of evaluation that is left open.
    EvaluationOrder,
    /// A `mediump` integer is shifted by under 16 bits. The subject is the count.
    Int16ShiftCount,
}

impl Rule {
    const ALL: [Self; 9] = [
        Self::IndexBounds,
        Self::ClampLimits,
        Self::UniformDerivative,
        Self::UniformLookup,
        Self::FirstOrderDerivative,
        Self::TanhRange,
        Self::IntegerRange,
        Self::EvaluationOrder,
        Self::Int16ShiftCount,
    ];

    /// The rule that the first operand of an [`Op::Violates`] names.
    pub fn from_bits(bits: u32) -> Self {
        Self::ALL[bits as usize]
    }
}

impl Builder {
    /// Returns `condition`, labelled as a violation of `rule` by `subject`.
    pub(crate) fn emit_violation(&mut self, rule: Rule, subject: Value, condition: Value) -> Value {
        let rule = self.int(rule as i32);
        self.apply(Op::Violates, &[rule, subject, condition])
    }

    /// Returns `value`, which may be anything on a GPU wherever `violation` is true.
    pub(crate) fn emit_undefined_if(&mut self, violation: Value, value: Value) -> Value {
        let op = match self.type_of(value) {
            Type::Float => Op::UndefinedIf,
            Type::Int | Type::Uint => Op::UndefinedWordIf,
            Type::Bool => Op::UndefinedBoolIf,
        };
        self.apply(op, &[violation, value])
    }
}

impl Op {
    pub(crate) fn is_check(self) -> bool {
        matches!(self, Self::UndefinedIf | Self::UndefinedWordIf | Self::UndefinedBoolIf)
    }
}

impl Program {
    /// The declarations of the variables whose value from the host's zeroing a result may depend on.
    pub(crate) fn find_zeroed_variables(&self) -> Vec<Span> {
        let outputs = self.outputs.iter().flat_map(|output| &output.values);
        let roots: Vec<_> = outputs.chain(&self.discard).copied().collect();
        let uses = optimize::count_uses(self, &roots);
        let live = self.nodes.iter().zip(uses).filter(|&(_, count)| count > 0);
        live.filter(|(node, _)| matches!(node.expression, Expression::Apply(Op::Zeroed, _)))
            .filter_map(|(node, _)| node.origin.span)
            .collect()
    }

    /// The same program, in which a zeroed variable is undefined on ranges, as on other hosts.
    pub(crate) fn with_zeroed_variables_checked(&self) -> Self {
        Self { checks_zeroed_variables: true, ..self.clone() }
    }

    pub(super) fn has_checks(&self) -> bool {
        let is_check =
            |expression| matches!(expression, &Expression::Apply(op, _) if op.is_check());
        self.checks_zeroed_variables || self.nodes.iter().any(|node| is_check(&node.expression))
    }

    /// The program to run: readers skip each operation that has no effect. Values keep their numbers.
    pub(super) fn bypass_markers(&self, keeps_checks: bool) -> Cow<'_, Self> {
        let get_source = |value: Value| match self.node(value).expression {
            Expression::Apply(op, operands) => {
                let is_bypassed = match op {
                    Op::Narrow => true,
                    Op::Zeroed => !(keeps_checks && self.checks_zeroed_variables),
                    _ => op.is_check() && !keeps_checks,
                };
                is_bypassed.then(|| operands[op.arity() - 1])
            }
            _ => None,
        };
        if self.values().all(|value| get_source(value).is_none()) {
            return Cow::Borrowed(self);
        }
        let (mut program, mut sources) = (self.clone(), Vec::from_iter(self.values()));
        for value in self.values() {
            if let Some(source) = get_source(value) {
                sources[value.index()] = sources[source.index()];
            }
        }
        for (value, node) in self.values().zip(&mut program.nodes) {
            if sources[value.index()] != value {
                // Outputs, conditions and loop variables still name the marker.
                node.expression = Expression::applying(Op::Copy, &[value]);
            }
            node.expression.replace_operands(|operand| sources[operand.index()]);
        }
        Cow::Owned(program)
    }
}
