//! Effects and materials: shaders as users know them, with named parameters and texture slots.
//!
//! An [`Effect`] is the recipe, whatever language it was written in. A [`Material`] is an effect
//! with values filled in, and turns a mesh into draw calls.
//!
//! ```
//! let mut ring = pixelproof::effects::by_name("ring")?;
//! ring.set("speed", [2.0])?.set_text("opacity", "0.5")?;
//! assert_eq!(ring.value("opacity")?, [0.5]);
//! assert!(ring.set("sped", [1.0]).unwrap_err().to_string().contains("did you mean `speed`?"));
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod convention;
mod effect;
mod parameter;
pub mod shapes;
pub mod uniforms;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use convention::TextureConvention;
pub use effect::{Effect, Instance, Slot, Stage};
use glam::Mat4;
use image::RgbaImage;
pub use parameter::{Hints, Kind, Parameter};
pub(crate) use parameter::{hex_color, palette_bytes};
pub use view::View;

use crate::diagnostic::Diagnostic;
use crate::raster::{Draw, Mesh, TextureSource};
use crate::texture::{Sampler, Texture};
use crate::{Error, Result};

/// The names of the vertex attributes that meshes give to effects.
pub mod attributes {
    /// Two or three floats.
    pub const POSITION: &str = "a_position";
    /// Three floats.
    pub const NORMAL: &str = "a_normal";
    /// Two floats; (0, 0) is the top left of a picture.
    pub const UV: &str = "a_uv";
    /// Red, green, blue and alpha.
    pub const COLOR: &str = "a_color";
}

/// An effect with its values and textures. Every setter checks the name and the value.
#[derive(Clone)]
pub struct Material {
    /// What reports call it; at first, the effect's name.
    pub name: String,
    effect: Arc<dyn Effect>,
    /// The places of the effect's parameters, in order of name. A shader may have thousands.
    by_name: Arc<[usize]>,
    values: BTreeMap<String, Vec<f64>>,
    textures: BTreeMap<String, TextureSource>,
}

impl From<Arc<dyn Effect>> for Material {
    fn from(effect: Arc<dyn Effect>) -> Self {
        let mut by_name: Vec<_> = (0..effect.parameters().len()).collect();
        by_name.sort_by_key(|&place| &effect.parameters()[place].name);
        Self {
            name: effect.name().to_owned(),
            by_name: by_name.into(),
            effect,
            values: BTreeMap::new(),
            textures: BTreeMap::new(),
        }
    }
}

impl Material {
    /// The effect with its defaults.
    pub fn new(effect: impl Effect + 'static) -> Self {
        Self::from(Arc::new(effect) as Arc<dyn Effect>)
    }

    /// The effect.
    pub fn effect(&self) -> &dyn Effect {
        &*self.effect
    }

    /// Returns a key that is equal for materials of one effect and name, whatever their values.
    pub(crate) fn get_identity(&self) -> (usize, String) {
        (Arc::as_ptr(&self.effect).addr(), self.name.clone())
    }

    /// What the effect's files say, or its shaders read, that the frame does not reflect.
    pub fn collect_warnings(&self) -> Vec<Diagnostic> {
        self.effect.collect_warnings(self)
    }

    /// The effect's parameter called `name`.
    pub fn parameter(&self, name: &str) -> Result<&Parameter> {
        let all = self.effect.parameters();
        let first = self.by_name.partition_point(|&place| all[place].name.as_str() < name);
        let found =
            self.by_name.get(first).map(|&place| &all[place]).filter(|own| own.name == name);
        found.ok_or_else(|| self.unknown("parameter", name, all.iter().map(|own| &*own.name)))
    }

    /// The effect's texture slot called `name`.
    pub fn slot(&self, name: &str) -> Result<&Slot> {
        let all = self.effect.slots();
        let found = all.iter().find(|own| own.name == name);
        found.ok_or_else(|| self.unknown("texture", name, all.iter().map(|own| &*own.name)))
    }

    fn unknown<'a>(&self, kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
        Error::unknown(&format!("`{}`", self.name), kind, name, known)
    }

    /// Sets a parameter to these numbers.
    pub fn set(
        &mut self,
        name: &str,
        numbers: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Result<&mut Self> {
        let value = self.parameter(name)?.accept(numbers.into_iter().map(Into::into).collect())?;
        self.values.insert(name.to_owned(), value);
        Ok(self)
    }

    /// Sets a parameter from text: `0.4`, `1,0.5,0,1`, `#ff8800`, `true`, or the name of a choice.
    pub fn set_text(&mut self, name: &str, text: &str) -> Result<&mut Self> {
        let numbers = self.parameter(name)?.parse(text)?;
        self.set(name, numbers)
    }

    /// Sets each of these parameters from its text.
    pub(crate) fn set_texts(&mut self, texts: &[(String, String)]) -> Result<()> {
        texts.iter().try_for_each(|(name, text)| self.set_text(name, text).map(drop))
    }

    /// Fills a slot with a texture that brings its own sampler, or with an earlier pass.
    pub fn set_texture(
        &mut self,
        name: &str,
        texture: impl Into<TextureSource>,
    ) -> Result<&mut Self> {
        self.slot(name)?;
        self.textures.insert(name.to_owned(), texture.into());
        Ok(self)
    }

    /// Fills a slot with a picture. It is bilinear with no mipmaps, and keeps the slot's wrap mode.
    /// For a Shadertoy or glslCanvas shader, it is flipped and sampled as that host does.
    pub fn set_image(&mut self, name: &str, image: impl Into<Arc<RgbaImage>>) -> Result<&mut Self> {
        if let Some(convention) = self.slot(name)?.convention {
            return self.set_texture(name, convention.create_texture(image.into())?);
        }
        let wrap = self.texture(self.slot(name)?).sampler().wrap;
        self.set_texture(name, Texture::new(image, Sampler { wrap, ..Sampler::default() })?)
    }

    /// Fills a slot with a built-in texture, which keeps its own sampler unless the shader's host has
    /// a convention.
    pub(crate) fn set_built_in_texture(
        &mut self,
        name: &str,
        texture: &Texture,
    ) -> Result<&mut Self> {
        match self.slot(name)?.convention {
            Some(_) => self.set_image(name, texture.image().clone()),
            None => self.set_texture(name, texture.clone()),
        }
    }

    /// The current value of a parameter.
    pub fn value(&self, name: &str) -> Result<&[f64]> {
        Ok(self.values.get(name).unwrap_or(&self.parameter(name)?.default))
    }

    /// Every parameter, with its current value.
    pub fn values(&self) -> impl Iterator<Item = (&Parameter, &[f64])> {
        let value = |parameter: &'_ Parameter| self.values.get(&parameter.name);
        self.effect
            .parameters()
            .iter()
            .map(move |parameter| (parameter, &value(parameter).unwrap_or(&parameter.default)[..]))
    }

    /// The value that the parameter called `name` has been set to, if it has been.
    pub fn chosen_value(&self, name: &str) -> Option<&[f64]> {
        self.values.get(name).map(Vec::as_slice)
    }

    /// The texture that the slot called `name` has been filled with, if it has been.
    pub fn chosen_texture(&self, name: &str) -> Option<&TextureSource> {
        self.textures.get(name)
    }

    /// What is in one of the effect's slots.
    pub fn texture(&self, slot: &Slot) -> TextureSource {
        self.textures.get(&slot.name).cloned().unwrap_or_else(|| slot.default_texture().into())
    }

    /// The draw calls that show `mesh`, placed by `world`, in this material.
    pub fn draws(&self, mesh: &Arc<Mesh>, world: Mat4, view: &View) -> Result<Vec<Draw>> {
        self.effect.draws(&Instance { material: self, mesh, world, view })
    }
}

/// Materials are equal when they came from one effect, and have the same name, values and textures.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.effect, &other.effect)
            && (&self.name, &self.values, &self.textures)
                == (&other.name, &other.values, &other.textures)
    }
}

impl std::fmt::Debug for Material {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Material")
            .field("name", &self.name)
            .field("values", &self.values)
            .finish_non_exhaustive()
    }
}
