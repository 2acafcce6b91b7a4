//! Says why a frame did not pass.
//!
//! For a mismatch, each common mistake is made on purpose, and named only if the frame is a correct
//! drawing of the result. For an inconclusive verdict, the width is followed back to its line.

mod chroma;
mod color_profile;
mod damage;
mod drawing;
mod inquiry;
mod passes;
mod picture;
mod precision;
mod spots;
mod time;
mod undefined;
mod wide_pixels;
mod width;

use std::fmt;

pub(super) use self::inquiry::Inquiry;
pub(super) use self::undefined::MAX_OFFSCREEN_PASS_COUNT;
pub(super) use self::wide_pixels::{explain_matched_pixels, explain_undecided_pixels};

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CauseKind {
    /// The frame is one colour, and should not be.
    Blank,
    /// The frame, a texture or an offscreen pass is upside down.
    UpsideDown,
    /// Left and right are swapped.
    Mirrored,
    /// Red and blue are swapped.
    RedBlueSwapped,
    /// An sRGB step is missing or doubled.
    Srgb,
    /// The pixels were converted from sRGB to another color profile, such as a display's.
    ColorProfile,
    /// Premultiplied alpha was taken for straight, or the reverse.
    PremultipliedAlpha,
    /// Only alpha is wrong.
    Alpha,
    /// The picture or its samples are off by a pixel or a texel, or by half of one.
    Shifted,
    /// A texture has the wrong filter.
    Filter,
    /// A texture has the wrong wrap mode.
    Wrap,
    /// It is the frame of another time.
    Time,
    /// It was computed in 16-bit floats.
    Mediump,
    /// It has been through lossy compression, such as JPEG or WebP.
    Lossy,
    /// It was resized after it was drawn.
    Rescaled,
    /// It is not the exact frame, but a correct GPU may draw it.
    Rounding,
    /// The shader does something that GLSL leaves undefined.
    Undefined,
    /// The shader magnifies the error that GPUs are allowed, or jumps within it.
    IllConditioned,
    /// The frame lacks layers so faint that a GPU's rounding may lose them.
    Faint,
    /// The frame, or a material, is flat only because an input was never set.
    UnsetInput,
}

impl fmt::Display for CauseKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Blank => "blank",
            Self::UpsideDown => "upside-down",
            Self::Mirrored => "mirrored",
            Self::RedBlueSwapped => "red-blue-swapped",
            Self::Srgb => "srgb",
            Self::ColorProfile => "color-profile",
            Self::PremultipliedAlpha => "premultiplied-alpha",
            Self::Alpha => "alpha",
            Self::Shifted => "shifted",
            Self::Filter => "filter",
            Self::Wrap => "wrap",
            Self::Time => "time",
            Self::Mediump => "mediump",
            Self::Lossy => "lossy",
            Self::Rescaled => "rescaled",
            Self::Rounding => "rounding",
            Self::Undefined => "undefined",
            Self::IllConditioned => "ill-conditioned",
            Self::Faint => "faint",
            Self::UnsetInput => "unset-input",
        })
    }
}

/// One explanation of a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// What went wrong.
    pub kind: CauseKind,
    /// The same in a sentence, with its particulars.
    pub message: String,
    /// The file and the line that are to blame, if any are.
    pub line: Option<(String, usize)>,
}

impl Cause {
    pub(super) fn new(kind: CauseKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), line: None }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = &self.line {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// The eight ways to take one step across the frame, right and down being positive.
const DIRECTIONS: [[i32; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

/// One of [`DIRECTIONS`] in words.
fn heading([right, down]: [i32; 2]) -> String {
    let word =
        |step: i32, words: [&'static str; 2]| (step != 0).then(|| words[usize::from(step > 0)]);
    let words = [word(right, ["left", "right"]), word(down, ["up", "down"])];
    words.into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

/// Up to `count` of `items`, evenly spread.
pub(super) fn spread<T: Copy>(items: &[T], count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|index| items[(2 * index + 1) * items.len() / (2 * count)]).collect()
}

/// The start of `code`, on one line and in backticks.
fn quote_excerpt(code: &str) -> String {
    const MAX_LENGTH: usize = 72;
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    match code.char_indices().nth(MAX_LENGTH) {
        Some((end, _)) => format!("`{}…`", &code[..end]),
        None => format!("`{code}`"),
    }
}
