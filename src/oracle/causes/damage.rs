//! A right frame that was compressed or resized afterwards.
//!
//! No envelope covers every encoder and scaler. So the exact frame is damaged in the same way, and
//! the damage is named if it accounts for most of the frame's squared error in brightness.

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, RgbaImage, imageops};

use super::{Cause, CauseKind, Inquiry, chroma};
use crate::oracle::Rectangle;
use crate::{Result, Size};

/// The most of the squared error that may be left over.
const LEFT_OVER: f64 = 0.35;

/// Each kind of damage is first fitted on a window of two of these cells each way. A cell is a
/// whole number of JPEG's blocks, and of enlarged pixels.
const CELL: u32 = 48;

#[derive(Clone, Copy)]
enum Damage {
    Jpeg {
        quality: u8,
    },
    /// What smooth scaling leaves, up or down.
    Blur {
        sigma: f32,
    },
    /// What enlarging with no filter leaves.
    Blocks {
        side: u32,
    },
}

impl Damage {
    fn all() -> impl Iterator<Item = Self> {
        let blurs = [0.4, 0.5, 0.65, 0.8, 1.0, 1.4, 2.0].map(|sigma| Self::Blur { sigma });
        let jpegs = (10..=100).map(|quality| Self::Jpeg { quality });
        jpegs.chain(blurs).chain((2..=4).map(|side| Self::Blocks { side }))
    }

    fn done_to(self, image: &RgbaImage) -> Option<RgbaImage> {
        let (width, height) = image.dimensions();
        Some(match self {
            Self::Jpeg { quality } => {
                let (mut bytes, opaque): (_, RgbImage) = (Vec::new(), image.convert());
                JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&opaque).ok()?;
                image::load_from_memory(&bytes).ok()?.into_rgba8()
            }
            Self::Blur { sigma } => imageops::blur(image, sigma),
            Self::Blocks { side } => {
                let small = imageops::thumbnail(image, width.div_ceil(side), height.div_ceil(side));
                RgbaImage::from_fn(width, height, |x, y| small[(x / side, y / side)])
            }
        })
    }

    fn cause(self) -> Cause {
        match self {
            Self::Jpeg { quality } => Cause::new(
                CauseKind::Lossy,
                format!(
                    "the frame has been through lossy compression, like JPEG at quality {quality}; save it straight to PNG"
                ),
            ),
            _ => Cause::new(
                CauseKind::Rescaled,
                "the frame was rescaled after it was drawn; save it at the size of the drawing buffer",
            ),
        }
    }
}

pub(super) fn cause(inquiry: &Inquiry) -> Result<Option<Cause>> {
    let exact = inquiry.exact(inquiry.list)?;
    let worst = inquiry.judgement.worst.map_or([0; 2], |worst| worst.pixel);
    let corner @ [left, top] = worst.map(|at| at.saturating_sub(CELL / 2) / CELL * CELL);
    let size =
        Size::new((2 * CELL).min(exact.width() - left), (2 * CELL).min(exact.height() - top))?;
    let window = Rectangle { corner, size }.cut(&exact)?;

    let error_after = |damage: Damage, part: &RgbaImage, corner| {
        damage.done_to(part).map_or(f64::INFINITY, |damaged| inquiry.error(&damaged, corner))
    };
    let fits = Damage::all().map(|damage| (error_after(damage, &window, corner), damage));
    let best = fits.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(left_over, damage)| {
        left_over < LEFT_OVER * inquiry.error(&window, corner)
            && error_after(damage, &exact, [0, 0]) < LEFT_OVER * inquiry.error(&exact, [0, 0])
    });
    Ok(best.map(|(_, damage)| damage.cause()).or_else(|| chroma::cause(inquiry, &exact)))
}
