//! Textures, and how shaders sample them exactly and on ranges.
//!
//! An image's first row is v = 0. Texels have 8 bits a channel; there are no float, compressed or
//! anisotropic textures.

mod bounds;
mod filter;
mod levels;
mod patch;
mod sample;
mod texels;

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use image::RgbaImage;

use self::levels::Levels;
pub(crate) use self::sample::{Channels, Gradients, SampleOptions, Samples};
pub use self::texels::Texel;
use crate::once::cached;
use crate::{Result, Size};

/// What a coordinate outside [0, 1] reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The nearest edge texel.
    #[default]
    Clamp,
    /// The image again.
    Repeat,
    /// The image again, flipped every other time.
    Mirror,
}

/// How neighbouring texels, or neighbouring mipmap levels, are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The closest one.
    Nearest,
    /// A blend by distance.
    #[default]
    Linear,
}

/// How the colour bytes of a texture or a target relate to what shaders see. Alpha is always linear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Shaders see the stored values, as in most 2D games.
    #[default]
    Linear,
    /// Bytes are decoded before filtering and blending, and encoded when written.
    Srgb,
}

/// How a texture is read. The default is bilinear and clamped, with no mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Used where a texel covers at least a pixel.
    pub magnify: Filter,
    /// Used where a pixel covers more than a texel.
    pub minify: Filter,
    /// The filter between mipmap levels, if there are to be any.
    pub mipmaps: Option<Filter>,
    /// How the texels are encoded.
    pub color_space: ColorSpace,
}

impl Sampler {
    /// The default sampler, with `wrap` on both axes.
    pub fn wrapping(wrap: Wrap) -> Self {
        Self { wrap: [wrap; 2], ..Self::default() }
    }

    /// This sampler with `filter` for both magnifying and minifying.
    pub fn filtered(self, filter: Filter) -> Self {
        Self { magnify: filter, minify: filter, ..self }
    }

    /// Whether a sample depends on how large the texture appears.
    pub(crate) fn needs_detail(self) -> bool {
        self.mipmaps.is_some() || self.magnify != self.minify
    }
}

/// A picture with its [`Sampler`]. Clones share the texels.
#[derive(Clone)]
pub struct Texture(Arc<Shared>);

struct Shared {
    image: Arc<RgbaImage>,
    sampler: Sampler,
    /// For the envelope of a rendered texture: `image` holds the lowest values, this the highest.
    ceiling: Option<Texture>,
    levels: OnceLock<Levels>,
    extremes: OnceLock<[[u8; 4]; 2]>,
    /// What [`Texture::with_sampler`] has returned so far.
    resampled: Mutex<Vec<Texture>>,
}

impl Texture {
    /// Fails if the picture is empty or has a side over [`Size::MAX_SIDE`].
    pub fn new(image: impl Into<Arc<RgbaImage>>, sampler: Sampler) -> Result<Self> {
        let image = image.into();
        Size::of(&image)?;
        Ok(Self::assemble(image, sampler, None))
    }

    /// One texel of this colour.
    pub fn solid(color: [u8; 4]) -> Self {
        Self::assemble(RgbaImage::from_pixel(1, 1, color.into()).into(), Sampler::default(), None)
    }

    /// What a slot with no texture reads: opaque black, as in OpenGL.
    pub(crate) fn unbound() -> Self {
        static BLACK: LazyLock<Texture> = LazyLock::new(|| Texture::solid([0, 0, 0, 255]));
        BLACK.clone()
    }

    /// A texture whose every byte is known only to lie between those of `self` and `ceiling`.
    pub(crate) fn up_to(&self, ceiling: Self) -> Self {
        Self::assemble(Arc::clone(&self.0.image), self.0.sampler, Some(ceiling))
    }

    /// The same picture, read another way. Asking again gives the same texture, so that a frame
    /// can ask without having the texels laid out anew.
    pub fn with_sampler(&self, sampler: Sampler) -> Self {
        if sampler == self.0.sampler {
            return self.clone();
        }
        let mut resampled = self.0.resampled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = resampled.iter().find(|known| known.sampler() == sampler) {
            return known.clone();
        }
        let ceiling = self.0.ceiling.as_ref().map(|ceiling| ceiling.with_sampler(sampler));
        let texture = Self::assemble(Arc::clone(&self.0.image), sampler, ceiling);
        resampled.push(texture.clone());
        texture
    }

    fn assemble(image: Arc<RgbaImage>, sampler: Sampler, ceiling: Option<Self>) -> Self {
        let (levels, extremes, resampled) = Default::default();
        Self(Arc::new(Shared { image, sampler, ceiling, levels, extremes, resampled }))
    }

    /// The full-size picture.
    pub fn image(&self) -> &RgbaImage {
        &self.0.image
    }

    /// How it is read.
    pub fn sampler(&self) -> Sampler {
        self.0.sampler
    }

    /// The levels after the first, each half the size of the one before; none without mipmaps.
    pub fn mipmaps(&self) -> Vec<RgbaImage> {
        levels::mipmaps(self.image(), self.sampler())
    }

    /// The number of mipmap levels, including level 0.
    pub(crate) fn get_level_count(&self) -> u32 {
        let longest_side = self.image().width().max(self.image().height());
        1 + self.sampler().mipmaps.map_or(0, |_| longest_side.ilog2())
    }

    /// How much memory [`Texture::prepare`] has still to take.
    pub(crate) fn bytes_to_prepare(&self) -> usize {
        let Sampler { mipmaps, color_space, .. } = self.sampler();
        let copies = if color_space == ColorSpace::Srgb { 4 } else { 2 };
        let own = self.image().len() * (copies + if mipmaps.is_some() { copies / 2 } else { 0 });
        let ceiling = self.0.ceiling.as_ref().map_or(0, Self::bytes_to_prepare);
        self.0.levels.get().map_or(own, |_| 0) + ceiling
    }

    /// Lays the texels out for sampling, unless that is done already. Call it before parallel
    /// work, so that no thread waits for another.
    pub(crate) fn prepare(&self) {
        self.levels();
        self.0.ceiling.iter().for_each(Self::prepare);
    }

    #[inline(always)]
    fn levels(&self) -> &Levels {
        cached(&self.0.levels, || Levels::new(self.image(), self.sampler()))
    }
}

/// Textures are equal when one is a clone of the other.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Texture {}

impl std::hash::Hash for Texture {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Texture").field(&self.image().dimensions()).field(&self.sampler()).finish()
    }
}

#[cfg(test)]
mod tests;
