//! Pages for a browser: one that captures a frame in WebGL, and reports on judged frames.
//!
//! Each is one file that asks the network for nothing. The markup and the scripts are fixed, and all
//! that varies is one JSON object, so no text of a user's is ever read as markup.

mod capture;
mod report;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
pub use capture::write_capture_page;
use image::RgbaImage;
pub use report::{Entry, Evidence, write_report};
use serde::{Serialize, Serializer};

use crate::{Result, files};

/// The fixed parts of a page.
struct Page {
    style: &'static str,
    body: &'static str,
    /// They share one scope, and run in order.
    scripts: &'static [&'static str],
}

impl Page {
    fn write(&self, path: &Path, data: &impl Serialize) -> Result<()> {
        const GAP: char = '\0';
        let page = format!(
            include_str!("page.html"),
            common_style = include_str!("page.css"),
            style = self.style,
            body = self.body,
            data = GAP,
            common_script = include_str!("page.js"),
            script = self.scripts.join("\n"),
        );
        let (head, tail) = page.split_once(GAP).expect("the page has a place for its data");
        // The data may be hundreds of megabytes, so it goes straight to the file.
        files::write_whole(path, |file| {
            file.write_all(head.as_bytes())?;
            data.serialize(&mut serde_json::Serializer::with_formatter(&mut *file, InScript))?;
            Ok(file.write_all(tail.as_bytes())?)
        })
    }
}

/// Writes JSON for a script element. A `<` can only be in a string, where its escape means the same
/// and ends no element.
struct InScript;

impl serde_json::ser::Formatter for InScript {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        file: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.contains('<') {
            return file.write_all(text.replace('<', "\\u003c").as_bytes());
        }
        file.write_all(text.as_bytes())
    }
}

/// A picture whose exact bytes a script can get. A browser's own decoders do not give them: they
/// multiply by alpha, and may manage colour.
#[derive(Clone, Debug, Serialize)]
struct Packed {
    width: u32,
    height: u32,
    /// Each byte less the same byte of the pixel before, in zlib and then base64.
    bytes: Base64<'static>,
}

impl From<&RgbaImage> for Packed {
    fn from(image: &RgbaImage) -> Self {
        let before = [0; 4].iter().chain(image.iter());
        let steps: Vec<u8> =
            image.iter().zip(before).map(|(new, old)| new.wrapping_sub(*old)).collect();
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(3));
        let deflated = encoder.write_all(&steps).and_then(|()| encoder.finish());
        let bytes = Base64(deflated.expect("writing to memory cannot fail").into());
        Self { width: image.width(), height: image.height(), bytes }
    }
}

/// Numbers as the bytes of a typed array, which unlike JSON keeps NaN and infinity.
#[derive(Clone, Debug)]
struct Base64<'a>(Cow<'a, [u8]>);

impl<'a> Base64<'a> {
    fn of(numbers: &'a [impl bytemuck::Pod]) -> Self {
        Self(Cow::Borrowed(bytemuck::cast_slice(numbers)))
    }
}

impl Serialize for Base64<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Base64Display::new(&self.0, &BASE64_STANDARD))
    }
}
