//! Parses the statements of a function's body.

use super::Parser;
use super::ast::{Condition, Expr, Loop, Statement, StatementKind, Variables};
use crate::glsl::Result;
use crate::glsl::version::Version;

impl<'a> Parser<'_, 'a> {
    pub(super) fn braced_statements(&mut self) -> Result<Vec<Statement<'a>>> {
        self.cursor.expect("{")?;
        let open = self.cursor.previous;
        let mut statements = Vec::new();
        while !self.cursor.eat("}") {
            if self.cursor.rest().is_empty() {
                return Err(self.cursor.sources.error(open, "this `{` is never closed"));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        let first = self.cursor.peek();
        let has_switch = self.version == Version::Es300;
        let kind = self.nested(match first.text {
            "{" => |parser: &mut Self| parser.braced_statements().map(StatementKind::Block),
            "if" => Self::if_statement,
            "for" => Self::for_loop,
            "while" => Self::while_loop,
            "do" => Self::do_loop,
            "switch" if has_switch => Self::switch,
            "case" | "default" if has_switch => Self::label,
            "break" | "continue" | "discard" | "return" => Self::jump,
            _ => Self::simple_statement,
        })?;
        Ok(Statement { kind, span: first.span })
    }

    /// A declaration, an expression or nothing, up to its semicolon.
    fn simple_statement(&mut self) -> Result<StatementKind<'a>> {
        if self.is_at_declaration() {
            return Ok(StatementKind::Declaration(Box::new(self.declaration()?)));
        }
        let expression = self.expression_before(";")?;
        Ok(expression.map_or(StatementKind::Block(Vec::new()), StatementKind::Expression))
    }

    /// An expression that may be left out, and then `end`.
    fn expression_before(&mut self, end: &str) -> Result<Option<Expr<'a>>> {
        let expression = (!self.cursor.is_at(end)).then(|| self.expression()).transpose()?;
        self.cursor.expect(end)?;
        Ok(expression)
    }

    /// `keyword (inner)`
    fn header<T>(&mut self, keyword: &str, inner: fn(&mut Self) -> Result<T>) -> Result<T> {
        self.cursor.expect(keyword)?;
        self.cursor.expect("(")?;
        let inner = inner(self)?;
        self.cursor.expect(")")?;
        Ok(inner)
    }

    fn if_statement(&mut self) -> Result<StatementKind<'a>> {
        let condition = self.header("if", Self::expression)?;
        let then = Box::new(self.statement()?);
        let otherwise =
            if self.cursor.eat("else") { Some(Box::new(self.statement()?)) } else { None };
        Ok(StatementKind::If(condition, then, otherwise))
    }

    fn for_loop(&mut self) -> Result<StatementKind<'a>> {
        let span = self.cursor.advance().span;
        self.cursor.expect("(")?;
        let setup = Some(Statement { kind: self.simple_statement()?, span });
        let condition = (!self.cursor.is_at(";")).then(|| self.condition()).transpose()?;
        self.cursor.expect(";")?;
        let (step, body) = (self.expression_before(")")?, self.statement()?);
        Ok(StatementKind::Loop(Box::new(Loop { setup, condition, step, body, tests_first: true })))
    }

    fn while_loop(&mut self) -> Result<StatementKind<'a>> {
        let condition = Some(self.header("while", Self::condition)?);
        let body = self.statement()?;
        let parts = Loop { setup: None, condition, step: None, body, tests_first: true };
        Ok(StatementKind::Loop(Box::new(parts)))
    }

    fn do_loop(&mut self) -> Result<StatementKind<'a>> {
        self.cursor.advance();
        let body = self.statement()?;
        let condition = Some(Condition::Expression(self.header("while", Self::expression)?));
        self.cursor.expect(";")?;
        let parts = Loop { setup: None, condition, step: None, body, tests_first: false };
        Ok(StatementKind::Loop(Box::new(parts)))
    }

    fn condition(&mut self) -> Result<Condition<'a>> {
        if !self.is_at_declaration() {
            return self.expression().map(Condition::Expression);
        }
        let (qualifiers, ty, declarator) =
            (self.qualifiers()?, self.type_name()?, self.declarator()?);
        if declarator.initializer.is_none() {
            return Err(self.cursor.expected("`=`"));
        }
        let declarators = vec![declarator];
        Ok(Condition::Declaration(Box::new(Variables { qualifiers, ty, declarators })))
    }

    fn switch(&mut self) -> Result<StatementKind<'a>> {
        let selector = self.header("switch", Self::expression)?;
        Ok(StatementKind::Switch(selector, self.braced_statements()?))
    }

    fn label(&mut self) -> Result<StatementKind<'a>> {
        let value =
            (self.cursor.advance().text == "case").then(|| self.expression()).transpose()?;
        self.cursor.expect(":")?;
        Ok(StatementKind::Label(value))
    }

    fn jump(&mut self) -> Result<StatementKind<'a>> {
        let kind = match self.cursor.advance().text {
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "discard" => StatementKind::Discard,
            _ => return self.expression_before(";").map(StatementKind::Return),
        };
        self.cursor.expect(";")?;
        Ok(kind)
    }
}
