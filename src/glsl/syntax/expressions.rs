//! Parses expressions, climbing the precedence of the binary operators.

use super::Parser;
use super::ast::{Expr, ExprKind};
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::lexer::TokenKind;
use crate::glsl::operator::{Binary, Unary};

impl<'a> Parser<'_, 'a> {
    pub(super) fn expression(&mut self) -> Result<Expr<'a>> {
        let mut left = self.assignment()?;
        while self.cursor.eat(",") {
            let (start, right) = (left.span, self.assignment()?);
            left = self.node(start, ExprKind::Sequence(Box::new([left, right])))?;
        }
        Ok(left)
    }

    /// An expression with no comma at its top.
    pub(super) fn assignment(&mut self) -> Result<Expr<'a>> {
        self.nested(|parser| {
            let left = parser.binary(1)?;
            parser.conditional_or_assignment(left)
        })
    }

    fn conditional_or_assignment(&mut self, left: Expr<'a>) -> Result<Expr<'a>> {
        let start = left.span;
        if self.cursor.eat("?") {
            let then = self.expression()?;
            self.cursor.expect(":")?;
            let otherwise = self.assignment()?;
            return self.node(start, ExprKind::Conditional(Box::new([left, then, otherwise])));
        }
        // Comparisons such as `<=` have been taken already.
        let Some(prefix) = self.cursor.peek().text.strip_suffix('=') else { return Ok(left) };
        let operator = match Binary::parse(prefix) {
            Some((operator, _)) => Some(operator),
            None if prefix.is_empty() => None,
            None => return Ok(left),
        };
        self.take_operator(operator.is_some_and(Binary::is_integer_only))?;
        let value = self.assignment()?;
        self.node(start, ExprKind::Assign(operator, Box::new([left, value])))
    }

    fn binary(&mut self, loosest: u8) -> Result<Expr<'a>> {
        let mut left = self.unary()?;
        while let Some((operator, precedence)) = Binary::parse(self.cursor.peek().text)
            && precedence >= loosest
        {
            self.take_operator(operator.is_integer_only())?;
            let (start, right) = (left.span, self.nested(|parser| parser.binary(precedence + 1))?);
            left = self.node(start, ExprKind::Binary(operator, Box::new([left, right])))?;
        }
        Ok(left)
    }

    fn take_operator(&mut self, is_integer_only: bool) -> Result<()> {
        let token = self.cursor.advance();
        if is_integer_only {
            self.require_300(token.span, &format!("`{}` operator", token.text))?;
        }
        Ok(())
    }

    fn unary(&mut self) -> Result<Expr<'a>> {
        let first = self.cursor.peek();
        let kind = if let Some(operator) = self.step_operator() {
            let target = Box::new(self.nested(Self::unary)?);
            ExprKind::Step { operator, target, is_postfix: false }
        } else if let Some(operator) = Unary::parse(first.text) {
            self.take_operator(operator == Unary::Complement)?;
            ExprKind::Unary(operator, Box::new(self.nested(Self::unary)?))
        } else {
            let primary = self.primary()?;
            return self.postfix(primary);
        };
        self.node(first.span, kind)
    }

    fn step_operator(&mut self) -> Option<Binary> {
        if self.cursor.eat("++") {
            return Some(Binary::Add);
        }
        self.cursor.eat("--").then_some(Binary::Subtract)
    }

    fn postfix(&mut self, mut base: Expr<'a>) -> Result<Expr<'a>> {
        loop {
            let start = base.span;
            let kind = if let Some(operator) = self.step_operator() {
                ExprKind::Step { operator, target: Box::new(base), is_postfix: true }
            } else if self.cursor.eat("[") {
                let index = self.expression()?;
                self.cursor.expect("]")?;
                ExprKind::Index(Box::new([base, index]))
            } else if self.cursor.eat(".") {
                let field = self.name()?;
                if field.text == "length" && self.cursor.eat("(") {
                    self.require_300(field.span, "`length` method")?;
                    self.cursor.expect(")")?;
                    ExprKind::Length(Box::new(base))
                } else {
                    ExprKind::Field(Box::new(base), field)
                }
            } else {
                return Ok(base);
            };
            base = self.node(start, kind)?;
        }
    }

    fn primary(&mut self) -> Result<Expr<'a>> {
        let first = self.cursor.peek();
        if self.cursor.eat("(") {
            let inner = self.expression()?;
            self.cursor.expect(")")?;
            return Ok(Expr { span: first.span.to(self.cursor.previous), ..inner });
        }
        let kind = match first.kind {
            TokenKind::Word if !matches!(first.text, "true" | "false") => self.name_or_call()?,
            TokenKind::Uint(_) => {
                self.require_300(first.span, "unsigned integers")?;
                ExprKind::Literal(self.cursor.advance())
            }
            TokenKind::Float(_) if first.text.ends_with(['f', 'F']) => {
                self.require_300(first.span, "`f` suffix")?;
                ExprKind::Literal(self.cursor.advance())
            }
            TokenKind::Word | TokenKind::Int(_) | TokenKind::Float(_) => {
                ExprKind::Literal(self.cursor.advance())
            }
            _ => return Err(self.cursor.expected("an expression")),
        };
        self.node(first.span, kind)
    }

    fn name_or_call(&mut self) -> Result<ExprKind<'a>> {
        let is_call = self.after_type().is_some_and(|next| next.text == "(");
        let name = self.name_or_type("an expression")?;
        if !is_call {
            return Ok(ExprKind::Name(name.text));
        }
        let size = self.array_size()?;
        self.cursor.expect("(")?;
        Ok(ExprKind::Call(name, size, self.list(Self::assignment)?))
    }

    /// Finishes an expression that began at `start`.
    fn node(&self, start: Span, kind: ExprKind<'a>) -> Result<Expr<'a>> {
        let array_length = match &kind {
            ExprKind::Call(_, Some(size), _) => size.length.as_deref(),
            _ => None,
        };
        let inside = kind.operands().iter().chain(array_length);
        let height = 1 + inside.map(|inner| inner.height).max().unwrap_or(0);
        self.cursor.check_nesting(height)?;
        Ok(Expr { kind, span: start.to(self.cursor.previous), height })
    }
}
