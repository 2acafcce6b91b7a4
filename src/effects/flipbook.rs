//! Plays the cells of a sprite sheet, row by row from the top left.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::sprite("flipbook", shade)
        .with_summary("An animation played from a sprite sheet")
        .with_ranges(&[("frames", [1.0, 16.0]), ("columns", [1.0, 8.0]), ("rows", [0.0, 8.0])])
        .with_glsl(include_str!("../../reference/shaders/flipbook.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let fps = inputs.number("fps", 12.0, "Cells a second");
    let frames = inputs.number("frames", 16.0, "How many cells are played");
    let columns = inputs.number("columns", 4.0, "Cells across the sheet");
    let rows = inputs.number("rows", 0.0, "Cells down the sheet; 0 for as many as the frames fill");
    let image = inputs.texture("image", textures::sheet);

    let (count, across) = (max(floor(frames), 1.0), max(floor(columns), 1.0));
    let down = select(rows.ge(1.0), floor(rows), quotient(count - 1.0, across) + 1.0);
    let elapsed = floor(fps * inputs.time());
    let frame = (elapsed - quotient(elapsed, count) * count).named("frame");
    let row = quotient(frame, across).named("row");
    let column = (frame - row * across).named("column");
    let source = ((vec2(column, row) + inputs.uv()) / vec2(across, down)).named("source");
    texture(image, source).named("texel") * inputs.vertex_color()
}

/// Divides whole numbers. Without the half, a GPU's inexact division could fall one short.
fn quotient(dividend: Float, divisor: Float) -> Float {
    floor((dividend + 0.5) / divisor)
}
