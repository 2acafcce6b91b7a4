//! The checker: resolves names, gives each expression a type and a precision, and refuses what
//! the language forbids. It stops at the first error.
//!
//! The loop and indexing limits in appendix A of GLSL ES 1.00 are optional, and are not enforced.

mod blocks;
mod calls;
mod expressions;
mod functions;
mod interface;
mod operators;
mod predeclared;
mod scopes;
mod statements;
mod type_names;
mod variables;

use self::scopes::{Scopes, Symbol};
use super::lexer::Token;
use super::syntax::ast::Item;
use super::tree::{Expr, FunctionId, Unit};
use super::types::{Scalar, Type};
use super::version::{Dialect, Version};
use super::{Result, lower};
use crate::diagnostic::{Diagnostic, SourceMap, Span};

/// Checks one stage. It need not have a `main` until it is linked.
pub fn check(sources: &SourceMap, items: &[Item], dialect: Dialect, origin: Span) -> Result<Unit> {
    let mut checker = Checker {
        sources,
        scopes: Scopes::new(dialect.stage),
        unit: Unit {
            dialect,
            variables: Vec::new(),
            blocks: Vec::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            effects: Vec::new(),
            origin,
            float_precision: None,
            text: String::new(),
            zeroed_text: None,
        },
        within: Within::default(),
        constant_work: 0,
        interface_size: 0,
        is_row_major: false,
    };
    checker.predeclare_outputs();
    for item in items {
        checker.item(item)?;
    }
    checker.refuse_recursion()?;
    checker.refuse_ambiguous_outputs()?;
    Ok(Unit { float_precision: checker.scopes.default_precision(&Type::FLOAT), ..checker.unit })
}

/// What surrounds the statement being checked.
#[derive(Default)]
struct Within {
    function: Option<FunctionId>,
    /// How many `return`s the function has had so far.
    returns: usize,
    /// How many `break`s the innermost loop or `switch` has had so far.
    breaks: usize,
    loops: usize,
    switches: usize,
}

struct Checker<'a> {
    sources: &'a SourceMap,
    scopes: Scopes<'a>,
    unit: Unit,
    within: Within,
    /// The work spent on constant expressions so far.
    constant_work: usize,
    /// The scalars in the uniforms, inputs and outputs so far.
    interface_size: usize,
    /// The default matrix order of uniform blocks.
    is_row_major: bool,
}

impl<'a> Checker<'a> {
    fn item(&mut self, item: &Item<'a>) -> Result<()> {
        match item {
            Item::Declaration(declaration) => {
                let statements = self.declaration(declaration)?;
                self.unit.globals.extend(statements);
                Ok(())
            }
            Item::Function(prototype, body) => self.function(prototype, body.as_deref()),
            Item::Block(block) => self.uniform_block(block),
            Item::Invariant(names) => names.iter().try_for_each(|name| self.make_invariant(name)),
            Item::DefaultLayout(qualifiers) => self.set_default_layout(qualifiers),
        }
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.sources.error(span, message)
    }

    fn version(&self) -> Version {
        self.unit.dialect.version
    }

    fn require_300(&self, span: Span, feature: &str) -> Result<()> {
        self.version().require_300(self.sources, span, feature)
    }

    fn declare(&mut self, name: &Token<'a>, symbol: Symbol) -> Result<()> {
        if name.text.starts_with("gl_") {
            return Err(self.error(name.span, "names that start with `gl_` are reserved"));
        }
        match self.scopes.declare(name.text, symbol, name.span) {
            None => Ok(()),
            Some(earlier) => Err(self
                .error(name.span, format!("`{}` is declared twice in one scope", name.text))
                .also(self.sources, earlier, "first declared here")),
        }
    }

    /// Runs `check` in a scope of its own.
    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.open();
        let result = check(self);
        self.scopes.close();
        result
    }

    fn expect_type(&self, value: &Expr, wanted: &Type) -> Result<()> {
        if value.ty == *wanted {
            return Ok(());
        }
        let error = self.error(value.span, format!("expected `{wanted}`, found `{}`", value.ty));
        let converts = value.ty.scalar().is_some() && wanted.scalar().is_some();
        Err(if converts { error.help(conversion_help(wanted)) } else { error })
    }

    /// The bits of `value`, which `purpose` needs to be a constant expression.
    fn constant(&mut self, value: &Expr, purpose: &str) -> Result<Vec<u32>> {
        self.require_constant(value, purpose)?;
        lower::evaluate(self.sources, &self.unit, value, &mut self.constant_work)
    }

    fn require_constant(&self, value: &Expr, purpose: &str) -> Result<()> {
        if value.is_constant {
            return Ok(());
        }
        let mut culprit = value;
        while let Some(inner) = culprit.kind.operands().iter().find(|inner| !inner.is_constant) {
            culprit = inner;
        }
        let message = format!("{purpose} must be a constant expression");
        Err(self.error(culprit.span, message).label("this is not constant"))
    }

    /// The value of a constant `int` or `uint`.
    fn constant_integer(&mut self, value: &Expr, purpose: &str) -> Result<i64> {
        self.require_integer(value, purpose)?;
        let bits = self.constant(value, purpose)?[0];
        Ok(if value.ty == Type::INT { bits.cast_signed().into() } else { bits.into() })
    }

    fn require_integer(&self, value: &Expr, purpose: &str) -> Result<()> {
        match value.ty {
            Type::Vector(Scalar::Int | Scalar::Uint, 1) => Ok(()),
            _ => {
                Err(self
                    .error(value.span, format!("{purpose} must be an integer, not `{}`", value.ty)))
            }
        }
    }
}

fn conversion_help(wanted: &Type) -> String {
    format!("GLSL ES converts nothing by itself; write `{wanted}(...)`")
}
