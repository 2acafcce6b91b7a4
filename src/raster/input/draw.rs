//! Draw calls, grouped into passes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::mesh::Mesh;
use super::state::State;
use crate::program::Shader;
use crate::texture::{ColorSpace, Sampler, Texture};
use crate::{Error, Result, Size};

/// Values for a shader's uniforms, by name. One that is not set is zero, as in OpenGL.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uniforms(BTreeMap<String, Vec<f64>>);

impl Uniforms {
    /// Sets `name` to these components, which are converted to the type that the shader declares.
    /// Matrices go column by column, and arrays element by element.
    pub fn set(&mut self, name: &str, components: impl IntoIterator<Item = impl Into<f64>>) {
        self.0.insert(name.to_owned(), components.into_iter().map(Into::into).collect());
    }

    /// The components of `name`; none if it is not set.
    pub fn get(&self, name: &str) -> &[f64] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// Each one that is set, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.0.iter().map(|(name, components)| (name.as_str(), components.as_slice()))
    }
}

/// What fills a texture slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureSource {
    /// A picture.
    Image(Texture),
    /// The result of an earlier pass, by its index in [`DrawList::offscreen`]. It can have no
    /// mipmaps, and the sampler's colour space must be the pass's.
    Pass(usize, Sampler),
}

impl From<Texture> for TextureSource {
    fn from(texture: Texture) -> Self {
        Self::Image(texture)
    }
}

/// One draw call.
#[derive(Clone, Debug)]
pub struct Draw {
    /// Draws of one name are judged together when undecided pixels are counted.
    pub material: String,
    /// The two programs.
    pub shader: Arc<Shader>,
    /// The triangles.
    pub mesh: Arc<Mesh>,
    /// Shared by both programs.
    pub uniforms: Uniforms,
    /// By the names that the shader declares. An empty slot reads opaque black, as in OpenGL.
    pub textures: BTreeMap<String, TextureSource>,
    /// Culling, tests and blending.
    pub state: State,
}

impl Draw {
    /// A draw with no uniforms or textures, and the default state.
    pub fn new(material: &str, shader: Arc<Shader>, mesh: Arc<Mesh>) -> Self {
        let (uniforms, textures, state) = Default::default();
        Self { material: material.to_owned(), shader, mesh, uniforms, textures, state }
    }
}

/// How many coverage samples a pixel has. It is shaded once either way, at its centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Samples {
    /// One, at the centre.
    #[default]
    One,
    /// 4x MSAA, in the standard pattern of Vulkan and Direct3D.
    Four,
}

impl Samples {
    /// Their places in the pixel, in 256ths from its bottom left.
    pub(crate) const fn positions(self) -> &'static [[i32; 2]] {
        match self {
            Self::One => &[[128, 128]],
            Self::Four => &[[96, 32], [224, 96], [32, 160], [160, 224]],
        }
    }
}

/// Which row of an offscreen pass is v = 0 when it is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FirstRow {
    /// The top one, so that it is used like any picture.
    #[default]
    Top,
    /// The bottom one, as in plain OpenGL, so that `gl_FragCoord` indexes it.
    Bottom,
}

/// Draws onto one RGBA8 target, with depth and stencil.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The target's size.
    pub size: Size,
    /// The bytes that the target starts with.
    pub clear: [u8; 4],
    /// Multisampling.
    pub samples: Samples,
    /// How the target stores colour.
    pub color_space: ColorSpace,
    /// Ignored for the frame itself.
    pub first_row: FirstRow,
    /// In order.
    pub draws: Vec<Draw>,
}

impl Pass {
    /// `draws` over opaque black.
    pub fn new(size: Size, draws: Vec<Draw>) -> Self {
        let (samples, color_space, first_row) = Default::default();
        Self { size, clear: [0, 0, 0, 255], samples, color_space, first_row, draws }
    }

    /// Whether it needs depth and stencil.
    pub(crate) fn has_tests(&self) -> bool {
        self.draws.iter().any(|draw| draw.state.has_tests())
    }
}

/// Everything that makes one frame.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// Passes that later ones may sample, in order.
    pub offscreen: Vec<Pass>,
    /// The last pass, which is the picture.
    pub frame: Pass,
}

impl From<Pass> for DrawList {
    fn from(frame: Pass) -> Self {
        Self { offscreen: Vec::new(), frame }
    }
}

impl DrawList {
    /// The most triangles, and the most vertices, in one pass.
    pub const MAX_TRIANGLES: usize = 1 << 24;

    /// The most passes.
    const MAX_PASSES: usize = 256;

    /// The most pixels in all of them.
    const MAX_PIXELS: u64 = 1 << 29;

    /// The offscreen passes and then the frame.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.offscreen.iter().chain([&self.frame])
    }

    pub(crate) fn draws_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        self.offscreen.iter_mut().chain([&mut self.frame]).flat_map(|pass| &mut pass.draws)
    }

    /// Refuses what no back end can draw.
    pub(crate) fn check(&self) -> Result<()> {
        let (passes, pixels) = (Self::MAX_PASSES, Self::MAX_PIXELS);
        if self.passes().count() > passes
            || self.passes().map(|pass| pass.size.area() as u64).sum::<u64>() > pixels
        {
            let message = format!("a frame may have {passes} passes, of {pixels} pixels in all");
            return Err(Error::Invalid(message));
        }
        for (index, pass) in self.passes().enumerate() {
            let size = |draw: &Draw| draw.mesh.triangles().len().max(draw.mesh.vertex_count());
            if pass.draws.iter().map(size).sum::<usize>() > Self::MAX_TRIANGLES {
                let limit = Self::MAX_TRIANGLES;
                return Err(Error::Invalid(format!(
                    "a pass is over the limit of {limit} triangles or vertices"
                )));
            }
            for draw in &pass.draws {
                for (name, source) in &draw.textures {
                    if let Some(fault) = source.fault(&self.offscreen[..index]) {
                        return Err(Error::Invalid(format!(
                            "texture `{name}` of `{}` {fault}",
                            draw.material
                        )));
                    }
                }
            }
        }
        Ok(())
    }
}

impl TextureSource {
    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        match self {
            Self::Image(texture) => texture.sampler(),
            Self::Pass(_, sampler) => *sampler,
        }
    }

    fn fault(&self, drawn: &[Pass]) -> Option<&'static str> {
        let Self::Pass(index, sampler) = self else { return None };
        match drawn.get(*index) {
            None => Some("reads a pass that is not drawn before it"),
            Some(_) if sampler.mipmaps.is_some() => Some("reads a pass, which cannot have mipmaps"),
            Some(pass) if pass.color_space != sampler.color_space => {
                Some("reads a pass in another colour space")
            }
            Some(_) => None,
        }
    }
}
