//! Where each node is at a given time. Nodes that never move are placed only once.

use glam::{Mat4, Vec3};

use super::canvas::Member;
use super::controllers::Sway;
use super::{Node, Wind};
use crate::math::transform;

/// A node at one moment, with all that it inherits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub world: Mat4,
    pub opacity: f32,
    pub visible: bool,
    pub sway: Option<Sway>,
    /// Its own and its ancestors' degrees about z, without the wind's.
    rest_angle: f32,
}

impl Pose {
    const ROOT: Self =
        Self { world: Mat4::IDENTITY, opacity: 1.0, visible: true, sway: None, rest_angle: 0.0 };

    /// `sway` is given the node's rest angle.
    fn of_child(&self, node: &Node, time: f32, sway: impl FnOnce(f32) -> Option<Sway>) -> Self {
        let mut degrees = node.rotation.at(time);
        let rest_angle = self.rest_angle + degrees.z;
        let sway = sway(rest_angle);
        degrees.z += sway.map_or(0.0, |sway| sway.turn);

        let mut local = Mat4::from_scale(node.scale.at(time));
        for (axis, degrees) in [(Vec3::Z, degrees.z), (Vec3::X, degrees.x), (Vec3::Y, degrees.y)] {
            if degrees != 0.0 {
                let turn = transform::rotation(axis, (degrees % 360.0).to_radians());
                local = transform::compose(turn, local);
            }
        }
        local.w_axis = node.position.at(time).extend(1.0);
        Self {
            world: transform::compose(self.world, local),
            opacity: self.opacity * node.opacity.at(time),
            visible: self.visible && node.visible.at(time),
            sway,
            rest_angle,
        }
    }
}

/// Where a node's pose is kept.
#[derive(Clone, Copy, Debug)]
enum Place {
    Still(usize),
    Moving(usize),
}

/// The poses that never change, and a list of the nodes that do move.
#[derive(Clone, Debug, Default)]
pub(super) struct Skeleton {
    places: Vec<Place>,
    still: Vec<Pose>,
    moving: Vec<usize>,
}

impl Skeleton {
    pub fn new(members: &[Member]) -> Self {
        let mut skeleton = Self::default();
        for (index, Member { node, parent }) in members.iter().enumerate() {
            let place = if node.moves() || parent.is_some_and(|parent| skeleton.moves(parent)) {
                skeleton.moving.push(index);
                Place::Moving(skeleton.moving.len() - 1)
            } else {
                let pose = skeleton.at_rest().of_parent(*parent).of_child(node, 0.0, |_| None);
                skeleton.still.push(pose);
                Place::Still(skeleton.still.len() - 1)
            };
            skeleton.places.push(place);
        }
        skeleton
    }

    pub fn moves(&self, node: usize) -> bool {
        matches!(self.places[node], Place::Moving(_))
    }

    /// The poses of only the nodes that never move.
    pub fn at_rest(&self) -> Poses<'_> {
        Poses { skeleton: self, moved: Vec::new() }
    }

    pub fn at(&self, members: &[Member], wind: &Wind, time: f32) -> Poses<'_> {
        let mut poses = Poses { skeleton: self, moved: Vec::with_capacity(self.moving.len()) };
        let mut branches = 0..;
        for Member { node, parent } in self.moving.iter().map(|&index| &members[index]) {
            let branch = if node.sways { branches.next() } else { None };
            let sway = |rest| branch.map(|branch| wind.sway(branch, rest, time));
            let pose = poses.of_parent(*parent).of_child(node, time, sway);
            poses.moved.push(pose);
        }
        poses
    }
}

/// The pose of every node at one moment.
pub(super) struct Poses<'a> {
    skeleton: &'a Skeleton,
    moved: Vec<Pose>,
}

impl Poses<'_> {
    pub fn of(&self, node: usize) -> &Pose {
        match self.skeleton.places[node] {
            Place::Still(index) => &self.skeleton.still[index],
            Place::Moving(index) => &self.moved[index],
        }
    }

    fn of_parent(&self, parent: Option<usize>) -> &Pose {
        parent.map_or(&Pose::ROOT, |parent| self.of(parent))
    }
}
