//! Screenshots whose pixels the operating system converted from sRGB to the display's profile.
//!
//! The converted frame never passes: 8 bits in a wider gamut cannot hold every sRGB color, so
//! converting it back would hide small faults.

use rayon::prelude::*;

use super::{Cause, CauseKind, Inquiry};
use crate::capture::ColorTransform;
use crate::oracle::Ruling;
use crate::oracle::scope::Bounds;
use crate::{Capture, ColorProfile};

/// How many codes two color management systems may differ by, as each rounds its tables and its result.
const CONVERSION_ERROR: u8 = 2;

const ADVICE: &str = "set the display's color profile to sRGB and take the screenshot again, or use `pixelproof capture`";

/// Tests whether the frame is the envelope converted to the PNG's profile. Without a profile it
/// tests Display P3, as image editors can drop the chunk.
pub(super) fn find_conversion(
    mismatch: &Inquiry,
    failing_pixels: &[[u32; 2]],
    capture: &Capture,
) -> Option<Cause> {
    let profile = capture.color_profile.clone().unwrap_or(ColorProfile::DISPLAY_P3);
    let transform = profile.create_transform()?;
    let predict = |pixel| Some(convert_bounds(&transform, mismatch.envelope.at(pixel)));
    // The allowance for rounding must not be what explains a small unrelated error.
    let predict_unconverted = |pixel| Some(widen_bounds(mismatch.envelope.at(pixel)));
    let is_explained = mismatch.allows(failing_pixels, &predict)
        && mismatch.is_enough(mismatch.cleared_by(&predict))
        && !mismatch.allows(failing_pixels, &predict_unconverted);
    is_explained.then(|| {
        let name = profile.get_name();
        let message =
            format!("the pixels were converted from sRGB to the color profile `{name}`; {ADVICE}");
        Cause::new(CauseKind::ColorProfile, message)
    })
}

/// Names the PNG's profile where a conversion does not explain the whole frame, unless more pixels
/// fit the envelope unconverted, which shows that the PNG is only tagged.
pub(super) fn describe_unconfirmed_profile(mismatch: &Inquiry, capture: &Capture) -> Option<Cause> {
    let profile = capture.color_profile.as_ref()?;
    let count_outside = |map_bounds: &(dyn Fn(Bounds) -> Bounds + Sync)| {
        let predict = |pixel| Some(map_bounds(mismatch.envelope.at(pixel)));
        let is_outside =
            |&pixel: &[u32; 2]| matches!(mismatch.ruling(pixel, &predict), Ruling::Outside(_));
        let count_row = |y| (0..mismatch.frame.width()).map(|x| [x, y]).filter(is_outside).count();
        (0..mismatch.frame.height()).into_par_iter().map(count_row).sum::<usize>()
    };
    let finding = match profile.create_transform() {
        Some(transform) => {
            let outside_count = count_outside(&|bounds| convert_bounds(&transform, bounds));
            if outside_count > count_outside(&widen_bounds) {
                return None;
            }
            match outside_count {
                0 => "a conversion to it may account for the difference".to_owned(),
                _ => format!("{outside_count} pixels are outside even after conversion to it"),
            }
        }
        None => "a conversion to it cannot be checked".to_owned(),
    };
    let name = profile.get_name();
    let message =
        format!("the PNG has the color profile `{name}`, not sRGB, and {finding}; {ADVICE}");
    Some(Cause::new(CauseKind::ColorProfile, message))
}

/// Each output channel is monotonic in each input channel, so the corners of `bounds` bound it.
fn convert_bounds(transform: &ColorTransform, bounds: Bounds) -> Bounds {
    let corners: [_; 8] = std::array::from_fn(|corner| {
        [0, 1, 2, 3].map(|channel| bounds[corner >> channel & 1][channel])
    });
    let ([mut low, mut high], converted) = (bounds, transform.convert_colors(corners));
    for channel in 0..3 {
        let codes = converted.map(|color| color[channel]);
        (low[channel], high[channel]) =
            (codes.into_iter().fold(255, u8::min), codes.into_iter().fold(0, u8::max));
    }
    widen_bounds([low, high])
}

fn widen_bounds([mut low, mut high]: Bounds) -> Bounds {
    for channel in 0..3 {
        low[channel] = low[channel].saturating_sub(CONVERSION_ERROR);
        high[channel] = high[channel].saturating_add(CONVERSION_ERROR);
    }
    [low, high]
}
