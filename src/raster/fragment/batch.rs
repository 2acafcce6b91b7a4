//! Fragments waiting to be shaded, packed across triangles so that small ones fill the lanes.

use std::marker::PhantomData;

use super::scan::Runs;
use crate::math::lanes::{GROUP, Lanes, MAX_LANES, Scalar};
use crate::math::range::Range;
use crate::program::{BATCH, Evaluator, Exact, Fragments, Hearing, Words};
use crate::raster::Samples;
use crate::raster::geometry::Corner;
use crate::raster::pipeline::BoundDraw;

/// The index, the column and the row of each lane, within a span.
const LANES: [u32; 2 * MAX_LANES] = lane_table(0, u32::MAX);
const LANE_COLUMNS: [u32; 2 * MAX_LANES] = lane_table(1, u32::MAX);
const LANE_ROWS: [u32; 2 * MAX_LANES] = lane_table(0, 1);

const fn lane_table(shift: u32, mask: u32) -> [u32; 2 * MAX_LANES] {
    let (mut table, mut lane) = ([0; 2 * MAX_LANES], 0);
    while lane < table.len() {
        table[lane] = (lane as u32 >> shift) & mask;
        lane += 1;
    }
    table
}

/// Aligned, so that a vector seldom straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Words);

/// A value for each lane of a batch; the high half is used only on ranges.
pub(crate) struct Values<E>(Range<Aligned>, PhantomData<E>);

impl<E> Default for Values<E> {
    fn default() -> Self {
        let zeros = Aligned([0; BATCH + GROUP]);
        Self(Range { low: zeros, high: zeros }, PhantomData)
    }
}

// Lanes are under `BATCH` anyway; taking the remainder tells the compiler, and spares its checks.
impl<E: Evaluator> Values<E> {
    #[inline(always)]
    pub fn words(&self) -> Range<&Words> {
        Range { low: &self.0.low.0, high: &self.0.high.0 }
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, lane: usize) -> Range<L> {
        E::load(&self.0.low.0, &self.0.high.0, lane % BATCH)
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, lane: usize, value: Range<L>) {
        E::store(value, &mut self.0.low.0, &mut self.0.high.0, lane % BATCH);
    }
}

/// Neighbouring columns of one pair of rows, from one triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// Its first lane in the batch.
    pub lane: usize,
    /// Its first word in the tile.
    pub place: usize,
    /// How many lanes: two for each column.
    pub length: usize,
    /// On ranges, its entry in [`Batch::triangles`].
    pub triangle: usize,
}

impl Span {
    /// Where each of its vectors starts.
    #[inline(always)]
    pub fn offsets<L: Lanes>(&self) -> impl Iterator<Item = usize> + use<L> {
        (0..self.length.div_ceil(L::COUNT)).map(|vector| vector * L::COUNT)
    }

    /// Set for the lanes that belong to the span, in the vector that starts `offset` into it.
    #[inline(always)]
    pub fn holds<L: Lanes>(&self, offset: usize) -> L {
        L::load(&LANES).int_lt(L::splat_bits((self.length - offset) as u32))
    }
}

pub(crate) struct Batch<E> {
    /// Lanes in use.
    pub count: usize,
    /// In primitive order, which is the order that they retire in.
    pub spans: Vec<Span>,
    pub triangles: Vec<[Corner; 3]>,
    /// Each lane's column in the frame, and in the high half of the word its row.
    pixel: Values<Exact>,
    /// For each sample: whether it is covered and has passed any early tests, and its depth.
    pub covered: [Values<E>; 4],
    pub depth: [Values<E>; 4],
    /// The x and y of each lane's centroid within its pixel, in 256ths. Set only for the exact
    /// frame of a multisampled draw that has `centroid` varyings.
    pub(super) centroid: [Values<Exact>; 2],
}

impl<E: Evaluator> Batch<E> {
    pub fn new() -> Self {
        let (spans, triangles, pixel, covered, depth, centroid) = Default::default();
        Self { count: 0, spans, triangles, pixel, covered, depth, centroid }
    }

    pub fn clear(&mut self) {
        self.count = 0;
        self.spans.clear();
        self.triangles.clear();
    }

    /// Uncovers the lanes from the last one in use to the end of its group.
    pub fn seal(&mut self) {
        self.covered[0].0.low.0[self.count..self.count.next_multiple_of(GROUP)].fill(0);
    }

    #[inline(always)]
    pub fn pixel<L: Lanes>(&self, lane: usize) -> [L; 2] {
        let both = self.pixel.get::<L>(lane).low;
        [both.keep_bits(0xffff), both.shr(16)]
    }

    /// Offers the batch to the listener of the draw's shader, if it has one.
    pub fn hearing<'a>(&'a self, draw: &'a BoundDraw, samples: Samples) -> Option<Hearing<'a>> {
        let listener = draw.call.shader.listener.as_ref()?;
        let lows =
            |all: &'a [Values<E>]| all.iter().map(|one| &one.words().low[..self.count]).collect();
        let samples = samples.positions().len();
        let has_depths = draw.call.state.has_tests() && !draw.tests_early;
        listener.fragments(Fragments {
            draw: draw.index,
            pixel: [0, 1].map(|axis| {
                (0..self.count).map(|lane| self.pixel::<Scalar>(lane)[axis].bits()).collect()
            }),
            covered: lows(&self.covered[..samples]),
            depth: lows(&self.depth[..if has_depths { samples } else { 0 }]),
        })
    }

    /// Fills in the pixels and coverage of `span`, whose first pixel is at `start`. For each sample,
    /// `runs` has the possible and the certain columns, with the span's rows from `row` on.
    #[inline(always)]
    pub(super) fn cover<L: Lanes>(
        &mut self,
        span: Span,
        start: [i32; 2],
        runs: &[Range<Runs>],
        row: usize,
    ) {
        let mut x = L::load(&LANE_COLUMNS).int_add(L::splat_bits(start[0] as u32));
        for offset in span.offsets::<L>() {
            let lane = span.lane + offset;
            // Only a single lane can start on an upper row.
            let odd = if L::COUNT == 1 { offset % 2 } else { 0 };
            let upper = L::load(&LANE_ROWS[odd..]);
            self.pixel
                .set(lane, Range::point(x | upper.int_add(L::splat_bits(start[1] as u32)).shl(16)));
            for (covered, runs) in self.covered.iter_mut().zip(runs) {
                let lower = upper.lacks_bits(1);
                let possibly = within(x, lower, &runs.low, row);
                let certainly =
                    if E::HAS_WIDTH { within(x, lower, &runs.high, row) } else { possibly };
                covered.set(lane, Range::new(possibly, certainly));
            }
            x = x.int_add(L::splat_bits(((odd + L::COUNT) / 2) as u32));
        }
    }
}

#[inline(always)]
fn within<L: Lanes>(x: L, lower: L, runs: &Runs, row: usize) -> L {
    let first = lower
        .select(L::splat_bits(runs.first[row] as u32), L::splat_bits(runs.first[row + 1] as u32));
    let end =
        lower.select(L::splat_bits(runs.end[row] as u32), L::splat_bits(runs.end[row + 1] as u32));
    x.int_lt(first).not() & x.int_lt(end)
}
