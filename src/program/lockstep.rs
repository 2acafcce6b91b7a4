//! Finds the values that change as a loop runs, but alike in every lane.
//!
//! A counter is the same in all the lanes that are still running, and so is whatever is computed from
//! it and from uniforms. The machine computes such a value for one group in place of the whole batch.

use super::Value;
use super::ir::{Expression, Statement};
use super::optimize::Optimized;

/// For each value, whether all lanes that have a use for it agree on it.
pub(super) fn in_lockstep(program: &Optimized) -> Vec<bool> {
    let mut readers = vec![Vec::new(); program.nodes.len()];
    for (source, variable) in Statement::loop_copies(&program.body) {
        readers[source.index()].push(variable);
    }
    let mut differing = Vec::new();
    for (value, node) in (0..).map(Value).zip(&program.nodes) {
        match node.expression {
            _ if node.is_uniform => {}
            Expression::Apply(..) | Expression::Pick(..) | Expression::Carried => {
                node.expression.operands().for_each(|operand| readers[operand.index()].push(value));
            }
            _ => differing.push(value),
        }
    }
    let mut agrees = vec![true; program.nodes.len()];
    while let Some(value) = differing.pop() {
        agrees[value.index()] = false;
        differing.append(&mut readers[value.index()]);
    }
    agrees
}
