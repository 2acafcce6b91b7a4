//! `centroid` varyings under multisampling.
//!
//! They are first interpolated at the pixel center like any other varying, and then overwritten
//! here, so draws without them do no extra work.

use super::interpolate::{CENTRE, Linear, Planes};
use super::{Batch, Span};
use crate::math::lanes::Lanes;
use crate::math::range::Range;
use crate::program::{Evaluator, Machine};
use crate::raster::Samples;
use crate::raster::pipeline::BoundDraw;

/// The corners of a pixel, in 256ths. A varying has its extremes over the pixel at these points.
const PIXEL_CORNERS: [[i32; 2]; 4] = [[0, 0], [256, 0], [0, 256], [256, 256]];

/// How near a centroid may be to the triangle's boundary, relative to the nearest covered sample.
/// The true centroid of the covered area is at least a third as far inside as any of its points.
/// Allowing the boundary itself would allow the atlas bleeding that `centroid` is used to prevent.
const MIN_EDGE_DISTANCE_RATIO: f32 = 0.25;

#[inline(always)]
fn splat_point<L: Lanes>([x, y]: [i32; 2]) -> [L; 2] {
    [L::splat_bits(x as u32), L::splat_bits(y as u32)]
}

impl<E: Evaluator> Batch<E> {
    /// The masks of the lanes in which any sample, and all samples, are certainly covered.
    #[inline(always)]
    fn summarize_coverage<L: Lanes>(&self, lane: usize) -> (L, L) {
        let (mut any, mut all) = (L::splat_mask(false), L::splat_mask(true));
        for covered in &self.covered {
            let mask = covered.get::<L>(lane).high;
            (any, all) = (any | mask, all & mask);
        }
        (any, all)
    }

    /// Stores the first covered sample of each partly covered pixel of `span`, and the center of
    /// the others. Call it before the early tests, so that only geometry affects the result.
    #[inline(always)]
    pub(super) fn locate_centroids<L: Lanes>(&mut self, span: Span) {
        for offset in span.offsets::<L>() {
            let lane = span.lane + offset;
            let (_, is_full) = self.summarize_coverage::<L>(lane);
            for axis in 0..2 {
                let mut point = splat_point::<L>(CENTRE)[axis];
                for (covered, &position) in self.covered.iter().zip(Samples::Four.positions()).rev()
                {
                    let is_candidate = covered.get::<L>(lane).low & is_full.not();
                    point = is_candidate.select(splat_point(position)[axis], point);
                }
                self.centroid[axis].set(lane, Range::point(point));
            }
        }
    }
}

impl<E: Evaluator> Planes<'_, E> {
    /// Writes the `centroid` varyings of `draw` for the lanes of `batch` from `first_lane` on.
    #[inline(always)]
    pub fn write_centroid_varyings<L: Lanes>(
        &self,
        draw: &BoundDraw,
        batch: &Batch<E>,
        first_lane: usize,
        machine: &mut Machine<E>,
    ) {
        let (planes, shader) = (*self, &draw.call.shader);
        L::outlined(
            #[inline(always)]
            move || {
                let mut registers = machine.registers();
                for &index in &shader.centroid_indices {
                    let plane = planes.get_varying_plane(index, shader.varyings.len());
                    if plane.constant().is_some() {
                        continue;
                    }
                    for lane in (first_lane..batch.count).step_by(L::COUNT) {
                        let value = match E::HAS_WIDTH {
                            true => planes.bound_centroid_value::<L>(&plane, draw, batch, lane),
                            false => {
                                let [x, y] = &batch.centroid;
                                let point = [x.get(lane).low, y.get(lane).low];
                                let pixel = batch.pixel::<L>(lane);
                                plane.at::<E, L>(&planes.compute_perspective_weights(pixel, point))
                            }
                        };
                        registers.write::<L, 1>(
                            shader.varyings[index],
                            lane,
                            #[inline(always)]
                            |_| value,
                        );
                    }
                }
            },
        );
    }

    /// Bounds `plane` over every point that a GPU may use as the centroid.
    ///
    /// A pixel whose samples all certainly survive uses its center, as Direct3D requires. Any other
    /// may use any point that is in both the pixel and the triangle's interior. A helper lane, which
    /// is shaded only for derivatives, may use any point of its pixel.
    #[inline(always)]
    fn bound_centroid_value<L: Lanes>(
        &self,
        plane: &Linear,
        draw: &BoundDraw,
        batch: &Batch<E>,
        lane: usize,
    ) -> Range<L> {
        let pixel = batch.pixel::<L>(lane);
        let center_weights = self.compute_perspective_weights(pixel, splat_point(CENTRE));
        let center_value = plane.at::<E, L>(&center_weights);
        // A GPU may drop samples by an early test where ours is late, or at an edge that its
        // clipping adds.
        let has_late_tests = draw.call.state.has_tests() && !draw.tests_early;
        let is_coverage_known = L::splat_mask(!has_late_tests && !self.may_be_clipped);
        let (is_covered, is_full) = batch.summarize_coverage::<L>(lane);
        let uses_center = is_full & is_coverage_known;
        if !uses_center.not().any() {
            return center_value;
        }

        let (mut in_pixel, mut in_triangle) =
            (center_value, plane.bound_over_triangle(&center_weights));
        for corner in PIXEL_CORNERS {
            let weights = self.compute_perspective_weights(pixel, splat_point(corner));
            in_pixel = in_pixel.join(plane.at::<E, L>(&weights));
            in_triangle = in_triangle.join(plane.bound_over_triangle(&weights));
        }
        // The values nearest to each end of `in_triangle`, among the samples and the center.
        let mut nearest = Range::new(in_triangle.high, in_triangle.low);
        for &point in Samples::Four.positions().iter().chain(&[CENTRE]) {
            let value =
                plane.at::<E, L>(&self.compute_perspective_weights(pixel, splat_point(point)));
            let may_be_inside = in_triangle.low.le(value.high) & value.low.le(in_triangle.high);
            nearest = Range::pick(may_be_inside, nearest.join(value), nearest);
        }
        let zero = L::splat(0.0);
        in_triangle = Range::new(
            in_triangle.low + (nearest.low - in_triangle.low).max(zero) * MIN_EDGE_DISTANCE_RATIO,
            in_triangle.high
                - (in_triangle.high - nearest.high).max(zero) * MIN_EDGE_DISTANCE_RATIO,
        );
        let in_both = Range::new(
            in_pixel.low.max(in_triangle.low).min(in_triangle.high),
            in_pixel.high.min(in_triangle.high).max(in_triangle.low),
        );
        let is_not_helper = (is_covered & is_coverage_known)
            | L::splat_mask(!draw.fragment.needs_quads && !self.may_be_clipped);
        let is_bounded = is_not_helper & in_pixel.is_undefined().not();
        Range::pick(uses_center, center_value, Range::pick(is_bounded, in_both, in_pixel))
    }
}
