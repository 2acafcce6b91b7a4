//! Runs vertex programs, a batch at a time.

use std::marker::PhantomData;

use rayon::prelude::*;

use super::Corner;
use crate::Result;
use crate::math::lanes::{Kernel, Lanes, Scalar};
use crate::math::range::{Range, ULP};
use crate::program::{BATCH, Evaluator, Machine, Type, built_in};
use crate::raster::pipeline::{BoundDraw, Job};

/// Vertices handed to a thread at once.
const PIECE: usize = 8 * BATCH;

/// The outputs of the vertex program for one vertex: the position, then the varyings. On ranges,
/// each is a low word and a high word.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a, E>(pub &'a [u32], PhantomData<E>);

impl<'a, E: Evaluator> Record<'a, E> {
    /// Words for each output.
    pub const WORDS: usize = if E::HAS_WIDTH { 2 } else { 1 };

    #[inline(always)]
    pub fn new(words: &'a [u32]) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    pub fn get(self, output: usize) -> Range<Scalar> {
        let (low, high) = (output * Self::WORDS, (output + 1) * Self::WORDS - 1);
        Range::new(Scalar::splat_bits(self.0[low]), Scalar::splat_bits(self.0[high]))
    }

    /// The `count` outputs after the position, as a record of their own.
    #[inline(always)]
    pub fn varyings(self, count: usize) -> Self {
        Self::new(&self.0[4 * Self::WORDS..][..count * Self::WORDS])
    }

    #[inline(always)]
    pub fn middle(self, output: usize) -> f32 {
        let Range { low, high } = self.get(output);
        if E::HAS_WIDTH { low.0 + (high.0 - low.0) * 0.5 } else { low.0 }
    }

    /// How far the output may be from [`Self::middle`].
    #[inline(always)]
    pub fn radius(self, output: usize) -> f32 {
        let (Range { low, high }, middle) = (self.get(output), self.middle(output));
        (high.0 - middle).max(middle - low.0)
    }

    #[inline(always)]
    pub fn position(self) -> [f64; 4] {
        [self.middle(0).into(), self.middle(1).into(), self.middle(2).into(), self.middle(3).into()]
    }

    /// The error of x, y or z after a GPU's division by w and its viewport arithmetic, as it shows
    /// on screen. An error in w slides a distant vertex mostly along its own edges, which does not.
    pub fn device_error(self, axis: usize) -> f64 {
        let (w, w_error) = (f64::from(self.middle(3)), f64::from(self.radius(3)));
        let device = (f64::from(self.middle(axis)) / w).abs();
        let spread =
            (f64::from(self.radius(axis)) + device.min(1.0) * w_error) / (w - w_error).max(0.0);
        spread + (3.0 * device + 1.0) * f64::from(ULP)
    }
}

/// Shaded vertices.
#[derive(Default)]
pub(crate) struct Vertices {
    pub corners: Vec<Corner>,
    pub words: Vec<u32>,
}

impl Vertices {
    #[inline(always)]
    pub fn record<E: Evaluator>(&self, corner: &Corner) -> Record<'_, E> {
        Record::new(&self.words[corner.record as usize..])
    }

    /// Replaces the contents with the vertices of every draw.
    pub(super) fn shade<E: Evaluator>(&mut self, job: &Job<E>) -> Result<()> {
        let record_length = |draw: &BoundDraw| draw.record_length::<E>();
        let words = job.draws.iter().map(|draw| draw.vertices.len() * record_length(draw)).sum();
        self.corners
            .resize(job.draws.last().map_or(0, |draw| draw.vertices.end), Corner::default());
        self.words.resize(words, 0);

        let (mut corners, mut words, mut record) = (&mut self.corners[..], &mut self.words[..], 0);
        let mut pieces = Vec::new();
        for draw in &job.draws {
            for first in (0..draw.vertices.len()).step_by(PIECE) {
                let count = PIECE.min(draw.vertices.len() - first);
                let corners = corners.split_off_mut(..count).unwrap_or_default();
                let words = words.split_off_mut(..count * record_length(draw)).unwrap_or_default();
                let next_record = record + words.len();
                pieces.push(Piece { job, draw, first, record, corners, words });
                record = next_record;
            }
        }
        let machine = || Machine::new(job.evaluator);
        pieces
            .into_par_iter()
            .try_for_each_init(machine, |machine, piece| job.simd.run((piece, machine)))
    }
}

/// Consecutive vertices of one draw, with the places for their results.
struct Piece<'a, E> {
    job: &'a Job<'a, E>,
    draw: &'a BoundDraw<'a>,
    /// The index of the first in the mesh, and of its record in the pass.
    first: usize,
    record: usize,
    corners: &'a mut [Corner],
    words: &'a mut [u32],
}

impl<E: Evaluator> Kernel for (Piece<'_, E>, &mut Machine<E>) {
    type Output = Result<()>;

    fn run<L: Lanes>(self) -> Result<()> {
        let (Piece { job, draw, first, record, corners, words }, machine) = self;
        let (tape, length) = (&draw.call.shader.vertex_tape, draw.record_length::<E>());
        machine.load(tape, &draw.vertex);
        let batches = corners.chunks_mut(BATCH).zip(words.chunks_mut(BATCH * length));
        for (start, (corners, words)) in (0..).step_by(BATCH).zip(batches) {
            let vertices = first + start..first + start + corners.len();
            fetch(machine, draw, vertices.clone());
            let listener = draw.call.shader.listener.as_ref();
            let hearing = listener.and_then(|listener| listener.vertices(draw.index, vertices));
            machine.run::<L>(tape, &draw.vertex, corners.len(), None, hearing)?;
            for (output, &slot) in tape.outputs.iter().enumerate() {
                let (column, vertices) = (machine.column(slot), words.chunks_exact_mut(length));
                for (lane, vertex) in vertices.enumerate() {
                    let Range { low, high } = column.get::<Scalar>(lane);
                    vertex[output * Record::<E>::WORDS] = low.bits();
                    vertex[(output + 1) * Record::<E>::WORDS - 1] = high.bits();
                }
            }
            let (viewport, words) = (job.viewport, &*words);
            L::outlined(
                #[inline(always)]
                move || {
                    for (index, (corner, vertex)) in
                        corners.iter_mut().zip(words.chunks_exact(length)).enumerate()
                    {
                        *corner = viewport
                            .place::<E>(Record::new(vertex), record + (start + index) * length);
                    }
                },
            );
        }
        Ok(())
    }
}

/// Copies the attributes of `vertices` into the machine.
fn fetch<E: Evaluator>(
    machine: &mut Machine<E>,
    draw: &BoundDraw,
    vertices: std::ops::Range<usize>,
) {
    let shader = &draw.call.shader;
    for input in &shader.vertex_tape.inputs {
        let variable = &shader.vertex().inputs()[input.variable];
        let encode = |value: f64| variable.scalar.encode(value);
        let attribute = draw.call.mesh.attribute(&variable.name);
        match attribute.filter(|attribute| input.component < attribute.width()) {
            Some(attribute) => {
                let rows = attribute.values()
                    [vertices.start * attribute.width()..vertices.end * attribute.width()]
                    .chunks_exact(attribute.width());
                let values = rows.map(|row| row[input.component]);
                match variable.scalar {
                    Type::Float => machine.fill(input.slot, values.map(f32::to_bits)),
                    _ => machine.fill(input.slot, values.map(|value| encode(value.into()))),
                }
            }
            None if variable.name == built_in::VERTEX_ID => {
                machine.fill(input.slot, vertices.clone().map(|index| index as u32));
            }
            None => {
                let missing = encode(if input.component == 3 { 1.0 } else { 0.0 });
                machine.fill(input.slot, vertices.clone().map(|_| missing));
            }
        }
    }
}
