//! Operations as GLSL writes them, with no more brackets than they need.

use crate::program::Op;

/// How tightly a piece of text binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Choice,
    Logic,
    Bits,
    Comparison,
    Sum,
    Product,
    Unary,
    Atom,
}

/// With how tightly it binds, and its outermost operator if that is between two operands.
#[derive(Clone)]
pub(super) struct Text(pub String, Binding, Option<&'static str>);

impl Text {
    pub fn atom(text: String) -> Self {
        let binding = if text.starts_with('-') { Binding::Unary } else { Binding::Atom };
        Self(text, binding, None)
    }

    fn bracketed_if(&self, is_loose: bool) -> String {
        if is_loose { format!("({})", self.0) } else { self.0.clone() }
    }

    pub fn call(name: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| &argument.0[..]).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")))
    }

    fn infix(left: &Self, symbol: &'static str, binding: Binding, right: &Self) -> Self {
        let is_mixed = binding <= Binding::Bits && left.1 == binding;
        let left = left.bracketed_if(left.1 < binding || is_mixed && left.2 != Some(symbol));
        let right = right.bracketed_if(right.1 <= binding);
        Self(format!("{left} {symbol} {right}"), binding, Some(symbol))
    }

    /// `op` as GLSL writes it.
    pub fn of(op: Op, operands: &[Self]) -> Self {
        use Binding::{Bits, Choice, Comparison, Logic, Product, Sum, Unary};
        let (symbol, binding) = match (op, operands) {
            (Op::Add | Op::IntAdd, _) => ("+", Sum),
            (Op::Sub | Op::IntSub, _) => ("-", Sum),
            (Op::Mul | Op::IntMul | Op::Normalize, _) => ("*", Product),
            (Op::Div | Op::IntDiv | Op::UintDiv, _) => ("/", Product),
            (Op::IntRem | Op::UintRem, _) => ("%", Product),
            (Op::Less | Op::IntLess | Op::UintLess, _) => ("<", Comparison),
            (Op::LessEqual, _) => ("<=", Comparison),
            (Op::Equal | Op::IntEqual, _) => ("==", Comparison),
            (Op::And, _) => ("&&", Logic),
            (Op::Or, _) => ("||", Logic),
            (Op::BitAnd, _) => ("&", Bits),
            (Op::BitOr, _) => ("|", Bits),
            (Op::BitXor, _) => ("^", Bits),
            (Op::ShiftLeft, [bits, x]) => return Self::infix(x, "<<", Bits, bits),
            (Op::IntShiftRight | Op::UintShiftRight, [bits, x]) => {
                return Self::infix(x, ">>", Bits, bits);
            }
            (Op::Square, [x]) => {
                return Self(x.bracketed_if(x.1 < Binding::Atom) + "²", Unary, None);
            }
            (Op::Neg, [x]) => {
                return Self(format!("-{}", x.bracketed_if(x.1 <= Unary)), Unary, None);
            }
            (Op::Not, [x]) => {
                return Self(format!("!{}", x.bracketed_if(x.1 < Unary)), Unary, None);
            }
            (_, [.., x]) if op.is_pass_through() => return x.clone(),
            (Op::Unset, _) => return Self::atom("unset".to_owned()),
            (Op::Zeroed, _) => return Self::atom("0".to_owned()),
            (Op::Select | Op::SelectWord, [condition, yes, no]) => {
                let [condition, yes] = [condition, yes].map(|x| x.bracketed_if(x.1 == Choice));
                return Self(format!("{condition} ? {yes} : {}", no.0), Choice, None);
            }
            _ => return Self::call(&function_name(op), operands),
        };
        Self::infix(&operands[0], symbol, binding, &operands[1])
    }
}

fn function_name(op: Op) -> String {
    match op {
        Op::PowByProducts => "pow",
        Op::Atan2 => "atan",
        Op::RoundEven => "roundEven",
        Op::FloatToInt | Op::AsInt => "int",
        Op::FloatToUint | Op::AsUint => "uint",
        Op::IntToFloat | Op::UintToFloat => "float",
        Op::FloatBits => "floatBitsToInt",
        Op::BitsToFloat => "intBitsToFloat",
        _ => return format!("{op:?}").to_lowercase(),
    }
    .to_owned()
}
