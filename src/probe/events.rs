//! Everything that one vertex or fragment did, with its exact run and its run on ranges side by side.

use std::collections::BTreeMap;

use crate::math::lanes::Scalar;
use crate::math::range::Range;
use crate::program::{Program, Reading, Site, Value};

/// The most events inside loops that are kept for one vertex or fragment.
const MOST_IN_LOOPS: usize = 1 << 15;

/// The same for all the triangles over a pixel together, which have equal shares.
const SHARED_IN_LOOPS: usize = 1 << 17;

/// About what an event costs, and what a step costs once it is a line of text or JSON.
const EVENT_BYTES: usize = 512;
const STEP_BYTES: usize = 4096;

/// One scalar at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub value: Value,
    /// Its bits; none if only a GPU may get here.
    pub exact: Option<u32>,
    /// None if nothing was painted on ranges, or they gave up on the loop.
    pub allowed: Option<Range<Scalar>>,
}

impl Term {
    /// The exact value of a float, or NaN.
    pub fn float(&self) -> f32 {
        self.exact.map_or(f32::NAN, f32::from_bits)
    }
}

/// One time that a lane reached a [`Site`]. The program gives a value's operation and span.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub site: Site,
    /// Which pass of each loop round it, outermost first, from 1. An unrolled loop has none.
    pub passes: Vec<u32>,
    /// Whether the exact frame runs it. If not, a GPU may.
    pub is_executed: bool,
    /// Whether every correct GPU runs it.
    pub is_certain: bool,
    pub results: Vec<Term>,
    pub operands: Vec<Term>,
}

/// The events of one lane. What no run reached is left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    /// By the place and the pass of each loop round the event, and then its own place.
    in_order: BTreeMap<Vec<u32>, Event>,
    /// That key for the loops that are open.
    loops: Vec<u32>,
    /// How many events in loops the exact run has had, and the run on ranges.
    in_loops: [usize; 2],
    /// How many of each are kept.
    room_in_loops: usize,
}

impl Events {
    pub(super) fn new(room_in_loops: usize) -> Self {
        Self { room_in_loops, ..Self::default() }
    }

    /// How many events inside loops a lane may keep, with this many triangles over its pixel.
    pub(super) fn room_in_loops(triangles: usize) -> usize {
        MOST_IN_LOOPS.min(SHARED_IN_LOOPS / triangles.max(1))
    }

    /// About the most memory that one lane of `program` needs.
    pub(super) fn most_bytes(program: &Program, room_in_loops: usize) -> usize {
        let in_loops = if program.loop_copies().is_empty() { 0 } else { room_in_loops };
        (program.size() + 2 * in_loops) * EVENT_BYTES + program.steps().len() * STEP_BYTES
    }

    /// In the order that they happened.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.in_order.values()
    }

    /// The results at a site that is outside all loops.
    pub fn at(&self, site: Site) -> Option<&[Term]> {
        self.iter().rfind(|event| event.site == site).map(|event| &event.results[..])
    }

    /// Whether later passes of loops were left out of the exact run.
    pub fn is_cut_short(&self) -> bool {
        self.in_loops[0] > self.room_in_loops
    }

    /// Leaves out the inputs and outputs that a probe added to `program`.
    pub(super) fn without_probes(mut self, program: &Program) -> Self {
        self.in_order.retain(|_, event| match event.site {
            Site::Input(index) => index < program.inputs().len(),
            Site::Output(index) => index < program.outputs().len(),
            _ => true,
        });
        self
    }

    pub(super) fn record(&mut self, reading: &Reading, lane: usize) {
        let (tap, active) = (reading.tap, reading.is_active(lane));
        self.loops.truncate(2 * tap.depth);
        match (tap.site, &mut self.loops[..]) {
            (Site::Loop, _) => return self.loops.extend([tap.order, 0]),
            (Site::Pass, [.., pass]) => return *pass += 1,
            _ if !active.low => return,
            _ => {}
        }
        if tap.depth > 0 {
            let count = &mut self.in_loops[usize::from(reading.is_on_ranges)];
            *count += 1;
            if *count > self.room_in_loops {
                return;
            }
        }
        let blank = |values: &[Value]| {
            values.iter().map(|&value| Term { value, exact: None, allowed: None }).collect()
        };
        let key = [&self.loops[..], &[tap.order]].concat();
        let event = self.in_order.entry(key).or_insert_with(|| Event {
            site: tap.site,
            passes: self.loops.iter().skip(1).step_by(2).copied().collect(),
            is_executed: false,
            is_certain: false,
            results: blank(tap.results()),
            operands: blank(tap.operands()),
        });
        let fill = |term: &mut Term, heard: Range<Scalar>| match reading.is_on_ranges {
            true => _ = term.allowed.get_or_insert(heard),
            false => term.exact = Some(heard.low.bits()),
        };
        (0..).zip(&mut event.results).for_each(|(at, term)| fill(term, reading.result(at, lane)));
        (0..).zip(&mut event.operands).for_each(|(at, term)| fill(term, reading.operand(at, lane)));
        event.is_executed |= !reading.is_on_ranges;
        event.is_certain |= reading.is_on_ranges && active.high;
    }
}
