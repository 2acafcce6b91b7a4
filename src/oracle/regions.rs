//! Tells undecided pixels that are edges and specks from those that cover a region of the frame.

use image::RgbaImage;

use super::Envelope;
use super::judgement::{InconclusiveReason, MATCH_TOLERANCE, WIDEST_DECIDED};

/// Undecided pixels must stay under this share of the frame, however they are scattered.
const MAX_SCATTERED_SHARE: f64 = 0.01;

/// The side of the square window in which density is measured.
const WINDOW_SIDE: u32 = 4;

/// A window with this many undecided pixels is solid. A line two pixels wide has at most 10.
const SOLID_COUNT: usize = 12;

/// A range wider than half of the scale comes from an undefined result or a hash, not from a slope.
const MAX_SLOPE_WIDTH: u8 = 128;

/// An edge in a texture grows with the frame: by one pixel for this many of the longer side.
const SIDE_PER_EDGE_PIXEL: u32 = 512;

/// Why `pixels`, which are sorted row by row, are more than edges and specks of `frame`.
pub(super) fn find_region(pixels: &[[u32; 2]], frame: &RgbaImage) -> Option<InconclusiveReason> {
    if pixels.len() as f64 >= MAX_SCATTERED_SHARE * frame.pixels().len() as f64 {
        return Some(InconclusiveReason::FrameShare);
    }
    let count_in_row = |left: u32, y: u32| {
        let find_index = |x: u32| pixels.partition_point(|&[own_x, own_y]| (own_y, own_x) < (y, x));
        find_index(left + WINDOW_SIDE) - find_index(left)
    };
    let is_solid = |left: u32, top: u32| {
        (top..top + WINDOW_SIDE).map(|y| count_in_row(left, y)).sum::<usize>() >= SOLID_COUNT
    };
    // A solid window can be moved down until its top row has one of the pixels.
    let is_in_top_row = |&&[x, y]: &&[u32; 2]| {
        (x.saturating_sub(WINDOW_SIDE - 1)..=x).any(|left| is_solid(left, y))
    };
    pixels.iter().find(is_in_top_row).map(|&pixel| InconclusiveReason::SolidRegion(pixel))
}

impl Envelope {
    /// Whether a displaced edge or slope of the exact frame accounts for `value` at `pixel`.
    pub(super) fn is_on_edge(&self, pixel @ [x, y]: [u32; 2], value: [u8; 4]) -> bool {
        let ([low, high], exact) = (self.at(pixel), self.exact[(x, y)].0);
        let width = (0..4).map(|c| high[c] - low[c]).fold(0, u8::max);
        let is_on_slope = (WIDEST_DECIDED + 1..=MAX_SLOPE_WIDTH).contains(&width)
            && (0..4).all(|c| value[c].abs_diff(exact[c]) <= WIDEST_DECIDED);

        let reach = self.exact.width().max(self.exact.height()).div_ceil(SIDE_PER_EDGE_PIXEL);
        let list_neighbors = |distance: u32| {
            let [columns, rows] = [x, y].map(|at| [at.saturating_sub(distance), at, at + distance]);
            rows.into_iter().flat_map(move |y| columns.map(|x| (x, y)))
        };
        let neighbors = [1, reach].into_iter().flat_map(list_neighbors);
        let neighbors = neighbors.filter_map(|(x, y)| self.exact.get_pixel_checked(x, y));
        let is_between_neighbors = |c: usize| {
            let mut codes = neighbors.clone().map(|neighbor| neighbor[c]);
            codes.clone().any(|code| code.saturating_sub(MATCH_TOLERANCE) <= value[c])
                && codes.any(|code| code.saturating_add(MATCH_TOLERANCE) >= value[c])
        };
        is_on_slope || (0..4).all(is_between_neighbors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_solid_window_exactly_where_a_full_search_does() {
        let (mut rng, frame) = (fastrand::Rng::with_seed(1), RgbaImage::new(100, 100));
        let list_square = |left: u32, top: u32, side: u32| {
            (top..top + side).flat_map(move |y| (left..left + side).map(move |x| [x, y]))
        };
        let mut solid_count = 0;
        for _ in 0..300 {
            let pixels: Vec<_> = list_square(0, 0, 7).filter(|_| rng.f32() < 0.55).collect();
            let has_solid_window = list_square(0, 0, 7).any(|[left, top]| {
                let window = list_square(left, top, WINDOW_SIDE);
                window.filter(|pixel| pixels.contains(pixel)).count() >= SOLID_COUNT
            });
            assert_eq!(find_region(&pixels, &frame).is_some(), has_solid_window, "{pixels:?}");
            solid_count += usize::from(has_solid_window);
        }
        assert!((50..250).contains(&solid_count), "{solid_count}");
    }
}
