//! What becomes of one pixel's shaded fragments, by the rasterizer's own tests and blending.

use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::program::Exact;
use crate::raster::fragment::Fragment;
use crate::raster::output::{Stored, Tests, Writer, resolve};
use crate::raster::{Cull, Pass, State};

/// How far a fragment gets at one sample, in the order of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Uncovered,
    Culled,
    Scissored,
    Discarded,
    FailedAlphaTest,
    FailedStencilTest,
    FailedDepthTest,
    Written,
}

impl Fate {
    /// Whether a GPU would run the fragment program at all.
    pub fn is_shaded(self) -> bool {
        self >= Self::Discarded
    }
}

/// What a sample holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Content {
    pub color: [u8; 4],
    pub depth: f32,
    pub stencil: u8,
}

/// One fragment at one sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SampleFate {
    pub fate: Fate,
    /// The fragment's own.
    pub depth: f32,
    pub before: Content,
    pub after: Content,
}

/// A fragment as it leaves its program.
pub(super) struct Arrival {
    pub is_front: bool,
    pub is_scissored: bool,
    pub is_discarded: bool,
    pub color: [f32; 4],
    /// For each sample, its depth if it is covered.
    pub depths: Vec<Option<f32>>,
}

impl Arrival {
    /// Why it does not reach the stencil test, if it does not.
    fn dropped(&self, state: &State) -> Option<Fate> {
        let reasons = [
            (state.cull == if self.is_front { Cull::Front } else { Cull::Back }, Fate::Culled),
            (self.is_scissored, Fate::Scissored),
            (self.is_discarded, Fate::Discarded),
            (state.alpha_test.is_some_and(|least| self.color[3] < least), Fate::FailedAlphaTest),
        ];
        reasons.into_iter().find_map(|(applies, fate)| applies.then_some(fate))
    }
}

fn word(bits: u32) -> Range<Scalar> {
    Range::point(Scalar::splat_bits(bits))
}

/// The samples of one pixel of a pass.
pub(super) struct Pixel<'a>(&'a Pass, Vec<Content>);

impl<'a> Pixel<'a> {
    pub fn cleared(pass: &'a Pass) -> Self {
        let content = Content { color: pass.clear, depth: 1.0, stencil: 0 };
        Self(pass, vec![content; pass.samples.positions().len()])
    }

    pub fn receive(&mut self, state: &State, arrival: &Arrival) -> Vec<SampleFate> {
        let writer = Writer::new(state, self.0);
        let receive = |(content, depth): (&mut Content, &Option<f32>)| {
            let before = *content;
            let fate = match (depth, arrival.dropped(state)) {
                (None, _) => Fate::Uncovered,
                (_, Some(fate)) => fate,
                (&Some(depth), None) => content.test(state, depth),
            };
            if fate == Fate::Written {
                let color = arrival.color.map(|channel| word(channel.to_bits()));
                let blended = writer.blended::<Exact, Scalar>(color, content.packed());
                content.color = blended.low.bits().to_le_bytes();
            }
            SampleFate { fate, depth: depth.unwrap_or(f32::NAN), before, after: *content }
        };
        self.1.iter_mut().zip(&arrival.depths).map(receive).collect()
    }

    /// The bytes in the picture.
    pub fn color(&self) -> [u8; 4] {
        match self.1[..] {
            [a, b, c, d] => {
                let samples = [a, b, c, d].map(Content::packed);
                resolve::<Exact, Scalar>(samples, self.0.color_space).low.bits().to_le_bytes()
            }
            _ => self.1[0].color,
        }
    }
}

impl Content {
    fn packed(self) -> Range<Scalar> {
        word(u32::from_le_bytes(self.color))
    }

    fn test(&mut self, state: &State, depth: f32) -> Fate {
        let fragment = Fragment { alive: word(u32::MAX), depth: word(depth.to_bits()) };
        let run = |state: &State| {
            let mut stored =
                Stored { depth: word(self.depth.to_bits()), stencil: word(self.stencil.into()) };
            (stored.test::<Exact>(&Tests::new(state), fragment).low.any(), stored)
        };
        let ((passes_both, stored), (passes_stencil, _)) =
            (run(state), run(&State { depth: None, ..*state }));
        (self.depth, self.stencil) = (stored.depth.low.0, stored.stencil.low.bits() as u8);
        match (passes_stencil, passes_both) {
            (false, _) => Fate::FailedStencilTest,
            (_, false) => Fate::FailedDepthTest,
            _ => Fate::Written,
        }
    }
}
