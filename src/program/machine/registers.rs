//! A machine's registers as the rasterizer sees them: inputs to write, and outputs to read.

use std::marker::PhantomData;

use super::{BATCH, Words};
use crate::math::lanes::{GROUP, Lanes, Scalar};
use crate::math::range::Range;
use crate::program::{Evaluator, Slot};

/// All of them, borrowed so that a loop keeps their address at hand.
pub(crate) struct Registers<'a, E> {
    pub(super) low: &'a mut [u32],
    pub(super) high: &'a mut [u32],
    pub(super) evaluator: PhantomData<E>,
}

impl<E: Evaluator> Registers<'_, E> {
    /// Writes `N` vectors from `lane` on, which `value` gives by their number.
    #[inline(always)]
    pub fn write<L: Lanes, const N: usize>(
        &mut self,
        slot: Slot,
        lane: usize,
        value: impl Fn(usize) -> Range<L>,
    ) {
        let start = slot.start as usize * GROUP + lane % BATCH;
        let words = start..start + N * L::COUNT;
        let high = if E::HAS_WIDTH { &mut self.high[words.clone()] } else { &mut [] };
        let low = &mut self.low[words];
        for vector in 0..N {
            E::store(value(vector), low, high, vector * L::COUNT);
        }
    }

    /// Writes one value in `N` vectors from `lane` on.
    #[inline(always)]
    pub fn fill<L: Lanes, const N: usize>(
        &mut self,
        slot: Slot,
        lane: usize,
        value: Range<Scalar>,
    ) {
        let value = Range::new(L::splat_bits(value.low.bits()), L::splat_bits(value.high.bits()));
        self.write::<L, N>(
            slot,
            lane,
            #[inline(always)]
            |_| value,
        );
    }
}

/// One value of every lane, checked once for any number of reads.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a, E> {
    pub(super) words: Range<&'a Words>,
    /// 0 for a uniform, whose first lanes serve for all.
    pub(super) lane_mask: usize,
    pub(super) evaluator: PhantomData<E>,
}

impl<E: Evaluator> Column<'_, E> {
    /// Reads from `lane` on. Any lane of the batch may start a vector.
    #[inline(always)]
    pub fn get<L: Lanes>(&self, lane: usize) -> Range<L> {
        E::load(self.words.low, self.words.high, lane & self.lane_mask)
    }
}
