//! Drops what the outputs do not need, and joins neighbouring operations. Never changes a bit.

use super::ir::{Carried, Expression, Loop, Node, Statement};
use super::{Op, Program, Value};

/// A guard costs about as much as this many cheap operations, so a smaller body just runs.
const CHEAPEST_GUARDED: usize = 3;

/// The part of a program that some values depend on.
pub(super) struct Optimized {
    pub nodes: Vec<Node>,
    pub body: Vec<Statement>,
    /// How many times each value is read. Those never read are dead.
    pub uses: Vec<u32>,
}

pub(super) fn optimize(program: &Program, roots: &[Value]) -> Optimized {
    let uses = count_uses(program, roots);
    let mut optimized = Optimized { nodes: program.nodes.clone(), body: Vec::new(), uses };
    let mut blocks = vec![None; program.nodes.len()];
    optimized.body = optimized.block(&program.body, &mut blocks);
    optimized
}

/// Notes what each value needs beyond its operands: the condition of the guard or loop that it is
/// in, and a loop variable's first and next values. Adds what taps read to `roots`.
fn note_control(
    block: &[Statement],
    condition: Option<Value>,
    needs: &mut [[Option<Value>; 4]],
    roots: &mut Vec<Value>,
) {
    for statement in block {
        match statement {
            Statement::Compute(value) => needs[value.index()][0] = condition,
            Statement::Guard(inner, body) => note_control(body, Some(*inner), needs, roots),
            Statement::Tap(tap) => roots.extend(&tap.values),
            Statement::Hoisted(_) | Statement::Name(_) => {}
            Statement::Loop(Loop { carried, body, .. }) => {
                let running = Some(carried[0].value);
                for &Carried { value, initial, next } in carried {
                    needs[value.index()] = [condition, running, Some(initial), Some(next)];
                }
                note_control(body, running, needs, roots);
            }
        }
    }
}

pub(super) fn count_uses(program: &Program, roots: &[Value]) -> Vec<u32> {
    let mut needs = vec![[None; 4]; program.nodes.len()];
    let mut uses = vec![0; program.nodes.len()];
    let mut pending = roots.to_vec();
    note_control(&program.body, None, &mut needs, &mut pending);
    while let Some(value) = pending.pop() {
        uses[value.index()] += 1;
        if uses[value.index()] == 1 {
            pending.extend(program.node(value).expression.operands());
            pending.extend(needs[value.index()].into_iter().flatten());
        }
    }
    uses
}

/// The single operation that does `inner` and then `outer`, whose operand `side` is the inner result.
fn fused(inner: Op, outer: Op, side: usize) -> Option<Op> {
    Some(match (inner, outer, side) {
        (Op::Mul, Op::Add, _) => Op::MulAdd,
        (Op::Mul, Op::Sub, 0) => Op::MulSub,
        (Op::Mul, Op::Sub, _) => Op::MulSubFrom,
        (Op::Mul, Op::Mul, _) => Op::MulMul,
        (Op::Add, Op::Mul, _) => Op::AddMul,
        (Op::Sub, Op::Mul, _) => Op::SubMul,
        (Op::Add, Op::Add, _) => Op::AddAdd,
        (Op::Square, Op::Add, _) => Op::SquareAdd,
        (Op::Sub, Op::Abs, _) => Op::SubAbs,
        _ => return None,
    })
}

impl Optimized {
    pub fn is_live(&self, value: Value) -> bool {
        self.uses[value.index()] > 0
    }

    /// `homes` says which block computes each value; a block is known by its first value.
    fn block(&mut self, statements: &[Statement], homes: &mut [Option<Value>]) -> Vec<Statement> {
        let (mut kept, mut home) = (Vec::new(), None);
        for statement in statements {
            match statement {
                Statement::Compute(value) if self.is_live(*value) => {
                    homes[value.index()] = Some(*home.get_or_insert(*value));
                    self.fuse(*value, |operand| homes[operand.index()] == home);
                    kept.push(Statement::Compute(*value));
                }
                Statement::Guard(condition, body) => {
                    let body = self.block(body, homes);
                    let is_cheap = body.len() <= CHEAPEST_GUARDED
                        && body.iter().all(|inner| self.is_cheap_operation(inner));
                    if is_cheap || !self.is_live(*condition) {
                        kept.extend(body);
                    } else {
                        kept.push(Statement::Guard(*condition, body));
                    }
                }
                Statement::Loop(whole) if self.is_live(whole.carried[0].value) => {
                    let live = |variable: &Carried| self.is_live(variable.value);
                    let carried = whole.carried.iter().copied().filter(live).collect();
                    let body = self.block(&whole.body, homes);
                    kept.push(Statement::Loop(Loop { carried, body, span: whole.span }));
                }
                Statement::Tap(_) => kept.push(statement.clone()),
                _ => {}
            }
        }
        kept.retain(
            |statement| !matches!(statement, Statement::Compute(value) if !self.is_live(*value)),
        );
        kept
    }

    fn is_cheap_operation(&self, statement: &Statement) -> bool {
        let Statement::Compute(value) = statement else { return false };
        matches!(self.nodes[value.index()].expression, Expression::Apply(op, _)
            if !op.is_transcendental())
    }

    /// Absorbs into `value` an operand from the same block that nothing else reads.
    fn fuse(&mut self, value: Value, is_neighbour: impl Fn(Value) -> bool) {
        let Expression::Apply(outer, operands) = self.nodes[value.index()].expression else {
            return;
        };
        for side in 0..outer.arity().min(2) {
            let (absorbed, other) = (operands[side], operands[1 - side]);
            if let Expression::Apply(inner, [a, b, _]) = self.nodes[absorbed.index()].expression
                && let Some(both) = fused(inner, outer, side)
                && self.uses[absorbed.index()] == 1
                && is_neighbour(absorbed)
            {
                let operands = if inner.arity() == 1 { [a, other, a] } else { [a, b, other] };
                self.nodes[value.index()].expression = Expression::Apply(both, operands);
                self.uses[absorbed.index()] = 0;
                return;
            }
        }
    }
}
