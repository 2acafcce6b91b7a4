//! What to draw. The same description goes to the rasterizer, the envelope and real drivers.

pub(super) mod draw;
pub(super) mod mesh;
mod precision;
pub(super) mod state;
