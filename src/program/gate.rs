//! Puts off the work on a fragment's colour until it is known that the fragment will show.
//!
//! Effects often discard much of their quad or leave it transparent. So whatever decides that is
//! moved first, and the rest goes under a guard. The statements are only reordered: no bit of a
//! visible fragment changes.

use super::ir::{Expression, Statement};
use super::{Builder, Op, Program, Type, Value};

/// A guard must be able to save this many cheap operations to pay for itself.
const LEAST_SAVING: usize = 6;

/// Past this many values waiting in registers, the batch falls out of the cache and nothing is saved.
const MOST_WAITING: usize = 10;

/// A copy of a fragment program that skips invisible fragments' colours. `always` are the outputs
/// that every fragment needs.
///
/// It has one more uniform, a boolean that says whether the draw's blend ignores a fragment whose
/// alpha is 0.
pub(super) fn gated(program: &Program, color: &[Value], always: &[Value]) -> Program {
    let mut builder = Builder::resume(program.clone());
    let (ignores_transparent, zero) = (builder.uniform("", Type::Bool, 1)[0], builder.float(0.0));
    let is_transparent = builder.apply(Op::LessEqual, &[color[3], zero]);
    let is_ignored = builder.apply(Op::And, &[ignores_transparent, is_transparent]);
    let shows = builder.apply(Op::Not, &[is_ignored]);
    let is_kept = program.discard.map(|discard| builder.apply(Op::Not, &[discard]));

    let mut gated = builder.finish(program.sources.clone());
    defer(&mut gated, shows, &[always, is_kept.as_slice()].concat(), color);
    if let Some(is_kept) = is_kept {
        defer(&mut gated, is_kept, always, color);
    }
    gated
}

/// What a statement writes and reads, with everything inside it.
#[derive(Default)]
struct Footprint {
    writes: Vec<Value>,
    reads: Vec<Value>,
    cost: usize,
    is_watched: bool,
}

impl Footprint {
    fn add(&mut self, program: &Program, statement: &Statement) {
        match statement {
            &Statement::Compute(value) => {
                let expression = &program.node(value).expression;
                self.writes.extend(expression.results(value));
                self.reads.extend(expression.operands());
                self.cost +=
                    if matches!(expression, Expression::Sample(_)) { LEAST_SAVING } else { 1 };
            }
            Statement::Guard(condition, body) => {
                self.reads.push(*condition);
                body.iter().for_each(|inner| self.add(program, inner));
            }
            Statement::Tap(_) => self.is_watched = true,
            Statement::Hoisted(_) | Statement::Name(_) => {}
            Statement::Loop(whole) => {
                self.writes.extend(whole.carried.iter().map(|variable| variable.value));
                self.reads.extend(
                    whole.carried.iter().flat_map(|variable| [variable.initial, variable.next]),
                );
                whole.body.iter().for_each(|inner| self.add(program, inner));
                self.cost += LEAST_SAVING;
            }
        }
    }
}

/// Guards by `condition` the statements that only `wanted` needs, if that is worth it.
fn defer(program: &mut Program, condition: Value, always: &[Value], wanted: &[Value]) {
    let marks = |values: &[Value]| {
        let mut marks = vec![false; program.nodes.len()];
        values.iter().for_each(|value| marks[value.index()] = true);
        marks
    };
    let (mut needed_early, mut needed_late) =
        (marks(&[always, &[condition]].concat()), marks(wanted));
    let (mut is_early, mut saving, mut waiting) = (vec![false; program.body.len()], 0, 0);
    for (statement, is_early) in program.body.iter().zip(&mut is_early).rev() {
        let mut footprint = Footprint::default();
        footprint.add(program, statement);
        if footprint.is_watched {
            // Whoever listens wants to see invisible fragments too.
            return;
        }
        let count =
            |needed: &[bool]| footprint.writes.iter().filter(|value| needed[value.index()]).count();
        *is_early = count(&needed_early) > 0;
        if *is_early {
            waiting += count(&needed_late);
            footprint.reads.iter().for_each(|value| needed_early[value.index()] = true);
        } else if count(&needed_late) > 0 {
            saving += footprint.cost;
            footprint.reads.iter().for_each(|value| needed_late[value.index()] = true);
        }
    }
    if saving < LEAST_SAVING || waiting > MOST_WAITING {
        return;
    }
    let mut late = Vec::new();
    for (statement, is_early) in std::mem::take(&mut program.body).into_iter().zip(is_early) {
        if is_early { &mut program.body } else { &mut late }.push(statement);
    }
    program.body.push(Statement::Guard(condition, late));
}
