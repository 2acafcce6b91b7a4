//! The stencil test and the depth test.

use super::choose;
use crate::math::lanes::Lanes;
use crate::math::range::{Range, arithmetic, words};
use crate::program::Evaluator;
use crate::raster::fragment::Fragment;
use crate::raster::{Compare, State, Stencil, StencilOp};

/// What a sample holds besides its colour.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stored<L> {
    pub depth: Range<L>,
    /// An integer from 0 to 255.
    pub stencil: Range<L>,
}

/// A [`Compare`] as data, so that using it takes no branch: masks for whether it holds when the
/// incoming value is less than the stored one, equal to it, and greater.
#[derive(Clone, Copy)]
struct Outcomes([u32; 3]);

impl Outcomes {
    fn of(compare: Compare) -> Self {
        use Compare::*;
        let holding = [
            [Less, LessEqual, NotEqual],
            [Equal, LessEqual, GreaterEqual],
            [Greater, GreaterEqual, NotEqual],
        ];
        Self(
            holding.map(
                |those| if compare == Always || those.contains(&compare) { u32::MAX } else { 0 },
            ),
        )
    }

    #[inline(always)]
    fn holds<E: Evaluator, L: Lanes>(self, incoming: Range<L>, stored: Range<L>) -> Range<L> {
        let [if_less, if_equal, if_greater] =
            [L::splat_bits(self.0[0]), L::splat_bits(self.0[1]), L::splat_bits(self.0[2])];
        let (less, greater) = (incoming.low.lt(stored.high), stored.low.lt(incoming.high));
        if !E::HAS_WIDTH {
            return Range::point(less.select(if_less, greater.select(if_greater, if_equal)));
        }
        let equal = arithmetic::equal(incoming, stored).low;
        let may_fail =
            (less & if_less.not()) | (equal & if_equal.not()) | (greater & if_greater.not());
        Range::new((less & if_less) | (equal & if_equal) | (greater & if_greater), may_fail.not())
    }
}

/// The depth and stencil tests of one draw.
#[derive(Clone, Copy)]
pub(crate) struct Tests {
    depth: Option<Outcomes>,
    pub writes_depth: bool,
    stencil: Option<(Stencil, Outcomes)>,
    pub writes_stencil: bool,
}

impl Tests {
    pub fn new(state: &State) -> Self {
        let changes = |stencil: Stencil| {
            [stencil.on_pass, stencil.on_fail, stencil.on_depth_fail] != [StencilOp::Keep; 3]
        };
        Self {
            depth: state.depth.map(|test| Outcomes::of(test.compare)),
            writes_depth: state.depth.is_some_and(|test| test.write),
            stencil: state.stencil.map(|stencil| (stencil, Outcomes::of(stencil.compare))),
            writes_stencil: state.stencil.is_some_and(changes),
        }
    }

    #[inline(always)]
    pub fn reads_depth(&self) -> bool {
        self.depth.is_some()
    }
}

#[inline(always)]
fn byte<L: Lanes>(value: u8) -> L {
    L::splat_bits(value.into())
}

/// `result` if `stored` is certain, and any byte if not.
#[inline(always)]
fn if_certain<L: Lanes>(stored: Range<L>, result: L) -> Range<L> {
    Range::pick(stored.is_point(), Range::point(result), Range::new(byte(0), byte(255)))
}

impl Stencil {
    #[inline(always)]
    fn passes<E: Evaluator, L: Lanes>(&self, outcomes: Outcomes, stored: Range<L>) -> Range<L> {
        let seen = if self.read_mask == 255 {
            stored
        } else {
            if_certain(stored, stored.low & byte(self.read_mask))
        };
        let reference = f32::from(self.reference & self.read_mask);
        outcomes.holds::<E, L>(
            Range::splat(reference, reference),
            Range::new(seen.low.int_to_float(), seen.high.int_to_float()),
        )
    }

    #[inline(always)]
    fn after<L: Lanes>(&self, op: StencilOp, stored: Range<L>) -> Range<L> {
        let (one, Range { low, high }) = (byte(1), stored);
        let changed = match op {
            StencilOp::Keep => return stored,
            StencilOp::Zero => Range::point(byte(0)),
            StencilOp::Replace => Range::point(byte(self.reference)),
            StencilOp::Increment => Range::new(
                low.int_add(one).int_min(byte(255)),
                high.int_add(one).int_min(byte(255)),
            ),
            StencilOp::Decrement => {
                Range::new(low.int_sub(one).int_max(byte(0)), high.int_sub(one).int_max(byte(0)))
            }
            StencilOp::Invert => Range::new(high ^ byte(255), low ^ byte(255)),
            StencilOp::IncrementWrap => if_certain(stored, low.int_add(one) & byte(255)),
            StencilOp::DecrementWrap => if_certain(stored, low.int_sub(one) & byte(255)),
        };
        match self.write_mask {
            0 => stored,
            255 => changed,
            mask => if_certain(stored, (changed.low & byte(mask)) | (low & byte(!mask))),
        }
    }
}

impl<L: Lanes> Stored<L> {
    /// Runs both tests, updates what is stored, and says whether the fragment's colour is written.
    #[inline(always)]
    pub fn test<E: Evaluator>(
        &mut self,
        tests: &Tests,
        Fragment { alive, depth }: Fragment<L>,
    ) -> Range<L> {
        let in_front = match tests.depth {
            Some(outcomes) => outcomes.holds::<E, L>(depth, self.depth),
            None => Range::point(L::splat_mask(true)),
        };
        let mut passed = alive.and(in_front);
        if let Some((stencil, outcomes)) = &tests.stencil {
            let (stored, allowed) = (self.stencil, stencil.passes::<E, L>(*outcomes, self.stencil));
            passed = passed.and(allowed);
            if tests.writes_stencil {
                let mut after = stencil.after(stencil.on_pass, stored);
                if (in_front.high & allowed.high).not().any() {
                    after = choose::<E, L>(
                        in_front,
                        after,
                        stencil.after(stencil.on_depth_fail, stored),
                        words::join,
                    );
                    after = choose::<E, L>(
                        allowed,
                        after,
                        stencil.after(stencil.on_fail, stored),
                        words::join,
                    );
                }
                self.stencil = choose::<E, L>(alive, after, stored, words::join);
            }
        }
        if tests.writes_depth {
            self.depth = choose::<E, L>(passed, depth, self.depth, Range::join);
        }
        passed
    }
}
