//! How the program that a shader was written for uploads and samples an image.

use std::sync::Arc;

use image::RgbaImage;

use crate::texture::{Filter, Sampler, Texture, Wrap};
use crate::{Result, parallel};

/// A shader host with its own texture defaults. Each uploads the bottom row of an image first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureConvention {
    /// Repeat and trilinear filtering.
    Shadertoy,
    /// Bilinear filtering. Repeat if both dimensions are powers of two, as WebGL 1 requires.
    GlslCanvas,
}

impl TextureConvention {
    pub fn get_sampler(self, image: &RgbaImage) -> Sampler {
        let repeating = Sampler::wrapping(Wrap::Repeat);
        let is_power_of_two = image.width().is_power_of_two() && image.height().is_power_of_two();
        match self {
            Self::Shadertoy => Sampler { mipmaps: Some(Filter::Linear), ..repeating },
            Self::GlslCanvas if is_power_of_two => repeating,
            Self::GlslCanvas => Sampler::default(),
        }
    }

    pub fn create_texture(self, image: Arc<RgbaImage>) -> Result<Texture> {
        let mut image = Arc::unwrap_or_clone(image);
        parallel::flip(&mut image);
        let sampler = self.get_sampler(&image);
        Texture::new(image, sampler)
    }
}
