//! Records a [`Program`], sharing repeated work and folding constants as it goes.
//!
//! No rewrite here changes a bit of any result, and none hides error from the envelope: a constant
//! expression that rounds, such as `1.0 / 3.0`, stays an expression, so that it gets a range.

mod simplify;

use std::collections::{HashMap, HashSet};

use super::ir::{Carried, Expression, Known, Loop, Node, Sample, Statement};
use super::{
    Axis, Detail, Interpolation, Op, Origin, Precision, Program, Step, Type, Value, Variable,
};
use crate::diagnostic::SourceMap;
use crate::math::half;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::texture::SampleOptions;

/// Up to this many items, a chain of selects is quicker than a lookup in each lane.
const LONGEST_SELECT_CHAIN: usize = 8;

/// Builds one stage of a shader. Both the Rust ports and the GLSL front end go through it.
///
/// It does not check types: operands must be what the [`Op`] reads.
#[derive(Debug, Default)]
pub struct Builder {
    program: Program,
    /// Expressions whose value is in scope.
    shared: HashMap<(Expression, Type, Precision), Value>,
    requests: usize,
    /// The values that are computed from a derivative.
    derivative_dependents: HashSet<Value>,
    /// Stamped on each new value.
    pub origin: Origin,
}

/// A guard whose body is being recorded.
#[must_use = "pass it to `Builder::end_guard`"]
pub struct OpenGuard {
    condition: Value,
    outer: Vec<Statement>,
}

/// A loop whose body is being recorded.
#[must_use = "pass it to `Builder::end_loop`"]
pub struct OpenLoop {
    /// True in the lanes that are on this pass of the loop.
    pub running: Value,
    /// Each variable as the pass begins. In a lane that has left, it holds rubbish.
    pub variables: Vec<Value>,
    enter: Value,
    initial: Vec<Value>,
    outer: Vec<Statement>,
    origin: Origin,
}

impl Builder {
    /// Adds to a finished program.
    pub(super) fn resume(program: Program) -> Self {
        Self { program, ..Self::default() }
    }

    /// The finished program, whose spans point into `sources`.
    pub fn finish(self, sources: SourceMap) -> Program {
        Program { sources, ..self.program }
    }

    /// How many values there are so far, for a front end that limits unrolling.
    pub fn size(&self) -> usize {
        self.program.nodes.len()
    }

    /// The type of `value`.
    pub fn type_of(&self, value: Value) -> Type {
        self.program.node(value).scalar
    }

    /// The bits of `value` in the exact frame, if it depends on constants alone.
    pub fn known(&self, value: Value) -> Option<u32> {
        self.program.node(value).known.map(|known| known.exact.low.bits())
    }

    /// Whether `value` is the same for every vertex or fragment of a draw.
    pub fn is_uniform(&self, value: Value) -> bool {
        self.program.node(value).is_uniform
    }

    pub(crate) fn depends_on_derivative(&self, value: Value) -> bool {
        self.derivative_dependents.contains(&value)
    }

    /// The bits of `value` if every GPU would agree on them.
    pub fn literal(&self, value: Value) -> Option<u32> {
        self.known(value)
            .filter(|_| matches!(self.program.node(value).expression, Expression::Constant(_)))
    }

    fn push(&mut self, expression: Expression, scalar: Type, known: Option<Known>) -> Value {
        let is_uniform = expression.is_uniform(|operand| self.is_uniform(operand));
        let value = Value(self.size() as u32);
        let is_dependent = match &expression {
            Expression::Derivative(..) => true,
            _ if self.derivative_dependents.is_empty() => false,
            Expression::Apply(op, [_, x, _]) if op.is_check() => {
                self.derivative_dependents.contains(x)
            }
            // Gradients only choose the mipmap level.
            Expression::Sample(sample) => {
                sample.uv.iter().any(|x| self.derivative_dependents.contains(x))
            }
            _ => expression.operands().any(|operand| self.derivative_dependents.contains(&operand)),
        };
        self.derivative_dependents.extend(is_dependent.then_some(value));
        if expression.has_statement() && !is_uniform {
            self.program.body.push(Statement::Compute(value));
        }
        self.program.nodes.push(Node {
            expression,
            scalar,
            is_uniform,
            known,
            origin: self.origin,
        });
        value
    }

    fn share(&mut self, expression: Expression, scalar: Type, known: Option<Known>) -> Value {
        let is_constant = matches!(expression, Expression::Constant(_));
        let key =
            (expression, scalar, if is_constant { Precision::High } else { self.origin.precision });
        let is_work = matches!(key.0, Expression::Apply(..) | Expression::Pick(..));
        let value = self.shared.get(&key).copied().unwrap_or_else(|| {
            let value = self.push(key.0.clone(), scalar, known);
            self.shared.insert(key, value);
            value
        });
        self.requests += usize::from(is_work);
        if is_work && self.is_uniform(value) {
            self.program.body.push(Statement::Hoisted(value));
        }
        value
    }

    /// How many operations have been asked for, shared or not.
    pub(crate) fn requests(&self) -> usize {
        self.requests
    }

    /// A constant with these bits.
    pub fn constant(&mut self, scalar: Type, bits: u32) -> Value {
        let exact = Range::point(Scalar::splat_bits(bits));
        let known = Known { exact, allowed: exact, is_certain: true };
        self.share(Expression::Constant(bits), scalar, Some(known))
    }

    /// A float constant.
    pub fn float(&mut self, value: f32) -> Value {
        self.constant(Type::Float, value.to_bits())
    }

    /// An integer constant.
    pub fn int(&mut self, value: i32) -> Value {
        self.constant(Type::Int, value as u32)
    }

    /// A boolean constant.
    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::Bool, Scalar::splat_mask(value).bits())
    }

    fn declare(
        &mut self,
        name: &str,
        scalar: Type,
        length: usize,
        component: impl Fn(usize) -> Expression,
    ) -> Variable {
        let values = (0..length).map(|index| self.push(component(index), scalar, None)).collect();
        Variable { name: name.to_owned(), scalar, values, interpolation: Interpolation::Smooth }
    }

    /// Declares an attribute or a varying of `length` components.
    pub fn input(
        &mut self,
        name: &str,
        scalar: Type,
        length: usize,
        interpolation: Interpolation,
    ) -> Vec<Value> {
        let variable = self.program.inputs.len();
        let input = self
            .declare(name, scalar, length, |component| Expression::Input { variable, component });
        self.program.inputs.push(Variable { interpolation, ..input.clone() });
        input.values
    }

    /// Declares a uniform of `length` components.
    pub fn uniform(&mut self, name: &str, scalar: Type, length: usize) -> Vec<Value> {
        let variable = self.program.uniforms.len();
        let uniform = self
            .declare(name, scalar, length, |component| Expression::Uniform { variable, component });
        self.program.uniforms.push(uniform.clone());
        uniform.values
    }

    /// Declares a texture, and gives the index to sample it by.
    pub fn texture(&mut self, name: &str) -> usize {
        self.program.textures.push(name.to_owned());
        self.program.textures.len() - 1
    }

    /// Declares an output: a varying, or one of [`built_in`](super::built_in).
    pub fn output(&mut self, name: &str, values: &[Value]) {
        let scalar = values.first().map_or(Type::Float, |&value| self.type_of(value));
        let (name, values) = (name.to_owned(), values.to_vec());
        self.program.outputs.push(Variable {
            name,
            scalar,
            values,
            interpolation: Interpolation::Smooth,
        });
    }

    /// Drops the fragments where `condition` is true. Call it outside any guard or loop.
    pub fn discard(&mut self, condition: Value) {
        let earlier = self.program.discard.unwrap_or(condition);
        let either = self.apply(Op::Or, &[earlier, condition]);
        self.program.discard = Some(either).filter(|&either| self.literal(either) != Some(0));
    }

    /// Records `values` as a step called `name`.
    pub fn name(&mut self, name: &str, values: &[Value]) {
        self.name_where(name, values, &[]);
    }

    /// Records a step that is taken only where all of `conditions` are true.
    pub fn name_where(&mut self, name: &str, values: &[Value], conditions: &[Value]) {
        self.program.body.push(Statement::Name(self.program.steps.len()));
        self.program.steps.push(Step {
            name: name.to_owned(),
            values: values.to_vec(),
            span: self.origin.span,
            conditions: conditions.to_vec(),
        });
    }

    /// The result of `op`.
    ///
    /// # Panics
    /// If the number of operands is not the operation's arity.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        assert_eq!(operands.len(), op.arity(), "operands of {op:?}");
        let scalar = op.result_type(self.type_of(operands[operands.len() - 1]));
        let operands: [Value; 3] =
            std::array::from_fn(|index| *operands.get(index).unwrap_or(&operands[0]));
        let known = self.fold(op, operands, scalar);
        let rounds_in_fp16 = known.is_some_and(|known| {
            let is_rounded = |known: Known| half::round(known.exact.low).0 != known.exact.low.0;
            let floats = operands.iter().filter(|&&operand| self.type_of(operand) == Type::Float);
            let mut all = floats.filter_map(|&operand| self.program.node(operand).known);
            self.origin.precision < Precision::High && (is_rounded(known) || all.any(is_rounded))
        });
        // A `mediump` product of 4.71 and 1 is not 4.71.
        if !(rounds_in_fp16 && matches!(op, Op::Mul | Op::Div | Op::Sub))
            && let Some(simpler) = self.simplify(op, operands)
        {
            return simpler;
        }
        // A certain violation stays an operation, so that it can be reported. So does an integer
        // that 16 bits cannot hold.
        let is_kept = |known: Known| {
            op == Op::Violates
                || (op == Op::Narrow && scalar.overflows_16_bits(known.exact.low.bits()))
        };
        let known =
            known.map(|known| Known { is_certain: known.is_certain && !is_kept(known), ..known });
        let hides_no_rounding = scalar != Type::Float
            || (!rounds_in_fp16 && operands.iter().all(|&operand| self.literal(operand).is_some()));
        match known {
            Some(Known { exact, is_certain: true, .. }) if hides_no_rounding => {
                self.constant(scalar, exact.low.bits())
            }
            _ => self.share(Expression::Apply(op, operands), scalar, known),
        }
    }

    /// `yes` where `condition` is true, and `no` elsewhere.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        let op = if self.type_of(yes) == Type::Float { Op::Select } else { Op::SelectWord };
        self.apply(op, &[condition, yes, no])
    }

    /// `items[index]` for a signed `index`, which is clamped. `items` must not be empty.
    pub fn pick(&mut self, index: Value, items: &[Value]) -> Value {
        let last = items.len() - 1;
        if let Some(index) = self.literal(index) {
            return items[((index as i32).max(0) as usize).min(last)];
        }
        if items.len() > LONGEST_SELECT_CHAIN {
            return self.share(Expression::Pick(index, items.into()), self.type_of(items[0]), None);
        }
        (0..last).rev().fold(items[last], |later, position| {
            let limit = self.int(position as i32 + 1);
            let reached = self.apply(Op::IntLess, &[index, limit]);
            self.select(reached, items[position], later)
        })
    }

    /// `dFdx` or `dFdy`: the difference across the pixel's own row or column of its quad.
    pub fn derivative(&mut self, axis: Axis, value: Value) -> Value {
        if self.is_uniform(value) {
            return self.apply(Op::UniformSlope, &[value]);
        }
        self.share(Expression::Derivative(axis, value), Type::Float, None)
    }

    /// The four channels of `texture` at `uv`.
    pub fn sample(&mut self, texture: usize, uv: [Value; 2], detail: Detail) -> [Value; 4] {
        self.emit_sample(Sample { texture, uv, detail, options: SampleOptions::default() })
    }

    /// As [`Builder::sample`], with a lookup's constant options.
    pub(crate) fn emit_sample(&mut self, sample: Sample) -> [Value; 4] {
        let first_new = self.size();
        let red = self.share(Expression::Sample(Box::new(sample)), Type::Float, None);
        if red.index() == first_new {
            for _ in 1..4 {
                self.push(Expression::Channel(red), Type::Float, None);
            }
        }
        [0, 1, 2, 3].map(|channel| Value(red.0 + channel))
    }

    /// The width and height of the first level of `texture`, as floats.
    pub fn texture_size(&mut self, texture: usize) -> [Value; 2] {
        [0, 1].map(|axis| self.share(Expression::TextureSize { texture, axis }, Type::Float, None))
    }

    /// The number of mipmap levels of `texture`, as a float.
    pub(crate) fn emit_level_count(&mut self, texture: usize) -> Value {
        self.share(Expression::TextureLevelCount(texture), Type::Float, None)
    }

    /// Starts work that may be skipped when `condition` is false in every lane of a batch.
    ///
    /// A guard masks nothing. Values made inside hold rubbish where `condition` is false, so use
    /// them afterwards only through a select or an `And` that ignores those lanes.
    pub fn begin_guard(&mut self, condition: Value) -> OpenGuard {
        OpenGuard { condition, outer: std::mem::take(&mut self.program.body) }
    }

    /// Ends the innermost guard.
    pub fn end_guard(&mut self, guard: OpenGuard) {
        let body = self.close(guard.outer);
        self.program.body.push(Statement::Guard(guard.condition, body));
    }

    /// Starts a loop that the lanes where `enter` is true run at least once, with variables that
    /// start as `initial`.
    pub fn begin_loop(&mut self, enter: Value, initial: &[Value]) -> OpenLoop {
        let running = self.push(Expression::Carried, Type::Bool, None);
        let variables = initial.iter().map(|&value| self.carried_like(value)).collect();
        let outer = std::mem::take(&mut self.program.body);
        OpenLoop {
            running,
            variables,
            enter,
            initial: initial.to_vec(),
            outer,
            origin: self.origin,
        }
    }

    /// Ends the innermost loop. Running lanes take `next` as their variables, and make another pass
    /// if `again` is true. Returns the variables as each lane left them; nothing else made inside
    /// may be used afterwards.
    pub fn end_loop(&mut self, open: OpenLoop, next: &[Value], again: Value) -> Vec<Value> {
        assert_eq!(next.len(), open.variables.len(), "variables of a loop");
        // Results are kept apart from the variables, which stay unmasked: a counter then remains
        // certain on ranges, even after a pass on which the lane may have left.
        let mut carried = Vec::new();
        let mut results = Vec::new();
        for ((&value, &initial), &next) in open.variables.iter().zip(&open.initial).zip(next) {
            if next == value {
                carried.push(Carried { value, initial, next });
                results.push(initial);
                continue;
            }
            let result = self.carried_like(initial);
            let latched = self.select(open.running, next, result);
            carried.extend([
                Carried { value, initial, next },
                Carried { value: result, initial, next: latched },
            ]);
            results.push(result);
        }
        let next = self.apply(Op::And, &[open.running, again]);
        carried.insert(0, Carried { value: open.running, initial: open.enter, next });
        // Variables are updated one after another, so none may be the source for a second.
        for variable in &mut carried {
            let source = &self.program.node(variable.next).expression;
            if variable.next != variable.value && *source == Expression::Carried {
                variable.next = self.apply(Op::Copy, &[variable.next]);
            }
        }
        let body = self.close(open.outer);
        self.program.body.push(Statement::Loop(Loop { carried, body, span: open.origin.span }));
        results
    }

    fn carried_like(&mut self, value: Value) -> Value {
        self.push(Expression::Carried, self.type_of(value), None)
    }

    /// Returns to the `outer` block, and stops sharing the values of the one that ends.
    fn close(&mut self, outer: Vec<Statement>) -> Vec<Statement> {
        let body = std::mem::replace(&mut self.program.body, outer);
        for statement in &body {
            if let Statement::Compute(value) = statement {
                let node = self.program.node(*value);
                self.shared.remove(&(node.expression.clone(), node.scalar, node.origin.precision));
            }
        }
        body
    }
}
