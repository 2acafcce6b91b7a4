//! Reads a whole file, unless it is too long.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Cause;
use crate::{Error, Result, text, watch};

/// The longest text file that is read, other than a scene.
pub const MAX_TEXT_BYTES: u64 = 4 << 20;

/// Reads a text file in the encoding of its BOM, or else UTF-8. Malformed bytes become U+FFFD,
/// and a CR that ends a line by itself becomes LF.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    read_text_up_to(path.as_ref(), MAX_TEXT_BYTES)
}

pub(crate) fn read_text_up_to(path: &Path, limit: u64) -> Result<String> {
    reading(path, || Ok(text::decode_bytes(&bytes_up_to(path, limit)?).0))
}

/// As [`read_text`], for a file in which a backslash joins lines. In Big5, GBK and Shift-JIS that
/// byte can end a character, and the next line would silently become part of a comment.
pub(crate) fn read_shader_text(path: &Path) -> Result<String> {
    reading(path, || {
        let (text, is_malformed) = text::decode_bytes(&bytes_up_to(path, MAX_TEXT_BYTES)?);
        let is_ambiguous = |line: &str| {
            let before = line.strip_suffix('\\').unwrap_or_default();
            before.ends_with(|last: char| !last.is_ascii()) && before.contains("//")
        };
        match text.lines().position(is_ambiguous) {
            Some(index) if is_malformed => Err(format!(
                "its encoding is not UTF-8, and the comment on line {} ends in a byte that is a \
                 backslash in UTF-8 but part of a character in Big5, GBK or Shift-JIS; \
                 save the file as UTF-8",
                index + 1
            )
            .into()),
            _ => Ok(text),
        }
    })
}

/// The whole of a file, unless it is longer than `limit`.
pub(crate) fn bytes_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe does not say how long it is.
    let length = file.metadata()?.len();
    if length <= limit {
        bytes.try_reserve_exact(length as usize)?;
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(format!("it is longer than {limit} bytes").into())
}

/// Watches `path`, and names it in any error of `read`.
pub(crate) fn reading<T>(path: &Path, read: impl FnOnce() -> Result<T, Cause>) -> Result<T> {
    watch::note(path);
    read().map_err(|cause| Error::read(path, cause))
}
