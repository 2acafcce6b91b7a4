//! Finds pixels whose narrow range is no evidence, because it also holds the color under the draw.
//!
//! Each blend may round either way, so 30 layers that each add one code have the range 0 to 30. A
//! frame without them is in that range, and must not pass for that reason.

use image::RgbaImage;
use rayon::prelude::*;

use super::judgement::{MATCH_TOLERANCE, get_pixels, is_within_tolerance};
use super::{Envelope, Judgement, Ruling, causes};
use crate::math::Simd;
use crate::probe::{self, SampleFate};
use crate::raster::{DrawList, Renderer};

const TRACED_PIXEL_COUNT: usize = 8;

/// The indices of the decided pixels that differ from the exact frame and lie at the limit of their
/// range, where a pixel lands if every layer is rounded away.
pub(super) fn find_pixels_at_limit(
    envelope: &Envelope,
    frame: &RgbaImage,
    judgement: &Judgement,
) -> Vec<usize> {
    let [values, exacts, lows, highs] =
        [frame, &envelope.exact, envelope.low(), envelope.high()].map(get_pixels);
    let is_at_limit = |index: usize| {
        let (value, exact) = (values[index], exacts[index]);
        value != exact
            && judgement.rulings()[index] == Ruling::Inside
            && (0..4).any(|c| {
                let (low, high) = (lows[index][c], highs[index][c]);
                let limit = if value[c] < exact[c] { low } else { high };
                let error = value[c].abs_diff(exact[c]);
                // A range without the exact value is the other side of a tie.
                (low..=high).contains(&exact[c])
                    && error > MATCH_TOLERANCE
                    && value[c].abs_diff(limit) <= error / 4
            })
    };
    (0..values.len()).into_par_iter().filter(|&index| is_at_limit(index)).collect()
}

/// Whether lost layers account for the pixels at `indices`. A GPU that rounds each of several strong
/// layers the same way is at the limit too, but does show them.
pub(super) fn are_layers_missing(
    indices: &[usize],
    list: &DrawList,
    frame: &RgbaImage,
    simd: Simd,
) -> bool {
    let lacks_layers = |&&index: &&usize| {
        let pixel = [index as u32 % frame.width(), index as u32 / frame.width()];
        trace_samples(list, pixel, simd).is_none_or(|samples| {
            let is_earlier_color = |sample: &SampleFate| {
                is_within_tolerance(frame[pixel.into()].0, sample.before.color)
            };
            has_faint_layers(&samples) || samples.iter().any(is_earlier_color)
        })
    };
    let traced = causes::spread(indices, TRACED_PIXEL_COUNT);
    let mut passes = (0..list.offscreen.len()).rev().take(causes::MAX_OFFSCREEN_PASS_COUNT);
    2 * traced.iter().filter(lacks_layers).count() > traced.len()
        || passes
            .any(|pass| list.up_to(pass).is_some_and(|list| is_deepest_pixel_faint(&list, simd)))
}

/// What each fragment does to the first sample of `pixel`. None if there are too many to trace.
fn trace_samples(list: &DrawList, pixel: [u32; 2], simd: Simd) -> Option<Vec<SampleFate>> {
    let trace = probe::trace(list, pixel, &probe::exactly(simd), None).ok()?;
    Some(trace.touches.iter().map(|touch| touch.samples[0]).collect())
}

/// Whether the layers that each change the color by one code add up to a visible change.
fn has_faint_layers(samples: &[SampleFate]) -> bool {
    let is_faint = |SampleFate { before, after, .. }: &&SampleFate| {
        (0..4).map(|c| before.color[c].abs_diff(after.color[c])).max() == Some(1)
    };
    samples.iter().filter(is_faint).count() > MATCH_TOLERANCE.into()
}

/// Whether the pixel of the last pass that has the most layers has faint ones.
fn is_deepest_pixel_faint(list: &DrawList, simd: Simd) -> bool {
    let Ok(overdraw) = Renderer::default().with_simd(simd).overdraw(list) else { return false };
    let (index, _) =
        (0..).zip(overdraw.counts()).max_by_key(|&(_, count)| count).unwrap_or_default();
    let width = list.frame.size.width();
    trace_samples(list, [index % width, index / width], simd)
        .is_none_or(|samples| has_faint_layers(&samples))
}
