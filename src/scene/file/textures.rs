//! Reads textures. Each picture is loaded once, and each way of sampling it is laid out once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{ImageFormat, RgbaImage};

use super::value::{Table, Value, offering};
use crate::diagnostic::escape_controls;
use crate::effects::textures as built_in;
use crate::material::TextureConvention;
use crate::raster::{FirstRow, TextureSource};
use crate::scene::Canvas;
use crate::texture::{ColorSpace, Filter, Sampler, Texture, Wrap};
use crate::{Result, Size, files, parallel};

/// The keys that change or qualify a picture, and so mean nothing for a pass.
const PICTURE_KEYS: &[&str] = &["mipmaps", "srgb", "premultiply", "flip"];

/// Where texels come from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    File(PathBuf),
    BuiltIn(Texture),
    Color([u8; 4]),
    Pass(usize),
}

/// Texels, with what is done to them as they are loaded.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Picture {
    origin: Origin,
    flip: bool,
    premultiply: bool,
}

/// A texture that is not in a slot yet.
#[derive(Clone)]
struct Recipe {
    picture: Picture,
    sampler: Sampler,
    /// Whether the scene gives each of these keys. If not, the slot supplies the default.
    has_wrap: bool,
    has_mipmaps: bool,
    has_flip: bool,
}

impl From<Origin> for Recipe {
    fn from(origin: Origin) -> Self {
        let built_in_sampler =
            if let Origin::BuiltIn(texture) = &origin { Some(texture.sampler()) } else { None };
        let picture = Picture { origin, flip: false, premultiply: false };
        let sampler = built_in_sampler.unwrap_or_default();
        Self { picture, sampler, has_wrap: false, has_mipmaps: false, has_flip: false }
    }
}

/// The textures of one scene file.
pub(super) struct Textures<'a> {
    folder: &'a Path,
    named: HashMap<&'a str, Recipe>,
    pass_sizes: Vec<Size>,
    /// The index of each pass that a slot reads, and whether that slot has a host convention.
    pass_reads: HashSet<(usize, bool)>,
    album: files::Album,
    pictures: HashMap<Picture, Arc<RgbaImage>>,
    textures: HashMap<(Picture, Sampler), Texture>,
}

impl<'a> Textures<'a> {
    pub fn new(folder: &'a Path) -> Self {
        let (named, pass_sizes, pass_reads, album, pictures, textures) = Default::default();
        Self { folder, named, pass_sizes, pass_reads, album, pictures, textures }
    }

    /// Makes the next pass available as a texture.
    pub fn define_pass(&mut self, name: Value<'a>, canvas: &Canvas) -> Result<()> {
        let mut recipe = Recipe::from(Origin::Pass(self.pass_sizes.len()));
        recipe.sampler.color_space = canvas.color_space;
        self.pass_sizes.push(canvas.size);
        self.name(name.text()?, recipe).map_err(|error| name.blame(error))
    }

    /// Reads an entry of `[texture]`. A `replacement` file keeps the entry's options.
    pub fn define(&mut self, entry: Value<'a>, replacement: Option<PathBuf>) -> Result<()> {
        let mut recipe = self.recipe(entry)?;
        if let Some(path) = replacement {
            recipe.has_wrap |= matches!(recipe.picture.origin, Origin::BuiltIn(_));
            recipe.picture.origin = match built_in::find_built_in_texture(&path)? {
                Some(texture) => {
                    if !recipe.has_wrap {
                        recipe.sampler.wrap = texture.sampler().wrap;
                    }
                    Origin::BuiltIn(texture)
                }
                None => Origin::File(path),
            };
            self.load(&recipe.picture)?;
        }
        self.name(entry.key, recipe).map_err(|error| entry.blame_key(error))
    }

    fn name(&mut self, name: &'a str, recipe: Recipe) -> Result<()> {
        match self.named.insert(name, recipe) {
            Some(_) => Err(crate::Error::Invalid(format!("a pass is already called `{name}`"))),
            None => Ok(()),
        }
    }

    /// The texture that `value` names or describes, for a slot that wraps as `slot_wrap`.
    /// The slot's `convention` supplies the keys that the scene omits for an image.
    pub fn read(
        &mut self,
        value: Value,
        slot_wrap: [Wrap; 2],
        convention: Option<TextureConvention>,
    ) -> Result<TextureSource> {
        let Recipe { mut picture, mut sampler, has_wrap, has_mipmaps, has_flip } =
            self.recipe(value)?;
        if !has_wrap && convention.is_none() && !matches!(picture.origin, Origin::BuiltIn(_)) {
            sampler.wrap = slot_wrap;
        }
        if let Origin::Pass(index) = picture.origin {
            self.pass_reads.insert((index, convention.is_some()));
            return Ok(TextureSource::Pass(index, sampler));
        }
        picture.flip |= !has_flip && convention.is_some();
        let image = self.load(&picture).map_err(|error| value.blame(error))?;
        if let Some(default) = convention.map(|convention| convention.get_sampler(&image)) {
            sampler.wrap = if has_wrap { sampler.wrap } else { default.wrap };
            sampler.mipmaps = if has_mipmaps { sampler.mipmaps } else { default.mipmaps };
        }
        let texture = Texture::new(image, sampler)?;
        Ok(self.textures.entry((picture, sampler)).or_insert(texture).clone().into())
    }

    /// The row order of pass `index` if it has no `flip` key: the one that its readers expect.
    pub fn infer_first_row(&self, index: usize, name: &str) -> FirstRow {
        match [true, false].map(|has_convention| self.pass_reads.contains(&(index, has_convention)))
        {
            [true, false] => FirstRow::Bottom,
            [true, true] => {
                log::warn!(
                    "warning: pass `{}` is upside down in Shadertoy and glslCanvas shaders, because \
                     other materials read it top row first; set its `flip`, or use two passes",
                    escape_controls(name)
                );
                FirstRow::Top
            }
            [false, _] => FirstRow::Top,
        }
    }

    /// The size of what is in a slot.
    pub fn size(&self, source: &TextureSource) -> [u32; 2] {
        match *source {
            TextureSource::Image(ref texture) => texture.image().dimensions().into(),
            TextureSource::Pass(index, _) => {
                [self.pass_sizes[index].width(), self.pass_sizes[index].height()]
            }
        }
    }

    fn recipe(&mut self, value: Value) -> Result<Recipe> {
        if value.as_table().is_none() || value.varies() {
            return self.find(value);
        }
        let table = value.table(&[&["image", "wrap", "filter"], PICTURE_KEYS])?;
        let mut recipe = self.find(table.need("image")?)?;
        if matches!(recipe.picture.origin, Origin::Pass(_)) {
            table
                .refuse(PICTURE_KEYS, "is for pictures; a pass has `srgb` and `flip` of its own")?;
        }
        options(table, &mut recipe)?;
        Ok(recipe)
    }

    /// A name of the file's own comes first, so that new built-in names never change a scene.
    fn find(&mut self, value: Value) -> Result<Recipe> {
        let Some(name) = value.as_text().filter(|name| !name.starts_with('#')) else {
            return Ok(Origin::Color(value.color_bytes()?).into());
        };
        if let Some(recipe) = self.named.get(name) {
            return Ok(recipe.clone());
        }
        if let Some(path) = super::path(self.folder, name) {
            let recipe = Recipe::from(Origin::File(path));
            return self.load(&recipe.picture).map(|_| recipe).map_err(|error| value.blame(error));
        }
        built_in::by_name(name).map(|texture| Origin::BuiltIn(texture).into()).ok_or_else(|| {
            let mut known: Vec<&str> = self.named.keys().copied().collect();
            known.sort_unstable();
            known.extend(built_in::NAMES);
            offering(value.error(format!("no texture or pass is called `{name}`")), name, known)
        })
    }

    fn load(&mut self, picture: &Picture) -> Result<Arc<RgbaImage>> {
        if let Some(image) = self.pictures.get(picture) {
            return Ok(Arc::clone(image));
        }
        let unprocessed = Picture { flip: false, premultiply: false, ..picture.clone() };
        let mut image = match &picture.origin {
            _ if let Some(decoded) = self.pictures.get(&unprocessed) => RgbaImage::clone(decoded),
            Origin::File(path) => self.album.read(path)?,
            Origin::BuiltIn(texture) => texture.image().clone(),
            Origin::Color(color) => RgbaImage::from_pixel(1, 1, (*color).into()),
            Origin::Pass(_) => unreachable!("a pass is drawn, not loaded"),
        };
        if picture.flip {
            parallel::flip(&mut image);
        }
        if picture.premultiply {
            files::premultiply(&mut image);
        }
        Ok(Arc::clone(self.pictures.entry(picture.clone()).or_insert(image.into())))
    }
}

/// Refuses a scene whose pictures are past their limit, without the seconds of decoding those within it.
pub(super) fn foresee(root: Value, folder: &Path) -> Result<()> {
    let (album, mut seen, mut waiting) = (files::Album::default(), HashSet::new(), vec![root]);
    while let Some(value) = waiting.pop() {
        let inner = value.as_list().or_else(|| Some(value.as_table()?.all().collect()));
        waiting.extend(inner.into_iter().flatten().rev());
        let picture = value.as_text().filter(|name| ImageFormat::from_path(name).is_ok());
        if let Some(name) = picture.filter(|&name| seen.insert(name)) {
            album.foresee(&super::file(folder, name)).map_err(|error| value.blame(error))?;
        }
    }
    Ok(())
}

fn options(table: Table, recipe: &mut Recipe) -> Result<()> {
    const WRAPS: &[(&str, Wrap)] =
        &[("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];
    const FILTERS: &[(&str, Filter)] = &[("linear", Filter::Linear), ("nearest", Filter::Nearest)];
    let Recipe { picture, sampler, has_wrap, has_mipmaps, has_flip } = recipe;
    *has_mipmaps |= table.has("mipmaps");
    *has_flip |= table.has("flip");
    *has_wrap |= table.has("wrap");
    table.fill("wrap", &mut sampler.wrap, |value| one_or_two(value, WRAPS))?;
    if let Some(filters) = table.read("filter", |value| one_or_two(value, FILTERS))? {
        [sampler.minify, sampler.magnify] = filters;
    }
    table.fill("mipmaps", &mut sampler.mipmaps, |value| match value.as_flag() {
        Some(is_on) => Ok(is_on.then_some(Filter::Linear)),
        None => value.choice(FILTERS).map(Some),
    })?;
    table.fill("srgb", &mut sampler.color_space, color_space)?;
    table.fill("flip", &mut picture.flip, Value::flag)?;
    table.fill("premultiply", &mut picture.premultiply, Value::flag)
}

pub(super) fn color_space(is_srgb: Value) -> Result<ColorSpace> {
    Ok(if is_srgb.flag()? { ColorSpace::Srgb } else { ColorSpace::Linear })
}

fn one_or_two<T: Copy>(value: Value, options: &[(&str, T)]) -> Result<[T; 2]> {
    let [first, second] =
        if value.as_list().is_some() { value.items("one choice or two")? } else { [value; 2] };
    Ok([first.choice(options)?, second.choice(options)?])
}
