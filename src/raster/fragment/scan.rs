//! Finds the run of columns that a triangle covers in each row.
//!
//! Solving each edge function for x costs the same for a huge triangle, a tiny one and a sliver, and
//! leaves no test to make per pixel. The functions are integers below 2^50, so `f64` holds them, and
//! after the fill rule's bias of one half a crossing is never near enough to a column to round wrongly.

use crate::raster::area::Area;
use crate::raster::geometry::Edge;

/// Rows that are solved together.
pub(super) const ROWS: usize = 8;

/// For each row, the covered columns `first..end`. An empty row has the widest backward run.
#[derive(Clone, Copy, Default)]
pub(super) struct Runs {
    pub first: [i32; ROWS],
    pub end: [i32; ROWS],
}

/// One edge as a function of the row.
#[derive(Clone, Copy, Default)]
struct Crossing {
    /// The edge function at column 0 of row 0, and its rise for each row.
    base: f64,
    rise: f64,
    /// Turns the function's value at column 0 into the column where it is zero.
    scale: f64,
    /// Positive infinity for an edge that starts runs, negative for one that ends them.
    side: f64,
}

/// A triangle's coverage of one sample position.
#[derive(Clone, Copy, Default)]
pub(super) struct Scanner([Crossing; 3]);

impl Scanner {
    /// `growth` is 1 to move each edge out by its slack, -1 to move it in, and 0 to leave it.
    #[inline(always)]
    pub fn set(&mut self, edges: &[Edge; 3], sample: [i32; 2], growth: i64) {
        for (crossing, edge) in self.0.iter_mut().zip(edges) {
            // The nudge tilts a level edge so slightly that it takes or leaves whole rows.
            let step = f64::from(edge.normal[0]) * 256.0 + 1e-20;
            *crossing = Crossing {
                base: (edge.value(sample)
                    + growth * edge.slack
                    + i64::from(edge.owns_its_samples())) as f64
                    - 0.5,
                rise: f64::from(edge.normal[1]) * 256.0,
                scale: -1.0 / step,
                side: f64::INFINITY.copysign(step),
            };
        }
    }

    /// Finds the `runs` within `area` of the rows from `bottom` up.
    #[inline(always)]
    pub fn solve(&self, bottom: i32, area: Area, runs: &mut Runs) {
        let (left, right) = (f64::from(area.low[0]) - 0.25, f64::from(area.high[0]) - 0.25);
        for index in 0..ROWS {
            let row = bottom + index as i32;
            let (mut first, mut end) = (left, right);
            for &Crossing { base, rise, scale, side } in &self.0 {
                let column = (base + rise * f64::from(row)) * scale;
                first = larger(first, smaller(column, side));
                end = smaller(end, larger(column, side));
            }
            let (first, end) = (next_column(smaller(first, right)), next_column(larger(end, left)));
            let is_covered = (first < end) & (row >= area.low[1]) & (row < area.high[1]);
            runs.first[index] = if is_covered { first } else { i32::MAX };
            runs.end[index] = if is_covered { end } else { i32::MIN };
        }
    }
}

// These three compile to one vector instruction each, which `min`, `max` and `ceil as i32` do not.

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The ceiling of a value that is not whole.
#[inline(always)]
fn next_column(x: f64) -> i32 {
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    (x + 0.5 + ROUNDER).to_bits() as i32
}
