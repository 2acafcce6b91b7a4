//! Arithmetic that gives the same bits on every CPU.
//!
//! Everything is built from the few IEEE operations that all instruction sets round alike: no
//! fused multiply-add, no reciprocal estimates and no C library.

pub(crate) mod dice;
pub mod exact;
pub(crate) mod functions;
pub(crate) mod half;
pub(crate) mod lanes;
pub(crate) mod range;
pub mod transform;

pub use lanes::Simd;
pub use range::Accuracy;
