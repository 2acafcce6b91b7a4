//! The uniforms that ports and plain GLSL shaders are given without asking.

use super::{Instance, Stage, View};
use crate::math::transform;
use crate::raster::Draw;

/// `float`: seconds.
pub const TIME: &str = "u_time";
/// `vec3`: the camera's position in the world.
pub const CAMERA: &str = "u_camera";
/// `mat4`: from the mesh's space to the world's.
pub const WORLD: &str = "u_world";
/// `mat4`: from the world to clip space.
pub const VIEW_PROJECTION: &str = "u_view_projection";
/// `mat3` or `mat4`: the inverse transpose of [`WORLD`], for effects that read normals.
pub const NORMAL_MATRIX: &str = "u_normal_matrix";

pub(crate) fn set(draw: &mut Draw, instance: &Instance, stage: Stage) {
    let View { time, view, projection, camera, .. } = *instance.view;
    draw.uniforms.set(TIME, [time]);
    draw.uniforms.set(CAMERA, camera.to_array());
    draw.uniforms.set(WORLD, instance.world.to_cols_array());
    draw.uniforms.set(VIEW_PROJECTION, transform::compose(projection, view).to_cols_array());
    if stage == Stage::Sphere {
        draw.uniforms.set(NORMAL_MATRIX, transform::for_normals(instance.world).to_cols_array());
    }
}
