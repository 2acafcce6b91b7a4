//! What can go wrong with users' input, files and drivers.

use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, closest, escape_controls};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. The message is complete and meant for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing, unreadable or not what it should be.
    #[error("cannot read {}: {}", escape_controls(path.display()), escape_controls(cause))]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system or the decoder said.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A file could not be written. Whatever was there before is untouched.
    #[error("cannot write {}: {}", escape_controls(path.display()), escape_controls(cause))]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system or the encoder said.
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A mistake at a known place in a shader or scene.
    #[error(transparent)]
    Source(#[from] Diagnostic),
    /// A wrong name, value or size.
    #[error("{}", escape_controls(.0))]
    Invalid(String),
    /// The frame to be judged is not the size of the scene.
    #[error("the frame is {}x{}, but the scene is drawn at {}x{}", frame[0], frame[1], scene[0], scene[1])]
    FrameSize {
        /// The frame's width and height.
        frame: [u32; 2],
        /// The scene's.
        scene: [u32; 2],
    },
    /// The graphics driver is missing, or refused the work.
    #[error("{0}")]
    Driver(String),
}

impl Error {
    pub(crate) fn read(
        path: impl Into<PathBuf>,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self::Read { path: path.into(), cause: cause.into() }
    }

    /// "`owner` has no `kind` `name`", with the nearest of the `known` names, or all of them.
    pub(crate) fn unknown<'a>(
        owner: &str,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let hint = match closest(name, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if known.is_empty() => "it has none".to_owned(),
            None => format!("it has {}", known.join(", ")),
        };
        Self::Invalid(format!("{owner} has no {kind} `{name}`; {hint}"))
    }
}
