//! Finds the undefined results that the exact frame computes at pixels whose range is wide.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Cause, CauseKind, quote_excerpt, spread};
use crate::math::Simd;
use crate::oracle::Tolerance;
use crate::probe::fault::{Fault, can_fail};
use crate::probe::{self, Stage};
use crate::program::{Expression, Fragments, Hearing, Listener, Op, Program, Shader, Site, Value};
use crate::raster::DrawList;

const SAMPLED_PIXEL_COUNT: usize = 2048;
pub(super) const MAX_CAUSE_COUNT: usize = 5;

/// Each pass is drawn with all those before it, so only this many offscreen passes are searched.
pub(in crate::oracle) const MAX_OFFSCREEN_PASS_COUNT: usize = 8;

/// The undefined results at a sample of `pixels`, one for each line and the commonest first.
pub(super) fn find_undefined_results(
    list: &DrawList,
    pixels: &[[u32; 2]],
    (tolerance, simd): (Tolerance, Simd),
) -> Vec<Cause> {
    let list = list.clone().with_precision(tolerance.precision());
    let mut found = search_pass(&list, Some(spread(pixels, SAMPLED_PIXEL_COUNT)), tolerance, simd);
    for pass in (0..list.offscreen.len()).rev().take(MAX_OFFSCREEN_PASS_COUNT) {
        let earlier = list.up_to(pass).into_iter();
        found.extend(earlier.flat_map(|earlier| search_pass(&earlier, None, tolerance, simd)));
    }
    let mut lines = HashSet::new();
    found
        .into_iter()
        .filter(|cause| lines.insert(cause.line.clone()))
        .take(MAX_CAUSE_COUNT)
        .collect()
}

/// The operation of `value`, if it has a source line and can be undefined with finite operands.
fn get_fallible_op(program: &Program, value: Value) -> Option<Op> {
    let &Expression::Apply(op, _) = program.expression(value) else { return None };
    let only_overflows = matches!(op, Op::Mul | Op::Square | Op::Exp2);
    let is_fallible = (can_fail(op) && !only_overflows) || op.is_16_bit_conversion();
    (is_fallible && program.origin(value).span.is_some()).then_some(op)
}

/// Searches the last pass of `list` at `pixels`, or else at an even sample of all its pixels.
fn search_pass(
    list: &DrawList,
    pixels: Option<Vec<[u32; 2]>>,
    tolerance: Tolerance,
    simd: Simd,
) -> Vec<Cause> {
    let shaders: Vec<_> = list.frame.draws.iter().map(|draw| Arc::clone(&draw.shader)).collect();
    let mut is_fallible = HashMap::new();
    for shader in &shaders {
        is_fallible.entry(Arc::as_ptr(shader)).or_insert_with(|| {
            [shader.vertex(), shader.fragment()].iter().any(|program| {
                program.values().any(|value| get_fallible_op(program, value).is_some())
            })
        });
    }
    if !is_fallible.values().any(|&is_fallible| is_fallible) {
        return Vec::new();
    }
    let size = list.frame.size;
    let pixels = pixels.unwrap_or_else(|| {
        let indices = (0..size.area() as u32).step_by((size.area() / SAMPLED_PIXEL_COUNT) | 1);
        indices.map(|index| [index % size.width(), index / size.width()]).collect()
    });
    let pixels = pixels.into_iter().map(|[x, y]| [x, size.height() - 1 - y]).collect();
    let recorder = Arc::new(FaultRecorder { shaders, pixels, tolerance, counts: Mutex::default() });
    let is_tapped = |shader: &Shader, stage: Stage, site| matches!(site, Site::Value(value) if get_fallible_op(stage.of(shader), value).is_some());
    let is_chosen = |draw: &crate::raster::Draw| is_fallible[&Arc::as_ptr(&draw.shader)];
    // A loop may stall in fp16. What was recorded until then still holds.
    _ = probe::listen(list, is_chosen, is_tapped, recorder.clone(), &probe::exactly(simd));
    recorder.get_causes()
}

/// A fault at an operation: the draw's index, whether it is in the fragment stage, and the value.
type FaultSite = (usize, bool, Value, Fault);

struct FaultRecorder {
    /// The shader of each draw.
    shaders: Vec<Arc<Shader>>,
    /// With rows counted from the bottom.
    pixels: HashSet<[u32; 2]>,
    tolerance: Tolerance,
    /// How many vertices or fragments met each fault.
    counts: Mutex<BTreeMap<FaultSite, usize>>,
}

impl FaultRecorder {
    fn get_program(&self, draw: usize, is_fragment: bool) -> &Program {
        if is_fragment { self.shaders[draw].fragment() } else { self.shaders[draw].vertex() }
    }

    fn observe_lanes(
        &self,
        draw: usize,
        is_fragment: bool,
        lanes: Vec<usize>,
    ) -> Option<Hearing<'_>> {
        let program = self.get_program(draw, is_fragment);
        let allows_reversed_edges = self.tolerance.accuracy.reversed_smoothstep;
        (!lanes.is_empty()).then_some(Box::new(move |reading| {
            let Site::Value(value) = reading.tap.site else { return };
            let Some(op) = get_fallible_op(program, value) else { return };
            let active = lanes.iter().filter(|&&lane| reading.is_active(lane).high);
            let mut faults = active
                .filter_map(|&lane| Fault::find_in_lane(op, reading, lane))
                .filter(|&fault| fault != Fault::Overflow)
                .filter(|&fault| !(fault == Fault::ReversedEdges && allows_reversed_edges));
            if let Some(fault) = faults.next() {
                let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
                *counts.entry((draw, is_fragment, value, fault)).or_default() += 1 + faults.count();
            }
        }))
    }

    fn get_causes(&self) -> Vec<Cause> {
        let counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        let mut sites: Vec<_> = counts.iter().collect();
        sites.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let mut spans = HashSet::new();
        let describe_site = |(&(draw, is_fragment, value, fault), _): (&FaultSite, _)| {
            let program = self.get_program(draw, is_fragment);
            let span = program.origin(value).span?;
            let location = spans
                .insert((std::ptr::from_ref(program), span))
                .then(|| program.sources().locate(span))?;
            let (code, reason) =
                (quote_excerpt(program.sources().text(span)), fault.describe("is"));
            Some(Cause {
                kind: CauseKind::Undefined,
                message: format!("{code} is undefined: {reason}"),
                line: Some((location.file.to_owned(), location.line)),
            })
        };
        sites.into_iter().filter_map(describe_site).take(4 * MAX_CAUSE_COUNT).collect()
    }
}

impl Listener for FaultRecorder {
    fn vertices(&self, draw: usize, vertices: std::ops::Range<usize>) -> Option<Hearing<'_>> {
        self.observe_lanes(draw, false, (0..vertices.len()).collect())
    }

    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>> {
        let is_sampled =
            |&lane: &usize| self.pixels.contains(&batch.pixel.each_ref().map(|axis| axis[lane]));
        self.observe_lanes(batch.draw, true, batch.lanes().filter(is_sampled).collect())
    }
}
