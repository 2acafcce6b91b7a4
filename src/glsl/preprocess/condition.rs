//! Evaluates the integer expression of an `#if` or a `#line`, once its macros are expanded.

use crate::diagnostic::{SourceMap, Span};
use crate::glsl::Result;
use crate::glsl::cursor::Cursor;
use crate::glsl::lexer::{Token, TokenKind};
use crate::glsl::operator::{Binary, Unary};

/// The value of `tokens`, which stand at `span`.
pub fn evaluate(sources: &SourceMap, tokens: &[Token], span: Span) -> Result<i64> {
    let mut cursor = Cursor::new(sources, tokens, span);
    let value = binary(&mut cursor, 1, true)?;
    if cursor.rest().is_empty() { Ok(value) } else { Err(cursor.expected("an operator")) }
}

/// The values of the expressions that follow one another in `tokens`.
pub fn evaluate_sequence(sources: &SourceMap, tokens: &[Token], span: Span) -> Result<Vec<i64>> {
    let (mut cursor, mut values) = (Cursor::new(sources, tokens, span), Vec::new());
    while !cursor.rest().is_empty() {
        values.push(binary(&mut cursor, 1, true)?);
    }
    Ok(values)
}

/// `matters` is false on the side that `&&` or `||` skips, where an undefined name is no error.
fn binary(cursor: &mut Cursor, loosest: u8, matters: bool) -> Result<i64> {
    let mut left = operand(cursor, matters)?;
    while let Some((operator, precedence)) = Binary::parse(cursor.peek().text)
        && precedence >= loosest
    {
        let span = cursor.advance().span;
        let is_decided = matches!((operator, left != 0), (Binary::And, false) | (Binary::Or, true));
        cursor.enter()?;
        let right = binary(cursor, precedence + 1, matters && !is_decided)?;
        cursor.leave();
        left = match apply(operator, left, right) {
            Some(value) => value,
            None if matters => return Err(cursor.sources.error(span, "this has no defined value")),
            None => 0,
        };
    }
    Ok(left)
}

fn operand(cursor: &mut Cursor, matters: bool) -> Result<i64> {
    cursor.enter()?;
    let token = cursor.peek();
    let value = if let Some(operator) = Unary::parse(token.text) {
        cursor.advance();
        let value = operand(cursor, matters)?;
        match operator {
            Unary::Plus => value,
            Unary::Negate => value.wrapping_neg(),
            Unary::Not => (value == 0).into(),
            Unary::Complement => !value,
        }
    } else if cursor.eat("(") {
        let value = binary(cursor, 1, matters)?;
        cursor.expect(")")?;
        value
    } else {
        let value = match token.kind {
            TokenKind::Int(value) | TokenKind::Uint(value) => value.into(),
            TokenKind::Word if !matters => 0,
            TokenKind::Word => {
                return Err(cursor
                    .sources
                    .error(token.span, format!("macro `{}` is not defined", token.text))
                    .note("unlike C, GLSL ES does not read an undefined macro as 0")
                    .help(format!("define it, or test `defined({})`", token.text)));
            }
            _ => return Err(cursor.expected("an integer")),
        };
        cursor.advance();
        value
    };
    cursor.leave();
    Ok(value)
}

fn apply(operator: Binary, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        Binary::Or => (left != 0 || right != 0).into(),
        Binary::Xor => return None,
        Binary::And => (left != 0 && right != 0).into(),
        Binary::BitOr => left | right,
        Binary::BitXor => left ^ right,
        Binary::BitAnd => left & right,
        Binary::Equal => (left == right).into(),
        Binary::NotEqual => (left != right).into(),
        Binary::Less => (left < right).into(),
        Binary::Greater => (left > right).into(),
        Binary::LessEqual => (left <= right).into(),
        Binary::GreaterEqual => (left >= right).into(),
        Binary::ShiftLeft => left.checked_shl(right.try_into().ok()?)?,
        Binary::ShiftRight => left.checked_shr(right.try_into().ok()?)?,
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide => left.checked_div(right)?,
        Binary::Remainder => left.checked_rem(right)?,
    })
}
