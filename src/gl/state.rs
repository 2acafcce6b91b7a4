//! Sets the render state, and makes samplers.

use glow::HasContext;

use super::cache::Object;
use super::refused;
use crate::gles::{StateCalls, sampler_parameters};
use crate::raster::State;
use crate::texture::Sampler;
use crate::{Result, Size};

/// Sets all of the state, so that nothing is left from the draw before.
pub(super) fn apply(gl: &glow::Context, state: &State, target: Size) {
    let calls = StateCalls::new(state, target);
    // SAFETY: the context is current, and these calls take only numbers.
    unsafe {
        for (capability, is_on) in calls.switches {
            if is_on { gl.enable(capability) } else { gl.disable(capability) }
        }
        gl.cull_face(calls.cull_face[0]);
        let [left, bottom, width, height] = calls.scissor;
        gl.scissor(left, bottom, width, height);
        let (compare, reference, read_mask) = calls.stencil_func;
        gl.stencil_func(compare, reference, read_mask);
        let [on_fail, on_depth_fail, on_pass] = calls.stencil_op;
        gl.stencil_op(on_fail, on_depth_fail, on_pass);
        gl.stencil_mask(calls.stencil_mask[0]);
        gl.depth_func(calls.depth_func[0]);
        gl.depth_mask(calls.depth_mask[0]);
        let [source, destination, alpha_source, alpha_destination] = calls.blend_func_separate;
        gl.blend_func_separate(source, destination, alpha_source, alpha_destination);
        let [color, alpha] = calls.blend_equation_separate;
        gl.blend_equation_separate(color, alpha);
        let [red, green, blue, alpha] = calls.blend_color;
        gl.blend_color(red, green, blue, alpha);
        let [red, green, blue, alpha] = calls.color_mask;
        gl.color_mask(red, green, blue, alpha);
    }
}

pub(super) fn new_sampler(gl: &glow::Context, sampler: &Sampler) -> Result<glow::Sampler> {
    // SAFETY: the context is current, and these calls take only numbers.
    unsafe {
        let object = gl.create_sampler().map_err(refused)?;
        for (name, value) in sampler_parameters(sampler) {
            gl.sampler_parameter_i32(object, name, value as i32);
        }
        Ok(object)
    }
}

impl Object for glow::NativeSampler {
    fn delete(&self, gl: &glow::Context) {
        // SAFETY: the context that made it is current.
        unsafe { gl.delete_sampler(*self) };
    }
}
