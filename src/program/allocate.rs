//! Gives each value a register, reusing them so that a batch stays in the first-level cache.

use std::collections::HashSet;

use super::ir::{Expression, Loop, Statement};
use super::lockstep::in_lockstep;
use super::optimize::Optimized;
use super::tape::{Input, Instruction, Looping, Sampling};
use super::{BATCH, Detail, Op, Slot, Tape, Value};
use crate::math::lanes::GROUP;

/// A register has a spare group, so that a vector can start at any lane of the batch.
const GROUPS_PER_REGISTER: usize = BATCH / GROUP + 1;

/// When each value is written and last read, on a clock that ticks once for each statement and once
/// more at the end of a loop.
struct Lifetimes<'a> {
    program: &'a Optimized,
    in_lockstep: &'a [bool],
    now: usize,
    born: Vec<usize>,
    last_read: Vec<usize>,
    /// For each open loop: its start, and the older values that it reads and so must keep.
    loops: Vec<(usize, Vec<Value>)>,
    /// The loop variable whose register a value is computed straight into.
    updates: Vec<Option<Value>>,
}

impl Lifetimes<'_> {
    fn read(&mut self, value: Value) {
        self.last_read[value.index()] = self.now;
        let born = self.born[value.index()];
        if let Some((_, kept)) = self.loops.iter_mut().find(|(start, _)| born < *start) {
            kept.push(value);
        }
    }

    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.now += 1;
            match statement {
                Statement::Compute(value) => {
                    self.program
                        .expression(*value)
                        .operands()
                        .for_each(|operand| self.read(operand));
                    self.program
                        .results(*value)
                        .for_each(|result| self.born[result.index()] = self.now);
                }
                Statement::Guard(condition, body) => {
                    self.read(*condition);
                    self.block(body);
                }
                Statement::Loop(whole) => self.repeat(whole),
                Statement::Tap(tap) => tap.values.iter().for_each(|&value| self.read(value)),
                Statement::Hoisted(_) | Statement::Name(_) => {}
            }
        }
    }

    fn repeat(&mut self, Loop { carried, body, .. }: &Loop) {
        for variable in carried {
            self.read(variable.initial);
            self.born[variable.value.index()] = self.now;
        }
        self.loops.push((self.now, Vec::new()));
        self.block(body);
        self.now += 1;
        let always_computed: HashSet<_> = (body.iter())
            .filter_map(|own| if let Statement::Compute(value) = own { Some(*value) } else { None })
            .collect();
        for variable in carried {
            let next = variable.next.index();
            if self.last_read[variable.value.index()] <= self.born[next]
                && self.in_lockstep[next] == self.in_lockstep[variable.value.index()]
                && always_computed.contains(&variable.next)
            {
                self.updates[next].get_or_insert(variable.value);
            }
        }
        carried.iter().for_each(|variable| self.read(variable.next));
        let kept = self.loops.pop().map(|(_, kept)| kept).unwrap_or_default();
        for value in kept.into_iter().chain(carried.iter().map(|variable| variable.value)) {
            self.last_read[value.index()] = self.now;
        }
    }
}

impl Optimized {
    fn expression(&self, value: Value) -> &Expression {
        &self.nodes[value.index()].expression
    }

    fn results(&self, value: Value) -> impl Iterator<Item = Value> + use<> {
        self.expression(value).results(value)
    }
}

struct Allocator<'a> {
    program: &'a Optimized,
    in_lockstep: &'a [bool],
    tape: Tape,
    now: usize,
    slots: Vec<Slot>,
    last_read: Vec<usize>,
    updates: Vec<Option<Value>>,
    /// The registers that come free at each tick.
    releases: Vec<Vec<Slot>>,
    /// Those with a word for each lane of the batch, and those of one group.
    free: [Vec<Slot>; 2],
}

pub(super) fn allocate(program: &Optimized, outputs: &[Value]) -> Tape {
    let count = program.nodes.len();
    let (born, last_read, updates) = (vec![0; count], vec![0; count], vec![None; count]);
    let in_lockstep = &in_lockstep(program);
    let mut lifetimes =
        Lifetimes { program, in_lockstep, now: 0, born, last_read, loops: Vec::new(), updates };
    lifetimes.block(&program.body);
    lifetimes.now += 1;
    outputs.iter().for_each(|&output| lifetimes.read(output));

    let mut allocator = Allocator {
        program,
        in_lockstep,
        tape: Tape::default(),
        now: 0,
        slots: vec![Slot::default(); count],
        last_read: lifetimes.last_read,
        updates: lifetimes.updates,
        releases: vec![Vec::new(); lifetimes.now + 1],
        free: Default::default(),
    };
    allocator.place_uniforms();
    allocator.place_inputs();
    let body = allocator.block(&program.body).into();
    let outputs = outputs.iter().map(|output| allocator.slots[output.index()]).collect();
    Tape { body, outputs, ..allocator.tape }
}

fn copy(source: Slot, target: Slot) -> Instruction {
    Instruction::Apply { op: Op::Copy, slots: [target, source, source, source] }
}

impl Allocator<'_> {
    fn live_values(&self) -> Vec<Value> {
        (0..self.slots.len() as u32)
            .map(Value)
            .filter(|&value| self.program.is_live(value))
            .collect()
    }

    fn place_uniforms(&mut self) {
        let mut entries = vec![Value(0); self.slots.len()];
        for value in self.live_values() {
            let node = &self.program.nodes[value.index()];
            if !node.is_uniform {
                continue;
            }
            let entry = |operand: Value| entries[operand.index()];
            let expression = match &node.expression {
                Expression::Apply(op, operands) => Expression::Apply(*op, operands.map(entry)),
                Expression::Pick(index, items) => {
                    Expression::Pick(entry(*index), items.iter().copied().map(entry).collect())
                }
                leaf => leaf.clone(),
            };
            entries[value.index()] = Value(self.tape.prologue.len() as u32);
            if self.last_read[value.index()] > 0 {
                self.slots[value.index()] = Slot { start: self.tape.groups as u32, group_mask: 0 };
                self.tape.broadcasts.push(self.tape.prologue.len());
                self.tape.groups += 1;
            }
            self.tape.prologue.push((expression, node.scalar));
        }
    }

    fn place_inputs(&mut self) {
        for value in self.live_values() {
            if let Expression::Input { variable, component } = *self.program.expression(value)
                && self.last_read[value.index()] > 0
            {
                let slot = self.place(value);
                self.tape.inputs.push(Input { variable, component, slot });
            }
        }
    }

    fn register(&mut self, is_one_group: bool) -> Slot {
        self.free[usize::from(is_one_group)].pop().unwrap_or_else(|| {
            let (groups, group_mask) =
                if is_one_group { (1, 0) } else { (GROUPS_PER_REGISTER, u32::MAX) };
            let start = self.tape.groups as u32;
            self.tape.groups += groups;
            Slot { start, group_mask }
        })
    }

    fn place(&mut self, value: Value) -> Slot {
        let slot = match self.updates[value.index()] {
            Some(variable) => self.slots[variable.index()],
            None => {
                let slot = self.register(self.in_lockstep[value.index()]);
                self.releases[self.last_read[value.index()].max(self.now + 1)].push(slot);
                slot
            }
        };
        self.slots[value.index()] = slot;
        slot
    }

    fn release(&mut self) {
        for slot in self.releases[self.now].drain(..) {
            self.free[usize::from(slot.group_mask == 0)].push(slot);
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Vec<Instruction> {
        let mut code = Vec::with_capacity(statements.len());
        for statement in statements {
            self.now += 1;
            match statement {
                Statement::Compute(value) => {
                    // An instruction reads a lane before it writes it, so it may reuse its operands.
                    self.release();
                    code.push(self.compute(*value));
                }
                Statement::Guard(condition, body) => {
                    self.release();
                    let condition = self.slots[condition.index()];
                    code.push(Instruction::Guard { condition, body: self.block(body).into() });
                }
                Statement::Loop(whole) => self.repeat(whole, &mut code),
                Statement::Tap(tap) => {
                    let slots = tap.values.iter().map(|value| self.slots[value.index()]).collect();
                    code.push(Instruction::Tap(Box::new(tap.clone()), slots));
                    self.release();
                }
                Statement::Hoisted(_) | Statement::Name(_) => self.release(),
            }
        }
        code
    }

    fn repeat(&mut self, whole: &Loop, code: &mut Vec<Instruction>) {
        let mut carried = Vec::new();
        for variable in &whole.carried {
            let slot = self.place(variable.value);
            code.push(copy(self.slots[variable.initial.index()], slot));
            carried.push((slot, self.program.nodes[variable.value.index()].scalar));
        }
        self.release();
        let mut body = self.block(&whole.body);
        self.now += 1;
        for (variable, &(slot, _)) in whole.carried.iter().zip(&carried) {
            let next = self.slots[variable.next.index()];
            body.extend((next != slot).then(|| copy(next, slot)));
        }
        self.release();
        self.tape.has_loops = true;
        code.push(Instruction::Loop(Box::new(Looping {
            carried,
            operations: body.iter().map(Instruction::operations).sum(),
            body: body.into(),
            span: whole.span,
        })));
    }

    fn compute(&mut self, value: Value) -> Instruction {
        let program = self.program;
        // Red has no read of its own when it is live only as the parent of another channel.
        let is_sample = matches!(program.expression(value), Expression::Sample(_));
        let mut targets = [None; 4];
        for (target, result) in targets.iter_mut().zip(program.results(value)) {
            *target =
                (!is_sample || self.last_read[result.index()] > 0).then(|| self.place(result));
        }
        let slot = |operand: Value| self.slots[operand.index()];
        let target = slot(value);
        match program.expression(value) {
            Expression::Apply(op, operands) => {
                let [a, b, c] = operands.map(slot);
                Instruction::Apply { op: *op, slots: [target, a, b, c] }
            }
            Expression::Derivative(axis, source) => {
                self.tape.has_derivatives = true;
                Instruction::Derivative { axis: *axis, target, source: slot(*source) }
            }
            Expression::Sample(sample) => {
                let (texture, uv, detail) =
                    (sample.texture, sample.uv.map(slot), sample.detail.map(slot));
                if matches!(detail, Detail::Implicit(_))
                    && !self.tape.implicit_textures.contains(&texture)
                {
                    self.tape.implicit_textures.push(texture);
                }
                let (wanted, targets) = (
                    targets.map(|target| target.is_some()),
                    targets.map(Option::unwrap_or_default),
                );
                Instruction::Sample(Box::new(Sampling {
                    texture,
                    uv,
                    detail,
                    options: sample.options,
                    wanted,
                    targets,
                }))
            }
            Expression::Pick(index, items) => {
                let (scalar, items) =
                    (program.nodes[value.index()].scalar, items.iter().copied().map(slot));
                Instruction::Pick { scalar, target, index: slot(*index), items: items.collect() }
            }
            other => unreachable!("{other:?} has no statement"),
        }
    }
}
