//! Finds the files that effects and materials refer to. Assets have no paths, only the uuids in
//! their `.meta` files, so a project is searched, from the referring file's folder outward.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::cocos::limits;
use crate::files;

/// The file that was looked for, or else where it is not, such as "under assets".
pub type Search = Result<PathBuf, String>;

/// The surroundings of one file.
#[derive(Clone, Debug)]
pub struct Project {
    /// From the file's folder up to the project's `assets`; only the first if it is in no project.
    folders: Vec<PathBuf>,
    /// Reads its pictures.
    pub album: Arc<files::Album>,
}

impl Project {
    pub fn around(file: &Path) -> Self {
        let folder = file.parent().filter(|folder| *folder != Path::new(""));
        let mut folders = vec![folder.unwrap_or(Path::new(".")).to_owned()];
        let real = folders[0].canonicalize().unwrap_or_default();
        let named_assets = real.ancestors().enumerate().filter(|(_, at)| at.ends_with("assets"));
        // A folder called `assets` inside a project has a `.meta` of its own.
        let root = named_assets.into_iter().find(|(_, at)| !meta_of(at).exists());
        for level in 0..root.map_or(0, |(levels, _)| levels) {
            // Messages name files as the user did, for as long as that is a way up.
            let last = &folders[level];
            let above = last.parent().filter(|above| last.file_name().is_some() && above.is_dir());
            folders.push(above.map_or_else(|| last.join(".."), Path::to_owned));
        }
        Self { folders, album: Arc::default() }
    }

    /// The asset with one of these extensions whose `.meta` has `uuid`.
    pub fn asset(&self, uuid: &str, extensions: &[&str]) -> Search {
        let quoted = format!("\"{uuid}\"");
        self.find(limits::PROJECT_ENTRIES, |path| {
            has_extension(path, extensions)
                && files::read_text(meta_of(path)).is_ok_and(|meta| meta.contains(&quoted))
        })
    }

    /// The chunk that a file in `folder` includes as `name`: by its path from there, or else the
    /// nearest whose path ends that way.
    pub fn chunk(&self, name: &str, folder: &Path) -> Search {
        let names = ["chunk", "inc"].map(|extension| format!("{name}.{extension}"));
        let beside = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
        let is_named = |path: &Path| names.iter().any(|name| path.ends_with(name));
        beside.map_or_else(|| self.find(limits::PROJECT_ENTRIES, is_named), Ok)
    }

    fn find(&self, limit: usize, is_wanted: impl Fn(&Path) -> bool) -> Search {
        let mut rings = self.folders.iter().enumerate().flat_map(|(level, folder)| {
            let searched = self.folders[..level].last().and_then(|last| last.canonicalize().ok());
            WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(move |entry| {
                entry.depth() != 1
                    || searched.as_deref().and_then(Path::file_name) != Some(entry.file_name())
            })
        });
        let mut paths = rings.by_ref().take(limit).flatten().map(|entry| entry.into_path());
        let found = paths.find(|path| is_wanted(path) && path.is_file());
        let root = self.folders[self.folders.len() - 1].display();
        found.ok_or_else(|| match rings.next() {
            Some(_) => format!("within the limit of {limit} files under {root}"),
            None => format!("under {root}"),
        })
    }
}

/// The `.meta` file that describes `asset`.
pub fn meta_of(asset: &Path) -> PathBuf {
    let mut name = asset.as_os_str().to_owned();
    name.push(".meta");
    name.into()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_stops_at_its_limit_says_so() {
        let folder = tempfile::tempdir().unwrap();
        ["a", "b"].iter().for_each(|name| std::fs::write(folder.path().join(name), "").unwrap());
        let project = Project::around(&folder.path().join("a"));
        let find = |limit, name| project.find(limit, |path| path.ends_with(name));
        assert_eq!(find(3, "b"), Ok(folder.path().join("b")));
        assert!(find(2, "b").unwrap_err().starts_with("within the limit of 2 files under"));
        assert!(find(3, "c").unwrap_err().starts_with("under"));
    }
}
