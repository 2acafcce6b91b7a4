//! Where frames are kept, beside the files that they show. Users commit these, so this is frozen.
//!
//! ```text
//! fire.frag
//! golden/fire.frag@0.5.png              the exact frame at 0.5 s
//! captures/DEVICE/fire.frag@0.5.png     a driver's frame, in any folder under captures/
//! ```

use std::path::{Path, PathBuf};

use image::ImageFormat;
use walkdir::WalkDir;

use crate::{Error, Result, capture, files};

pub(super) const GOLDENS: &str = "golden";
const CAPTURES: &str = "captures";

pub(super) fn golden_path(folder: &Path, test: &str, time: f32) -> PathBuf {
    folder.join(GOLDENS).join(capture::file_name(test, time))
}

/// Splits `fire.frag@0.5`. A name may hold an `@` of its own, as in `icon@2x.frag`.
pub(super) fn split_time(text: &str) -> (&str, Option<f32>) {
    let split =
        text.rsplit_once('@').and_then(|(name, time)| Some((name, time.parse::<f32>().ok()?)));
    split
        .filter(|(_, time)| time.is_finite())
        .map_or((text, None), |(name, time)| (name, Some(time)))
}

/// A picture, and what its name says that it shows.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub path: PathBuf,
    pub test: String,
    pub time: Option<f32>,
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| {
        extensions.iter().any(|expected| actual.eq_ignore_ascii_case(expected))
    })
}

impl Stored {
    fn parse_name(path: PathBuf) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (test, time) = split_time(&stem);
        Self { test: test.to_owned(), time, path }
    }

    /// Whether its extension is that of an image or a video. No other file is meant as a frame.
    pub fn is_media(&self) -> bool {
        self.is_image() || has_extension(&self.path, &["avi", "m4v", "mkv", "mov", "mp4", "webm"])
    }

    pub fn is_image(&self) -> bool {
        ImageFormat::from_path(&self.path).is_ok()
            || has_extension(
                &self.path,
                &["apng", "heic", "heif", "jxl", "ktx", "ktx2", "psd", "raw"],
            )
    }
}

/// What is stored for the tests of one folder, in order of path.
pub(super) struct Store {
    /// Only those with a time in their name: other tools' pictures may be there too.
    pub goldens: Vec<Stored>,
    /// What a killed process was writing.
    pub unfinished: Vec<PathBuf>,
    /// Whether the goldens are behind a symbolic link, where tests that were not found may use them.
    pub is_shared: bool,
    /// Every file under `captures/` but the hidden ones.
    pub captures: Vec<Stored>,
}

impl Store {
    pub fn read(folder: &Path) -> Result<Self> {
        let (unfinished, others): (Vec<_>, Vec<_>) = files_under(&folder.join(GOLDENS), 1)?
            .into_iter()
            .partition(|path| files::is_unfinished(path));
        let goldens = others.into_iter().map(Stored::parse_name).filter(|golden| {
            // macOS leaves `._NAME` beside files that it copies.
            has_extension(&golden.path, &["png"])
                && golden.time.is_some()
                && !golden.test.starts_with("._")
        });
        // Files of every type are kept, so that a frame in another format is reported.
        let captures =
            files_under(&folder.join(CAPTURES), usize::MAX)?.into_iter().map(Stored::parse_name);
        let captures = captures.filter(|file| {
            !file.test.starts_with("._") && (!file.test.starts_with('.') || file.is_image())
        });
        let is_shared = folder.join(GOLDENS).is_symlink();
        Ok(Self { goldens: goldens.collect(), unfinished, is_shared, captures: captures.collect() })
    }
}

fn files_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).max_depth(depth) {
        let entry = entry.map_err(|cause| Error::read(folder, cause))?;
        if entry.file_type().is_file() {
            paths.push(entry.into_path());
        }
    }
    paths.sort();
    Ok(paths)
}
