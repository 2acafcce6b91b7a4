//! A frame from a real driver, and what its PNG says about where it came from.

mod color_profile;

use std::path::Path;

use image::{ImageFormat, ImageReader, RgbaImage};

pub use self::color_profile::ColorProfile;
pub(crate) use self::color_profile::ColorTransform;
use crate::{Error, Result, files};

pub(crate) const DRIVER: &str = "pixelproof:driver";
pub(crate) const SUBPIXEL_BITS: &str = "pixelproof:subpixel-bits";
pub(crate) const MEDIUMP_BITS: &str = "pixelproof:mediump-bits";
pub(crate) const TIME: &str = "pixelproof:time";

const LOSSY: &str = "lossy, which moves pixels more than most bugs do; save the frame as a PNG";

/// What the PNG of `input` at `time` seconds is called, where `test` looks for it.
pub(crate) fn file_name(input: &str, time: f32) -> String {
    let name = Path::new(input).file_name().unwrap_or_default().display();
    // Adding zero turns -0 into 0.
    format!("{name}@{}.png", time + 0.0)
}

/// A frame to be judged. One from elsewhere, such as a screenshot, has only its pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capture {
    /// The pixels, top row first.
    pub image: RgbaImage,
    /// The driver's name and version.
    pub driver: Option<String>,
    /// How finely the driver says that it snaps vertices.
    pub subpixel_bits: Option<u32>,
    /// How many fraction bits the driver says that a fragment shader's `mediump` has.
    pub mediump_bits: Option<u32>,
    /// The scene's time, in seconds.
    pub time: Option<f32>,
    /// The PNG's color profile, unless that is sRGB. It can explain a mismatch, but `image` is never
    /// converted, and [`Capture::write`] does not store it.
    pub color_profile: Option<ColorProfile>,
}

impl From<RgbaImage> for Capture {
    fn from(image: RgbaImage) -> Self {
        Self { image, ..Self::default() }
    }
}

impl Capture {
    /// Reads a PNG of any colour type.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut capture = Self::from(files::read_image(path)?);
        let format = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        match format.map_err(|cause| Error::read(path, cause))?.format() {
            Some(ImageFormat::Jpeg) => return Err(Error::read(path, format!("JPEG is {LOSSY}"))),
            Some(ImageFormat::WebP) => {
                return Err(Error::read(path, format!("WebP is often {LOSSY}")));
            }
            _ => {}
        }
        capture.color_profile = ColorProfile::from_png_header(&files::read_png_header(path)?);
        for (keyword, text) in files::read_png_text(path)? {
            let damaged =
                || Error::read(path, format!("its `{keyword}` is `{text}`, which is not valid"));
            match keyword.as_str() {
                DRIVER => capture.driver = Some(text),
                SUBPIXEL_BITS => {
                    // OpenGL asks for at least 4. Fewer would only widen the envelope.
                    capture.subpixel_bits =
                        Some(text.parse().ok().filter(|&bits| bits >= 4).ok_or_else(damaged)?);
                }
                MEDIUMP_BITS => capture.mediump_bits = Some(text.parse().map_err(|_| damaged())?),
                TIME => {
                    capture.time = Some(
                        text.parse()
                            .ok()
                            .filter(|time: &f32| time.is_finite())
                            .ok_or_else(damaged)?,
                    )
                }
                _ => {}
            }
        }
        Ok(capture)
    }

    /// Whether its driver's `mediump` is short of 32 bits, if that is recorded.
    pub(crate) fn has_half_mediump(&self) -> Option<bool> {
        self.mediump_bits.map(|bits| bits < f32::MANTISSA_DIGITS - 1)
    }

    /// Writes a PNG that records whatever is known.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let known = [
            self.driver.clone().map(|driver| (DRIVER, driver)),
            self.subpixel_bits.map(|bits| (SUBPIXEL_BITS, bits.to_string())),
            self.mediump_bits.map(|bits| (MEDIUMP_BITS, bits.to_string())),
            self.time.map(|time| (TIME, time.to_string())),
        ];
        files::write_png(path, &self.image, &known.into_iter().flatten().collect::<Vec<_>>())
    }
}
