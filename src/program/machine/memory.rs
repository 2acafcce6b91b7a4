//! The machine's registers while it runs, and the loop that sweeps one operation across them.

use std::marker::PhantomData;

use super::BATCH;
use super::active::{Active, PART};
use crate::math::lanes::{GROUP, Group, Lanes};
use crate::math::range::Range;
use crate::program::op::Operands;
use crate::program::{Evaluator, Slot};

/// The groups of a register.
const GROUPS: usize = BATCH / GROUP;

pub(super) struct Memory<'a, E> {
    pub groups: &'a mut [Group],
    /// Where the high halves start.
    half: usize,
    pub active: Active,
    evaluator: PhantomData<E>,
}

impl<'a, E: Evaluator> Memory<'a, E> {
    #[inline(always)]
    pub fn new(groups: &'a mut [Group], half: usize, active: Active) -> Self {
        Self { groups, half, active, evaluator: PhantomData }
    }

    /// A copy that lives in registers. Through a reference, every store would make the compiler
    /// load the fields again.
    #[inline(always)]
    pub fn local(&mut self) -> Memory<'_, E> {
        Memory::new(self.groups, self.half, self.active)
    }

    /// Checks that `slots` are in range, which leaves a loop over them no check to make.
    #[inline(always)]
    pub fn check(&self, slots: &[Slot]) {
        for &slot in slots {
            self.group(slot, 0);
        }
    }

    /// The lanes of `target` that an instruction has to write.
    #[inline(always)]
    pub fn lanes_of(&self, target: Slot) -> Active {
        if target.group_mask == 0 { Active::first(1) } else { self.active }
    }

    /// The low and the high halves of one group of a value.
    #[inline(always)]
    pub fn group(&self, slot: Slot, group: usize) -> Range<&Group> {
        let (start, group) = (slot.start as usize, (group & slot.group_mask as usize) % GROUPS);
        let high = if E::HAS_WIDTH { start + self.half } else { start };
        Range {
            low: &self.groups[start..][..GROUPS][group],
            high: &self.groups[high..][..GROUPS][group],
        }
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, slot: Slot, group: usize, lane: usize) -> Range<L> {
        let Range { low, high } = self.group(slot, group);
        E::load(&low.0, &high.0, lane)
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, register: Slot, group: usize, lane: usize, value: Range<L>) {
        let (start, group) =
            (register.start as usize, (group & register.group_mask as usize) % GROUPS);
        self.groups[start..][..GROUPS][group].set(lane, value.low);
        if E::HAS_WIDTH {
            self.groups[start + self.half..][..GROUPS][group].set(lane, value.high);
        }
    }

    /// Computes one vector of `target`.
    #[inline(always)]
    fn apply<L: Lanes, const N: usize>(
        &mut self,
        function: &impl Fn([Range<L>; N]) -> Range<L>,
        target: Slot,
        operands: [Slot; 3],
        group: usize,
        lane: usize,
    ) {
        let mut values = [Range::splat(0.0, 0.0); N];
        for (value, &slot) in values.iter_mut().zip(&operands) {
            *value = self.get(slot, group, lane);
        }
        self.set(target, group, lane, function(values));
    }
}

/// The operands of one instruction, for the whole batch.
pub(super) struct Sweep<'a, 'b, E> {
    pub memory: &'a mut Memory<'b, E>,
    /// The target, and then the operands.
    pub slots: &'a [Slot; 4],
}

impl<E: Evaluator, L: Lanes> Operands<L> for Sweep<'_, '_, E> {
    type Output = ();

    #[inline(always)]
    fn map<const N: usize>(self, function: impl Fn([Range<L>; N]) -> Range<L>) {
        // A function for each operation keeps the dispatcher small and its registers free.
        L::outlined(
            #[inline(always)]
            move || {
                let (mut memory, [target, operands @ ..]) = (self.memory.local(), *self.slots);
                memory.check(&[target]);
                memory.check(&operands[..N]);
                let active = memory.lanes_of(target);
                if !E::HAS_WIDTH && active.is_sparse() {
                    for (group, first) in active.parts() {
                        for vector in 0..PART / L::COUNT {
                            memory.apply(
                                &function,
                                target,
                                operands,
                                group,
                                first + vector * L::COUNT,
                            );
                        }
                    }
                } else {
                    for group in active.groups {
                        for lane in Group::vectors::<L>() {
                            memory.apply(&function, target, operands, group, lane);
                        }
                    }
                }
            },
        );
    }
}
