//! A right frame whose colour was stored at half its resolution, as lossy WebP and video store it.
//!
//! There is no encoder here to imitate them with, but decoders leave a mark. They interpolate colour
//! linearly between the stored samples, so its third difference along a row is nothing but rounding
//! at every other column. Brightness keeps its resolution, and has no such rhythm.

use image::RgbaImage;

use super::inquiry::luma;
use super::{Cause, CauseKind, Inquiry};

/// Rounding to bytes leaves a mean square of about 11 in the third difference of colour.
const ROUNDING: f64 = 16.0;

/// How much larger it must be at the columns between.
const RHYTHM: f64 = 1.5;

/// With fewer places to measure at, a rhythm may be chance.
const FEWEST_PLACES: usize = 256;

/// An encoder keeps the mean brightness of a block, and most mistakes do not. This share of the
/// squared error may be in those means.
const IN_MEANS: f64 = 0.3;
const BLOCK: u32 = 8;

pub(super) fn cause(inquiry: &Inquiry, exact: &RgbaImage) -> Option<Cause> {
    let color = |[r, g, b, _]: [u8; 4]| [r, b].map(|channel| f64::from(channel) - f64::from(g));
    let [even, odd] = roughness(inquiry, color)?;
    // A picture that is drawn at twice its size has the rhythm in its brightness too.
    let [bright_even, bright_odd] = roughness(inquiry, |value| [luma(value)])?;
    let is_halved = odd < ROUNDING && even > RHYTHM * odd && bright_even < RHYTHM * bright_odd;
    let message = "the frame has been through lossy compression that halves the resolution of \
                   colour, like WebP or video; save it straight to PNG";
    (is_halved && averages_out(inquiry, exact)).then(|| Cause::new(CauseKind::Lossy, message))
}

/// The mean squared third difference of `parts` over four pixels of a row, from even columns and
/// from odd ones. A channel at 0 or 255 may have been clamped, and is no evidence.
fn roughness<const N: usize>(
    inquiry: &Inquiry,
    parts: fn([u8; 4]) -> [f64; N],
) -> Option<[f64; 2]> {
    let (mut sums, mut counts) = ([0.0; 2], [0; 2]);
    let rows = inquiry.frame.as_chunks::<4>().0.chunks(inquiry.frame.width() as usize);
    for (x, four) in rows.flat_map(|row| row.windows(4).enumerate()) {
        if four.iter().flat_map(|value| &value[..3]).all(|channel| (1..255).contains(channel)) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|index| parts(four[index]));
            let thirds = (0..N).map(|part| a[part] - 3.0 * (b[part] - c[part]) - d[part]);
            sums[x % 2] += thirds.map(|third| third * third).sum::<f64>();
            counts[x % 2] += 1;
        }
    }
    let is_enough = counts.iter().all(|&count| count >= FEWEST_PLACES);
    is_enough.then(|| [0, 1].map(|parity| sums[parity] / (N * counts[parity]) as f64))
}

fn averages_out(inquiry: &Inquiry, exact: &RgbaImage) -> bool {
    let columns = exact.width().div_ceil(BLOCK);
    let mut sums = vec![0.0; (columns * exact.height().div_ceil(BLOCK)) as usize];
    for (x, y, value) in exact.enumerate_pixels() {
        if !inquiry.oracle.scope.ignores([x, y]) {
            let block = y / BLOCK * columns + x / BLOCK;
            sums[block as usize] += luma(inquiry.value([x, y])) - luma(value.0);
        }
    }
    let in_means = sums.iter().map(|sum| sum * sum).sum::<f64>() / f64::from(BLOCK * BLOCK);
    in_means < IN_MEANS * inquiry.error(exact, [0, 0])
}
