//! Turns branches into selects.
//!
//! Each side of a branch runs on its own copy of the variables, with plain assignments, and the
//! copies are merged afterwards. So a variable costs one select for each branch that changes it,
//! however often it is assigned there. A jump only clears the `Live` flag; whatever follows a
//! possible jump is then treated as a branch on that flag.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Lowering, Values, scalars};
use crate::glsl::Result;
use crate::glsl::tree::VariableId;
use crate::program::{Op, OpenGuard, Value};

/// Evaluators recurse into guards, so branches nested deeper than this just run.
const DEEPEST_GUARD: usize = 48;

/// Something that can change along a path. A flag that is absent is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    /// The next statement runs.
    Live,
    Broke,
    Continued,
    Returned,
    Discarded,
    /// What the function returns. It holds rubbish where `Returned` is false.
    Result,
    Variable(VariableId),
}

pub(super) type State = BTreeMap<Slot, Values>;

/// Drops variables that will not be read again, so that no merge makes selects for them.
pub(super) fn forget(state: &mut State, variables: &Range<usize>) {
    let [first, end] = [variables.start, variables.end].map(|id| Slot::Variable(VariableId(id)));
    while let Some((&slot, _)) = state.range(first..end).next() {
        state.remove(&slot);
    }
}

/// A side of a branch that is being lowered.
pub(super) struct Branch {
    condition: Value,
    guard: Option<OpenGuard>,
    /// The state of the lanes that do not take it.
    pub skipped: State,
}

impl Lowering<'_> {
    pub(super) fn flag(&mut self, slot: Slot) -> Value {
        self.state.get(&slot).map(|flag| flag[0]).unwrap_or_else(|| self.builder.bool(false))
    }

    pub(super) fn set_flag(&mut self, slot: Slot, value: Value) {
        match self.settled(value) {
            Some(false) => self.state.remove(&slot),
            _ => self.state.insert(slot, Rc::new([value])),
        };
    }

    pub(super) fn raise(&mut self, slot: Slot) {
        let yes = self.builder.bool(true);
        self.set_flag(slot, yes);
    }

    /// Clears a flag, and returns what it was.
    pub(super) fn take_flag(&mut self, slot: Slot) -> Value {
        let value = self.flag(slot);
        self.state.remove(&slot);
        value
    }

    /// Raises a flag in the lanes where `condition` is true.
    pub(super) fn raise_where(&mut self, slot: Slot, condition: Value) {
        let earlier = self.flag(slot);
        let either = self.apply(Op::Or, [earlier, condition]);
        self.set_flag(slot, either);
    }

    /// Clears flags for an inner construct, until [`resume`](Self::resume) adds them back.
    pub(super) fn suspend<const N: usize>(&mut self, slots: [Slot; N]) -> [(Slot, Value); N] {
        slots.map(|slot| (slot, self.take_flag(slot)))
    }

    pub(super) fn resume<const N: usize>(&mut self, suspended: [(Slot, Value); N]) {
        for (slot, value) in suspended {
            self.raise_where(slot, value);
        }
    }

    /// Lowers `then` for the lanes where `condition` is true and `otherwise` for the rest, and
    /// merges both their variables and their values.
    pub(super) fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Result<Values>,
        otherwise: impl FnOnce(&mut Self) -> Result<Values>,
    ) -> Result<Values> {
        match self.settled(condition) {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let origin = self.builder.origin;
        let opposite = self.apply(Op::Not, [condition]);

        let branch = self.fork(condition);
        let yes = then(self)?;
        let taken = self.leave(branch);

        let branch = self.fork(opposite);
        let no = otherwise(self)?;
        self.state = self.leave(branch);

        self.builder.origin = origin;
        self.merge(condition, taken);
        Ok(self.select(condition, &yes, &no))
    }

    /// Confines what follows to the lanes that are still live, adding any branch that this takes
    /// to `open`. Returns false if none can be.
    pub(super) fn narrow(&mut self, open: &mut Vec<Branch>) -> bool {
        let live = self.flag(Slot::Live);
        self.settled(live).unwrap_or_else(|| {
            self.state.remove(&Slot::Live);
            open.push(self.fork(live));
            self.state.retain(|slot, _| !matches!(slot, Slot::Returned | Slot::Result));
            self.raise(Slot::Live);
            true
        })
    }

    /// Ends the branches that [`narrow`](Self::narrow) opened.
    pub(super) fn widen(&mut self, open: Vec<Branch>) -> Result<()> {
        for branch in open.into_iter().rev() {
            let condition = branch.condition;
            let taken = self.leave(branch);
            self.merge(condition, taken);
            self.check_limits()?;
        }
        Ok(())
    }

    fn fork(&mut self, condition: Value) -> Branch {
        self.work += self.state.len();
        self.path.push(condition);
        let guard = (self.path.len() <= DEEPEST_GUARD).then(|| self.builder.begin_guard(condition));
        Branch { condition, guard, skipped: self.state.clone() }
    }

    /// Goes back to the state from before `branch`, and returns the one that it led to.
    fn leave(&mut self, branch: Branch) -> State {
        self.path.pop();
        if let Some(guard) = branch.guard {
            self.builder.end_guard(guard);
        }
        std::mem::replace(&mut self.state, branch.skipped)
    }

    /// Zeroes the result in the lanes that have not returned, before it goes into a select. Ranges
    /// join both sides of a select that they cannot decide, so neither may be rubbish.
    pub(super) fn complete_result(&mut self) {
        let returned = self.flag(Slot::Returned);
        let zeros =
            scalars(self.result_type).into_iter().map(|scalar| self.builder.constant(scalar, 0));
        let zeros: Values = zeros.collect();
        let result = self.state.remove(&Slot::Result).unwrap_or_else(|| zeros.clone());
        let complete = self.select(returned, &result, &zeros);
        self.state.insert(Slot::Result, complete);
    }

    /// Takes on the state `taken` in the lanes where `condition` is true.
    fn merge(&mut self, condition: Value, mut taken: State) {
        if self.state.contains_key(&Slot::Result) && taken.contains_key(&Slot::Result) {
            for _each_side in 0..2 {
                self.complete_result();
                std::mem::swap(&mut self.state, &mut taken);
            }
        }
        for slot in [Slot::Live, Slot::Broke, Slot::Continued, Slot::Returned, Slot::Discarded] {
            let yes = taken.remove(&slot).map_or_else(|| self.builder.bool(false), |flag| flag[0]);
            let no = self.flag(slot);
            let merged = self.builder.select(condition, yes, no);
            self.set_flag(slot, merged);
        }
        for (slot, yes) in taken {
            let merged = match self.state.get(&slot).cloned() {
                Some(no) if Rc::ptr_eq(&yes, &no) => continue,
                Some(no) => self.select(condition, &yes, &no),
                // The other lanes have no use for it.
                None => yes,
            };
            self.state.insert(slot, merged);
        }
    }

    pub(super) fn select(&mut self, condition: Value, yes: &[Value], no: &[Value]) -> Values {
        self.work += yes.len();
        yes.iter().zip(no).map(|(&yes, &no)| self.builder.select(condition, yes, no)).collect()
    }
}
