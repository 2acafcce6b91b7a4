//! The two meanings that a program can be given: its exact value, and its range on a GPU.
//!
//! Both compute on [`Range`]s. An exact value is a range of no width whose high half is never
//! stored, so the compiler drops it, and one machine and one rasterizer serve both.

use super::Op;
use super::op::Operands;
use crate::math::Accuracy;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::{Range, arithmetic};
use crate::texture::{Gradients, Samples, Texture};

/// A pixel's neighbours along one axis: `[before, after]` in its own row or column of the quad,
/// and then in the other.
pub(super) type Neighbours<L> = [[Range<L>; 2]; 2];

pub(crate) trait Evaluator: Copy + Send + Sync {
    /// Whether ranges have width, and so need their high half stored.
    const HAS_WIDTH: bool;

    fn apply<L: Lanes, O: Operands<L>>(&self, op: Op, operands: O) -> O::Output;

    fn derivative<L: Lanes>(neighbours: Neighbours<L>) -> Range<L>;

    fn detail<L: Lanes>(
        texture: &Texture,
        gradients: Gradients<Range<L>>,
        bias: Range<L>,
    ) -> Range<L>;

    fn sample<L: Lanes>(&self, texture: &Texture, samples: impl Samples<L>);

    /// Reads a value whose halves are kept apart.
    #[inline(always)]
    fn load<L: Lanes>(low: &[u32], high: &[u32], at: usize) -> Range<L> {
        let low = L::load(&low[at..at + L::COUNT]);
        Range::new(low, if Self::HAS_WIDTH { L::load(&high[at..at + L::COUNT]) } else { low })
    }

    #[inline(always)]
    fn store<L: Lanes>(value: Range<L>, low: &mut [u32], high: &mut [u32], at: usize) {
        value.low.store(&mut low[at..at + L::COUNT]);
        if Self::HAS_WIDTH {
            value.high.store(&mut high[at..at + L::COUNT]);
        }
    }

    /// Applies `op` to single values.
    #[inline(never)]
    fn evaluate(&self, op: Op, operands: [Range<Scalar>; 3]) -> Range<Scalar> {
        self.apply(op, operands)
    }
}

/// The exact frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exact;

impl Evaluator for Exact {
    const HAS_WIDTH: bool = false;

    #[inline(always)]
    fn apply<L: Lanes, O: Operands<L>>(&self, op: Op, operands: O) -> O::Output {
        op.exact(operands)
    }

    #[inline(always)]
    fn derivative<L: Lanes>([[before, after], _]: Neighbours<L>) -> Range<L> {
        Range::point(after.low - before.low)
    }

    #[inline(always)]
    fn detail<L: Lanes>(
        texture: &Texture,
        gradients: Gradients<Range<L>>,
        bias: Range<L>,
    ) -> Range<L> {
        let [[xu, xv], [yu, yv]] = gradients;
        Range::point(texture.detail([[xu.low, xv.low], [yu.low, yv.low]]) + bias.low)
    }

    #[inline(always)]
    fn sample<L: Lanes>(&self, texture: &Texture, samples: impl Samples<L>) {
        texture.sample(samples);
    }
}

/// Everything that a GPU of the given accuracy may compute.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ranges(pub Accuracy);

impl Evaluator for Ranges {
    const HAS_WIDTH: bool = true;

    #[inline(always)]
    fn apply<L: Lanes, O: Operands<L>>(&self, op: Op, operands: O) -> O::Output {
        op.bound(operands, &self.0)
    }

    /// A GPU may give the whole quad one derivative, taken from either row or column.
    #[inline(always)]
    fn derivative<L: Lanes>([own, other]: Neighbours<L>) -> Range<L> {
        let spoiled = own[0].join(own[1]).join(other[0].join(other[1])).is_undefined();
        arithmetic::sub(own[1], own[0])
            .join(arithmetic::sub(other[1], other[0]))
            .undefined_where(spoiled)
    }

    #[inline(always)]
    fn detail<L: Lanes>(
        texture: &Texture,
        gradients: Gradients<Range<L>>,
        bias: Range<L>,
    ) -> Range<L> {
        texture.detail_range(gradients, bias)
    }

    #[inline(always)]
    fn sample<L: Lanes>(&self, texture: &Texture, samples: impl Samples<L>) {
        texture.bound(samples, &self.0);
    }
}
