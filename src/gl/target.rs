//! The framebuffers of one pass.

use glow::HasContext;
use image::RgbaImage;

use super::cache::Object;
use super::resources::allocate;
use super::{refused, state};
use crate::gles::{clear_color, format, is_flipped, sample_count};
use crate::raster::{Pass, Samples, State};
use crate::texture::ColorSpace;
use crate::{Error, Result, Size, parallel};

/// What makes two passes need different targets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TargetKey {
    pass: usize,
    size: Size,
    samples: Samples,
    color_space: ColorSpace,
    has_tests: bool,
    is_flipped: bool,
}

impl TargetKey {
    pub fn new(index: usize, pass: &Pass, is_offscreen: bool) -> Self {
        let is_flipped = is_flipped(pass, is_offscreen);
        let Pass { size, samples, color_space, .. } = *pass;
        Self { pass: index, size, samples, color_space, has_tests: pass.has_tests(), is_flipped }
    }
}

/// A chain of framebuffers. The first is drawn on, and each is copied to the next: to resolve its
/// samples, and then to flip it.
#[derive(Clone)]
pub(super) struct Target {
    key: TargetKey,
    framebuffers: Vec<glow::Framebuffer>,
    renderbuffers: Vec<glow::Renderbuffer>,
    textures: Vec<glow::Texture>,
}

impl Target {
    pub fn new(gl: &glow::Context, &key: &TargetKey) -> Result<Self> {
        let mut target =
            Self { key, framebuffers: Vec::new(), renderbuffers: Vec::new(), textures: Vec::new() };
        let is_multisampled = key.samples != Samples::One;
        for stage in 0..1 + u32::from(is_multisampled) + u32::from(key.is_flipped) {
            // SAFETY: the context is current, and every handle passed was made by it.
            unsafe {
                target.framebuffers.push(gl.create_framebuffer().map_err(refused)?);
                gl.bind_framebuffer(glow::FRAMEBUFFER, target.framebuffers.last().copied());
                if stage == 0 && key.has_tests {
                    target.attach(gl, glow::DEPTH_STENCIL_ATTACHMENT, glow::DEPTH24_STENCIL8)?;
                }
                if stage == 0 && is_multisampled {
                    target.attach(gl, glow::COLOR_ATTACHMENT0, format(key.color_space))?;
                } else {
                    target.textures.push(allocate(gl, key.size, 1, key.color_space)?);
                    gl.framebuffer_texture_2d(
                        glow::FRAMEBUFFER,
                        glow::COLOR_ATTACHMENT0,
                        glow::TEXTURE_2D,
                        Some(target.texture()),
                        0,
                    );
                }
                if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                    return Err(Error::Driver(format!(
                        "the driver cannot draw on a {} target of this kind",
                        key.size
                    )));
                }
            }
        }
        Ok(target)
    }

    fn sides(&self) -> (i32, i32) {
        (self.key.size.width() as i32, self.key.size.height() as i32)
    }

    fn attach(&mut self, gl: &glow::Context, attachment: u32, format: u32) -> Result<()> {
        let (samples, (width, height)) = (sample_count(self.key.samples), self.sides());
        // SAFETY: the context is current, and no memory of ours is passed.
        unsafe {
            let buffer = gl.create_renderbuffer().map_err(refused)?;
            self.renderbuffers.push(buffer);
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
            gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, width, height);
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                attachment,
                glow::RENDERBUFFER,
                Some(buffer),
            );
        }
        Ok(())
    }

    /// The finished pass.
    pub fn texture(&self) -> glow::Texture {
        self.textures[self.textures.len() - 1]
    }

    /// Binds and clears it.
    pub fn begin(&self, gl: &glow::Context, pass: &Pass) {
        let [red, green, blue, alpha] = clear_color(pass);
        state::apply(gl, &State::default(), pass.size);
        // SAFETY: the context that made the framebuffer is current.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[0]));
            gl.viewport(0, 0, self.sides().0, self.sides().1);
            gl.clear_color(red, green, blue, alpha);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
        }
    }

    pub fn resolve(&self, gl: &glow::Context) {
        state::apply(gl, &State::default(), self.key.size);
        let (width, height) = self.sides();
        for (stage, pair) in self.framebuffers.windows(2).enumerate() {
            let flips = self.key.is_flipped && stage + 2 == self.framebuffers.len();
            let (bottom, top) = if flips { (height, 0) } else { (0, height) };
            // SAFETY: the context that made the framebuffers is current.
            unsafe {
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(pair[0]));
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(pair[1]));
                gl.blit_framebuffer(
                    0,
                    0,
                    width,
                    height,
                    0,
                    bottom,
                    width,
                    top,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
            }
        }
    }

    /// The resolved pixels, top row first.
    pub fn read(&self, gl: &glow::Context) -> Result<RgbaImage> {
        let (mut image, (width, height)) = (self.key.size.try_blank()?, self.sides());
        // SAFETY: the context is current, and the slice has four bytes for each pixel named.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, self.framebuffers.last().copied());
            gl.read_pixels(
                0,
                0,
                width,
                height,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut image)),
            );
        }
        parallel::flip(&mut image);
        Ok(image)
    }
}

impl Object for Target {
    fn delete(&self, gl: &glow::Context) {
        // SAFETY: the context that made them is current.
        unsafe {
            self.framebuffers.iter().for_each(|&framebuffer| gl.delete_framebuffer(framebuffer));
            self.renderbuffers
                .iter()
                .for_each(|&renderbuffer| gl.delete_renderbuffer(renderbuffer));
            self.textures.iter().for_each(|&texture| gl.delete_texture(texture));
        }
    }
}
