//! Reads the triangles of OBJ and glTF files. Their materials, skins and animations are left out.

mod gltf;
mod obj;
mod obj_source;
mod polygon;

use std::collections::HashSet;
use std::path::Path;

use glam::Vec3;

use super::limits;
use crate::files::{self, Cause};
use crate::material::attributes;
use crate::raster::{Attribute, DrawList, Mesh};
use crate::{Result, memory};

/// Everything in an `.obj`, `.gltf` or `.glb` file, as one mesh with the standard [`attributes`].
///
/// What the file lacks is filled in: smooth normals, white, and UV (0, 0).
pub fn read(path: impl AsRef<Path>) -> Result<Mesh> {
    let path = path.as_ref();
    files::reading(path, || {
        let mut whole = Part::default();
        let bytes = || files::bytes_up_to(path, limits::MESH_BYTES);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "obj" => obj::read(&bytes()?, &mut whole)?,
            "gltf" | "glb" => gltf::read(bytes()?, path, &mut whole)?,
            _ => return Err("a mesh is an .obj, .gltf or .glb file".into()),
        }
        whole.into_mesh()
    })
}

/// Whether an OBJ file has a concave face, a continued line, or a color on only some vertices.
pub(crate) fn has_irregular_obj_data(path: &Path) -> bool {
    let Ok(bytes) = files::bytes_up_to(path, limits::MESH_BYTES) else { return false };
    let (text, mut whole) = (String::from_utf8_lossy(&bytes), Part::default());
    let vertices = text.lines().filter(|line| line.split_whitespace().next() == Some("v"));
    let value_counts: HashSet<_> = vertices.map(|line| line.split_whitespace().count()).collect();
    value_counts.len() > 1
        || text.lines().any(|line| line.trim_end().ends_with('\\'))
        || obj::read(&bytes, &mut whole).is_ok() && whole.has_concave_faces
}

/// Refuses more triangles, or more vertices, than can be drawn.
fn check_count(count: usize) -> Result<(), Cause> {
    let limit = DrawList::MAX_TRIANGLES;
    if count > limit {
        return Err(format!("it has over {limit} triangles or vertices").into());
    }
    Ok(())
}

/// Triangles on their way in. Every list of attributes but the positions may be empty.
#[derive(Default)]
struct Part {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    triangles: Vec<[u32; 3]>,
    has_concave_faces: bool,
}

impl Part {
    fn append(&mut self, mut part: Self) -> Result<(), Cause> {
        let (first, count) = (self.positions.len(), part.positions.len());
        let (vertices, triangles) = (first + count, self.triangles.len() + part.triangles.len());
        check_count(vertices.max(triangles))?;
        if vertices > self.positions.capacity() || triangles > self.triangles.capacity() {
            memory::claim(96 * vertices + 24 * triangles, "the mesh")?;
        }
        if let Some(index) = part.triangles.iter().flatten().find(|&&i| i as usize >= count) {
            return Err(format!("a triangle uses vertex {index}, but there are {count}").into());
        }
        if !part.positions.iter().all(|position| position.is_finite()) {
            return Err("a position is not a finite number".into());
        }
        let lengths = [part.normals.len(), part.uvs.len(), part.colors.len()];
        if lengths.iter().any(|&length| length != 0 && length != count) {
            return Err("only some vertices of an object have a normal, a UV or a colour".into());
        }
        if part.normals.is_empty() {
            part.normals = part.smooth_normals();
        }
        self.positions.extend(part.positions);
        self.normals.extend(part.normals.iter().map(|normal| normal.normalize_or(Vec3::Z)));
        self.uvs.extend(part.uvs);
        self.uvs.resize(first + count, [0.0; 2]);
        self.colors.extend(part.colors);
        self.colors.resize(first + count, [1.0; 4]);
        let moved = |triangle: &[u32; 3]| triangle.map(|index| index + first as u32);
        self.triangles.extend(part.triangles.iter().map(moved));
        Ok(())
    }

    /// The sum of the normals of the triangles at each vertex, weighted by area.
    fn smooth_normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            let normal = (b - a).cross(c - a);
            triangle.iter().for_each(|&index| normals[index as usize] += normal);
        }
        normals
    }

    fn into_mesh(self) -> Result<Mesh, Cause> {
        if self.triangles.is_empty() {
            return Err("it has no triangles".into());
        }
        let attributes = vec![
            Attribute::new(attributes::POSITION, self.positions.iter().map(Vec3::to_array)),
            Attribute::new(attributes::NORMAL, self.normals.iter().map(Vec3::to_array)),
            Attribute::new(attributes::COLOR, self.colors),
            Attribute::new(attributes::UV, self.uvs),
        ];
        Ok(Mesh::new(attributes, self.triangles)?)
    }
}

#[cfg(test)]
mod tests;
