//! Works out, before anything is drawn, which of a program's operations are worth watching.

use std::collections::HashMap;

use crate::diagnostic::Span;
use crate::probe::Stage;
use crate::probe::fault::{can_fail, has_non_float_fault};
use crate::program::{Expression, Op, Program, Shader, Site, Value, built_in};

/// How far back from a hash its sine is looked for, in operations.
const SINE_DEPTH: usize = 3;

/// Which faults are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Search {
    /// All that fp32 can have.
    Faults,
    /// Overflow alone, in a shader that has been rounded to fp16.
    HalfOverflow,
}

/// A place in the text. Faults on one line are counted together.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub span: Span,
    /// Stands for the file and the line.
    pub line: usize,
}

/// What is watched for at one operation.
pub(super) struct Post {
    pub mark: Mark,
    /// None for a sample or a derivative.
    pub op: Option<Op>,
    pub can_fail: bool,
    /// For `fract` and `mod`, whether the operand is made of a sine.
    pub hash_of_sine: Option<bool>,
    /// Whether an undefined operand comes out as an ordinary value, and so may steer the picture
    /// without spoiling it.
    pub steers: bool,
    pub unset: Vec<UnsetOperand>,
}

/// An operand that may never have been written.
pub(super) struct UnsetOperand {
    pub index: usize,
    pub is_certain: bool,
    /// The initial value of the variable that it comes from.
    pub source: Value,
}

/// One component of an output that is used.
pub(super) struct Outlet {
    pub component: usize,
    /// Where it was last assigned, and its [source](UnsetOperand::source), if it may be unset.
    pub unset: Option<(Mark, Value)>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub posts: HashMap<Value, Post>,
    pub outlets: HashMap<usize, Vec<Outlet>>,
    /// Which output is the colour.
    pub color: Option<usize>,
}

impl Plan {
    pub fn new(shader: &Shader, stage: Stage, search: Search) -> Self {
        let program = stage.of(shader);
        let unset = if search == Search::Faults { unset_values(program) } else { HashMap::new() };
        let (mut lines, mut marks) = (HashMap::new(), HashMap::new());
        let mut mark = |span: Span| {
            *marks.entry(span).or_insert_with(|| {
                let (location, next) = (program.sources().locate(span), lines.len());
                Mark { span, line: *lines.entry((location.file, location.line)).or_insert(next) }
            })
        };

        let mut plan = Self::default();
        for value in program.values() {
            if let Some(span) = program.origin(value).span
                && let Some(post) = post(program, value, search, &unset, || mark(span))
            {
                plan.posts.insert(value, post);
            }
        }
        for (index, output) in program.outputs().iter().enumerate() {
            let is_used = |&(component, _): &(usize, &Value)| {
                stage == Stage::Fragment
                    || output.name == built_in::POSITION
                    || shader.fragment_reads(&output.name, component)
            };
            let outlet = |(component, value): (usize, &Value)| {
                let locate_source = |&source: &Value| {
                    // A Shadertoy's output is last assigned in generated code, which has no line.
                    let is_zeroed =
                        matches!(program.expression(source), Expression::Apply(Op::Zeroed, _));
                    let assigned = program
                        .steps()
                        .iter()
                        .rfind(|step| !is_zeroed && step.values.contains(value));
                    let span = assigned.map_or(program.origin(source).span, |step| step.span)?;
                    Some((mark(span), source))
                };
                Outlet { component, unset: unset.get(value).and_then(locate_source) }
            };
            let outlets = output.values.iter().enumerate().filter(is_used).map(outlet);
            plan.outlets.insert(index, outlets.collect());
            if output.name == built_in::FRAG_COLOR {
                plan.color = Some(index);
            }
        }
        plan
    }

    pub fn wants(&self, site: Site) -> bool {
        match site {
            Site::Value(value) => self.posts.contains_key(&value),
            _ => matches!(site, Site::Output(_) | Site::End),
        }
    }
}

fn post(
    program: &Program,
    value: Value,
    search: Search,
    unset: &HashMap<Value, Value>,
    mark: impl FnOnce() -> Mark,
) -> Option<Post> {
    use Op::*;
    let expression = program.expression(value);
    let op = match *expression {
        Expression::Apply(Select | Copy | Narrow | Unset | Zeroed, _) => return None,
        Expression::Apply(op, _) if op.is_check() => return None,
        Expression::Apply(op, _) => Some(op),
        Expression::Sample(_) | Expression::Derivative(..) => None,
        _ => return None,
    };
    let find_unset = |(index, operand)| {
        let source = *unset.get(&operand)?;
        Some(UnsetOperand { index, is_certain: source == operand, source })
    };
    let unset: Vec<_> = expression.operands().enumerate().filter_map(find_unset).collect();
    let can_fail = match search {
        Search::Faults => op.is_some_and(can_fail),
        Search::HalfOverflow => op.is_some_and(|op| op.is_16_bit_conversion() || op == Violates),
    };
    let hash_of_sine = (search == Search::Faults && matches!(op, Some(Fract | Mod)))
        .then(|| expression.operands().take(1).any(|x| has_sine(program, x, SINE_DEPTH)));
    let steers = matches!(expression, Expression::Sample(_))
        || matches!(op, Some(Step | Less | LessEqual | Equal | FloatToInt | FloatToUint));
    (can_fail || steers || hash_of_sine.is_some() || !unset.is_empty()).then(|| Post {
        mark: mark(),
        op,
        can_fail,
        hash_of_sine,
        steers,
        unset,
    })
}

impl Post {
    /// Whether a fault here can leave the result finite on ranges.
    pub fn fails_quietly(&self) -> bool {
        self.op.is_some_and(has_non_float_fault)
    }
}

fn has_sine(program: &Program, value: Value, depth: usize) -> bool {
    match program.expression(value) {
        Expression::Apply(Op::Sin | Op::Cos, _) => true,
        inner @ Expression::Apply(Op::Mul | Op::Div | Op::Add | Op::Abs, _) if depth > 0 => {
            inner.operands().any(|operand| has_sine(program, operand, depth - 1))
        }
        _ => false,
    }
}

/// The values that are, on some path, a copy of a variable that was never written, each with that
/// variable's initial value.
fn unset_values(program: &Program) -> HashMap<Value, Value> {
    let (mut copies, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for value in program.values() {
        match program.expression(value) {
            Expression::Apply(Op::Unset | Op::Zeroed, _) => pending.push((value, value)),
            &Expression::Apply(op, [_, source, _]) if op.is_check() => {
                copies.entry(source).or_default().push(value);
            }
            moved @ (Expression::Apply(Op::Select | Op::Copy | Op::Narrow, _)
            | Expression::Pick(..)) => {
                moved.operands().for_each(|source| copies.entry(source).or_default().push(value));
            }
            _ => {}
        }
    }
    for (source, variable) in program.loop_copies() {
        copies.entry(source).or_default().push(variable);
    }
    let mut unset = HashMap::new();
    while let Some((value, source)) = pending.pop() {
        unset.entry(value).or_insert(source);
        pending.extend(copies.remove(&value).into_iter().flatten().map(|copy| (copy, source)));
    }
    unset
}
