//! Builds the vertices of figures.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{Region, Sprite};
use crate::Result;
use crate::material::{View, attributes};
use crate::math::transform;
use crate::raster::{Attribute, Mesh, Scissor};

/// Sprites, gathered into one mesh.
pub(super) struct Quads {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    colors: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
}

impl Quads {
    pub fn with_capacity(sprites: usize) -> Self {
        Self {
            positions: Vec::with_capacity(4 * sprites),
            normals: Vec::with_capacity(4 * sprites),
            colors: Vec::with_capacity(4 * sprites),
            uvs: Vec::with_capacity(4 * sprites),
        }
    }

    /// Adds the unit square round the origin, placed by `world`.
    pub fn push(&mut self, world: Mat4, region: Region, color: Vec4) {
        let [across, up, middle] = [0, 1, 3].map(|column| world.col(column).truncate());
        let corners = [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)];
        self.positions.extend(corners.map(|(x, y)| (across * x + up * y + middle).to_array()));
        self.normals.extend([across.cross(up).normalize_or(Vec3::Z).to_array(); 4]);
        self.colors.extend([color.to_array(); 4]);
        let ([left, top], [right, bottom]) = (region.low.to_array(), region.high.to_array());
        self.uvs.extend(if region.rotated {
            [[right, top], [right, bottom], [left, top], [left, bottom]]
        } else {
            [[left, top], [right, top], [left, bottom], [right, bottom]]
        });
    }

    pub fn into_mesh(self) -> Result<Mesh> {
        let mut triangles = Vec::with_capacity(self.uvs.len() / 2);
        for first in (0..self.uvs.len() as u32).step_by(4) {
            triangles.extend([[first + 2, first + 3, first], [first + 3, first + 1, first]]);
        }
        let attributes = vec![
            Attribute::new(attributes::POSITION, self.positions),
            Attribute::new(attributes::NORMAL, self.normals),
            Attribute::new(attributes::COLOR, self.colors),
            Attribute::new(attributes::UV, self.uvs),
        ];
        Mesh::new(attributes, triangles)
    }
}

impl Sprite {
    /// The transform that takes the unit square to this sprite, on a node placed by `world`.
    pub(super) fn placed(&self, world: Mat4, time: f32) -> Mat4 {
        let size = self.size.at(time);
        let middle = (0.5 - self.anchor.at(time)) * size;
        let middle = transform::apply(world, middle.extend(0.0).extend(1.0));
        Mat4::from_cols(world.x_axis * size.x, world.y_axis * size.y, world.z_axis, middle)
    }
}

/// `mesh` with its vertex colours multiplied by `color`.
pub(super) fn tinted(mesh: &Arc<Mesh>, color: Vec4) -> Result<Arc<Mesh>> {
    let colors = match mesh.attribute(attributes::COLOR) {
        Some(_) if color == Vec4::ONE => return Ok(Arc::clone(mesh)),
        Some(own) => own.widened().map(|own| (own * color).to_array()).collect(),
        None => vec![color.to_array(); mesh.vertex_count()],
    };
    let others = mesh.attributes().iter().filter(|other| other.name() != attributes::COLOR);
    let all = others.cloned().chain([Attribute::new(attributes::COLOR, colors)]).collect();
    Mesh::new(all, mesh.triangles().to_vec()).map(Arc::new)
}

/// The pixels whose centres are within both `outer` and the upright rectangle round `mesh`.
pub(super) fn scissor(mesh: &Mesh, world: Mat4, view: &View, outer: Option<Scissor>) -> Scissor {
    let (width, height) = (view.size.width(), view.size.height());
    let outer = outer.unwrap_or(Scissor { x: 0, y: 0, width, height });
    let to_clip = transform::compose(transform::compose(view.projection, view.view), world);
    let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for position in mesh.attribute(attributes::POSITION).into_iter().flat_map(Attribute::widened) {
        let clip = transform::apply(to_clip, position);
        // What reaches behind the camera has no bounds on screen.
        if clip.w <= 0.0 || !clip.is_finite() {
            return outer;
        }
        let share = Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
        let pixel = (share * Vec2::new(width as f32, height as f32) + 0.5).floor();
        (low, high) = (low.min(pixel), high.max(pixel));
    }
    let first = Vec2::new(outer.x as f32, outer.y as f32);
    let end = first + Vec2::new(outer.width as f32, outer.height as f32);
    let low = low.clamp(first, end);
    let size = high.clamp(low, end) - low;
    Scissor { x: low.x as i32, y: low.y as i32, width: size.x as u32, height: size.y as u32 }
}
