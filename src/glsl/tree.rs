//! A shader that has passed the checker: every name is resolved, and every value has a type.

use std::ops::Range;

use super::builtins::Builtin;
use super::operator::{Binary, Unary};
use super::types::{Precision, Scalar, Type};
use super::version::Dialect;
use crate::diagnostic::Span;
use crate::program::built_in;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariableId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FunctionId(pub usize);

/// One checked stage.
pub struct Unit {
    pub dialect: Dialect,
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    pub functions: Vec<Function>,
    /// The declarations of constants and plain globals, which run before `main`.
    pub globals: Vec<Statement>,
    /// What the statements do, in source order. Loops and functions each name their stretch.
    pub effects: Vec<Effect>,
    /// Where errors about the stage as a whole point.
    pub origin: Span,
    /// The default for floats at the end of the text.
    pub float_precision: Option<Precision>,
    /// What a driver is given.
    pub text: String,
    /// If the host sets variables to zero: the same, with those initializers written out.
    pub zeroed_text: Option<String>,
}

impl Unit {
    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.0]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }

    /// The output of a fragment stage that is drawn, if it writes one.
    pub fn color_output(&self) -> Option<VariableId> {
        let is_drawn = |variable: &Variable| {
            matches!(variable.role, Role::Output { location: None | Some(0), .. })
                && variable.is_used
                && variable.name != built_in::FRAG_DEPTH
        };
        self.variables.iter().position(is_drawn).map(VariableId)
    }
}

/// The layout of a uniform block, which both stages must declare identically.
pub struct Block {
    pub name: String,
    pub span: Span,
    pub has_instance_name: bool,
    pub is_row_major: bool,
    pub members: Vec<BlockMember>,
}

#[derive(PartialEq)]
pub struct BlockMember {
    pub name: String,
    /// False for a member that contains no matrix.
    pub is_row_major: bool,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Write(VariableId),
    Call(FunctionId, Span),
    Return,
    Discard,
}

pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub precision: Option<Precision>,
    pub role: Role,
    /// Its name in its declaration, or where a built-in variable is first used.
    pub span: Span,
    /// The index of that name among the preprocessed tokens.
    pub token_index: usize,
    /// Whether any expression names it, reachable or not.
    pub is_used: bool,
    pub is_invariant: bool,
}

impl Variable {
    pub fn is_built_in(&self) -> bool {
        self.name.starts_with("gl_")
    }

    /// The name by which the other stage and the API know it.
    pub fn linked_name(&self) -> &str {
        match &self.role {
            Role::BlockInstance { block } => block,
            _ => &self.name,
        }
    }

    /// The parts that OpenGL addresses one by one, with their names: structs are taken apart, and
    /// so are arrays of structs or samplers.
    pub fn leaves(&self) -> Vec<(String, &Type)> {
        fn collect<'t>(name: String, ty: &'t Type, leaves: &mut Vec<(String, &'t Type)>) {
            match ty {
                Type::Struct(definition) => {
                    for member in &definition.members {
                        collect(format!("{name}.{}", member.name), &member.ty, leaves);
                    }
                }
                Type::Array(element, length) if element.scalar().is_none() => {
                    (0..*length)
                        .for_each(|index| collect(format!("{name}[{index}]"), element, leaves));
                }
                _ => leaves.push((name, ty)),
            }
        }
        let mut leaves = Vec::new();
        collect(self.linked_name().to_owned(), &self.ty, &mut leaves);
        leaves
    }
}

/// Where a variable's value comes from, and who may change it.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// A local, a parameter or a plain global.
    Mutable,
    /// A `const` parameter.
    ReadOnly,
    /// A `const` variable, with the bits of its components.
    Constant(Vec<u32>),
    Uniform,
    /// The instance of a uniform block, whose members the API knows as `block.member`.
    BlockInstance {
        block: String,
    },
    Input {
        is_flat: bool,
        is_centroid: bool,
    },
    Output {
        is_flat: bool,
        location: Option<u32>,
    },
}

pub struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub precision: Option<Precision>,
    /// `None` while there is only a prototype.
    pub body: Option<Body>,
}

#[derive(Clone, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub precision: Option<Precision>,
    pub direction: Direction,
    pub is_const: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

pub struct Body {
    pub parameters: Vec<VariableId>,
    pub statements: Vec<Statement>,
    /// The variables declared by the function, parameters included.
    pub locals: Range<usize>,
    pub effects: Range<usize>,
}

pub enum Statement {
    Declare(VariableId, Option<Expr>),
    Expression(Expr),
    If { condition: Expr, then: Vec<Statement>, otherwise: Vec<Statement> },
    Loop(Box<Loop>),
    Switch(Expr, Vec<Case>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

/// Any of the three loops. A `for`'s first clause is an ordinary statement before it.
pub struct Loop {
    pub span: Span,
    pub condition: Expr,
    pub tests_first: bool,
    pub body: Vec<Statement>,
    pub step: Option<Expr>,
    /// Whether the body has a `return`, or a `break` of this loop.
    pub can_exit_early: bool,
    /// The variables declared in the header, which nothing reads after the loop.
    pub counters: Range<usize>,
    /// The variables declared in the body, which no iteration hands to the next.
    pub locals: Range<usize>,
    pub effects: Range<usize>,
}

/// One label of a `switch`, and the statements up to the next.
pub struct Case {
    /// `None` for `default`.
    pub label: Option<u32>,
    pub statements: Vec<Statement>,
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// `None` where nothing in the expression has a qualifier, as with literals and bools.
    pub precision: Option<Precision>,
    pub span: Span,
    /// Whether it is a constant expression by the rules of the language.
    pub is_constant: bool,
}

pub enum ExprKind {
    /// The bits of a scalar; true is all ones.
    Literal(u32),
    Variable(VariableId),
    /// A struct's member, by the number of components before it.
    Member(Box<Expr>, usize),
    Swizzle(Box<Expr>, Vec<usize>),
    Index(Box<[Expr; 2]>),
    Construct(Vec<Expr>),
    Call(FunctionId, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// Also `++` and `--`; the postfix forms give the value from before.
    Assign {
        operator: Option<Binary>,
        operands: Box<[Expr; 2]>,
        gives_old_value: bool,
    },
    Conditional(Box<[Expr; 3]>),
    Sequence(Box<[Expr; 2]>),
}

impl ExprKind {
    /// The expressions directly inside this one.
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Literal(_) | Self::Variable(_) => &[],
            Self::Member(only, _) | Self::Swizzle(only, _) | Self::Unary(_, only) => {
                std::slice::from_ref(only)
            }
            Self::Index(operands)
            | Self::Binary(_, operands)
            | Self::Assign { operands, .. }
            | Self::Sequence(operands) => &operands[..],
            Self::Conditional(operands) => &operands[..],
            Self::Construct(all) | Self::Call(_, all) | Self::Builtin(_, all) => all,
        }
    }
}

impl Expr {
    /// An operation that is constant if its operands are, and as precise as the best of them.
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        let operands = kind.operands();
        let is_constant = operands.iter().all(|operand| operand.is_constant);
        let precision = ty.precision_class().and(highest_precision(operands));
        Self { kind, ty, precision, span, is_constant }
    }

    pub fn literal(scalar: Scalar, bits: u32, span: Span) -> Self {
        Self::new(ExprKind::Literal(bits), Type::Vector(scalar, 1), span)
    }

    /// The variable that this is all or a part of.
    pub fn root_variable(&self) -> Option<VariableId> {
        match &self.kind {
            ExprKind::Variable(id) => Some(*id),
            ExprKind::Member(..) | ExprKind::Swizzle(..) | ExprKind::Index(_) => {
                self.kind.operands()[0].root_variable()
            }
            _ => None,
        }
    }
}

pub fn highest_precision(values: &[Expr]) -> Option<Precision> {
    values.iter().filter_map(|value| value.precision).max()
}
