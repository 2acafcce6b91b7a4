//! Cocos Creator 2.x and 3.x effects and materials. docs/cocos.md says what is accepted.
//!
//! ```text
//! asset    finds files by uuid, and reads their blocks, YAML and JSON
//! code     turns each program into the GLSL that the engine would run
//! pass     gives that its state, properties and switches, and draws a mesh with it
//! effect   shows the techniques' passes as one set of parameters and slots
//! review   finds what the files say that has no effect
//! ```

mod asset;
mod code;
mod diagnostic;
mod edition;
mod effect;
mod limits;
mod pass;
mod review;

use std::path::Path;
use std::sync::Arc;

use self::asset::blocks::Blocks;
use self::asset::data::Node;
use self::asset::material::MaterialFile;
use self::asset::project::{Project, has_extension};
use self::code::Library;
pub(crate) use self::diagnostic::{CocosDiagnostic, DiagnosticKind};
use self::edition::Edition;
use self::effect::{CocosEffect, Define};
use self::pass::Importer;
pub(crate) use self::review::Review;
use crate::diagnostic::SourceMap;
use crate::{Error, Material, Result, files};

/// Returns the YAML of an `.effect` file's `text`, and the GLSL of each of its programs.
pub(crate) fn split_effect_blocks(text: &str) -> (String, Vec<String>) {
    let mut sources = SourceMap::default();
    let file = sources.add("", text);
    let Blocks { effect, programs, .. } = Blocks::find(&sources, file).unwrap_or_default();
    let copy_text = |span| sources.text(span).to_owned();
    (
        effect.map(copy_text).unwrap_or_default(),
        programs.iter().map(|&(_, span)| copy_text(span)).collect(),
    )
}

/// Opens a `.effect` with its defaults, or a `.mtl` with the effect and textures that it names.
///
/// `defines` sets switches, and `technique` if there are several, as names and values. They can be
/// changed on the material later, but these decide whether it is shown on a sprite or a sphere.
/// The define `cocos`, as `2` or `3`, sets the engine version.
///
/// [`Material::collect_warnings`] lists what the files say that is not drawn.
///
/// ```no_run
/// let mut material = pixelproof::cocos::open("assets/glow.mtl", &[])?;
/// material.set_text("glowColor", "#ff8800")?;
/// # Ok::<(), pixelproof::Error>(())
/// ```
pub fn open(path: impl AsRef<Path>, defines: &[(String, String)]) -> Result<Material> {
    let mut parts = Parts::read(path.as_ref(), defines)?;
    let mut effect = parts.import(path.as_ref())?;
    effect.diagnostics = review::find_dropped_input(&parts, &effect);
    let effect = Arc::new(effect);
    let material = effect.create_material(defines)?;
    // A wrong guess can be the cause of a compile error.
    effect.find_needs(&material).map_err(|error| match (error, &parts.guess) {
        (Error::Source(error), Some(guess)) => {
            error.note(format!("{}; {}", guess.report.message(), guess.fix)).into()
        }
        (error, _) => error,
    })?;
    Ok(material)
}

/// An effect's file as it is read, before any of its passes is imported.
struct Parts {
    yaml: Node,
    importer: Importer,
    material: Option<MaterialFile>,
    /// What reading the files dropped or guessed.
    diagnostics: Vec<CocosDiagnostic>,
    /// The one of those that says which edition was guessed.
    guess: Option<CocosDiagnostic>,
}

impl Parts {
    fn read(path: &Path, defines: &[Define]) -> Result<Self> {
        let (mut sources, project) = (SourceMap::default(), Project::around(path));
        let (is_material, mut diagnostics) = (has_extension(path, &["mtl"]), Vec::new());
        let material = is_material
            .then(|| MaterialFile::read(&mut sources, path, &mut diagnostics))
            .transpose()?;
        let effect_path = match &material {
            Some(material) => material.effect(&sources, &project)?,
            None => path.to_owned(),
        };
        let file =
            sources.add(effect_path.display().to_string(), files::read_shader_text(&effect_path)?);
        let blocks = Blocks::find(&sources, file)?;
        let document = Node::from_yaml(&sources, blocks.require_effect(&sources, file)?)?;
        let (yaml, library) = (document.root, Library::new(sources, &effect_path, &blocks));

        let known_edition = Edition::from_defines(defines)?
            .or_else(|| Edition::from_meta(&effect_path))
            .or_else(|| material.as_ref()?.get_edition());
        let edition =
            known_edition.unwrap_or_else(|| Edition::from_code(&yaml, library.programs()));
        let guess = known_edition.is_none().then(|| {
            let message =
                format!("guessed {edition} from the code: no `.meta` file gives the version");
            let fix = "set it with `--define cocos=2` or `--define cocos=3`";
            CocosDiagnostic::new(
                &library.sources,
                yaml.get("techniques").unwrap_or(&yaml).key_span,
                message,
                fix,
            )
        });
        diagnostics.splice(..0, guess.clone());
        diagnostics.extend(blocks.diagnostics.into_iter().chain(document.diagnostics));
        let importer = Importer { library, edition, project, codes: Default::default() };
        Ok(Self { yaml, importer, material, diagnostics, guess })
    }

    fn import(&mut self, path: &Path) -> Result<CocosEffect> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        CocosEffect::import(&name, &self.yaml, &mut self.importer, self.material.as_ref())
    }
}
