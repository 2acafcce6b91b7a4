//! Reads `pixelproof.toml`, which chooses times and sizes and adds tests. It is optional.
//!
//! As in scene files, unknown keys are errors, which leaves new ones free to be given a meaning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::store::split_time;
use crate::input::Overrides;
use crate::scene::file::{self, Document, Table, Value};
use crate::{Result, Size, effects, files};

/// The second shows motion, and is no whole or half turn of anything. Stored goldens depend on both.
const DEFAULT_TIMES: [f32; 2] = [0.0, 0.7];

/// What one test draws.
#[derive(Clone, Debug)]
pub(super) struct Recipe {
    /// A path, or the name of a built-in effect.
    pub input: PathBuf,
    pub overrides: Overrides,
    pub times: Vec<f32>,
}

/// What holds in a folder: the settings of its own file, over those of the folders above.
#[derive(Clone)]
pub(super) struct Settings {
    times: Vec<f32>,
    size: Option<Size>,
    /// Matched against absolute paths.
    exclusions: files::Patterns,
}

impl Default for Settings {
    fn default() -> Self {
        Self { times: DEFAULT_TIMES.into(), size: None, exclusions: files::Patterns::default() }
    }
}

impl Settings {
    /// Applies the file in `folder`, if there is one, and returns the tests that it names.
    pub fn enter(&mut self, folder: &Path, absolute: &Path) -> Result<BTreeMap<String, Recipe>> {
        let path = folder.join(files::SETTINGS_NAME);
        if !path.exists() {
            return Ok(BTreeMap::new());
        }
        let text = files::read_text(&path)?;
        let document = Document::new(&path.display().to_string(), text);
        let parsed = document.parse()?;
        let table =
            Value::root(&document, &parsed).table(&[&["times", "size", "exclude", "test"]])?;
        self.fill(table)?;
        self.exclusions.0.extend(table.read("exclude", |list| exclusions(list, absolute))?);
        let tests = table.read("test", Value::entries)?.unwrap_or_default().into_iter();
        tests.map(|test| Ok((test.key.to_owned(), self.named_test(test, folder)?))).collect()
    }

    pub fn excludes(&self, absolute: &Path, is_folder: bool) -> bool {
        self.exclusions.excludes(absolute, is_folder) == Some(true)
    }

    /// The test of an input that no file says more about.
    pub fn recipe(&self, input: PathBuf) -> Recipe {
        let overrides = Overrides { size: self.size, ..Overrides::default() };
        Recipe { input, overrides, times: self.times.clone() }
    }

    fn fill(&mut self, table: Table) -> Result<()> {
        table.fill("times", &mut self.times, times)?;
        table.fill("size", &mut self.size, |value| file::size(value).map(Some))
    }

    /// An entry of `[test]`.
    fn named_test(&self, test: Value, folder: &Path) -> Result<Recipe> {
        let is_file_name = !test.key.contains(['/', '\\', ':', '*', '?', '"', '<', '>', '|', '\0']);
        if !is_file_name
            || test.key.is_empty()
            || test.key.starts_with('.')
            || split_time(test.key).1.is_some()
        {
            let help = "it becomes part of a file's name; give the path as `input`";
            return Err(test.error_at_key("this cannot be the name of a test").help(help).into());
        }
        let table = test.table(&[&["input", "times", "size", "set", "texture", "define"]])?;
        let input = table.read("input", Value::text)?.unwrap_or(test.key);
        let mut own = self.clone();
        own.fill(table)?;
        let mut recipe = own.recipe(file::path(folder, input).unwrap_or_else(|| input.into()));
        let entries = |key| table.read(key, Value::entries).map(Option::unwrap_or_default);
        let Overrides { values, textures, defines, .. } = &mut recipe.overrides;
        for entry in entries("set")? {
            values.push((entry.key.to_owned(), file::parameter_text(entry)?));
        }
        for entry in entries("texture")? {
            let path = file::file(folder, entry.text()?);
            let built_in =
                effects::textures::get_built_in_path(entry.text()?).filter(|_| !path.is_file());
            textures.push((entry.key.to_owned(), built_in.unwrap_or(path)));
        }
        *defines = entries("define")?.into_iter().map(file::define).collect::<Result<_>>()?;
        Ok(recipe)
    }
}

fn times(value: Value) -> Result<Vec<f32>> {
    value.shaped("a list of seconds, such as [0, 1.5]", |times| {
        (!times.is_empty()).then(|| times.to_vec())
    })
}

fn exclusions(list: Value, folder: &Path) -> Result<Gitignore> {
    let wanted = r#"a list of patterns, such as ["lib/", "*.inc.glsl"]"#;
    let mut builder = GitignoreBuilder::new(folder);
    for pattern in list.as_list().map_or_else(|| list.expected(wanted), Ok)? {
        builder
            .add_line(None, pattern.text()?)
            .map_err(|error| pattern.error(error.to_string()))?;
    }
    Ok(builder.build().map_err(|error| list.error(error.to_string()))?)
}
