//! glTF 2.0, through `gltf`: the default scene, with each node's transform applied.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use glam::{Mat4, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};
use gltf::scene::Transform;
use gltf::{Accessor, Document, Glb, Gltf, Primitive, buffer};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Part, check_count};
use crate::files::{self, Cause};
use crate::math::transform;
use crate::memory;
use crate::raster::DrawList;
use crate::scene::limits;

pub(super) fn read(mut bytes: Vec<u8>, path: &Path, whole: &mut Part) -> Result<(), Cause> {
    memory::claim(memory::to_parse(&bytes, &[(b'{', 400)]), "the mesh")?;
    if !bytes.starts_with(b"glTF") {
        bytes = crate::text::decode_bytes(&bytes).0.into_bytes();
    }
    // The crate takes the header's own 12 bytes off this length without looking.
    if let [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] = bytes[..] {
        return Err("its header gives a length shorter than the header".into());
    }
    // They are not read, and the crate refuses those of some extensions. Lines keep their numbers.
    if let Some(place) = animations(&bytes) {
        bytes[place].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    let Gltf { document, blob } = Gltf::from_slice_without_validation(&bytes)?;
    drop(bytes);
    let document = validated(document)?;
    let buffers = buffers(&document, path, blob)
        .map_err(|error| format!("a buffer that it names cannot be read: {error}"))?;
    let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;

    let mut is_seen = vec![false; document.nodes().len()];
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    waiting.reverse();
    while let Some((node, outer)) = waiting.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(format!("node {} has more than one parent", node.index()).into());
        }
        let world = transform::compose(outer, matrix(node.transform()));
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            whole.append(part(&primitive, &buffers, world)?)?;
        }
        let first_child = waiting.len();
        waiting.extend(node.children().map(|child| (child, world)));
        waiting[first_child..].reverse();
    }
    Ok(())
}

/// Where the items of the list of animations are, if the file is sound enough to tell.
fn animations(bytes: &[u8]) -> Option<Range<usize>> {
    #[derive(Deserialize)]
    struct Root<'a> {
        #[serde(borrow)]
        animations: &'a RawValue,
    }
    let json = match Glb::from_slice(bytes) {
        Ok(Glb { json: Cow::Borrowed(json), .. }) => json,
        _ => bytes,
    };
    let list = serde_json::from_slice::<Root>(json).ok()?.animations.get();
    let items = list.strip_prefix('[')?.strip_suffix(']')?;
    let start = items.as_ptr().addr() - bytes.as_ptr().addr();
    Some(start..start + items.len())
}

/// The crate would read files of any length without saying so, and panic if a name does not decode.
fn buffers(
    document: &Document,
    path: &Path,
    mut blob: Option<Vec<u8>>,
) -> Result<Vec<buffer::Data>, Cause> {
    let (mut buffers, mut room) = (Vec::new(), limits::MESH_BYTES);
    for buffer in document.buffers() {
        let data = match file_name(buffer.source())? {
            Some(name) => {
                let path = path.parent().unwrap_or(path).join(name);
                buffer::Data(files::reading(&path, || files::bytes_up_to(&path, room))?)
            }
            None => buffer::Data::from_source_and_blob(buffer.source(), None, &mut blob)?,
        };
        if data.len().next_multiple_of(4) < buffer.length() {
            return Err(format!("it has {} bytes, not {}", data.len(), buffer.length()).into());
        }
        room = room.saturating_sub(data.len() as u64);
        buffers.push(data);
    }
    Ok(buffers)
}

fn file_name(source: buffer::Source) -> Result<Option<String>, Cause> {
    let buffer::Source::Uri(uri) = source else { return Ok(None) };
    if uri.contains(':') {
        return Ok(uri.strip_prefix("file://").or(uri.strip_prefix("file:")).map(str::to_owned));
    }
    Ok(Some(urlencoding::decode(uri).or(Err(format!("`{uri}` is no file's name")))?.into_owned()))
}

fn validated(document: Document) -> Result<Document, Cause> {
    let mut root = document.into_json();
    // The crate's own check looks these up before it has checked them.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut indices = primitives.flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = indices.find(|index| index.value() >= root.accessors.len()) {
        return Err(format!("a mesh uses accessor {index}, which is not there").into());
    }
    // It adds these up without a check too.
    let views =
        root.buffer_views.iter().flat_map(|view| [view.byte_offset, Some(view.byte_length)]);
    let accessors = root.accessors.iter().flat_map(|accessor| {
        let sparse = accessor.sparse.as_ref();
        [
            accessor.byte_offset,
            sparse.map(|s| s.indices.byte_offset),
            sparse.map(|s| s.values.byte_offset),
        ]
    });
    if views.chain(accessors).flatten().any(|bytes| bytes.0 > limits::MESH_BYTES) {
        return Err(
            format!("it has an offset or a length of over {} bytes", limits::MESH_BYTES).into()
        );
    }
    let is_for_shading = |name: &str| {
        ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"]
            .iter()
            .any(|family| name.starts_with(family))
    };
    if let Some(name) = root.extensions_required.iter().find(|name| !is_for_shading(name)) {
        return Err(format!("it needs the extension {name}; export it without that").into());
    }
    root.extensions_required.clear();
    root.textures.clear();
    root.materials.clear();
    let primitives = root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
    primitives.for_each(|primitive| primitive.material = None);
    Ok(Document::from_json(root)?)
}

fn matrix(transform: Transform) -> Mat4 {
    match transform {
        Transform::Matrix { matrix } => Mat4::from_cols_array_2d(&matrix),
        Transform::Decomposed { translation, rotation: [x, y, z, w], scale } => {
            let axis = Vec3::new(x, y, z);
            let [x, y, z] = [0, 1, 2].map(|column| {
                let v = Vec3::AXES[column] * scale[column];
                (v + 2.0 * axis.cross(axis.cross(v) + w * v)).extend(0.0)
            });
            Mat4::from_cols(x, y, z, Vec3::from(translation).extend(1.0))
        }
    }
}

/// `values`, which `read` gives if `accessor` is there and has one of the `shapes` and `types`.
/// The crate assumes all that is checked here.
fn checked<I: Iterator>(
    accessor: Option<Accessor>,
    (shapes, types): (&[Dimensions], &[DataType]),
    read: impl FnOnce() -> Option<I>,
) -> Result<Vec<I::Item>, Cause> {
    let Some(accessor) = accessor else { return Ok(Vec::new()) };
    let is_indices = accessor.dimensions() == Dimensions::Scalar;
    check_count(accessor.count() / if is_indices { 3 } else { 1 })?;
    memory::claim(32 * accessor.count(), "the mesh")?;
    let counts = [accessor.count(), accessor.sparse().map_or(1, |sparse| sparse.count())];
    let views =
        accessor.view().into_iter().chain(accessor.sparse().map(|sparse| sparse.values().view()));
    let is_sound = shapes.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type())
        && counts.iter().all(|count| (1..=3 * DrawList::MAX_TRIANGLES).contains(count))
        && views.filter_map(|view| view.stride()).all(|stride| stride >= accessor.size());
    let fault = || format!("accessor {} has the wrong type, count or range", accessor.index());
    Ok(is_sound.then(read).flatten().ok_or_else(fault)?.take(accessor.count()).collect())
}

fn part(primitive: &Primitive, buffers: &[buffer::Data], world: Mat4) -> Result<Part, Cause> {
    use DataType::{F32, U8, U16, U32};
    use Dimensions as Of;
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let get = |semantic| primitive.get(&semantic);
    let points: (&[_], &[_]) = (&[Of::Vec3], &[F32]);
    let positions = checked(get(Semantic::Positions), points, || reader.read_positions())?;
    let normals = checked(get(Semantic::Normals), points, || reader.read_normals())?;
    let uvs = checked(get(Semantic::TexCoords(0)), (&[Of::Vec2], &[U8, U16, F32]), || {
        Some(reader.read_tex_coords(0)?.into_f32())
    })?;
    let colors =
        checked(get(Semantic::Colors(0)), (&[Of::Vec3, Of::Vec4], &[U8, U16, F32]), || {
            Some(reader.read_colors(0)?.into_rgba_f32())
        })?;
    // Nothing counts the indices of points and lines, which are not drawn.
    let is_drawn = !triangles(primitive.mode(), &[0; 3]).is_empty();
    let mut indices = checked(
        primitive.indices().filter(|_| is_drawn),
        (&[Of::Scalar], &[U8, U16, U32]),
        || Some(reader.read_indices()?.into_u32()),
    )?;
    if indices.is_empty() {
        indices.extend(0..positions.len() as u32);
    }

    let mut triangles = triangles(primitive.mode(), &indices);
    let [x, y, z] = [0, 1, 2].map(|column| world.col(column).truncate());
    // glTF says that a mirrored node keeps its front faces.
    if x.dot(y.cross(z)) < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    let moved = |matrix: Mat4, w: f32, points: Vec<[f32; 3]>| {
        let apply = |[x, y, z]: [f32; 3]| transform::apply(matrix, Vec4::new(x, y, z, w));
        points.into_iter().map(|point| apply(point).truncate()).collect()
    };
    let normals = moved(transform::for_normals(world), 0.0, normals);
    Ok(Part {
        positions: moved(world, 1.0, positions),
        normals,
        uvs,
        colors,
        triangles,
        ..Part::default()
    })
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let each = 0..indices.len().saturating_sub(2);
    let corners = |places: [usize; 3]| places.map(|place| indices[place]);
    match mode {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => each.map(|i| corners([i, i + 1 + i % 2, i + 2 - i % 2])).collect(),
        Mode::TriangleFan => each.map(|i| corners([i + 1, i + 2, 0])).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    }
}
