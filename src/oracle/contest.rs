//! Samples that lie so near a triangle's edge that a GPU may put them on either side.
//!
//! Treating each triangle as "maybe covers" would allow both neighbours of a shared edge to blend
//! there, or neither, and leave every quad's diagonal undecided. But a GPU decides once for each
//! edge. So such a sample keeps one outcome for each way that its edges can fall, and joins them at
//! the end.

use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::program::Ranges;
use crate::raster::fragment::{Fragment, Shaded, Span};
use crate::raster::geometry::Edge;
use crate::raster::output::{Stored, Surface, Writer, join_bytes};

/// Past this many outcomes, a sample makes do with the looser bound.
const MOST_OUTCOMES: usize = 64;

/// The claim that the sample is to the left of the edge from the first point to the second.
type Side = [[i32; 2]; 2];

/// The sides that a sample of a lane of `span` must be on for its triangle to cover it, leaving out
/// the certain ones.
pub(super) fn doubts(
    shaded: &Shaded<Ranges>,
    span: &Span,
    lane: usize,
    sample: usize,
) -> Vec<Side> {
    let Shaded { batch, pass, .. } = shaded;
    if batch.covered[sample].get::<Scalar>(lane).high.any() {
        return Vec::new();
    }
    let (pixel, position) = (batch.pixel::<Scalar>(lane), pass.samples.positions()[sample]);
    let point = [0, 1].map(|axis| pixel[axis].bits() as i32 * 256 + position[axis]);
    let corners = &batch.triangles[span.triangle];
    let doubt = |first: usize| {
        let (from, to) = (&corners[first], &corners[(first + 1) % 3]);
        let edge = Edge::new(from, to);
        (edge.value(point) <= edge.slack).then_some([from.position, to.position])
    };
    (0..3).filter_map(doubt).collect()
}

/// What a sample holds.
#[derive(Clone, Copy)]
pub(super) struct Content {
    pub color: Range<Scalar>,
    pub stored: Stored<Scalar>,
}

impl Content {
    pub fn at(surface: &Surface<Ranges>, place: usize) -> Self {
        let stored = if surface.has_tests { surface.stored(place) } else { Stored::default() };
        Self { color: surface.color.get(place), stored }
    }

    /// What it becomes where a lane of a batch covers it with this `color`, if that is `alive`.
    pub fn under(
        mut self,
        shaded: &Shaded<Ranges>,
        (lane, sample): (usize, usize),
        alive: Range<Scalar>,
        color: [Range<Scalar>; 4],
    ) -> Self {
        let fragment = Fragment { alive, ..shaded.fragment(lane, sample, alive) };
        let passed = self.stored.test::<Ranges>(&shaded.draw.tests, fragment);
        let writer = Writer::new(&shaded.draw.call.state, shaded.pass);
        let blended = writer.blended::<Ranges, Scalar>(color, self.color);
        Self { color: Writer::commit::<Ranges, Scalar>(passed, blended, self.color), ..self }
    }
}

/// The outcomes of one sample, each with the sides that it assumes. Empty once given up.
pub(super) struct Contest(Vec<(Vec<Side>, Content)>);

impl Contest {
    pub fn new(content: Content) -> Self {
        Self(vec![(Vec::new(), content)])
    }

    /// Applies a fragment, in the outcomes that have the sample on all these `sides`. `draw` gives
    /// each thing that it may leave there.
    pub fn cover<I: IntoIterator<Item = Content>>(
        &mut self,
        sides: &[Side],
        draw: impl Fn(Content) -> I,
    ) {
        for index in 0..self.0.len() {
            if sides.iter().all(|&side| self.assume(index, side)) {
                let mut ways = draw(self.0[index].1).into_iter();
                self.0[index].1 = ways.next().expect("a fragment leaves something");
                ways.for_each(|way| self.0.push((self.0[index].0.clone(), way)));
            }
        }
        if self.0.len() > MOST_OUTCOMES {
            self.give_up();
        }
    }

    pub fn give_up(&mut self) {
        self.0.clear();
    }

    /// Whether an outcome has the sample on `side`. If it has not decided yet, it now does, and the
    /// opposite becomes a new outcome.
    fn assume(&mut self, index: usize, side: Side) -> bool {
        let (assumed, content) = &mut self.0[index];
        let opposite = [side[1], side[0]];
        if assumed.contains(&side) || assumed.contains(&opposite) {
            return assumed.contains(&side);
        }
        if side == opposite {
            // An edge that snapping has left no length may point any way, and binds no other.
            self.0.push(self.0[index].clone());
            return true;
        }
        let other = ([&assumed[..], &[opposite]].concat(), *content);
        assumed.push(side);
        self.0.push(other);
        true
    }

    /// The range of the sample's colour in each outcome.
    pub fn colors(&self) -> impl Iterator<Item = Range<Scalar>> {
        self.0.iter().map(|(_, content)| content.color)
    }

    /// The range of the sample's colour over all outcomes.
    pub fn color(&self) -> Option<Range<Scalar>> {
        self.colors().reduce(join_bytes)
    }
}
