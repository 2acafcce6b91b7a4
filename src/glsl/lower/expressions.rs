//! Lowers expressions, evaluating operands from left to right.

use super::{Lowering, Values};
use crate::glsl::Result;
use crate::glsl::builtins::Builtin;
use crate::glsl::operator::Binary;
use crate::glsl::tree::{Expr, ExprKind, Role, highest_precision};
use crate::glsl::types::{Member, Scalar, Type};
use crate::glsl::version::Stage;
use crate::program::{Op, Value};

impl<'a> Lowering<'a> {
    pub(super) fn expression(&mut self, value: &'a Expr) -> Result<Values> {
        self.nested(|lowering| match &value.kind {
            ExprKind::Call(id, arguments) => {
                lowering.call(lowering.unit.function(*id), arguments, value.span)
            }
            ExprKind::Assign { operator, operands, gives_old_value } => {
                lowering.assign(value, *operator, operands, *gives_old_value)
            }
            ExprKind::Conditional(operands) => lowering.conditional(value, operands),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), operands) => {
                lowering.short_circuit(*operator, operands)
            }
            ExprKind::Builtin(Builtin::Modf, arguments) => lowering.modf(value, arguments),
            _ => {
                let mut operands = Vec::with_capacity(value.kind.operands().len());
                for operand in value.kind.operands() {
                    operands.push(lowering.expression(operand)?);
                }
                lowering.combine(value, &operands)
            }
        })
    }

    /// An operation runs at the highest precision among its operands.
    fn set_origin_to(&mut self, value: &Expr) {
        self.set_origin(value.span, highest_precision(value.kind.operands()).max(value.precision));
    }

    /// Lowers one node that has no effects, given its operands. Its large frame stays out of the
    /// recursion.
    #[inline(never)]
    fn combine(&mut self, value: &'a Expr, operands: &[Values]) -> Result<Values> {
        self.set_origin_to(value);
        let width = value.ty.components();
        let values: Values = match &value.kind {
            ExprKind::Variable(id) => return Ok(self.variable(*id)),
            ExprKind::Literal(bits) => {
                [self.builder.constant(value.ty.scalar().expect("a scalar"), *bits)].into()
            }
            ExprKind::Member(_, offset) => operands[0][*offset..][..width].into(),
            ExprKind::Swizzle(_, picks) => picks.iter().map(|&pick| operands[0][pick]).collect(),
            ExprKind::Index(_) => self.element(&operands[0], operands[1][0], width),
            ExprKind::Construct(arguments) => self.construct(&value.ty, arguments, operands),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, operands)?,
            ExprKind::Unary(operator, _) => {
                operands[0].iter().map(|&x| self.unary(*operator, x)).collect()
            }
            ExprKind::Binary(operator, pair) => {
                let result = self.binary(*operator, pair, &operands[0], &operands[1]);
                self.check_operand_order(pair, result)
            }
            ExprKind::Sequence(_) => operands[1].clone(),
            ExprKind::Call(..) | ExprKind::Assign { .. } | ExprKind::Conditional(_) => {
                unreachable!("`expression` handles what has effects")
            }
        };
        self.work += width;
        Ok(values)
    }

    fn element(&mut self, whole: &[Value], index: Value, width: usize) -> Values {
        let index = self.convert(index, Scalar::Int);
        let element = self.read_clamped_element(whole, index, width);
        self.check_index(index, whole.len() / width, element)
    }

    fn read_clamped_element(&mut self, whole: &[Value], index: Value, width: usize) -> Values {
        if let Some(bits) = self.builder.literal(index) {
            let position = (bits.cast_signed().max(0) as usize).min(whole.len() / width - 1);
            return whole[position * width..][..width].into();
        }
        self.work += whole.len();
        let candidates =
            |offset| whole[offset..].iter().step_by(width).copied().collect::<Vec<_>>();
        (0..width).map(|offset| self.builder.pick(index, &candidates(offset))).collect()
    }

    fn construct(&mut self, ty: &Type, arguments: &[Expr], operands: &[Values]) -> Values {
        if let Type::Struct(definition) = ty {
            let narrow = |((values, argument), member): ((&Values, &Expr), &Member)| {
                self.narrow_values(values.clone(), argument.precision, member.precision).to_vec()
            };
            return operands
                .iter()
                .zip(arguments)
                .zip(&definition.members)
                .flat_map(narrow)
                .collect();
        }
        let given = operands.iter().flat_map(|operand| operand.iter().copied());
        let Some(scalar) = ty.scalar() else { return given.collect() };
        let given: Vec<_> = given.map(|value| self.convert(value, scalar)).collect();
        let &Type::Matrix { columns, rows } = ty else {
            return given.into_iter().cycle().take(ty.components()).collect();
        };
        let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
        let (zero, one) = (self.builder.float(0.0), self.builder.float(1.0));
        let cell = |(column, row)| match arguments[0].ty {
            Type::Matrix { columns, rows } if column < columns && row < rows => {
                given[column * rows + row]
            }
            Type::Matrix { .. } if column == row => one,
            Type::Vector(..) if given.len() > 1 => given[column * rows + row],
            Type::Vector(..) if column == row => given[0],
            _ => zero,
        };
        cells.map(cell).collect()
    }

    fn assign(
        &mut self,
        whole: &Expr,
        operator: Option<Binary>,
        operands: &'a [Expr; 2],
        gives_old_value: bool,
    ) -> Result<Values> {
        let place = self.place(&operands[0])?;
        let mut new = self.expression(&operands[1])?;
        self.set_origin_to(whole);
        let old = operator.map(|operator| (operator, self.load(&place)));
        if let Some((operator, old)) = &old {
            new = self.binary(*operator, operands, old, &new);
        }
        // A color's precision is that of the target, whatever `gl_FragColor` is declared as.
        let is_color = self.unit.dialect.stage == Stage::Fragment
            && operands[0]
                .root_variable()
                .is_some_and(|id| matches!(self.unit.variable(id).role, Role::Output { .. }));
        let precision = operands[0].precision.filter(|_| !is_color);
        let new = self.narrow_values(new, operands[1].precision, precision);
        self.store(&place, &new);
        Ok(old.filter(|_| gives_old_value).map_or(new, |(_, old)| old))
    }

    fn conditional(
        &mut self,
        whole: &Expr,
        [condition, then, otherwise]: &'a [Expr; 3],
    ) -> Result<Values> {
        let condition = self.expression(condition)?[0];
        self.set_origin_to(whole);
        self.either(
            condition,
            |lowering| lowering.expression(then),
            |lowering| lowering.expression(otherwise),
        )
    }

    fn short_circuit(&mut self, operator: Binary, [left, right]: &'a [Expr; 2]) -> Result<Values> {
        let left = self.expression(left)?[0];
        let decided: Values = [self.builder.bool(operator == Binary::Or)].into();
        let (skip, evaluate) =
            (|_: &mut Self| Ok(decided), |lowering: &mut Self| lowering.expression(right));
        match operator {
            Binary::Or => self.either(left, skip, evaluate),
            _ => self.either(left, evaluate, skip),
        }
    }

    fn modf(&mut self, call: &Expr, arguments: &'a [Expr]) -> Result<Values> {
        let (number, place) = (self.expression(&arguments[0])?, self.place(&arguments[1])?);
        self.set_origin_to(call);
        let whole = self.builder.componentwise(Op::Trunc, &[&number]);
        self.store(&place, &whole);
        Ok(self.builder.componentwise(Op::Sub, &[&number, &whole]).into())
    }
}
