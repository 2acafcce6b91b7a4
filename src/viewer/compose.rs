//! Puts the window together: plain backgrounds, the frame, and the interface over both.
//!
//! The frame is copied and not sampled, so what is on screen is its very bytes. Panels have no fill
//! of their own either, which leaves the rasterizer only their text and controls.

use egui::Color32;
use image::RgbaImage;

use super::stage::Placement;
use super::theme::{PANEL, STAGE};

/// What is behind the interface.
pub(super) type Backdrop<'a> = (Option<&'a RgbaImage>, Placement);

fn packed([red, green, blue, _]: [u8; 4]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// Each channel of a packed colour times `share` 255ths.
fn scaled(color: u32, share: u8) -> u32 {
    packed([16, 8, 0, 0].map(|shift| ((color >> shift & 255) * u32::from(share) / 255) as u8))
}

pub(super) fn compose(pixels: &mut Vec<u32>, backdrop: Option<Backdrop>, interface: &RgbaImage) {
    let width = interface.width() as usize;
    pixels.resize(interface.len() / 4, 0);
    let span = |from: f32, to: f32| (from as usize).min(width)..(to.max(from) as usize).min(width);
    let fill = |row: &mut [u32], color: Color32| row.fill(packed(color.to_array()));
    let rows = pixels.chunks_exact_mut(width).zip(interface.as_chunks::<4>().0.chunks_exact(width));
    for (y, (row, over)) in rows.enumerate() {
        fill(row, PANEL);
        let is_on_stage = |(_, at): &Backdrop| at.stage.y_range().contains(y as f32 + 0.5);
        if let Some((picture, Placement { stage, origin, zoom })) = backdrop.filter(is_on_stage) {
            fill(&mut row[span(stage.min.x, stage.max.x)], STAGE);
            let source_row = ((y as f32 + 0.5 - origin.y) / zoom).floor();
            if let Some(picture) =
                picture.filter(|it| (0.0..it.height() as f32).contains(&source_row))
            {
                let length = picture.width() as usize;
                let source = &picture.as_chunks().0[source_row as usize * length..][..length];
                let right = (origin.x + zoom * length as f32).round();
                let columns = span(origin.x.max(stage.min.x), right.min(stage.max.x));
                let first = (columns.start as f32 + 0.5 - origin.x) / zoom;
                copy_row(&mut row[columns], source, first, 1.0 / zoom, y);
            }
        }
        overlay(row, over);
    }
}

/// Starts at column `first` of `source`, and moves on by `step` for each pixel of the window.
fn copy_row(row: &mut [u32], source: &[[u8; 4]], first: f32, step: f32, y: usize) {
    for (x, pixel) in row.iter_mut().enumerate() {
        let color = source[((first + x as f32 * step) as u32 as usize).min(source.len() - 1)];
        *pixel = packed(color);
        if let alpha @ ..=254 = color[3] {
            let chequer = if (x / 8 + y / 8).is_multiple_of(2) { 0x24_24_24 } else { 0x30_30_30 };
            *pixel = scaled(*pixel, alpha) + scaled(chequer, 255 - alpha);
        }
    }
}

fn overlay(row: &mut [u32], over: &[[u8; 4]]) {
    const RUN: usize = 16;
    let runs = row.chunks_mut(RUN).zip(over.chunks(RUN));
    for (row, over) in runs.filter(|(_, over)| *over != [[0; 4]; RUN]) {
        for (pixel, &color) in row.iter_mut().zip(over) {
            let [_, red, green, blue] = scaled(*pixel, 255 - color[3]).to_be_bytes();
            let below = [red, green, blue, 0];
            *pixel = packed([0, 1, 2, 3].map(|c| color[c].saturating_add(below[c])));
        }
    }
}
