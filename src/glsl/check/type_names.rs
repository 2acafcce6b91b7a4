//! Turns types as written into [`Type`]s, declaring structs on the way, and settles precisions.

use std::collections::HashSet;
use std::rc::Rc;

use super::Checker;
use super::scopes::Symbol;
use crate::diagnostic::Span;
use crate::glsl::lexer::Token;
use crate::glsl::syntax::ast::{ArraySize, BaseType, Qualifiers, TypeName, Variables};
use crate::glsl::types::{Member, Precision, Struct, Type};
use crate::glsl::version::{NEEDS_300, Version};
use crate::glsl::{Result, limits};

const COMMON_TYPES: [&str; 10] =
    ["float", "int", "bool", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "sampler2D"];

impl<'a> Checker<'a> {
    /// The type before any `[]`.
    pub(super) fn base_type(&mut self, written: &TypeName<'a>) -> Result<Type> {
        match &written.base {
            BaseType::Named(name) => self.type_named(name.text).ok_or_else(|| {
                let error = self.error(name.span, format!("unknown type `{}`", name.text));
                if Type::named(name.text, Version::Es300).is_some() {
                    return error.help(NEEDS_300);
                }
                let structs = self.scopes.names(|symbol| matches!(symbol, Symbol::Struct(_)));
                error.suggest(name.text, structs.chain(COMMON_TYPES))
            }),
            BaseType::Struct { name, members } => {
                let members = self.members(members, |checker, qualifiers| {
                    checker.allow_only(qualifiers, &[], "a struct's member")
                })?;
                let ty = self.new_struct(
                    name.map_or("struct", |name| name.text),
                    members,
                    written.span,
                )?;
                if let Some(name) = name {
                    self.declare(name, Symbol::Struct(ty.clone()))?;
                }
                Ok(ty)
            }
        }
    }

    pub(super) fn type_named(&self, name: &str) -> Option<Type> {
        Type::named(name, self.version()).or_else(|| match self.scopes.find(name)? {
            (Symbol::Struct(ty), _) => Some(ty.clone()),
            _ => None,
        })
    }

    /// The members of a struct or a uniform block.
    pub(super) fn members(
        &mut self,
        groups: &[Variables<'a>],
        check_qualifiers: fn(&Self, &Qualifiers) -> Result<()>,
    ) -> Result<Vec<Member>> {
        let (mut members, mut names) = (Vec::new(), HashSet::new());
        for Variables { qualifiers, ty: written, declarators } in groups {
            check_qualifiers(self, qualifiers)?;
            let base = self.type_defined_elsewhere(written)?;
            let precision = self.precision(qualifiers, &base, written.span)?;
            for declarator in declarators {
                let name = declarator.name;
                if let Some(initializer) = &declarator.initializer {
                    return Err(self.error(initializer.span, "a member cannot have an initialiser"));
                }
                if members.len() == limits::MEMBERS {
                    let message = format!("there are more than {} members", limits::MEMBERS);
                    return Err(self.error(name.span, message));
                }
                if !names.insert(name.text) {
                    return Err(
                        self.error(name.span, format!("two members are named `{}`", name.text))
                    );
                }
                let ty = self.declared_type(&base, written, &declarator.array, None)?;
                members.push(Member { name: name.text.to_owned(), ty, precision });
            }
        }
        Ok(members)
    }

    /// Like [`base_type`](Self::base_type), where a struct may be used but not defined.
    pub(super) fn type_defined_elsewhere(&mut self, written: &TypeName<'a>) -> Result<Type> {
        if let BaseType::Struct { .. } = written.base {
            let error = self.error(written.span, "a struct cannot be defined here");
            return Err(error.help("define it beforehand, and use its name"));
        }
        self.base_type(written)
    }

    pub(super) fn new_struct(&self, name: &str, members: Vec<Member>, span: Span) -> Result<Type> {
        self.within_limits(Type::Struct(Rc::new(Struct::new(name.to_owned(), members))), span)
    }

    /// The type of something declared as `base`, with brackets after the type or after the name.
    /// `implied_length` is the length of its initialiser.
    pub(super) fn declared_type(
        &mut self,
        base: &Type,
        written: &TypeName<'a>,
        after_name: &Option<ArraySize<'a>>,
        implied_length: Option<usize>,
    ) -> Result<Type> {
        if *base == Type::Void {
            return Err(self.error(written.span, "only a function's result can be `void`"));
        }
        match (&written.array, after_name) {
            (None, None) => Ok(base.clone()),
            (Some(size), None) | (None, Some(size)) => self.array_of(base, size, implied_length),
            (Some(_), Some(size)) => Err(self.error(size.span, "GLSL ES has no arrays of arrays")),
        }
    }

    pub(super) fn array_of(
        &mut self,
        element: &Type,
        size: &ArraySize<'a>,
        implied_length: Option<usize>,
    ) -> Result<Type> {
        let length = match &size.length {
            Some(length) => {
                let length = self.expression(length)?;
                usize::try_from(self.constant_integer(&length, "an array's size")?).ok()
            }
            None => implied_length,
        };
        let Some(length @ 1..) = length else {
            return Err(self.error(size.span, "an array needs a size above 0"));
        };
        let length = length.min(limits::COMPONENTS + 1);
        self.within_limits(Type::Array(Rc::new(element.clone()), length), size.span)
    }

    fn within_limits(&self, ty: Type, span: Span) -> Result<Type> {
        if ty.components() > limits::COMPONENTS {
            let message = format!("this type holds more than {} scalars", limits::COMPONENTS);
            return Err(self.error(span, message));
        }
        if ty.contents().struct_depth > limits::STRUCT_NESTING {
            let message = format!("structs are nested more than {} deep", limits::STRUCT_NESTING);
            return Err(self.error(span, message));
        }
        Ok(ty)
    }

    /// The precision of something of type `ty`: its own qualifier, or else the default.
    pub(super) fn precision(
        &self,
        qualifiers: &Qualifiers,
        ty: &Type,
        span: Span,
    ) -> Result<Option<Precision>> {
        match (ty.precision_class(), &qualifiers.precision) {
            (None, None) => Ok(None),
            (None, Some(word)) => Err(self.error(word.span, format!("`{ty}` has no precision"))),
            (Some(_), Some(word)) => Ok(Some(precision_named(word))),
            (Some(class), None) => match self.scopes.default_precision(&class) {
                Some(default) => Ok(Some(default)),
                None => Err(self
                    .error(span, format!("`{class}` has no default precision here"))
                    .help(format!("put `precision highp {class};` at the top of the shader"))),
            },
        }
    }

    /// Obeys `precision mediump float;`.
    pub(super) fn default_precision(&mut self, word: &Token, written: &TypeName<'a>) -> Result<()> {
        let ty = self.type_defined_elsewhere(written)?;
        if written.array.is_some() || ty.precision_class().as_ref() != Some(&ty) {
            let message = "only `float`, `int` and samplers have a default precision";
            return Err(self.error(written.span, message));
        }
        self.scopes.set_default_precision(ty, precision_named(word));
        Ok(())
    }

    /// Refuses every qualifier of `place` but a precision and those in `allowed`.
    pub(super) fn allow_only(
        &self,
        given: &Qualifiers,
        allowed: &[&str],
        place: &str,
    ) -> Result<()> {
        let words =
            [given.invariant, given.interpolation, given.centroid, given.constant, given.storage];
        let layout = given.layout.iter().map(|(word, _)| word);
        match words.iter().flatten().chain(layout).find(|word| !allowed.contains(&word.text)) {
            Some(word) => {
                Err(self.error(word.span, format!("`{}` is not allowed on {place}", word.text)))
            }
            None => Ok(()),
        }
    }
}

fn precision_named(word: &Token) -> Precision {
    match word.text {
        "lowp" => Precision::Low,
        "mediump" => Precision::Medium,
        _ => Precision::High,
    }
}
