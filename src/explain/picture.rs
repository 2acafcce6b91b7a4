//! One value over the whole frame, as a picture with a legend.

use std::str::FromStr;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::json::number;
use super::numbers::{decode, rounded};
use super::{Numbers, Topic};
use crate::math::Simd;
use crate::probe::{self, Field};
use crate::program::Type;
use crate::raster::DrawList;
use crate::{Error, Result};

/// Which values are darkest and brightest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// These two.
    Fixed([f64; 2]),
    /// 0 and 1 if those hold every value, or if it is the final colour; otherwise round numbers that do.
    #[default]
    Fit,
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let end = |text: &str| text.trim().parse().ok().filter(|end: &f64| end.is_finite());
        match text.split_once(',').map(|(low, high)| (end(low), end(high))) {
            None if text == "fit" => Ok(Self::Fit),
            Some((Some(low), Some(high))) if low < high => Ok(Self::Fixed([low, high])),
            _ => Err(Error::Invalid(format!("`{text}` is not `fit`, or a range such as -1,1"))),
        }
    }
}

/// A kind of pixel that a picture sets apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Magenta.
    NotANumber,
    /// Red stripes.
    Above,
    /// Blue stripes.
    Below,
    /// The shader ran, but took another branch. Grey stripes.
    Skipped,
}

impl Mark {
    const ALL: [Self; 4] = [Self::NotANumber, Self::Above, Self::Below, Self::Skipped];

    /// What it is drawn in.
    pub fn color(self) -> [u8; 3] {
        [[255, 0, 255], [255, 40, 40], [40, 110, 255], [84, 90, 102]][self as usize]
    }

    /// How it looks, and what it means.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::NotANumber => "magenta: NaN",
            Self::Above => "red stripes: above the range",
            Self::Below => "blue stripes: below the range",
            Self::Skipped => "grey stripes: not computed there",
        }
    }
}

/// How to read a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Legend {
    /// How many components are shown.
    pub components: usize,
    /// The values that are darkest and brightest.
    pub range: [f64; 2],
    /// The least and greatest finite values, if there are any.
    pub extremes: Option<[f64; 2]>,
    /// The marks that appear, each with its number of pixels.
    pub marks: Vec<(Mark, usize)>,
}

impl Legend {
    /// Whether the fourth component is drawn as opacity, which suits only colours.
    fn has_alpha(&self) -> bool {
        self.components == 4 && self.range[0] == 0.0
    }

    /// The colour of a pixel whose components are these shares of the range.
    fn shade(&self, shares: [f32; 4], backdrop: f32) -> [u8; 3] {
        let [x, y, z, w] = shares;
        let w = (w * self.range[1] as f32).min(1.0);
        let color = match self.components {
            1 => [x; 3],
            2 => [x, y, 0.0],
            _ if self.has_alpha() => [x, y, z].map(|channel| backdrop + (channel - backdrop) * w),
            _ => [x, y, z],
        };
        color.map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// For each component, its letter and its colour at the top of the range. All start from black.
    pub fn ramps(&self) -> &'static [(&'static str, [u8; 3])] {
        const CHANNELS: [(&str, [u8; 3]); 3] =
            [("x", [255, 0, 0]), ("y", [0, 255, 0]), ("z", [0, 0, 255])];
        if self.components == 1 { &[("", [255; 3])] } else { &CHANNELS[..self.components.min(3)] }
    }

    /// The ends of the range, as text.
    pub fn ends(&self) -> [String; 2] {
        self.range.map(|end| rounded(end, 4))
    }

    /// The legend in words, one fact a line.
    pub fn describe(&self) -> Vec<String> {
        let [low, high] = self.ends();
        let channels = match self.components {
            1 => format!("black is {low}, white is {high}"),
            2 => format!("x is red and y is green, from {low} to {high}"),
            _ if self.has_alpha() => format!("red, green, blue and opacity, from {low} to {high}"),
            _ => format!("x is red, y is green and z is blue, from {low} to {high}"),
        };
        let values = self.extremes.map(|ends| match ends.map(|end| rounded(end, 4)) {
            [only, _] if ends[0] == ends[1] => format!("it is {only} everywhere"),
            [least, most] => format!("values run from {least} to {most}"),
        });
        let marks =
            self.marks.iter().map(|(mark, count)| format!("{} ({count} pixels)", mark.meaning()));
        [channels].into_iter().chain(values).chain(marks).collect()
    }

    /// The same as one object.
    pub fn to_json(&self) -> Value {
        let [nan, above, below, skipped] = Mark::ALL.map(|wanted| {
            self.marks.iter().find(|(mark, _)| *mark == wanted).map_or(0, |found| found.1)
        });
        let [least, most] =
            [0, 1].map(|end| self.extremes.map(|ends| number(Type::Float, ends[end])));
        json!({
            "range": self.range, "min": least, "max": most,
            "nan": nan, "above": above, "below": below, "skipped": skipped,
        })
    }
}

/// A topic's value at every pixel.
pub struct Picture {
    /// Opaque. Where the shader does not run, it is a dark chequerboard.
    pub image: RgbaImage,
    /// How to read it.
    pub legend: Legend,
    values: Values,
}

struct Values {
    field: Arc<Field>,
    scalar: Type,
    components: Vec<usize>,
}

impl Values {
    #[inline]
    fn at(&self, pixel: usize) -> impl Iterator<Item = f64> {
        let get = move |&component| self.field.get(pixel, component);
        self.components.iter().map_while(get).map(|value| decode(self.scalar, value.low.bits()))
    }

    fn extremes(&self, pixels: usize) -> Option<[f64; 2]> {
        let none = || [f64::INFINITY, f64::NEG_INFINITY];
        let join = |a: [f64; 2], b: [f64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let take = |all, pixel| {
            self.at(pixel)
                .filter(|value| value.is_finite())
                .fold(all, |all, one| join(all, [one; 2]))
        };
        let ends = (0..pixels).into_par_iter().fold(none, take).reduce(none, join);
        (ends[0] <= ends[1]).then_some(ends)
    }
}

/// The least round number that is not under `reach`.
fn round_up(reach: f64) -> f64 {
    let decades = (-45..40).filter_map(|power| format!("1e{power}").parse::<f64>().ok());
    let mut steps = decades
        .flat_map(|decade| [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0].map(|digit| digit * decade));
    steps.find(|&step| step >= reach).unwrap_or(reach)
}

pub(super) fn fitted([least, most]: [f64; 2]) -> [f64; 2] {
    let outward = |reach: f64| if reach > 0.0 { round_up(reach) } else { 0.0 };
    match most {
        0.0 | 0.1..=1.0 if least >= 0.0 => [0.0, 1.0],
        _ => [0.0 - outward(-least), outward(most)],
    }
}

impl Topic {
    /// Draws the topic for the frame of `list`, which must use the shader that it came from.
    pub fn picture(&self, list: &DrawList, scale: Scale, simd: Simd) -> Result<Picture> {
        let (size, count) =
            (list.frame.size, self.components.iter().max().map_or(0, |last| last + 1));
        let material = self.is_of_one_material.then_some(&self.material[..]);
        let field =
            probe::field(list, &self.shader, material, self.site, count, &probe::exactly(simd))?;
        let values = Values { field, scalar: self.scalar, components: self.components.clone() };
        let extremes = values.extremes(size.area());
        let range = match scale {
            Scale::Fixed(range) => range,
            Scale::Fit if self.is_result => [0.0, 1.0],
            Scale::Fit => extremes.map_or([0.0, 1.0], fitted),
        };
        let mut legend =
            Legend { components: self.components.len(), range, extremes, marks: Vec::new() };

        let (mut image, width) = (size.blank(), size.width() as usize);
        let paint_row = |(y, row): (usize, &mut [u8])| {
            let mut counts = [0; Mark::ALL.len()];
            for (x, bytes) in row.as_chunks_mut().0.iter_mut().enumerate() {
                let ([red, green, blue], mark) = paint(&values, &legend, [x, y], y * width + x);
                *bytes = [red, green, blue, 255];
                mark.inspect(|&mark| counts[mark as usize] += 1);
            }
            counts
        };
        let add = |a: [usize; 4], b: [usize; 4]| [0, 1, 2, 3].map(|mark| a[mark] + b[mark]);
        let counts =
            image.par_chunks_mut(4 * width).enumerate().map(paint_row).reduce(|| [0; 4], add);
        legend.marks = Mark::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0).collect();
        Ok(Picture { image, legend, values })
    }
}

#[inline]
fn paint(
    values: &Values,
    legend: &Legend,
    [x, y]: [usize; 2],
    pixel: usize,
) -> ([u8; 3], Option<Mark>) {
    let backdrop = if (x / 8 + y / 8) % 2 == 0 { 36 } else { 48 };
    if !values.field.is_covered(pixel) {
        return ([backdrop; 3], None);
    }
    let ([low, high], mut shares, mut mark) = (legend.range, [0.0; 4], Some(Mark::Skipped));
    for (index, value) in values.at(pixel).enumerate() {
        if value.is_nan() {
            return (Mark::NotANumber.color(), Some(Mark::NotANumber));
        }
        let outside = [(value > high, Mark::Above), (value < low, Mark::Below)];
        let outside = outside.into_iter().find_map(|(is_so, mark)| is_so.then_some(mark));
        mark = mark.filter(|_| index > 0).or(outside);
        shares[index] = (((value - low) / (high - low)) as f32).clamp(0.0, 1.0);
    }
    let stripe = mark.filter(|_| (x + y) % 8 < 3).map(Mark::color);
    (stripe.unwrap_or_else(|| legend.shade(shares, f32::from(backdrop) / 255.0)), mark)
}

impl Picture {
    /// The value at a pixel, unless it is not computed there.
    pub fn value(&self, [x, y]: [u32; 2]) -> Option<Numbers> {
        self.image.get_pixel_checked(x, y)?;
        let exact: Vec<_> =
            self.values.at(y as usize * self.image.width() as usize + x as usize).collect();
        (!exact.is_empty()).then_some(Numbers { scalar: self.values.scalar, exact, allowed: None })
    }
}
