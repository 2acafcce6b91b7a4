//! Finds `mediump` that decays as time grows.
//!
//! A tiny frame early and one late show whether any `mediump` operation takes a growing operand. If
//! so, time is swept, and the frames in fp16 are held against the exact ones.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use image::{Rgba, RgbaImage};

use super::frames::{Film, each_pass};
use super::{Finding, Kind, Operand, Place, Sample, Severity};
use crate::math::Simd;
use crate::math::lanes::Scalar;
use crate::math::range::Range;
use crate::probe::fault::operand_names;
use crate::probe::{self, Stage};
use crate::program::{
    Expression, Fragments, Hearing, Listener, Op, Precision, PrecisionMode, Program, Shader, Site,
    Type, Value,
};
use crate::raster::{Draw, DrawList, Renderer};
use crate::{Error, Result};

/// An error above this many codes is visible.
const CODES: u8 = 8;
/// It must be on this share of what is drawn, beyond twice the pixels that have it from the start.
const SHARE: f64 = 0.01;

/// Times at which time is still precise, and at which a session is surely over.
const EARLY: [f32; 3] = [0.3, 0.7, 1.1];
const LATE: f32 = 7_201.3;
/// Each step of the sweep is this much later than the last.
const STEP: f32 = 1.13;
/// A stray bad frame, as when a flipbook turns a page a moment early, is no decay. Of this many steps
/// from a bad one on, half must be bad.
const WINDOW: usize = 8;

/// An operand is growing if it ends above this, and above this many times what it was.
const GROWTH: f32 = 16.0;

const FIX: &str =
    "keep time `highp` until `fract` or `mod` has made it small, or wrap it on the CPU";

/// The longer sides of the frames that are probed, and of those that are compared.
const PROBE_SIDE: u32 = 24;
const SWEEP_SIDE: u32 = 64;

pub(super) fn findings(film: &mut Film, mode: PrecisionMode, simd: Simd) -> Result<Vec<Finding>> {
    let (early, late) = (film.frame(EARLY[2], PROBE_SIDE)?, film.frame(LATE, PROBE_SIDE)?);
    let mut findings = Vec::new();
    for (pass, (early, late)) in each_pass(&early).zip(each_pass(&late)).enumerate() {
        let mut shaders: Vec<_> = late.frame.draws.iter().map(|draw| &draw.shader).collect();
        shaders.sort_by_key(|shader| Arc::as_ptr(shader));
        shaders.dedup_by_key(|shader| Arc::as_ptr(shader));
        for shader in shaders {
            let suspect = Suspect { shader, pass, mode, simd };
            let found = suspect.culprit(&early, &late).and_then(|culprit| {
                culprit.map_or(Ok(None), |culprit| suspect.sweep(film, culprit))
            });
            findings.extend(match found {
                // It has been drawn before, so a loop has stopped ending.
                Err(Error::Source(error)) => {
                    let error =
                        error.note("that happens only in fp16, or as time grows to 2 hours");
                    Some(Finding::new(Kind::MediumpDecay, Severity::Warning, error, FIX))
                }
                other => other?,
            });
        }
    }
    Ok(findings)
}

/// One shader in one pass.
struct Suspect<'a> {
    shader: &'a Arc<Shader>,
    pass: usize,
    mode: PrecisionMode,
    simd: Simd,
}

/// An operation, and whether it is in the fragment program. They sort in the order that they run.
type Operation = (bool, Value);

impl Suspect<'_> {
    fn program(&self, is_fragment: bool) -> &Program {
        if is_fragment { self.shader.fragment() } else { self.shader.vertex() }
    }

    fn is_drawn_by(&self, draw: &Draw) -> bool {
        Arc::ptr_eq(&draw.shader, self.shader)
    }

    /// The operands of `value` that are rounded to fp16.
    fn halves(&self, (is_fragment, value): Operation) -> Vec<usize> {
        let program = self.program(is_fragment);
        let is_forced = is_fragment && self.shader.is_forced_by(self.mode);
        let is_medium = |value| is_forced || program.origin(value).precision < Precision::High;
        let rounds_all = match program.expression(value) {
            Expression::Apply(Op::Select | Op::Copy, _) => return Vec::new(),
            Expression::Apply(op, _) if op.is_check() => return Vec::new(),
            Expression::Apply(..) => is_medium(value),
            _ => false,
        };
        let is_half = |&(_, operand): &(usize, Value)| {
            let is_given = matches!(
                program.expression(operand),
                Expression::Uniform { .. } | Expression::Input { .. }
            );
            program.type_of(operand) == Type::Float
                && (rounds_all || (is_given && is_medium(operand)))
        };
        let operands = program.expression(value).operands().enumerate();
        operands.filter(is_half).map(|(index, _)| index).collect()
    }

    /// The first operation that rounds a growing operand.
    fn culprit(&self, early: &DrawList, late: &DrawList) -> Result<Option<Operation>> {
        let all = [false, true].into_iter().flat_map(|is_fragment| {
            self.program(is_fragment).values().map(move |value| (is_fragment, value))
        });
        let halves = all.map(|operation| (operation, self.halves(operation)));
        let halves: BTreeMap<_, _> = halves.filter(|(_, operands)| !operands.is_empty()).collect();
        if halves.is_empty() {
            return Ok(None);
        }
        let measure = |list| -> Result<_> {
            let meter = Arc::new(Meter { halves: halves.clone(), largest: Mutex::default() });
            let wanted = |_: &Shader, stage, site| matches!(site, Site::Value(value) if halves.contains_key(&(stage == Stage::Fragment, value)));
            let paint = probe::exactly(self.simd);
            probe::listen(list, |draw| self.is_drawn_by(draw), wanted, meter.clone(), &paint)?;
            Ok(std::mem::take(&mut *meter.largest.lock().unwrap_or_else(PoisonError::into_inner)))
        };
        let (before, after) = (measure(early)?, measure(late)?);
        let has_grown = |(key, size): &(_, f32)| {
            *size > GROWTH * before.get(key).map_or(1.0, |size: &f32| size.max(1.0))
        };
        Ok(after.into_iter().find(has_grown).map(|((operation, _), _)| operation))
    }

    /// How fp16 in this shader alone changes the pass at `time`.
    fn damage(&self, film: &mut Film, time: f32) -> Result<Damage> {
        let whole = film.frame(time, SWEEP_SIDE)?;
        let list = whole.up_to(self.pass).unwrap_or(whole);
        let mut halved = list.clone();
        for draw in halved.frame.draws.iter_mut().filter(|draw| self.is_drawn_by(draw)) {
            draw.shader = Arc::clone(self.shader.halved(self.mode).unwrap_or(self.shader));
        }
        let mut renderer = Renderer::default().with_simd(self.simd);
        let [exact, rounded] = [renderer.render(&list)?, renderer.render(&halved)?];
        Ok(Damage::between(&exact, &rounded, list, time))
    }

    fn sweep(&self, film: &mut Film, culprit: Operation) -> Result<Option<Finding>> {
        let mut from_the_start = 0;
        for time in EARLY {
            from_the_start = from_the_start.max(self.damage(film, time)?.count);
        }
        let is_bad = |damage: &Damage| {
            damage.count as f64 > 2.0 * from_the_start as f64 + SHARE * damage.drawn as f64
        };
        let times = std::iter::successors(Some(2.0), |time| Some(time * STEP));
        let mut recent = Vec::new();
        for time in times.take_while(|&time| time < LATE).map(|time| (time * 100.0).round() / 100.0)
        {
            recent.push(Some(self.damage(film, time)?).filter(is_bad));
            let window = &recent[recent.len().saturating_sub(WINDOW)..];
            if let bad @ [first, ..] = &window.iter().flatten().collect::<Vec<_>>()[..]
                && bad.len() >= WINDOW / 2
            {
                return self.finding(culprit, first);
            }
        }
        Ok(None)
    }

    fn finding(&self, (is_fragment, value): Operation, damage: &Damage) -> Result<Option<Finding>> {
        let (program, &Damage { time, worst, count, .. }) = (self.program(is_fragment), damage);
        let Some(span) = program.origin(value).span else { return Ok(None) };
        let trace = probe::trace(&damage.list, worst, &probe::exactly(self.simd), None)?;
        let own = trace
            .touches
            .iter()
            .filter(|touch| self.is_drawn_by(&damage.list.frame.draws[touch.draw]));
        let mut events = own.filter(|_| is_fragment).flat_map(|touch| touch.fragment.iter());
        let terms =
            events.find(|event| event.site == Site::Value(value)).map(|event| &event.operands);
        let names = match *program.expression(value) {
            Expression::Apply(op, _) => operand_names(op),
            _ => &["u", "v"],
        };
        let operands = names.iter().zip(terms.into_iter().flatten());
        let operands =
            operands.map(|(name, term)| Operand { name, bounds: [term.float(); 2] }).collect();

        let message = format!(
            "this mediump value grows with time; in fp16, the error passes {CODES} codes from {time} s"
        );
        let (place, size) = (Place::Pixel(worst), damage.list.frame.size);
        Ok(Some(Finding {
            sample: Some(Sample { place, size, time, operands, count }),
            topic: Kind::MediumpDecay.name().to_owned(),
            ..Finding::new(
                Kind::MediumpDecay,
                Severity::Warning,
                program.sources().error(span, message),
                FIX,
            )
        }))
    }
}

/// How a frame in fp16 differs from the exact one.
struct Damage {
    list: DrawList,
    time: f32,
    /// How many pixels are visibly wrong, and how many are not the background.
    count: usize,
    drawn: usize,
    worst: [u32; 2],
}

impl Damage {
    fn between(exact: &RgbaImage, rounded: &RgbaImage, list: DrawList, time: f32) -> Self {
        let errors = exact.enumerate_pixels().zip(rounded.pixels()).map(|((x, y, a), b)| {
            ((0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max), [x, y])
        });
        Self {
            count: errors.clone().filter(|&(error, _)| error > CODES).count(),
            drawn: exact.pixels().filter(|&&pixel| pixel != Rgba(list.frame.clear)).count(),
            worst: errors.max().unwrap_or_default().1,
            list,
            time,
        }
    }
}

/// Measures the largest size of some operands.
struct Meter {
    halves: BTreeMap<Operation, Vec<usize>>,
    largest: Mutex<BTreeMap<(Operation, usize), f32>>,
}

impl Meter {
    fn hear(&self, is_fragment: bool, lanes: Vec<usize>) -> Option<Hearing<'_>> {
        Some(Box::new(move |reading| {
            let Site::Value(value) = reading.tap.site else { return };
            for &operand in &self.halves[&(is_fragment, value)] {
                let active = lanes.iter().filter(|&&lane| reading.is_active(lane).low);
                let values = active.map(|&lane| reading.operand(operand, lane));
                let sizes = values.map(|Range { low: Scalar(x), .. }| x.abs());
                let size = sizes.filter(|size| size.is_finite()).fold(0.0, f32::max);
                let mut largest = self.largest.lock().unwrap_or_else(PoisonError::into_inner);
                let known = largest.entry(((is_fragment, value), operand)).or_default();
                *known = known.max(size);
            }
        }))
    }
}

impl Listener for Meter {
    fn vertices(&self, _: usize, vertices: std::ops::Range<usize>) -> Option<Hearing<'_>> {
        self.hear(false, (0..vertices.len()).collect())
    }

    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>> {
        self.hear(true, batch.lanes().collect())
    }
}
