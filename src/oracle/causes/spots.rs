//! Tries a suspect's draw list on a thousand pixels round the witnesses, so that hundreds of suspects
//! cost about as much as one frame.

use image::RgbaImage;

use super::Inquiry;
use crate::Size;
use crate::oracle::envelope::{Painter, blanks};
use crate::oracle::scope::Bounds;
use crate::oracle::tile::COLOR_OUTPUTS;
use crate::raster::DrawList;

const SPOT: Size = Size::constant(16, 4);

pub(super) struct Spots<'a> {
    pub inquiry: &'a Inquiry<'a>,
    painter: Painter,
    /// The size of the frame, but mostly drawn only in the spots.
    bounds: Vec<RgbaImage>,
    tiles: Vec<[usize; 2]>,
    pixels: Vec<[u32; 2]>,
}

impl<'a> Spots<'a> {
    pub fn new(inquiry: &'a Inquiry<'a>, witnesses: &[[u32; 2]]) -> Self {
        let (size, bottom) = (inquiry.list.frame.size, inquiry.frame.height() - 1);
        let tile = |&[x, y]: &[u32; 2]| [x / SPOT.width(), (bottom - y) / SPOT.height()];
        let mut tiles: Vec<_> = witnesses.iter().map(tile).collect();
        tiles.sort_unstable();
        tiles.dedup();
        let side = |index: u32, length, end: u32| index * length..end.min((index + 1) * length);
        let pixels = tiles.iter().flat_map(|&[column, row]| {
            side(row, SPOT.height(), size.height()).flat_map(move |up| {
                side(column, SPOT.width(), size.width()).map(move |x| [x, bottom - up])
            })
        });
        Self {
            inquiry,
            painter: Painter::new(inquiry.tolerance, inquiry.oracle.simd, [].into()),
            bounds: blanks(size, COLOR_OUTPUTS),
            pixels: pixels.collect(),
            tiles: tiles.iter().map(|tile| tile.map(|index| index as usize)).collect(),
        }
    }

    /// False if the list cannot be drawn, as when a changed shader loops for ever.
    fn draw(&mut self, list: &DrawList) -> bool {
        self.painter.paint(list, &mut self.bounds, Some((SPOT, &self.tiles))).is_ok()
    }

    /// How far the frame is from the middle of the ranges of `list`.
    pub fn distance(&mut self, list: &DrawList) -> u32 {
        if !self.draw(list) {
            return u32::MAX;
        }
        let at = |&pixel: &[u32; 2]| -> u32 {
            let value = self.inquiry.value(pixel);
            let bounds = self.inquiry.oracle.scope.excuse(pixel, value, read(&self.bounds, pixel));
            let [value, low, high] =
                [value, bounds[0], bounds[1]].map(|bytes| bytes.map(u32::from));
            (0..4).map(|c| (2 * value[c]).abs_diff(low[c] + high[c])).sum()
        };
        self.pixels.iter().map(at).sum()
    }

    /// Whether the whole frame, but for a `margin` of pixels all round, is a drawing of `list`.
    pub fn explains(&mut self, list: &DrawList, margin: u32) -> bool {
        self.inquiry.is_enough(self.clears(list, margin))
    }

    /// What [`Inquiry::cleared_by`] says of the envelope of `list`, which is drawn in full only if
    /// the spots are inside it.
    pub fn clears(&mut self, list: &DrawList, margin: u32) -> Option<usize> {
        let (inquiry, (width, height)) = (self.inquiry, self.inquiry.frame.dimensions());
        let is_inner = |[x, y]: [u32; 2]| x.min(y).min(width - 1 - x).min(height - 1 - y) >= margin;
        let is_drawn = self.draw(list);
        let bounds = &self.bounds;
        if !is_drawn || !inquiry.allows(&self.pixels, &|at| is_inner(at).then(|| read(bounds, at)))
        {
            return None;
        }
        self.painter.paint(list, &mut self.bounds, None).ok()?;
        let bounds = &self.bounds;
        inquiry.cleared_by(&|pixel| is_inner(pixel).then(|| read(bounds, pixel)))
    }
}

fn read(bounds: &[RgbaImage], [x, y]: [u32; 2]) -> Bounds {
    [bounds[0][(x, y)].0, bounds[1][(x, y)].0]
}
