//! Lists folders for the commands that search them, less what is hidden or what `.gitignore` names.
//!
//! Only files of the project decide, and none of git's own settings, or machines would disagree.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use crate::{Error, Result};

/// The file of settings for tests. Outside a repository, it also marks where a project starts.
pub(crate) const SETTINGS_NAME: &str = "pixelproof.toml";

/// Lists of patterns as in `.gitignore`, where a later list overrides an earlier one.
#[derive(Clone, Default)]
pub(crate) struct Patterns(pub Vec<Gitignore>);

impl Patterns {
    /// Whether a path is left out or, by `!`, let in. None if no pattern names it.
    pub fn excludes(&self, absolute: &Path, is_folder: bool) -> Option<bool> {
        let mut matches = self.0.iter().rev().map(|list| list.matched(absolute, is_folder));
        matches.find(|found| !found.is_none()).map(|found| found.is_ignore())
    }

    fn enter(&mut self, folder: &Path) {
        if is_repository(folder) {
            self.0.clear();
        }
        let file = folder.join(".gitignore");
        if file.is_file() {
            // Git takes any line. One that the crate cannot read names nothing, and the rest hold.
            self.0.push(Gitignore::new(file).0);
        }
    }
}

pub(crate) fn is_repository(folder: &Path) -> bool {
    [".git", ".jj"].iter().any(|name| folder.join(name).exists())
}

/// A file or folder in a [`Folder`]. A symbolic link is never a folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub name: OsString,
    pub is_folder: bool,
}

/// A folder that is being searched.
pub(crate) struct Folder {
    /// As the user would write it; it may be empty for the current one.
    pub path: PathBuf,
    pub absolute: PathBuf,
    ignored: Patterns,
}

impl Folder {
    /// Reads each `.gitignore` from the root of the project down to `path`. One above the root, as
    /// in a home folder, must hide nothing.
    pub fn open(path: &Path) -> Result<Self> {
        let absolute =
            Path::new(".").join(path).canonicalize().map_err(|cause| Error::read(path, cause))?;
        let ancestors: Vec<_> = absolute.ancestors().collect();
        let repository = ancestors.iter().position(|folder| is_repository(folder));
        let project = || ancestors.iter().rposition(|folder| folder.join(SETTINGS_NAME).exists());
        let mut ignored = Patterns::default();
        for folder in ancestors[..=repository.or_else(project).unwrap_or(0)].iter().rev() {
            ignored.enter(folder);
        }
        Ok(Self { path: path.to_owned(), absolute, ignored })
    }

    /// The folder called `name` in this one.
    pub fn inner(&self, name: &OsStr) -> Self {
        let (absolute, mut ignored) = (self.absolute.join(name), self.ignored.clone());
        ignored.enter(&absolute);
        Self { path: self.path.join(name), absolute, ignored }
    }

    /// What is in it, in order of name.
    pub fn list(&self) -> Result<Vec<Entry>> {
        let read = || -> std::io::Result<_> {
            let mut entries = Vec::new();
            for entry in self.absolute.read_dir()? {
                let entry = entry?;
                let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
                let is_hidden = name.as_encoded_bytes().starts_with(b".");
                if !self.ignored.excludes(&entry.path(), is_folder).unwrap_or(is_hidden) {
                    entries.push(Entry { name, is_folder });
                }
            }
            entries.sort();
            Ok(entries)
        };
        read().map_err(|cause| Error::read(&self.absolute, cause))
    }
}
