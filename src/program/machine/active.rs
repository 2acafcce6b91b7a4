//! Which lanes of a batch an instruction has to run on.

use crate::math::lanes::{GROUP, Groups, MAX_LANES, SetBits};

/// The fewest lanes that can be skipped, whatever the instruction set.
pub(in crate::program) const PART: usize = MAX_LANES;

const PARTS_PER_GROUP: usize = GROUP / PART;

/// The parts of a batch in which some lane takes the branches round an instruction. The rest may be
/// skipped, which leaves their registers stale.
#[derive(Clone, Copy)]
pub(super) struct Active {
    /// A bit for each part.
    pub parts: u64,
    /// The groups that those are in.
    pub groups: Groups,
}

impl Active {
    pub const NONE: Self = Self { parts: 0, groups: Groups(0) };

    /// Every part of the first few groups.
    #[inline(always)]
    pub fn first(groups: usize) -> Self {
        let parts = !u64::MAX.unbounded_shl((groups * PARTS_PER_GROUP) as u32);
        Self { parts, groups: Groups((1 << groups) - 1) }
    }

    /// Its parts of one group, as the low bits.
    #[inline(always)]
    pub fn within(self, group: usize) -> u64 {
        (self.parts >> (group * PARTS_PER_GROUP)) % (1 << PARTS_PER_GROUP)
    }

    /// With some `parts` of one more group.
    #[inline(always)]
    pub fn with(self, group: usize, parts: u64) -> Self {
        let groups = Groups(self.groups.0 | u32::from(parts != 0) << group);
        Self { parts: self.parts | parts << (group * PARTS_PER_GROUP), groups }
    }

    /// Whether so much of its groups is idle that it pays to go part by part.
    #[inline(always)]
    pub fn is_sparse(self) -> bool {
        3 * self.parts.count_ones() < 8 * self.groups.0.count_ones()
    }

    /// The group and the first lane of each part.
    #[inline(always)]
    pub fn parts(self) -> impl Iterator<Item = (usize, usize)> {
        SetBits(self.parts).map(
            #[inline(always)]
            |part| (part / PARTS_PER_GROUP, part % PARTS_PER_GROUP * PART),
        )
    }
}
