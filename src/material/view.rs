//! The camera and the clock, as effects see them.

use glam::{Mat4, Vec3};

use crate::Size;
use crate::math::transform;

/// What all the draws of a pass have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The size of the target.
    pub size: Size,
    /// Seconds.
    pub time: f32,
    /// From the world to the camera's space.
    pub view: Mat4,
    /// From the camera's space to clip space.
    pub projection: Mat4,
    /// The camera's position in the world.
    pub camera: Vec3,
}

impl View {
    /// A 2D view in which a unit is a pixel, the origin is the centre, and y points up.
    pub fn flat(size: Size, time: f32) -> Self {
        /// Deep enough that a sprite as large as any frame can be turned edge on.
        const DEPTH: f32 = Size::MAX_SIDE as f32;
        let corner = Vec3::new(size.width() as f32 / 2.0, size.height() as f32 / 2.0, DEPTH);
        Self {
            size,
            time,
            view: Mat4::IDENTITY,
            projection: transform::orthographic(-corner, corner),
            camera: Vec3::Z * DEPTH,
        }
    }
}
