//! Reads what the frame and each pass have in common: the target and the camera.

use super::tracks::animated;
use super::value::{Table, Value};
use super::{figures, nodes, textures};
use crate::raster::Samples;
use crate::scene::{Camera, Canvas, Fit, Flat, Perspective};
use crate::{Result, Size};

pub(super) const KEYS: &[&str] = &["size", "background", "msaa", "srgb", "camera", "node"];

/// Changes `canvas`, which holds the defaults, in all but its nodes.
pub(super) fn read(table: Table, mut canvas: Canvas) -> Result<Canvas> {
    table.fill("size", &mut canvas.size, size)?;
    table.fill("background", &mut canvas.background, Value::color_bytes)?;
    table.fill("srgb", &mut canvas.color_space, textures::color_space)?;
    table.fill("msaa", &mut canvas.samples, |value| match value.whole(1..=4) {
        Ok(1) => Ok(Samples::One),
        Ok(4) => Ok(Samples::Four),
        _ => value.expected("1 or 4"),
    })?;
    canvas.camera = Camera::Flat(Flat::new(canvas.size));
    let size = canvas.size;
    table.fill("camera", &mut canvas.camera, |value| camera(value, size))?;
    Ok(canvas)
}

pub(crate) fn size(value: Value) -> Result<Size> {
    if let Some(text) = value.as_text() {
        return text.parse().map_err(|error| value.blame(error));
    }
    let [width, height] = figures::counts(value, Size::MAX_SIDE.into())?;
    Size::new(width, height)
}

fn camera(value: Value, size: Size) -> Result<Camera> {
    const FLAT: &[&str] = &["area", "fit", "zoom"];
    const PERSPECTIVE: &[&str] = &["target", "up", "field_of_view", "near", "far"];
    let table = value.table(&[&["type", "position"], FLAT, PERSPECTIVE])?;
    let kinds = [("2d", false), ("perspective", true)];
    let camera = if table.read("type", |kind| kind.choice(&kinds))?.unwrap_or(false) {
        table.refuse(FLAT, "is for a 2D camera")?;
        Camera::Perspective(perspective(table)?)
    } else {
        table.refuse(PERSPECTIVE, r#"needs `type = "perspective"`"#)?;
        Camera::Flat(flat(table, size)?)
    };
    camera.view(size, 0.0).map_err(|error| value.blame(error))?;
    Ok(camera)
}

fn flat(table: Table, size: Size) -> Result<Flat> {
    const FITS: &[(&str, Fit)] =
        &[("contain", Fit::Contain), ("cover", Fit::Cover), ("stretch", Fit::Stretch)];
    let mut camera = Flat::new(size);
    table.fill("area", &mut camera.area, |value| match figures::pair(value)? {
        area if area.min_element() > 0.0 => Ok(area),
        _ => value.expected("a width and a height above 0"),
    })?;
    table.fill("fit", &mut camera.fit, |fit| fit.choice(FITS))?;
    let position = |value: Value| value.array("[x, y] in a 2D camera").map(Into::into);
    table.fill("position", &mut camera.position, animated(position))?;
    table.fill("zoom", &mut camera.zoom, animated(Value::positive))?;
    Ok(camera)
}

fn perspective(table: Table) -> Result<Perspective> {
    let angle =
        |value: Value| value.number_that("degrees between 0 and 180", |n| n > 0.0 && n < 180.0);
    let mut camera = Perspective::default();
    table.fill("position", &mut camera.position, animated(nodes::point))?;
    table.fill("target", &mut camera.target, animated(nodes::point))?;
    table.fill("up", &mut camera.up, animated(nodes::point))?;
    table.fill("field_of_view", &mut camera.field_of_view, animated(angle))?;
    table.fill("near", &mut camera.near, Value::positive)?;
    table.fill("far", &mut camera.far, Value::positive)?;
    if camera.near >= camera.far {
        table.refuse(&["near", "far"], "leaves no room: `near` must be less than `far`")?;
    }
    Ok(camera)
}
