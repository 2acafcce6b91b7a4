//! Parses what declares a name: variables, structs, uniform blocks and functions.

use super::ast::{
    ArraySize, BaseType, Declaration, Declarator, Item, Parameter, Prototype, Qualifiers, TypeName,
    UniformBlock, Variables,
};
use super::{Parser, keywords};
use crate::glsl::Result;
use crate::glsl::lexer::{Token, TokenKind};
use crate::glsl::types::Type;
use crate::glsl::version::Version;

impl<'a> Parser<'_, 'a> {
    pub(super) fn item(&mut self) -> Result<Item<'a>> {
        if self.cursor.is_at("precision") {
            return Ok(Item::Declaration(self.declaration()?));
        }
        if let [first, _, Token { text: "," | ";", .. }, ..] = self.cursor.rest()
            && first.text == "invariant"
        {
            self.cursor.advance();
            return Ok(Item::Invariant(self.until_semicolon(Self::name)?));
        }
        let qualifiers = self.qualifiers()?;
        if let Some(storage @ Token { text: "uniform", .. }) = qualifiers.storage {
            if self.cursor.eat(";") {
                self.require_300(storage.span, "layout qualifiers")?;
                return Ok(Item::DefaultLayout(qualifiers));
            }
            if let [name, Token { text: "{", .. }, ..] = self.cursor.rest()
                && name.text != "struct"
            {
                return Ok(Item::Block(self.uniform_block(qualifiers)?));
            }
        }
        let ty = self.type_name()?;
        if !self.is_at_function_name() {
            return self.variables(qualifiers, ty).map(Item::Declaration);
        }
        let name = self.name()?;
        self.cursor.expect("(")?;
        let parameters = self.list(Self::parameter)?;
        let body = if self.cursor.eat(";") { None } else { Some(self.braced_statements()?) };
        Ok(Item::Function(Prototype { qualifiers, result: ty, name, parameters }, body))
    }

    fn is_at_function_name(&self) -> bool {
        matches!(self.cursor.rest(), [_, Token { text: "(", .. }, ..])
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        let word = self.cursor.peek().text;
        if keywords::is_keyword(word, self.version) {
            return matches!(word, "struct" | "precision")
                || keywords::is_qualifier(word, self.version);
        }
        let is_built_in_type = || Type::named(word, self.version).is_some();
        self.after_type().is_some_and(|next| {
            next.kind == TokenKind::Word || (next.text == "," && is_built_in_type())
        })
    }

    pub(super) fn declaration(&mut self) -> Result<Declaration<'a>> {
        if self.cursor.eat("precision") {
            if !matches!(self.cursor.peek().text, "lowp" | "mediump" | "highp") {
                return Err(self.cursor.expected("`lowp`, `mediump` or `highp`"));
            }
            let (precision, ty) = (self.cursor.advance(), self.type_name()?);
            self.cursor.expect(";")?;
            return Ok(Declaration::DefaultPrecision(precision, ty));
        }
        let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
        if self.is_at_function_name() {
            let message = "a function cannot be declared inside another";
            let error = self.cursor.sources.error(self.cursor.peek().span, message);
            return Err(error.help("check for a missing `}` above"));
        }
        self.variables(qualifiers, ty)
    }

    fn variables(
        &mut self,
        qualifiers: Qualifiers<'a>,
        ty: TypeName<'a>,
    ) -> Result<Declaration<'a>> {
        let declarators = if self.cursor.eat(";") {
            Vec::new()
        } else {
            // The grammar lets the first declarator be empty, as in `struct S { int a; }, s;`.
            self.cursor.eat(",");
            self.until_semicolon(Self::declarator)?
        };
        Ok(Declaration::Variables(Box::new(Variables { qualifiers, ty, declarators })))
    }

    fn until_semicolon<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor.eat(",") {
            items.push(item(self)?);
        }
        self.cursor.expect(";")?;
        Ok(items)
    }

    pub(super) fn declarator(&mut self) -> Result<Declarator<'a>> {
        let (name, array) = (self.name()?, self.array_size()?);
        let initializer = self.cursor.eat("=").then(|| self.assignment()).transpose()?;
        Ok(Declarator { name, array, initializer })
    }

    fn parameter(&mut self) -> Result<Parameter<'a>> {
        let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
        let name = (self.cursor.peek().kind == TokenKind::Word).then(|| self.name()).transpose()?;
        Ok(Parameter { qualifiers, ty, name, array: self.array_size()? })
    }

    fn uniform_block(&mut self, qualifiers: Qualifiers<'a>) -> Result<UniformBlock<'a>> {
        let name = self.name()?;
        self.require_300(name.span, "uniform blocks")?;
        let members = self.members()?;
        let instance = (!self.cursor.is_at(";")).then(|| self.declarator()).transpose()?;
        self.cursor.expect(";")?;
        Ok(UniformBlock { qualifiers, name, members, instance })
    }

    fn members(&mut self) -> Result<Vec<Variables<'a>>> {
        self.cursor.expect("{")?;
        let mut members = Vec::new();
        while members.is_empty() || !self.cursor.eat("}") {
            let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
            let declarators = self.until_semicolon(Self::declarator)?;
            members.push(Variables { qualifiers, ty, declarators });
        }
        Ok(members)
    }

    pub(super) fn type_name(&mut self) -> Result<TypeName<'a>> {
        let start = self.cursor.peek().span;
        let base = if self.cursor.eat("struct") {
            let name = (!self.cursor.is_at("{")).then(|| self.name()).transpose()?;
            BaseType::Struct { name, members: self.nested(Self::members)? }
        } else {
            BaseType::Named(self.name_or_type("a type")?)
        };
        Ok(TypeName { base, array: self.array_size()?, span: start.to(self.cursor.previous) })
    }

    pub(super) fn array_size(&mut self) -> Result<Option<ArraySize<'a>>> {
        if !self.cursor.eat("[") {
            return Ok(None);
        }
        let start = self.cursor.previous;
        let length = (!self.cursor.is_at("]")).then(|| self.assignment()).transpose()?;
        self.cursor.expect("]")?;
        let span = start.to(self.cursor.previous);
        if self.cursor.is_at("[") {
            return Err(self.cursor.sources.error(span, "GLSL ES has no arrays of arrays"));
        }
        Ok(Some(ArraySize { length: length.map(Box::new), span }))
    }

    pub(super) fn qualifiers(&mut self) -> Result<Qualifiers<'a>> {
        let qualifiers = Qualifiers {
            invariant: self.qualifier(&["invariant"]),
            interpolation: self.qualifier(&["smooth", "flat"]),
            layout: match self.qualifier(&["layout"]) {
                Some(_) => self.cursor.expect("(").and_then(|()| self.list(Self::layout_entry))?,
                None => Vec::new(),
            },
            centroid: self.qualifier(&["centroid"]),
            constant: self.qualifier(&["const"]),
            storage: self.qualifier(&["uniform", "attribute", "varying", "in", "out", "inout"]),
            precision: self.qualifier(&["lowp", "mediump", "highp"]),
        };
        let next = self.cursor.peek();
        if keywords::is_qualifier(next.text, self.version) {
            let message = format!("`{}` is repeated or out of order", next.text);
            let order = "the order is: invariant, interpolation, layout, storage, precision";
            return Err(self.cursor.sources.error(next.span, message).note(order));
        }
        if let ("attribute" | "varying", Version::Es300) = (next.text, self.version) {
            let message = format!("{} has no `{}`", self.version, next.text);
            return Err(self.cursor.sources.error(next.span, message).help("write `in` or `out`"));
        }
        if let [Token { text: "layout", span, .. }, Token { text: "(", .. }, ..] =
            self.cursor.rest()
        {
            self.require_300(*span, "layout qualifiers")?;
        }
        Ok(qualifiers)
    }

    fn qualifier(&mut self, words: &[&str]) -> Option<Token<'a>> {
        let word = self.cursor.peek().text;
        (words.contains(&word) && keywords::is_qualifier(word, self.version))
            .then(|| self.cursor.advance())
    }

    fn layout_entry(&mut self) -> Result<(Token<'a>, Option<u32>)> {
        let name = self.name()?;
        if !self.cursor.eat("=") {
            return Ok((name, None));
        }
        let (TokenKind::Int(value) | TokenKind::Uint(value)) = self.cursor.peek().kind else {
            return Err(self.cursor.expected("an integer"));
        };
        self.cursor.advance();
        Ok((name, Some(value)))
    }
}
