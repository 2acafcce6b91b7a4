//! Draws one tile: scans its triangles into batches, shades them, and hands them to a target.
//!
//! A batch may hold one pixel twice. That is safe because shading is pure, and everything that reads
//! or writes the tile does so span by span, in primitive order.

use super::interpolate::Planes;
use super::scan::ROWS;
use super::setup::{self, Coverage};
use super::{Batch, Fragment, Shaded, Span, Target};
use crate::Result;
use crate::math::lanes::Lanes;
use crate::math::range::Range;
use crate::program::{BATCH, Evaluator, Machine};
use crate::raster::Samples;
use crate::raster::area::Area;
use crate::raster::geometry::Geometry;
use crate::raster::pipeline::{BoundDraw, Job};

/// A span that fails its early tests is not shaded, which spares more the shorter spans are.
const LONGEST_TESTED_SPAN: usize = 128;

/// Setting a triangle up is one long chain of dependent steps, and scanning it starts with a branch
/// that cannot be foreseen. Setting up this many first lets the chains overlap.
const SET_UP_TOGETHER: usize = 8;

/// One thread's means of drawing tiles.
pub(crate) struct Shading<T: Target> {
    pub target: T,
    batch: Box<Batch<T::Evaluator>>,
    machine: Machine<T::Evaluator>,
}

impl<E: Evaluator, T: Target<Evaluator = E>> Shading<T> {
    pub fn new(target: T, evaluator: E) -> Self {
        Self { target, batch: Box::new(Batch::new()), machine: Machine::new(evaluator) }
    }

    /// Draws the triangles of tile number `tile` onto the target.
    pub fn draw<L: Lanes>(
        &mut self,
        job: &Job<E>,
        geometry: &Geometry,
        tile: usize,
        area: Area,
    ) -> Result<()> {
        self.batch.clear();
        match job.pass.samples {
            Samples::One => L::outlined(
                #[inline(always)]
                || self.triangles::<L, 1>(job, geometry, tile, area),
            ),
            Samples::Four => L::outlined(
                #[inline(always)]
                || self.triangles::<L, 4>(job, geometry, tile, area),
            ),
        }
    }

    #[inline(always)]
    fn triangles<L: Lanes, const SAMPLES: usize>(
        &mut self,
        job: &Job<E>,
        geometry: &Geometry,
        tile: usize,
        area: Area,
    ) -> Result<()> {
        let mut current: Option<&BoundDraw> = None;
        let mut ready = [(None, Coverage::<SAMPLES>::nothing()); SET_UP_TOGETHER];
        for chunk in &geometry.chunks {
            let mut triangles = chunk.in_tile(tile);
            while let count @ 1.. = triangles.len().min(SET_UP_TOGETHER) {
                for ((place, coverage), triangle) in ready[..count].iter_mut().zip(&mut triangles) {
                    let (draw, planes) = (
                        &job.draws[triangle.draw as usize],
                        setup::planes(job, geometry, chunk, triangle),
                    );
                    coverage.start::<E>(planes.corners, area.intersect(draw.drawable));
                    *place = Some((draw, planes));
                }
                for (place, coverage) in &mut ready[..count] {
                    let Some((draw, planes)) = place else { unreachable!("it was just set up") };
                    if !current.is_some_and(|current| std::ptr::eq(current, *draw)) {
                        current
                            .replace(draw)
                            .map_or(Ok(()), |previous| self.flush::<L>(job, previous))?;
                        self.machine.load(&draw.call.shader.fragment_tape, &draw.fragment);
                    }
                    self.triangle::<L, SAMPLES>(job, draw, planes, coverage)?;
                }
            }
        }
        current.map_or(Ok(()), |last| self.flush::<L>(job, last))
    }

    #[inline(always)]
    fn triangle<L: Lanes, const SAMPLES: usize>(
        &mut self,
        job: &Job<E>,
        draw: &BoundDraw,
        planes: &Planes<E>,
        coverage: &mut Coverage<SAMPLES>,
    ) -> Result<()> {
        let (area, samples) = (coverage.area, Coverage::<SAMPLES>::SAMPLES);
        let odd = i32::from(draw.fragment.needs_quads);
        let has_tests = draw.call.state.has_tests();
        let has_centroids = !draw.call.shader.centroid_indices.is_empty();
        let longest = if has_tests && draw.tests_early { LONGEST_TESTED_SPAN } else { BATCH };
        let mut first_lane = self.batch.count;
        for bottom in (coverage.first_row()..area.high[1]).step_by(ROWS) {
            if bottom != coverage.first_row() {
                coverage.solve::<E>(bottom);
            }
            let runs = &coverage.runs;
            for row in (0..ROWS.min((area.high[1] - bottom) as usize)).step_by(2) {
                let (mut first, mut end) = (i32::MAX, i32::MIN);
                for Range { low: runs, .. } in runs {
                    first = first.min(runs.first[row]).min(runs.first[row + 1]);
                    end = end.max(runs.end[row]).max(runs.end[row + 1]);
                }
                let (mut column, end) = (first & !odd, (end + odd) & !odd);
                while column < end {
                    if self.batch.count == BATCH {
                        self.interpolate::<L, SAMPLES>(draw, planes, first_lane);
                        self.flush::<L>(job, draw)?;
                        first_lane = 0;
                    }
                    let (start, lane) = ([column, bottom + row as i32], self.batch.count);
                    let length = (2 * (end - column) as usize).min(BATCH - lane).min(longest);
                    let (place, triangle) =
                        (self.target.surface().place(start), self.batch.triangles.len());
                    let span = Span { lane, place, length, triangle };
                    self.batch.cover::<L>(span, start, runs, row);
                    if SAMPLES > 1 && !E::HAS_WIDTH && has_centroids {
                        self.batch.locate_centroids::<L>(span);
                    }
                    if !has_tests || self.test_early::<L>(draw, planes, span, samples) {
                        self.batch.spans.push(span);
                        self.batch.count += length;
                    }
                    column += length as i32 / 2;
                }
            }
        }
        self.interpolate::<L, SAMPLES>(draw, planes, first_lane);
        Ok(())
    }

    /// Works out the depths of a span and, if the draw allows it, runs the depth and stencil tests
    /// before shading. Returns whether any of it may still show.
    #[inline(always)]
    fn test_early<L: Lanes>(
        &mut self,
        draw: &BoundDraw,
        planes: &Planes<E>,
        span: Span,
        samples: Samples,
    ) -> bool {
        let state = &draw.call.state;
        let (mut survivors, planes) = (L::splat_mask(!draw.tests_early), *planes);
        let (tests, mut surface) = (draw.tests, self.target.surface().tests());
        for (sample, &position) in samples.positions().iter().enumerate() {
            for offset in span.offsets::<L>() {
                let lane = span.lane + offset;
                let mut depth = Range::splat(0.0, 0.0);
                if !draw.tests_early || tests.reads_depth() {
                    depth = planes.depth::<L>(self.batch.pixel(lane), position);
                }
                if draw.tests_early {
                    let alive =
                        self.batch.covered[sample].get(lane).and(Range::point(span.holds(offset)));
                    let passed = surface.test(
                        &tests,
                        sample,
                        span.place + offset,
                        Fragment { alive, depth },
                    );
                    self.batch.covered[sample].set(lane, passed);
                    survivors = survivors | passed.low;
                } else {
                    self.batch.depth[sample].set(lane, depth);
                }
            }
        }
        // A mask that writes only depth or stencil has now done all its work.
        survivors.any() && !(draw.tests_early && state.color_mask == [false; 4])
    }

    #[inline(always)]
    fn interpolate<L: Lanes, const SAMPLES: usize>(
        &mut self,
        draw: &BoundDraw,
        planes: &Planes<E>,
        first_lane: usize,
    ) {
        if first_lane == self.batch.count {
            return;
        }
        if E::HAS_WIDTH {
            self.batch.triangles.push(planes.corners.map(|corner| *corner));
        }
        planes.write::<L>(&draw.call.shader, &self.batch, first_lane, &mut self.machine);
        if SAMPLES > 1 && !draw.call.shader.centroid_indices.is_empty() {
            planes.write_centroid_varyings::<L>(draw, &self.batch, first_lane, &mut self.machine);
        }
    }

    #[inline(never)]
    fn flush<L: Lanes>(&mut self, job: &Job<E>, draw: &BoundDraw) -> Result<()> {
        if self.batch.count > 0 {
            let (pass, batch, machine) = (job.pass, &*self.batch, &self.machine);
            self.target.preview(&Shaded { pass, draw, batch, machine });
            // A lane that only helps with derivatives, or covers some other sample, must finish too.
            let only_covered = !draw.fragment.needs_quads && job.pass.samples == Samples::One;
            self.batch.seal();
            let needed = only_covered.then_some(&self.batch.covered[0].words().low[..]);
            self.machine.run::<L>(
                &draw.call.shader.fragment_tape,
                &draw.fragment,
                self.batch.count,
                needed,
                self.batch.hearing(draw, job.pass.samples),
            )?;
            self.target.retire::<L>(&Shaded {
                pass: job.pass,
                draw,
                batch: &self.batch,
                machine: &self.machine,
            });
        }
        self.batch.clear();
        Ok(())
    }
}
