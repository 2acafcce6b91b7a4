//! A second look at undecided pixels, case by case.
//!
//! A pixel on a jump, a branch or an edge may be one thing or another, but nothing in between. So the
//! small tiles that have such pixels are drawn again, and this time each keeps its outcomes apart.
//! The rule for a verdict stays as it is: a pixel is decided only if all its outcomes together allow
//! no more codes than one narrow range does.

mod tile;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use image::RgbaImage;

use self::tile::{CaseTile, Forks};
use super::envelope::Painter;
use super::judgement::WIDEST_DECIDED;
use super::scope::Bounds;
use super::{Judgement, Ruling, Scope};
use crate::Size;
use crate::raster::{DrawList, Samples};

const TILE: Size = Size::constant(32, 8);

/// The undecided pixels that their cases settle, each with the case that its value is nearest to.
/// `painter` has just painted the envelope that `judgement` is of.
pub(super) fn narrowed(
    painter: &mut Painter,
    list: &DrawList,
    frame: &RgbaImage,
    judgement: &Judgement,
    scope: &Scope,
) -> Vec<([u32; 2], Bounds)> {
    // The cases of four samples would multiply, into a spread that is no longer narrow.
    let is_multisampled = list.frame.samples != Samples::One;
    if judgement.undecided == 0 || is_multisampled || painter.has_lost_triangles() {
        return Vec::new();
    }
    let tile = |[x, y]: [u32; 2]| [x / TILE.width(), (frame.height() - 1 - y) / TILE.height()];
    let undecided = judgement.pixels(|ruling| ruling == Ruling::Undecided);
    let tiles: BTreeSet<_> = undecided.into_iter().map(tile).collect();
    let tiles: Vec<_> = tiles.into_iter().map(|tile| tile.map(|index| index as usize)).collect();

    let review = Review { frame, rulings: judgement.rulings(), scope, settled: Mutex::default() };
    let forks = Forks::new(painter.ranges());
    let scratch = &mut [list.frame.size.blank()];
    match painter.repaint(list, scratch, (TILE, &tiles), || CaseTile::new(&review, &forks)) {
        Ok(()) => review.settled.into_inner().unwrap_or_else(PoisonError::into_inner),
        // The list has been drawn once, so this is a limit that only such small tiles run into.
        Err(_) => Vec::new(),
    }
}

/// The frame that is looked at again, and what comes of it.
struct Review<'a> {
    frame: &'a RgbaImage,
    rulings: &'a [Ruling],
    scope: &'a Scope,
    settled: Mutex<Vec<([u32; 2], Bounds)>>,
}

impl Review<'_> {
    /// The place from the top left of a pixel that is counted from the bottom, if it is undecided.
    fn undecided(&self, [x, up]: [u32; 2]) -> Option<[u32; 2]> {
        let y = self.frame.height() - 1 - up;
        let index = y as usize * self.frame.width() as usize + x as usize;
        (self.rulings[index] == Ruling::Undecided).then_some([x, y])
    }

    /// The case to hold a pixel to, unless it stays undecided.
    fn settle(&self, pixel: [u32; 2], cases: &[Bounds]) -> Option<Bounds> {
        let value = self.frame[pixel.into()].0;
        let excused = || cases.iter().map(|&case| self.scope.excuse(pixel, value, case));
        let excesses = excused().map(|[low, high]| match Ruling::of(value, low, high) {
            Ruling::Outside(excess) => excess,
            _ => 0,
        });
        let (excess, nearest) = excesses.zip(cases).min()?;
        let is_narrow = |channel: usize| {
            let spans = excused().map(|[low, high]| [low[channel], high[channel]]);
            codes_in(spans.collect()) <= usize::from(WIDEST_DECIDED) + 1
        };
        (excess > 0 || (0..4).all(is_narrow)).then_some(*nearest)
    }
}

/// How many codes lie in at least one of these closed spans.
fn codes_in(mut spans: Vec<[u8; 2]>) -> usize {
    spans.sort_unstable();
    let (mut count, mut next) = (0, 0);
    for [low, high] in spans {
        let end = usize::from(high) + 1;
        count += end.saturating_sub(next.max(low.into()));
        next = next.max(end);
    }
    count
}
