//! A target for the rasterizer that follows only the undecided pixels of a tile, in all their outcomes.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use super::Review;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::oracle::Ruling;
use crate::oracle::contest::{Content, Contest, doubts};
use crate::oracle::scope::Bounds;
use crate::program::{Bindings, Case, Cases, Machine, Ranges};
use crate::raster::fragment::{Shaded, Span, Target};
use crate::raster::output::{Surface, Writer};
use crate::raster::pipeline::BoundDraw;

/// An edge is a near tie if its ends are certain to within this many 256ths of a pixel.
const LOOSEST_EDGE: i32 = 32;

/// The forked fragment programs of one pass, made as they are needed.
pub(super) struct Forks {
    ranges: Ranges,
    /// By the address of the shader.
    made: Mutex<HashMap<usize, Vec<Arc<Cases>>>>,
}

impl Forks {
    pub fn new(ranges: Ranges) -> Self {
        Self { ranges, made: Mutex::default() }
    }

    fn bind(&self, draw: &BoundDraw) -> (Arc<Cases>, Bindings) {
        let (shader, textures) = (&draw.call.shader, &draw.fragment.textures);
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        let made = made.entry(Arc::as_ptr(shader).addr()).or_default();
        let cases = made.iter().find(|cases| cases.suits(textures)).cloned().unwrap_or_else(|| {
            made.push(Arc::new(Cases::new(shader.fragment(), textures, self.ranges)));
            Arc::clone(&made[made.len() - 1])
        });
        let declared = shader.fragment().uniforms().iter();
        let uniforms: Vec<_> = declared.map(|own| draw.call.uniforms.get(&own.name)).collect();
        let bindings = cases.bind(&uniforms, textures.clone());
        (cases, bindings)
    }
}

pub(super) struct CaseTile<'a> {
    review: &'a Review<'a>,
    forks: &'a Forks,
    /// Stays as it was cleared.
    surface: Surface<Ranges>,
    machine: Machine<Ranges>,
    /// The index of the last draw that was forked, and what it runs.
    bound: Option<(usize, (Arc<Cases>, Bindings))>,
    /// The inputs of the batch, by variable and component.
    inputs: BTreeMap<(usize, usize), Vec<Range<Scalar>>>,
    contests: BTreeMap<[u32; 2], Contest>,
}

/// A fragment on an undecided pixel.
struct Visit<'a> {
    pixel: [u32; 2],
    span: &'a Span,
    lane: usize,
}

impl<'a> CaseTile<'a> {
    pub fn new(review: &'a Review<'a>, forks: &'a Forks) -> Self {
        let (surface, bound, inputs, contests) = Default::default();
        let machine = Machine::new(forks.ranges);
        Self { review, forks, surface, machine, bound, inputs, contests }
    }

    fn visits<'b>(&self, shaded: &Shaded<'b, Ranges>) -> Vec<Visit<'b>> {
        let batch = shaded.batch;
        let lanes =
            |span: &'b Span| (span.lane..span.lane + span.length).map(move |lane| (span, lane));
        let is_covered = |&(_, lane): &(_, usize)| batch.covered[0].get::<Scalar>(lane).low.any();
        let visit = |(span, lane)| {
            let pixel = self.review.undecided(batch.pixel::<Scalar>(lane).map(Scalar::bits))?;
            Some(Visit { pixel, span, lane })
        };
        batch.spans.iter().flat_map(lanes).filter(is_covered).filter_map(visit).collect()
    }

    /// The cases of each of `lanes`, or none where they would be no help.
    fn cases<L: Lanes>(
        &mut self,
        draw: &BoundDraw,
        lanes: &[usize],
        is_hopeless: &dyn Fn(&Case) -> bool,
    ) -> Vec<Option<Vec<Case>>> {
        if lanes.is_empty() {
            return Vec::new();
        }
        self.bound.take_if(|(index, _)| *index != draw.index);
        let (_, (cases, bindings)) =
            self.bound.get_or_insert_with(|| (draw.index, self.forks.bind(draw)));
        let input = |input, lane: usize| self.inputs[&input][lane];
        cases.of::<L>((&mut self.machine, bindings), lanes, &input, is_hopeless)
    }
}

fn bytes(color: Range<Scalar>) -> Bounds {
    [color.low, color.high].map(|end| end.bits().to_le_bytes())
}

/// Everything that the fragment in `lane` may leave of `content` in these `cases`, each thing once.
fn ways(shaded: &Shaded<Ranges>, lane: usize, cases: &[Case], content: Content) -> Vec<Content> {
    let outputs = shaded.outputs();
    let way = |case: &Case| {
        let alive = case.is_discarded.not().and(outputs.passes_alpha_test(case.color[3]));
        content.under(shaded, (lane, 0), alive, case.color)
    };
    let mut ways: Vec<_> = cases.iter().map(way).collect();
    let words = |way: &Content| {
        [way.color, way.stored.depth, way.stored.stencil].map(|x| [x.low.bits(), x.high.bits()])
    };
    ways.sort_unstable_by_key(words);
    ways.dedup_by_key(|way| words(way));
    ways
}

impl Target for CaseTile<'_> {
    type Evaluator = Ranges;

    fn surface(&mut self) -> &mut Surface<Ranges> {
        &mut self.surface
    }

    fn begin(&mut self, _outputs: usize) {}

    fn preview(&mut self, unshaded: &Shaded<Ranges>) {
        for input in &unshaded.draw.call.shader.fragment_tape.inputs {
            let column = unshaded.input(input.slot);
            let lanes = (0..unshaded.batch.count).map(|lane| column.get(lane));
            self.inputs.insert((input.variable, input.component), lanes.collect());
        }
    }

    fn retire<L: Lanes>(&mut self, shaded: &Shaded<Ranges>) {
        let (state, cleared) = (&shaded.draw.call.state, Content::at(&self.surface, 0));
        let writer = Writer::new(state, shaded.pass);
        let is_wide = |case: &Case| {
            let [low, high] = bytes(writer.blended::<Ranges, Scalar>(case.color, cleared.color));
            !case.is_discarded.high.any() && Ruling::of(low, low, high) == Ruling::Undecided
        };
        let outputs = shaded.outputs();
        let joined =
            |lane| Case { color: outputs.color(lane), is_discarded: outputs.kept(lane).not() };
        let is_doubtful = |case: Case| is_wide(&case) || !case.is_discarded.is_point().any();

        let visits = self.visits(shaded);
        let lanes = visits.iter().map(|visit| visit.lane);
        let doubtful: Vec<_> = lanes.filter(|&lane| is_doubtful(joined(lane))).collect();
        let mut cases = self.cases::<L>(shaded.draw, &doubtful, &is_wide);
        for Visit { pixel, span, lane } in visits {
            let own = doubtful.binary_search(&lane).ok().and_then(|index| cases[index].take());
            let own = own.unwrap_or_else(|| vec![joined(lane)]);
            let contest = self.contests.entry(pixel).or_insert_with(|| Contest::new(cleared));
            let draw = |content| ways(shaded, lane, &own, content);
            let (sides, corners) =
                (doubts(shaded, span, lane, 0), shaded.batch.triangles[span.triangle]);
            if !sides.is_empty() && corners.iter().any(|corner| corner.slack > LOOSEST_EDGE) {
                contest.give_up();
            }
            contest.cover(&sides, draw);
        }
    }

    fn end(&mut self) {
        let settle = |(pixel, contest): (_, Contest)| {
            let cases: Vec<_> = contest.colors().map(bytes).collect();
            Some((pixel, self.review.settle(pixel, &cases)?))
        };
        let settled = std::mem::take(&mut self.contests).into_iter().filter_map(settle);
        let settled: Vec<_> = settled.collect();
        self.review.settled.lock().unwrap_or_else(PoisonError::into_inner).extend(settled);
    }

    fn output(&self, _index: usize) -> &[u32] {
        self.surface.color.words().low
    }
}
