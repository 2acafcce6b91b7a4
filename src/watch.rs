//! Finds out which files some work read, so that none is written over, and so that the work can be
//! done again when one is saved.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use crate::{Error, Result};

/// When a file was changed, and its length; none if it is not there.
type Stamp = Option<(SystemTime, u64)>;

thread_local! {
    static OPEN: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Files, as they were just before they were read. It polls, which also sees through editors that
/// replace a file, containers and network mounts.
#[derive(Clone, Debug, Default)]
pub struct Watch(BTreeMap<PathBuf, Stamp>);

impl Watch {
    /// Does `work`, and watches each shader, scene, picture and mesh that it reads or fails to read
    /// on this thread.
    pub fn during<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let outer = OPEN.replace(Some(Self::default()));
        (work(), OPEN.replace(outer).unwrap_or_default())
    }

    pub(crate) fn iterate_paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Whether any of the files has been saved, made or removed since.
    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, known)| stamp(path) != *known)
    }

    /// Tells whether a path, however it is spelt, leads to one of the files.
    pub(crate) fn matcher(&self) -> impl Fn(&Path) -> bool + use<> {
        let files: HashSet<_> = self.0.keys().filter_map(|path| path.canonicalize().ok()).collect();
        move |path| !files.is_empty() && destination(path).is_some_and(|it| files.contains(&it))
    }

    /// Fails if writing one of `outputs` would replace one of the files.
    pub fn protect(&self, outputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let is_input = self.matcher();
        outputs.into_iter().find(|output| is_input(output.as_ref())).map_or(Ok(()), |output| {
            let output = output.as_ref().display();
            Err(Error::Invalid(format!("{output} is an input here, so it is not replaced")))
        })
    }

    /// Watches the files of `other` too.
    pub fn join(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

/// Whether two paths, however they are spelt, lead to one file. It need not be there yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    destination(one).is_some_and(|place| Some(place) == destination(other))
}

/// Where a file would land once its folders are made. `new/../a.png` is `a.png`.
fn destination(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok().or_else(|| {
        let mut parts = path.components();
        let (last, mut place) = (parts.next_back()?, destination(parts.as_path())?);
        match last {
            Component::ParentDir => _ = place.pop(),
            name => place.push(name),
        }
        Some(place.canonicalize().unwrap_or(place))
    })
}

/// Readers call this before they open `path`.
pub(crate) fn note(path: &Path) {
    OPEN.with_borrow_mut(|open| {
        if let Some(Watch(files)) = open {
            files.entry(path.to_owned()).or_insert_with(|| stamp(path));
        }
    });
}
