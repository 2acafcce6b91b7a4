//! What happens to a shaded fragment: the stencil and depth tests, blending, and the resolve.
//!
//! The rules are written on ranges. For the exact frame the two bounds are one value, and the
//! compiler keeps only the low one's arithmetic.

mod blend;
mod color;
mod depth_stencil;
mod surface;

pub(crate) use self::color::{Writer, join_bytes, resolve};
pub(crate) use self::depth_stencil::{Stored, Tests};
pub(crate) use self::surface::Surface;
use crate::math::lanes::Lanes;
use crate::math::range::Range;
use crate::program::Evaluator;

/// `yes` where `condition` holds and `no` elsewhere; the `join` of both where it may or may not.
#[inline(always)]
fn choose<E: Evaluator, L: Lanes>(
    condition: Range<L>,
    yes: Range<L>,
    no: Range<L>,
    join: impl Fn(Range<L>, Range<L>) -> Range<L>,
) -> Range<L> {
    let possible = Range::pick(condition.low, yes, no);
    let is_in_doubt = E::HAS_WIDTH && (condition.low ^ condition.high).any();
    if is_in_doubt { join(possible, Range::pick(condition.high, yes, no)) } else { possible }
}
