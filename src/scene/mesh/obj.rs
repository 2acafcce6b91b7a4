//! Wavefront OBJ, through `tobj`.

use std::path::Path;

use glam::Vec3;

use super::obj_source::ObjSource;
use super::{Part, polygon};
use crate::files::Cause;
use crate::{memory, text};

pub(super) fn read(bytes: &[u8], whole: &mut Part) -> Result<(), Cause> {
    let parser_bytes = memory::to_parse(bytes, &[(b' ', 48), (b'\t', 48), (b'\n', 48), (b'\r', 4)]);
    // The decoded and the normalized text are two more copies.
    memory::claim(parser_bytes.saturating_add(2 * bytes.len()), "the mesh")?;
    let source = ObjSource::normalize(&text::decode_bytes(bytes).0)?;
    let mut rest = source.text.as_bytes();
    let no_materials = |_: &Path| Ok(Default::default());
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let (models, _) = tobj::load_obj_buf(&mut rest, &options, no_materials).map_err(|error| {
        format!("line {}: {error}", source.get_line_number(source.text.len() - rest.len()))
    })?;
    for tobj::Model { mesh, .. } in models {
        let points =
            |flat: &[f32]| flat.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
        let positions: Vec<Vec3> = points(&mesh.positions);
        // `face_arities` is empty if every face is a triangle.
        let mut triangles = Vec::with_capacity(mesh.indices.len() / 3);
        let mut indices = &mesh.indices[..];
        for &vertex_count in &mesh.face_arities {
            let face;
            (face, indices) = indices.split_at(vertex_count as usize);
            whole.has_concave_faces |= polygon::triangulate_face(face, &positions, &mut triangles)?;
        }
        triangles.extend_from_slice(indices.as_chunks().0);
        whole.append(Part {
            positions,
            normals: points(&mesh.normals),
            // OBJ counts v from the bottom of a picture.
            uvs: mesh.texcoords.as_chunks().0.iter().map(|&[u, v]| [u, 1.0 - v]).collect(),
            colors: mesh
                .vertex_color
                .as_chunks()
                .0
                .iter()
                .map(|&[r, g, b]| [r, g, b, 1.0])
                .collect(),
            triangles,
            ..Part::default()
        })?;
    }
    Ok(())
}
