//! How much shading a frame takes, as numbers and as a picture.

use image::RgbaImage;

/// How many times each pixel of a frame was shaded. Fragments that fail an early depth or stencil
/// test are not counted, but discarded ones are.
#[derive(Clone, Debug)]
pub struct Overdraw {
    /// A little-endian count in place of each pixel.
    counts: RgbaImage,
    fragments: u64,
}

fn counts(pass: &RgbaImage) -> impl Iterator<Item = u32> {
    pass.pixels().map(|count| u32::from_le_bytes(count.0))
}

impl Overdraw {
    /// From the counts of each pass, the frame's last.
    pub(super) fn new(mut passes: Vec<RgbaImage>) -> Self {
        let fragments = passes.iter().flat_map(counts).map(u64::from).sum();
        Self { counts: passes.pop().unwrap_or_default(), fragments }
    }

    /// The count for each pixel of the frame, in rows from the top.
    pub fn counts(&self) -> impl Iterator<Item = u32> {
        counts(&self.counts)
    }

    /// The fragments shaded in all passes.
    pub fn fragments(&self) -> u64 {
        self.fragments
    }

    /// The fragments shaded for each pixel of the frame.
    pub fn mean(&self) -> f64 {
        self.fragments() as f64 / self.counts.pixels().len() as f64
    }

    /// A picture of the counts: black for 0, then blue 1, green 2, yellow 4, red 8, and white from 16.
    pub fn heat_map(&self) -> RgbaImage {
        const RAMP: [(u32, [u32; 3]); 6] = [
            (0, [0, 0, 0]),
            (1, [30, 60, 170]),
            (2, [30, 170, 90]),
            (4, [240, 220, 40]),
            (8, [225, 40, 30]),
            (16, [255; 3]),
        ];
        let mut map = self.counts.clone();
        for pixel in map.pixels_mut() {
            let count = u32::from_le_bytes(pixel.0).min(16);
            let stop = RAMP.partition_point(|&(start, _)| start < count).max(1);
            let ((start, cool), (end, hot)) = (RAMP[stop - 1], RAMP[stop]);
            let [r, g, b] = [0, 1, 2].map(|c| {
                ((cool[c] * (end - count) + hot[c] * (count - start)) / (end - start)) as u8
            });
            pixel.0 = [r, g, b, 255];
        }
        map
    }
}
