//! The GLSL ES 1.00 and 3.00 front end. docs/glsl.md says what it accepts.
//!
//! ```text
//! Source -> lexer -> preprocess -> syntax -> check -> link -> lower -> Program
//!             tokens         tokens        ast     tree
//! ```
//!
//! Every pass stops at its first error, and stays within the `limits`.

mod builtins;
mod check;
mod cursor;
mod effect;
mod expansions;
pub(crate) mod lexer;
mod limits;
mod link;
mod lower;
mod operator;
mod portable;
mod preprocess;
mod source;
mod syntax;
mod tree;
mod types;
mod version;
pub(crate) mod webgl;
mod zeroing;

pub use effect::{File, GlslEffect};
pub(crate) use expansions::Expansions;
pub use source::Source;
pub use version::Stage;

use self::preprocess::Preprocessed;
use self::tree::{Unit, Variable};
use self::types::Type;
use crate::diagnostic::{Diagnostic, SourceMap};
use crate::program::{GlslSource, Shader};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Compiles and links a vertex and a fragment shader, whose pieces come from `sources`.
///
/// The shader keeps both texts, for drivers.
///
/// ```
/// use pixelproof::diagnostic::SourceMap;
/// use pixelproof::glsl::{self, Source};
///
/// let mut sources = SourceMap::default();
/// let files = [
///     sources.add("flat.vert", "attribute vec4 a_position; void main() { gl_Position = a_position; }"),
///     sources.add("flat.frag", "uniform lowp vec4 tint; void main() { gl_FragColor = tint; }"),
/// ];
/// let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
/// let shader = glsl::compile(&sources, &vertex, &fragment)?;
/// assert_eq!(shader.fragment().uniforms()[0].name, "tint");
/// # Ok::<(), pixelproof::Error>(())
/// ```
pub fn compile(sources: &SourceMap, vertex: &Source, fragment: &Source) -> crate::Result<Shader> {
    let fragment_unit = analyze(sources, fragment, Stage::Fragment)?;
    link(sources, &analyze(sources, vertex, Stage::Vertex)?, &fragment_unit)
}

/// Checks one stage by itself, as a driver's compiler does before anything is linked.
pub fn validate(sources: &SourceMap, source: &Source, stage: Stage) -> crate::Result<()> {
    analyze(sources, source, stage)?;
    Ok(())
}

fn analyze(sources: &SourceMap, source: &Source, stage: Stage) -> Result<Unit> {
    let (origin, joined) = (source.origin(), source.join_continued_lines());
    let Preprocessed { mut tokens, dialect, expansions, has_late_extension } =
        preprocess::preprocess(sources, &joined, stage)?;
    (0..).zip(&mut tokens).for_each(|(index, token)| token.index = index);
    let unit = syntax::parse(sources, &tokens, dialect.version, origin)
        .and_then(|items| check::check(sources, &items, dialect, origin))
        .map_err(|error| expansions.explain(sources, error))?;
    let rewrite = |insertions| {
        let rewritten = portable::rewritten(&tokens, &unit, has_late_extension, insertions);
        rewritten.unwrap_or_else(|| source.text().to_owned())
    };
    let text = rewrite(Default::default());
    let zeroed_text =
        source.zeroes_variables.then(|| rewrite(zeroing::find_initializers(&tokens, &unit)));
    Ok(Unit { text, zeroed_text, ..unit })
}

fn link(sources: &SourceMap, vertex: &Unit, fragment: &Unit) -> crate::Result<Shader> {
    link::check(sources, vertex, fragment)?;
    link::warn_of_dropped_outputs(sources, fragment);
    let color_output = match fragment.color_output().map(|id| fragment.variable(id)) {
        Some(Variable { name, ty: Type::Array(..), .. }) => format!("{name}[0]"),
        Some(Variable { name, ty: Type::Vector(_, 4), .. }) => name.clone(),
        // No alpha is written, and the exact frame's is then 0.
        _ => "vec4(0.0)".to_owned(),
    };
    let shader = Shader::link(lower::lower(sources, vertex)?, lower::lower(sources, fragment)?)?;
    // A driver gets the user's own text wherever that means the same.
    let zeroed_text = fragment
        .zeroed_text
        .as_ref()
        .filter(|_| !shader.fragment().find_zeroed_variables().is_empty());
    let (vertex, fragment) = (vertex.text.clone(), zeroed_text.unwrap_or(&fragment.text).clone());
    let glsl = GlslSource { vertex, fragment, color_output };
    Ok(shader.with_glsl(glsl))
}

/// The value of an expression of integer literals, as `#if` works it out.
pub(crate) fn integer(text: &str) -> Option<i64> {
    let mut sources = SourceMap::default();
    let file = sources.add("", text);
    preprocess::evaluate(&sources, &lexer::tokenize(&Source::verbatim(&sources, file)), file).ok()
}

/// How many scalars a scalar, vector or matrix type of this name has.
pub(crate) fn components_of(name: &str) -> Option<usize> {
    let ty = Type::named(name, version::Version::Es300)?;
    matches!(ty, Type::Vector(..) | Type::Matrix { .. }).then(|| ty.components())
}

#[cfg(test)]
mod tests;
