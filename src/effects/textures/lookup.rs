//! Resolves the value of `--texture`, or of `texture` in pixelproof.toml, to a built-in texture.

use std::path::{Path, PathBuf};

use super::{NAMES, by_name};
use crate::diagnostic::closest;
use crate::texture::Texture;
use crate::{Error, Result};

/// Marks a name as built in, whatever files the current directory has.
const BUILT_IN_DIRECTORY: &str = "<built-in>";

/// Returns the built-in texture's name if `path` is one, and no file has that name.
pub(crate) fn find_built_in_name(path: &Path) -> Option<&'static str> {
    let name = path.strip_prefix(BUILT_IN_DIRECTORY).unwrap_or(path).as_os_str();
    NAMES.iter().copied().find(|&known| name == known && !path.is_file())
}

/// Returns the built-in texture that `path` names. Fails if it is no file, and resembles such a name.
pub(crate) fn find_built_in_texture(path: &Path) -> Result<Option<Texture>> {
    if let Some(name) = find_built_in_name(path) {
        return Ok(by_name(name));
    }
    match closest(&path.to_string_lossy(), NAMES.iter().copied()).filter(|_| !path.exists()) {
        Some(name) => Err(Error::read(
            path,
            format!("there is no such file; did you mean the built-in texture `{name}`?"),
        )),
        None => Ok(None),
    }
}

/// Returns a path that `find_built_in_name` resolves to the built-in texture `name`, if it is one.
pub(crate) fn get_built_in_path(name: &str) -> Option<PathBuf> {
    NAMES.contains(&name).then(|| Path::new(BUILT_IN_DIRECTORY).join(name))
}
