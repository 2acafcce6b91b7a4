//! The program being recorded on this thread, and its interface.

use std::cell::RefCell;

use super::{Bool, Vector};
use crate::diagnostic::SourceMap;
use crate::program::{Builder, Interpolation, Program, Type};

thread_local! {
    /// Innermost last. Keeping the builder here is what lets `a * 2.0 + b` be written as it is.
    static BUILDERS: RefCell<Vec<Builder>> = const { RefCell::new(Vec::new()) };
}

/// Records the program that `stage` describes. [`Port`](super::Port) does this for you; call it
/// directly to write a vertex program, and join the two with [`Shader::link`](crate::program::Shader::link).
///
/// Values belong to the recording that made them. Using one outside any recording panics.
pub fn record(stage: impl FnOnce()) -> Program {
    BUILDERS.with_borrow_mut(|builders| builders.push(Builder::default()));
    stage();
    BUILDERS.with_borrow_mut(Vec::pop).unwrap_or_default().finish(SourceMap::default())
}

pub(super) fn build<R>(action: impl FnOnce(&mut Builder) -> R) -> R {
    BUILDERS.with_borrow_mut(|builders| {
        action(builders.last_mut().expect("a shader value is used outside `port::record`"))
    })
}

/// Declares an input of a vertex program.
pub fn attribute<const N: usize>(name: &str) -> Vector<N> {
    varying(name)
}

/// Declares an input of a fragment program, or reads `gl_FragCoord`.
pub fn varying<const N: usize>(name: &str) -> Vector<N> {
    Vector::new(&build(|builder| builder.input(name, Type::Float, N, Interpolation::Smooth)))
}

/// Declares a uniform.
pub fn uniform<const N: usize>(name: &str) -> Vector<N> {
    Vector::new(&build(|builder| builder.uniform(name, Type::Float, N)))
}

/// Writes a varying, or one of [`built_in`](crate::program::built_in).
pub fn output<const N: usize>(name: &str, value: Vector<N>) {
    build(|builder| builder.output(name, &value.0));
}

/// Drops the fragments where `condition` holds. Call it outside [`when`](super::when).
pub fn discard_if(condition: Bool) {
    build(|builder| builder.discard(condition.0));
}

/// A texture, to be read with [`texture`](super::texture).
#[derive(Clone, Copy, Debug)]
pub struct Sampler2D(pub(super) usize);

/// Declares a texture.
pub fn sampler(name: &str) -> Sampler2D {
    Sampler2D(build(|builder| builder.texture(name)))
}
