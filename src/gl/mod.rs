//! Draws a [`DrawList`] on this machine's own OpenGL ES driver, with no display.
//!
//! EGL is loaded at run time, so the crate builds and runs without it. The driver gets each shader's
//! own GLSL, never text made from our programs: a fault of ours would then be on both sides.

#![expect(unsafe_code, reason = "every OpenGL and EGL call is a call into C")]

mod cache;
mod context;
mod program;
mod resources;
mod state;
mod target;
mod uniforms;

use glow::HasContext;

use self::cache::Cache;
use self::context::Context;
use self::program::Linked;
use self::resources::{MeshKey, UploadedMesh, UploadedTexture};
use self::target::{Target, TargetKey};
use crate::gles::Variant;
use crate::raster::{Draw, DrawList, Pass, TextureSource};
use crate::texture::{Sampler, Texture};
use crate::{Capture, Error, Result, Scene};

/// An OpenGL ES 3 context. It stays on the thread that opened it.
pub struct Driver {
    context: Context,
    programs: Cache<Variant, Linked>,
    meshes: Cache<MeshKey, UploadedMesh>,
    textures: Cache<Texture, UploadedTexture>,
    samplers: Cache<Sampler, glow::Sampler>,
    targets: Cache<TargetKey, Target>,
}

impl Driver {
    /// Opens the first driver that works, which is a GPU's if there is one.
    pub fn open() -> Result<Self> {
        Self::named("")
    }

    /// Opens the first driver whose name contains `part`, such as `llvmpipe`.
    pub fn named(part: &str) -> Result<Self> {
        let (programs, meshes, textures, samplers, targets) = Default::default();
        Ok(Self { context: Context::open(part)?, programs, meshes, textures, samplers, targets })
    }

    /// The renderer and its version.
    pub fn name(&self) -> &str {
        &self.context.name
    }

    /// The driver's frame of `scene` at `time` seconds.
    pub fn capture(&mut self, scene: &Scene, time: f32) -> Result<Capture> {
        Ok(Capture { time: Some(time), ..self.capture_list(&scene.draw_list(time)?)? })
    }

    /// The driver's frame of `list`. Fails if a shader has no GLSL, or the driver refuses it.
    pub fn capture_list(&mut self, list: &DrawList) -> Result<Capture> {
        let image = self.draw_passes(list)?.read(&self.context.gl)?;
        self.finish()?;
        let (driver, subpixel_bits) =
            (Some(self.name().to_owned()), Some(self.context.subpixel_bits));
        Ok(Capture {
            image,
            driver,
            subpixel_bits,
            mediump_bits: self.context.mediump_bits,
            time: None,
            color_profile: None,
        })
    }

    /// Clears, draws and waits for the driver to finish, reading nothing back: what benchmarks time.
    /// Shaders, meshes and textures stay uploaded for as long as each new list uses them.
    pub fn draw(&mut self, list: &DrawList) -> Result<()> {
        self.draw_passes(list)?;
        self.finish()
    }

    fn finish(&mut self) -> Result<()> {
        let gl = &self.context.gl;
        self.programs.sweep(gl);
        self.meshes.sweep(gl);
        self.textures.sweep(gl);
        self.samplers.sweep(gl);
        self.targets.sweep(gl);
        // SAFETY: the context is current, and neither call takes an argument.
        let error = unsafe {
            gl.finish();
            gl.get_error()
        };
        match error {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(Error::Driver(format!("{} ran out of memory", self.name()))),
            code => Err(Error::Driver(format!(
                "{} refused the draw, with error {code:#06x}",
                self.name()
            ))),
        }
    }

    /// Returns the frame's target.
    fn draw_passes(&mut self, list: &DrawList) -> Result<Target> {
        list.check()?;
        self.context.make_current()?;
        let mut drawn = Vec::new();
        for pass in &list.offscreen {
            drawn.push(self.draw_pass(pass, &drawn, true)?);
        }
        self.draw_pass(&list.frame, &drawn, false)
    }

    fn draw_pass(&mut self, pass: &Pass, earlier: &[Target], is_offscreen: bool) -> Result<Target> {
        let (key, gl) = (TargetKey::new(earlier.len(), pass, is_offscreen), &self.context.gl);
        let target = self.targets.get(key, |key| Target::new(gl, key))?.clone();
        target.begin(gl, pass);
        for draw in &pass.draws {
            self.draw_call(draw, pass, earlier)?;
        }
        target.resolve(&self.context.gl);
        Ok(target)
    }

    fn draw_call(&mut self, draw: &Draw, pass: &Pass, earlier: &[Target]) -> Result<()> {
        let gl = &self.context.gl;
        let program = self
            .programs
            .get(Variant::of(draw), |variant| Linked::new(gl, variant, &draw.material))?;
        program.bind(gl, draw);
        for (unit, name) in (0..).zip(program.samplers()) {
            // An upload binds its texture too, so the unit is chosen first.
            // SAFETY: the context is current.
            unsafe { gl.active_texture(glow::TEXTURE0 + unit) };
            let mut upload = |texture: &Texture| -> Result<(glow::Texture, Sampler)> {
                Ok((
                    self.textures
                        .get(texture.clone(), |texture| UploadedTexture::new(gl, texture))?
                        .0,
                    texture.sampler(),
                ))
            };
            let (texture, sampler) = match draw.textures.get(name) {
                Some(TextureSource::Pass(index, sampler)) => (earlier[*index].texture(), *sampler),
                Some(TextureSource::Image(texture)) => upload(texture)?,
                None => upload(&Texture::unbound())?,
            };
            let sampler = *self.samplers.get(sampler, |sampler| state::new_sampler(gl, sampler))?;
            // SAFETY: the context that made both is current.
            unsafe {
                gl.bind_texture(glow::TEXTURE_2D, Some(texture));
                gl.bind_sampler(unit, Some(sampler));
            }
        }
        state::apply(gl, &draw.state, pass.size);
        let key = MeshKey::new(&draw.mesh, &program.attributes);
        self.meshes.get(key, |key| UploadedMesh::new(gl, key))?.draw(gl);
        Ok(())
    }
}

fn refused(message: String) -> Error {
    Error::Driver(format!("the driver could not make an object: {message}"))
}
