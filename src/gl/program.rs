//! Compiles a shader's own GLSL on the driver.

use glow::HasContext;

use super::cache::Object;
use super::refused;
use super::uniforms::Uniforms;
use crate::gles::{ALPHA_TEST, Layout, Variant};
use crate::program::Type;
use crate::raster::Draw;
use crate::{Error, Result};

/// An attribute that a program reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Input {
    pub name: String,
    pub location: u32,
    pub scalar: Type,
}

pub(super) struct Linked {
    handle: glow::Program,
    uniforms: Uniforms,
    pub attributes: Vec<Input>,
}

impl Linked {
    pub fn new(gl: &glow::Context, variant: &Variant, material: &str) -> Result<Self> {
        let [vertex, fragment] = variant.sources(material)?;
        // SAFETY: the context is current, and every handle passed was made by it just above.
        unsafe {
            let handle = gl.create_program().map_err(refused)?;
            let mut log = String::new();
            for (stage, source) in
                [(glow::VERTEX_SHADER, &vertex), (glow::FRAGMENT_SHADER, &fragment)]
            {
                let shader = gl.create_shader(stage).map_err(refused)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(handle, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(handle);
            if !gl.get_program_link_status(handle) {
                log += &gl.get_program_info_log(handle);
                gl.delete_program(handle);
                return Err(Error::Driver(format!(
                    "the driver refused the GLSL of `{}`:\n{}",
                    crate::diagnostic::escape_controls(material),
                    log.trim_end()
                )));
            }
            let attribute = |index| {
                let active = gl.get_active_attribute(handle, index)?;
                let (location, scalar) = (
                    gl.get_attrib_location(handle, &active.name)?,
                    Layout::of(active.atype)?.scalar,
                );
                Some(Input { name: active.name, location, scalar })
            };
            let attributes = (0..gl.get_active_attributes(handle)).filter_map(attribute).collect();
            Ok(Self { handle, uniforms: Uniforms::new(gl, handle)?, attributes })
        }
    }

    /// Makes it the current program, with the uniforms of `draw`.
    pub fn bind(&self, gl: &glow::Context, draw: &Draw) {
        // SAFETY: the context that made the program is current.
        unsafe { gl.use_program(Some(self.handle)) };
        let alpha_test = [draw.state.alpha_test.unwrap_or(0.0).into()];
        self.uniforms
            .set(gl, |name| if name == ALPHA_TEST { &alpha_test } else { draw.uniforms.get(name) });
    }

    /// The name of the texture for each unit, from unit 0.
    pub fn samplers(&self) -> impl Iterator<Item = &str> {
        self.uniforms.samplers.iter().map(String::as_str)
    }
}

impl Object for Linked {
    fn delete(&self, gl: &glow::Context) {
        self.uniforms.delete(gl);
        // SAFETY: the context that made the program is current.
        unsafe { gl.delete_program(self.handle) };
    }
}
