//! Several vectors' worth of lanes, in memory.

use super::Lanes;

/// Lanes in a [`Group`].
pub(crate) const GROUP: usize = 64;

/// Enough lanes for a bounds check or a branch to cost little, and for one vector's work to fill
/// the time that another's waits.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Group(pub [u32; GROUP]);

impl Group {
    pub const ZERO: Self = Self([0; GROUP]);

    /// The lane at which each vector starts.
    #[inline(always)]
    pub fn vectors<L: Lanes>() -> impl Iterator<Item = usize> {
        (0..GROUP / L::COUNT).map(|vector| vector * L::COUNT)
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, lane: usize) -> L {
        L::load(&self.0[lane..])
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, lane: usize, value: L) {
        value.store(&mut self.0[lane..]);
    }
}

/// Some of a batch's groups, as a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Groups(pub u32);

impl Groups {
    /// Each group with each of its lanes.
    pub fn lanes(self) -> impl Iterator<Item = (usize, usize)> {
        self.into_iter().flat_map(|group| (0..GROUP).map(move |lane| (group, lane)))
    }

    /// Takes out the first few, which all lie within one aligned stretch of this `length`.
    #[inline(always)]
    pub fn take_stretch(&mut self, length: usize) -> Option<Self> {
        let start = self.into_iter().next()? / length * length;
        let stretch = self.0 & (((1 << length) - 1) << start);
        self.0 ^= stretch;
        Some(Self(stretch))
    }
}

impl IntoIterator for Groups {
    type Item = usize;
    type IntoIter = SetBits;

    #[inline(always)]
    fn into_iter(self) -> SetBits {
        SetBits(self.0.into())
    }
}

/// The places of the bits that are set in a word, from the lowest up.
pub(crate) struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let rest = self.0 & self.0.checked_sub(1)?;
        Some(std::mem::replace(&mut self.0, rest).trailing_zeros() as usize)
    }
}
