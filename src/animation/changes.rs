//! Finds the part of a frame that has changed, which is all that GIF and APNG need to store.

use image::RgbaImage;

/// A rectangle of at least one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Patch {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

fn rows(frame: &RgbaImage) -> std::slice::ChunksExact<'_, [u8; 4]> {
    frame.as_chunks().0.chunks_exact(frame.width() as usize)
}

impl Patch {
    /// The smallest that holds every difference from `previous`, or all of `frame` without one.
    pub fn between(previous: Option<&RgbaImage>, frame: &RgbaImage) -> Self {
        let (width, height) = (frame.width() as usize, frame.height() as usize);
        let Some(previous) = previous else { return Self { left: 0, top: 0, width, height } };
        let (mut left, mut top, mut right, mut bottom) = (width, height, 0, 0);
        for (y, (old, new)) in rows(previous).zip(rows(frame)).enumerate() {
            if old != new {
                let differs = |&x: &usize| old[x] != new[x];
                left = (0..left).find(differs).unwrap_or(left);
                right = (right..width).rfind(differs).unwrap_or(right);
                (top, bottom) = (top.min(y), y);
            }
        }
        // A frame that repeats the last still needs a pixel, to carry its delay.
        let (left, top) = (left.min(right), top.min(bottom));
        Self { left, top, width: right - left + 1, height: bottom - top + 1 }
    }

    /// Its rows of `frame`.
    pub fn rows(self, frame: &RgbaImage) -> impl Iterator<Item = &[[u8; 4]]> {
        rows(frame).skip(self.top).take(self.height).map(move |row| &row[self.left..][..self.width])
    }
}
