//! Opens a scene file: gives it its effects, and applies the overrides to all of it.

use std::path::{Path, PathBuf};

use super::Overrides;
use crate::glsl::{self, GlslEffect};
use crate::scene::file::{self, EffectSource, Host};
use crate::{Error, Material, Result, Scene, files};

type Define = (String, String);

struct Opener<'a> {
    /// Each `--define`, with whether a shader file has taken it, or else why the first did not.
    defines: Vec<(&'a Define, Option<Result<()>>)>,
    /// The `--texture`s that no entry of `[texture]` has taken, and so are for slots.
    textures: Vec<&'a (String, PathBuf)>,
}

pub(crate) fn material(source: &EffectSource, defines: &[Define]) -> Result<Material> {
    match source {
        EffectSource::BuiltIn(name) => super::material(name, defines),
        EffectSource::File(path) => super::open_material(&path.to_string_lossy(), defines, true),
        EffectSource::Pair { vertex, fragment } => {
            let [vertex, fragment] = [glsl::File::read(vertex)?, glsl::File::read(fragment)?];
            GlslEffect::pair(&vertex, &fragment, defines).map(Material::new)
        }
    }
}

impl Host for Opener<'_> {
    fn effect(&mut self, source: &EffectSource, defines: &[Define]) -> Result<Material> {
        let mut defines = defines.to_vec();
        // A built-in effect's switches are parameters, and are set with the others.
        let is_file = !matches!(source, EffectSource::BuiltIn(_));
        for (define, outcome) in self.defines.iter_mut().filter(|_| is_file) {
            let others = defines.iter().filter(|(name, _)| *name != define.0);
            let tried: Vec<_> = others.chain([*define]).cloned().collect();
            match material(source, &tried) {
                // It is not this shader's, but it may be another's.
                Err(unknown @ Error::Invalid(_)) => _ = outcome.get_or_insert(Err(unknown)),
                _ => (defines, *outcome) = (tried, Some(Ok(()))),
            }
        }
        material(source, &defines)
    }

    fn replacement(&mut self, name: &str) -> Option<PathBuf> {
        let taken = self.textures.extract_if(.., |(given, _)| given == name);
        taken.last().map(|(_, path)| path.clone())
    }
}

pub(super) fn open(path: &Path, overrides: &Overrides) -> Result<Scene> {
    let defines = overrides.defines.iter().map(|define| (define, None)).collect();
    let mut opener = Opener { defines, textures: overrides.textures.iter().collect() };
    let mut scene = file::read(path, &mut opener)?;
    for ((name, text), outcome) in opener.defines {
        match outcome {
            Some(outcome) if !scene.has_parameter(name) => outcome?,
            _ => _ = scene.set_text(name, text)?,
        }
    }
    for (name, text) in &overrides.values {
        scene.set_text(name, text)?;
    }
    for (name, path) in opener.textures {
        match super::find_built_in_texture(path)? {
            Some(texture) => scene.fill_slots(name, |material, slot| {
                material.set_built_in_texture(slot, &texture).map(drop)
            })?,
            None => scene.set_image(name, files::read_image(path)?)?,
        };
    }
    scene.precision = overrides.precision.unwrap_or(scene.precision);
    let size = overrides.size.unwrap_or(scene.size());
    Ok(scene.with_size(size))
}
