//! The preprocessor: obeys directives, and hands the lines that are left to macro expansion.
//!
//! There is no `#include`, as in the language itself. Engines that have one assemble a
//! [`Source`](super::Source) from pieces first.

mod condition;
mod definition;
mod macros;

pub use self::condition::evaluate;
use self::macros::Macros;
use super::lexer::{self, Token, TokenKind};
use super::version::{Dialect, Extension, Stage, Version};
use super::{Expansions, Result, Source, limits};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::memory;

const DIRECTIVES: [&str; 13] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
];

/// A stage's tokens once directives and macros are gone.
pub struct Preprocessed<'a> {
    pub tokens: Vec<Token<'a>>,
    pub dialect: Dialect,
    pub expansions: Expansions,
    /// Whether an `#extension` comes after some code.
    pub has_late_extension: bool,
}

/// Preprocesses `source`, whose continued lines are already joined.
pub fn preprocess<'a>(
    sources: &'a SourceMap,
    source: &'a Source,
    stage: Stage,
) -> Result<Preprocessed<'a>> {
    if source.text().len() > limits::SOURCE_BYTES {
        let message = format!("the shader is longer than {} bytes", limits::SOURCE_BYTES);
        return Err(sources.error(source.origin(), message));
    }
    let tokens = lexer::tokenize(source);
    // Each token is copied a few times, and may become a node of two trees.
    memory::claim(250 * tokens.len(), "this shader")
        .map_err(|error| sources.error(source.origin(), error.to_string()))?;
    let version_line = version_line(&tokens);
    let dialect = match version_line {
        [] => Dialect {
            stage,
            version: Version::Es100,
            // WebGL 1 allows these, and shaders without a `#version` are written against it.
            extensions: vec![Extension::GlobalInitializers],
        },
        line => Dialect { stage, version: version(sources, line)?, extensions: Vec::new() },
    };
    let mut preprocessor = Preprocessor {
        sources,
        macros: Macros::new(sources, dialect.version),
        dialect,
        conditionals: Vec::new(),
        output: Vec::with_capacity(tokens.len()),
        has_late_extension: false,
    };
    preprocessor.run(&tokens[version_line.len()..])?;
    let Preprocessor { output, dialect, macros, has_late_extension, .. } = preprocessor;
    Ok(Preprocessed {
        tokens: output,
        dialect,
        expansions: macros.into_expansions(),
        has_late_extension,
    })
}

/// The tokens of the `#version` line, or none if the shader does not start with one.
pub fn version_line<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match lexer::lines(tokens).next() {
        Some(line @ [hash, name, ..]) if (hash.text, name.text) == ("#", "version") => line,
        _ => &[],
    }
}

fn version(sources: &SourceMap, line: &[Token]) -> Result<Version> {
    let words: Vec<_> = line[2..].iter().map(|token| token.text).collect();
    match words[..] {
        ["100"] => Ok(Version::Es100),
        ["300", "es"] => Ok(Version::Es300),
        _ => Err(sources
            .error(span_of(line), "this version of GLSL is not supported")
            .help("use `#version 100` or `#version 300 es`")),
    }
}

fn span_of(line: &[Token]) -> Span {
    line[0].span.to(line[line.len() - 1].span)
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    /// The lines that follow are kept.
    Taken,
    /// No branch has been taken yet.
    Waiting,
    /// An earlier branch was taken, or the whole conditional is being skipped.
    Done,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    opened_at: Span,
    branch: Branch,
    has_else: bool,
}

struct Preprocessor<'a> {
    sources: &'a SourceMap,
    macros: Macros<'a>,
    dialect: Dialect,
    conditionals: Vec<Conditional>,
    output: Vec<Token<'a>>,
    has_late_extension: bool,
}

impl<'a> Preprocessor<'a> {
    fn run(&mut self, tokens: &[Token<'a>]) -> Result<()> {
        // A macro's arguments may span lines, so text is expanded a whole stretch at a time.
        let mut stretch = Vec::new();
        for line in lexer::lines(tokens) {
            if line[0].text == "#" {
                self.output.extend(self.macros.expand(&stretch)?);
                stretch.clear();
                self.directive(line)?;
            } else if self.is_keeping() {
                stretch.extend_from_slice(line);
            }
        }
        self.output.extend(self.macros.expand(&stretch)?);
        match self.conditionals.last() {
            Some(open) => Err(self.sources.error(open.opened_at, "this `#if` has no `#endif`")),
            None => Ok(()),
        }
    }

    fn is_keeping(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.branch == Branch::Taken)
    }

    fn directive(&mut self, line: &[Token<'a>]) -> Result<()> {
        let [_, name, rest @ ..] = line else { return Ok(()) };
        let span = span_of(line);
        match name.text {
            "if" | "ifdef" | "ifndef" => {
                let branch = if self.is_keeping() { self.test(name, rest)? } else { Branch::Done };
                self.conditionals.push(Conditional { opened_at: span, branch, has_else: false });
            }
            "elif" | "else" | "endif" => self.next_branch(name, rest)?,
            _ if !self.is_keeping() => {}
            "define" => self.macros.define(name, rest)?,
            "undef" => self.macros.undefine(self.only_name(name, rest)?)?,
            "extension" => self.extension(span, rest)?,
            "line" => self.macros.renumber(name, rest)?,
            "pragma" => self.pragma(span, rest)?,
            "error" => {
                return Err(self.sources.error(span, "the shader stops itself with `#error`"));
            }
            "version" => {
                return Err(self
                    .sources
                    .error(span, "`#version` must come before everything else"));
            }
            _ => return Err(self.unknown_directive(name)),
        }
        Ok(())
    }

    fn next_branch(&mut self, name: &Token<'a>, rest: &[Token<'a>]) -> Result<()> {
        let error = |problem| self.sources.error(name.span, format!("`#{}` {problem}", name.text));
        let mut conditional = self.conditionals.pop().ok_or_else(|| error("has no `#if`"))?;
        if name.text != "elif" && !rest.is_empty() && self.is_keeping() {
            return Err(error("must be alone on its line"));
        }
        if name.text == "endif" {
            return Ok(());
        }
        if conditional.has_else {
            return Err(error("comes after `#else`"));
        }
        conditional.has_else = name.text == "else";
        conditional.branch = match conditional.branch {
            Branch::Waiting if conditional.has_else => Branch::Taken,
            Branch::Waiting => self.test(name, rest)?,
            Branch::Taken | Branch::Done => Branch::Done,
        };
        self.conditionals.push(conditional);
        Ok(())
    }

    fn test(&mut self, name: &Token<'a>, rest: &[Token<'a>]) -> Result<Branch> {
        let holds = match name.text {
            "ifdef" => self.macros.is_defined(self.only_name(name, rest)?.text),
            "ifndef" => !self.macros.is_defined(self.only_name(name, rest)?.text),
            _ => {
                let tokens = self.macros.expand_condition(rest)?;
                evaluate(self.sources, &tokens, name.span.to(span_or(rest, name)))? != 0
            }
        };
        Ok(if holds { Branch::Taken } else { Branch::Waiting })
    }

    fn only_name<'t>(&self, directive: &Token, rest: &'t [Token<'a>]) -> Result<&'t Token<'a>> {
        match rest {
            [name] if name.kind == TokenKind::Word => Ok(name),
            _ => Err(self.sources.error(
                span_or(rest, directive),
                format!("`#{}` takes one macro name", directive.text),
            )),
        }
    }

    fn extension(&mut self, span: Span, rest: &[Token]) -> Result<()> {
        let words: Vec<_> = rest.iter().map(|token| token.text).collect();
        let (name, behavior) = match words[..] {
            ["all", ":", "require" | "enable"] => {
                return Err(self.sources.error(span, "`all` can only be `warn` or `disable`"));
            }
            [name, ":", behavior @ ("require" | "enable" | "warn" | "disable")] => (name, behavior),
            _ => {
                let expected =
                    "expected `#extension NAME : require`, `enable`, `warn` or `disable`";
                return Err(self.sources.error(span, expected));
            }
        };
        let known = Extension::of(self.dialect.version);
        let named = |extension: &Extension| name == "all" || name == extension.name();
        if behavior == "require" && !known.iter().any(named) {
            let message = format!("`{name}` is not supported in {}", self.dialect.version);
            let names = known.iter().map(|extension| extension.name());
            return Err(self.sources.error(rest[0].span, message).suggest(name, names));
        }
        // A wrapper's declarations have empty spans, and do not count as the file's code.
        if self.dialect.version == Version::Es300
            && self.output.last().is_some_and(|token| !token.span.range().is_empty())
        {
            let message = "in GLSL ES 3.00, `#extension` must come before all code";
            return Err(self.sources.error(span, message).help("move it to just after `#version`"));
        }
        self.has_late_extension |= !self.output.is_empty();
        self.dialect.extensions.retain(|extension| !named(extension));
        if behavior != "disable" {
            self.dialect.extensions.extend(known.iter().copied().filter(named));
        }
        Ok(())
    }

    /// No pragma changes a result here, since every result is invariant already.
    fn pragma(&self, span: Span, rest: &[Token]) -> Result<()> {
        let words = rest.iter().map(|token| token.text);
        if words.eq(["STDGL", "invariant", "(", "all", ")"])
            && (self.dialect.stage, self.dialect.version) == (Stage::Fragment, Version::Es300)
        {
            return Err(self.sources.error(span, "`invariant(all)` is for vertex shaders only"));
        }
        Ok(())
    }

    fn unknown_directive(&self, name: &Token) -> Diagnostic {
        let error = self.sources.error(name.span, format!("unknown directive `#{}`", name.text));
        match name.text {
            "include" => error.note("GLSL has no `#include`; only Cocos effects can use one"),
            _ => error.suggest(name.text, DIRECTIVES),
        }
    }
}

fn span_or(tokens: &[Token], fallback: &Token) -> Span {
    if tokens.is_empty() { fallback.span } else { span_of(tokens) }
}
