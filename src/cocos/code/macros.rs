//! Substitutes the macros that the editor handles on import. They hold for the whole stage,
//! wherever they are defined and under whatever `#if`, and their bodies may hold directives.

use std::collections::{HashMap, HashSet};

use super::Result;
use super::switches::describes_switch;
use super::token::{CONTINUATION, LINE_BREAK, Token, bracketed, directive, lines, pragma, weight};
use crate::cocos::{CocosDiagnostic, Edition, limits};
use crate::diagnostic::{SourceMap, Span};
use crate::glsl::Expansions;

/// The stage with those macros gone, and where they were used.
pub fn substitute(
    sources: &SourceMap,
    tokens: &[Token],
    edition: Edition,
    diagnostics: &mut Vec<CocosDiagnostic>,
) -> Result<(Vec<Token>, Expansions)> {
    let (tested, declared) = (tested_names(tokens), declared_names(tokens));
    let (mut macros, mut rest) = (HashMap::new(), Vec::with_capacity(tokens.len()));
    for line in lines(tokens) {
        let found = match (directive(line), pragma(line)) {
            // Which names the engine defines varies by version, so they give way to the user's.
            (Some(("define", [name, ..])), _)
                if name.is_built_in && declared.contains(name.text()) =>
            {
                continue;
            }
            (Some(("define", [name, rest @ ..])), _) if !tested.contains(name.text()) => {
                let is_beyond_glsl = rest.iter().any(|token| token == "#" || token == "##");
                (edition == Edition::Two || is_beyond_glsl).then_some((name, rest))
            }
            (_, Some(("define", [name, rest @ ..]))) if !describes_switch(name, rest) => {
                Some((name, rest))
            }
            _ => None,
        };
        match found.and_then(|(name, rest)| Some((name.text(), Macro::new(name, rest)?))) {
            Some((name, found)) => {
                if let Some(first) = macros.insert(name, found)
                    && macros[name].conflicts_with(&first)
                {
                    let (subject, span) =
                        (format!("the import-time macro `{name}`"), macros[name].name.span);
                    diagnostics.push(CocosDiagnostic::from_duplicate(
                        sources,
                        &subject,
                        first.name.span,
                        span,
                    ));
                }
            }
            None => rest.extend(line.iter().filter(|token| *token != CONTINUATION).cloned()),
        }
    }
    if macros.is_empty() {
        return Ok((rest, Expansions::default()));
    }
    let (active, expansions) = Default::default();
    let mut expander = Expander { sources, macros: &macros, active, expansions, spent: 0 };
    Ok((expander.expand(&rest, 0)?, expander.expansions))
}

/// The names whose being defined is asked or changed, which only the GLSL preprocessor can answer.
fn tested_names(tokens: &[Token]) -> HashSet<&str> {
    let tests = tokens.windows(3).filter_map(|run| match (run[0].text(), run[1].text()) {
        ("#", "ifdef" | "ifndef" | "undef") | ("defined", "(") => Some(run[2].text()),
        ("defined", name) => Some(name),
        _ => None,
    });
    tests.collect()
}

/// The names that the user gives to macros, variables and functions: those that follow a word.
fn declared_names(tokens: &[Token]) -> HashSet<&str> {
    let uses = |before: &Token| !before.is_word() || ["return", "else"].contains(&before.text());
    let is_body = |run: &[Token]| run[0] == *"define";
    let declares = |run: &&[Token]| !run[2].is_built_in && !uses(&run[1]) && !is_body(run);
    tokens.windows(3).filter(declares).map(|run| run[2].text()).collect()
}

struct Macro {
    name: Token,
    parameters: Option<Vec<Token>>,
    body: Vec<Token>,
}

impl Macro {
    /// None if it has no name or its parameters are malformed.
    fn new(name: &Token, mut rest: &[Token]) -> Option<Self> {
        let mut parameters = None;
        if rest.first().is_some_and(|open| open == "(" && !open.follows_space) {
            let (names, length) =
                bracketed(rest).filter(|(all, _)| all.len() <= limits::NESTING)?;
            let name_in = |part: &&[Token]| part.iter().find(|token| token.is_word()).cloned();
            parameters = Some(names.iter().map(name_in).collect::<Option<_>>()?);
            rest = &rest[length..];
        }
        let mut body = Vec::new();
        for line in rest.split(|token| token == CONTINUATION) {
            let is_directive = line.first().is_some_and(|first| first == "#");
            let fence = is_directive.then(|| name.with_text(LINE_BREAK));
            body.extend(fence.iter().chain(line).chain(&fence).cloned());
        }
        name.is_word().then(|| Self { name: name.clone(), parameters, body })
    }

    /// Whether this and `earlier` are both the user's, and have different bodies.
    fn conflicts_with(&self, earlier: &Self) -> bool {
        let is_same = self.body.iter().map(Token::text).eq(earlier.body.iter().map(Token::text));
        !is_same && !self.name.is_built_in && !earlier.name.is_built_in
    }

    fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|parameter| parameter == token.text())
    }
}

struct Expander<'a> {
    sources: &'a SourceMap,
    macros: &'a HashMap<&'a str, Macro>,
    /// The macros being expanded, whose names stand for themselves meanwhile.
    active: Vec<&'a str>,
    expansions: Expansions,
    spent: usize,
}

impl<'a> Expander<'a> {
    fn expand(&mut self, mut tokens: &[Token], depth: usize) -> Result<Vec<Token>> {
        let mut output = Vec::with_capacity(tokens.len());
        while let [name, rest @ ..] = tokens {
            tokens = rest;
            let has_arguments = rest.first().is_some_and(|next| next == "(");
            let Some(found) = self.lookup(name, has_arguments) else {
                output.push(name.clone());
                continue;
            };
            let (mut arguments, mut span) = (Vec::new(), name.span);
            if let Some(parameters) = &found.parameters {
                let count = parameters.len();
                let wrong = || format!("macro `{}` takes {count} argument(s)", name.text());
                let (given, length) = bracketed(rest)
                    .filter(|(given, _)| given.len() == count)
                    .ok_or_else(|| self.sources.error(span, wrong()))?;
                (arguments, span, tokens) =
                    (given, span.to(rest[length - 1].span), &rest[length..]);
            }
            output.extend(self.replace(found, &arguments, span, depth)?);
        }
        Ok(output)
    }

    fn lookup(&self, name: &Token, has_arguments: bool) -> Option<&'a Macro> {
        let get = |name: &Token| {
            self.macros.get(name.text()).filter(|_| !self.active.contains(&name.text()))
        };
        let found = get(name)?;
        match (&found.parameters, &found.body[..]) {
            (Some(_), _) => has_arguments.then_some(found),
            // Another name for a macro with parameters takes that one's arguments.
            (None, [other]) if has_arguments => {
                get(other).filter(|other| other.parameters.is_some()).or(Some(found))
            }
            (None, _) => Some(found),
        }
    }

    fn replace(
        &mut self,
        found: &'a Macro,
        arguments: &[&[Token]],
        span: Span,
        depth: usize,
    ) -> Result<Vec<Token>> {
        self.spend(1 + arguments.iter().map(|given| given.len()).sum::<usize>(), span, depth)?;
        let expanded = arguments.iter().map(|given| self.expand(given, depth + 1));
        let expanded: Vec<_> = expanded.collect::<Result<_>>()?;
        let mut filled: Vec<Token> = Vec::new();
        let is_paste = |place: Option<usize>| {
            place.and_then(|place| found.body.get(place)).is_some_and(|token| token == "##")
        };
        for (place, token) in found.body.iter().enumerate().filter(|(_, token)| *token != "##") {
            let (joins_last, joins_next) =
                (is_paste(place.checked_sub(1)), is_paste(Some(place + 1)));
            let mut own = [token.clone()];
            own[0].span = span;
            let mut part = match found.parameter(token) {
                Some(index) if joins_last || joins_next => arguments[index],
                Some(index) => &expanded[index],
                None => &own,
            };
            self.spend(weight(part).max(1), span, depth)?;
            if let (true, Some(last), [first, rest @ ..]) = (joins_last, filled.last_mut(), part) {
                *last = last.with_text(&[last.text(), first.text()].concat());
                self.spend(last.text().len(), span, depth)?;
                part = rest;
            }
            filled.extend_from_slice(part);
        }
        // `-X` must not become `--1`, wherever the pieces end up next to each other.
        filled.iter_mut().for_each(|token| token.follows_space = true);
        if !found.name.is_built_in && depth == 0 {
            let last = found.body.last().unwrap_or(&found.name);
            self.expansions.add(span, found.name.span.to(last.span));
        }
        self.active.push(found.name.text());
        let replacement = self.expand(&filled, depth + 1);
        self.active.pop();
        replacement
    }

    fn spend(&mut self, tokens: usize, span: Span, depth: usize) -> Result<()> {
        self.spent += tokens;
        if self.spent > limits::TOKENS || depth > limits::NESTING {
            let (count, depth) = (limits::TOKENS, limits::NESTING);
            let message = format!("macros may expand to {count} tokens, and nest {depth} deep");
            return Err(self.sources.error(span, message).label("this goes past that"));
        }
        Ok(())
    }
}
