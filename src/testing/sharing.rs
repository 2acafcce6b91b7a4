//! Finds goldens that other test directories use through symbolic links.
//!
//! A link cannot be found from its target, so the directories around a golden are searched for
//! links. That happens only when it would otherwise be stale.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{find, store};
use crate::files;

/// How many directory entries are read to list a golden as stale, and how many to delete it.
const QUICK_ENTRY_LIMIT: usize = 2_000;
const THOROUGH_ENTRY_LIMIT: usize = 200_000;

/// How far the search for links extends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinkSearch {
    /// The nearest directories only.
    Quick,
    /// The whole project, and many directories around it.
    Thorough,
}

/// Removes from `stale` each golden that a link makes part of some test.
pub(super) fn retain_unshared(stale: &mut Vec<PathBuf>, search: LinkSearch) {
    let directories: BTreeSet<_> = stale.iter().filter_map(|path| resolve_parent(path)).collect();
    let links = if search == LinkSearch::Quick {
        list_nearest_links(directories, QUICK_ENTRY_LIMIT)
    } else {
        let roots: BTreeSet<_> =
            directories.iter().filter_map(|it| find_project_root(it)).collect();
        let mut links: Vec<_> = roots.iter().flat_map(|root| list_links_under(root)).collect();
        // Starting from the roots too keeps a large project from using up the limit.
        links.extend(list_nearest_links(
            directories.iter().cloned().chain(roots).collect(),
            THOROUGH_ENTRY_LIMIT,
        ));
        links
    };
    let mut links_by_target = BTreeMap::<_, BTreeSet<_>>::new();
    for link in links {
        if let Ok(target) = link.canonicalize() {
            links_by_target.entry(target).or_default().insert(link);
        }
    }
    let list_links_to = |target: &Path| links_by_target.get(target).into_iter().flatten();
    stale.retain(|path| {
        let (Some(directory), Some(name)) = (resolve_parent(path), path.file_name()) else {
            return false;
        };
        let absolute = directory.join(name);
        let has_file_link = absolute
            .canonicalize()
            .is_ok_and(|target| list_links_to(&target).any(|link| *link != absolute));
        // Under another name than `golden`, the link may serve any file to any program.
        let is_used_through = |link: &PathBuf| match link.parent() {
            Some(linked_directory) if link.ends_with(store::GOLDENS) => {
                find::is_golden_expected(linked_directory, name)
            }
            _ => true,
        };
        !has_file_link && !list_links_to(&directory).any(is_used_through)
    });
}

fn resolve_parent(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).parent()?.canonicalize().ok()
}

/// Returns the outermost repository or settings directory above `directory`.
fn find_project_root(directory: &Path) -> Option<PathBuf> {
    let is_root = |directory: &&Path| {
        files::is_repository(directory) || directory.join(files::SETTINGS_NAME).exists()
    };
    directory.ancestors().filter(is_root).last().map(Path::to_owned)
}

/// Ignored and hidden directories count too, since a path on the command line may name one.
fn list_links_under(directory: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(directory).same_file_system(true).into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").flatten();
    entries.filter(|entry| entry.path_is_symlink()).map(walkdir::DirEntry::into_path)
}

/// Searches breadth first from `origins`, through parents as well as children, until `entry_limit`
/// entries have been read. The root of the file system is not entered.
fn list_nearest_links(origins: BTreeSet<PathBuf>, mut entry_limit: usize) -> Vec<PathBuf> {
    let mut queue: VecDeque<_> = origins.iter().cloned().collect();
    let (mut visited, mut links) = (origins, Vec::new());
    while entry_limit > 0
        && let Some(directory) = queue.pop_front()
    {
        let parent = directory.parent().filter(|parent| parent.parent().is_some());
        let mut neighbors = Vec::new();
        for entry in directory.read_dir().into_iter().flatten().flatten().take(entry_limit) {
            entry_limit -= 1;
            match entry.file_type() {
                Ok(kind) if kind.is_symlink() => links.push(entry.path()),
                Ok(kind) if kind.is_dir() && entry.file_name() != ".git" => {
                    neighbors.push(entry.path())
                }
                _ => {}
            }
        }
        neighbors.extend(parent.map(Path::to_owned));
        queue.extend(neighbors.into_iter().filter(|path| visited.insert(path.clone())));
    }
    links
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn search_stops_at_the_entry_limit() {
        let directory = tempfile::tempdir().unwrap();
        for index in 0..20 {
            std::os::unix::fs::symlink(".", directory.path().join(index.to_string())).unwrap();
        }
        assert_eq!(list_nearest_links([directory.path().to_owned()].into(), 7).len(), 7);
    }
}
