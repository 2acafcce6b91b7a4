//! Defines and expands macros.
//!
//! A token from a macro's body takes the span of the outermost use, so everything later points at
//! the line that the user would look at. [`Expansions`] adds the definition back to an error.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::condition::evaluate_sequence;
use super::definition::Macro;
use crate::diagnostic::{SourceMap, Span};
use crate::glsl::lexer::{Token, TokenKind};
use crate::glsl::version::{Extension, Version};
use crate::glsl::{Expansions, Result, limits};

/// What expansion has still to read.
#[derive(Clone, Copy)]
enum Pending<'a> {
    Token(Token<'a>),
    /// A macro's name met inside that macro, which is never expanded afterwards.
    Inert(Token<'a>),
    /// The end of a macro's replacement, from where its name expands again.
    EndOf(&'a str),
}

pub struct Macros<'a> {
    sources: &'a SourceMap,
    version: Version,
    defined: HashMap<&'a str, Rc<Macro<'a>>>,
    expanding: HashSet<&'a str>,
    expansions: Expansions,
    tokens_left: usize,
    /// What `#line` adds to `__LINE__`, and the value that it gave `__FILE__`.
    line_offset: u32,
    file_number: u32,
}

impl<'a> Macros<'a> {
    pub fn new(sources: &'a SourceMap, version: Version) -> Self {
        Self {
            sources,
            version,
            defined: HashMap::new(),
            expanding: HashSet::new(),
            expansions: Expansions::default(),
            tokens_left: limits::EXPANDED_TOKENS,
            line_offset: 0,
            file_number: 0,
        }
    }

    pub fn into_expansions(self) -> Expansions {
        self.expansions
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name) || self.predefined(name, 0).is_some()
    }

    fn predefined(&self, name: &str, line: u32) -> Option<u32> {
        match name {
            "__LINE__" => Some(line.wrapping_add(self.line_offset)),
            "__FILE__" => Some(self.file_number),
            "__VERSION__" => Some(self.version.number()),
            "GL_ES" | "GL_FRAGMENT_PRECISION_HIGH" => Some(1),
            _ => Extension::of(self.version).iter().any(|known| known.name() == name).then_some(1),
        }
    }

    /// Obeys `#define`, given the tokens after that word.
    pub fn define(&mut self, directive: &Token, tokens: &[Token<'a>]) -> Result<()> {
        let [name @ Token { kind: TokenKind::Word, .. }, rest @ ..] = tokens else {
            return Err(self.sources.error(directive.span, "`#define` needs a macro name"));
        };
        self.refuse_reserved(name)?;
        let new = Rc::new(Macro::read(self.sources, name.span, rest)?);
        match self.defined.insert(name.text, Rc::clone(&new)) {
            Some(old) if !old.is_same_as(&new) => Err(self
                .sources
                .error(name.span, format!("macro `{}` is defined twice, differently", name.text))
                .also(self.sources, old.name, "first defined here")),
            _ => Ok(()),
        }
    }

    pub fn undefine(&mut self, name: &Token) -> Result<()> {
        self.refuse_reserved(name)?;
        self.defined.remove(name.text);
        Ok(())
    }

    fn refuse_reserved(&self, name: &Token) -> Result<()> {
        let text = name.text;
        if text == "defined" || text.starts_with("GL_") || self.predefined(text, 0).is_some() {
            return Err(self
                .sources
                .error(name.span, format!("the macro name `{text}` is reserved")));
        }
        Ok(())
    }

    /// Obeys `#line`. It moves only `__LINE__` and `__FILE__`: errors keep the real place.
    pub fn renumber(&mut self, directive: &Token, tokens: &[Token<'a>]) -> Result<()> {
        let expanded = self.expand(tokens)?;
        let (next_line, file) = match evaluate_sequence(self.sources, &expanded, directive.span)?[..]
        {
            [line] => (line as u32, self.file_number),
            [line, file] => (line as u32, file as u32),
            _ => {
                return Err(self
                    .sources
                    .error(directive.span, "`#line` takes one or two integer expressions"));
            }
        };
        self.line_offset = next_line.wrapping_sub(directive.line + 1);
        self.file_number = file;
        Ok(())
    }

    /// Expands every macro in ordinary text.
    pub fn expand(&mut self, tokens: &[Token<'a>]) -> Result<Vec<Token<'a>>> {
        let output = self.rescan(tokens.iter().copied().map(Pending::Token).collect(), 0)?;
        Ok(output.into_iter().filter_map(Pending::token).collect())
    }

    /// Expands the expression of an `#if`, after evaluating its `defined` operators.
    pub fn expand_condition(&mut self, mut tokens: &[Token<'a>]) -> Result<Vec<Token<'a>>> {
        let mut resolved = Vec::new();
        while let Some(&token) = tokens.split_off_first() {
            let is_operator = token.text == "defined";
            resolved.push(if is_operator {
                self.evaluate_defined(token, &mut tokens)?
            } else {
                token
            });
        }
        let expanded = self.expand(&resolved)?;
        match expanded.iter().find(|token| (token.kind, token.text) == (TokenKind::Word, "defined"))
        {
            Some(token) => Err(self
                .sources
                .error(token.span, "a macro cannot expand to the `defined` operator")
                .help("write `defined` in the `#if` itself")),
            None => Ok(expanded),
        }
    }

    fn rescan(&mut self, mut stack: Vec<Pending<'a>>, depth: usize) -> Result<Vec<Pending<'a>>> {
        stack.reverse();
        let mut output = Vec::with_capacity(stack.len());
        while let Some(item) = self.pop(&mut stack) {
            let Pending::Token(name @ Token { kind: TokenKind::Word, .. }) = item else {
                output.push(item);
                continue;
            };
            let number = |value| Pending::Token(Token { kind: TokenKind::Int(value), ..name });
            if let Some(value) = self.predefined(name.text, name.line) {
                output.push(number(value));
            } else if let Some(definition) = self.defined.get(name.text).cloned() {
                if self.expanding.contains(name.text) {
                    output.push(Pending::Inert(name));
                } else if definition.parameters.is_some() && !opens_arguments(&stack) {
                    output.push(item);
                } else {
                    self.replace(name, &definition, &mut stack, depth)?;
                }
            } else {
                output.push(item);
            }
        }
        Ok(output)
    }

    /// Takes a use's arguments off `stack`, and puts the replacement there to be read again.
    fn replace(
        &mut self,
        name: Token<'a>,
        definition: &Macro<'a>,
        stack: &mut Vec<Pending<'a>>,
        depth: usize,
    ) -> Result<()> {
        let (mut span, mut line, mut arguments) = (name.span, name.line, Vec::new());
        if let Some(parameters) = &definition.parameters {
            if depth == limits::NESTING {
                let message = format!("macro arguments are nested more than {depth} deep");
                return Err(self.sources.error(span, message));
            }
            let (raw, close) = self.arguments(&name, parameters.len(), stack)?;
            // `__LINE__` in the body is the line of the closing parenthesis.
            (span, line) = (span.to(close.span), close.line);
            for argument in raw {
                self.spend(argument.len(), span)?;
                arguments.push(self.rescan(argument, depth + 1)?);
            }
        }
        let last = definition.body.last().map_or(definition.name, |token| token.span);
        self.expansions.add(span, definition.name.to(last));
        self.expanding.insert(name.text);
        stack.push(Pending::EndOf(name.text));
        for token in definition.body.iter().rev() {
            let own = [Pending::Token(Token { span, line, ..*token })];
            let parameter = definition.parameters.iter().flatten().position(|&p| p == token.text);
            let replacement = parameter.map_or(&own[..], |index| &arguments[index]);
            self.spend(replacement.len().max(1), span)?;
            stack.extend(replacement.iter().rev());
        }
        Ok(())
    }

    /// Reads `(a, b)`. Returns the arguments and the closing parenthesis.
    fn arguments(
        &mut self,
        name: &Token,
        expected: usize,
        stack: &mut Vec<Pending<'a>>,
    ) -> Result<(Vec<Vec<Pending<'a>>>, Token<'a>)> {
        self.pop(stack);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0usize);
        let close = loop {
            let Some((item, token)) = self.pop(stack).and_then(|item| Some((item, item.token()?)))
            else {
                let message = format!("the arguments of macro `{}` are never closed", name.text);
                return Err(self.sources.error(name.span, message));
            };
            match token.text {
                ")" if depth == 0 => break token,
                "," if depth == 0 => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            current.push(item);
        };
        if expected > 0 || !arguments.is_empty() || !current.is_empty() {
            arguments.push(current);
        }
        if arguments.len() != expected {
            let (name, span, given) = (name.text, name.span.to(close.span), arguments.len());
            let message = format!("macro `{name}` takes {expected} argument(s), not {given}");
            return Err(self.sources.error(span, message));
        }
        Ok((arguments, close))
    }

    /// Takes `NAME` or `(NAME)` from the start of `rest`, and returns a token for 0 or 1.
    fn evaluate_defined(&self, operator: Token<'a>, rest: &mut &[Token<'a>]) -> Result<Token<'a>> {
        match *rest {
            [Token { text: "(", .. }, name, Token { text: ")", .. }, after @ ..]
            | [name, after @ ..]
                if name.kind == TokenKind::Word =>
            {
                *rest = after;
                Ok(Token { kind: TokenKind::Int(self.is_defined(name.text).into()), ..operator })
            }
            _ => Err(self.sources.error(operator.span, "`defined` takes one macro name")),
        }
    }

    fn pop(&mut self, stack: &mut Vec<Pending<'a>>) -> Option<Pending<'a>> {
        loop {
            match stack.pop()? {
                Pending::EndOf(name) => self.expanding.remove(name),
                item => return Some(item),
            };
        }
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Result<()> {
        self.tokens_left = self.tokens_left.checked_sub(tokens).ok_or_else(|| {
            let limit = limits::EXPANDED_TOKENS;
            self.sources.error(span, format!("macros expand to more than {limit} tokens"))
        })?;
        Ok(())
    }
}

impl<'a> Pending<'a> {
    fn token(self) -> Option<Token<'a>> {
        match self {
            Self::Token(token) | Self::Inert(token) => Some(token),
            Self::EndOf(_) => None,
        }
    }
}

fn opens_arguments(stack: &[Pending]) -> bool {
    stack.iter().rev().find_map(|item| item.token()).is_some_and(|next| next.text == "(")
}
