//! A shader as it was written: names are still text, and nothing has a type.

use crate::diagnostic::Span;
use crate::glsl::lexer::Token;
use crate::glsl::operator::{Binary, Unary};

/// Something at the top level of a shader.
pub enum Item<'a> {
    Declaration(Declaration<'a>),
    /// A prototype, or with a body a definition.
    Function(Prototype<'a>, Option<Vec<Statement<'a>>>),
    Block(UniformBlock<'a>),
    /// `invariant gl_Position;`
    Invariant(Vec<Token<'a>>),
    /// `layout(std140) uniform;`
    DefaultLayout(Qualifiers<'a>),
}

/// What may be declared both at the top level and inside a function.
pub enum Declaration<'a> {
    Variables(Box<Variables<'a>>),
    /// `precision mediump float;`
    DefaultPrecision(Token<'a>, TypeName<'a>),
}

/// `const vec2 a = b, c[2];`
pub struct Variables<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub ty: TypeName<'a>,
    pub declarators: Vec<Declarator<'a>>,
}

pub struct Declarator<'a> {
    pub name: Token<'a>,
    pub array: Option<ArraySize<'a>>,
    pub initializer: Option<Expr<'a>>,
}

/// The words before a type. The parser has checked their order.
#[derive(Default)]
pub struct Qualifiers<'a> {
    pub invariant: Option<Token<'a>>,
    /// `smooth` or `flat`.
    pub interpolation: Option<Token<'a>>,
    /// Each name in `layout(...)`, with its value if it has one.
    pub layout: Vec<(Token<'a>, Option<u32>)>,
    pub centroid: Option<Token<'a>>,
    pub constant: Option<Token<'a>>,
    /// `uniform`, `attribute`, `varying`, `in`, `out` or `inout`.
    pub storage: Option<Token<'a>>,
    pub precision: Option<Token<'a>>,
}

pub struct TypeName<'a> {
    pub base: BaseType<'a>,
    pub array: Option<ArraySize<'a>>,
    pub span: Span,
}

pub enum BaseType<'a> {
    Named(Token<'a>),
    Struct { name: Option<Token<'a>>, members: Vec<Variables<'a>> },
}

/// `[3]`, or `[]` where an initialiser gives the size.
pub struct ArraySize<'a> {
    pub length: Option<Box<Expr<'a>>>,
    pub span: Span,
}

pub struct UniformBlock<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub name: Token<'a>,
    pub members: Vec<Variables<'a>>,
    pub instance: Option<Declarator<'a>>,
}

pub struct Prototype<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub result: TypeName<'a>,
    pub name: Token<'a>,
    pub parameters: Vec<Parameter<'a>>,
}

pub struct Parameter<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub ty: TypeName<'a>,
    pub name: Option<Token<'a>>,
    pub array: Option<ArraySize<'a>>,
}

pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// The statement's first token.
    pub span: Span,
}

pub enum StatementKind<'a> {
    Declaration(Box<Declaration<'a>>),
    Expression(Expr<'a>),
    /// Also the empty statement.
    Block(Vec<Statement<'a>>),
    If(Expr<'a>, Box<Statement<'a>>, Option<Box<Statement<'a>>>),
    Loop(Box<Loop<'a>>),
    Switch(Expr<'a>, Vec<Statement<'a>>),
    /// A `case`, or with no value `default`.
    Label(Option<Expr<'a>>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr<'a>>),
}

/// `for`, `while` or `do`.
pub struct Loop<'a> {
    pub setup: Option<Statement<'a>>,
    pub condition: Option<Condition<'a>>,
    pub step: Option<Expr<'a>>,
    pub body: Statement<'a>,
    /// False for `do`.
    pub tests_first: bool,
}

pub enum Condition<'a> {
    Expression(Expr<'a>),
    /// `while (bool more = f())`: exactly one variable, with an initialiser.
    Declaration(Box<Variables<'a>>),
}

pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
    /// The levels in this tree, kept so that the parser can bound later passes' recursion.
    pub height: usize,
}

pub enum ExprKind<'a> {
    /// A number, `true` or `false`.
    Literal(Token<'a>),
    Name(&'a str),
    /// A member or a swizzle.
    Field(Box<Expr<'a>>, Token<'a>),
    Index(Box<[Expr<'a>; 2]>),
    /// `array.length()`
    Length(Box<Expr<'a>>),
    /// A function call or a constructor.
    Call(Token<'a>, Option<ArraySize<'a>>, Vec<Expr<'a>>),
    Unary(Unary, Box<Expr<'a>>),
    /// `++` with `Add`, `--` with `Subtract`.
    Step {
        operator: Binary,
        target: Box<Expr<'a>>,
        is_postfix: bool,
    },
    Binary(Binary, Box<[Expr<'a>; 2]>),
    /// `=`, or a compound assignment such as `+=`.
    Assign(Option<Binary>, Box<[Expr<'a>; 2]>),
    Conditional(Box<[Expr<'a>; 3]>),
    Sequence(Box<[Expr<'a>; 2]>),
}

impl<'a> ExprKind<'a> {
    /// The values directly inside this expression.
    pub fn operands(&self) -> &[Expr<'a>] {
        match self {
            Self::Literal(_) | Self::Name(_) => &[],
            Self::Field(only, _)
            | Self::Length(only)
            | Self::Unary(_, only)
            | Self::Step { target: only, .. } => std::slice::from_ref(only),
            Self::Index(pair)
            | Self::Binary(_, pair)
            | Self::Assign(_, pair)
            | Self::Sequence(pair) => &pair[..],
            Self::Conditional(three) => &three[..],
            Self::Call(_, _, arguments) => arguments,
        }
    }
}
