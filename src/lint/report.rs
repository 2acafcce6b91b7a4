//! Decides which tallies are findings, and puts them into words.

use super::watch::{Hit, Key, Tally, Watched};
use super::{Finding, Kind, Operand, Place, Sample, Severity};
use crate::Size;
use crate::math::lanes::Scalar;
use crate::math::range::Range;
use crate::probe::fault::{Fault, has_non_float_fault, list_operands};
use crate::program::{Expression, Op, Program, Rule, Type};

/// Some pixel is always near where a value crosses zero, or jumps. What may happen on less than this
/// share of a shader's pixels is put down to that.
const CHANCE: f64 = 0.02;

/// Bounds this close together come of rounding. Wider ones mostly come of plain intervals, which
/// forget how values depend on each other, and prove nothing.
const ROUNDING: f32 = 1.0 / 64.0;

impl Watched {
    pub fn findings(&self, size: Size, time: f32) -> Vec<Finding> {
        let finding = |(key, possible): (&Key, &Tally)| {
            let certain = self.certain.tallies.get(key);
            let shaded = self.possible.fragments[&key.shader].min(size.area());
            let is_common = key.is_vertex || possible.count() as f64 > CHANCE * shaded as f64;
            let (kind, mut severity) = rate(key.fault, possible, certain, is_common)?;
            let tally = certain.unwrap_or(possible);
            let Hit { span, place, .. } = tally.example;

            let shader = &self.shaders[key.shader];
            let program = if key.is_vertex { shader.vertex() } else { shader.fragment() };
            let text = describe_unset(program, key.fault, &tally.example);
            let text = text.unwrap_or_else(|| message(key, kind, &tally.example));
            let mut error = program.sources().error(span, text);
            let source = tally.example.unset.map(|source| program.expression(source));
            if matches!(source, Some(Expression::Apply(Op::Zeroed, _))) {
                severity = Severity::Warning;
                error =
                    error.note("WebGL sets it to zero, but a driver outside a browser does not");
            }
            let width = size.width() as usize;
            let place = match key.is_vertex {
                true => Place::Vertex(place),
                false => Place::Pixel([place % width, place / width].map(|side| side as u32)),
            };
            let (operands, count) = (operands(key.fault, &tally.example), tally.count());
            Some(Finding {
                sample: Some(Sample { place, size, time, operands, count }),
                topic: format!("{:?}", key.fault),
                ..Finding::new(kind, severity, error, key.fault.wording().1)
            })
        };
        self.possible.tallies.iter().filter_map(finding).collect()
    }
}

fn rate(
    fault: Fault,
    possible: &Tally,
    certain: Option<&Tally>,
    is_common: bool,
) -> Option<(Kind, Severity)> {
    use Severity::{Error, Warning};
    let is_narrow = |x: &Range<Scalar>| (x.high - x.low).0 < ROUNDING * x.magnitude().0.max(1.0);
    // The exact frame cannot tell an unset value from a zero, so a few of those prove nothing.
    let is_mostly_certain = certain.is_some_and(|tally| 2 * tally.count() >= possible.count());
    Some(match (fault, certain.map(|tally| tally.example.is_nan)) {
        (Fault::Hash, _) => return is_common.then_some((Kind::UnstableHash, Warning)),
        (Fault::UnsetRead | Fault::UnsetOutput, Some(_)) if is_mostly_certain => {
            (Kind::Unset, Error)
        }
        (Fault::UnsetRead | Fault::UnsetOutput, _) => return None,
        (Fault::HalfOverflow | Fault::Int16Overflow, Some(_)) => (Kind::MediumpOverflow, Warning),
        (Fault::Violation(Rule::TanhRange), Some(_)) => (Kind::PossiblyUndefined, Warning),
        // The overflow before it is the finding.
        (Fault::InfiniteRatio, _) => return None,
        (_, Some(true)) => (Kind::Nan, Error),
        // An infinity is defined, and often harmless, as in 1 / (1 + exp(x)).
        (Fault::Overflow | Fault::HalfOverflow, _) => return None,
        // Most drivers carry on with their formula: to an infinity, or along the mirrored curve.
        (Fault::ZeroDivisor | Fault::ReversedEdges | Fault::EqualEdges, Some(_)) => {
            (Kind::Undefined, Warning)
        }
        // Most drivers then read some level of the right texture.
        (Fault::Violation(Rule::UniformLookup), Some(_)) => (Kind::Undefined, Warning),
        (_, Some(_)) => (Kind::Undefined, Error),
        _ if possible.example.op.is_some_and(has_non_float_fault) => return None,
        _ if fault.needs_zero() && !is_common => return None,
        _ if !possible.example.operands.iter().all(is_narrow) => return None,
        _ => (Kind::PossiblyUndefined, Warning),
    })
}

fn message(key: &Key, kind: Kind, hit: &Hit) -> String {
    let verb = if kind == Kind::PossiblyUndefined { "is possibly" } else { "is" };
    let what = key.fault.describe(verb);
    match kind {
        _ if key.fault == Fault::Violation(Rule::TanhRange) => {
            format!("{}, so the result is possibly undefined", key.fault.describe("is"))
        }
        Kind::UnstableHash if hit.is_of_sine => what.replace("rounding error", "error of sin"),
        Kind::Undefined => format!("{what}, so the result is undefined"),
        Kind::PossiblyUndefined => format!("{what}, by a GPU's rounding"),
        Kind::Nan if key.is_vertex => format!("{what}, and an output becomes NaN"),
        Kind::Nan => format!("{what}, and the colour becomes NaN"),
        _ => what,
    }
}

/// The message for a variable that was never written, unless it has no name in the source.
fn describe_unset(program: &Program, fault: Fault, hit: &Hit) -> Option<String> {
    let span = program.origin(hit.unset?).span.filter(|span| !span.range().is_empty())?;
    let (name, line) = (program.sources().text(span), program.sources().locate(span).line);
    Some(match fault {
        Fault::UnsetRead => format!("`{name}` (line {line}) is read before it has a value"),
        _ => format!("{}: nothing is written to `{name}` (line {line})", fault.describe("is")),
    })
}

fn operands(fault: Fault, hit: &Hit) -> Vec<Operand> {
    let Some(op) = hit.op else { return Vec::new() };
    let to_operand = |(name, scalar, range): (_, _, Range<Scalar>)| {
        let bounds = [range.low, range.high].map(|word| match scalar {
            Type::Int => word.bits() as i32 as f32,
            Type::Uint => word.bits() as f32,
            _ => word.0,
        });
        Operand { name, bounds }
    };
    list_operands(op, fault, hit.operands).into_iter().map(to_operand).collect()
}
