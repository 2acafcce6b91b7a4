//! Checks prototypes and definitions of functions, and that none of them recurses.

use super::scopes::Symbol;
use super::{Checker, Within};
use crate::glsl::lexer::Token;
use crate::glsl::syntax::ast::{self, Prototype};
use crate::glsl::tree::{Body, Direction, Effect, Function, FunctionId, Parameter, Role};
use crate::glsl::types::Type;
use crate::glsl::version::Version;
use crate::glsl::{Result, builtins, limits};

impl<'a> Checker<'a> {
    pub(super) fn function(
        &mut self,
        prototype: &Prototype<'a>,
        body: Option<&[ast::Statement<'a>]>,
    ) -> Result<()> {
        let function = self.signature(prototype)?;
        self.refuse_reserved_function(&function)?;
        let id = self.declare_function(&prototype.name, function, body.is_some())?;
        if let Some(statements) = body {
            let body = self.scoped(|checker| checker.body(id, prototype, statements))?;
            self.unit.functions[id.0].body = Some(body);
        }
        Ok(())
    }

    fn signature(&mut self, prototype: &Prototype<'a>) -> Result<Function> {
        let Prototype { qualifiers, result: written, name, parameters } = prototype;
        self.allow_only(qualifiers, &[], "a function's result")?;
        let mut result = self.base_type(written)?;
        if written.array.is_some() {
            result = self.declared_type(&result, written, &None, None)?;
        }
        if result != Type::Void {
            self.require_copyable(&result, written.span)?;
        }
        Ok(Function {
            name: name.text.to_owned(),
            span: name.span,
            precision: self.precision(qualifiers, &result, written.span)?,
            result,
            parameters: parameters.iter().map(|one| self.parameter(one)).collect::<Result<_>>()?,
            body: None,
        })
    }

    fn parameter(&mut self, parameter: &ast::Parameter<'a>) -> Result<Parameter> {
        let ast::Parameter { qualifiers, ty: written, array, .. } = parameter;
        self.allow_only(qualifiers, &["const", "in", "out", "inout"], "a parameter")?;
        let base = self.type_defined_elsewhere(written)?;
        let ty = self.declared_type(&base, written, array, None)?;
        let direction = match qualifiers.storage.map(|word| word.text) {
            Some("out") => Direction::Out,
            Some("inout") => Direction::InOut,
            _ => Direction::In,
        };
        let is_const = qualifiers.constant.is_some();
        if direction != Direction::In && (is_const || ty.contents().has_sampler) {
            return Err(self.error(written.span, "a `const` or a sampler can only be passed `in`"));
        }
        let precision = self.precision(qualifiers, &ty, written.span)?;
        Ok(Parameter { ty, precision, direction, is_const })
    }

    fn refuse_reserved_function(&self, function: &Function) -> Result<()> {
        let Function { name, span, parameters, result, .. } = function;
        if name == "main" && (*result != Type::Void || !parameters.is_empty()) {
            return Err(self.error(*span, "`main` must take nothing and return `void`"));
        }
        let types: Vec<_> = parameters.iter().map(|parameter| &parameter.ty).collect();
        // GLSL ES 1.00 lets a shader add overloads to a built-in function; 3.00 does not.
        let is_taken = match self.version() {
            Version::Es100 => builtins::resolve(name, &types, &self.unit.dialect).is_some(),
            Version::Es300 => builtins::exists(name, &self.unit.dialect),
        };
        if is_taken {
            let message = format!("`{name}` is a built-in function in {}", self.version());
            return Err(self.error(*span, message).help("give yours another name"));
        }
        Ok(())
    }

    /// Adds `new` to its name's overloads, or finds the prototype that it repeats.
    fn declare_function(
        &mut self,
        name: &Token<'a>,
        new: Function,
        has_body: bool,
    ) -> Result<FunctionId> {
        let mut overloads = self.overloads(name.text).to_vec();
        let types = || new.parameters.iter().map(|parameter| &parameter.ty);
        let Some(id) = self.overload_taking(&overloads, types()) else {
            let id = FunctionId(self.unit.functions.len());
            overloads.push(id);
            match overloads.len() {
                1 => self.declare(name, Symbol::Functions(overloads))?,
                2..=limits::OVERLOADS => {
                    self.scopes.declare_globally(
                        name.text,
                        Symbol::Functions(overloads),
                        name.span,
                    );
                }
                _ => {
                    let message = format!("a function may have {} overloads", limits::OVERLOADS);
                    return Err(self.error(name.span, message));
                }
            }
            self.unit.functions.push(new);
            return Ok(id);
        };
        let old = self.unit.function(id);
        let problem = if (&old.result, old.precision) != (&new.result, new.precision) {
            "is declared again with another result"
        } else if old.parameters != new.parameters {
            "is declared again with other qualifiers"
        } else if has_body && old.body.is_some() {
            "is defined twice"
        } else if !has_body && old.body.is_none() && self.version() == Version::Es100 {
            "has two prototypes"
        } else {
            return Ok(id);
        };
        let error = self.error(name.span, format!("`{}` {problem}", name.text));
        Err(error.also(self.sources, old.span, "first declared here"))
    }

    /// The shader's own functions that `name` means here.
    pub(super) fn overloads(&self, name: &str) -> &[FunctionId] {
        match self.scopes.find(name) {
            Some((Symbol::Functions(overloads), _)) => overloads,
            _ => &[],
        }
    }

    pub(super) fn overload_taking<'t>(
        &self,
        overloads: &[FunctionId],
        types: impl Iterator<Item = &'t Type> + Clone,
    ) -> Option<FunctionId> {
        overloads.iter().copied().find(|&id| {
            self.unit
                .function(id)
                .parameters
                .iter()
                .map(|parameter| &parameter.ty)
                .eq(types.clone())
        })
    }

    fn body(
        &mut self,
        id: FunctionId,
        prototype: &Prototype<'a>,
        statements: &[ast::Statement<'a>],
    ) -> Result<Body> {
        let (first_local, first_effect) = (self.unit.variables.len(), self.unit.effects.len());
        let checked = self.unit.function(id).parameters.clone();
        let mut parameters = Vec::new();
        for (written, Parameter { ty, precision, is_const, .. }) in
            prototype.parameters.iter().zip(checked)
        {
            let role = if is_const { Role::ReadOnly } else { Role::Mutable };
            parameters.push(match &written.name {
                Some(name) => self.declare_variable(name, ty, precision, role)?,
                None => self.add_variable(&prototype.name, ty, precision, role),
            });
        }
        self.within = Within { function: Some(id), ..Within::default() };
        // Only in GLSL ES 1.00 may a local hide a parameter.
        let statements = match self.version() {
            Version::Es100 => self.scoped(|checker| checker.statements(statements))?,
            Version::Es300 => self.statements(statements)?,
        };
        let Function { name, result, .. } = self.unit.function(id);
        if *result != Type::Void && self.within.returns == 0 {
            let message = format!("`{name}` should return `{result}`, but has no `return`");
            return Err(self.error(prototype.name.span, message));
        }
        let locals = first_local..self.unit.variables.len();
        Ok(Body { parameters, statements, locals, effects: first_effect..self.unit.effects.len() })
    }

    /// Walks the call graph depth first, with a stack of its own since chains can be long.
    pub(super) fn refuse_recursion(&self) -> Result<()> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Finished,
        }
        let functions = &self.unit.functions;
        let effects =
            |id: usize| functions[id].body.as_ref().map_or(0..0, |body| body.effects.clone());
        let mut visits = vec![Visit::New; functions.len()];
        for root in 0..functions.len() {
            let mut stack = vec![(root, effects(root))];
            while let Some((caller, remaining)) = stack.last_mut() {
                visits[*caller] = Visit::Open;
                match remaining.next().map(|index| self.unit.effects[index]) {
                    Some(Effect::Call(FunctionId(callee), span)) => match visits[callee] {
                        Visit::New => stack.push((callee, effects(callee))),
                        Visit::Open => {
                            let message =
                                format!("`{}` ends up calling itself", functions[callee].name);
                            return Err(self.error(span, message).note("GLSL has no recursion"));
                        }
                        Visit::Finished => {}
                    },
                    Some(_) => {}
                    None => {
                        visits[*caller] = Visit::Finished;
                        stack.pop();
                    }
                }
            }
        }
        Ok(())
    }
}
