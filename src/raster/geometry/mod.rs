//! From meshes to lists of snapped triangles for each tile.

mod bin;
mod clip;
mod corner;
mod edge;
mod vertex;

use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;

pub(crate) use self::bin::{Chunk, Grid, Triangle};
pub(crate) use self::corner::{Corner, Viewport};
pub(crate) use self::edge::{Edge, bounds, doubled_area};
pub(crate) use self::vertex::{Record, Vertices};
use super::pipeline::Job;
use crate::program::Evaluator;
use crate::{Result, memory};

/// Fewer triangles than this are not worth a thread.
const SMALLEST_CHUNK: usize = 2048;

/// The geometry of one pass. Its buffers are kept from frame to frame.
#[derive(Default)]
pub(crate) struct Geometry {
    pub vertices: Vertices,
    /// Consecutive stretches of the pass's triangles, in draw order.
    pub chunks: Vec<Chunk>,
    /// The most memory that a pass has been given so far.
    claimed: usize,
}

impl Geometry {
    pub fn build<E: Evaluator>(&mut self, job: &Job<E>) -> Result<()> {
        let bytes = bytes_for(job);
        memory::claim(bytes.saturating_sub(self.claimed), "the triangles and shaders")?;
        self.claimed = self.claimed.max(bytes);
        self.vertices.shade(job)?;
        let total = job.draws.last().map_or(0, |draw| draw.triangles.end);
        let length = total.div_ceil(8 * rayon::current_num_threads()).max(SMALLEST_CHUNK);
        self.chunks.resize_with(total.div_ceil(length), Chunk::default);
        let touches = AtomicUsize::new(0);
        self.chunks.par_iter_mut().enumerate().try_for_each(|(index, chunk)| {
            let numbers = index * length..total.min((index + 1) * length);
            chunk.fill(job, &self.vertices, numbers, &touches)
        })
    }
}

/// About how much memory the vertices, the triangles and every worker's registers take.
fn bytes_for<E: Evaluator>(job: &Job<E>) -> usize {
    let (mut geometry, mut registers) = (0, 0);
    for draw in &job.draws {
        let vertex = size_of::<Corner>() + 4 * draw.record_length::<E>();
        geometry += draw.vertices.len() * vertex + draw.triangles.len() * size_of::<Triangle>();
        let shader = &draw.call.shader;
        registers = registers.max(shader.vertex_tape.bytes() + shader.fragment_tape.bytes());
    }
    geometry + registers * Record::<E>::WORDS * rayon::current_num_threads()
}
