//! Lowers loops: unrolled where the count is known and small, and otherwise as loops.
//!
//! Unrolling pays because whatever depends only on the counter then folds to a constant, or moves
//! to the per-draw prologue. The count is only a forecast: each unrolled pass still tests the
//! condition, and a real loop takes over if passes remain.

use std::collections::BTreeSet;

use super::branches::{Branch, Slot, forget};
use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::tree::{Effect, Loop};
use crate::program::{Op, Value};

const MOST_UNROLLED_PASSES: usize = 256;

/// Each unrolled pass that lanes may leave from keeps a copy of the variables until the end.
const MOST_UNROLLED_EXITS: usize = 8;

/// Unrolling stops where it would take the program past this many values.
const UNROLLED_SIZE: usize = 8192;

impl<'a> Lowering<'a> {
    pub(super) fn repeat(&mut self, whole: &'a Loop) -> Result<()> {
        let outer = self.suspend([Slot::Broke, Slot::Continued, Slot::Returned]);
        if whole.tests_first {
            self.test(whole)?;
        }
        let mut open = Vec::new();
        for passes_left in (0..self.forecast(whole)?).rev() {
            if !self.narrow(&mut open) {
                break;
            }
            let size_before = self.count_operations();
            self.pass(whole, &mut open)?;
            let size = self.count_operations();
            if size + (size - size_before) * passes_left > UNROLLED_SIZE {
                break;
            }
        }
        if self.state.contains_key(&Slot::Live) {
            self.real_loop(whole)?;
        }
        self.widen(open)?;
        forget(&mut self.state, &whole.counters);

        let returned = self.flag(Slot::Returned);
        let goes_on = self.apply(Op::Not, [returned]);
        self.set_flag(Slot::Live, goes_on);
        self.take_flag(Slot::Broke);
        self.resume(outer);
        Ok(())
    }

    /// Leaves live only the lanes that make another pass.
    fn test(&mut self, whole: &'a Loop) -> Result<()> {
        let again = self.expression(&whole.condition)?[0];
        self.set_flag(Slot::Live, again);
        Ok(())
    }

    fn step_and_test(&mut self, whole: &'a Loop) -> Result<()> {
        if let Some(step) = &whole.step {
            self.expression(step)?;
        }
        self.test(whole)
    }

    fn pass(&mut self, whole: &'a Loop, open: &mut Vec<Branch>) -> Result<()> {
        self.block(&whole.body)?;
        forget(&mut self.state, &whole.locals);
        self.take_flag(Slot::Broke);
        let continued = self.take_flag(Slot::Continued);
        if whole.can_exit_early {
            self.raise_where(Slot::Live, continued);
        } else {
            self.raise(Slot::Live);
        }
        if self.narrow(open) {
            self.step_and_test(whole)?;
        }
        Ok(())
    }

    /// How many passes to unroll, from running the loop without its body.
    fn forecast(&mut self, whole: &'a Loop) -> Result<usize> {
        let most = if whole.can_exit_early { MOST_UNROLLED_EXITS } else { MOST_UNROLLED_PASSES };
        let (state, is_naming) = (self.state.clone(), std::mem::take(&mut self.is_naming));
        self.work += state.len();
        let mut passes = 0;
        let forecast = loop {
            let live = self.flag(Slot::Live);
            match self.builder.known(live) {
                Some(0) => break passes,
                Some(_) if passes < most => passes += 1,
                _ => break 0,
            }
            self.step_and_test(whole)?;
        };
        (self.state, self.is_naming) = (state, is_naming);
        Ok(forecast)
    }

    fn real_loop(&mut self, whole: &'a Loop) -> Result<()> {
        let slots = self.carried_slots(whole);
        let initial = self.gather(&slots);
        let live = self.flag(Slot::Live);
        let enter =
            self.path.clone().into_iter().fold(live, |all, one| self.apply(Op::And, [all, one]));
        let enter = self.unless_discarded(enter);
        let before = self.state.clone();
        self.work += self.path.len();

        self.set_origin(whole.span, None);
        let open_loop = self.builder.begin_loop(enter, &initial);
        self.path.push(open_loop.running);
        self.scatter(&slots, &open_loop.variables);
        // A lane that is still running has not returned.
        self.take_flag(Slot::Returned);
        let returns = slots.iter().any(|&(slot, _)| slot == Slot::Result);
        self.state.remove(&Slot::Result);
        self.raise(Slot::Live);
        let mut open = Vec::new();
        self.pass(whole, &mut open)?;
        // Lanes that have left never read the counters again, so these need no select.
        open.iter_mut().for_each(|branch| forget(&mut branch.skipped, &whole.counters));
        self.widen(open)?;
        self.path.pop();
        if returns {
            self.complete_result();
        }
        let (next, live) = (self.gather(&slots), self.flag(Slot::Live));
        let again = self.unless_discarded(live);
        let results = self.builder.end_loop(open_loop, &next, again);

        self.state = before;
        self.scatter(&slots, &results);
        self.set_origin(whole.span, None);
        for (slot, _) in slots {
            if let Slot::Variable(id) = slot
                && !whole.counters.contains(&id.0)
            {
                let values = self.variable(id);
                self.name(id, &values);
            }
        }
        Ok(())
    }

    /// `discard` is the only way out of some loops.
    fn unless_discarded(&mut self, condition: Value) -> Value {
        let discarded = self.flag(Slot::Discarded);
        let kept = self.apply(Op::Not, [discarded]);
        self.apply(Op::And, [condition, kept])
    }

    /// What a pass may change that outlives it, each with its number of scalars.
    fn carried_slots(&mut self, whole: &Loop) -> Vec<(Slot, usize)> {
        let (mut slots, mut called) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![(whole.effects.clone(), true)];
        while let Some((effects, is_own)) = pending.pop() {
            self.work += effects.len();
            for effect in &self.unit.effects[effects] {
                match *effect {
                    Effect::Write(id) => {
                        let slot = Slot::Variable(id);
                        let outlives =
                            self.state.contains_key(&slot) && !whole.locals.contains(&id.0);
                        slots.extend(outlives.then_some(slot));
                    }
                    Effect::Call(id, _) if called.insert(id) => {
                        let body = self.unit.function(id).body.as_ref();
                        pending.extend(body.map(|body| (body.effects.clone(), false)));
                    }
                    Effect::Return if is_own => slots.extend([Slot::Returned, Slot::Result]),
                    Effect::Discard => slots.extend([Slot::Discarded]),
                    Effect::Call(..) | Effect::Return => {}
                }
            }
        }
        if slots.contains(&Slot::Result) {
            self.complete_result();
        }
        let length = |slot| self.state.get(&slot).map_or(1, |values| values.len());
        slots.into_iter().map(|slot| (slot, length(slot))).collect()
    }

    fn gather(&mut self, slots: &[(Slot, usize)]) -> Vec<Value> {
        let lowered_flag: Values = [self.builder.bool(false)].into();
        let values = slots.iter().map(|(slot, _)| self.state.get(slot).unwrap_or(&lowered_flag));
        values.flat_map(|values| values.iter().copied()).collect()
    }

    fn scatter(&mut self, slots: &[(Slot, usize)], mut values: &[Value]) {
        for &(slot, length) in slots {
            let (own, rest) = values.split_at(length);
            self.state.insert(slot, own.into());
            values = rest;
        }
    }
}
