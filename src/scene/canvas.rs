//! A tree of nodes, with the camera and the target that it is drawn with.

use std::sync::OnceLock;

use super::plan::Plan;
use super::{Camera, Flat, Node, Wind};
use crate::raster::{FirstRow, Pass, Samples};
use crate::texture::ColorSpace;
use crate::{Result, Size};

/// Names a node of the [`Canvas`] that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// A node in a tree. Its parent comes before it.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub node: Node,
    pub parent: Option<usize>,
}

/// How a scene file declares an offscreen pass.
#[derive(Clone, Debug)]
pub(crate) struct PassDeclaration {
    pub name: String,
    /// The file and the line of its `flip` key, or else of its `name` key.
    pub source_line: (String, usize),
}

/// What one [`Pass`] draws, at any time.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// The size of the target.
    pub size: Size,
    /// The bytes that the target starts with.
    pub background: [u8; 4],
    /// Multisampling.
    pub samples: Samples,
    /// How the target stores colour.
    pub color_space: ColorSpace,
    /// Which row is v = 0 for later passes.
    pub first_row: FirstRow,
    /// The camera.
    pub camera: Camera,
    pub(crate) declaration: Option<PassDeclaration>,
    members: Vec<Member>,
    /// The line and byte offset that declared each node, if it came from a file. Copies share them.
    pub(super) source_positions: Vec<[usize; 2]>,
    /// Dropped whenever a node may change.
    plan: OnceLock<Plan>,
}

impl Canvas {
    /// Opaque black, under a 2D camera for which a unit is a pixel.
    pub fn new(size: Size) -> Self {
        let (samples, color_space, first_row, declaration, members, source_positions, plan) =
            Default::default();
        let (background, camera) = ([0, 0, 0, 255], Camera::Flat(Flat::new(size)));
        Self {
            size,
            background,
            samples,
            color_space,
            first_row,
            camera,
            declaration,
            members,
            source_positions,
            plan,
        }
    }

    /// Adds a node at the top of the tree. It is drawn after those of its order that came before.
    pub fn add(&mut self, node: impl Into<Node>) -> NodeId {
        self.add_under(None, node)
    }

    /// Adds a node as a child of `parent`, or at the top if there is none.
    ///
    /// # Panics
    ///
    /// If `parent` is not from this canvas.
    pub fn add_under(&mut self, parent: Option<NodeId>, node: impl Into<Node>) -> NodeId {
        let (index, parent) = (self.members.len(), parent.map(|parent| parent.0));
        assert!(parent.is_none_or(|parent| parent < index), "the parent is from another canvas");
        self.plan.take();
        self.members.push(Member { node: node.into(), parent });
        NodeId(index)
    }

    /// Every node, in the order of adding.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> {
        self.members.iter().map(|member| &member.node)
    }

    /// Every node, to be changed.
    pub fn nodes_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Node> {
        self.plan.take();
        self.members.iter_mut().map(|member| &mut member.node)
    }

    pub(crate) fn get_source_position(&self, node_index: usize) -> Option<[usize; 2]> {
        self.source_positions.get(node_index).copied()
    }

    /// A node, and then each of its ancestors.
    pub(super) fn iterate_ancestors(&self, node_index: usize) -> impl Iterator<Item = &Node> {
        let indices = std::iter::successors(Some(node_index), |&index| self.members[index].parent);
        indices.map(|index| &self.members[index].node)
    }

    pub(super) fn pass(&self, wind: &Wind, time: f32) -> Result<Pass> {
        let plan = match self.plan.get() {
            Some(plan) => plan,
            None => {
                let plan = Plan::new(&self.members)?;
                self.plan.get_or_init(|| plan)
            }
        };
        let Self { size, background: clear, samples, color_space, first_row, .. } = *self;
        let draws = plan.draws(&self.members, wind, &self.camera.view(size, time)?)?;
        Ok(Pass { size, clear, samples, color_space, first_row, draws })
    }
}
