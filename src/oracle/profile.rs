//! What a correct GPU is allowed to get wrong. The built-in profiles are files like any user's, in
//! `profiles/`, with the source of each number.

use std::path::Path;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::math::Accuracy;
use crate::program::PrecisionMode;
use crate::scene::file::value::{Document, Value};
use crate::{Capture, Error, Result, files};

static DEFAULT: LazyLock<Tolerance> = LazyLock::new(|| {
    let blank = Tolerance {
        accuracy: Accuracy::default(),
        subpixel_bits: 0,
        snaps_either_way: false,
        interpolation: 0.0,
        half_mediump: false,
    };
    blank.changed_by("default", include_str!("profiles/default.toml")).expect("it is valid")
});

static MOBILE: LazyLock<Tolerance> = LazyLock::new(|| {
    DEFAULT.changed_by("mobile", include_str!("profiles/mobile.toml")).expect("it is valid")
});

/// The errors of a kind of GPU, from its vertices to its samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// Of shader arithmetic and texture filtering.
    pub accuracy: Accuracy,
    /// Vertices are snapped to this many bits below the pixel.
    pub subpixel_bits: u32,
    /// Whether they may go to either neighbouring point of that grid, and not just the nearest.
    pub snaps_either_way: bool,
    /// The error of an interpolated value, as a share of its largest value at a corner.
    pub interpolation: f32,
    /// Whether `mediump` and `lowp` may be computed in 16 bits.
    pub half_mediump: bool,
}

impl Default for Tolerance {
    /// The numbers of the default profile, with nothing defined that GLSL does not define.
    ///
    /// So it differs from the tolerance of [`Profile::default`], which is [`Tolerance::desktop`], in
    /// leaving [`Accuracy::reversed_smoothstep`] off.
    fn default() -> Self {
        Self { accuracy: Accuracy::default(), ..*DEFAULT }
    }
}

impl Tolerance {
    /// Desktop GPUs and software drivers: the default profile.
    pub fn desktop() -> Self {
        *DEFAULT
    }

    /// Phones.
    pub fn mobile() -> Self {
        *MOBILE
    }

    /// Reads a profile. What it leaves out is as in its `base`, or else in the default.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::desktop().changed_by(&path.display().to_string(), &files::read_text(path)?)
    }

    /// This tolerance, with what `capture` records of its driver in place of the worst case.
    pub fn for_capture(self, capture: &Capture) -> Self {
        Self {
            subpixel_bits: capture.subpixel_bits.unwrap_or(self.subpixel_bits),
            half_mediump: self.half_mediump && capture.has_half_mediump() != Some(false),
            ..self
        }
    }

    /// Which floats may be rounded to fp16.
    pub(crate) fn precision(self) -> PrecisionMode {
        if self.half_mediump { PrecisionMode::Declared } else { PrecisionMode::Highp }
    }

    fn changed_by(mut self, name: &str, text: &str) -> Result<Self> {
        let document = Document::new(name, text.to_owned());
        let parsed = document.parse()?;
        let others =
            ["base", "subpixel_bits", "snaps_either_way", "reversed_smoothstep", "half_mediump"];
        let table = Value::root(&document, &parsed)
            .table(&[&others, &self.errors().map(|(key, _)| key)])?;

        let bases: [(_, fn() -> Self); 2] = [("default", Self::desktop), ("mobile", Self::mobile)];
        table.fill("base", &mut self, |base| Ok(base.choice(&bases)?()))?;
        table.fill("subpixel_bits", &mut self.subpixel_bits, |bits| bits.whole(1..=16))?;
        table.fill("snaps_either_way", &mut self.snaps_either_way, Value::flag)?;
        table.fill("reversed_smoothstep", &mut self.accuracy.reversed_smoothstep, Value::flag)?;
        table.fill("half_mediump", &mut self.half_mediump, Value::flag)?;
        for (key, error) in self.errors() {
            table.fill(key, error, |value| {
                value.number_that("a number from 0 to 65536", |error| {
                    (0.0..=65536.0).contains(&error)
                })
            })?;
        }
        Ok(self)
    }

    /// Each allowed error, with its key in a file.
    fn errors(&mut self) -> [(&'static str, &mut f32); 12] {
        let Self { accuracy, interpolation, .. } = self;
        [
            ("divide_ulps", &mut accuracy.divide_ulps),
            ("inverse_sqrt_ulps", &mut accuracy.inverse_sqrt_ulps),
            ("exp_ulps", &mut accuracy.exp_ulps),
            ("log_ulps", &mut accuracy.log_ulps),
            ("log_absolute", &mut accuracy.log_absolute),
            ("sine_absolute", &mut accuracy.sine_absolute),
            ("sine_per_radian", &mut accuracy.sine_per_radian),
            ("arc_error", &mut accuracy.arc_error),
            ("texel_position", &mut accuracy.texel_position),
            ("filter_codes", &mut accuracy.filter_codes),
            ("mip_levels", &mut accuracy.mip_levels),
            ("interpolation", interpolation),
        ]
    }
}

/// What frames are held to.
#[derive(Clone, Debug, PartialEq)]
pub enum Profile {
    /// The exact frame, byte for byte.
    Exact,
    /// Anything that a GPU within this tolerance may draw.
    Gpu(Tolerance),
}

impl Default for Profile {
    /// Desktop GPUs and software drivers.
    fn default() -> Self {
        Self::Gpu(Tolerance::desktop())
    }
}

impl Profile {
    /// This profile, with what `capture` records of its driver in place of the worst case.
    pub fn for_capture(&self, capture: &Capture) -> Self {
        match self {
            Self::Exact => Self::Exact,
            Self::Gpu(tolerance) => Self::Gpu(tolerance.for_capture(capture)),
        }
    }
}

/// Takes a built-in profile's name, or reads a `.toml` file.
impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_file =
            Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case("toml"));
        match name {
            "default" => Ok(Self::default()),
            "mobile" => Ok(Self::Gpu(Tolerance::mobile())),
            "exact" => Ok(Self::Exact),
            _ if is_file => Tolerance::read(name).map(Self::Gpu),
            _ => {
                let unknown =
                    Error::unknown("pixelproof", "profile", name, ["default", "mobile", "exact"]);
                Err(Error::Invalid(format!("{unknown} (or give your own as FILE.toml)")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_file_sets_every_number_as_constant_folding_assumes_it() {
        let mut wrong = Tolerance::default();
        wrong.errors().into_iter().for_each(|(_, error)| *error = 77.0);
        let read = wrong.changed_by("default", include_str!("profiles/default.toml")).unwrap();
        assert_eq!(read, Tolerance::desktop());
        assert_eq!(Accuracy { reversed_smoothstep: false, ..read.accuracy }, Accuracy::default());
    }
}
