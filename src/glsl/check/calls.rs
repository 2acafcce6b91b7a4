//! Checks what is written as a call: constructors, the shader's own functions and built-in ones.

use super::Checker;
use super::scopes::Symbol;
use crate::diagnostic::{Diagnostic, Span};
use crate::glsl::Result;
use crate::glsl::builtins::{self, Builtin};
use crate::glsl::lexer::Token;
use crate::glsl::syntax::ast::ArraySize;
use crate::glsl::tree::{Direction, Effect, Expr, ExprKind, FunctionId};
use crate::glsl::types::Type;

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        name: &Token<'a>,
        size: Option<&ArraySize<'a>>,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        match (self.type_named(name.text), size) {
            (Some(ty), None) => self.construct(ty, arguments, span),
            (Some(element), Some(size)) => {
                self.require_300(size.span, "array constructors")?;
                let ty = self.array_of(&element, size, Some(arguments.len()))?;
                self.construct(ty, arguments, span)
            }
            (None, Some(_)) => Err(self.error(name.span, format!("unknown type `{}`", name.text))),
            (None, None) => self.call_function(name, arguments, span),
        }
    }

    fn construct(&self, ty: Type, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let parts: Vec<&Type> = match &ty {
            Type::Struct(definition) if !ty.contents().has_sampler => {
                definition.members.iter().map(|member| &member.ty).collect()
            }
            Type::Array(element, length)
                if **element != Type::Void && !ty.contents().has_sampler =>
            {
                vec![element; *length]
            }
            Type::Vector(..) | Type::Matrix { .. } => {
                self.check_components(&ty, &arguments, span)?;
                return Ok(Expr::new(ExprKind::Construct(arguments), ty, span));
            }
            _ => return Err(self.error(span, format!("`{ty}` has no constructor"))),
        };
        if parts.len() != arguments.len() {
            let message = format!("`{ty}` takes {} value(s), not {}", parts.len(), arguments.len());
            return Err(self.error(span, message));
        }
        for (argument, part) in arguments.iter().zip(parts) {
            self.expect_type(argument, part)?;
        }
        Ok(Expr::new(ExprKind::Construct(arguments), ty, span))
    }

    /// The arguments of a scalar, vector or matrix are poured in, component by component.
    fn check_components(&self, ty: &Type, arguments: &[Expr], span: Span) -> Result<()> {
        let is_matrix = |ty: &Type| matches!(ty, Type::Matrix { .. });
        let (needed, mut given) = (ty.components(), 0);
        for argument in arguments {
            let problem = if argument.ty.scalar().is_none() {
                format!("a `{ty}` cannot be made from a `{}`", argument.ty)
            } else if given >= needed {
                format!("`{ty}` is already full before this argument")
            } else if is_matrix(ty) && is_matrix(&argument.ty) && arguments.len() > 1 {
                "a matrix made from a matrix takes no other argument".to_owned()
            } else {
                given += argument.ty.components();
                continue;
            };
            return Err(self.error(argument.span, problem));
        }
        let is_resized = is_matrix(ty) && arguments.first().is_some_and(|only| is_matrix(&only.ty));
        if given < needed && given != 1 && !is_resized {
            return Err(self.error(span, format!("`{ty}` needs {needed} components, not {given}")));
        }
        Ok(())
    }

    fn call_function(&mut self, name: &Token, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        if let Some((Symbol::Variable(_) | Symbol::Block, declared)) = self.scopes.find(name.text) {
            let error = self.error(name.span, format!("`{}` is not a function here", name.text));
            return Err(error.also(
                self.sources,
                *declared,
                "this hides any function of that name",
            ));
        }
        let types: Vec<_> = arguments.iter().map(|argument| &argument.ty).collect();
        if let Some(id) = self.overload_taking(self.overloads(name.text), types.iter().copied()) {
            return self.call_own(id, arguments, span);
        }
        match builtins::resolve(name.text, &types, &self.unit.dialect) {
            Some((builtin, ty)) => self.call_builtin(builtin, ty, arguments, span),
            None => Err(self.no_such_function(name, &types)),
        }
    }

    fn call_own(&mut self, id: FunctionId, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        for (index, argument) in arguments.iter().enumerate() {
            if self.unit.function(id).parameters[index].direction != Direction::In {
                self.write(argument)
                    .map_err(|error| error.note("the parameter is `out` or `inout`"))?;
            }
        }
        self.unit.effects.push(Effect::Call(id, span));
        let function = self.unit.function(id);
        let (ty, precision) = (function.result.clone(), function.precision);
        Ok(Expr { kind: ExprKind::Call(id, arguments), ty, precision, span, is_constant: false })
    }

    fn call_builtin(
        &mut self,
        builtin: Builtin,
        ty: Type,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        match builtin {
            Builtin::Modf => self.write(&arguments[1])?,
            Builtin::Sample(lookup) => {
                if let Some(offset) = lookup.offset(&arguments) {
                    let offsets = self.constant(offset, "a texel offset")?;
                    if offsets.iter().any(|bits| !(-8..=7).contains(&bits.cast_signed())) {
                        return Err(self.error(offset.span, "a texel offset must be from -8 to 7"));
                    }
                }
            }
            _ => {}
        }
        let precision = builtin.result_precision(&arguments);
        let value = Expr::new(ExprKind::Builtin(builtin, arguments), ty, span);
        Ok(Expr { precision: precision.or(value.precision), ..value })
    }

    fn no_such_function(&self, name: &Token, types: &[&Type]) -> Diagnostic {
        let Token { text, span, .. } = *name;
        let dialect = &self.unit.dialect;
        let own = self.overloads(text).iter().map(|&id| {
            let parameters = &self.unit.function(id).parameters;
            Type::list(parameters.iter().map(|parameter| &parameter.ty))
        });
        let forms: Vec<_> = own.chain(builtins::forms(text, dialect)).collect();
        if !forms.is_empty() {
            let message = format!("`{text}` does not take ({})", Type::list(types.iter().copied()));
            return self
                .error(span, message)
                .note(format!("it takes ({})", forms.join(")\n      or (")));
        }
        let error = self.error(span, format!("there is no function `{text}` here"));
        match builtins::how_to_get(text, dialect) {
            Some(help) => error.help(help),
            None => {
                let own = self.scopes.names(|symbol| matches!(symbol, Symbol::Functions(_)));
                error.suggest(text, own.chain(builtins::names(dialect)))
            }
        }
    }
}
