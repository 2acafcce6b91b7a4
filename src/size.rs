//! The size of a frame or a texture.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, memory, parallel};

/// A width and a height in pixels, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The longest side of a frame or texture, which is also that of desktop GPUs.
    pub const MAX_SIDE: u32 = 16_384;

    /// Fails if a side is 0 or over [`Size::MAX_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Ok(Self { width, height });
        }
        let limit = Self::MAX_SIDE;
        Err(Error::Invalid(format!("the size is {width}x{height}; a side must be 1 to {limit}")))
    }

    /// For sizes written in the source.
    pub(crate) const fn constant(width: u32, height: u32) -> Self {
        assert!(width > 0 && height > 0 && width <= Self::MAX_SIDE && height <= Self::MAX_SIDE);
        Self { width, height }
    }

    /// A transparent picture of this size.
    pub(crate) fn blank(self) -> image::RgbaImage {
        image::RgbaImage::new(self.width, self.height)
    }

    /// Like [`Size::blank`], but fails if there is no memory for it.
    pub(crate) fn try_blank(self) -> Result<image::RgbaImage> {
        self.claim(1)?;
        let bytes = parallel::zeros(4 * self.area());
        let picture = image::RgbaImage::from_raw(self.width(), self.height(), bytes);
        Ok(picture.expect("there are four bytes for each pixel"))
    }

    /// Fails unless there is memory for this many more pictures of this size.
    pub(crate) fn claim(self, pictures: usize) -> Result<()> {
        memory::claim(self.area().saturating_mul(4 * pictures), format_args!("{self} pixels"))
    }

    /// The size of a picture, if it is within the limit.
    pub fn of(image: &image::RgbaImage) -> Result<Self> {
        Self::new(image.width(), image.height())
    }

    /// Pixels across.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Pixels down.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Width times height.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 512, height: 512 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok();
        match text.split_once(['x', 'X', '×']).map(|(width, height)| (side(width), side(height))) {
            Some((Some(width), Some(height))) => Self::new(width, height),
            _ => Err(Error::Invalid(format!("`{text}` is not a size such as 1280x720"))),
        }
    }
}
