//! The runnable form of a program: a per-draw prologue, and instructions on registers.

use std::collections::BTreeSet;

use super::ir::Expression;
use super::tap::Tap;
use super::{Axis, Detail, Op, Program, Type, Value, allocate, optimize};
use crate::diagnostic::{SourceMap, Span};
use crate::texture::{Channels, SampleOptions};

/// Where a value lives in the machine, counted in groups of lanes. A uniform fills one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(super) start: u32,
    /// All ones, or 0 for a value that every lane shares, whose single group serves the whole batch.
    pub(super) group_mask: u32,
}

#[derive(Debug)]
pub(super) enum Instruction {
    /// The target, and then the operands.
    Apply {
        op: Op,
        slots: [Slot; 4],
    },
    Derivative {
        axis: Axis,
        target: Slot,
        source: Slot,
    },
    Sample(Box<Sampling>),
    Pick {
        scalar: Type,
        target: Slot,
        index: Slot,
        items: Box<[Slot]>,
    },
    Guard {
        condition: Slot,
        body: Box<[Instruction]>,
    },
    Loop(Box<Looping>),
    Tap(Box<Tap>, Box<[Slot]>),
}

impl Instruction {
    /// About how many additions it costs at most, leaving out the passes of loops.
    pub fn operations(&self) -> usize {
        use Op::{IntDiv, IntRem, UintDiv, UintRem};
        match self {
            Self::Apply { op, .. } if op.is_transcendental() => 8,
            Self::Apply { op: IntDiv | IntRem | UintDiv | UintRem, .. } => 8,
            Self::Sample(_) => 16,
            Self::Guard { body, .. } => 1 + body.iter().map(Self::operations).sum::<usize>(),
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sampling {
    pub texture: usize,
    pub uv: [Slot; 2],
    pub detail: Detail<Slot>,
    pub options: SampleOptions,
    pub wanted: Channels,
    /// Meaningless for a channel that is not wanted.
    pub targets: [Slot; 4],
}

#[derive(Debug)]
pub(super) struct Looping {
    /// The first says which lanes are running.
    pub carried: Vec<(Slot, Type)>,
    pub body: Box<[Instruction]>,
    /// The [operations](Instruction::operations) of one pass.
    pub operations: usize,
    pub span: Option<Span>,
}

/// A component of an input that the program reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    /// Its place in [`Program::inputs`].
    pub variable: usize,
    pub component: usize,
    pub slot: Slot,
}

/// A program compiled to compute chosen values.
#[derive(Debug, Default)]
pub(crate) struct Tape {
    /// The uniform values in order; each [`Value`] in an expression indexes this list.
    pub(super) prologue: Vec<(Expression, Type)>,
    /// The entries of the prologue that the body reads. The n-th goes in group n.
    pub(super) broadcasts: Vec<usize>,
    pub(super) body: Box<[Instruction]>,
    /// The machine's memory, in groups.
    pub(super) groups: usize,
    pub(super) sources: SourceMap,
    pub inputs: Vec<Input>,
    /// Where each value asked for is left.
    pub outputs: Vec<Slot>,
    pub(super) has_derivatives: bool,
    pub(super) has_loops: bool,
    /// The textures whose level of detail comes from neighbouring pixels.
    pub(super) implicit_textures: Vec<usize>,
}

impl Tape {
    pub fn compile(program: &Program, outputs: &[Value]) -> Self {
        let tape = allocate::allocate(&optimize::optimize(program, outputs), outputs);
        Self { sources: program.sources.clone(), ..tape }
    }

    /// The size of its registers, for exact values.
    pub fn bytes(&self) -> usize {
        self.groups * size_of::<crate::math::lanes::Group>()
    }

    /// The names of the uniforms of its `program` that a result depends on.
    pub(super) fn uniforms_read(&self, program: &Program) -> BTreeSet<String> {
        let read = self.prologue.iter().filter_map(|(expression, _)| match expression {
            Expression::Uniform { variable, .. } => program.uniforms.get(*variable),
            _ => None,
        });
        let names: BTreeSet<_> = read.map(|uniform| &uniform.name).collect();
        names.into_iter().cloned().collect()
    }
}
