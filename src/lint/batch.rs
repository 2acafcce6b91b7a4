//! Follows one batch of vertices or fragments through a watched program. Faults are held back until
//! the end, when it is known which of them show.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use super::plan::{Mark, Plan, Post, UnsetOperand};
use super::watch::{Hit, Key, Tally, Watcher};
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::probe::Stage;
use crate::probe::fault::{Fault, read_operands};
use crate::program::{BATCH, Hearing, Reading, Site};

/// A colour that may vary by more than this is visibly in doubt.
const VISIBLE: f32 = 8.0 / 255.0;

impl Watcher {
    pub fn hear(&self, draw: usize, stage: Stage, lanes: Vec<Lane>) -> Option<Hearing<'_>> {
        let plan = &self.plans[self.draws[draw].0][stage as usize];
        let is_vertex = stage == Stage::Vertex;
        let mut batch =
            Batch { watcher: self, plan, draw, is_vertex, lanes, hits: BTreeMap::new() };
        Some(Box::new(move |reading| match reading.tap.site {
            Site::Value(value) => batch.operation(&plan.posts[&value], reading),
            Site::Output(index) => batch.output(index, reading),
            _ => batch.finish(reading),
        }))
    }
}

/// What has happened to one vertex or fragment so far.
#[derive(Default)]
pub(super) struct Lane {
    index: usize,
    place: usize,
    has_fault: bool,
    has_hash: bool,
    /// An undefined value has decided a comparison, an integer or a place in a texture.
    is_steered: bool,
    /// An output is undefined.
    is_spoiled: bool,
    /// The colour, or whether there is one, is visibly in doubt.
    is_wide: bool,
    is_hidden: bool,
    is_nan: bool,
}

impl Lane {
    pub fn new(index: usize, place: usize) -> Self {
        Self { index, place, ..Self::default() }
    }

    fn shows(&self, fault: Fault) -> bool {
        let is_cause = fault == Fault::Hash || self.is_steered;
        !self.is_hidden && ((self.is_spoiled && fault != Fault::Hash) || (is_cause && self.is_wide))
    }
}

struct Batch<'a> {
    watcher: &'a Watcher,
    plan: &'a Plan,
    draw: usize,
    is_vertex: bool,
    lanes: Vec<Lane>,
    /// By line and fault, each lane's first.
    hits: BTreeMap<(usize, Fault), Vec<Option<Hit>>>,
}

/// Whether a value that may be unset is so. The exact frame reads it as zero.
fn looks_unset(reading: &Reading, value: Range<Scalar>) -> bool {
    if reading.is_on_ranges { value.is_undefined().any() } else { value.low.bits() == 0 }
}

/// The lanes in which an operation may fail, or read what was never written.
fn suspects(post: &Post, reading: &Reading) -> [bool; BATCH] {
    if !reading.is_on_ranges {
        return [post.can_fail || !post.unset.is_empty(); BATCH];
    }
    let (mut marks, results) = ([false; BATCH], reading.tap.results().len());
    if post.can_fail {
        // A fault makes an undefined result out of defined operands.
        reading.mark_undefined(0, &mut marks, true);
        // Read as floats, any word and a boolean that may be true are undefined too.
        if marks != [false; BATCH] && !post.fails_quietly() {
            let operands = results..results + reading.tap.operands().len();
            operands.for_each(|operand| reading.mark_undefined(operand, &mut marks, false));
        }
    }
    for &UnsetOperand { index: operand, .. } in &post.unset {
        reading.mark_undefined(results + operand, &mut marks, true);
    }
    marks
}

impl Batch<'_> {
    fn note(&mut self, at: usize, fault: Fault, mark: Mark, hit: Hit) {
        let hits = self.hits.entry((mark.line, fault));
        hits.or_insert_with(|| vec![None; self.lanes.len()])[at].get_or_insert(hit);
        let lane = &mut self.lanes[at];
        *(if fault == Fault::Hash { &mut lane.has_hash } else { &mut lane.has_fault }) = true;
    }

    /// Notes the lanes in which an undefined value decides something.
    fn steer(&mut self, reading: &Reading) {
        let (mut marks, results) = ([false; BATCH], reading.tap.results().len());
        // Only the first two of a sample's operands are its place.
        for operand in 0..reading.tap.operands().len().min(2) {
            reading.mark_undefined(results + operand, &mut marks, true);
        }
        if marks != [false; BATCH] {
            for lane in self.lanes.iter_mut().filter(|lane| marks[lane.index] && !lane.is_steered) {
                lane.is_steered = reading.is_active(lane.index).low;
            }
        }
    }

    fn operation(&mut self, post: &Post, reading: &Reading) {
        if post.steers {
            self.steer(reading);
        }
        let mut marks = suspects(post, reading);
        let hash = post.op.zip(post.hash_of_sine).filter(|_| reading.is_on_ranges);
        if let Some((_, is_of_sine)) = hash {
            let hits = self.hits.get(&(post.mark.line, Fault::Hash));
            for (at, lane) in self.lanes.iter().enumerate() {
                marks[lane.index] |=
                    (is_of_sine || !lane.has_hash) && hits.is_none_or(|hits| hits[at].is_none());
            }
        }
        if marks == [false; BATCH] {
            return;
        }
        for at in 0..self.lanes.len() {
            let lane = &mut self.lanes[at];
            let index = lane.index;
            // A branch that may go either way often guards just this operation.
            if !marks[index] || !reading.is_active(index).high {
                continue;
            }
            let operands = read_operands(reading, index);
            // After a fault, an undefined operand may as well be that fault's doing.
            let is_unset = |operand: &&UnsetOperand| {
                (operand.is_certain || !lane.has_fault || !reading.is_on_ranges)
                    && looks_unset(reading, reading.operand(operand.index, index))
            };
            let unset = post.unset.iter().find(is_unset).map(|operand| operand.source);
            let failing = post.op.filter(|_| post.can_fail);
            let fault = if unset.is_some() {
                Some(Fault::UnsetRead)
            } else if let Some((op, is_of_sine)) = hash
                && (is_of_sine || !lane.has_hash)
                && Fault::is_hash(op, operands)
            {
                Some(Fault::Hash)
            } else {
                failing.and_then(|op| Fault::find_in_lane(op, reading, index))
            };
            if let Some(fault) = fault {
                lane.is_steered |= post.fails_quietly();
                let hit = Hit {
                    op: post.op,
                    is_nan: !post.fails_quietly() && !reading.result(0, index).low.0.is_finite(),
                    unset,
                    is_of_sine: post.hash_of_sine == Some(true),
                    ..Hit::new(post.mark.span, lane.place, operands)
                };
                self.note(at, fault, post.mark, hit);
            }
        }
    }

    fn output(&mut self, output: usize, reading: &Reading) {
        let (outlets, is_color) = (&self.plan.outlets[&output], self.plan.color == Some(output));
        if self.hits.is_empty() && outlets.iter().all(|outlet| outlet.unset.is_none()) {
            return;
        }
        for outlet in outlets {
            for at in 0..self.lanes.len() {
                let lane = &mut self.lanes[at];
                let value = reading.result(outlet.component, lane.index);
                let seen = if is_color { value.within(0.0, 1.0) } else { value };
                lane.is_spoiled |= value.is_undefined().any();
                lane.is_wide |= (seen.high - seen.low).0 > VISIBLE;
                lane.is_nan |= value.low.0.is_nan();
                if is_color && outlet.component == 3 && self.watcher.draws[self.draw].1 {
                    lane.is_hidden = value.high.0 <= 0.0;
                }
                if let Some((mark, source)) = outlet.unset
                    && (!lane.has_fault || !reading.is_on_ranges)
                    && looks_unset(reading, value)
                {
                    let hit =
                        Hit { unset: Some(source), ..Hit::new(mark.span, lane.place, [value; 3]) };
                    self.note(at, Fault::UnsetOutput, mark, hit);
                }
            }
        }
    }

    fn finish(&mut self, reading: &Reading) {
        for lane in &mut self.lanes {
            let Range { low: may_discard, high: discards } = reading.result(0, lane.index);
            lane.is_hidden |= discards.any();
            lane.is_wide |= may_discard.any();
        }
        let Self { watcher, draw, is_vertex, .. } = *self;
        let shader = watcher.draws[draw].0;
        let mut heard = watcher.heard.lock().unwrap_or_else(PoisonError::into_inner);
        *heard.fragments.entry(shader).or_default() += if is_vertex { 0 } else { self.lanes.len() };
        for (&(line, fault), hits) in &self.hits {
            let key = Key { shader, is_vertex, line, fault };
            let suspects = watcher.possible.as_ref().map(|possible| possible.tallies.get(&key));
            for (hit, lane) in hits.iter().zip(&self.lanes) {
                let counts = match suspects {
                    None => lane.shows(fault),
                    Some(tally) => tally.is_some_and(|tally| tally.has(lane.place)),
                };
                if let Some(hit) = hit.filter(|_| counts) {
                    let example = Hit { is_nan: hit.is_nan && lane.is_nan, ..hit };
                    let first = || Tally::new(example, draw);
                    heard.tallies.entry(key).or_insert_with(first).add(example, draw);
                }
            }
        }
    }
}
