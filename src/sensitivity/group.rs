//! Selects nodes of a scene, and derives variants of the scene in which they are changed.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::raster::Samples;
use crate::scene::{Canvas, Figure, Look};
use crate::{Material, Result, Scene};

/// Nodes of one canvas that have figures.
#[derive(Clone, Debug)]
pub(crate) struct NodeGroup {
    /// Counts the offscreen canvases, and then the frame.
    pub canvas_index: usize,
    /// In ascending order, and never empty.
    pub node_indices: Vec<usize>,
    /// That of the first node.
    pub look: Arc<Look>,
}

impl NodeGroup {
    /// Groups the figures of each canvas by `get_key`, which also receives the canvas and the node's
    /// index. Those with no key are omitted.
    pub fn group_by<K: Hash + Eq>(
        scene: &Scene,
        mut get_key: impl FnMut(&Canvas, usize, &Figure) -> Option<K>,
    ) -> Vec<Self> {
        let (mut groups, mut group_indices) = (Vec::new(), HashMap::new());
        for (canvas_index, canvas) in scene.offscreen.iter().chain([&scene.frame]).enumerate() {
            for (node_index, node) in canvas.nodes().enumerate() {
                let Some(figure) = &node.figure else { continue };
                let Some(key) = get_key(canvas, node_index, figure) else { continue };
                let group_index = *group_indices.entry((canvas_index, key)).or_insert_with(|| {
                    let look = Arc::clone(&figure.look);
                    groups.push(Self { canvas_index, node_indices: Vec::new(), look });
                    groups.len() - 1
                });
                groups[group_index].node_indices.push(node_index);
            }
        }
        groups
    }

    pub fn get_material(&self) -> &Material {
        &self.look.material
    }

    fn contains_node(&self, node_index: usize) -> bool {
        self.node_indices.binary_search(&node_index).is_ok()
    }

    pub fn shares_nodes(&self, other: &Self) -> bool {
        self.canvas_index == other.canvas_index
            && other.node_indices.iter().any(|&index| self.contains_node(index))
    }

    pub fn get_canvas<'a>(&self, scene: &'a Scene) -> &'a Canvas {
        scene.offscreen.get(self.canvas_index).unwrap_or(&scene.frame)
    }

    fn get_canvas_mut<'a>(&self, scene: &'a mut Scene) -> &'a mut Canvas {
        scene.offscreen.get_mut(self.canvas_index).unwrap_or(&mut scene.frame)
    }

    /// Returns a scene whose frame has only these figures, unmasked, over `background`.
    pub fn isolate_nodes(&self, scene: &Scene, background: [u8; 4]) -> Scene {
        let mut isolated = scene.clone();
        if let Some(canvas) = isolated.offscreen.drain(self.canvas_index..).next() {
            isolated.frame = canvas;
        }
        (isolated.frame.background, isolated.frame.samples) = (background, Samples::One);
        for (index, node) in isolated.frame.nodes_mut().enumerate() {
            node.figure.take_if(|_| !self.contains_node(index));
        }
        isolated
    }

    pub fn remove_figures(&self, scene: &mut Scene) {
        for (index, node) in self.get_canvas_mut(scene).nodes_mut().enumerate() {
            node.figure.take_if(|_| self.contains_node(index));
        }
    }

    /// Applies `edit` to the material of each of these figures.
    pub fn edit_materials(
        &self,
        scene: &mut Scene,
        mut edit: impl FnMut(&mut Material) -> Result<()>,
    ) -> Result<()> {
        self.edit_looks(scene, |look| edit(&mut look.material))
    }

    /// Returns `scene` with these figures unblended, or none if none is blended at any of `times`.
    pub fn disable_blending(&self, scene: &Scene, times: &[f32]) -> Result<Option<Scene>> {
        let isolated = self.isolate_nodes(scene, [0; 4]);
        for &time in times {
            if isolated.draw_list(time)?.frame.draws.iter().any(|draw| draw.state.blend.is_some()) {
                let mut unblended = scene.clone();
                self.edit_looks(&mut unblended, |look| {
                    look.state.blend = Some(None);
                    Ok(())
                })?;
                return Ok(Some(unblended));
            }
        }
        Ok(None)
    }

    fn edit_looks(
        &self,
        scene: &mut Scene,
        mut edit: impl FnMut(&mut Look) -> Result<()>,
    ) -> Result<()> {
        // Holding the original keeps its address from being reused.
        let mut previous: Option<[Arc<Look>; 2]> = None;
        for (index, node) in self.get_canvas_mut(scene).nodes_mut().enumerate() {
            let Some(figure) = node.figure.as_mut().filter(|_| self.contains_node(index)) else {
                continue;
            };
            match &previous {
                Some([original, edited]) if Arc::ptr_eq(original, &figure.look) => {
                    figure.look = Arc::clone(edited);
                }
                _ => {
                    let original = Arc::clone(&figure.look);
                    edit(Arc::make_mut(&mut figure.look))?;
                    previous = Some([original, Arc::clone(&figure.look)]);
                }
            }
        }
        Ok(())
    }
}
