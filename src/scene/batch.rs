//! One or more figures that become draw calls together.

use std::sync::Arc;

use glam::{Mat4, Vec4};

use super::canvas::Member;
use super::geometry::{self, Quads};
use super::pose::Poses;
use super::{Figure, Shape, controllers};
use crate::Result;
use crate::material::View;
use crate::raster::{Draw, Mesh, Scissor, State, Stencil};

/// The masks that a figure is under.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clip {
    pub stencil: Option<Stencil>,
    /// The innermost scissor mask, by its index in the plan.
    pub scissor: Option<usize>,
}

/// A mesh with its place in the world, or nothing if it is hidden.
type Placed = Option<(Arc<Mesh>, Mat4)>;

/// Figures with one look and one clip. Only sprites are ever several.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub clip: Clip,
    /// Nodes that have figures.
    nodes: Vec<usize>,
    /// The vertices, if they are the same at all times.
    still: Option<Placed>,
}

fn figure(members: &[Member], node: usize) -> &Figure {
    members[node].node.figure.as_ref().expect("only nodes with figures are batched")
}

/// Whether the figure's vertices can be given in the world's space, with those of others.
fn is_baked(figure: &Figure) -> bool {
    matches!(figure.shape, Shape::Sprite(_)) && !figure.look.material.effect().moves_its_node()
}

impl Batch {
    pub fn new(node: usize, clip: Clip) -> Self {
        Self { clip, nodes: vec![node], still: None }
    }

    /// Adds `node` if it can share the batch's draw calls, and says whether it did.
    pub fn join(&mut self, members: &[Member], node: usize, clip: Clip) -> bool {
        let is_plain = |node: usize| {
            let figure = figure(members, node);
            let is_driven = members[node].node.sways || !figure.events.is_empty();
            is_baked(figure) && figure.mask.is_none() && !is_driven
        };
        let [ours, theirs] = [self.nodes[0], node].map(|node| &figure(members, node).look);
        let joins = clip == self.clip
            && is_plain(self.nodes[0])
            && is_plain(node)
            && (Arc::ptr_eq(ours, theirs) || ours == theirs);
        if joins {
            self.nodes.push(node);
        }
        joins
    }

    /// About how much memory its vertices and its draw calls take.
    pub fn bytes(&self, members: &[Member]) -> usize {
        let Figure { shape, look, .. } = figure(members, self.nodes[0]);
        let vertices = match shape {
            Shape::Sprite(_) => 4 * self.nodes.len(),
            Shape::Mesh(mesh) => mesh.vertex_count(),
        };
        let parameters = look.material.effect().parameters().iter();
        3072 + 72 * vertices + parameters.map(|one| 128 + 8 * one.default.len()).sum::<usize>()
    }

    /// Builds the vertices now, if they never change.
    pub fn settle(
        &mut self,
        members: &[Member],
        at_rest: &Poses,
        moves: impl Fn(usize) -> bool,
    ) -> Result<()> {
        if !self.nodes.iter().any(|&node| moves(node) || figure(members, node).changes()) {
            self.still = Some(self.placed(members, at_rest, 0.0)?);
        }
        Ok(())
    }

    pub fn placed(&self, members: &[Member], poses: &Poses, time: f32) -> Result<Placed> {
        if let Some(still) = &self.still {
            return Ok(still.clone());
        }
        let mut quads = Quads::with_capacity(self.nodes.len());
        let mut world = None;
        for &node in self.nodes.iter().filter(|&&node| poses.of(node).visible) {
            let (figure, pose) = (figure(members, node), poses.of(node));
            // A mask keeps its shape while its children fade.
            let opacity = if figure.mask.is_some() { 1.0 } else { pose.opacity };
            let color = figure.color.at(time) * Vec4::ONE.with_w(opacity);
            match &figure.shape {
                Shape::Mesh(mesh) => return Ok(Some((geometry::tinted(mesh, color)?, pose.world))),
                Shape::Sprite(sprite) => {
                    let placed = sprite.placed(pose.world, time);
                    let (baked, rest) = match is_baked(figure) {
                        true => (placed, Mat4::IDENTITY),
                        false => (Mat4::IDENTITY, placed),
                    };
                    quads.push(baked, sprite.region, color);
                    world = Some(rest);
                }
            }
        }
        world.map(|world| Ok((Arc::new(quads.into_mesh()?), world))).transpose()
    }

    pub fn draws(
        &self,
        members: &[Member],
        poses: &Poses,
        view: &View,
        scissors: &[Scissor],
    ) -> Result<Vec<Draw>> {
        let Some((mesh, world)) = self.placed(members, poses, view.time)? else {
            return Ok(Vec::new());
        };
        let Figure { look, events, mask, .. } = figure(members, self.nodes[0]);
        let mut driven = controllers::after(events, view.time);
        driven.extend(poses.of(self.nodes[0]).sway.into_iter().flat_map(|sway| sway.driven()));
        let mut draws = look.at(view.time, driven)?.draws(&mesh, world, view)?;
        for Draw { state, .. } in &mut draws {
            *state = look.state.apply(*state);
            if mask.is_some() {
                let alpha_test = look.state.alpha_test.unwrap_or(Some(0.5));
                *state = State { cull: state.cull, alpha_test, ..State::default() };
                state.color_mask = [false; 4];
            }
            state.stencil = self.clip.stencil.or(state.stencil);
            state.scissor = self.clip.scissor.map(|index| scissors[index]).or(state.scissor);
        }
        Ok(draws)
    }
}
