//! Triangulates one polygonal face, which may be concave and may lie in any plane.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

use crate::files::Cause;
use crate::scene::limits;

/// The fraction of a face's area by which its triangles may overlap. It allows for the rounded
/// coordinates of collinear vertices.
const AREA_TOLERANCE: f64 = 1e-4;

/// Appends to `triangles` those of the face with these `indices` into `positions`, in its winding.
///
/// The result is a fan from the first vertex if that covers the face exactly, as for any convex
/// face, or if the face intersects itself and so has no defined interior. Returns false for a fan.
pub(super) fn triangulate_face(
    indices: &[u32],
    positions: &[Vec3],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<bool, Cause> {
    let get_point = |index: usize| {
        positions[indices[index] as usize].as_dvec3() - positions[indices[0] as usize].as_dvec3()
    };
    let fan = (2..indices.len()).map(|index| [0, index - 1, index]);
    let fan_normals = fan.clone().map(|[_, b, c]| get_point(b).cross(get_point(c)));
    let normal: DVec3 = fan_normals.clone().sum();
    let reversed_area: f64 = fan_normals.map(|part| (-part.dot(normal)).max(0.0)).sum();
    let get_indices = |triangle: [usize; 3]| triangle.map(|index| indices[index]);

    if reversed_area > AREA_TOLERANCE * normal.dot(normal) {
        let (count, limit) = (indices.len(), limits::CONCAVE_FACE_VERTICES);
        if count > limit {
            return Err(format!(
                "a concave face has {count} vertices, which exceeds the limit of {limit}; \
                 triangulate it on export"
            )
            .into());
        }
        // Project along the normal's largest axis, keeping the coordinates exact.
        let axis = normal.abs().max_position();
        let project = |point: DVec3| [point[(axis + 1) % 3], point[(axis + 2) % 3]];
        let points: Vec<_> = (0..count).map(|index| project(get_point(index))).collect();
        if let Some(ears) = clip_ears(&points, normal[axis]) {
            triangles.extend(ears.into_iter().map(get_indices));
            return Ok(true);
        }
    }
    triangles.extend(fan.map(get_indices));
    Ok(false)
}

/// Triangulates a polygon whose signed area is half of `doubled_area`. Returns `None` if the
/// triangles do not add up to that area.
fn clip_ears(points: &[[f64; 2]], doubled_area: f64) -> Option<Vec<[usize; 3]>> {
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut_slice(points, &[], &mut indices);
    let (mut triangles, mut total_area) = (indices.as_chunks::<3>().0.to_vec(), 0.0);
    for triangle in &mut triangles {
        let [a, b, c] = triangle.map(|index| DVec2::from(points[index]));
        let area = (b - a).perp_dot(c - a);
        if area * doubled_area < 0.0 {
            triangle.swap(1, 2);
        }
        total_area += area.abs();
    }
    ((total_area / doubled_area.abs() - 1.0).abs() <= AREA_TOLERANCE).then_some(triangles)
}
