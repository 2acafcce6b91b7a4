//! The parts of a scene's tree.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::{Animated, Event, Look};
use crate::raster::Mesh;

/// A place in the tree, and perhaps something drawn there. The default is an empty group.
///
/// A point is scaled, turned, and then moved. Children inherit that, the opacity and the visibility.
#[derive(Clone, Debug)]
pub struct Node {
    /// What [`Scene::set_text`](super::Scene::set_text) knows it by. It may be empty or shared.
    pub name: String,
    /// In the parent's space.
    pub position: Animated<Vec3>,
    /// Degrees counter-clockwise about x, y and z. The turn about z comes first, then x, then y.
    pub rotation: Animated<Vec3>,
    /// Along the node's own axes.
    pub scale: Animated<Vec3>,
    /// Multiplies the alpha of the vertex colour.
    pub opacity: Animated<f32>,
    /// Whether it and its children are drawn.
    pub visible: Animated<bool>,
    /// Siblings are drawn from low to high, and those below 0 before their parent.
    pub order: i32,
    /// Whether it is a branch in the scene's [`Wind`](super::Wind).
    pub sways: bool,
    /// What is drawn.
    pub figure: Option<Figure>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            position: Vec3::ZERO.into(),
            rotation: Vec3::ZERO.into(),
            scale: Vec3::ONE.into(),
            opacity: 1.0.into(),
            visible: true.into(),
            order: 0,
            sways: false,
            figure: None,
        }
    }
}

impl From<Figure> for Node {
    fn from(figure: Figure) -> Self {
        Self { figure: Some(figure), ..Self::default() }
    }
}

impl Node {
    /// Whether what it hands down to its children changes with time.
    pub(super) fn moves(&self) -> bool {
        [&self.position, &self.rotation, &self.scale].into_iter().any(Animated::changes)
            || self.opacity.changes()
            || self.visible.changes()
            || self.sways
    }
}

/// A shape in a look.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The triangles.
    pub shape: Shape,
    /// How they are shaded.
    pub look: Arc<Look>,
    /// Multiplies the vertex colour.
    pub color: Animated<Vec4>,
    /// With a mask, the figure is not seen, but cuts the node's children.
    pub mask: Option<Mask>,
    /// What happens to it, in any order.
    pub events: Vec<Event>,
}

impl Figure {
    /// A white figure. `look` can be a [`Material`](crate::Material).
    pub fn new(shape: impl Into<Shape>, look: impl Into<Look>) -> Self {
        Self::sharing(shape, Arc::new(look.into()))
    }

    /// Like [`Figure::new`], with no copy of the look.
    pub fn sharing(shape: impl Into<Shape>, look: Arc<Look>) -> Self {
        Self { shape: shape.into(), look, color: Vec4::ONE.into(), mask: None, events: Vec::new() }
    }

    /// Whether its vertices change with time even when its node stays put.
    pub(super) fn changes(&self) -> bool {
        let resizes = |sprite: &Sprite| sprite.size.changes() || sprite.anchor.changes();
        self.color.changes() || matches!(&self.shape, Shape::Sprite(sprite) if resizes(sprite))
    }
}

/// How a figure cuts its node's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mask {
    /// By the stencil test, to where the figure passes its alpha test, which is 0.5 unless set.
    Inside,
    /// Like [`Mask::Inside`], but to everywhere else.
    Outside,
    /// By the scissor test, to the upright rectangle round the figure on screen.
    Scissor,
}

impl Mask {
    /// How deep stencil masks can nest: each takes one bit of the stencil buffer.
    pub const MAX_DEPTH: usize = 8;
}

/// The triangles of a figure.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A rectangle. As in 2D engines, the vertex program gets its corners in the world's space.
    Sprite(Sprite),
    /// A mesh with the standard [attributes](crate::material::attributes), in the node's space.
    Mesh(Arc<Mesh>),
}

impl From<Sprite> for Shape {
    fn from(sprite: Sprite) -> Self {
        Self::Sprite(sprite)
    }
}

impl From<Arc<Mesh>> for Shape {
    fn from(mesh: Arc<Mesh>) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<Mesh> for Shape {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(Arc::new(mesh))
    }
}

/// A rectangle that faces +z.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Its width and height.
    pub size: Animated<Vec2>,
    /// The point of it that is at the node: (0, 0) is its bottom left and (1, 1) its top right.
    pub anchor: Animated<Vec2>,
    /// The part of its textures that it shows.
    pub region: Region,
}

impl Sprite {
    /// A sprite that is centred on its node, and shows the whole of its textures.
    pub fn new(width: f32, height: f32) -> Self {
        let (size, anchor) = (Vec2::new(width, height).into(), Vec2::splat(0.5).into());
        Self { size, anchor, region: Region::WHOLE }
    }
}

/// A rectangle of an atlas, in UV.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// Its top left in the atlas.
    pub low: Vec2,
    /// Its bottom right in the atlas.
    pub high: Vec2,
    /// Whether the picture was turned a quarter clockwise to be packed.
    pub rotated: bool,
}

impl Region {
    /// All of a texture.
    pub const WHOLE: Self = Self { low: Vec2::ZERO, high: Vec2::ONE, rotated: false };
}
