//! The types that each operator takes and gives.

use super::{Checker, conversion_help};
use crate::diagnostic::Span;
use crate::glsl::Result;
use crate::glsl::operator::{Binary, Unary};
use crate::glsl::tree::{Expr, ExprKind};
use crate::glsl::types::{Scalar, Type};

impl Checker<'_> {
    pub(super) fn unary(&self, operator: Unary, [operand]: [Expr; 1], span: Span) -> Result<Expr> {
        let ty = operand.ty.clone();
        let (fits, wanted) = match operator {
            Unary::Plus | Unary::Negate => (is_numeric(&ty), "a number"),
            Unary::Not => (ty == Type::BOOL, "a `bool`"),
            Unary::Complement => (ty.is_integer(), "an integer"),
        };
        if !fits {
            return Err(self.error(span, format!("this operator takes {wanted}, not `{ty}`")));
        }
        Ok(Expr::new(ExprKind::Unary(operator, Box::new(operand)), ty, span))
    }

    pub(super) fn binary(&self, operator: Binary, operands: [Expr; 2], span: Span) -> Result<Expr> {
        let ty = self.binary_type(operator, &operands, span)?;
        let left_precision = operands[0].precision;
        let value = Expr::new(ExprKind::Binary(operator, Box::new(operands)), ty, span);
        Ok(match operator {
            Binary::ShiftLeft | Binary::ShiftRight => Expr { precision: left_precision, ..value },
            _ => value,
        })
    }

    fn binary_type(&self, operator: Binary, [left, right]: &[Expr; 2], span: Span) -> Result<Type> {
        if let Some(ty) = result_type(operator, &left.ty, &right.ty) {
            self.require_copyable(&left.ty, span)?;
            return Ok(ty);
        }
        let error = self
            .error(span, format!("cannot {} `{}` and `{}`", operator.verb(), left.ty, right.ty));
        let scalars = [left.ty.scalar(), right.ty.scalar()];
        Err(if operator == Binary::Remainder && scalars.contains(&Some(Scalar::Float)) {
            error.help("use `mod(x, y)` for floats")
        } else if scalars.contains(&Some(Scalar::Float)) && scalars.contains(&Some(Scalar::Int)) {
            error.help(conversion_help(&Type::FLOAT) + ", or `1.0` in place of `1`")
        } else {
            error
        })
    }

    pub(super) fn assignment(
        &mut self,
        operator: Option<Binary>,
        operands: [Expr; 2],
        gives_old_value: bool,
        span: Span,
    ) -> Result<Expr> {
        let [target, value] = &operands;
        self.write(target)?;
        self.require_copyable(&target.ty, span)?;
        let (ty, precision) = (target.ty.clone(), target.precision);
        if let Some(operator) = operator {
            let result = self.binary_type(operator, &operands, span)?;
            if result != ty {
                return Err(self.error(span, format!("cannot store a `{result}` in a `{ty}`")));
            }
        } else {
            self.expect_type(value, &ty)?;
        }
        let kind = ExprKind::Assign { operator, operands: Box::new(operands), gives_old_value };
        Ok(Expr { kind, ty, precision, span, is_constant: false })
    }

    /// `++` and `--` become `+= 1` and `-= 1`.
    pub(super) fn step(
        &mut self,
        operator: Binary,
        [target]: [Expr; 1],
        is_postfix: bool,
        span: Span,
    ) -> Result<Expr> {
        let one = match target.ty.scalar() {
            Some(scalar) if scalar != Scalar::Bool => {
                Expr::literal(scalar, scalar.encode(1.0), span)
            }
            _ => return Err(self.error(span, format!("`{}` is not a number", target.ty))),
        };
        self.assignment(Some(operator), [target, one], is_postfix, span)
    }

    pub(super) fn conditional(&self, operands: [Expr; 3], span: Span) -> Result<Expr> {
        let [condition, then, otherwise] = &operands;
        self.expect_type(condition, &Type::BOOL)?;
        self.expect_type(otherwise, &then.ty)?;
        if then.ty != Type::Void {
            self.require_copyable(&then.ty, span)?;
        }
        let ty = then.ty.clone();
        Ok(Expr::new(ExprKind::Conditional(Box::new(operands)), ty, span))
    }
}

fn is_numeric(ty: &Type) -> bool {
    ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
}

fn result_type(operator: Binary, left: &Type, right: &Type) -> Option<Type> {
    use Binary::*;
    if operator.is_integer_only() && !(left.is_integer() && right.is_integer()) {
        return None;
    }
    match operator {
        Or | Xor | And => (*left == Type::BOOL && left == right).then_some(Type::BOOL),
        Equal | NotEqual => (left == right).then_some(Type::BOOL),
        Less | Greater | LessEqual | GreaterEqual => {
            (left == right && is_numeric(left) && left.components() == 1).then_some(Type::BOOL)
        }
        ShiftLeft | ShiftRight => {
            [1, left.components()].contains(&right.components()).then(|| left.clone())
        }
        _ if !is_numeric(left) || left.scalar() != right.scalar() => None,
        _ if left.components() == 1 => Some(right.clone()),
        _ if right.components() == 1 => Some(left.clone()),
        Multiply => product_type(left, right),
        _ => (left == right).then(|| left.clone()),
    }
}

fn product_type(left: &Type, right: &Type) -> Option<Type> {
    match (left, right) {
        (&Type::Matrix { columns: inner, rows }, &Type::Matrix { columns, rows: other }) => {
            (inner == other).then_some(Type::Matrix { columns, rows })
        }
        (&Type::Matrix { columns, rows }, &Type::Vector(_, count)) => {
            (columns == count).then_some(Type::floats(rows))
        }
        (&Type::Vector(_, count), &Type::Matrix { columns, rows }) => {
            (rows == count).then_some(Type::floats(columns))
        }
        _ => (left == right).then(|| left.clone()),
    }
}
