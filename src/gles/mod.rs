//! What a [`DrawList`](crate::raster::DrawList) means in OpenGL ES 3. Nothing here calls a driver:
//! the bridge to this machine's driver and the WebGL page both say what is decided here.

mod layout;
mod state;
mod textures;
mod variant;

pub(crate) use layout::Layout;
pub(crate) use state::StateCalls;
pub(crate) use textures::{clear_color, format, is_flipped, sample_count, sampler_parameters};
pub(crate) use variant::{ALPHA_TEST, Variant};
