//! The Program: one shader stage in the form that every front end records and every evaluator runs.
//!
//! ```text
//! port, GLSL -> Builder -> Program -> Tape -> Machine: exact or ranges, on any lanes
//! ```
//!
//! A program is scalar, fully inlined and pure. Control flow is predicated: a front end keeps the
//! active lanes in a boolean value and assigns through selects, so a branch that ranges cannot
//! decide joins both sides with no further machinery.

mod allocate;
mod builder;
mod cases;
mod checks;
mod edit;
mod evaluator;
mod fork;
mod gate;
mod halve;
mod ir;
mod lockstep;
mod machine;
mod op;
mod optimize;
mod shader;
mod tap;
mod tape;
mod vector;

#[doc(hidden)]
pub use builder::{Builder, OpenGuard, OpenLoop};
pub(crate) use cases::{Case, Cases};
pub(crate) use checks::Rule;
pub(crate) use evaluator::{Evaluator, Exact, Ranges};
pub use halve::PrecisionMode;
#[doc(hidden)]
pub use ir::{Axis, Detail, Interpolation, Origin, Precision, Step, Value};
pub(crate) use ir::{Expression, Sample};
pub use ir::{Program, Type, Variable};
pub use machine::LOOP_LIMIT;
pub(crate) use machine::{BATCH, Bindings, Column, Machine, Registers, Words};
#[doc(hidden)]
pub use op::Op;
pub(crate) use shader::FragmentInput;
pub use shader::{GlslSource, Shader, built_in};
pub(crate) use tap::{Fragments, Hearing, Listener, Reading, Site};
pub(crate) use tape::{Slot, Tape};

#[cfg(test)]
mod tests;
