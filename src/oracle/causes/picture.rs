//! Mistakes made to a finished picture, mostly while reading it back. Each moves or maps the ranges
//! that are already drawn.

use super::CauseKind::{self, *};
use super::inquiry::Prediction;
use super::{Cause, DIRECTIONS, Inquiry, heading};
use crate::math::exact;
use crate::oracle::scope::Bounds;

/// The power that many shaders and tools use in place of the sRGB curve.
pub(super) const GAMMA: f32 = 2.2;

pub(super) const TOO_BRIGHT: &str =
    "the frame is too bright by one sRGB step: it was encoded twice, or a decoding is missing";
pub(super) const TOO_DARK: &str =
    "the frame is too dark by one sRGB step: its encoding is missing, or it was decoded twice";

/// Whether the frame is one colour, where the scene either is not or covers its background.
pub(super) fn blank(inquiry: &Inquiry) -> Option<Cause> {
    let pixels = inquiry.frame.enumerate_pixels().map(|(x, y, _)| [x, y]);
    let mut judged = pixels.filter(|&pixel| !inquiry.oracle.scope.ignores(pixel));
    let first = judged.next()?;
    let (color, [mut low, mut high]) = (inquiry.value(first), inquiry.envelope.at(first));
    for pixel in judged {
        if inquiry.value(pixel) != color {
            return None;
        }
        let bounds = inquiry.envelope.at(pixel);
        (0..4).for_each(|c| {
            (low[c], high[c]) = (low[c].max(bounds[0][c]), high[c].min(bounds[1][c]))
        });
    }
    let is_background = color[..3] == [0; 3] || color == inquiry.list.frame.clear;
    (is_background || (0..4).any(|c| low[c] > high[c]))
        .then(|| Cause::new(Blank, format!("the frame is blank: every pixel is {color:?}")))
}

/// At most one cause of each kind.
pub(super) fn causes(inquiry: &Inquiry, witnesses: &[[u32; 2]]) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    let mut suspect = |kind: CauseKind, message: &str, prediction: Prediction| {
        if causes.iter().all(|cause| cause.kind != kind)
            && inquiry.allows(witnesses, prediction)
            && inquiry.is_enough(inquiry.cleared_by(prediction))
        {
            causes.push(Cause::new(kind, message));
        }
    };
    let ((width, height), at) = (inquiry.frame.dimensions(), |pixel| inquiry.envelope.at(pixel));

    let message = "the frame is upside down; glReadPixels gives the bottom row first";
    suspect(UpsideDown, message, &|[x, y]| Some(at([x, height - 1 - y])));
    suspect(Mirrored, "left and right are swapped", &|[x, y]| Some(at([width - 1 - x, y])));
    suspect(RedBlueSwapped, "red and blue are swapped, as when BGRA is read as RGBA", &|pixel| {
        Some(at(pixel).map(|[r, g, b, a]| [b, g, r, a]))
    });

    let curves: [(_, fn(_) -> _); 4] = [
        (TOO_BRIGHT, exact::linear_to_srgb),
        (TOO_BRIGHT, |value| exact::pow(value, 1.0 / GAMMA)),
        (TOO_DARK, exact::srgb_to_linear),
        (TOO_DARK, |value| exact::pow(value, GAMMA)),
    ];
    for (message, curve) in curves {
        let codes: [f32; 256] = std::array::from_fn(|code| curve(code as f32 / 255.0) * 255.0);
        suspect(Srgb, message, &|pixel| Some(recolor(at(pixel), |code, _| codes[code as usize])));
    }

    let premultiplied = |pixel| {
        let alphas = at(pixel).map(|bound| f32::from(bound[3]));
        recolor(at(pixel), |code, end| f32::from(code) * alphas[end] / 255.0)
    };
    let message = "the frame has premultiplied alpha, where straight alpha is expected";
    suspect(PremultipliedAlpha, message, &|pixel| Some(premultiplied(pixel)));
    let message = "the colours were multiplied by alpha, as when a frame is shown over black";
    suspect(PremultipliedAlpha, message, &|pixel| Some(with_alpha(premultiplied(pixel), 255)));
    let message = "the colours were divided by alpha: straight alpha was taken for premultiplied";
    suspect(PremultipliedAlpha, message, &|pixel| {
        let alphas = at(pixel).map(|bound| f32::from(bound[3]));
        let divided = recolor(at(pixel), |code, end| f32::from(code) * 255.0 / alphas[1 - end]);
        Some(if alphas[0] == 0.0 { [[0; 4], [255, 255, 255, divided[1][3]]] } else { divided })
    });
    suspect(Alpha, "only alpha is wrong; if this is a screenshot, pass --rgb", &|pixel| {
        Some(with_alpha(at(pixel), inquiry.value(pixel)[3]))
    });

    for (steps, distance) in [(1, "a whole pixel"), (2, "two pixels")] {
        for direction @ [right, down] in DIRECTIONS {
            let message = format!("the frame is shifted {} by {distance}", heading(direction));
            suspect(Shifted, &message, &|[x, y]| {
                let x = x.checked_add_signed(-right * steps).filter(|&x| x < width)?;
                Some(at([x, y.checked_add_signed(-down * steps).filter(|&y| y < height)?]))
            });
        }
    }
    causes
}

/// Maps red, green and blue by a rising function of the code and of which end it is, rounding outward.
fn recolor([mut low, mut high]: Bounds, map: impl Fn(u8, usize) -> f32) -> Bounds {
    for c in 0..3 {
        (low[c], high[c]) = (map(low[c], 0).floor() as u8, map(high[c], 1).ceil() as u8);
    }
    [low, high]
}

fn with_alpha(bounds: Bounds, alpha: u8) -> Bounds {
    bounds.map(|[r, g, b, _]| [r, g, b, alpha])
}
