//! Writes numbered PNGs, and identifies those left over from a longer sequence.

use std::path::PathBuf;

use image::RgbaImage;

use super::Numbering;
use crate::{Error, Result, files};

/// The text chunk that marks a frame of a sequence. It holds the name pattern and the index, so a
/// copy, a renamed frame or a frame of another pattern does not count.
const SEQUENCE_KEYWORD: &str = "pixelproof:sequence";

pub(super) fn write_sequence_frame(
    numbering: &Numbering,
    index: u32,
    frame: &RgbaImage,
) -> Result<()> {
    let [rules] = files::rules();
    let marker = (SEQUENCE_KEYWORD, numbering.format_marker(index));
    files::write_png(numbering.path(index), frame, &[rules, marker])
}

fn is_sequence_frame(numbering: &Numbering, index: u32) -> bool {
    let path = numbering.path(index);
    let marker = (SEQUENCE_KEYWORD.to_owned(), numbering.format_marker(index));
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && files::read_png_text(&path).is_ok_and(|chunks| chunks.contains(&marker))
}

/// Returns the frames from index `frame_count` on that an earlier render of the sequence wrote.
/// Fails if any other file would continue the new sequence.
pub(super) fn find_stale_frames(numbering: &Numbering, frame_count: u32) -> Result<Vec<PathBuf>> {
    let next = numbering.path(frame_count);
    if next.exists() && !is_sequence_frame(numbering, frame_count) {
        return Err(Error::Invalid(format!(
            "{} would read as a frame after the {frame_count} new ones, but is not marked as part of \
             this sequence; move or delete it and any later frames, or choose another name",
            next.display()
        )));
    }
    let indices = numbering.list_existing_indices()?.into_iter();
    let tail = indices.filter(|&index| index >= frame_count && is_sequence_frame(numbering, index));
    Ok(tail.map(|index| numbering.path(index)).collect())
}
