//! The color profile in a PNG's `cICP` or `iCCP` chunk.

use std::sync::Arc;

use moxcms::{CicpProfile, Layout, MatrixCoefficients, ProfileText, TransformOptions};

/// A profile's description is cut to this many characters.
const MAX_NAME_LENGTH: usize = 80;

/// An RGB color space, as a PNG describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColorProfile(Encoding);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Encoding {
    Icc(Arc<[u8]>),
    /// Code points of ITU-T H.273.
    Cicp {
        primaries: u8,
        transfer: u8,
    },
}

impl ColorProfile {
    pub(crate) const DISPLAY_P3: Self = Self(Encoding::Cicp { primaries: 12, transfer: 13 });

    /// Returns `None` if `header` has no profile, or one that is equivalent to sRGB.
    pub(crate) fn from_png_header(header: &png::Info) -> Option<Self> {
        // In PNG, `cICP` takes precedence over `iCCP`.
        let profile = Self(match header.coding_independent_code_points {
            Some(codes) => Encoding::Cicp {
                primaries: codes.color_primaries,
                transfer: codes.transfer_function,
            },
            None => Encoding::Icc(header.icc_profile.as_deref()?.into()),
        });
        let is_srgb = profile.create_transform().is_some_and(|transform| transform.is_identity());
        (!is_srgb).then_some(profile)
    }

    /// The name that the profile gives itself, such as `Display P3`, with control characters escaped.
    pub fn get_name(&self) -> String {
        match self.0 {
            _ if *self == Self::DISPLAY_P3 => "Display P3".to_owned(),
            Encoding::Cicp { primaries, transfer } => {
                format!("cICP primaries {primaries}, transfer function {transfer}")
            }
            Encoding::Icc(_) => {
                let name = match self.parse_profile().and_then(|profile| profile.description) {
                    Some(ProfileText::PlainString(name)) => Some(name),
                    Some(ProfileText::Description(name)) => Some(name.ascii_string),
                    Some(ProfileText::Localizable(names)) => {
                        let preferred = names.into_iter().min_by_key(|name| name.language != "en");
                        preferred.map(|name| name.value)
                    }
                    None => None,
                };
                let name =
                    name.as_deref().unwrap_or("unnamed ICC profile").trim_matches(['\0', ' ']);
                name.chars().take(MAX_NAME_LENGTH).collect::<String>().escape_debug().to_string()
            }
        }
    }

    fn parse_profile(&self) -> Option<moxcms::ColorProfile> {
        match self.0 {
            Encoding::Icc(ref bytes) => moxcms::ColorProfile::new_from_slice(bytes).ok(),
            Encoding::Cicp { primaries, transfer } => {
                Some(moxcms::ColorProfile::new_from_cicp(CicpProfile {
                    color_primaries: primaries.try_into().ok()?,
                    transfer_characteristics: transfer.try_into().ok()?,
                    matrix_coefficients: MatrixCoefficients::Identity,
                    full_range: true,
                }))
            }
        }
    }

    /// Returns `None` if the profile is malformed, or is not made of a matrix and three curves.
    pub(crate) fn create_transform(&self) -> Option<ColorTransform> {
        let options = TransformOptions { prefer_fixed_point: false, ..Default::default() };
        let transform = moxcms::ColorProfile::new_srgb().create_transform_8bit(
            Layout::Rgba,
            &self.parse_profile()?,
            Layout::Rgba,
            options,
        );
        transform.ok().map(ColorTransform)
    }
}

/// Converts colors from sRGB to a [`ColorProfile`].
pub(crate) struct ColorTransform(Arc<moxcms::Transform8BitExecutor>);

impl ColorTransform {
    pub fn convert_colors<const N: usize>(&self, colors: [[u8; 4]; N]) -> [[u8; 4]; N] {
        let mut converted = colors;
        self.0
            .transform(colors.as_flattened(), converted.as_flattened_mut())
            .expect("both buffers hold N RGBA pixels");
        converted
    }

    /// Whether it changes no color of a 6x6x6 grid by more than one code.
    fn is_identity(&self) -> bool {
        let grid: [_; 216] = std::array::from_fn(|index| {
            [index / 36, index / 6 % 6, index % 6, 5].map(|step| step as u8 * 51)
        });
        let converted = self.convert_colors(grid);
        grid.as_flattened().iter().zip(converted.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1)
    }
}
