//! Checks declarations of variables and their initialisers.

use super::Checker;
use super::scopes::Symbol;
use crate::glsl::lexer::Token;
use crate::glsl::syntax::ast::{Declaration, Declarator, Variables};
use crate::glsl::tree::{Expr, Role, Statement, Variable, VariableId};
use crate::glsl::types::{Precision, Type};
use crate::glsl::version::Extension;
use crate::glsl::{Result, limits};

impl<'a> Checker<'a> {
    /// Returns the statements that give the new variables their first values.
    pub(super) fn declaration(&mut self, declaration: &Declaration<'a>) -> Result<Vec<Statement>> {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables),
            Declaration::DefaultPrecision(word, ty) => {
                self.default_precision(word, ty)?;
                Ok(Vec::new())
            }
        }
    }

    pub(super) fn variables(&mut self, group: &Variables<'a>) -> Result<Vec<Statement>> {
        let base = self.base_type(&group.ty)?;
        let precision = self.precision(&group.qualifiers, &base, group.ty.span)?;
        let mut statements = Vec::new();
        for declarator in &group.declarators {
            // The initialiser comes first, as it cannot see the name that it initialises.
            let initializer = declarator.initializer.as_ref();
            let initializer = initializer.map(|value| self.expression(value)).transpose()?;
            let implied_length = match initializer {
                Some(Expr { ty: Type::Array(_, length), .. }) => Some(length),
                _ => None,
            };
            let ty = self.declared_type(&base, &group.ty, &declarator.array, implied_length)?;
            if let Some(value) = &initializer {
                self.require_copyable(&ty, value.span)?;
                self.expect_type(value, &ty)?;
            }
            let role = self.role(group, declarator, &ty, initializer.as_ref())?;
            let is_computed = matches!(role, Role::Mutable | Role::Constant(_));
            let id = self.declare_variable(&declarator.name, ty, precision, role)?;
            self.unit.variables[id.0].is_invariant = group.qualifiers.invariant.is_some();
            if is_computed {
                statements.push(Statement::Declare(id, initializer));
            }
        }
        Ok(statements)
    }

    fn role(
        &mut self,
        Variables { qualifiers, ty: written, .. }: &Variables,
        Declarator { name, .. }: &Declarator,
        ty: &Type,
        initializer: Option<&Expr>,
    ) -> Result<Role> {
        let storage = qualifiers.storage.filter(|_| self.scopes.is_global());
        if ty.contents().has_sampler && storage.is_none_or(|word| word.text != "uniform") {
            return Err(self.error(written.span, "a sampler must be a uniform or a parameter"));
        }
        if let Some(storage) = storage {
            if let Some(value) = initializer {
                let message = format!("`{}` variables cannot have an initialiser", storage.text);
                return Err(self.error(value.span, message));
            }
            return self.interface_role(qualifiers, &storage, ty, written.span);
        }
        self.allow_only(qualifiers, &["const"], "this variable")?;
        match (qualifiers.constant, initializer) {
            (Some(_), Some(value)) => Ok(Role::Constant(self.constant(value, "a `const` value")?)),
            (Some(_), None) => Err(self.error(name.span, "a `const` needs a value")),
            (None, Some(value))
                if self.scopes.is_global()
                    && !self.unit.dialect.has(Extension::GlobalInitializers) =>
            {
                let checked = self.require_constant(value, "a global's initialiser");
                checked.map(|()| Role::Mutable).map_err(|error| error.help("assign it in `main`"))
            }
            (None, _) => Ok(Role::Mutable),
        }
    }

    pub(super) fn declare_variable(
        &mut self,
        name: &Token<'a>,
        ty: Type,
        precision: Option<Precision>,
        role: Role,
    ) -> Result<VariableId> {
        if !matches!(role, Role::Mutable | Role::ReadOnly | Role::Constant(_)) {
            // Each part is known by its whole name, and a large array has many parts.
            if name.text.len() + ty.longest_path() > limits::NAME_LENGTH {
                return Err(self.error(name.span, limits::LONG_NAME).label("with its members"));
            }
            self.interface_size += ty.components();
            if self.interface_size > limits::COMPONENTS {
                let limit = limits::COMPONENTS;
                let message =
                    format!("uniforms, inputs and outputs hold more than {limit} scalars");
                return Err(self.error(name.span, message));
            }
        }
        let id = self.add_variable(name, ty, precision, role);
        self.declare(name, Symbol::Variable(id))?;
        Ok(id)
    }

    /// Makes a variable without putting its name in scope.
    pub(super) fn add_variable(
        &mut self,
        &Token { text, span, index, .. }: &Token,
        ty: Type,
        precision: Option<Precision>,
        role: Role,
    ) -> VariableId {
        let (name, is_used, is_invariant) = (text.to_owned(), false, false);
        self.unit.variables.push(Variable {
            name,
            ty,
            precision,
            role,
            span,
            token_index: index as usize,
            is_used,
            is_invariant,
        });
        VariableId(self.unit.variables.len() - 1)
    }
}
