//! Hands a scene's mesh to a vertex program, under the engine's names and in the space it expects.

use glam::{Mat4, Vec3, Vec4};

use super::engine::view_projection;
use crate::Result;
use crate::cocos::Edition;
use crate::material::{Instance, attributes};
use crate::math::transform::{apply, compose, for_normals};
use crate::program::Variable;
use crate::raster::{Attribute, Mesh};

const TANGENT: &str = "a_tangent";

/// Where the positions that reach a vertex program are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// As in the mesh, as for a 3D model.
    Local,
    /// Already placed, as the engine's batcher leaves sprites.
    World,
    /// Already projected, as for a pass over the whole screen.
    Clip,
}

impl Space {
    /// The transform to apply to the vertices beforehand, and the world matrix that is then left.
    pub fn split(self, &Instance { world, view, .. }: &Instance) -> (Option<Mat4>, Mat4) {
        match self {
            Self::Local => (None, world),
            Self::World => (Some(world), Mat4::IDENTITY),
            Self::Clip => (Some(compose(view_projection(view), world)), Mat4::IDENTITY),
        }
    }
}

/// The attributes that `edition` feeds. Both lists are in the same order.
pub fn get_engine_names(edition: Edition) -> [&'static str; 6] {
    match edition {
        Edition::Two => ["a_position", "a_normal", TANGENT, "a_color", "a_uv0", "a_uv1"],
        Edition::Three => {
            ["a_position", "a_normal", TANGENT, "a_color", "a_texCoord", "a_texCoord1"]
        }
    }
}

pub fn get_all_engine_names<'a>() -> impl Iterator<Item = &'a str> {
    [Edition::Two, Edition::Three]
        .into_iter()
        .flat_map(|edition| -> [&'a str; 6] { get_engine_names(edition) })
}

/// What `edition` calls the attribute that either edition calls `name`.
pub fn convert_name(name: &str, edition: Edition) -> &str {
    let names = get_engine_names(edition);
    let index = get_all_engine_names().position(|known| known == name);
    index.map_or(name, |index| names[index % names.len()])
}

/// What meshes call the attribute that `edition` calls `name`; none if `edition` does not feed it.
pub fn get_mesh_name(name: &str, edition: Edition) -> Option<&'static str> {
    use attributes::{COLOR, NORMAL, POSITION, UV};
    let index = get_engine_names(edition).iter().position(|&known| known == name)?;
    Some([POSITION, NORMAL, TANGENT, COLOR, UV, UV][index])
}

/// `mesh` with the attributes that are `wanted`, moved by `baked`. One that it lacks is the same
/// at every vertex, and has its value in `constants`. `is_clockwise` reverses the winding.
pub fn adapt(
    mesh: &Mesh,
    wanted: &[Variable],
    baked: Option<Mat4>,
    constants: &[(&str, &[f64])],
    edition: Edition,
    is_clockwise: bool,
) -> Result<Mesh> {
    let names = wanted.iter().map(|input| &input.name[..]);
    let others = names.filter(|&name| name != attributes::POSITION && !name.starts_with("gl_"));
    let adapted = std::iter::once(attributes::POSITION).chain(others).map(|name| {
        // The engine has no `a_uv`, which is the name that meshes have here.
        let attribute = mesh.attribute(name).filter(|_| name != attributes::UV);
        let attribute = attribute.or_else(|| mesh.attribute(get_mesh_name(name, edition)?));
        let values = match (attribute, constants.iter().find(|(known, _)| *known == name)) {
            (Some(attribute), _) => attribute.widened().collect(),
            (None, _) if name == TANGENT => tangents(mesh),
            (None, Some((_, value))) => {
                vec![
                    Attribute::widen(value.iter().map(|&number| number as f32));
                    mesh.vertex_count()
                ]
            }
            (None, None) if name == attributes::COLOR => vec![Vec4::ONE; mesh.vertex_count()],
            (None, None) => vec![Vec4::W; mesh.vertex_count()],
        };
        Attribute::new(name, bake(name, values, baked).iter().map(Vec4::to_array))
    });
    // The last vertex stays last, because flat varyings take its value.
    let wind = |&[a, b, c]: &[_; 3]| if is_clockwise { [b, a, c] } else { [a, b, c] };
    Mesh::new(adapted.collect(), mesh.triangles().iter().map(wind).collect())
}

fn bake(name: &str, mut values: Vec<Vec4>, baked: Option<Mat4>) -> Vec<Vec4> {
    let Some(matrix) = baked else { return values };
    let turn = |matrix, values: &mut [Vec4]| {
        for value in values {
            *value =
                apply(matrix, value.with_w(0.0)).truncate().normalize_or_zero().extend(value.w);
        }
    };
    match name {
        attributes::POSITION => {
            for value in &mut values {
                let placed = apply(matrix, *value);
                *value = placed / placed.w;
            }
        }
        attributes::NORMAL => turn(for_normals(matrix), &mut values),
        TANGENT => turn(matrix, &mut values),
        _ => {}
    }
    values
}

/// The direction in which u grows at each vertex. `w` makes `cross(normal, tangent) * w` point up
/// the picture, as glTF has it.
fn tangents(mesh: &Mesh) -> Vec<Vec4> {
    let count = mesh.vertex_count();
    let [points, uvs, normals] =
        [attributes::POSITION, attributes::UV, attributes::NORMAL].map(|name| {
            mesh.attribute(name)
                .map_or_else(|| vec![Vec4::Z; count], |attribute| attribute.widened().collect())
        });
    let mut sums = vec![[Vec3::ZERO; 2]; count];
    for corners in mesh.triangles().iter().map(|corners| corners.map(|index| index as usize)) {
        let edges = |of: &[Vec4]| [1, 2].map(|end| (of[corners[end]] - of[corners[0]]).truncate());
        let ([first, second], [s, t]) = (edges(&points), edges(&uvs));
        let side = (s.x * t.y - t.x * s.y).signum();
        for corner in corners {
            sums[corner][0] += (first * t.y - second * s.y) * side;
            sums[corner][1] += (first * t.x - second * s.x) * side;
        }
    }
    let frame = |([across, up], normal): ([Vec3; 2], Vec4)| {
        let normal = normal.truncate();
        let tangent = (across - normal * normal.dot(across)).normalize_or(Vec3::X);
        tangent.extend(if normal.cross(tangent).dot(up) < 0.0 { -1.0 } else { 1.0 })
    };
    sums.into_iter().zip(normals).map(frame).collect()
}
