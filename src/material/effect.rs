//! What every kind of effect offers to scenes and commands.

use std::sync::Arc;

use glam::Mat4;

use super::{Material, Parameter, TextureConvention, View};
use crate::Result;
use crate::diagnostic::Diagnostic;
use crate::program::Shader;
use crate::raster::{Draw, Mesh};
use crate::texture::Texture;

/// A shader with its parameters, texture slots and render state.
pub trait Effect: Send + Sync {
    /// A short name for messages.
    fn name(&self) -> &str;

    /// What it draws, in a line.
    fn summary(&self) -> &str {
        ""
    }

    /// What its files say, or its shaders read, that `material`'s frame does not reflect.
    fn collect_warnings(&self, _material: &Material) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// What to show it on when there is no scene.
    fn stage(&self) -> Stage;

    /// Whether it scales or turns [`Instance::world`] by itself. If not, a scene may merge its
    /// sprites into one mesh in the world's space.
    fn moves_its_node(&self) -> bool {
        false
    }

    /// The values that users may set.
    fn parameters(&self) -> &[Parameter];

    /// The textures that users may replace.
    fn slots(&self) -> &[Slot];

    /// The draw calls for one use of the effect: one for each of its passes.
    fn draws(&self, instance: &Instance) -> Result<Vec<Draw>>;
}

/// The scene that shows an effect by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A white quad that fills the frame.
    Sprite,
    /// A sphere of radius 1 under a perspective camera.
    Sphere,
}

/// A place for a texture.
#[derive(Clone)]
pub struct Slot {
    /// The name of the sampler in the shader.
    pub name: String,
    /// The host whose defaults apply to images in this slot, if any.
    pub(crate) convention: Option<TextureConvention>,
    /// Whether the default only stands in for an image that nobody gave, as Cocos's `white` does.
    pub(crate) is_placeholder: bool,
    default: Arc<dyn Fn() -> Texture + Send + Sync>,
}

impl Slot {
    /// `default` is called for every draw that needs it, so it should return clones of one texture.
    pub fn new(name: &str, default: impl Fn() -> Texture + Send + Sync + 'static) -> Self {
        Self {
            name: name.to_owned(),
            convention: None,
            is_placeholder: false,
            default: Arc::new(default),
        }
    }

    /// What fills the slot unless the user does.
    pub fn default_texture(&self) -> Texture {
        (self.default)()
    }
}

/// One mesh, drawn in one material at one moment.
pub struct Instance<'a> {
    /// The values and textures.
    pub material: &'a Material,
    /// It has the [`attributes`](super::attributes) that the effect needs.
    pub mesh: &'a Arc<Mesh>,
    /// From the mesh's space to the world's.
    pub world: Mat4,
    /// The camera and the time.
    pub view: &'a View,
}

impl Instance<'_> {
    /// A draw of the mesh with `shader`, given each parameter and texture under its own name.
    /// A texture that the shader does not read is left out, and so is never made or uploaded.
    pub fn draw(&self, shader: Arc<Shader>) -> Draw {
        let mut draw = Draw::new(&self.material.name, shader, Arc::clone(self.mesh));
        for (parameter, value) in self.material.values() {
            draw.uniforms.set(&parameter.name, value.iter().copied());
        }
        for slot in self.material.effect().slots() {
            if draw.shader.reads_texture(&slot.name) {
                draw.textures.insert(slot.name.clone(), self.material.texture(slot));
            }
        }
        draw
    }
}
