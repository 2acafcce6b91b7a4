//! Writes a file beside its place, and moves it there once it is whole.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use super::Cause;
use crate::{Error, Result};

/// How the name of a file starts while it is being written.
const UNFINISHED: &str = ".pixelproof-unfinished-";

/// Lets `write` fill a new file, which replaces `path` only if it succeeds.
pub fn write_whole(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Cause>,
) -> Result<()> {
    let path = path.as_ref();
    let attempt = || -> Result<(), Cause> {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Made by hand, since a default temporary file would be readable by its owner alone.
        let temporary = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .make_in(folder, |path| File::create_new(path))?;
        let mut buffered = BufWriter::new(temporary);
        write(&mut buffered)?;
        buffered
            .into_inner()
            .map_err(|error| error.into_error())?
            .persist(path)
            .map_err(|error| error.error)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::Write { path: path.to_owned(), cause })
}

/// Whether `path` is what [`write_whole`] leaves behind if its process is killed.
pub(crate) fn is_unfinished(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(UNFINISHED.as_bytes()))
}
