//! Checks statements. Blocks dissolve here, as scopes mean nothing once names are resolved.

use std::collections::HashMap;

use super::Checker;
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::syntax::ast::{self, Condition, StatementKind};
use crate::glsl::tree::{Case, Effect, Expr, Loop, Statement};
use crate::glsl::types::{Scalar, Type};
use crate::glsl::version::Stage;

impl<'a> Checker<'a> {
    pub(super) fn statements(&mut self, written: &[ast::Statement<'a>]) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        for statement in written {
            self.statement(statement, &mut statements)?;
        }
        Ok(statements)
    }

    fn statement(&mut self, written: &ast::Statement<'a>, out: &mut Vec<Statement>) -> Result<()> {
        match &written.kind {
            StatementKind::Declaration(declaration) => out.extend(self.declaration(declaration)?),
            StatementKind::Expression(value) => {
                out.push(Statement::Expression(self.expression(value)?))
            }
            StatementKind::Block(inner) => out.extend(self.block(inner)?),
            StatementKind::If(condition, then, otherwise) => out.push(Statement::If {
                condition: self.condition(condition)?,
                then: self.block(std::slice::from_ref(then))?,
                otherwise: self.block(otherwise.as_deref().map_or(&[], std::slice::from_ref))?,
            }),
            StatementKind::Loop(parts) => {
                self.scoped(|checker| checker.repeat(parts, written.span, out))?
            }
            StatementKind::Switch(selector, body) => {
                out.push(self.scoped(|checker| checker.switch(selector, body))?);
            }
            StatementKind::Return(value) => out.push(self.give_back(value.as_ref(), written.span)?),
            other => out.push(self.jump(other, written.span)?),
        }
        Ok(())
    }

    fn block(&mut self, written: &[ast::Statement<'a>]) -> Result<Vec<Statement>> {
        self.scoped(|checker| checker.statements(written))
    }

    pub(super) fn condition(&mut self, written: &ast::Expr<'a>) -> Result<Expr> {
        let condition = self.expression(written)?;
        self.expect_type(&condition, &Type::BOOL)?;
        Ok(condition)
    }

    fn jump(&mut self, written: &StatementKind, span: Span) -> Result<Statement> {
        let within = &mut self.within;
        let misplaced = match written {
            StatementKind::Break if within.loops + within.switches > 0 => {
                within.breaks += 1;
                return Ok(Statement::Break);
            }
            StatementKind::Break => "`break` must be inside a loop or a `switch`",
            StatementKind::Continue if within.loops > 0 => return Ok(Statement::Continue),
            StatementKind::Continue => "`continue` must be inside a loop",
            StatementKind::Discard if self.unit.dialect.stage == Stage::Fragment => {
                self.unit.effects.push(Effect::Discard);
                return Ok(Statement::Discard);
            }
            StatementKind::Discard => "only a fragment shader can `discard`",
            _ => "a label must be directly inside a `switch`",
        };
        Err(self.error(span, misplaced))
    }

    fn give_back(&mut self, value: Option<&ast::Expr<'a>>, span: Span) -> Result<Statement> {
        let function = self.within.function.expect("statements are inside functions");
        let wanted = self.unit.function(function).result.clone();
        let value = value.map(|value| self.expression(value)).transpose()?;
        match (&value, &wanted) {
            (None, Type::Void) => {}
            (None, _) => return Err(self.error(span, format!("this must return a `{wanted}`"))),
            (Some(value), Type::Void) => {
                return Err(self.error(value.span, "a `void` function cannot return a value"));
            }
            (Some(value), _) => self.expect_type(value, &wanted)?,
        }
        self.within.returns += 1;
        self.unit.effects.push(Effect::Return);
        Ok(Statement::Return(value))
    }

    fn repeat(
        &mut self,
        parts: &ast::Loop<'a>,
        span: Span,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let first_counter = self.unit.variables.len();
        if let Some(setup) = &parts.setup {
            self.statement(setup, out)?;
        }
        let first_effect = self.unit.effects.len();
        let condition = match &parts.condition {
            None => Expr::literal(Scalar::Bool, u32::MAX, span),
            Some(Condition::Expression(condition)) => self.condition(condition)?,
            Some(Condition::Declaration(variable)) => self.declared_condition(variable, out)?,
        };
        let step = parts.step.as_ref().map(|step| self.expression(step)).transpose()?;
        let first_local = self.unit.variables.len();
        let (outer_breaks, earlier_returns) =
            (std::mem::take(&mut self.within.breaks), self.within.returns);
        self.within.loops += 1;
        let body = match &parts.body.kind {
            // The braces of a `for` or a `while` open no scope beyond the loop's own.
            StatementKind::Block(inner) if parts.tests_first => self.statements(inner)?,
            _ => self.block(std::slice::from_ref(&parts.body))?,
        };
        self.within.loops -= 1;
        let breaks = std::mem::replace(&mut self.within.breaks, outer_breaks);
        out.push(Statement::Loop(Box::new(Loop {
            span,
            condition,
            tests_first: parts.tests_first,
            body,
            step,
            can_exit_early: breaks > 0 || self.within.returns > earlier_returns,
            counters: first_counter..first_local,
            locals: first_local..self.unit.variables.len(),
            effects: first_effect..self.unit.effects.len(),
        })));
        Ok(())
    }

    /// Turns `while (bool more = f())` into `bool more; while (more = f())`.
    fn declared_condition(
        &mut self,
        written: &ast::Variables<'a>,
        out: &mut Vec<Statement>,
    ) -> Result<Expr> {
        let Some(Statement::Declare(id, Some(value))) = self.variables(written)?.pop() else {
            unreachable!("the parser gives a condition one variable, with an initialiser");
        };
        self.expect_type(&value, &Type::BOOL)?;
        out.push(Statement::Declare(id, None));
        let (span, target) = (value.span, self.read(id, value.span));
        self.assignment(None, [target, value], false, span)
    }

    fn switch(
        &mut self,
        selector: &ast::Expr<'a>,
        body: &[ast::Statement<'a>],
    ) -> Result<Statement> {
        let selector = self.expression(selector)?;
        self.require_integer(&selector, "the value of a `switch`")?;
        let (mut cases, mut labels) = (Vec::<Case>::new(), HashMap::new());
        let outer_breaks = self.within.breaks;
        self.within.switches += 1;
        for written in body {
            if let StatementKind::Label(value) = &written.kind {
                let label =
                    value.as_ref().map(|value| self.label(value, &selector.ty)).transpose()?;
                if let Some(earlier) = labels.insert(label, written.span) {
                    let error = self.error(written.span, "this label is repeated");
                    return Err(error.also(self.sources, earlier, "first used here"));
                }
                cases.push(Case { label, statements: Vec::new() });
            } else if let Some(case) = cases.last_mut() {
                self.statement(written, &mut case.statements)?;
            } else {
                return Err(self.error(written.span, "a `switch` must start with a label"));
            }
        }
        self.within.switches -= 1;
        self.within.breaks = outer_breaks;
        if let Some(ast::Statement { kind: StatementKind::Label(_), span }) = body.last() {
            return Err(self.error(*span, "the last label needs a statement, such as `break;`"));
        }
        Ok(Statement::Switch(selector, cases))
    }

    fn label(&mut self, written: &ast::Expr<'a>, ty: &Type) -> Result<u32> {
        let value = self.expression(written)?;
        self.expect_type(&value, ty)?;
        Ok(self.constant(&value, "a `case` label")?[0])
    }
}
