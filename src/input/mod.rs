//! Opens what users name on the command line as a [`Scene`].
//!
//! ```
//! use pixelproof::Renderer;
//! use pixelproof::input::{self, Overrides};
//!
//! let overrides = Overrides { size: Some("160x90".parse()?), ..Overrides::default() };
//! let scene = input::open("examples/scenes/tree.toml", &overrides)?;
//! assert_eq!(Renderer::default().render(&scene.draw_list(1.5)?)?.dimensions(), (160, 90));
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod recognise;
mod scene_file;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub(crate) use self::recognise::looks_drawable;
#[cfg(feature = "viewer")]
pub(crate) use self::scene_file::material as material_in_scene;
use crate::diagnostic::Diagnostic;
use crate::effects::textures::find_built_in_texture;
use crate::glsl::{self, GlslEffect};
use crate::program::PrecisionMode;
use crate::{Error, Material, Result, Scene, Size, cocos, effects, files};

/// Changes to what an input says.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The size of the frame.
    pub size: Option<Size>,
    /// Parameters, with values as [`Material::set_text`] reads them.
    pub values: Vec<(String, String)>,
    /// Texture slots, with image files or the names of built-in textures.
    pub textures: Vec<(String, PathBuf)>,
    /// Switches and macros, which are fixed when shaders are compiled.
    pub defines: Vec<(String, String)>,
    /// Which floats are rounded to fp16.
    pub precision: Option<PrecisionMode>,
}

impl Overrides {
    /// `material` by itself, at this size and precision.
    pub(crate) fn scene_of(&self, material: Material) -> Result<Scene> {
        let scene = Scene::of(material)?.with_size(self.size.unwrap_or_default());
        Ok(Scene { precision: self.precision.unwrap_or_default(), ..scene })
    }

    pub(crate) fn apply(&self, material: &mut Material) -> Result<()> {
        material.set_texts(&self.values)?;
        for (name, path) in &self.textures {
            match find_built_in_texture(path)? {
                Some(texture) => material.set_built_in_texture(name, &texture)?,
                None => material.set_image(name, files::read_image(path)?)?,
            };
        }
        Ok(())
    }
}

/// The scene that `input` stands for: a scene's `.toml` file, or an effect by itself, which is the
/// name of a built-in one, a `.frag` or `.glsl` file, or a Cocos `.effect` or `.mtl`.
///
/// The [warnings](Material::collect_warnings) of its materials go to the `log` crate.
pub fn open(input: &str, overrides: &Overrides) -> Result<Scene> {
    let scene = open_scene(input, overrides)?;
    if log::log_enabled!(log::Level::Warn) {
        let mut seen = HashSet::new();
        for material in scene.materials().filter(|material| seen.insert(material.get_identity())) {
            log_warnings(&material.collect_warnings());
        }
    }
    Ok(scene)
}

/// Logs the first of one input's `warnings`, and the count of the rest.
pub(crate) fn log_warnings(warnings: &[Diagnostic]) {
    /// Formatting each one scans its whole file.
    const MAX_LOGGED: usize = 32;
    warnings.iter().take(MAX_LOGGED).for_each(|warning| log::warn!("{warning}"));
    if warnings.len() > MAX_LOGGED {
        log::warn!("warning: {} more warnings are not shown", warnings.len() - MAX_LOGGED);
    }
}

fn open_scene(input: &str, overrides: &Overrides) -> Result<Scene> {
    if Path::new(input).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        return scene_file::open(input.as_ref(), overrides);
    }
    let mut material = material(input, &overrides.defines)?;
    overrides.apply(&mut material)?;
    overrides.scene_of(material)
}

/// The effect that `input` stands for, by itself or in a scene.
pub fn material(input: &str, defines: &[(String, String)]) -> Result<Material> {
    open_material(input, defines, false)
}

fn open_material(input: &str, defines: &[(String, String)], is_in_scene: bool) -> Result<Material> {
    let extension = Path::new(input).extension().map(OsStr::to_ascii_lowercase);
    match extension.as_deref().and_then(OsStr::to_str) {
        Some("frag" | "glsl") => {
            GlslEffect::compile_bare(&glsl::File::read(input)?, defines, is_in_scene)
                .map(Material::new)
        }
        Some("effect" | "mtl") => cocos::open(input, defines),
        Some("shader") => Err(Error::read(input, "Unity's ShaderLab is out of scope")),
        Some(_) => Err(Error::read(
            input,
            "an input's name ends in .frag, .glsl, .effect or .mtl, or for a whole scene in .toml",
        )),
        None => {
            let mut material = effects::by_name(input)?;
            material.set_texts(defines)?;
            Ok(material)
        }
    }
}
