//! Depth and perspective-correct varyings.
//!
//! Everything is computed from a pixel's offset to the triangle's first corner, never stepped from a
//! neighbour, so a value cannot depend on the tile or the batch that its pixel falls in.
//!
//! On ranges, moving each corner by up to its slack is the same as moving the pixel by their weighted
//! mean, since the pixel is that mean of the corners. The error is then that times the gradient.

use super::Batch;
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::{Range, ULP};
use crate::program::{Evaluator, FragmentInput, Machine, Registers, Shader};
use crate::raster::geometry::{Corner, Record, doubled_area};

/// A value that is linear in the weights of the second and third corners.
#[derive(Clone, Copy)]
pub(super) struct Linear {
    first: f32,
    steps: [f32; 2],
    /// On ranges, the error that does not come from the pixel's place.
    error: f32,
}

impl Linear {
    #[inline(always)]
    fn new([first, second, third]: [f32; 3], error: f32) -> Self {
        Self { first, steps: [second - first, third - first], error }
    }

    /// Its value, if that is the same everywhere.
    #[inline(always)]
    pub fn constant(&self) -> Option<Range<Scalar>> {
        let is_level = (self.steps[0].to_bits() | self.steps[1].to_bits()) << 1 == 0;
        (is_level && self.error.is_finite())
            .then(|| Range::point(Scalar(self.first)).widen(Scalar(self.error)))
    }

    #[inline(always)]
    fn change<L: Lanes>(&self, weights: [L; 2]) -> L {
        weights[0] * self.steps[0] + weights[1] * self.steps[1]
    }

    #[inline(always)]
    pub fn at<E: Evaluator, L: Lanes>(&self, weights: &Weights<L>) -> Range<L> {
        let value = Range::point(self.change(weights.value) + self.first);
        if !E::HAS_WIDTH {
            return value;
        }
        let range = value.widen(self.get_error(weights));
        range.undefined_where(range.is_undefined())
    }

    /// The range of the value over the whole triangle, with the error that it has at `weights`.
    #[inline(always)]
    pub fn bound_over_triangle<L: Lanes>(&self, weights: &Weights<L>) -> Range<L> {
        let [second, third] = self.steps;
        let (low, high) = (second.min(third).min(0.0), second.max(third).max(0.0));
        Range::splat(self.first + low, self.first + high).widen(self.get_error(weights))
    }

    #[inline(always)]
    fn get_error<L: Lanes>(&self, weights: &Weights<L>) -> L {
        self.change(weights.drift[0]).abs() + self.change(weights.drift[1]).abs() + self.error
    }
}

/// The weights of the second and third corners at a pixel.
#[derive(Clone, Copy)]
pub(super) struct Weights<L> {
    value: [L; 2],
    /// How they change when the pixel moves by the slack, along x and along y.
    drift: [[L; 2]; 2],
}

/// One triangle, set up for interpolation.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a, E> {
    pub corners: [&'a Corner; 3],
    /// Copies of the corners' fields, which a loop can keep in registers.
    origin: [i32; 2],
    depths: [f32; 3],
    inverse_ws: [f32; 3],
    records: [Record<'a, E>; 3],
    provoking: Record<'a, E>,
    is_front: bool,
    /// On ranges, whether a GPU's clipping may split it into other triangles than ours.
    pub may_be_clipped: bool,
    /// The change of the two screen-space weights for each 256th of a pixel, along x and along y.
    gradients: [[f32; 2]; 2],
    /// How far a GPU may have each corner from ours.
    pub slack: [f32; 3],
    /// How far the second and third corners are from the first.
    reach: [f32; 2],
    /// The relative error allowed to a GPU's interpolation.
    rounding: f32,
}

impl<'a, E: Evaluator> Planes<'a, E> {
    #[inline(always)]
    pub fn new(
        corners: [&'a Corner; 3],
        records: [Record<'a, E>; 3],
        provoking: Record<'a, E>,
        is_front: bool,
        rounding: f32,
    ) -> Self {
        let [a, b, c] = corners;
        let [bx, by] =
            [(b.position[0] - a.position[0]) as f32, (b.position[1] - a.position[1]) as f32];
        let [cx, cy] =
            [(c.position[0] - a.position[0]) as f32, (c.position[1] - a.position[1]) as f32];
        let scale = 1.0 / doubled_area(corners) as f32;
        let gradients = [[cy * scale, -by * scale], [-cx * scale, bx * scale]];
        let reach = [bx.abs().max(by.abs()), cx.abs().max(cy.abs())];
        Self {
            corners,
            origin: a.position,
            depths: [a.depth, b.depth, c.depth],
            inverse_ws: [a.inverse_w, b.inverse_w, c.inverse_w],
            records,
            provoking,
            is_front,
            may_be_clipped: false,
            gradients,
            slack: [a.slack as f32, b.slack as f32, c.slack as f32],
            reach,
            rounding,
        }
    }

    /// The screen-space weights at a point of each pixel, given in 256ths.
    #[inline(always)]
    fn weights<L: Lanes>(&self, pixel: [L; 2], point: [i32; 2]) -> Weights<L> {
        let (x, y) = (point[0] - self.origin[0], point[1] - self.origin[1]);
        self.compute_screen_weights(pixel, [L::splat_bits(x as u32), L::splat_bits(y as u32)])
    }

    /// The perspective-correct weights at a `point` that differs between lanes, given in 256ths.
    #[inline(always)]
    pub fn compute_perspective_weights<L: Lanes>(
        &self,
        pixel: [L; 2],
        point: [L; 2],
    ) -> Weights<L> {
        let x = point[0].int_sub(L::splat_bits(self.origin[0] as u32));
        let y = point[1].int_sub(L::splat_bits(self.origin[1] as u32));
        let screen = self.compute_screen_weights(pixel, [x, y]);
        if self.inverse_w().steps == [0.0; 2] { screen } else { self.with_perspective(screen) }
    }

    /// `offset` is the point within each pixel minus the position of the first vertex.
    #[inline(always)]
    fn compute_screen_weights<L: Lanes>(&self, pixel: [L; 2], offset: [L; 2]) -> Weights<L> {
        let x = pixel[0].shl(8).int_add(offset[0]).int_to_float();
        let y = pixel[1].shl(8).int_add(offset[1]).int_to_float();
        let [along_x, along_y] = self.gradients;
        let value = [x * along_x[0] + y * along_y[0], x * along_x[1] + y * along_y[1]];
        let [first, second, third] = self.slack;
        // Outside the triangle, as under multisampling, the weights and so the slack grow past 1.
        let mut slack = (L::splat(1.0) - value[0] - value[1]).abs() * first
            + value[0].abs() * second
            + value[1].abs() * third;
        for corner in 0..2 {
            // Rounding a weight, here or on a GPU, moves the pixel along the edge to that corner.
            let terms = (x * along_x[corner]).abs() + (y * along_y[corner]).abs();
            slack = slack + terms * (2.0 * ULP * self.reach[corner]);
        }
        Weights {
            value,
            drift: [
                [slack * along_x[0], slack * along_x[1]],
                [slack * along_y[0], slack * along_y[1]],
            ],
        }
    }

    #[inline(always)]
    fn inverse_w(&self) -> Linear {
        let values = self.inverse_ws;
        Linear::new(values, values[0].max(values[1]).max(values[2]) * self.rounding)
    }

    #[inline(always)]
    fn with_perspective<L: Lanes>(&self, screen: Weights<L>) -> Weights<L> {
        let (inverse_w, [_, own @ ..]) = (self.inverse_w(), self.inverse_ws);
        let total = inverse_w.change(screen.value) + inverse_w.first;
        let w = L::splat(1.0) / total;
        let value = [screen.value[0] * own[0] * w, screen.value[1] * own[1] * w];
        let moves = [inverse_w.change(screen.drift[0]), inverse_w.change(screen.drift[1])];
        let largest_w =
            L::splat(1.0) / (total - moves[0].abs() - moves[1].abs()).max(L::splat(0.0));
        let mut drift = screen.drift;
        for axis in 0..2 {
            for corner in 0..2 {
                drift[axis][corner] =
                    (drift[axis][corner] * own[corner] - value[corner] * moves[axis]) * largest_w;
            }
        }
        Weights { value, drift }
    }

    /// The depth at a point of each pixel.
    #[inline(always)]
    pub fn depth<L: Lanes>(&self, pixel: [L; 2], point: [i32; 2]) -> Range<L> {
        let mut error = 0.0;
        if E::HAS_WIDTH {
            // The last term covers rounding in the plane, and into a 24-bit buffer.
            let [a, b, c] = self.records.map(|record| record.device_error(2) as f32);
            error = a.max(b).max(c) * 0.5 + 4.0 * ULP;
        }
        let plane = Linear::new(self.depths, error);
        let mut depth = plane.at::<E, L>(&self.weights(pixel, point));
        if E::HAS_WIDTH && point != CENTRE {
            // SwiftShader covers a sample in its place, but takes its depth at the mirror image.
            depth = depth.join(plane.at::<E, L>(&self.weights(pixel, [256 - point[0], point[1]])));
        }
        depth.within(0.0, 1.0)
    }

    /// The plane of the varying with this `index`, of a shader that has `varying_count`.
    #[inline(always)]
    pub fn get_varying_plane(&self, index: usize, varying_count: usize) -> Linear {
        self.varying(self.records.map(|record| record.varyings(varying_count)), index)
    }

    /// The plane of one output of the corners' `records`.
    #[inline(always)]
    fn varying(&self, [a, b, c]: [Record<E>; 3], output: usize) -> Linear {
        let values = [a.middle(output), b.middle(output), c.middle(output)];
        if !E::HAS_WIDTH {
            return Linear::new(values, 0.0);
        }
        let largest = values[0].abs().max(values[1].abs()).max(values[2].abs());
        // Doubled, because multisampling can shade a pixel whose centre is outside the triangle.
        let radius = 2.0 * a.radius(output).max(b.radius(output)).max(c.radius(output));
        Linear::new(values, radius + largest * self.rounding)
    }
}

pub(super) const CENTRE: [i32; 2] = [128, 128];

/// Vectors whose weights can stay in the CPU's registers while every input is written.
const VECTORS_AT_ONCE: usize = 4;

impl<E: Evaluator> Planes<'_, E> {
    /// Writes the inputs of `shader` for the lanes of `batch` from `first` on, which all belong to
    /// this triangle.
    #[inline(always)]
    pub fn write<L: Lanes>(
        &self,
        shader: &Shader,
        batch: &Batch<E>,
        first: usize,
        machine: &mut Machine<E>,
    ) {
        let mut registers = machine.registers();
        if batch.count - first <= L::COUNT {
            return self.write_vectors::<L, 1>(shader, batch, first, &mut registers);
        }
        L::outlined(
            #[inline(always)]
            move || {
                let (planes, mut registers) = (*self, registers);
                for first in (first..batch.count).step_by(VECTORS_AT_ONCE * L::COUNT) {
                    planes.write_vectors::<L, VECTORS_AT_ONCE>(
                        shader,
                        batch,
                        first,
                        &mut registers,
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn write_vectors<L: Lanes, const N: usize>(
        &self,
        shader: &Shader,
        batch: &Batch<E>,
        first: usize,
        registers: &mut Registers<E>,
    ) {
        let zeros = [L::splat(0.0); 2];
        let mut weights = [Weights { value: zeros, drift: [zeros; 2] }; N];
        for vector in 0..N {
            weights[vector] = self.weights(batch.pixel::<L>(first + vector * L::COUNT), CENTRE);
        }
        if self.inverse_w().steps != [0.0; 2] {
            for vector in 0..N {
                weights[vector] = self.with_perspective(weights[vector]);
            }
        }

        let (count, [a, b, c]) = (shader.varyings.len(), self.records);
        let (a, b, c) = (a.varyings(count), b.varyings(count), c.varyings(count));
        for (index, &slot) in shader.varyings.iter().enumerate() {
            let varying = self.varying([a, b, c], index);
            match varying.constant() {
                Some(constant) => registers.fill::<L, N>(slot, first, constant),
                None => registers.write::<L, N>(
                    slot,
                    first,
                    #[inline(always)]
                    |vector| varying.at::<E, L>(&weights[vector]),
                ),
            }
        }
        for &(input, slot) in &shader.fragment_inputs {
            match input {
                FragmentInput::Flat(output) => {
                    registers.fill::<L, N>(slot, first, self.provoking.get(output))
                }
                FragmentInput::FrontFacing => registers.fill::<L, N>(
                    slot,
                    first,
                    Range::point(Scalar::splat_mask(self.is_front)),
                ),
                FragmentInput::Coordinate(axis @ 0..2) => registers.write::<L, N>(
                    slot,
                    first,
                    #[inline(always)]
                    |vector| {
                        let [x, y] = batch.pixel::<L>(first + vector * L::COUNT);
                        Range::point(if axis == 0 { x } else { y }.int_to_float() + 0.5)
                    },
                ),
                FragmentInput::Coordinate(component) => {
                    // Only this copy has its address taken.
                    let planes = *self;
                    let mut values = [Range::splat(0.0, 0.0); N];
                    for vector in 0..N {
                        values[vector] = planes
                            .seldom_read(component, batch.pixel::<L>(first + vector * L::COUNT));
                    }
                    registers.write::<L, N>(
                        slot,
                        first,
                        #[inline(always)]
                        |vector| values[vector],
                    );
                }
            }
        }
    }

    /// The z or the w of `gl_FragCoord`, in a function of its own so that its set-up is in nobody's way.
    #[inline(always)]
    fn seldom_read<L: Lanes>(&self, component: usize, pixel: [L; 2]) -> Range<L> {
        L::outlined(
            #[inline(always)]
            move || match component {
                2 => self.depth(pixel, CENTRE),
                _ => self.inverse_w().at::<E, L>(&self.weights(pixel, CENTRE)),
            },
        )
    }
}
