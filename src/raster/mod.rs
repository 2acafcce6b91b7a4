//! The tile rasterizer, laid out in the order of the pipeline.
//!
//! ```text
//! input       geometry               fragment                     output
//! DrawList -> vertex, clip, bin  ->  scan, interpolate, shade  -> stencil, depth, blend, resolve
//!             (chunks in parallel)   (tiles in parallel, each in draw order)
//! ```
//!
//! Every stage is generic over the evaluator, so the exact frame and the envelope share one
//! rasterizer. Inside, y points up as in OpenGL; rows are flipped when a tile is written out.
//! It draws triangles only: no points or lines.

mod area;
pub(crate) mod fragment;
pub(crate) mod geometry;
mod input;
pub(crate) mod output;
mod overdraw;
pub(crate) mod pipeline;
mod renderer;

pub use input::draw::{Draw, DrawList, FirstRow, Pass, Samples, TextureSource, Uniforms};
pub use input::mesh::{Attribute, Mesh};
pub use input::state::{
    Blend, Compare, Cull, Depth, Equation, Factor, Formula, Scissor, State, Stencil, StencilOp,
};
pub use overdraw::Overdraw;
pub use renderer::Renderer;
