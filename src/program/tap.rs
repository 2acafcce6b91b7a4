//! Taps: places where the machine shows its registers to a [`Listener`] as it runs.
//!
//! A tapped program is the original with statements added between its own. They only read, so it
//! computes the same bits, on the same machine, inside the same rasterizer.

use std::collections::HashSet;

use super::ir::{Expression, Loop, Node, Statement};
use super::machine::PART;
use super::{Axis, Detail, Interpolation, Op, Origin, Program, Type, Value, Variable, optimize};
use crate::math::lanes::Scalar;
use crate::math::range::Range;
use crate::texture::Texture;

/// What a tap reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    /// One operation. A sample has four results, and its operands are u, v and those of its
    /// [`Detail`], followed by the four slopes if they were asked for.
    Value(Value),
    /// An entry of [`Program::steps`].
    Step(usize),
    /// An entry of [`Program::inputs`] that the program reads.
    Input(usize),
    /// An entry of [`Program::uniforms`] that the program reads.
    Uniform(usize),
    /// An entry of [`Program::outputs`], at the end.
    Output(usize),
    /// Just before a loop. It has no results.
    Loop,
    /// The start of each pass of a loop. It has no results.
    Pass,
    /// The very end. Its result says whether the fragment is discarded.
    End,
}

/// A statement that shows values.
#[derive(Clone, Debug)]
pub(crate) struct Tap {
    /// Rises through the program's text, with calls inlined.
    pub order: u32,
    pub site: Site,
    /// How many loops it is in.
    pub depth: usize,
    /// Whether the lane is here, then the results, then the operands.
    pub(super) values: Vec<Value>,
    result_count: usize,
}

impl Tap {
    pub fn results(&self) -> &[Value] {
        &self.values[1..][..self.result_count]
    }

    pub fn operands(&self) -> &[Value] {
        &self.values[1 + self.result_count..]
    }
}

/// What a tap shows of one batch. Exact values are ranges of no width.
pub(crate) struct Reading<'a> {
    pub tap: &'a Tap,
    pub is_on_ranges: bool,
    pub textures: &'a [Texture],
    /// For each of the tap's values, its words: one for each lane, or one for all.
    pub(super) words: &'a [Range<&'a [u32]>],
    /// A bit for each part of the batch that is running. The registers of the rest are stale.
    pub(super) parts: u64,
}

impl Reading<'_> {
    #[inline]
    fn get(&self, position: usize, lane: usize) -> Range<Scalar> {
        let Range { low, high } = self.words[position];
        let lane = lane.min(low.len() - 1);
        Range { low: Scalar(f32::from_bits(low[lane])), high: Scalar(f32::from_bits(high[lane])) }
    }

    /// Sets `marks` to `mark` in the lanes, running or not, where a float may be undefined. Results
    /// count first, and then operands. It is many times quicker than asking lane by lane.
    pub fn mark_undefined(&self, position: usize, marks: &mut [bool], mark: bool) {
        let Range { low, high } = self.words[1 + position];
        let is_defined = |low, high| (f32::from_bits(high) - f32::from_bits(low)).is_finite();
        if low.len() == 1 && !is_defined(low[0], high[0]) {
            marks.fill(mark);
        }
        for ((own, &low), &high) in marks.iter_mut().zip(low).zip(high) {
            let is_defined = is_defined(low, high);
            *own = (*own & is_defined) | (mark & !is_defined);
        }
    }

    /// Whether the lane runs this statement: `low` is possibly, and `high` certainly. If it does
    /// not, its values are rubbish. A lane runs on after `discard`.
    #[inline]
    pub fn is_active(&self, lane: usize) -> Range<bool> {
        let Range { low, high } = self.get(0, lane);
        let runs = self.parts >> (lane / PART) & 1 == 1;
        Range { low: runs && low.0.to_bits() != 0, high: runs && high.0.to_bits() != 0 }
    }

    #[inline]
    pub fn result(&self, component: usize, lane: usize) -> Range<Scalar> {
        self.get(1 + component, lane)
    }

    #[inline]
    pub fn operand(&self, index: usize, lane: usize) -> Range<Scalar> {
        self.get(1 + self.tap.result_count + index, lane)
    }
}

/// Takes the readings of one batch, in the order that it runs.
pub(crate) type Hearing<'a> = Box<dyn FnMut(&Reading) + 'a>;

/// A batch of fragments that is about to be shaded. Each slice has a word for each lane.
pub(crate) struct Fragments<'a> {
    /// The draw's index in its pass.
    pub draw: usize,
    /// Columns, and rows counted from the bottom.
    pub pixel: [Vec<u32>; 2],
    /// For each sample, a mask: whether it may be covered, and has passed any early tests.
    pub covered: Vec<&'a [u32]>,
    /// For each sample, the triangle's depth, if the draw has tests that run after shading.
    pub depth: Vec<&'a [u32]>,
}

impl Fragments<'_> {
    /// The lanes that are fragments, and not padding or helpers for derivatives.
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..self.pixel[0].len()).filter(|&lane| self.covered.iter().any(|mask| mask[lane] != 0))
    }
}

/// Hears a tapped shader, from all of the threads that draw with it.
pub(crate) trait Listener: Send + Sync {
    /// The lanes are these `vertices` of the mesh of a draw.
    fn vertices(&self, _draw: usize, _vertices: std::ops::Range<usize>) -> Option<Hearing<'_>> {
        None
    }

    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>>;
}

impl std::fmt::Debug for dyn Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Listener")
    }
}

impl Program {
    /// The same program with a tap at each site that is `wanted`. Work that reaches neither an output
    /// nor a wanted step has none. With `has_slopes`, a sample that takes its level of detail from
    /// neighbouring pixels also shows du/dx, dv/dx, du/dy and dv/dy.
    pub(crate) fn tapped(&self, wanted: &dyn Fn(Site) -> bool, has_slopes: bool) -> Self {
        let steps = self.steps.iter().enumerate().filter(|&(index, _)| wanted(Site::Step(index)));
        let mut roots: Vec<_> = steps.flat_map(|(_, step)| &step.values).copied().collect();
        roots.extend(self.outputs.iter().flat_map(|output| &output.values).chain(&self.discard));
        let uses = optimize::count_uses(self, &roots);

        let program = Self { body: Vec::new(), ..self.clone() };
        let mut tapper =
            Tapper { program, wanted, has_slopes, uses, shown: HashSet::new(), order: 0 };
        let [everywhere, nowhere] =
            [u32::MAX, 0].map(|bits| tapper.program.append(Expression::Constant(bits), Type::Bool));
        let top = Place { active: everywhere, nesting: 0, depth: 0 };
        tapper.variables(top, Site::Uniform, &self.uniforms);
        // In fp16, an input has its value only once the first statements have rounded it.
        let is_input = |value| self.inputs.iter().any(|input| input.values.contains(value));
        let rounding = self
            .body
            .iter()
            .take_while(|s| matches!(s, Statement::Compute(value) if is_input(value)));
        let (rounding, body) = self.body.split_at(rounding.count());
        tapper.statements(top, rounding);
        tapper.variables(top, Site::Input, &self.inputs);
        tapper.statements(top, body);
        tapper.variables(top, Site::Output, &self.outputs);
        tapper.tap(top, Site::End, &[self.discard.unwrap_or(nowhere)], &[]);
        tapper.program
    }

    /// Adds an input that is also an output, so that a tap can show it though nothing else reads it.
    pub(crate) fn pass_through(&mut self, name: &str, scalar: Type, length: usize) {
        let variable = self.inputs.len();
        let values = (0..length)
            .map(|component| self.append(Expression::Input { variable, component }, scalar))
            .collect();
        let (name, interpolation) = (name.to_owned(), Interpolation::Smooth);
        let input = Variable { name, scalar, values, interpolation };
        self.outputs.push(input.clone());
        self.inputs.push(input);
    }

    pub(super) fn append(&mut self, expression: Expression, scalar: Type) -> Value {
        let value = Value(self.nodes.len() as u32);
        let is_uniform = matches!(expression, Expression::Constant(_));
        if matches!(expression, Expression::Apply(..) | Expression::Derivative(..)) {
            self.body.push(Statement::Compute(value));
        }
        let origin = Origin::default();
        self.nodes.push(Node { expression, scalar, is_uniform, known: None, origin });
        value
    }
}

/// Where in the program's control flow a statement is.
#[derive(Clone, Copy)]
struct Place {
    /// True in the lanes that get here.
    active: Value,
    /// How many guards and loops it is in, and how many loops.
    nesting: usize,
    depth: usize,
}

struct Tapper<'a> {
    program: Program,
    wanted: &'a dyn Fn(Site) -> bool,
    has_slopes: bool,
    uses: Vec<u32>,
    /// The uniform operations that have a tap in this block or one round it.
    shown: HashSet<Value>,
    order: u32,
}

impl Tapper<'_> {
    fn is_live(&self, value: Value) -> bool {
        self.uses[value.index()] > 0
    }

    fn tap(&mut self, place: Place, site: Site, results: &[Value], operands: &[Value]) {
        self.order += 1;
        if (self.wanted)(site) {
            let values = [&[place.active], results, operands].concat();
            let (order, depth, result_count) = (self.order, place.depth, results.len());
            self.program.body.push(Statement::Tap(Tap {
                order,
                site,
                depth,
                values,
                result_count,
            }));
        }
    }

    fn variables(&mut self, place: Place, site: fn(usize) -> Site, variables: &[Variable]) {
        for (index, variable) in variables.iter().enumerate() {
            if variable.values.iter().any(|&value| self.is_live(value)) {
                self.tap(place, site(index), &variable.values, &[]);
            }
        }
    }

    fn narrowed(&mut self, place: Place, condition: Value) -> Place {
        let both = Expression::Apply(Op::And, [place.active, condition, place.active]);
        Place { active: self.program.append(both, Type::Bool), nesting: place.nesting + 1, ..place }
    }

    fn operation(&mut self, place: Place, value: Value) {
        if !self.is_live(value) || !(self.wanted)(Site::Value(value)) {
            return;
        }
        let expression = self.program.expression(value).clone();
        let (mut results, mut operands): (_, Vec<_>) =
            (vec![value], expression.operands().collect());
        if let Expression::Sample(sample) = expression {
            results.extend((1..4).map(|channel| Value(value.0 + channel)));
            if self.has_slopes && matches!(sample.detail, Detail::Implicit(_)) {
                for axis in [Axis::X, Axis::Y] {
                    let slopes =
                        sample.uv.map(|coordinate| Expression::Derivative(axis, coordinate));
                    operands.extend(slopes.map(|slope| self.program.append(slope, Type::Float)));
                }
            }
        }
        self.tap(place, Site::Value(value), &results, &operands);
    }

    fn inner(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let outer = std::mem::take(&mut self.program.body);
        write(self);
        std::mem::replace(&mut self.program.body, outer)
    }

    fn statements(&mut self, place: Place, statements: &[Statement]) {
        let mut shown_here = Vec::new();
        for statement in statements {
            match statement {
                Statement::Compute(value) => {
                    self.program.body.push(statement.clone());
                    self.operation(place, *value);
                }
                Statement::Hoisted(value) if self.shown.insert(*value) => {
                    shown_here.push(*value);
                    self.operation(place, *value);
                }
                &Statement::Name(index) if (self.wanted)(Site::Step(index)) => {
                    // Branches that are nested very deeply have no guards of their own.
                    let step = self.program.steps[index].clone();
                    let unguarded = step.conditions.iter().skip(place.nesting);
                    let place = unguarded.fold(place, |place, &more| self.narrowed(place, more));
                    self.tap(place, Site::Step(index), &step.values, &[]);
                }
                Statement::Guard(condition, body) => {
                    let place = self.narrowed(place, *condition);
                    let body = self.inner(|tapper| tapper.statements(place, body));
                    self.program.body.push(Statement::Guard(*condition, body));
                }
                Statement::Loop(Loop { carried, body, span }) if self.is_live(carried[0].value) => {
                    self.tap(place, Site::Loop, &[], &[]);
                    let body = self.inner(|tapper| {
                        let inside = tapper.narrowed(place, carried[0].value);
                        let inside = Place { depth: place.depth + 1, ..inside };
                        tapper.tap(inside, Site::Pass, &[], &[]);
                        tapper.statements(inside, body);
                    });
                    let (carried, span) = (carried.clone(), *span);
                    self.program.body.push(Statement::Loop(Loop { carried, body, span }));
                }
                _ => self.program.body.push(statement.clone()),
            }
        }
        shown_here.iter().for_each(|value| _ = self.shown.remove(value));
    }
}
