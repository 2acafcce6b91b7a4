//! Turns the events of one vertex or fragment into lines: one for each variable that it assigns.

use super::formula::Formulas;
use super::notation::Text;
use super::numbers::Numbers;
use super::source::{Quotes, Source};
use crate::probe::fault::Fault;
use crate::probe::{Event, Events, Term};
use crate::program::{Detail, Expression, Op, Program, Rule, Sample, Site, built_in};
use crate::texture::{Texel, Texture};

/// One named value at one vertex or pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The variable's name.
    pub name: String,
    /// What it holds.
    pub value: Numbers,
    /// How it was computed, with the numbers filled in.
    pub formula: Option<String>,
    /// The statement.
    pub source: Option<Source>,
    /// Which pass of each loop round it, outermost first, from 1. A short loop with a fixed count
    /// is unrolled, and has none.
    pub passes: Vec<u32>,
    /// The samples taken since the line before.
    pub reads: Vec<TextureRead>,
    /// If the value is NaN or undefined, and became so here, the operation that did it.
    pub hazard: Option<String>,
}

/// One sample of a texture.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureRead {
    /// The slot's name.
    pub texture: String,
    /// Where it was read.
    pub uv: Numbers,
    /// The texels that have some weight.
    pub texels: Vec<Texel>,
    /// Their weighted sum.
    pub color: Numbers,
}

/// What one run of a program was given, did and wrote.
#[derive(Default)]
pub(super) struct Lines {
    pub uniforms: Vec<Line>,
    pub inputs: Vec<Line>,
    pub steps: Vec<Line>,
    pub outputs: Vec<Line>,
}

impl Lines {
    pub fn new(
        program: &Program,
        events: &Events,
        textures: &[Texture],
        quotes: &mut Quotes,
    ) -> Self {
        let (mut lines, mut formulas) = (Self::default(), Formulas::in_numbers(program));
        let (mut reads, mut hazard) = (Vec::new(), None);
        for event in events.iter().filter(|event| event.is_executed) {
            formulas.learn(event.operands.iter().chain(&event.results));
            let values: Vec<_> = event.results.iter().map(|term| term.value).collect();
            let (list, name, span) = match event.site {
                Site::Value(value) => {
                    if let Expression::Sample(sample) = program.expression(value) {
                        reads.push(read(program, sample, event, textures));
                    }
                    hazard = hazard.or_else(|| hazard_in(program, event));
                    continue;
                }
                Site::Uniform(index) => {
                    (&mut lines.uniforms, &program.uniforms()[index].name, None)
                }
                Site::Input(index) => (&mut lines.inputs, &program.inputs()[index].name, None),
                Site::Output(index) => (&mut lines.outputs, &program.outputs()[index].name, None),
                Site::Step(index) if !quotes.is_generated(program.steps()[index].span) => {
                    let step = &program.steps()[index];
                    (&mut lines.steps, &step.name, step.span)
                }
                _ => continue,
            };
            let shown =
                if name == built_in::FRAG_COLOR && span.is_none() { quotes.color } else { name };
            let is_given = matches!(event.site, Site::Uniform(_) | Site::Input(_));
            let value = Numbers::new(program, &event.results);
            if !is_given {
                formulas.forget(name, &values);
            }
            list.push(Line {
                name: shown.to_owned(),
                formula: formulas.write(&values),
                source: quotes.get(shown, span).filter(|_| !is_given),
                passes: event.passes.clone(),
                reads: std::mem::take(&mut reads),
                hazard: hazard.take().filter(|_| value.is_undefined()),
                value,
            });
            formulas.name(name, &values);
        }
        lines
    }
}

/// Gives `lines` the ranges of the same lines in another run. One that it did not reach has none.
pub(super) fn take_ranges(lines: &mut [Line], mut others: &[Line]) {
    for line in lines {
        let is_same = |other: &Line| {
            (&other.name, &other.source, &other.passes) == (&line.name, &line.source, &line.passes)
        };
        let Some(index) = others.iter().position(is_same) else {
            line.value.allowed = None;
            continue;
        };
        let other = &others[index];
        line.value.allowed.clone_from(&other.value.allowed);
        line.hazard = line.hazard.take().or_else(|| other.hazard.clone());
        for (read, other) in line.reads.iter_mut().zip(&other.reads) {
            read.uv.allowed.clone_from(&other.uv.allowed);
            read.color.allowed.clone_from(&other.color.allowed);
        }
        others = &others[index + 1..];
    }
}

/// The operation in words, if it makes an undefined result out of sound operands.
fn hazard_in(program: &Program, event: &Event) -> Option<String> {
    let &Expression::Apply(op, _) = program.expression(event.results[0].value) else { return None };
    let numbers = |term: &Term| Numbers::new(program, &[*term]);
    let result = numbers(&event.results[0]);
    let is_sound = |term: &Term| !numbers(term).is_undefined();
    if op == Op::Violates {
        return describe_violation(event);
    }
    if matches!(op, Op::Unset | Op::Zeroed)
        || op.is_check()
        || !result.is_undefined()
        || !event.operands.iter().all(is_sound)
    {
        return None;
    }
    let operand = |term| Text::atom(numbers(term).to_string());
    let call = Text::of(op, &event.operands.iter().map(operand).collect::<Vec<_>>()).0;
    Some(if result.exact[0].is_finite() {
        format!("{call} may be undefined on a GPU")
    } else {
        format!("{call} gives {result}")
    })
}

fn describe_violation(event: &Event) -> Option<String> {
    let rule = Rule::from_bits(event.operands[0].exact?);
    (event.results[0].exact? != 0).then(|| Fault::Violation(rule).describe("is"))
}

fn read(program: &Program, sample: &Sample, event: &Event, textures: &[Texture]) -> TextureRead {
    let operands: Vec<_> = event.operands.iter().map(Term::float).collect();
    let texels = textures.get(sample.texture).map(|texture| {
        let detail = match (sample.detail, &operands[2..]) {
            (Detail::Gradients(_), &[xu, xv, yu, yv]) => texture.level([[xu, xv], [yu, yv]]),
            (_, &[bias, xu, xv, yu, yv]) => texture.level([[xu, xv], [yu, yv]]) + bias,
            _ => operands[2],
        };
        texture.texels([operands[0], operands[1]], detail, sample.options)
    });
    TextureRead {
        texture: program.textures()[sample.texture].clone(),
        uv: Numbers::new(program, &event.operands[..2]),
        texels: texels.unwrap_or_default(),
        color: Numbers::new(program, &event.results),
    }
}
