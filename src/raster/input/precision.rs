//! Draws a list as a GPU with fp16 would.

use std::sync::Arc;

use super::draw::DrawList;
use crate::program::PrecisionMode;

impl DrawList {
    /// The same draws with floats rounded to fp16 as `mode` says, uniforms and varyings included.
    ///
    /// On ranges, they hold what fp32 and fp16 GPUs alike may draw. A driver is still given the
    /// shaders as they were written. A shader that is already rounded stays as it is.
    pub fn with_precision(mut self, mode: PrecisionMode) -> Self {
        for draw in self.draws_mut() {
            if let Some(halved) = draw.shader.halved(mode) {
                draw.shader = Arc::clone(halved);
            }
        }
        self
    }
}
