//! Gets a triangle ready to be scanned within one tile.

use super::interpolate::Planes;
use super::scan::{Runs, Scanner};
use crate::math::range::Range;
use crate::program::Evaluator;
use crate::raster::Samples;
use crate::raster::area::Area;
use crate::raster::geometry::{Chunk, Corner, Edge, Geometry, Triangle, bounds};
use crate::raster::pipeline::Job;

#[inline(always)]
pub(super) fn planes<'a, E: Evaluator>(
    job: &Job<E>,
    geometry: &'a Geometry,
    chunk: &'a Chunk,
    triangle: &Triangle,
) -> Planes<'a, E> {
    let originals = &geometry.vertices;
    let vertices = if triangle.is_clipped { &chunk.clipped } else { originals };
    let [a, b, c] = triangle.corners;
    let corners @ [a, b, c] = [
        &vertices.corners[a as usize],
        &vertices.corners[b as usize],
        &vertices.corners[c as usize],
    ];
    let records = [vertices.record(a), vertices.record(b), vertices.record(c)];
    let provoking = originals.record(&originals.corners[triangle.provoking as usize]);
    let mut planes =
        Planes::new(corners, records, provoking, triangle.is_front, job.interpolation_error);
    if E::HAS_WIDTH
        && (triangle.is_clipped || corners.iter().any(|corner| job.viewport.is_beyond(corner)))
    {
        // A GPU interpolates between the vertices of its own clipped polygon.
        planes.slack = planes.slack.map(|slack| slack.max(job.viewport.cut_slack() as f32));
        planes.may_be_clipped = true;
    }
    planes
}

/// A triangle's coverage of each of a pixel's `SAMPLES`: what it possibly covers, and on ranges what
/// it certainly does. It is filled in place, since copying it would wait for every store.
#[derive(Clone, Copy)]
pub(super) struct Coverage<const SAMPLES: usize> {
    /// The pixels that the triangle may touch.
    pub area: Area,
    scanners: [Range<Scanner>; SAMPLES],
    /// Of the rows that were last [solved](Self::solve).
    pub runs: [Range<Runs>; SAMPLES],
}

impl<const SAMPLES: usize> Coverage<SAMPLES> {
    pub const SAMPLES: Samples = if SAMPLES == 1 { Samples::One } else { Samples::Four };

    #[inline(always)]
    pub fn nothing() -> Self {
        Self {
            area: Area::default(),
            scanners: [Range::default(); SAMPLES],
            runs: [Range::default(); SAMPLES],
        }
    }

    /// Starts on another triangle, of which only the part `within` counts, and solves its first rows.
    #[inline(always)]
    pub fn start<E: Evaluator>(&mut self, corners: [&Corner; 3], within: Area) {
        let edges = Edge::around(corners);
        for (scanner, &position) in self.scanners.iter_mut().zip(Self::SAMPLES.positions()) {
            scanner.low.set(&edges, position, i64::from(E::HAS_WIDTH));
            if E::HAS_WIDTH {
                scanner.high.set(&edges, position, -1);
            }
        }
        self.area = bounds(corners, Self::SAMPLES).intersect(within);
        self.solve::<E>(self.first_row());
    }

    #[inline(always)]
    pub fn first_row(&self) -> i32 {
        self.area.low[1] & !1
    }

    /// Finds the runs of the rows from `bottom` up.
    #[inline(always)]
    pub fn solve<E: Evaluator>(&mut self, bottom: i32) {
        for (runs, scanner) in self.runs.iter_mut().zip(&self.scanners) {
            scanner.low.solve(bottom, self.area, &mut runs.low);
            if E::HAS_WIDTH {
                scanner.high.solve(bottom, self.area, &mut runs.high);
            }
        }
    }
}
