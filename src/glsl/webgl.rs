//! The limits on loops and indices in appendix A of GLSL ES 1.00. Most drivers lift them, but every
//! browser holds WebGL 1 to them.

use super::operator::Binary;
use super::tree::{Effect, Expr, ExprKind, Loop, Role, Statement, Unit, VariableId};
use super::types::Type;
use super::{Result, Source, Stage, analyze};
use crate::diagnostic::{Diagnostic, SourceMap, Span};

const LOOP_FIX: &str =
    "write `for (int i = 0; i < MAX; i++)` with constants, and `break` to end early";
const INDEX_FIX: &str = "loop over all the elements, and take the one whose counter is the index";

/// What WebGL 1 refuses in a stage that compiles, each with its fix.
pub(crate) fn refusals(
    sources: &SourceMap,
    source: &Source,
    stage: Stage,
) -> Result<Vec<(Diagnostic, &'static str)>> {
    let unit = analyze(sources, source, stage)?;
    let mut walk = Walk { unit: &unit, counters: Vec::new(), found: Vec::new() };
    for body in unit.functions.iter().filter_map(|function| function.body.as_ref()) {
        walk.block(&body.statements);
    }
    let report = |(span, what, fix)| (sources.error(span, format!("WebGL 1 refuses {what}")), fix);
    Ok(walk.found.into_iter().map(report).collect())
}

struct Walk<'a> {
    unit: &'a Unit,
    /// Those of the loops round the statement.
    counters: Vec<VariableId>,
    found: Vec<(Span, &'static str, &'static str)>,
}

impl Walk<'_> {
    fn block(&mut self, statements: &[Statement]) {
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Declare(_, Some(value))
                | Statement::Expression(value)
                | Statement::Return(Some(value)) => self.expression(value),
                Statement::If { condition, then, otherwise } => {
                    self.expression(condition);
                    self.block(then);
                    self.block(otherwise);
                }
                Statement::Loop(whole) => {
                    if let Some(fault) = self.fault(whole, statements[..index].last()) {
                        self.found.push((whole.span, fault, LOOP_FIX));
                    }
                    let outer = self.counters.len();
                    self.counters.extend(whole.counters.clone().map(VariableId));
                    self.block(&whole.body);
                    self.counters.truncate(outer);
                }
                _ => {}
            }
        }
    }

    fn fault(&self, whole: &Loop, setup: Option<&Statement>) -> Option<&'static str> {
        let (counter, start) = match setup {
            Some(&Statement::Declare(id, Some(ref start)))
                if whole.counters == (id.0..id.0 + 1) =>
            {
                (id, start)
            }
            _ => return Some("any loop but a `for` that declares one counter"),
        };
        let is_by_constant = |[left, right]: &[Expr; 2]| {
            matches!(left.kind, ExprKind::Variable(id) if id == counter) && right.is_constant
        };
        let has_limit =
            matches!(&whole.condition.kind, ExprKind::Binary(_, pair) if is_by_constant(pair));
        let has_stride = matches!(
            whole.step.as_ref().map(|step| &step.kind),
            Some(ExprKind::Assign { operator: Some(Binary::Add | Binary::Subtract), operands, .. })
                if is_by_constant(operands)
        );
        let effects = self.unit.effects[whole.effects.clone()].iter();
        let writes = effects.filter(|effect| matches!(effect, Effect::Write(id) if *id == counter));
        let faults = [
            (!start.is_constant, "a loop that does not start at a constant"),
            (!has_limit, "a loop that does not compare its counter with a constant"),
            (!has_stride, "a loop that does not step by a constant"),
            (writes.count() > 1, "a loop whose body changes its counter"),
        ];
        faults.into_iter().find(|&(applies, _)| applies).map(|(_, fault)| fault)
    }

    fn expression(&mut self, value: &Expr) {
        if let ExprKind::Index(pair) = &value.kind {
            let root = pair[0].root_variable().map(|id| &self.unit.variable(id).role);
            let is_free = self.unit.dialect.stage == Stage::Vertex
                && root == Some(&Role::Uniform)
                && !matches!(value.ty, Type::Sampler(_));
            if !is_free && !self.is_countable(&pair[1]) {
                let fault = "an index that is not made of constants and loop counters";
                self.found.push((pair[1].span, fault, INDEX_FIX));
            }
        }
        value.kind.operands().iter().for_each(|operand| self.expression(operand));
    }

    fn is_countable(&self, index: &Expr) -> bool {
        match &index.kind {
            _ if index.is_constant => true,
            ExprKind::Variable(id) => self.counters.contains(id),
            ExprKind::Call(..) => false,
            other => other.operands().iter().all(|operand| self.is_countable(operand)),
        }
    }
}
