//! The textures that fill an effect's slots: the engine's named ones, and a project's pictures
//! with the samplers in their `.meta` files.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use image::RgbaImage;

use super::data::Node;
use super::project::{Project, meta_of};
use crate::cocos::Edition;
use crate::diagnostic::{Diagnostic, SourceMap};
use crate::texture::{Filter, Sampler, Texture, Wrap};
use crate::{Result, files, parallel};

/// A texture that is made or read only if it is drawn, so a missing file can still be replaced.
pub type Picture = Arc<dyn Fn() -> Result<Texture, Diagnostic> + Send + Sync>;

/// The names that a sampler property's `value` can be.
pub const BUILT_IN_NAMES: [&str; 7] =
    ["white", "black", "grey", "gray", "normal", "empty", "default"];

/// The engine's texture called `name`, read as the property's `sampler` says.
pub fn built_in(name: Option<&str>, settings: Option<&Node>, edition: Edition) -> Picture {
    let color = match (name.map(|name| name.trim_end_matches("-texture")), edition) {
        (Some("black"), _) => Some([0, 0, 0, 255]),
        (Some("grey" | "gray"), _) => Some([119, 119, 119, 255]),
        (Some("normal"), _) => Some([127, 127, 255, 255]),
        (Some("empty"), _) => Some([0; 4]),
        (Some("white"), _) | (_, Edition::Two) => Some([255; 4]),
        (_, Edition::Three) => None,
    };
    let image = match color {
        Some(color) => RgbaImage::from_pixel(2, 2, color.into()),
        None => RgbaImage::from_fn(16, 16, |x, y| {
            let shade = if (x < 8) == (y < 8) { 85 } else { 221 };
            [shade, shade, shade, 255].into()
        }),
    };
    let keys = ["addressU", "addressV", "magFilter", "minFilter", "mipFilter"];
    // 2.x has no `sampler` key. In 3.x a filter that the key omits is `none`, which is nearest.
    let settings = settings.filter(|_| edition == Edition::Three);
    let words = keys.map(|key| {
        let omitted = key.ends_with("Filter").then_some("none");
        settings?.text_of(key).or(omitted).map(str::to_lowercase)
    });
    let sampler = sampler(words.each_ref().map(Option::as_deref), edition);
    let texture = Texture::new(image, sampler).expect("it is small and not empty");
    Arc::new(move || Ok(texture.clone()))
}

/// The picture that a material refers to by `uuid`, or any `stand_in` if the project has none such.
/// `complain` words what goes wrong.
pub fn asset(
    project: &Project,
    uuid: &str,
    stand_in: Option<fn() -> Texture>,
    complain: impl Fn(String) -> Diagnostic + Send + Sync + 'static,
) -> Picture {
    let (project, uuid) = (project.clone(), uuid.to_owned());
    let texture = LazyLock::new(move || {
        let (image, part) = uuid.split_once('@').unwrap_or((&uuid, ""));
        match project.asset(image, &["png", "jpg", "jpeg", "webp"]) {
            Ok(path) => read(&project.album, &path, part).map_err(|error| error.to_string()),
            Err(searched) => {
                stand_in.map(|make| make()).ok_or(format!("no picture {searched} has this uuid"))
            }
        }
    });
    Arc::new(move || texture.clone().map_err(&complain))
}

/// Reads a picture as the sub-asset `part` of its `.meta` says, or as a 2.x `.meta` does.
fn read(album: &files::Album, path: &Path, part: &str) -> Result<Texture> {
    let meta = Node::read_json(&mut SourceMap::default(), &meta_of(path))?.root;
    let mut image = album.read(path)?;
    if meta.get("userData").and_then(|data| data.flag_of("flipVertical")) == Some(true) {
        parallel::flip(&mut image);
    }
    if meta.flag_of("premultiplyAlpha") == Some(true) {
        files::premultiply(&mut image);
    }
    let sampler = if part.is_empty() {
        let (wrap, filter) = (meta.text_of("wrapMode"), meta.text_of("filterMode"));
        // WebGL 1 can neither repeat nor mipmap other sizes, so 2.x turns both off.
        let is_power_of_two = image.width().is_power_of_two() && image.height().is_power_of_two();
        let wrap = wrap.filter(|_| is_power_of_two);
        let has_mipmaps = is_power_of_two && meta.flag_of("genMipmaps") == Some(true);
        // The filter between levels is linear whatever `filterMode` is.
        let mipmaps = has_mipmaps.then_some("linear");
        sampler([wrap, wrap, filter, filter, mipmaps], Edition::Two)
    } else {
        let keys = ["wrapModeS", "wrapModeT", "magfilter", "minfilter", "mipfilter"];
        let word = |key| meta.get("subMetas")?.get(part)?.get("userData")?.text_of(key);
        sampler(keys.map(word), Edition::Three)
    };
    Texture::new(image, sampler)
}

fn sampler([u, v, magnify, minify, mipmaps]: [Option<&str>; 5], edition: Edition) -> Sampler {
    let wrap = |word| match (word, edition) {
        (Some("repeat" | "wrap"), _) | (None, Edition::Three) => Wrap::Repeat,
        (Some("mirror" | "mirrored-repeat"), _) => Wrap::Mirror,
        _ => Wrap::Clamp,
    };
    let filter = |word| match word {
        Some("nearest" | "point" | "none") => Filter::Nearest,
        _ => Filter::Linear,
    };
    Sampler {
        wrap: [wrap(u), wrap(v)],
        magnify: filter(magnify),
        minify: filter(minify),
        mipmaps: mipmaps.filter(|&word| word != "none").map(|word| filter(Some(word))),
        ..Sampler::default()
    }
}
