//! Lowers statements other than loops.

use super::branches::{Branch, Slot};
use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::tree::{Case, Expr, Role, Statement, VariableId};
use crate::program::Op;

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement]) -> Result<()> {
        let mut open = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let branches = open.len();
            if !self.narrow(&mut open) {
                break;
            }
            // Knowing that every lane left behind has returned saves completing their result.
            if let Some(Branch { skipped, .. }) = open.get_mut(branches)
                && index > 0
                && !skipped.contains_key(&Slot::Broke)
                && !skipped.contains_key(&Slot::Continued)
            {
                skipped.insert(Slot::Returned, [self.builder.bool(true)].into());
            }
            self.nested(|lowering| lowering.statement(statement))?;
        }
        self.widen(open)
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        match statement {
            Statement::Declare(id, initializer) => self.declare(*id, initializer.as_ref())?,
            Statement::Expression(value) => drop(self.expression(value)?),
            Statement::If { condition, then, otherwise } => {
                let side = |statements| {
                    move |lowering: &mut Self| {
                        lowering.block(statements).map(|()| Values::default())
                    }
                };
                let condition = self.expression(condition)?[0];
                self.either(condition, side(then), side(otherwise))?;
            }
            Statement::Loop(whole) => self.repeat(whole)?,
            Statement::Switch(selector, cases) => self.switch(selector, cases)?,
            Statement::Break => self.jump(Slot::Broke),
            Statement::Continue => self.jump(Slot::Continued),
            // The lane runs on, as its neighbours may need it for their derivatives.
            Statement::Discard => self.raise(Slot::Discarded),
            Statement::Return(value) => {
                if let Some(value) = value {
                    let result = self.expression(value)?;
                    let result = self.narrow_values(result, value.precision, self.result_precision);
                    self.state.insert(Slot::Result, result);
                }
                self.jump(Slot::Returned);
            }
        }
        Ok(())
    }

    fn jump(&mut self, reason: Slot) {
        self.raise(reason);
        self.take_flag(Slot::Live);
    }

    fn declare(&mut self, id: VariableId, initializer: Option<&'a Expr>) -> Result<()> {
        let variable = self.unit.variable(id);
        let values = initializer.map(|value| self.expression(value)).transpose()?;
        self.set_origin(variable.span, variable.precision);
        let precision = initializer.and_then(|value| value.precision);
        let values = values.map(|values| self.narrow_values(values, precision, variable.precision));
        match (values, &variable.role) {
            (Some(values), Role::Constant(_)) => drop(self.fixed.insert(id, values)),
            (Some(values), _) => {
                self.name(id, &values);
                self.state.insert(Slot::Variable(id), values);
            }
            (None, _) => {
                let unset = self.emit_initial_value(&variable.ty);
                self.state.insert(Slot::Variable(id), unset);
            }
        }
        Ok(())
    }

    /// Each case brings its lanes to life; those that fall through are alive already.
    fn switch(&mut self, selector: &'a Expr, cases: &'a [Case]) -> Result<()> {
        let (scalar, selector) = (selector.ty.scalar(), self.expression(selector)?[0]);
        let mut unmatched = self.builder.bool(true);
        let mut matches = Vec::new();
        for case in cases {
            matches.push(case.label.zip(scalar).map(|(bits, scalar)| {
                let label = self.builder.constant(scalar, bits);
                let is_match = self.apply(Op::IntEqual, [selector, label]);
                let is_other = self.apply(Op::Not, [is_match]);
                unmatched = self.apply(Op::And, [unmatched, is_other]);
                is_match
            }));
            // A later case can see these variables without having run their declarations.
            for statement in &case.statements {
                if let Statement::Declare(id, _) = statement {
                    self.declare(*id, None)?;
                }
            }
        }
        let outer = self.suspend([Slot::Broke, Slot::Continued, Slot::Returned]);
        self.take_flag(Slot::Live);
        for (case, is_match) in cases.iter().zip(&matches) {
            self.raise_where(Slot::Live, is_match.unwrap_or(unmatched));
            self.block(&case.statements)?;
        }
        let broke = self.take_flag(Slot::Broke);
        self.raise_where(Slot::Live, broke);
        if matches.iter().all(Option::is_some) {
            self.raise_where(Slot::Live, unmatched);
        }
        // Said plainly where it is so, this spares the code that follows a branch.
        if !self.state.contains_key(&Slot::Continued) && !self.state.contains_key(&Slot::Returned) {
            self.raise(Slot::Live);
        }
        self.resume(outer);
        Ok(())
    }
}
