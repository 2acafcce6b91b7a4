//! Adds up what a file asks for, so that it is refused before copies fill the memory.

use super::value::Value;
use crate::raster::{DrawList, Mesh};
use crate::scene::{Node, limits};
use crate::{Result, memory};

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    nodes: usize,
    values: usize,
    triangles: usize,
}

fn add(total: &mut usize, more: usize, (limit, what): (usize, &str), at: Value) -> Result<()> {
    *total = total.saturating_add(more);
    if *total > limit {
        return Err(at.error(format!("the scene has over {limit} {what}")).into());
    }
    Ok(())
}

impl Tally {
    pub fn add_nodes(&mut self, count: usize, at: Value) -> Result<()> {
        add(&mut self.nodes, count, (limits::NODES, "nodes"), at)
    }

    pub fn add_values(&mut self, count: usize, at: Value) -> Result<()> {
        add(&mut self.values, count, (limits::VALUES, "values, counting each copy"), at)
    }

    pub fn add_mesh(&mut self, mesh: &Mesh, at: Value) -> Result<()> {
        add(&mut self.triangles, mesh.triangles().len(), (DrawList::MAX_TRIANGLES, "triangles"), at)
    }

    /// Fails unless there is memory for what has been added since `earlier`.
    pub fn claim_since(&self, earlier: &Self) -> Result<()> {
        let (nodes, values) = (self.nodes - earlier.nodes, self.values - earlier.values);
        memory::claim(2 * nodes * size_of::<Node>() + 32 * values, "the scene's nodes")
    }
}
