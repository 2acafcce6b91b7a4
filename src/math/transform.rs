//! Matrices that have the same bits everywhere.
//!
//! `glam` holds the values, but its 4x4 products fuse or reorder by target and its rotations call
//! the C library. These use only element-wise operators and the scalar [`Vec3`].

use glam::{Mat4, Vec3, Vec4};

use super::exact::{cos, sin};

/// `matrix` times `vector`.
pub fn apply(matrix: Mat4, vector: Vec4) -> Vec4 {
    let [x, y, z, w] = vector.to_array();
    matrix.x_axis * x + matrix.y_axis * y + matrix.z_axis * z + matrix.w_axis * w
}

/// `outer` times `inner`: the transform that applies `inner` first.
pub fn compose(outer: Mat4, inner: Mat4) -> Mat4 {
    let [x, y, z, w] = [0, 1, 2, 3].map(|column| apply(outer, inner.col(column)));
    Mat4::from_cols(x, y, z, w)
}

/// A turn about a unit `axis`, counter-clockwise when the axis points at the viewer.
pub fn rotation(axis: Vec3, radians: f32) -> Mat4 {
    let (sine, cosine) = (sin(radians), cos(radians));
    let [x, y, z] = Vec3::AXES.map(|v| {
        let along = axis * axis.dot(v);
        (along + (v - along) * cosine + axis.cross(v) * sine).extend(0.0)
    });
    Mat4::from_cols(x, y, z, Vec4::W)
}

/// The matrix that carries normals through the affine `matrix`: its inverse transpose.
pub fn for_normals(matrix: Mat4) -> Mat4 {
    let [x, y, z] = [0, 1, 2].map(|column| matrix.col(column).truncate());
    let volume = x.dot(y.cross(z));
    let [x, y, z] = [y.cross(z), z.cross(x), x.cross(y)].map(|v| (v / volume).extend(0.0));
    Mat4::from_cols(x, y, z, Vec4::W)
}

/// The inverse of a matrix that has no perspective.
pub fn invert_affine(matrix: Mat4) -> Mat4 {
    let linear = for_normals(matrix).transpose();
    compose(linear, Mat4::from_translation(-matrix.w_axis.truncate()))
}

/// The inverse of any matrix, by Laplace's expansion over pairs of columns.
pub fn invert(matrix: Mat4) -> Mat4 {
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| matrix.col(column).truncate());
    let [x, y, z, w] = matrix.row(3).to_array();
    let (s, t, u, v) = (a.cross(b), c.cross(d), a * y - b * x, c * w - d * z);
    let determinant = s.dot(v) + t.dot(u);
    let [first, second, third, fourth] = [
        (b.cross(v) + t * y).extend(-b.dot(t)),
        (v.cross(a) - t * x).extend(a.dot(t)),
        (d.cross(u) + s * w).extend(-d.dot(s)),
        (u.cross(c) - s * z).extend(c.dot(s)),
    ]
    .map(|row| row / determinant);
    Mat4::from_cols(first, second, third, fourth).transpose()
}

/// The view from `eye` towards `target`, looking down -z as in OpenGL.
pub fn look_at(eye: Vec3, target: Vec3, up: Vec3) -> Mat4 {
    let back = (eye - target).normalize();
    let right = up.cross(back).normalize();
    let [x, y, z] = [right, back.cross(right), back].map(|axis| axis.extend(-axis.dot(eye)));
    Mat4::from_cols(x, y, z, Vec4::W).transpose()
}

/// OpenGL's perspective projection; `aspect` is width over height.
pub fn perspective(vertical_radians: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
    let zoom = cos(vertical_radians / 2.0) / sin(vertical_radians / 2.0);
    Mat4::from_cols(
        Vec4::X * (zoom / aspect),
        Vec4::Y * zoom,
        Vec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
        Vec4::Z * (2.0 * far * near / (near - far)),
    )
}

/// The projection that maps the box from `low` to `high` onto clip space, with +z nearest.
pub fn orthographic(low: Vec3, high: Vec3) -> Mat4 {
    let scale = Vec3::new(2.0, 2.0, -2.0) / (high - low);
    compose(Mat4::from_scale(scale), Mat4::from_translation((low + high) * -0.5))
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "glam is the independent reference")]
mod tests {
    use super::*;

    #[test]
    fn affine_transforms_agree_with_glam() {
        let axis = Vec3::new(1.0, -2.0, 0.5).normalize();
        let turn = rotation(axis, 0.8);
        assert!(turn.abs_diff_eq(Mat4::from_axis_angle(axis, 0.8), 1e-6));
        let place = Mat4::from_translation(Vec3::new(3.0, 4.0, 5.0));
        let world = compose(compose(place, turn), Mat4::from_scale(Vec3::new(2.0, -1.0, 0.5)));
        assert!(compose(world, turn).abs_diff_eq(world * turn, 1e-6));
        assert!(invert_affine(world).abs_diff_eq(world.inverse(), 1e-5));
    }

    #[test]
    fn a_camera_maps_its_frustum_onto_clip_space() {
        let view = look_at(Vec3::new(5.0, 0.0, 0.0), Vec3::ZERO, Vec3::Y);
        let camera = compose(perspective(std::f32::consts::FRAC_PI_2, 2.0, 1.0, 9.0), view);
        let near_top_right = camera.project_point3(Vec3::new(4.0, 1.0, -2.0));
        assert!(invert(camera).abs_diff_eq(camera.inverse(), 1e-5));
        assert!(near_top_right.abs_diff_eq(Vec3::new(1.0, 1.0, -1.0), 1e-5));
        assert!(camera.project_point3(Vec3::new(-4.0, 0.0, 0.0)).abs_diff_eq(Vec3::Z, 1e-5));
    }
}
