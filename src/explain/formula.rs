//! Writes the operations behind a step as a formula, in names or with the numbers filled in.
//!
//! It reads the program that ran, not its text, so calls are inlined and macros are gone. That
//! program is scalar: components that do the same work are folded back into vectors.

use std::collections::HashMap;

use super::notation::Text;
use super::numbers::{decode, spell, tuple};
use crate::probe::Term;
use crate::program::{Axis, Expression, Op, Program, Value};

/// A formula is cut down, from its innermost parts, until it has at most this many bytes.
const LONGEST: usize = 150;
const DEEPEST: usize = 14;

/// Stands for a part that was left out or never computed.
pub(super) const GAP: &str = "…";

/// A component of a variable that has `width` of them.
#[derive(Clone, Copy, PartialEq)]
struct Name<'a> {
    variable: &'a str,
    width: usize,
    component: usize,
}

/// What neighbouring components must have in common to be written as one vector.
#[derive(Clone, Copy, PartialEq)]
enum Shape<'a> {
    Numbers,
    Variable(&'a str),
    Apply(Op),
    Derivative(Axis),
    Sample(Value),
    Other(Value),
}

/// Follows one program from its start, and writes each step in terms of those before it.
pub(super) struct Formulas<'a> {
    program: &'a Program,
    /// The variables that hold each value. It is called after the first.
    names: HashMap<Value, Vec<Name<'a>>>,
    /// What each variable was last given.
    held: HashMap<&'a str, Vec<Value>>,
    /// The latest bits of each value, if numbers are written in place of names.
    bits: Option<HashMap<Value, u32>>,
}

impl<'a> Formulas<'a> {
    pub fn in_names(program: &'a Program) -> Self {
        let mut formulas =
            Self { program, names: HashMap::new(), held: HashMap::new(), bits: None };
        for variable in program.inputs().iter().chain(program.uniforms()) {
            formulas.name(&variable.name, &variable.values);
        }
        formulas
    }

    pub fn in_numbers(program: &'a Program) -> Self {
        Self { bits: Some(HashMap::new()), ..Self::in_names(program) }
    }

    /// From here on, formulas stop at `values`.
    pub fn name(&mut self, variable: &'a str, values: &[Value]) {
        // A number stays true when its variable is overwritten, but a name does not.
        if self.bits.is_none() {
            self.overwrite(variable, values);
        }
        for (component, &value) in values.iter().enumerate() {
            if !self.is_constant(value) {
                let name = Name { variable, width: values.len(), component };
                let names = self.names.entry(value).or_default();
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
    }

    /// Takes the name of `variable` from the values that it no longer holds.
    fn overwrite(&mut self, variable: &'a str, values: &[Value]) {
        let old = self.held.insert(variable, values.to_vec()).unwrap_or_default();
        for (component, value) in old.iter().enumerate() {
            if (old.len() != values.len() || values[component] != *value)
                && let Some(names) = self.names.get_mut(value)
            {
                names.retain(|name| *name != Name { variable, width: old.len(), component });
            }
        }
    }

    fn name_of(&self, value: Value) -> Option<Name<'a>> {
        self.names.get(&value)?.first().copied()
    }

    /// Lets a step in a loop be written out again on its next pass.
    pub fn forget(&mut self, variable: &str, values: &[Value]) {
        for value in values {
            if self.name_of(*value).is_some_and(|name| std::ptr::eq(name.variable, variable)) {
                self.names.remove(value);
            }
        }
    }

    pub fn learn<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>) {
        if let Some(bits) = &mut self.bits {
            bits.extend(terms.into_iter().filter_map(|term| Some((term.value, term.exact?))));
        }
    }

    /// The formula for `values`, unless there is nothing to it but their numbers.
    pub fn write(&self, values: &[Value]) -> Option<String> {
        let is_plain = |&value: &Value| self.shape(value, 1) == Shape::Numbers;
        if values.iter().all(is_plain) {
            return None;
        }
        (1..=DEEPEST).rev().find_map(|depth| self.vector(values, depth)).map(|text| text.0)
    }

    fn shape(&self, value: Value, depth: usize) -> Shape<'a> {
        match (self.name_of(value), self.program.expression(value)) {
            (Some(name), _) if self.bits.is_none() => Shape::Variable(name.variable),
            (Some(_), _) | (_, Expression::Constant(_) | Expression::Carried) => Shape::Numbers,
            _ if depth == 0 => Shape::Numbers,
            (_, Expression::Apply(op, _)) => Shape::Apply(*op),
            (_, Expression::Derivative(axis, _)) => Shape::Derivative(*axis),
            (_, Expression::Sample(_)) => Shape::Sample(value),
            (_, Expression::Channel(red)) => Shape::Sample(*red),
            _ => Shape::Other(value),
        }
    }

    fn known(&self, value: Value) -> Option<u32> {
        match self.program.expression(value) {
            Expression::Constant(bits) => Some(*bits),
            _ => self.bits.as_ref()?.get(&value).copied(),
        }
    }

    fn number(&self, value: Value) -> String {
        let scalar = self.program.type_of(value);
        self.known(value).map_or(GAP.to_owned(), |bits| spell(scalar, decode(scalar, bits)))
    }

    /// The operand at `index` of each of `values`.
    fn column(&self, values: &[Value], index: usize) -> Vec<Value> {
        values.iter().filter_map(|&value| self.program.written_operand(value, index)).collect()
    }

    /// None if it is too long.
    fn vector(&self, values: &[Value], depth: usize) -> Option<Text> {
        let values = if is_splat(values) { &values[..1] } else { values };
        let is_alike = |a: &Value, b: &Value| self.are_alike([*a, *b], depth);
        let text = if values.chunk_by(is_alike).count() > 1 {
            let part = |run: &[Value]| {
                if self.shape(run[0], depth) != Shape::Numbers {
                    return self.whole(run, depth);
                }
                let numbers: Vec<_> = run.iter().map(|&value| self.number(value)).collect();
                Some(Text::atom(numbers.join(", ")))
            };
            let parts: Vec<_> = values.chunk_by(is_alike).map(part).collect::<Option<_>>()?;
            constructor(values.len(), &parts)
        } else {
            self.alike(values, depth)?
        };
        (text.0.len() <= LONGEST).then_some(text)
    }

    /// The same where GLSL would not spread one scalar over all the components.
    fn whole(&self, values: &[Value], depth: usize) -> Option<Text> {
        let text = self.vector(values, depth)?;
        Some(match values.len() {
            width @ 2..=4 if is_splat(values) => constructor(width, &[text]),
            width @ 5.. if is_splat(values) => constructor(width, &vec![text; width]),
            _ => text,
        })
    }

    /// Folding, such as of `x * 1`, can leave one operation with operands that do not line up.
    fn are_alike(&self, [a, b]: [Value; 2], depth: usize) -> bool {
        let differs = |index: usize| {
            let kind = |value| (self.shape(value, 1), self.is_constant(value));
            matches!(self.column(&[a, b], index)[..], [a, b] if kind(a) != kind(b))
        };
        let shape = self.shape(a, depth);
        let is_jumbled = matches!(shape, Shape::Apply(_)) && differs(0) && differs(1);
        shape == self.shape(b, depth) && !is_jumbled
    }

    fn is_constant(&self, value: Value) -> bool {
        matches!(self.program.expression(value), Expression::Constant(_))
    }

    /// Components of one shape.
    fn alike(&self, values: &[Value], depth: usize) -> Option<Text> {
        let inner = |values: &[Value]| self.vector(values, depth - 1);
        Some(match self.shape(values[0], depth) {
            Shape::Numbers => Text::atom(tuple(values.iter().map(|&value| self.number(value)))),
            Shape::Variable(_) => self.variable(values),
            Shape::Apply(op) => match self.geometry(op, values) {
                Some((name, arguments)) => {
                    let arguments = arguments.iter().map(|vector| self.whole(vector, depth - 1));
                    Text::call(name, &arguments.collect::<Option<Vec<_>>>()?)
                }
                None => {
                    let operand = |index| match self.is_skipped(op, values, index) {
                        true => Some(Text::atom(GAP.to_owned())),
                        false => inner(&self.column(values, index)),
                    };
                    Text::of(op, &(0..op.arity()).map(operand).collect::<Option<Vec<_>>>()?)
                }
            },
            Shape::Derivative(axis) => {
                let name = if axis == Axis::X { "dFdx" } else { "dFdy" };
                Text::call(name, &[inner(&self.column(values, 0))?])
            }
            Shape::Sample(red) => {
                let Expression::Sample(sample) = self.program.expression(red) else { return None };
                let slot = &self.program.textures()[sample.texture];
                let channels = values.iter().map(|value| value.index() - red.index());
                let uv = self.whole(&sample.uv, depth - 1)?.0;
                Text::atom(format!("texture({slot}, {uv}){}", swizzle("rgba", 4, channels)))
            }
            Shape::Other(value) => Text::atom(self.number(value)),
        })
    }

    /// Whether this operand is the side that a select did not take, and so may hold rubbish.
    fn is_skipped(&self, op: Op, values: &[Value], index: usize) -> bool {
        let is_other_side = |&condition: &Value| {
            self.known(condition).is_some_and(|bits| (bits != 0) == (index == 2))
        };
        matches!(op, Op::Select | Op::SelectWord)
            && index > 0
            && self.column(values, 0).iter().all(is_other_side)
            && !self.column(values, index).iter().all(|&value| self.is_constant(value))
    }

    fn variable(&self, values: &[Value]) -> Text {
        let Name { variable, width, component: first } = self.names[&values[0]][0];
        let components = values.iter().map(|value| self.names[value][0].component);
        Text::atom(match width {
            _ if components.clone().all(|component| component < 4) && width <= 4 => {
                format!("{variable}{}", swizzle("xyzw", width, components))
            }
            _ if values.len() == width => variable.to_owned(),
            16 if values.len() > 1 && components.clone().all(|part| part / 4 == first / 4) => {
                let rows = swizzle("xyzw", 4, components.map(|component| component % 4));
                format!("{variable}[{}]{rows}", first / 4)
            }
            _ => tuple(components.map(|component| format!("{variable}[{component}]"))),
        })
    }

    /// The call of `dot`, `length` or `normalize` that the builder expanded into `values`.
    fn geometry(&self, op: Op, values: &[Value]) -> Option<(&'static str, Vec<Vec<Value>>)> {
        let squared =
            |root: Value| self.factors(self.column(&[root], 0)[0]).filter(|[a, b]| a == b);
        match (op, values) {
            (Op::Sqrt, &[root]) => squared(root).map(|[vector, _]| ("length", vec![vector])),
            (Op::Add, &[sum]) => {
                // Two products are as likely to be a rotation.
                let factors = self.factors(sum).filter(|[a, b]| a == b || a.len() > 2);
                factors.map(|factors| ("dot", factors.into()))
            }
            (Op::Normalize, _) => {
                let (vector, scale) = (self.column(values, 0), self.column(values, 1)[0]);
                let is_scale = self.shape(scale, 1) == Shape::Apply(Op::InverseSqrt);
                (is_scale && squared(scale)?[0] == vector).then(|| ("normalize", vec![vector]))
            }
            _ => None,
        }
    }

    /// The two vectors that `sum` is the dot product of.
    fn factors(&self, sum: Value) -> Option<[Vec<Value>; 2]> {
        let (mut pending, mut factors) = (vec![sum], [Vec::new(), Vec::new()]);
        while let Some(value) = pending.pop().filter(|_| pending.len() + factors[0].len() < 4) {
            let operands: Vec<_> = (0..2).flat_map(|index| self.column(&[value], index)).collect();
            match self.shape(value, 1) {
                Shape::Apply(Op::Add) => pending.extend(operands.iter().rev()),
                Shape::Apply(Op::Mul | Op::Square) => {
                    factors[0].push(operands[0]);
                    factors[1].push(operands[operands.len() - 1]);
                    if pending.is_empty() {
                        return Some(factors).filter(|[a, _]| a.len() > 1);
                    }
                }
                _ => break,
            }
        }
        None
    }
}

fn is_splat(values: &[Value]) -> bool {
    values.iter().all(|value| *value == values[0])
}

/// Past four components they are some of a matrix's, and are only put in brackets.
fn constructor(width: usize, parts: &[Text]) -> Text {
    Text::call(&if width <= 4 { format!("vec{width}") } else { String::new() }, parts)
}

/// Nothing for all of a vector's `width` components in order, and otherwise such as `.zy`.
fn swizzle(letters: &str, width: usize, components: impl Iterator<Item = usize>) -> String {
    let picked: String = components.map(|component| &letters[component..=component]).collect();
    if picked == letters[..width] { String::new() } else { format!(".{picked}") }
}
