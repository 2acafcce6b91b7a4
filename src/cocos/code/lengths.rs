//! Evaluates the lengths of uniform arrays that take more than integer arithmetic, such as a
//! function-like macro or a built-in function, by compiling a stage's declarations.

use std::collections::HashMap;

use super::{Code, Defines, Target, outline};
use crate::cocos::limits;
use crate::diagnostic::SourceMap;
use crate::glsl::{self, Source, Stage};
use crate::material::{Kind, Parameter};

/// The most variants of a stage that are compiled for its array lengths. Large stages get fewer.
const MAX_VARIANTS: usize = 16;

/// The number of components of each uniform, in the variant where it is largest.
pub fn measure_uniforms(sources: &SourceMap, code: &Code) -> HashMap<String, usize> {
    let mut is_kept = vec![true; code.tokens.len()];
    for item in outline::items(&code.tokens) {
        let is_needed = item.function.is_none()
            && item
                .tokens(&code.tokens)
                .any(|token| token == "const" || token == "uniform" || token == "struct");
        item.places.iter().for_each(|&index| is_kept[index] = is_needed);
    }
    let tokens = code.tokens.iter().zip(is_kept).filter(|&(_, is_kept)| is_kept);
    let declarations = Code {
        stage: Stage::Vertex,
        tokens: tokens.map(|(token, _)| token.clone()).collect(),
        entry: None,
        origin: code.origin,
        expansions: Default::default(),
        switches: Vec::new(),
        uniform_names: Vec::new(),
        diagnostics: Vec::new(),
    };
    let compile = |defines: &Defines, target| {
        let mut vertex = declarations.translate(sources, defines, target).ok()?;
        let mut fragment = Source::empty(code.origin);
        fragment.push_generated(target.get_version_line(), code.origin);
        for source in [&mut vertex, &mut fragment] {
            source.push_generated("void main() {}\n", code.origin);
        }
        glsl::compile(sources, &vertex, &fragment).ok()
    };
    let mut sizes = HashMap::<_, usize>::new();
    let variant_count = (limits::TOKENS / (declarations.tokens.len() + 1)).clamp(2, MAX_VARIANTS);
    for defines in list_variants(&code.switches).take(variant_count) {
        // A variant that does not compile is reported if it is drawn.
        let shader = compile(&defines, Target::Es300).or_else(|| compile(&defines, Target::Es100));
        for uniform in shader.iter().flat_map(|shader| shader.vertex().uniforms()) {
            let size = sizes.entry(uniform.name.clone()).or_default();
            *size = uniform.values.len().max(*size);
        }
    }
    sizes
}

/// Every switch at its last value, every switch at its first, and then each one raised by itself.
fn list_variants(switches: &[Parameter]) -> impl Iterator<Item = Defines> {
    let build_defines = |is_raised: &dyn Fn(usize) -> bool| -> Defines {
        let define = |(index, switch): (usize, &Parameter)| {
            let value = match &switch.kind {
                Kind::Choice(options) if is_raised(index) => options[options.len() - 1].clone(),
                Kind::Choice(options) => options[0].clone(),
                _ => u8::from(is_raised(index)).to_string(),
            };
            (switch.name.clone(), value)
        };
        switches.iter().enumerate().map(define).collect()
    };
    let extremes = [build_defines(&|_| true), build_defines(&|_| false)];
    let singles = (0..switches.len()).map(move |raised| build_defines(&|index| index == raised));
    extremes.into_iter().chain(singles)
}
