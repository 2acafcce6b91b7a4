//! `paint`'s analysis as a plain scalar loop: the tests' reference, and the benchmark's baseline.

use pixelproof::effects::paint::Run;
use pixelproof::image::RgbaImage;

fn nearest(pixel: [u8; 4], palette: &[[u8; 3]]) -> usize {
    let (mut least, mut found) = (i32::MAX, 0);
    for (index, color) in palette.iter().enumerate() {
        let [r, g, b] = [0, 1, 2].map(|at| i32::from(pixel[at]) - i32::from(color[at]));
        let distance = r * r + g * g + b * b;
        if distance < least {
            (least, found) = (distance, index);
        }
    }
    found
}

/// Every run, column by column. It reads the picture in rows, which is the order that memory likes.
pub fn runs(picture: &RgbaImage, palette: &[[u8; 3]]) -> Vec<Vec<Run>> {
    let mut columns: Vec<Vec<Run>> = vec![Vec::new(); picture.width() as usize];
    for (column, row, pixel) in picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        let (color, runs) = (nearest(pixel.0, palette), &mut columns[column as usize]);
        match runs.last_mut() {
            Some(run) if run.color == color && run.top + run.height == row => run.height += 1,
            _ => runs.push(Run { column, top: row, height: 1, color }),
        }
    }
    columns
}
