//! Lists the times at which a node's appearance may change.

use super::{Animated, Camera, Canvas, Mix, Shape};

fn list_times<T: Mix>(value: &Animated<T>) -> Vec<f32> {
    match value {
        Animated::Still(_) => Vec::new(),
        Animated::Keyed(track) => track.list_key_times(),
    }
}

impl Canvas {
    /// Returns the times of the keyframes and events of a node, its ancestors and the camera, in
    /// ascending order.
    pub(crate) fn list_key_times(&self, node_index: usize) -> Vec<f32> {
        let mut times = match &self.camera {
            Camera::Flat(camera) => vec![list_times(&camera.position), list_times(&camera.zoom)],
            Camera::Perspective(camera) => vec![
                list_times(&camera.position),
                list_times(&camera.target),
                list_times(&camera.field_of_view),
            ],
        };
        for node in self.iterate_ancestors(node_index) {
            times.extend([&node.position, &node.rotation, &node.scale].map(list_times));
            times.extend([list_times(&node.opacity), list_times(&node.visible)]);
            let Some(figure) = &node.figure else { continue };
            times.extend([list_times(&figure.color), figure.look.list_key_times()]);
            times.push(figure.events.iter().map(|event| event.time).collect());
            if let Shape::Sprite(sprite) = &figure.shape {
                times.extend([&sprite.size, &sprite.anchor].map(list_times));
            }
        }
        let mut times = times.concat();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }
}
