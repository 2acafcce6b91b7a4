//! What it takes for a suspected mistake to explain a mismatch, and the order in which they are tried.

use image::RgbaImage;
use rayon::prelude::*;

use super::spots::Spots;
use super::{
    Cause, CauseKind, color_profile, damage, drawing, passes, picture, precision, spread, time,
};
use crate::oracle::scope::Bounds;
use crate::oracle::{Envelope, Judgement, Oracle, Ruling, Tolerance};
use crate::raster::DrawList;
use crate::{Capture, Renderer, Result, Scene};

/// How many of the outside pixels a suspect must explain before the whole frame is looked at.
const WITNESSES: usize = 16;

/// Almost any change to the ranges may take in a stray pixel or two by chance.
const FEWEST_CLEARED: usize = 8;

/// The range that a mistake gives each pixel; none where it does not say, as at the edge of a shift.
pub(super) type Prediction<'a> = &'a (dyn Fn([u32; 2]) -> Option<Bounds> + Sync);

/// A frame that does not match its envelope.
pub(in crate::oracle) struct Inquiry<'a> {
    pub oracle: &'a Oracle,
    pub tolerance: Tolerance,
    pub list: &'a DrawList,
    pub frame: &'a RgbaImage,
    /// As drawn, with nothing excused.
    pub envelope: &'a Envelope,
    pub judgement: &'a Judgement,
}

impl Inquiry<'_> {
    /// The mistakes that each explain the frame alone. The costly ones are tried only if no cheaper
    /// one does.
    pub fn causes(&self, scene: &Scene, time: f32, capture: &Capture) -> Result<Vec<Cause>> {
        let witnesses = self.witnesses();
        let mut spots = Spots::new(self, &witnesses);
        let recorded = capture.time.filter(|&recorded| recorded != time);
        let mut causes = Vec::from_iter(recorded.and_then(|at| time::at(&mut spots, scene, at)));
        if causes.is_empty() {
            causes.extend(picture::blank(self));
        }
        if causes.is_empty() {
            causes.extend(color_profile::find_conversion(self, &witnesses, capture));
        }
        if causes.is_empty() {
            causes = picture::causes(self, &witnesses);
        }
        // A flipped pass that fills the frame also looks like a flipped frame.
        if causes.iter().all(|cause| cause.kind == CauseKind::UpsideDown) {
            causes.splice(..0, passes::find_flipped_passes(&mut spots, scene));
        }
        if causes.is_empty() {
            causes.extend(precision::cause(&mut spots)?);
        }
        if causes.is_empty() {
            causes = drawing::causes(&mut spots);
        }
        if causes.is_empty() {
            causes.extend(time::search(&mut spots, scene, time));
        }
        if causes.is_empty() {
            causes.extend(damage::cause(self)?);
        }
        if causes.is_empty() {
            causes.extend(color_profile::describe_unconfirmed_profile(self, capture));
        }
        Ok(causes)
    }

    fn witnesses(&self) -> Vec<[u32; 2]> {
        let outside = self.judgement.pixels(|ruling| matches!(ruling, Ruling::Outside(_)));
        let mut witnesses = spread(&outside, WITNESSES - 1);
        witnesses.extend(self.judgement.worst.map(|worst| worst.pixel));
        witnesses
    }

    pub(super) fn value(&self, [x, y]: [u32; 2]) -> [u8; 4] {
        self.frame[(x, y)].0
    }

    pub(super) fn ruling(&self, pixel: [u32; 2], prediction: Prediction) -> Ruling {
        let value = self.value(pixel);
        prediction(pixel).map_or(Ruling::Undecided, |bounds| {
            let [low, high] = self.oracle.scope.excuse(pixel, value, bounds);
            Ruling::of(value, low, high)
        })
    }

    /// Whether none of these pixels is outside the `prediction`.
    pub(super) fn allows(&self, pixels: &[[u32; 2]], prediction: Prediction) -> bool {
        pixels.iter().all(|&pixel| !matches!(self.ruling(pixel, prediction), Ruling::Outside(_)))
    }

    /// How many outside pixels the `prediction` holds in a narrow range. None if it leaves any pixel
    /// outside.
    pub(super) fn cleared_by(&self, prediction: Prediction) -> Option<usize> {
        let rows = self.judgement.rulings().par_chunks(self.frame.width() as usize).enumerate();
        let cleared_in_row = |(y, row): (usize, &[Ruling])| {
            (0..).zip(row).try_fold(0, |cleared, (x, before)| {
                match (before, self.ruling([x, y as u32], prediction)) {
                    (_, Ruling::Outside(_)) => None,
                    (Ruling::Outside(_), Ruling::Inside) => Some(cleared + 1),
                    _ => Some(cleared),
                }
            })
        };
        rows.map(cleared_in_row).sum()
    }

    /// Whether that is most of the outside pixels. A mistake that allows anything explains nothing.
    pub(super) fn is_enough(&self, cleared: Option<usize>) -> bool {
        cleared.is_some_and(|cleared| {
            cleared >= FEWEST_CLEARED && 2 * cleared > self.judgement.outside
        })
    }

    /// The squared difference in brightness between the frame and a `part` that lies at this corner.
    /// Encoders differ in how they thin out colour, but not in how they treat brightness.
    pub(super) fn error(&self, part: &RgbaImage, [left, top]: [u32; 2]) -> f64 {
        let pixels = part.enumerate_pixels().map(|(x, y, value)| ([left + x, top + y], value.0));
        pixels
            .filter(|&(pixel, _)| !self.oracle.scope.ignores(pixel))
            .map(|(pixel, value)| luma(value) - luma(self.value(pixel)))
            .map(|difference| difference * difference)
            .sum()
    }

    pub(super) fn exact(&self, list: &DrawList) -> Result<RgbaImage> {
        Renderer::default().with_simd(self.oracle.simd).render(list)
    }
}

pub(super) fn luma([r, g, b, _]: [u8; 4]) -> f64 {
    0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b)
}
