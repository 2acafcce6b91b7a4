//! Bulk work on buffers, spread over rayon's threads so that a frame has no long serial part.

use bytemuck::Zeroable;
use image::RgbaImage;
use rayon::prelude::*;

/// Enough to be worth handing to another thread.
const BYTES_PER_JOB: usize = 1 << 18;

/// Like `vec![0; length]`, which clears reused memory on one thread.
pub(crate) fn zeros<T: Zeroable + Send>(length: usize) -> Vec<T> {
    let items = (0..length).into_par_iter().with_min_len(BYTES_PER_JOB / size_of::<T>());
    items.map(|_| T::zeroed()).collect()
}

/// Turns a picture upside down.
pub(crate) fn flip(picture: &mut RgbaImage) {
    let (row, half) = (4 * picture.width() as usize, picture.height() as usize / 2);
    let (top, bottom) = picture.split_at_mut(half * row);
    let pairs = top.par_chunks_mut(row).zip(bottom.par_rchunks_mut(row));
    pairs.with_min_len(BYTES_PER_JOB.div_ceil(row)).for_each(|(a, b)| a.swap_with_slice(b));
}
