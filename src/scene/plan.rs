//! Flattens a tree into batches in draw order. That is done once, and serves every frame.

use rayon::prelude::*;

use super::batch::{Batch, Clip};
use super::canvas::Member;
use super::pose::Skeleton;
use super::{Mask, Wind, geometry, stencil};
use crate::material::View;
use crate::raster::{Compare, Draw, Scissor, Stencil, StencilOp};
use crate::{Error, Result, memory};

/// Enough batches to be worth handing to another thread.
const BATCHES_PER_JOB: usize = 128;

#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    skeleton: Skeleton,
    /// The figures of scissor masks, each after those that it is under.
    scissors: Vec<Batch>,
    batches: Vec<Batch>,
}

/// What is left to do in the walk of the tree, which has its own stack so that depth is no danger.
enum Task {
    Enter(usize, Clip),
    Draw(usize, Clip),
    /// Clears the bit that a stencil mask has set, for the next mask to use.
    Unmask(usize, Clip),
}

/// Makes a figure do `operation` to one bit of the stencil buffer.
fn writing(bit: u8, operation: StencilOp, clip: Clip) -> Clip {
    let stencil =
        Stencil { reference: bit, write_mask: bit, on_pass: operation, ..Stencil::default() };
    Clip { stencil: Some(stencil), ..clip }
}

/// The next free bit of the stencil buffer, and the test that a mask on that bit adds to `clip`.
fn testing(mask: Mask, clip: Clip) -> Result<(u8, Clip)> {
    let (used, wanted) = clip.stencil.map_or((0, 0), |test| (test.read_mask, test.reference));
    // From the top down, which leaves the low bits to materials that use the stencil themselves.
    let bit = 0x80_u8.checked_shr(used.count_ones()).ok_or_else(|| {
        Error::Invalid(format!("stencil masks nest more than {} deep", Mask::MAX_DEPTH))
    })?;
    let test = Stencil {
        compare: Compare::Equal,
        reference: if mask == Mask::Inside { wanted | bit } else { wanted },
        read_mask: used | bit,
        ..Stencil::default()
    };
    Ok((bit, Clip { stencil: Some(test), ..clip }))
}

impl Plan {
    pub fn new(members: &[Member]) -> Result<Self> {
        let mut plan = Self { skeleton: Skeleton::new(members), ..Self::default() };
        plan.walk(members)?;
        let Self { skeleton, scissors, batches } = &mut plan;
        let bytes = scissors.iter().chain(&*batches).map(|batch| batch.bytes(members));
        memory::claim(bytes.fold(0, usize::saturating_add), "the scene's draw calls")?;
        for batch in scissors.iter_mut().chain(batches) {
            batch.settle(members, &skeleton.at_rest(), |node| skeleton.moves(node))?;
        }
        Ok(plan)
    }

    fn walk(&mut self, members: &[Member]) -> Result<()> {
        let order = |node: usize| members[node].node.order;
        let mut sorted: Vec<usize> = (0..members.len()).collect();
        sorted.sort_by_key(|&node| order(node));
        let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); members.len()]);
        for node in sorted {
            members[node].parent.map_or(&mut roots, |parent| &mut children[parent]).push(node);
        }

        let enter = |clip| move |&node: &usize| Task::Enter(node, clip);
        let mut tasks: Vec<Task> = roots.iter().rev().map(enter(Clip::default())).collect();
        while let Some(task) = tasks.pop() {
            let (node, clip) = match task {
                Task::Enter(node, clip) => (node, clip),
                Task::Unmask(..) if tasks.iter().all(|task| matches!(task, Task::Unmask(..))) => {
                    break;
                }
                Task::Draw(node, clip) | Task::Unmask(node, clip) => {
                    self.push(members, node, clip);
                    continue;
                }
            };
            let children = &children[node];
            match members[node].node.figure.as_ref().map(|figure| figure.mask) {
                None => tasks.extend(children.iter().rev().map(enter(clip))),
                Some(None) => {
                    let (behind, ahead) =
                        children.split_at(children.partition_point(|&child| order(child) < 0));
                    tasks.extend(ahead.iter().rev().map(enter(clip)));
                    tasks.push(Task::Draw(node, clip));
                    tasks.extend(behind.iter().rev().map(enter(clip)));
                }
                Some(Some(Mask::Scissor)) => {
                    let inner = Clip { scissor: Some(self.scissors.len()), ..clip };
                    self.scissors.push(Batch::new(node, clip));
                    tasks.extend(children.iter().rev().map(enter(inner)));
                }
                Some(Some(mask)) => {
                    let (bit, inner) = testing(mask, clip)?;
                    self.push(members, node, writing(bit, StencilOp::Replace, clip));
                    tasks.push(Task::Unmask(node, writing(bit, StencilOp::Zero, clip)));
                    tasks.extend(children.iter().rev().map(enter(inner)));
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, members: &[Member], node: usize, clip: Clip) {
        if !self.batches.last_mut().is_some_and(|last| last.join(members, node, clip)) {
            self.batches.push(Batch::new(node, clip));
        }
    }

    pub fn draws(&self, members: &[Member], wind: &Wind, view: &View) -> Result<Vec<Draw>> {
        let poses = self.skeleton.at(members, wind, view.time);
        let mut scissors: Vec<Scissor> = Vec::new();
        for batch in &self.scissors {
            let outer = batch.clip.scissor.map(|index| scissors[index]);
            scissors.push(match batch.placed(members, &poses, view.time)? {
                Some((mesh, world)) => geometry::scissor(&mesh, world, view, outer),
                None => Scissor { x: 0, y: 0, width: 0, height: 0 },
            });
        }
        let batches = self.batches.par_iter().with_min_len(BATCHES_PER_JOB);
        let results: Vec<_> =
            batches.map(|batch| batch.draws(members, &poses, view, &scissors)).collect();
        let mut draws = Vec::with_capacity(results.len());
        let mut is_masked = Vec::with_capacity(results.len());
        for (result, batch) in results.into_iter().zip(&self.batches) {
            draws.extend(result?);
            is_masked.resize(draws.len(), batch.clip.stencil.is_some());
        }
        stencil::reserve_mask_bits(&mut draws, &is_masked);
        Ok(draws)
    }
}
