//! Runs a tape on a batch of vertices or fragments.
//!
//! Each instruction is dispatched once and then loops over the whole batch, which spreads the cost
//! of interpreting over hundreds of lanes and leaves no need for a JIT.

mod active;
mod bindings;
mod effort;
mod memory;
mod quads;
mod registers;

use std::marker::PhantomData;

use self::active::Active;
pub(super) use self::active::PART;
pub(crate) use self::bindings::Bindings;
use self::effort::Effort;
pub use self::effort::LOOP_LIMIT;
use self::memory::{Memory, Sweep};
use self::quads::Lookup;
pub(crate) use self::registers::{Column, Registers};
use super::tap::Tap;
use super::tape::{Instruction, Looping};
use super::{Evaluator, Hearing, Reading, Slot, Tape, Type};
use crate::Result;
use crate::math::lanes::{GROUP, Group, Lanes, Scalar};
use crate::math::range::{Range, words};

/// The most lanes in one run.
pub(crate) const BATCH: usize = 1024;

/// A word for each lane of a batch, with room for the last vectors to run over.
pub(crate) type Words = [u32; BATCH + GROUP];

/// On ranges, a loop that may already have ended is followed for this many more passes.
const DOUBTFUL_PASSES: u32 = 1024;

/// The same once one has been given up, or loops round it would multiply its cost.
const LATER_DOUBTFUL_PASSES: u32 = 16;

/// Its tail is the masks of a batch whose every lane is needed.
static SET_THEN_CLEAR: Words = {
    let mut masks = [0; BATCH + GROUP];
    let mut lane = 0;
    while lane < BATCH {
        masks[lane] = u32::MAX;
        lane += 1;
    }
    masks
};

/// One worker's registers.
pub(crate) struct Machine<E> {
    evaluator: E,
    groups: Vec<Group>,
    /// How many groups the low halves take; the high halves follow.
    half: usize,
}

impl<E: Evaluator> Machine<E> {
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, groups: Vec::new(), half: 0 }
    }

    /// Makes room for `tape`, and fills in its uniforms.
    #[inline(always)]
    pub fn load(&mut self, tape: &Tape, bindings: &Bindings) {
        self.half = tape.groups;
        // Even a uniform at the very end is opened as if it were a whole register.
        let needed = tape.groups * if E::HAS_WIDTH { 2 } else { 1 } + BATCH / GROUP;
        if self.groups.len() < needed {
            self.groups.resize(needed, Group::ZERO);
        }
        for (index, value) in bindings.broadcasts.iter().enumerate() {
            self.groups[index] = Group([value.low.bits(); GROUP]);
            if E::HAS_WIDTH {
                self.groups[self.half + index] = Group([value.high.bits(); GROUP]);
            }
        }
    }

    /// Opens one value for reading.
    #[inline(always)]
    pub fn column(&self, slot: Slot) -> Column<'_, E> {
        let words: &[u32] = bytemuck::cast_slice(&self.groups);
        let whole = |group: usize| {
            words[group * GROUP..].first_chunk().expect("there is room after every value")
        };
        let (start, lane_mask) = (slot.start as usize, slot.group_mask as usize % BATCH);
        let high = whole(if E::HAS_WIDTH { start + self.half } else { start });
        Column { words: Range { low: whole(start), high }, lane_mask, evaluator: PhantomData }
    }

    /// Reads a value from `lane` on.
    #[inline(always)]
    pub fn get<L: Lanes>(&self, slot: Slot, lane: usize) -> Range<L> {
        self.column(slot).get(lane)
    }

    /// Opens the registers for writing inputs.
    #[inline(always)]
    pub fn registers(&mut self) -> Registers<'_, E> {
        let (low, high) =
            bytemuck::cast_slice_mut(&mut self.groups).split_at_mut(self.half * GROUP);
        Registers { low, high, evaluator: PhantomData }
    }

    /// Fills a register with certain values, from its first lane on.
    #[inline(always)]
    pub fn fill(&mut self, slot: Slot, words: impl Iterator<Item = u32>) {
        let (Registers { low, high, .. }, start) = (self.registers(), slot.start as usize * GROUP);
        low[start..start + BATCH].iter_mut().zip(words).for_each(|(lane, word)| *lane = word);
        if E::HAS_WIDTH {
            high[start..start + BATCH].copy_from_slice(&low[start..start + BATCH]);
        }
    }

    /// Runs the loaded tape on the first `count` lanes. If `needed` gives a mask for each lane, clear
    /// from there to the end of the group, only the marked ones keep a loop going or are sure to get
    /// a result.
    /// Any taps are read out to `hearing`.
    pub fn run<L: Lanes>(
        &mut self,
        tape: &Tape,
        bindings: &Bindings,
        count: usize,
        needed: Option<&[u32]>,
        hearing: Option<Hearing>,
    ) -> Result<()> {
        let mut run = Run {
            evaluator: self.evaluator,
            tape,
            bindings,
            count,
            needed: needed.unwrap_or(&SET_THEN_CLEAR[BATCH - count..]),
            hearing,
            efforts: Default::default(),
            patience: DOUBTFUL_PASSES,
            lanes: PhantomData::<L>,
        };
        let filled = Active::first(count.div_ceil(GROUP));
        run.block(&tape.body, &mut Memory::new(&mut self.groups, self.half, filled), filled)
    }
}

struct Run<'a, E, L> {
    evaluator: E,
    tape: &'a Tape,
    bindings: &'a Bindings,
    count: usize,
    /// A mask for each lane of the groups in use.
    needed: &'a [u32],
    hearing: Option<Hearing<'a>>,
    /// What has gone into the passes that are certainly made, and into the doubtful ones.
    efforts: [Effort; 2],
    /// How many doubtful passes a loop may make.
    patience: u32,
    lanes: PhantomData<L>,
}

impl<E: Evaluator, L: Lanes> Run<'_, E, L> {
    /// Runs `instructions` on the `active` lanes.
    fn block(
        &mut self,
        instructions: &[Instruction],
        memory: &mut Memory<E>,
        active: Active,
    ) -> Result<()> {
        L::outlined(
            #[inline(always)]
            move || {
                let outer = std::mem::replace(&mut memory.active, active);
                for instruction in instructions {
                    match instruction {
                        Instruction::Apply { op, slots } => {
                            self.evaluator.apply::<L, _>(*op, Sweep { memory, slots })
                        }
                        &Instruction::Derivative { axis, target, source } => {
                            quads::derivative::<E, L>(memory, axis, target, source);
                        }
                        Instruction::Sample(sampling) => {
                            let texture = &self.bindings.textures[sampling.texture];
                            let lookup =
                                Lookup { memory: memory.local(), sampling: **sampling, texture };
                            self.evaluator.sample::<L>(texture, lookup);
                        }
                        Instruction::Pick { scalar, target, index, items } => {
                            Self::pick(memory, *scalar, *target, *index, items);
                        }
                        Instruction::Guard { condition, body } => {
                            let taken = self.parts_with(memory, *condition, false);
                            if taken.parts != 0 {
                                self.block(body, memory, taken)?;
                            }
                        }
                        Instruction::Loop(looping) => self.repeat(instruction, looping, memory)?,
                        Instruction::Tap(tap, slots) => self.read_out(tap, slots, memory),
                    }
                }
                memory.active = outer;
                Ok(())
            },
        )
    }

    /// The active parts in which a boolean is possibly, or else certainly, true in a lane that matters.
    #[inline(always)]
    fn parts_with(&self, memory: &Memory<E>, condition: Slot, certainly: bool) -> Active {
        let (mut found, needed, active) = (Active::NONE, self.needed, memory.active);
        for group in active.groups {
            let Range { low, high } = memory.group(condition, group);
            let (condition, needed) =
                (if certainly { high } else { low }, &needed[group * GROUP..][..GROUP]);
            let mut parts = 0;
            for part in 0..GROUP / PART {
                let mut any = L::splat_mask(false);
                for vector in 0..PART / L::COUNT {
                    let lane = part * PART + vector * L::COUNT;
                    any = any | (condition.get::<L>(lane) & L::load(&needed[lane..]));
                }
                parts |= u64::from(any.any()) << part;
            }
            found = found.with(group, parts & active.within(group));
        }
        found
    }

    #[inline(always)]
    fn repeat(
        &mut self,
        whole: &Instruction,
        looping: &Looping,
        memory: &mut Memory<E>,
    ) -> Result<()> {
        let condition = looping.carried[0].0;
        let mut doubtful_passes = 0;
        while let running @ Active { parts: 1.., .. } = self.parts_with(memory, condition, false) {
            if self.efforts[0].is_suspect() && running.groups.0.count_ones() > 1 {
                return self.finish_singly(whole, looping, memory, running);
            }
            let is_doubtful = E::HAS_WIDTH && self.parts_with(memory, condition, true).parts == 0;
            doubtful_passes += u32::from(is_doubtful);
            let effort = &mut self.efforts[usize::from(is_doubtful)];
            let is_spent = effort.spend(looping);
            if is_doubtful && (doubtful_passes > self.patience || effort.is_suspect()) {
                Self::give_up(looping, memory);
                self.patience = LATER_DOUBTFUL_PASSES;
                break;
            }
            if is_spent {
                return Err(effort.refusal(looping, self.tape));
            }
            self.block(&looping.body, memory, running)?;
        }
        Ok(())
    }

    /// Runs the rest of a loop for one group at a time, so that an endless one is found sooner.
    #[cold]
    #[inline(never)]
    fn finish_singly(
        &mut self,
        whole: &Instruction,
        looping: &Looping,
        memory: &mut Memory<E>,
        running: Active,
    ) -> Result<()> {
        let (start, mut most) = (self.efforts[0], self.efforts[0]);
        // The groups have only one copy of a counter between them, and each must start from here.
        let shared =
            looping.carried.iter().map(|&(slot, _)| slot).filter(|slot| slot.group_mask == 0);
        let shared: Vec<_> = shared.map(|slot| (slot, memory.get::<Scalar>(slot, 0, 0))).collect();
        for group in running.groups {
            for &(slot, value) in &shared {
                (0..GROUP).for_each(|lane| memory.set(slot, 0, lane, value));
            }
            self.efforts[0] = start;
            self.block(
                std::slice::from_ref(whole),
                memory,
                Active::NONE.with(group, running.within(group)),
            )?;
            most = most.max(self.efforts[0]);
        }
        self.efforts[0] = most;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn read_out(&mut self, tap: &Tap, slots: &[Slot], memory: &Memory<E>) {
        let Some(hear) = &mut self.hearing else { return };
        let high = if E::HAS_WIDTH { self.tape.groups } else { 0 };
        let lanes = |slot: &Slot, half: usize| {
            let words: &[u32] = bytemuck::cast_slice(&memory.groups[half + slot.start as usize..]);
            &words[..if slot.group_mask == 0 { 1 } else { self.count }]
        };
        let words: Vec<_> = slots
            .iter()
            .map(|slot| Range { low: lanes(slot, 0), high: lanes(slot, high) })
            .collect();
        let textures = &self.bindings.textures;
        hear(&Reading {
            tap,
            is_on_ranges: E::HAS_WIDTH,
            textures,
            words: &words,
            parts: memory.active.parts,
        });
    }

    /// Lets the variables be anything in the lanes that may still be running.
    #[cold]
    fn give_up(looping: &Looping, memory: &mut Memory<E>) {
        for (group, lane) in memory.active.groups.lanes() {
            if memory.get::<Scalar>(looping.carried[0].0, group, lane).low.any() {
                for &(slot, scalar) in &looping.carried {
                    let anything: Range<Scalar> = match scalar {
                        Type::Float => Range::undefined(),
                        Type::Int | Type::Uint => words::any_word(),
                        Type::Bool => words::maybe(),
                    };
                    memory.set(slot, group, lane, anything);
                }
            }
        }
    }

    #[inline(never)]
    fn pick(memory: &mut Memory<E>, scalar: Type, target: Slot, index: Slot, items: &[Slot]) {
        for (group, lane) in memory.lanes_of(target).groups.lanes() {
            let item = |position: usize| memory.get(items[position], group, lane);
            let picked = pick::<E>(scalar, memory.get(index, group, lane), items.len(), item);
            memory.set(target, group, lane, picked);
        }
    }
}

/// Joins every item that `index` may reach, after clamping it.
#[inline(always)]
fn pick<E: Evaluator>(
    scalar: Type,
    index: Range<Scalar>,
    length: usize,
    item: impl Fn(usize) -> Range<Scalar>,
) -> Range<Scalar> {
    let position = |index: Scalar| ((index.bits() as i32).max(0) as usize).min(length - 1);
    let first = position(index.low);
    let last = if E::HAS_WIDTH { position(index.high) } else { first };
    (first + 1..last + 1).map(&item).fold(item(first), |all, item| match scalar {
        Type::Float => all.join(item),
        _ => words::join(all, item),
    })
}
