//! What the rasterizer hands shaded fragments to, and how they look from there.

use super::Batch;
use crate::math::lanes::Lanes;
use crate::math::range::{Range, arithmetic};
use crate::program::{Column, Evaluator, Machine, Slot};
use crate::raster::Pass;
use crate::raster::output::Surface;
use crate::raster::pipeline::BoundDraw;

/// Where shaded fragments go: a tile of the exact frame, or of the envelope.
pub(crate) trait Target: Send {
    type Evaluator: Evaluator;

    fn surface(&mut self) -> &mut Surface<Self::Evaluator>;

    /// Starts a tile, whose surface has just been cleared, for a pass with this many `outputs`.
    fn begin(&mut self, outputs: usize);

    /// Sees a batch before it is shaded, while its [inputs](Shaded::input) can still be read.
    fn preview(&mut self, _unshaded: &Shaded<Self::Evaluator>) {}

    fn retire<L: Lanes>(&mut self, shaded: &Shaded<Self::Evaluator>);

    /// Ends the tile, leaving the surface's samples ready to resolve.
    fn end(&mut self) {}

    /// One of the finished tile's outputs, laid out like the surface.
    fn output(&self, index: usize) -> &[u32];
}

/// A batch that has been through the fragment program.
pub(crate) struct Shaded<'a, E> {
    pub pass: &'a Pass,
    pub draw: &'a BoundDraw<'a>,
    pub batch: &'a Batch<E>,
    pub(super) machine: &'a Machine<E>,
}

/// One sample of a vector of shaded fragments.
#[derive(Clone, Copy)]
pub(crate) struct Fragment<L> {
    /// Covered, and not discarded.
    pub alive: Range<L>,
    pub depth: Range<L>,
}

/// What the fragment program left of a batch, opened once for any number of reads.
pub(crate) struct Outputs<'a, E> {
    color: [Column<'a, E>; 4],
    discard: Option<Column<'a, E>>,
    alpha_test: Option<f32>,
}

impl<E: Evaluator> Outputs<'_, E> {
    #[inline(always)]
    pub fn color<L: Lanes>(&self, lane: usize) -> [Range<L>; 4] {
        let [r, g, b, a] = &self.color;
        [r.get(lane), g.get(lane), b.get(lane), a.get(lane)]
    }

    /// Whether the fragments survive `discard` and the alpha test.
    #[inline(always)]
    pub fn kept<L: Lanes>(&self, lane: usize) -> Range<L> {
        let passes = self.passes_alpha_test(self.color[3].get(lane));
        match &self.discard {
            Some(discard) => passes.and(discard.get::<L>(lane).not()),
            None => passes,
        }
    }

    #[inline(always)]
    pub fn passes_alpha_test<L: Lanes>(&self, alpha: Range<L>) -> Range<L> {
        match self.alpha_test {
            Some(least) => arithmetic::less(alpha, Range::splat(least, least)).not(),
            None => Range::point(L::splat_mask(true)),
        }
    }
}

impl<E: Evaluator> Shaded<'_, E> {
    #[inline(always)]
    pub fn outputs(&self) -> Outputs<'_, E> {
        let (call, machine) = (self.draw.call, self.machine);
        let [r, g, b, a] = call.shader.color;
        Outputs {
            color: [machine.column(r), machine.column(g), machine.column(b), machine.column(a)],
            discard: call.shader.discard.map(|slot| machine.column(slot)),
            alpha_test: call.state.alpha_test,
        }
    }

    /// One input of the fragment tape, which shading overwrites.
    pub fn input(&self, slot: Slot) -> Column<'_, E> {
        self.machine.column(slot)
    }

    #[inline(always)]
    pub fn fragment<L: Lanes>(&self, lane: usize, sample: usize, kept: Range<L>) -> Fragment<L> {
        let depth = match self.draw.call.shader.depth {
            Some(depth) => self.machine.get(depth, lane).within(0.0, 1.0),
            None => self.batch.depth[sample].get(lane),
        };
        Fragment { alive: self.batch.covered[sample].get(lane).and(kept), depth }
    }
}
