//! Finds tests, and pairs them with what is stored for them.
//!
//! A test means the same whichever folder the search starts in. And no mistake may make one vanish:
//! whatever has a golden is a test, and a captured frame that belongs to none is an error.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use super::config::{Recipe, Settings};
use super::store::{self, Store, Stored};
use super::{Check, Suite};
use crate::files::{self, Entry};
use crate::input::looks_drawable;
use crate::{Error, Result};

/// One input with its settings, to be checked at each of its times and against each capture.
#[derive(Clone, Debug)]
pub(super) struct Test {
    pub folder: PathBuf,
    pub name: String,
    pub recipe: Recipe,
    /// The times in its settings, of which a run may check only some, or none.
    pub configured_times: Vec<f32>,
    pub captures: Vec<Stored>,
}

/// A path as reports show it, the same on every system.
pub(super) fn display(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A folder that is being searched, with the settings that hold in it.
struct Folder {
    place: files::Folder,
    settings: Settings,
    named: BTreeMap<String, Recipe>,
}

impl Folder {
    /// Applies every `pixelproof.toml` from the root of the repository down to `path`.
    fn open(path: &Path) -> Result<Self> {
        let place = files::Folder::open(path)?;
        let ancestors: Vec<_> = place.absolute.ancestors().collect();
        let root = ancestors.iter().position(|folder| folder.join(".git").exists());
        let mut settings = Settings::default();
        for folder in ancestors[1..=root.unwrap_or(ancestors.len() - 1)].iter().rev() {
            settings.enter(folder, folder)?;
        }
        Self::new(place, settings)
    }

    fn new(place: files::Folder, mut settings: Settings) -> Result<Self> {
        let named = settings.enter(&place.path, &place.absolute)?;
        Ok(Self { place, settings, named })
    }

    /// The names of the files and of the folders in it, less those hidden, ignored or excluded.
    fn list(&self) -> Result<[Vec<OsString>; 2]> {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for Entry { name, is_folder } in self.place.list()? {
            if !self.settings.excludes(&self.place.absolute.join(&name), is_folder) {
                if is_folder { &mut folders } else { &mut files }.push(name);
            }
        }
        Ok([files, folders])
    }

    /// The tests that its `pixelproof.toml` names, and those of these `files`.
    fn tests(&self, files: impl IntoIterator<Item = OsString>) -> BTreeMap<String, Test> {
        let path = &self.place.path;
        let found = files
            .into_iter()
            .map(|name| (name.display().to_string(), self.settings.recipe(path.join(name))));
        let test = |(name, recipe): (String, Recipe)| {
            let configured_times = recipe.times.clone();
            (
                name.clone(),
                Test { folder: path.clone(), name, recipe, configured_times, captures: Vec::new() },
            )
        };
        found.chain(self.named.clone()).map(test).collect()
    }
}

/// Whether a test of `directory` has a golden called `file_name`. Unreadable settings may define one.
pub(super) fn is_golden_expected(directory: &Path, file_name: &OsStr) -> bool {
    let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
    let (name, time) = store::split_time(&stem);
    Folder::open(directory).map_or(true, |opened| {
        let tests = opened.tests(directory.join(name).is_file().then(|| name.into()));
        tests.get(name).zip(time).is_some_and(|(test, time)| test.recipe.times.contains(&time))
    })
}

impl Suite {
    /// Adds the tests that `path` stands for: a folder, a file, or a test with or without a time.
    pub(super) fn add(&mut self, path: &Path) -> Result<()> {
        let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        if Path::new(".").join(&path).is_dir() {
            self.add_folder(&Folder::open(&path)?)
        } else {
            self.add_one(&path)
        }
    }

    fn add_folder(&mut self, folder: &Folder) -> Result<()> {
        let path = &folder.place.path;
        let ([files, folders], store) = (folder.list()?, Store::read(path)?);
        let with_goldens: BTreeSet<_> =
            store.goldens.iter().map(|golden| OsStr::new(&golden.test)).collect();
        let is_test =
            |name: &OsString| with_goldens.contains(&**name) || looks_drawable(&path.join(name));
        let mut tests = folder.tests(files.into_iter().filter(is_test));

        for frame in store.captures {
            let has_tests = !tests.is_empty();
            let is_frame = frame.time.is_some() || frame.is_image() && has_tests;
            if let Some(test) = tests.get_mut(&frame.test).filter(|_| frame.is_media()) {
                test.captures.push(frame);
            } else if !frame.is_media() || !is_frame {
                self.ignored.extend(has_tests.then_some(frame.path));
            } else {
                let error = Error::unknown(
                    "its folder",
                    "test",
                    &frame.test,
                    tests.keys().map(String::as_str),
                );
                self.orphans.insert(
                    frame.path.clone(),
                    Check::new(&display(&frame.path), &frame.path).failed(&error),
                );
            }
        }
        if !store.is_shared {
            let goldens = store.goldens.into_iter().map(|golden| golden.path);
            self.stored.extend(goldens.chain(store.unfinished));
        }
        tests.into_values().for_each(|test| self.insert(test));

        folders.iter().try_for_each(|name| {
            self.add_folder(&Folder::new(folder.place.inner(name), folder.settings.clone())?)
        })
    }

    fn add_one(&mut self, path: &Path) -> Result<()> {
        let folder = Folder::open(path.parent().unwrap_or(Path::new("")))?;
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        let (name, time) = store::split_time(&wanted);
        let is_file = folder.place.path.join(name).is_file();
        let Some(mut test) = folder.tests(is_file.then(|| name.into())).remove(name) else {
            let [files, folders] = folder.list()?;
            let listed = files.iter().chain(&folders).filter_map(|name| name.to_str());
            let known = folder.named.keys().map(String::as_str).chain(listed);
            let hint = crate::diagnostic::closest(name, known)
                .map(|meant| format!("; did you mean `{meant}`?"));
            return Err(Error::Invalid(format!(
                "{} is no file, folder or test{}",
                path.display(),
                hint.unwrap_or_default()
            )));
        };
        let captures = Store::read(&folder.place.path)?.captures.into_iter();
        test.captures = captures
            .filter(|frame| {
                frame.test == name && frame.is_media() && (time.is_none() || frame.time == time)
            })
            .collect();
        if let Some(time) = time {
            let times = &mut test.recipe.times;
            if !times.contains(&time) {
                let file = files::SETTINGS_NAME;
                return Err(Error::Invalid(format!(
                    "`{name}` is not tested at {time} s, but at {times:?}; times are set in {file}"
                )));
            }
            *times = vec![time];
        }
        self.insert(test);
        Ok(())
    }
}
