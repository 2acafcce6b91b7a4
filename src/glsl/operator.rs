//! The operators, with their spelling and precedence. `#if` and shader expressions share them.

/// An operator between two values. Assignment, `?:` and the comma are forms of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Or,
    Xor,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Binary {
    /// The operator spelt `text` and its precedence, from 1; higher binds tighter.
    pub fn parse(text: &str) -> Option<(Self, u8)> {
        Some(match text {
            "||" => (Self::Or, 1),
            "^^" => (Self::Xor, 2),
            "&&" => (Self::And, 3),
            "|" => (Self::BitOr, 4),
            "^" => (Self::BitXor, 5),
            "&" => (Self::BitAnd, 6),
            "==" => (Self::Equal, 7),
            "!=" => (Self::NotEqual, 7),
            "<" => (Self::Less, 8),
            ">" => (Self::Greater, 8),
            "<=" => (Self::LessEqual, 8),
            ">=" => (Self::GreaterEqual, 8),
            "<<" => (Self::ShiftLeft, 9),
            ">>" => (Self::ShiftRight, 9),
            "+" => (Self::Add, 10),
            "-" => (Self::Subtract, 10),
            "*" => (Self::Multiply, 11),
            "/" => (Self::Divide, 11),
            "%" => (Self::Remainder, 11),
            _ => return None,
        })
    }

    /// What it does, to finish "cannot ... `a` and `b`".
    pub fn verb(self) -> &'static str {
        use Binary::*;
        match self {
            Or | Xor | And => "apply a logical operator to",
            BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight => "apply a bit operator to",
            Equal | NotEqual | Less | Greater | LessEqual | GreaterEqual => "compare",
            Add => "add",
            Subtract => "subtract",
            Multiply => "multiply",
            Divide => "divide",
            Remainder => "take the remainder of",
        }
    }

    /// Whether it takes only integers, and so is missing from GLSL ES 1.00.
    pub fn is_integer_only(self) -> bool {
        use Binary::*;
        matches!(self, BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight | Remainder)
    }
}

/// An operator before one value, other than `++` and `--`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Negate,
    Not,
    Complement,
}

impl Unary {
    pub fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "+" => Self::Plus,
            "-" => Self::Negate,
            "!" => Self::Not,
            "~" => Self::Complement,
            _ => return None,
        })
    }
}
