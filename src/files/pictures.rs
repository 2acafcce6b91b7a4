//! Decodes pictures, and encodes PNGs with the text that says what drew them.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageReader, RgbaImage};

use super::{Cause, MAX_TEXT_BYTES, reading, write_whole};
use crate::raster::Renderer;
use crate::{Error, Result, Size};

/// The keyword under which a PNG of ours names the version of the rendering rules.
pub const RULES_KEYWORD: &str = "pixelproof:rules";

/// Reads a PNG, JPEG or WebP file of any colour type, as 8-bit RGBA, with its EXIF orientation applied.
pub fn read_image(path: impl AsRef<Path>) -> Result<RgbaImage> {
    Album::default().read(path.as_ref())
}

/// Reads the pictures of one scene or material, and holds them to a limit together: a small file can
/// unpack to a gigabyte.
#[derive(Debug, Default)]
pub(crate) struct Album {
    texels: AtomicU64,
}

impl Album {
    const MAX_TEXELS: u64 = 1 << 29;

    pub fn read(&self, path: &Path) -> Result<RgbaImage> {
        reading(path, || {
            let (mut decoder, size) = open(path)?;
            // Browsers ignore malformed EXIF data.
            let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
            self.count(size)?;
            // Any other colour type is decoded first, and then converted.
            let decoded = decoder.color_type().bytes_per_pixel().div_ceil(4);
            size.claim(
                usize::from(decoded) * if orientation == Orientation::NoTransforms { 1 } else { 2 }
                    + usize::from(decoder.color_type() != ColorType::Rgba8),
            )?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image.into_rgba8())
        })
    }

    /// Counts a picture by its header alone. Any other fault of the file is left for `read` to find.
    pub fn foresee(&self, path: &Path) -> Result<()> {
        open(path).map_or(Ok(()), |(_, size)| reading(path, || self.count(size)))
    }

    fn count(&self, size: Size) -> Result<(), Cause> {
        let (texels, limit) = (size.area() as u64, Self::MAX_TEXELS);
        if self.texels.fetch_add(texels, Relaxed) + texels > limit {
            return Err(format!("with it, the pictures have over {limit} texels").into());
        }
        Ok(())
    }
}

/// Whether the file is an image that reading rotates or mirrors.
pub(crate) fn has_exif_orientation(path: &Path) -> bool {
    let orientation = open(path).ok().and_then(|(mut decoder, _)| decoder.orientation().ok());
    orientation.is_some_and(|orientation| orientation != Orientation::NoTransforms)
}

/// The size is that of the stored pixels, which the EXIF orientation may transpose.
fn open(path: &Path) -> Result<(impl ImageDecoder + use<>, Size), Cause> {
    let decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    Ok((decoder, Size::new(width, height)?))
}

/// Multiplies each colour by its alpha, as engines do on loading a picture.
pub(crate) fn premultiply(image: &mut RgbaImage) {
    for [rgb @ .., alpha] in image.as_chunks_mut::<4>().0 {
        *rgb = rgb.map(|code| ((u32::from(code) * u32::from(*alpha) + 127) / 255) as u8);
    }
}

/// The chunks that come before a PNG's pixels.
pub(crate) fn read_png_header(path: &Path) -> Result<png::Info<'static>> {
    reading(path, || {
        Ok(png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?.info().clone())
    })
}

/// The keywords and texts stored ahead of a PNG's pixels.
pub fn read_png_text(path: impl AsRef<Path>) -> Result<Vec<(String, String)>> {
    let header = read_png_header(path.as_ref())?;
    reading(path.as_ref(), || {
        let (mut texts, mut room) = (Vec::new(), MAX_TEXT_BYTES as usize);
        for mut chunk in header.utf8_text {
            chunk.decompress_text_with_limit(room).map_err(|_| {
                format!("its text is damaged, or unpacks to over {MAX_TEXT_BYTES} bytes")
            })?;
            let text = chunk.get_text()?;
            room -= if chunk.compressed { text.len() } else { 0 };
            texts.push((chunk.keyword, text));
        }
        Ok(texts)
    })
}

/// The version of the rendering rules that a PNG names, if it is an exact frame of ours.
pub(crate) fn read_rules(path: &Path) -> Result<Option<u32>> {
    let named = read_png_text(path)?.into_iter().find(|(keyword, _)| keyword == RULES_KEYWORD);
    let damaged = |cause| Error::read(path, format!("its `{RULES_KEYWORD}` is not valid: {cause}"));
    named.map(|(_, text)| text.parse().map_err(damaged)).transpose()
}

/// Writes an exact frame as a PNG that names the version of the rendering rules.
pub fn write_frame(path: impl AsRef<Path>, frame: &RgbaImage) -> Result<()> {
    write_png(path, frame, &rules())
}

/// The text that an exact frame carries.
pub(crate) fn rules() -> [(&'static str, String); 1] {
    [(RULES_KEYWORD, Renderer::RULES.to_string())]
}

/// Writes a PNG that carries these keywords and texts.
pub fn write_png(path: impl AsRef<Path>, image: &RgbaImage, text: &[(&str, String)]) -> Result<()> {
    write_whole(path, |file| {
        let mut writer = png_encoder(file, image.dimensions().into(), text)?.write_header()?;
        writer.write_image_data(image)?;
        Ok(writer.finish()?)
    })
}

pub(crate) fn png_encoder<W: Write>(
    file: W,
    [width, height]: [u32; 2],
    text: &[(&str, String)],
) -> Result<png::Encoder<'static, W>, Cause> {
    /// Up to here, thorough compression takes only milliseconds, and keeps goldens small.
    const SMALL_PIXELS: u64 = 1 << 15;
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    if u64::from(width) * u64::from(height) <= SMALL_PIXELS {
        encoder.set_compression(png::Compression::Balanced);
    } else {
        encoder.set_compression(png::Compression::Fast);
        // Trying every filter on each row takes a fifth longer, and saves a few percent at most.
        encoder.set_filter(png::Filter::Paeth);
    }
    for (keyword, text) in text {
        encoder.add_itxt_chunk((*keyword).to_owned(), text.clone())?;
    }
    Ok(encoder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exif_orientation_is_applied_in_every_format() {
        use image::ImageEncoder;
        use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};

        fn encode_image(mut encoder: impl ImageEncoder, exif: &[u8]) {
            // 8x8 blocks of gray, numbered 0 1 2 above 3 4 5.
            let image =
                image::RgbImage::from_fn(24, 16, |x, y| [(y / 8 * 3 + x / 8) as u8 * 50; 3].into());
            encoder.set_exif_metadata(exif.to_vec()).unwrap();
            encoder.write_image(&image, 24, 16, ColorType::Rgb8.into()).unwrap();
        }

        let directory = tempfile::tempdir().unwrap();
        // Orientation 9 is not valid, and is ignored.
        let layouts = [
            "012 345", "210 543", "543 210", "345 012", "03 14 25", "30 41 52", "52 41 30",
            "25 14 03", "012 345",
        ];
        for (orientation, expected) in (1..).zip(layouts) {
            let exif =
                [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation], &[0; 7]]
                    .concat();
            for name in ["a.jpg", "a.png", "a.webp"] {
                let path = directory.path().join(name);
                let file = File::create(&path).unwrap();
                match name {
                    "a.jpg" => encode_image(JpegEncoder::new(file), &exif),
                    "a.png" => encode_image(PngEncoder::new(file), &exif),
                    _ => encode_image(WebPEncoder::new_lossless(file), &exif),
                }
                let image = read_image(&path).unwrap();
                let format_block =
                    |texel: &image::Rgba<u8>| ((u32::from(texel[0]) + 25) / 50).to_string();
                let rows: Vec<String> = image
                    .rows()
                    .step_by(8)
                    .map(|row| row.step_by(8).map(format_block).collect())
                    .collect();
                assert_eq!(rows.join(" "), expected, "orientation {orientation} in {name}");
            }
        }
    }

    #[test]
    fn an_album_counts_its_pictures_together() {
        let folder = tempfile::tempdir().unwrap();
        let [four, one] = [2, 1].map(|side| {
            let path = folder.path().join(format!("{side}.png"));
            write_png(&path, &RgbaImage::new(side, side), &[]).map(|()| path).unwrap()
        });
        let album = Album { texels: (Album::MAX_TEXELS - 8).into() };
        assert!(album.read(&four).is_ok() && album.read(&four).is_ok());
        let message = album.read(&one).unwrap_err().to_string();
        assert!(message.contains("1.png") && message.contains("536870912 texels"), "{message}");
    }
}
