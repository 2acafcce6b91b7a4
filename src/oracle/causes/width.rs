//! Finds the operation that left pixels undecided.
//!
//! A few such pixels are traced on ranges. From the widest output, the walk goes back through the
//! operand that gave each value most of its width, and blames the step at which it grew most.

use super::{Cause, CauseKind, quote_excerpt, spread};
use crate::math::Simd;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::oracle::{Profile, Tolerance, evaluate_ranges};
use crate::probe::{self, Event, Events, Term, Touch};
use crate::program::{Evaluator, Expression, Op, Program, Ranges, Site, Type, built_in};
use crate::raster::DrawList;

const PIXELS_TRACED: usize = 3;

/// Growth is counted from this width at least, or the first rounding would always be to blame.
const HARMLESS: f32 = 1e-4;

/// An output narrower than this is not why its pixel is undecided: an edge or the depth test is.
const NARROW_OUTPUT: f32 = 8.0 / 255.0;

/// The most frequent source of width among a few of `pixels`, in any draw or in those of one `material`.
pub(super) fn widener(
    list: &DrawList,
    (tolerance, simd): (Tolerance, Simd),
    pixels: &[[u32; 2]],
    material: Option<&str>,
) -> Option<Blame> {
    let list = &list.clone().with_precision(tolerance.precision());

    let on_ranges = |list: &DrawList| evaluate_ranges(list, &Profile::Gpu(tolerance), simd);
    let at_pixel = |pixel| {
        let trace = probe::trace(list, pixel, &probe::exactly(simd), Some(&on_ranges)).ok()?;
        let touches = trace.touches.iter().filter(|touch| {
            material.is_none_or(|name| list.frame.draws[touch.draw].material == name)
                && touch.fate().is_shaded()
        });
        let blamed = touches.filter_map(|touch| blame(list, touch, tolerance));
        blamed.max_by(|a, b| a.growth.total_cmp(&b.growth))
    };
    let blames: Vec<_> = spread(pixels, PIXELS_TRACED).into_iter().filter_map(at_pixel).collect();
    let count_same_line = |candidate: &&Blame| {
        blames.iter().filter(|other| other.cause.line == candidate.cause.line).count()
    };
    blames.iter().max_by_key(count_same_line).cloned()
}

#[derive(Clone)]
pub(super) struct Blame {
    growth: f32,
    pub cause: Cause,
    /// Whether the source is a variable that was never written.
    pub is_unset: bool,
}

fn blame(list: &DrawList, touch: &Touch, tolerance: Tolerance) -> Option<Blame> {
    let shader = &list.frame.draws[touch.draw].shader;
    let fragment = Run::new(shader.fragment(), &touch.fragment, tolerance);
    let is_doubtful = |term: &&Term| term.allowed.is_some_and(|range| !range.is_point().any());
    let outputs = [built_in::FRAG_COLOR, built_in::FRAG_DEPTH]
        .into_iter()
        .filter_map(|name| fragment.output(name))
        .chain(touch.fragment.at(Site::End));
    let visible_width = |term: &Term| match (term.allowed, fragment.program.type_of(term.value)) {
        (Some(range), Type::Float) => width(range.within(0.0, 1.0), Type::Float),
        _ => fragment.width(term),
    };
    let widest = outputs
        .flatten()
        .filter(is_doubtful)
        .max_by(|a, b| visible_width(a).total_cmp(&visible_width(b)));
    let (own, varying) = fragment.walk(*widest.filter(|term| visible_width(term) > NARROW_OUTPUT)?);

    let inherited = varying.into_iter().flat_map(|(name, component)| {
        touch.vertices.iter().filter_map(move |events| {
            let vertex = Run::new(shader.vertex(), events, tolerance);
            vertex.walk(vertex.output(name)?[component]).0
        })
    });
    own.into_iter().chain(inherited).max_by(|a, b| a.growth.total_cmp(&b.growth))
}

fn width(range: Range<Scalar>, scalar: Type) -> f32 {
    match scalar {
        Type::Float if range.is_undefined().any() => f32::INFINITY,
        Type::Float => range.high.0 - range.low.0,
        _ => (range.high.bits() as i32).abs_diff(range.low.bits() as i32) as f32,
    }
}

/// What one vertex or fragment did.
struct Run<'a> {
    program: &'a Program,
    events: Vec<&'a Event>,
    ranges: Ranges,
}

impl<'a> Run<'a> {
    fn new(program: &'a Program, events: &'a Events, tolerance: Tolerance) -> Self {
        Self { program, events: events.iter().collect(), ranges: Ranges(tolerance.accuracy) }
    }

    fn output(&self, name: &str) -> Option<&'a [Term]> {
        let site = Site::Output(self.program.outputs().iter().position(|own| own.name == name)?);
        self.events.iter().rfind(|event| event.site == site).map(|event| &event.results[..])
    }

    fn width(&self, term: &Term) -> f32 {
        term.allowed.map_or(0.0, |range| width(range, self.program.type_of(term.value)))
    }

    /// The blame for `term`, and the name and component of the input that the walk ended at.
    fn walk(&self, mut term: Term) -> (Option<Blame>, Option<(&'a str, usize)>) {
        let (mut end, mut worst, mut input) = (self.events.len(), None, None);
        while let Some((index, component)) = self.source(&term, end) {
            let event = self.events[index];
            if let Site::Input(variable) = event.site {
                input = Some((self.program.inputs()[variable].name.as_str(), component));
                break;
            }
            let Some(operand) = self.most_telling(event) else { break };
            // Between two undefined values this is NaN, which is never the greatest.
            let growth = self.width(&term) / self.width(&operand).max(HARMLESS);
            if growth > worst.map_or(1.0, |(most, _)| most) {
                worst = Some((growth, index));
            }
            if self.width(&operand) == 0.0 {
                break;
            }
            (term, end) = (operand, index);
        }
        (
            worst.map(|(growth, index)| Blame {
                growth,
                cause: self.cause(index, growth),
                is_unset: self.operation(self.events[index]) == Some(Op::Unset),
            }),
            input,
        )
    }

    /// The last event before `end` that made `term`, and which of its results that is. A loop's
    /// variable has no event of its own, and is known by its range.
    fn source(&self, term: &Term, end: usize) -> Option<(usize, usize)> {
        let bits = |term: &Term| term.allowed.map(|range| [range.low.bits(), range.high.bits()]);
        let is_carried = *self.program.expression(term.value) == Expression::Carried;
        let is_it = |own: &Term| own.value == term.value || (is_carried && bits(own) == bits(term));
        let events = self.events[..end].iter().enumerate().rev();
        events
            .filter(|(_, event)| matches!(event.site, Site::Value(_) | Site::Input(_)))
            .find_map(|(index, event)| Some((index, event.results.iter().position(is_it)?)))
    }

    fn operation(&self, event: &Event) -> Option<Op> {
        match self.program.expression(event.results[0].value) {
            &Expression::Apply(op, _) => Some(op),
            _ => None,
        }
    }

    /// The operand that left the result undefined, or that would leave it widest if no other had any
    /// width, or else the widest.
    fn most_telling(&self, event: &Event) -> Option<Term> {
        let alone = |chosen: usize| {
            let mut operands = [Range::splat(0.0, 0.0); 3];
            for (index, (operand, term)) in operands.iter_mut().zip(&event.operands).enumerate() {
                let exact = term.exact.filter(|_| index != chosen).map(Scalar::splat_bits);
                *operand = exact.map(Range::point).or(term.allowed)?;
            }
            let result = self.ranges.evaluate(self.operation(event)?, operands);
            Some(width(result, self.program.type_of(event.results[0].value)))
        };
        let rank = |index: usize| {
            let width = self.width(&event.operands[index]);
            let spoils = width.min(self.width(&event.results[0])).is_infinite();
            (spoils, alone(index).unwrap_or(0.0), width)
        };
        // A sample's event has its slopes after its operands.
        let count = self.program.expression(event.results[0].value).operands().count();
        let ranked = (0..count).map(|index| (rank(index), event.operands[index]));
        ranked.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|(_, term)| term)
    }

    fn cause(&self, index: usize, growth: f32) -> Cause {
        use Op::*;
        let (event, sources) = (self.events[index], self.program.sources());
        let span = self.program.origin(event.results[0].value).span;
        // A Rust port has no text, but it names its steps.
        let step = self.events[index..].iter().find_map(|event| match event.site {
            Site::Step(step) => Some(&self.program.steps()[step].name),
            _ => None,
        });
        let subject = match (span, step) {
            (Some(span), _) if span.range().is_empty() => "a variable".to_owned(),
            (Some(span), _) => quote_excerpt(sources.text(span)),
            (None, Some(name)) => format!("the step `{name}`"),
            (None, None) => "the last step".to_owned(),
        };
        let (kind, fault) = match self.operation(event) {
            Some(Unset) => (
                CauseKind::Undefined,
                "has no value when it is read, so the result is undefined".to_owned(),
            ),
            Some(op) if op.is_check() => (CauseKind::Undefined, "may be undefined".to_owned()),
            _ if growth.is_infinite() => {
                let operands: Vec<_> = event.operands.iter().map(values).collect();
                (CauseKind::Undefined, format!("may be undefined, given ({})", operands.join(", ")))
            }
            Some(
                Floor | Ceil | Trunc | Round | RoundEven | Fract | Mod | Sign | Step | Less
                | LessEqual | Equal | FloatToInt | FloatToUint,
            ) => (
                CauseKind::IllConditioned,
                "is so near a jump that GPUs may take either side".to_owned(),
            ),
            _ => (
                CauseKind::IllConditioned,
                format!("magnifies the error that a GPU is allowed {growth:.0} times"),
            ),
        };
        let line = span.map(|span| sources.locate(span)).map(|at| (at.file.to_owned(), at.line));
        Cause { kind, message: format!("{subject} {fault}"), line }
    }
}

/// What a float may be.
fn values(term: &Term) -> String {
    match term.allowed.filter(|range| !range.is_point().any()) {
        Some(Range { low, high }) => format!("{:?} to {:?}", low.0, high.0),
        None => format!("{:?}", term.allowed.map_or(term.float(), |range| range.low.0)),
    }
}
