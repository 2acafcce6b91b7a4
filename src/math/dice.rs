//! Seeded chance. Scene files depend on these very numbers, so they can never change.

/// A roll that depends only on the seed and on the path of forks taken from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self(0).fork(seed.into())
    }

    /// Dice unrelated to those of any other `branch`. This is a step of SplitMix64.
    pub fn fork(self, branch: u64) -> Self {
        let state = self.0.wrapping_add((branch + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(state ^ (state >> 31))
    }

    pub fn fork_by_name(self, name: &str) -> Self {
        name.bytes().fold(self, |dice, byte| dice.fork(byte.into()))
    }

    /// A number in [0, 1).
    pub fn roll(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rolls_are_those_of_splitmix64() {
        assert_eq!(Dice::new(0).0, 0xe220_a839_7b1d_cdaf);
        assert_eq!(Dice::new(1).0, 0x6e78_9e6a_a1b9_65f4);
    }
}
