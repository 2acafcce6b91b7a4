//! Meshes with the standard [`attributes`], white and facing +z or outward.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Mat4, Vec3};

use super::attributes;
use crate::math::exact::{cos, sin};
use crate::raster::{Attribute, DrawList, Mesh};
use crate::{Error, Result, Size};

/// A square of side 1 round the origin, with UV (0, 0) at its top left.
pub fn quad() -> Arc<Mesh> {
    static QUAD: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
        let corner = |u: f32, v: f32| ([u - 0.5, 0.5 - v, 0.0], [0.0, 0.0, 1.0]);
        Arc::new(surface(1, 1, corner).expect("one cell is within every limit"))
    });
    Arc::clone(&QUAD)
}

/// The transform that makes [`quad`] fill a [flat](super::View::flat) view of this size.
pub fn filling(size: Size) -> Mat4 {
    Mat4::from_scale(Vec3::new(size.width() as f32, size.height() as f32, 1.0))
}

/// A sphere of radius 1, with `segments` cells round the equator and `rings` from pole to pole.
/// V runs down from the pole at +y, and the seam in U is at -z.
pub fn sphere(segments: u32, rings: u32) -> Result<Mesh> {
    sphere_of_radius(1.0, segments, rings)
}

/// A [`sphere`] of any radius.
pub fn sphere_of_radius(radius: f32, segments: u32, rings: u32) -> Result<Mesh> {
    surface(segments, rings, |u, v| {
        // The seam and the poles reuse the very same positions, or they would leave cracks.
        let (around, width) = (u.fract() * TAU, if v < 1.0 { sin(v * PI) } else { 0.0 });
        let normal = [-sin(around) * width, cos(v * PI), -cos(around) * width];
        (normal.map(|along| along * radius), normal)
    })
}

/// A grid of cells over the UV square, bent by `shape`, which gives the position and the normal at
/// each (u, v). Fails if there are no cells, or too many.
pub fn surface(
    columns: u32,
    rows: u32,
    shape: impl Fn(f32, f32) -> ([f32; 3], [f32; 3]),
) -> Result<Mesh> {
    let limit = DrawList::MAX_TRIANGLES as u64 / 2;
    if !(1..=limit).contains(&(u64::from(columns) * u64::from(rows))) {
        return Err(Error::Invalid(format!(
            "a surface has {columns}x{rows} cells; it needs 1 to {limit}"
        )));
    }
    let uvs: Vec<_> = (0..=rows)
        .flat_map(|row| {
            (0..=columns)
                .map(move |column| [column as f32 / columns as f32, row as f32 / rows as f32])
        })
        .collect();
    let (positions, normals): (Vec<_>, Vec<_>) = uvs.iter().map(|&[u, v]| shape(u, v)).unzip();
    let cells =
        (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let triangles = cells.flat_map(|top| {
        let bottom = top + columns + 1;
        [[bottom, bottom + 1, top], [bottom + 1, top + 1, top]]
    });
    let attributes = vec![
        Attribute::new(attributes::POSITION, positions),
        Attribute::new(attributes::NORMAL, normals),
        Attribute::new(attributes::COLOR, vec![[1.0; 4]; uvs.len()]),
        Attribute::new(attributes::UV, uvs),
    ];
    Mesh::new(attributes, triangles.collect())
}
