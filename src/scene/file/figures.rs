//! Reads what a node draws: its shape, its mask and its events.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec4};

use super::looks::{self, Dressing};
use super::tracks::{self, animated};
use super::value::{Table, Value};
use super::{Reader, state};
use crate::Result;
use crate::material::{Stage, shapes};
use crate::raster::Mesh;
use crate::scene::{Action, Camera, Event, Figure, Look, Mask, Region, Shape, Sprite, mesh};

pub(super) const KEYS: &[&str] = &[
    "shape", "mesh", "size", "anchor", "region", "rotated", "radius", "segments", "color", "mask",
    "events",
];

/// Keys that show that a `color` is meant for the node itself, and not for its children.
const FIGURE_OF_ITS_OWN: &[&str] =
    &["material", "effect", "image", "mask", "size", "shape", "mesh"];

const NOT_FOR_A_MESH: &str = "is not for a mesh from a file; use `scale` and `position`";

/// Enough to make a mesh, so that each is made once. Lengths are the bits of an `f32`.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum MeshSource {
    File(PathBuf),
    Sphere { radius: u32, segments: [u32; 2] },
    Plane { size: [u32; 2], segments: [u32; 2] },
}

impl MeshSource {
    fn make(&self) -> Result<Mesh> {
        match *self {
            Self::File(ref path) => mesh::read(path),
            Self::Sphere { radius, segments: [around, down] } => {
                shapes::sphere_of_radius(f32::from_bits(radius), around, down)
            }
            Self::Plane { size, segments: [across, down] } => {
                let [width, depth] = size.map(f32::from_bits);
                shapes::surface(across, down, |u, v| {
                    ([(u - 0.5) * width, 0.0, (v - 0.5) * depth], [0.0, 1.0, 0.0])
                })
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Sprite,
    Sphere,
    Plane,
}

pub(super) fn pair(value: Value) -> Result<Vec2> {
    value.shaped("[x, y], or one number for both", |numbers| match *numbers {
        [both] => Some(Vec2::splat(both)),
        [x, y] => Some(Vec2::new(x, y)),
        _ => None,
    })
}

pub(super) fn counts(value: Value, most: i64) -> Result<[u32; 2]> {
    let [across, down] = value.items("two whole numbers: [across, down]")?;
    Ok([across.whole(1..=most)?, down.whole(1..=most)?])
}

impl Reader<'_> {
    /// The node's figure, if it has one.
    pub(super) fn figure(&mut self, table: Table, camera: &Camera) -> Result<Option<Figure>> {
        if table.first_of(looks::SOURCES).or(table.first_of(&["mask", "color"])).is_none() {
            let because =
                "needs something to draw: a `material`, an `effect`, an `image` or a `color`";
            return [KEYS, looks::KEYS, state::KEYS]
                .iter()
                .try_for_each(|keys| table.refuse(keys, because))
                .map(|()| None);
        }
        if table.has("child") && table.first_of(FIGURE_OF_ITS_OWN).is_none() {
            table.refuse(&["color"], "is not inherited; for a rectangle of it, give a `size`")?;
        }
        const MASKS: &[(&str, Mask)] =
            &[("inside", Mask::Inside), ("outside", Mask::Outside), ("scissor", Mask::Scissor)];
        let dressing = self.dressing(table)?;
        let mut figure = Figure::sharing(self.shape(table, &dressing, camera)?, dressing.look);
        table.fill("color", &mut figure.color, animated(|color| color.color().map(Vec4::from)))?;
        figure.mask = table.read("mask", |mask| mask.choice(MASKS))?;
        for event in table.read("events", Value::tables)?.unwrap_or_default() {
            figure.events.extend(events(event, &figure.look)?);
        }
        Ok(Some(figure))
    }

    fn shape(&mut self, table: Table, dressing: &Dressing, camera: &Camera) -> Result<Shape> {
        const KINDS: &[(&str, Kind)] =
            &[("sprite", Kind::Sprite), ("sphere", Kind::Sphere), ("plane", Kind::Plane)];
        const SPRITE_KEYS: &[&str] = &["anchor", "region", "rotated"];
        let kind = match table.one_of(&["shape", "mesh"])? {
            Some(file) if file.key == "mesh" => {
                table.refuse(
                    &[SPRITE_KEYS, &["size", "radius", "segments"]].concat(),
                    NOT_FOR_A_MESH,
                )?;
                return self.mesh(MeshSource::File(self.file(file.text()?)), file);
            }
            Some(kind) => kind.choice(KINDS)?,
            None if dressing.look.material.effect().stage() == Stage::Sphere => Kind::Sphere,
            None => Kind::Sprite,
        };
        let segments = table.read("segments", |segments| counts(segments, 2048))?;
        let source = match kind {
            Kind::Sprite => {
                table.refuse(&["radius", "segments"], "is not for a sprite; give a `shape`")?;
                return self.sprite(table, dressing, camera).map(Shape::from);
            }
            Kind::Sphere => {
                table.refuse(&[SPRITE_KEYS, &["size"]].concat(), "is not for a sphere")?;
                let radius = table.read("radius", Value::positive)?.unwrap_or(1.0).to_bits();
                MeshSource::Sphere { radius, segments: segments.unwrap_or([64, 32]) }
            }
            Kind::Plane => {
                table.refuse(&[SPRITE_KEYS, &["radius"]].concat(), "is not for a plane")?;
                let size = table.read("size", pair)?.unwrap_or(Vec2::ONE).to_array();
                let segments = segments.unwrap_or([1, 1]);
                MeshSource::Plane { size: size.map(f32::to_bits), segments }
            }
        };
        self.mesh(source, table.value)
    }

    fn mesh(&mut self, source: MeshSource, blamed: Value) -> Result<Shape> {
        let mesh = match self.meshes.entry(source) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mesh = new.key().make().map_err(|error| blamed.blame(error))?;
                new.insert(Arc::new(mesh))
            }
        };
        self.tally.add_mesh(mesh, blamed)?;
        Ok(Arc::clone(mesh).into())
    }

    fn sprite(&self, table: Table, dressing: &Dressing, camera: &Camera) -> Result<Sprite> {
        let size_of = |source| Vec2::from(self.textures.size(source).map(|side| side as f32));
        // A colour is a texture of one texel, and has no size to speak of.
        let natural = dressing.image.as_ref().map(size_of).filter(|&size| size != Vec2::ONE);
        let (region, natural) = match table.get("region") {
            Some(value) => {
                let material = &dressing.look.material;
                let Some(slot) = looks::main_slot(material) else {
                    return Err(value
                        .error_at_key("`region` needs an effect with a texture")
                        .into());
                };
                let rotated = table.read("rotated", Value::flag)?.unwrap_or(false);
                let atlas =
                    Vec2::from(self.textures.size(&material.texture(slot)).map(|n| n as f32));
                region(value, atlas, rotated).map(|(region, size)| (region, Some(size)))?
            }
            None => {
                table.refuse(&["rotated"], "needs a `region`").map(|()| (Region::WHOLE, natural))?
            }
        };
        let size = match camera {
            Camera::Flat(camera) => natural.unwrap_or(camera.area),
            Camera::Perspective(_) => natural.map_or(Vec2::ONE, |size| size / size.y),
        };
        let mut sprite = Sprite { region, ..Sprite::new(size.x, size.y) };
        table.fill("size", &mut sprite.size, animated(pair))?;
        table.fill("anchor", &mut sprite.anchor, animated(pair))?;
        Ok(sprite)
    }
}

/// The region, and its size in texels when it is upright.
fn region(value: Value, atlas: Vec2, rotated: bool) -> Result<(Region, Vec2)> {
    let [x, y, width, height] = value.array("[x, y, width, height], in texels")?;
    let (low, size) = (Vec2::new(x, y), Vec2::new(width, height));
    let high = low + if rotated { Vec2::new(height, width) } else { size };
    if low.min_element() < 0.0 || size.min_element() <= 0.0 || high.cmpgt(atlas).any() {
        return value
            .expected(format_args!("a rectangle within its {}x{} texture", atlas.x, atlas.y));
    }
    Ok((Region { low: low / atlas, high: high / atlas, rotated }, size))
}

fn events(value: Value, look: &Look) -> Result<Vec<Event>> {
    let table = value.table(&[&["time", "hit", "set"]])?;
    let time = tracks::time(table.need("time")?)?;
    let mut actions = Vec::new();
    for entry in table.read("set", Value::entries)?.unwrap_or_default() {
        let parameter = look.material.parameter(entry.key).map_err(|e| entry.blame_key(e))?;
        actions.push(Action::Set(entry.key.to_owned(), looks::parameter_value(entry, parameter)?));
    }
    if let Some(hit) = table.get("hit") {
        look.material.parameter("hit_radius").map_err(|error| hit.blame_key(error))?;
        actions.push(Action::Hit(hit.array("a point of the world: [x, y, z]")?.into()));
    }
    if actions.is_empty() {
        return Err(value.error("an event needs `hit` or `set`").into());
    }
    Ok(actions.into_iter().map(|action| Event { time, action }).collect())
}
