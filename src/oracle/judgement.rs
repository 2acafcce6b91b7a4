//! Holds a frame against an envelope. A wide range alone never counts towards a pass.

use std::fmt;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::regions::find_region;
use super::{Cause, Envelope};
use crate::{Error, Result, Size, Status};

/// A pixel whose range is wider than this many codes in any channel says too little to count.
pub(super) const WIDEST_DECIDED: u8 = 32;

/// A pixel with a wide range is matched if no channel is further than this from the exact frame.
pub(super) const MATCH_TOLERANCE: u8 = 2;

/// The default of [`Oracle::max_undecided`](super::Oracle::max_undecided).
pub(super) const DEFAULT_MAX_UNDECIDED: f64 = 0.1;

/// The answer for a whole frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Every pixel is in its range, and all but edges and specks are inside or matched.
    Pass,
    /// At least one pixel is outside its range.
    Mismatch,
    /// No pixel is outside, but too many are undecided, or none was drawn.
    Inconclusive,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Mismatch => Self::Mismatch,
            Verdict::Inconclusive => Self::Inconclusive,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pass => "pass",
            Self::Mismatch => "mismatch",
            Self::Inconclusive => "inconclusive",
        })
    }
}

/// How well one material could be judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialTally {
    /// Its name.
    pub name: String,
    /// The pixels that it can visibly change.
    pub drawn: usize,
    /// How many of those are undecided.
    pub undecided: usize,
}

impl MaterialTally {
    /// The undecided share of its pixels.
    pub fn undecided_share(&self) -> f64 {
        self.undecided as f64 / self.drawn.max(1) as f64
    }
}

/// A pixel that is outside its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlier {
    /// Its column and row, from the top left.
    pub pixel: [u32; 2],
    /// What the frame has.
    pub value: [u8; 4],
    /// The lowest that is allowed.
    pub low: [u8; 4],
    /// The highest that is allowed.
    pub high: [u8; 4],
    /// How many codes the worst channel is out by.
    pub excess: u8,
}

/// The answer for one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// It is in a narrow range.
    Inside,
    /// Its range is wide, but it is within 2 codes of the exact frame, which is a correct drawing.
    Matched,
    /// It is in a range too wide to mean much, and differs from the exact frame.
    Undecided,
    /// It is out of its range, by this many codes.
    Outside(u8),
}

impl Ruling {
    #[inline]
    pub(super) fn of(value: [u8; 4], low: [u8; 4], high: [u8; 4]) -> Self {
        let (mut excess, mut width) = (0, 0);
        for c in 0..4 {
            excess =
                excess.max(low[c].saturating_sub(value[c])).max(value[c].saturating_sub(high[c]));
            width = width.max(high[c].saturating_sub(low[c]));
        }
        match excess {
            0 if width > WIDEST_DECIDED => Self::Undecided,
            0 => Self::Inside,
            _ => Self::Outside(excess),
        }
    }
}

/// Why a frame with no pixel outside its range is not a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InconclusiveReason {
    /// The exact frame shows no draw.
    NothingDrawn,
    /// A material has more than `max_undecided` of its pixels undecided.
    MaterialShare,
    /// Too much of the whole frame is undecided.
    FrameShare,
    /// Undecided pixels form a solid region, which has this pixel.
    SolidRegion([u32; 2]),
}

/// A verdict with its evidence.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The answer.
    pub verdict: Verdict,
    /// Pixels outside their range.
    pub outside: usize,
    /// Pixels whose range is over 32 codes wide, but that are within 2 codes of the exact frame.
    pub matched: usize,
    /// Pixels that neither a narrow range nor the exact frame accounts for.
    pub undecided: usize,
    /// Pixels that the scene can visibly change.
    pub drawn: usize,
    /// The same for each material, in order of first use.
    pub materials: Vec<MaterialTally>,
    /// The pixel that is furthest outside.
    pub worst: Option<Outlier>,
    /// Whether some pixels are inside or matched only because the frame's driver reports a 16-bit `mediump`.
    pub needed_half_mediump: bool,
    /// Why it did not pass, as far as [`Oracle::diagnose`](super::Oracle::diagnose) can tell. For a
    /// pass, the undefined results among its matched pixels.
    pub causes: Vec<Cause>,
    pub(super) inconclusive_reason: Option<InconclusiveReason>,
    rulings: Vec<Ruling>,
    bounds: Arc<[RgbaImage; 2]>,
}

impl Judgement {
    /// The answer for each pixel, row by row from the top left.
    pub fn rulings(&self) -> &[Ruling] {
        &self.rulings
    }

    /// The pixels whose ruling is `wanted`, row by row.
    pub(super) fn pixels(&self, wanted: fn(Ruling) -> bool) -> Vec<[u32; 2]> {
        find_pixels(&self.rulings, self.bounds[0].width(), wanted)
    }

    /// The lowest and the highest bytes that the frame was held to. A pixel that was judged case by
    /// case has those of the case that it is nearest to.
    pub fn bounds(&self) -> &[RgbaImage; 2] {
        &self.bounds
    }

    /// The judged `frame` in dim grey, with outside pixels red, undecided ones amber and matched
    /// ones blue.
    pub fn picture(&self, frame: &RgbaImage) -> RgbaImage {
        let mut picture = frame.clone();
        for (pixel, ruling) in picture.pixels_mut().zip(&self.rulings) {
            let grey = pixel[0] / 10 + pixel[1] / 5 + pixel[2] / 20;
            pixel.0 = match ruling {
                Ruling::Inside => [grey, grey, grey, 255],
                Ruling::Matched => [grey, grey + 30, grey + 130, 255],
                Ruling::Undecided => [255, 190, 0, 255],
                Ruling::Outside(_) => [255, 0, 40, 255],
            };
        }
        picture
    }

    /// The material that has the largest share of undecided pixels.
    pub fn least_decided(&self) -> Option<&MaterialTally> {
        self.materials.iter().max_by(|a, b| a.undecided_share().total_cmp(&b.undecided_share()))
    }
}

fn find_pixels(rulings: &[Ruling], width: u32, predicate: fn(Ruling) -> bool) -> Vec<[u32; 2]> {
    let found = rulings.par_iter().positions(|&ruling| predicate(ruling));
    found.map(|index| [index as u32 % width, index as u32 / width]).collect()
}

pub(super) fn check_size(size: Size, frame: &RgbaImage) -> Result<()> {
    let (frame, scene) = (frame.dimensions().into(), [size.width(), size.height()]);
    if frame == scene { Ok(()) } else { Err(Error::FrameSize { frame, scene }) }
}

pub(super) fn get_pixels(image: &RgbaImage) -> &[[u8; 4]] {
    image.as_chunks().0
}

pub(super) fn is_within_tolerance(value: [u8; 4], reference: [u8; 4]) -> bool {
    (0..4).all(|c| value[c].abs_diff(reference[c]) <= MATCH_TOLERANCE)
}

impl Envelope {
    /// Judges `frame`. See [`Oracle::max_undecided`](super::Oracle::max_undecided) for that
    /// parameter. Fails if the frame has another size.
    pub fn judge(&self, frame: &RgbaImage, max_undecided: f64) -> Result<Judgement> {
        check_size(Size::of(self.low())?, frame)?;
        let planes = [frame, self.low(), self.high(), &self.exact].map(get_pixels);
        let rulings =
            <(_, _, _, _)>::from(planes).into_par_iter().map(|(&value, &low, &high, &exact)| {
                match Ruling::of(value, low, high) {
                    Ruling::Undecided if is_within_tolerance(value, exact) => Ruling::Matched,
                    ruling => ruling,
                }
            });
        Ok(self.build_judgement(frame, rulings.collect(), max_undecided))
    }

    /// The verdict that follows from the `rulings` on the pixels of `frame`.
    pub(super) fn build_judgement(
        &self,
        frame: &RgbaImage,
        rulings: Vec<Ruling>,
        max_undecided: f64,
    ) -> Judgement {
        let [values, lows, highs] = [frame, self.low(), self.high()].map(get_pixels);
        let excess = |(index, ruling): (usize, &Ruling)| match *ruling {
            Ruling::Outside(excess) => Some((excess, std::cmp::Reverse(index))),
            _ => None,
        };
        let outside = rulings.iter().filter(|ruling| matches!(ruling, Ruling::Outside(_))).count();
        let searched = if outside == 0 { &[] } else { &rulings[..] };
        let worst = searched.iter().enumerate().filter_map(excess).max().map(
            |(excess, std::cmp::Reverse(index))| {
                let pixel = [index as u32 % frame.width(), index as u32 / frame.width()];
                Outlier {
                    pixel,
                    value: values[index],
                    low: lows[index],
                    high: highs[index],
                    excess,
                }
            },
        );
        let [matched, undecided] = [Ruling::Matched, Ruling::Undecided]
            .map(|kind| rulings.iter().filter(|&&ruling| ruling == kind).count());
        let (is_drawn, materials) = self.tally(&rulings);
        let drawn = is_drawn.iter().filter(|&&is_drawn| is_drawn).count();
        // A range can reach past the background where the exact frame does not, as NaN's does.
        let mut drawn_pixels = get_pixels(&self.exact).iter().zip(&is_drawn);
        let has_content =
            drawn_pixels.any(|(&exact, &is_drawn)| is_drawn && Some(exact) != self.background);

        let inconclusive_reason = if worst.is_some() {
            None
        } else if !has_content {
            Some(InconclusiveReason::NothingDrawn)
        } else if undecided >= drawn
            || materials.iter().any(|material| material.undecided_share() > max_undecided)
        {
            Some(InconclusiveReason::MaterialShare)
        } else if undecided == 0 || max_undecided > DEFAULT_MAX_UNDECIDED {
            None
        } else {
            let mut pixels =
                find_pixels(&rulings, frame.width(), |ruling| ruling == Ruling::Undecided);
            // Where most ranges are wide, they have not confined the doubt to the edges.
            if (matched + undecided) as f64 <= DEFAULT_MAX_UNDECIDED * drawn as f64 {
                pixels.retain(|&pixel| !self.is_on_edge(pixel, frame[pixel.into()].0));
            }
            find_region(&pixels, frame)
        };
        let verdict = match (worst, inconclusive_reason) {
            (Some(_), _) => Verdict::Mismatch,
            (None, Some(_)) => Verdict::Inconclusive,
            (None, None) => Verdict::Pass,
        };
        Judgement {
            verdict,
            outside,
            matched,
            undecided,
            drawn,
            materials,
            worst,
            needed_half_mediump: false,
            causes: Vec::new(),
            inconclusive_reason,
            rulings,
            bounds: Arc::clone(&self.bounds),
        }
    }

    /// Whether any material may change each pixel, and each material's counts.
    fn tally(&self, rulings: &[Ruling]) -> (Vec<bool>, Vec<MaterialTally>) {
        let empty = |name: &String| MaterialTally { name: name.clone(), drawn: 0, undecided: 0 };
        let mut materials: Vec<_> = self.materials.iter().map(empty).collect();
        let mut is_drawn = vec![false; rulings.len()];
        for (plane, materials) in self.visible.iter().zip(materials.chunks_mut(32)) {
            let mut start = 0;
            // Neighbouring pixels nearly always have the same materials.
            for run in get_pixels(plane).chunk_by(|a, b| a == b) {
                let (bits, place) = (u32::from_le_bytes(run[0]), start..start + run.len());
                start = place.end;
                if bits == 0 {
                    continue;
                }
                let undecided = rulings[place.clone()]
                    .iter()
                    .filter(|&&ruling| ruling == Ruling::Undecided)
                    .count();
                is_drawn[place].fill(true);
                for (_, material) in
                    materials.iter_mut().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1)
                {
                    material.drawn += run.len();
                    material.undecided += undecided;
                }
            }
        }
        (is_drawn, materials)
    }
}
