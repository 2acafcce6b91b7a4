//! The instructions that look at neighbouring pixels: derivatives, and samples that need them.
//!
//! Four lanes in a row are a 2x2 quad. Bit 0 of a lane's index is its y, and bit 1 its x.

use super::memory::Memory;
use crate::math::lanes::{Group, Groups, Lanes};
use crate::math::range::Range;
use crate::program::tape::Sampling;
use crate::program::{Axis, Detail, Evaluator, Slot};
use crate::texture::{Channels, SampleOptions, Samples, Texture};

/// A copy of one group of a value, since its register may be overwritten before the last read.
struct Quads(Range<Group>);

impl Quads {
    #[inline(always)]
    fn of<E: Evaluator>(memory: &Memory<E>, slot: Slot, group: usize) -> Self {
        let Range { low, high } = memory.group(slot, group);
        Self(Range { low: *low, high: *high })
    }

    #[inline(always)]
    fn shuffled<L: Lanes>(&self, lane: usize, sources: [usize; 4]) -> Range<L> {
        Range::new(
            L::load_shuffled(&self.0.low, lane, sources),
            L::load_shuffled(&self.0.high, lane, sources),
        )
    }

    #[inline(always)]
    fn slope<E: Evaluator, L: Lanes>(&self, axis: Axis, lane: usize) -> Range<L> {
        let [before, after, other_before, other_after] = match axis {
            Axis::X => [[0, 1, 0, 1], [2, 3, 2, 3], [1, 0, 1, 0], [3, 2, 3, 2]],
            Axis::Y => [[0, 0, 2, 2], [1, 1, 3, 3], [2, 2, 0, 0], [3, 3, 1, 1]],
        };
        let own = [self.shuffled(lane, before), self.shuffled(lane, after)];
        E::derivative([own, [self.shuffled(lane, other_before), self.shuffled(lane, other_after)]])
    }
}

#[inline(always)]
pub(super) fn derivative<E: Evaluator, L: Lanes>(
    memory: &mut Memory<E>,
    axis: Axis,
    target: Slot,
    source: Slot,
) {
    let mut memory = memory.local();
    for group in memory.active.groups {
        let quads = Quads::of(&memory, source, group);
        for lane in Group::vectors::<L>() {
            let slope = match axis {
                Axis::X => quads.slope::<E, L>(Axis::X, lane),
                Axis::Y => quads.slope::<E, L>(Axis::Y, lane),
            };
            memory.set(target, group, lane, slope);
        }
    }
}

/// One instruction that samples, with the registers that it works on.
pub(super) struct Lookup<'a, E> {
    pub memory: Memory<'a, E>,
    pub sampling: Sampling,
    pub texture: &'a Texture,
}

impl<E: Evaluator, L: Lanes> Samples<L> for Lookup<'_, E> {
    #[inline(always)]
    fn check(&self) {
        self.memory.check(&self.sampling.uv);
        self.memory.check(&self.sampling.targets);
    }

    #[inline(always)]
    fn groups(&self) -> Groups {
        self.memory.active.groups
    }

    #[inline(always)]
    fn wanted(&self) -> Channels {
        self.sampling.wanted
    }

    #[inline(always)]
    fn get_options(&self) -> SampleOptions {
        self.sampling.options
    }

    #[inline(always)]
    fn uv(&self, group: usize, lane: usize) -> [Range<L>; 2] {
        let [u, v] = self.sampling.uv;
        [self.memory.get(u, group, lane), self.memory.get(v, group, lane)]
    }

    #[inline(always)]
    fn details(&self, group: usize) -> Range<Group> {
        let Self { memory, sampling, texture } = self;
        let (u, v) =
            (Quads::of(memory, sampling.uv[0], group), Quads::of(memory, sampling.uv[1], group));
        let mut details = Range { low: Group::ZERO, high: Group::ZERO };
        for lane in Group::vectors::<L>() {
            let detail: Range<L> = match sampling.detail {
                Detail::Level(level) => memory.get(level, group, lane),
                Detail::Implicit(bias) => {
                    let along_x = [u.slope::<E, L>(Axis::X, lane), v.slope::<E, L>(Axis::X, lane)];
                    let along_y = [u.slope::<E, L>(Axis::Y, lane), v.slope::<E, L>(Axis::Y, lane)];
                    E::detail(texture, [along_x, along_y], memory.get(bias, group, lane))
                }
                Detail::Gradients([[xu, xv], [yu, yv]]) => {
                    let along_x = [memory.get(xu, group, lane), memory.get(xv, group, lane)];
                    let along_y = [memory.get(yu, group, lane), memory.get(yv, group, lane)];
                    E::detail(texture, [along_x, along_y], Range::splat(0.0, 0.0))
                }
            };
            E::store(detail, &mut details.low.0, &mut details.high.0, lane);
        }
        details
    }

    #[inline(always)]
    fn deliver(&mut self, channel: usize, group: usize, lane: usize, value: Range<L>) {
        self.memory.set(self.sampling.targets[channel], group, lane, value);
    }
}
