//! Reads scene files. docs/scenes.md is the format's definition.
//!
//! A file that opens today must always open, and mean the same. So unknown keys are errors, which
//! leaves every new key free to be given a meaning, and a file's own names hide built-in ones.

mod canvases;
mod figures;
mod looks;
mod nodes;
mod state;
mod tally;
mod textures;
mod tracks;
pub(crate) mod value;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::canvases::size;
use self::figures::MeshSource;
use self::looks::Dressing;
pub(crate) use self::looks::{define, parameter_text};
use self::tally::Tally;
use self::textures::Textures;
pub(crate) use self::value::{Document, Table, Value};
use super::canvas::PassDeclaration;
use super::{Canvas, Look, Scene, Wind, limits};
use crate::program::PrecisionMode;
use crate::raster::{FirstRow, Mesh};
use crate::{Material, Result, Size, files};

/// The newest version of the format.
const VERSION: u32 = 1;

/// What a material's `effect` names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EffectSource {
    BuiltIn(String),
    File(PathBuf),
    Pair { vertex: PathBuf, fragment: PathBuf },
}

/// What a scene file needs from whoever opens it. Scenes know nothing of shader languages.
pub(crate) trait Host {
    /// Opens an effect, with these macros.
    fn effect(&mut self, source: &EffectSource, defines: &[(String, String)]) -> Result<Material>;

    /// The picture to use instead, for the entry of `[texture]` called `name`.
    fn replacement(&mut self, name: &str) -> Option<PathBuf>;
}

/// Whether the file names the effect, what it is, and its macros.
type EffectKey = (bool, EffectSource, Vec<(String, String)>);

/// What has been read so far.
struct Reader<'a> {
    folder: &'a Path,
    host: &'a mut dyn Host,
    textures: Textures<'a>,
    effects: HashMap<EffectKey, Arc<Look>>,
    /// Each with how many values it has.
    materials: BTreeMap<&'a str, (Dressing, usize)>,
    meshes: HashMap<MeshSource, Arc<Mesh>>,
    tally: Tally,
}

/// The scene in the file at `path`.
pub(crate) fn read(path: &Path, host: &mut dyn Host) -> Result<Scene> {
    let text = files::read_text_up_to(path, limits::SOURCE_BYTES)?;
    let document = Document::new(&path.display().to_string(), text);
    let parsed = document.parse()?;
    let root = Value::root(&document, &parsed);
    // A newer file is bound to have unknown keys, so its version is looked at first.
    let version = root.as_table().and_then(|table| table.get("version"));
    version.map(check_version).transpose()?;
    let own_keys = ["version", "seed", "wind", "precision", "texture", "material", "pass"];
    let table = root.table(&[&own_keys, canvases::KEYS])?;
    if version.is_none() {
        let help = format!("start the file with `version = {VERSION}`");
        return Err(root.error("the scene has no `version`").help(help).into());
    }

    let folder = path.parent().unwrap_or(Path::new(""));
    textures::foresee(root, folder)?;
    let (effects, materials, meshes, tally) = Default::default();
    let textures = Textures::new(folder);
    Reader { folder, host, textures, effects, materials, meshes, tally }.scene(table)
}

fn check_version(version: Value) -> Result<()> {
    match version.whole::<u32>(1..=u32::MAX.into()) {
        Ok(1..=VERSION) => Ok(()),
        Ok(newer) => {
            let message =
                format!("the scene is of version {newer}, and the newest here is {VERSION}");
            Err(version.error(message).help("upgrade pixelproof").into())
        }
        Err(_) => version.expected(format_args!("the version of the format, which is {VERSION}")),
    }
}

/// The file that `name` stands for, unless it is a bare name. Names have no dot or slash.
pub(crate) fn path(folder: &Path, name: &str) -> Option<PathBuf> {
    name.contains(['.', '/', '\\']).then(|| file(folder, name))
}

/// Either slash works on every system, so that a scene can be shared.
pub(crate) fn file(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.replace('\\', "/"))
}

impl<'a> Reader<'a> {
    fn file(&self, name: &str) -> PathBuf {
        file(self.folder, name)
    }

    fn scene(mut self, table: Table<'a>) -> Result<Scene> {
        let seed = table.read("seed", |seed| seed.whole(0..=u32::MAX.into()))?.unwrap_or(0);
        let (table, mut wind) = (table.seeded(seed), Wind { seed, ..Wind::default() });
        let strength = |value: Value| value.number_that("-5 to 5", |wind| wind.abs() <= Wind::MAX);
        table.fill("wind", &mut wind.strength, tracks::animated(strength))?;
        let mut frame = canvases::read(table, Canvas::new(Size::default()))?;

        let passes = table.read("pass", Value::tables)?.unwrap_or_default().into_iter();
        let mut passes =
            passes.map(|pass| self.pass(pass, frame.size)).collect::<Result<Vec<_>>>()?;
        for entry in table.read("texture", Value::entries)?.unwrap_or_default() {
            self.textures.define(entry, self.host.replacement(entry.key))?;
        }
        for entry in table.read("material", Value::entries)?.unwrap_or_default() {
            self.define_material(entry)?;
        }
        let all = passes.iter_mut().map(|(table, canvas)| (*table, canvas));
        for (index, (table, canvas)) in all.chain([(table, &mut frame)]).enumerate() {
            table.read("node", |list| self.trees(list, canvas, index))?;
        }
        for (index, (table, canvas)) in passes.iter_mut().enumerate() {
            if !table.has("flip") {
                canvas.first_row =
                    self.textures.infer_first_row(index, table.need("name")?.text()?);
            }
        }
        let offscreen = passes.into_iter().map(|(_, canvas)| canvas).collect();
        let precision = table.read("precision", |mode| mode.choice(&PrecisionMode::NAMES))?;
        Ok(Scene { offscreen, frame, wind, precision: precision.unwrap_or_default() })
    }

    /// An entry of `[[pass]]`, without its nodes.
    fn pass(&mut self, value: Value<'a>, frame_size: Size) -> Result<(Table<'a>, Canvas)> {
        let table = value.table(&[&["name", "flip"], canvases::KEYS])?;
        let mut canvas = Canvas::new(frame_size);
        canvas.background = [0; 4];
        if table.read("flip", Value::flag)? == Some(true) {
            canvas.first_row = FirstRow::Bottom;
        }
        let (mut canvas, name) = (canvases::read(table, canvas)?, table.need("name")?);
        self.textures.define_pass(name, &canvas)?;
        let source_line = table.get("flip").unwrap_or(name).get_source_line();
        canvas.declaration = Some(PassDeclaration { name: name.text()?.to_owned(), source_line });
        Ok((table, canvas))
    }
}
