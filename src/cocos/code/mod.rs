//! Turns a `CCProgram` into GLSL ES, by the steps that the engine takes.
//!
//! ```text
//! on loading:        include -> macros -> switches -> prune
//! for each variant:  unroll -> translate -> Source
//! ```
//!
//! Nothing here understands expressions or decides an `#if`. It only moves and renames the user's
//! tokens, so a driver compiles what they wrote, and each token keeps its place for errors.

mod blocks;
mod chunks;
mod include;
mod lengths;
mod macros;
mod outline;
mod prune;
mod switches;
mod token;
mod translate;
mod uniforms;
mod unroll;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

pub use self::include::Library;
pub use self::switches::set_default;
pub use self::token::Token;
use self::token::{directive, lines};
pub use self::translate::Target;
pub use self::uniforms::{Shape, Uniform};
use super::{CocosDiagnostic, Edition};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::glsl::{Expansions, Source, Stage};
use crate::material::Parameter;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The text that each switch is defined as.
pub type Defines = BTreeMap<String, String>;

/// One stage of a pass, as the editor leaves it after import.
pub struct Code {
    stage: Stage,
    tokens: Vec<Token>,
    /// The function whose result is the stage's, if the program has no `main`.
    entry: Option<String>,
    /// Where the pass names the program.
    pub origin: Span,
    pub expansions: Expansions,
    pub switches: Vec<Parameter>,
    /// Those of the engine's chunks too, even if nothing reads them and they are pruned.
    pub uniform_names: Vec<String>,
    /// One for each import-time macro that replaces a different one of its name.
    pub diagnostics: Vec<CocosDiagnostic>,
}

impl Code {
    /// Imports the program that a pass names, at `origin`, as `program` or `program:entry`.
    pub fn import(
        library: &mut Library,
        (name, origin): (&str, Span),
        stage: Stage,
        edition: Edition,
    ) -> crate::Result<Self> {
        let (program, entry) = name.split_once(':').unwrap_or((name, "main"));
        let (program, entry) = (program.trim(), entry.trim());
        let included = library.gather(program, origin, edition)?;
        let sources = &library.sources;
        let mut diagnostics = Vec::new();
        let (tokens, expansions) =
            macros::substitute(sources, &included, edition, &mut diagnostics)?;
        let switches = switches::collect(sources, &tokens)?;
        let tokens = outline::terminate_blocks(tokens);
        let uniform_names = blocks::uniform_names(&tokens);
        let tokens = prune::keep_reachable(tokens, entry).map_err(|functions| {
            let error = sources.error(origin, format!("`{program}` has no function `{entry}`"));
            error.suggest(entry, functions.iter().map(String::as_str))
        })?;
        let entry = (entry != "main").then(|| entry.to_owned());
        Ok(Self { stage, tokens, entry, origin, expansions, switches, uniform_names, diagnostics })
    }

    /// Every uniform that it declares, under any setting of its switches.
    pub fn uniforms(&self, sources: &SourceMap) -> Vec<Uniform> {
        let sizes = LazyCell::new(|| lengths::measure_uniforms(sources, self));
        uniforms::declared(&self.tokens, &self.switches, &|name| sizes.get(name).copied())
    }

    /// The span of the first mention of the variable that `name` is, or is a part of.
    pub fn find_name(&self, name: &str) -> Span {
        let variable = name.split(['.', '[']).next().unwrap_or(name);
        self.tokens.iter().find(|token| *token == variable).map_or(self.origin, |token| token.span)
    }

    /// Its vertex attributes, each with its number of components.
    pub fn attributes(&self) -> Vec<(String, usize)> {
        uniforms::attributes(&self.tokens)
    }

    /// The GLSL for one setting of the switches.
    pub fn translate(
        &self,
        sources: &SourceMap,
        defines: &Defines,
        target: Target,
    ) -> Result<Source> {
        let tokens = unroll::unroll(sources, &self.tokens, defines)?;
        let own = defined_names(&tokens);
        let mentioned: HashSet<_> = tokens.iter().map(Token::text).collect();
        let wanted = |name: &str| mentioned.contains(name) && !own.contains(name);
        let defines: String = defines
            .iter()
            .filter(|(name, _)| wanted(name))
            .map(|(name, value)| format!("#define {name} {value}\n"))
            .collect();
        Ok(translate::translate(self, tokens, &defines, target))
    }
}

/// The macros that `tokens` leave to the GLSL preprocessor.
fn defined_names(tokens: &[Token]) -> HashSet<&str> {
    let names = lines(tokens).filter_map(|line| match directive(line)? {
        ("define", [name, ..]) => Some(name.text()),
        _ => None,
    });
    names.collect()
}
