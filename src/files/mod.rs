//! Reading and writing files. What is read is held to a limit, and what is written is written whole
//! or not at all.

mod pictures;
mod read;
mod walk;
mod write;

pub(crate) use self::pictures::{
    Album, has_exif_orientation, png_encoder, premultiply, read_png_header, read_rules, rules,
};
pub use self::pictures::{RULES_KEYWORD, read_image, read_png_text, write_frame, write_png};
pub use self::read::{MAX_TEXT_BYTES, read_text};
pub(crate) use self::read::{bytes_up_to, read_shader_text, read_text_up_to, reading};
pub(crate) use self::walk::{Entry, Folder, Patterns, SETTINGS_NAME, is_repository};
pub(crate) use self::write::is_unfinished;
pub use self::write::write_whole;

/// What an encoder may fail with.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;
