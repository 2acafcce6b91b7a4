//! Checks expressions: names, their parts, and what may be assigned to.

use super::Checker;
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::lexer::{Token, TokenKind};
use crate::glsl::syntax::ast::{self, ExprKind as Written};
use crate::glsl::tree::{Effect, Expr, ExprKind, Role, VariableId};
use crate::glsl::types::{Scalar, Struct, Type};
use crate::glsl::version::Version;

const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, written: &ast::Expr<'a>) -> Result<Expr> {
        let operands = self.expressions(written.kind.operands())?;
        self.combine(written, operands)
    }

    fn expressions(&mut self, written: &[ast::Expr<'a>]) -> Result<Vec<Expr>> {
        let mut checked = Vec::with_capacity(written.len());
        for one in written {
            checked.push(self.expression(one)?);
        }
        Ok(checked)
    }

    /// Checks one node, given its checked operands. Its large frame stays out of the recursion.
    #[inline(never)]
    fn combine(&mut self, written: &ast::Expr<'a>, operands: Vec<Expr>) -> Result<Expr> {
        let span = written.span;
        match &written.kind {
            Written::Literal(token) => Ok(literal(token)),
            Written::Name(name) => self.variable_named(name, span).map(|id| self.read(id, span)),
            Written::Field(_, name) => self.field(exactly(operands), name, span),
            Written::Index(_) => self.index(exactly(operands), span),
            Written::Length(_) => self.length(exactly(operands), span),
            Written::Call(name, size, _) => self.call(name, size.as_ref(), operands, span),
            Written::Unary(operator, _) => self.unary(*operator, exactly(operands), span),
            Written::Step { operator, is_postfix, .. } => {
                self.step(*operator, exactly(operands), *is_postfix, span)
            }
            Written::Binary(operator, _) => self.binary(*operator, exactly(operands), span),
            Written::Assign(operator, _) => {
                self.assignment(*operator, exactly(operands), false, span)
            }
            Written::Conditional(_) => self.conditional(exactly(operands), span),
            Written::Sequence(_) => Ok(self.sequence(exactly(operands), span)),
        }
    }

    pub(super) fn read(&mut self, id: VariableId, span: Span) -> Expr {
        let variable = &mut self.unit.variables[id.0];
        if variable.is_built_in() && !variable.is_used {
            variable.span = span;
        }
        variable.is_used = true;
        let is_constant = matches!(variable.role, Role::Constant(_));
        let (ty, precision) = (variable.ty.clone(), variable.precision);
        Expr { kind: ExprKind::Variable(id), ty, precision, span, is_constant }
    }

    fn field(&self, [base]: [Expr; 1], name: &Token, span: Span) -> Result<Expr> {
        match base.ty.clone() {
            Type::Struct(definition) => self.member(base, &definition, name, span),
            Type::Vector(scalar, count @ 2..) => {
                let picks = self.swizzle(name, &base.ty, count)?;
                let ty = Type::Vector(scalar, picks.len());
                Ok(Expr::new(ExprKind::Swizzle(Box::new(base), picks), ty, span))
            }
            other => Err(self.error(name.span, format!("`{other}` has no member `{}`", name.text))),
        }
    }

    fn member(&self, base: Expr, definition: &Struct, name: &Token, span: Span) -> Result<Expr> {
        let mut offset = 0;
        for member in &definition.members {
            if member.name == name.text {
                let value =
                    Expr::new(ExprKind::Member(Box::new(base), offset), member.ty.clone(), span);
                return Ok(Expr { precision: member.precision, ..value });
            }
            offset += member.ty.components();
        }
        let message = format!("`{}` has no member `{}`", definition.name, name.text);
        let names = definition.members.iter().map(|member| member.name.as_str());
        Err(self.error(name.span, message).suggest(name.text, names))
    }

    fn swizzle(&self, name: &Token, ty: &Type, count: usize) -> Result<Vec<usize>> {
        let picks_in =
            |set: &str| name.text.chars().map(|letter| set[..count].find(letter)).collect();
        let picks: Option<Vec<_>> = SWIZZLE_SETS.into_iter().find_map(picks_in);
        picks.filter(|picks| picks.len() <= 4).ok_or_else(|| {
            let [a, b, c] = SWIZZLE_SETS.map(|set| &set[..count]);
            self.error(name.span, format!("`{ty}` has no member `{}`", name.text))
                .note(format!("a swizzle is up to four letters from one of `{a}`, `{b}` and `{c}`"))
        })
    }

    fn index(&mut self, [base, index]: [Expr; 2], span: Span) -> Result<Expr> {
        let Some((element, length)) = base.ty.element() else {
            return Err(self.error(base.span, format!("`{}` cannot be indexed", base.ty)));
        };
        self.require_integer(&index, "an index")?;
        if let ExprKind::Variable(id) = base.kind
            && let Role::BlockInstance { .. } = self.unit.variable(id).role
        {
            self.require_constant(&index, "an index into an array of blocks")?;
        }
        if element.contents().has_sampler && self.version() == Version::Es300 {
            self.require_constant(&index, "an index into an array of samplers")?;
        }
        if index.is_constant {
            let value = self.constant_integer(&index, "an index")?;
            if !(0..length as i64).contains(&value) {
                return Err(
                    self.error(index.span, format!("index {value} is outside `{}`", base.ty))
                );
            }
        }
        let precision = base.precision;
        Ok(Expr { precision, ..Expr::new(ExprKind::Index(Box::new([base, index])), element, span) })
    }

    fn length(&self, [array]: [Expr; 1], span: Span) -> Result<Expr> {
        let Type::Array(_, length) = array.ty else {
            return Err(self.error(array.span, format!("`{}` is not an array", array.ty)));
        };
        let length = Expr::literal(Scalar::Int, length as u32, span);
        let may_have_effects = array.root_variable().is_none() && !array.is_constant;
        Ok(if may_have_effects { self.sequence([array, length], span) } else { length })
    }

    fn sequence(&self, operands: [Expr; 2], span: Span) -> Expr {
        let (ty, precision) = (operands[1].ty.clone(), operands[1].precision);
        let value = Expr::new(ExprKind::Sequence(Box::new(operands)), ty, span);
        let is_constant = value.is_constant && self.version() == Version::Es100;
        Expr { precision, is_constant, ..value }
    }

    /// Checks that `target` can be assigned to, and notes that it is.
    pub(super) fn write(&mut self, target: &Expr) -> Result<()> {
        let Some(id) = target.root_variable() else {
            return Err(
                self.error(target.span, "only a variable, or a part of one, can be assigned to")
            );
        };
        let mut part = target;
        while let [base, ..] = part.kind.operands() {
            if let ExprKind::Swizzle(_, picks) = &part.kind
                && (1..picks.len()).any(|index| picks[..index].contains(&picks[index]))
            {
                return Err(self.error(part.span, "this assigns to one component twice"));
            }
            part = base;
        }
        let variable = self.unit.variable(id);
        let nature = match variable.role {
            Role::Mutable | Role::Output { .. } => {
                self.unit.effects.push(Effect::Write(id));
                return Ok(());
            }
            Role::ReadOnly | Role::Constant(_) => "`const`",
            Role::Uniform | Role::BlockInstance { .. } => "a uniform",
            Role::Input { .. } => "an input",
        };
        let message = format!("cannot assign to `{}`, which is {nature}", variable.name);
        let error = self.error(target.span, message).help("copy it to a local variable first");
        Err(if variable.is_built_in() {
            error
        } else {
            error.also(self.sources, variable.span, "declared here")
        })
    }

    /// Checks that values of `ty` can be assigned, compared and returned whole.
    pub(super) fn require_copyable(&self, ty: &Type, span: Span) -> Result<()> {
        if *ty == Type::Void || ty.contents().has_sampler {
            return Err(self.error(span, format!("a `{ty}` cannot be used as a value")));
        }
        if ty.contents().has_array {
            self.require_300(span, "operations on whole arrays")?;
        }
        Ok(())
    }
}

fn literal(token: &Token) -> Expr {
    let (bits, scalar) = match token.kind {
        TokenKind::Int(bits) => (bits, Scalar::Int),
        TokenKind::Uint(bits) => (bits, Scalar::Uint),
        TokenKind::Float(value) => (value.to_bits(), Scalar::Float),
        _ => (Scalar::Bool.encode(f64::from(token.text == "true")), Scalar::Bool),
    };
    Expr::literal(scalar, bits, token.span)
}

fn exactly<const N: usize>(operands: Vec<Expr>) -> [Expr; N] {
    operands.try_into().ok().expect("the parser gives each form its number of operands")
}
