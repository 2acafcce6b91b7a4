//! Classifies how much an image shows.

use std::collections::BTreeMap;

use image::RgbaImage;

use super::NodeGroup;
use crate::{Renderer, Result, Scene};

/// Channels that vary by no more than this many codes count as constant, as under dithering.
const FLAT_TOLERANCE: u8 = 2;

/// Additive, multiplicative and alpha blending all change this background.
const ISOLATION_BACKGROUND: [u8; 4] = [96, 112, 128, 255];

/// How much an image shows, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Content {
    /// Only the background color, or only black.
    Blank,
    /// One other color.
    Flat,
    /// One color, with an alpha that varies.
    VaryingAlpha,
    VaryingColor,
}

impl Content {
    pub fn classify_frame(frame: &RgbaImage, background: [u8; 4]) -> Self {
        Self::classify_pixels(frame.as_chunks().0.iter().copied(), background)
    }

    fn classify_pixels(pixels: impl Iterator<Item = [u8; 4]>, background: [u8; 4]) -> Self {
        let (mut low, mut high) = ([u8::MAX; 4], [0; 4]);
        for pixel in pixels {
            for channel in 0..4 {
                low[channel] = low[channel].min(pixel[channel]);
                high[channel] = high[channel].max(pixel[channel]);
            }
            if (0..3).any(|channel| high[channel] - low[channel] > FLAT_TOLERANCE) {
                return Self::VaryingColor;
            }
        }
        let is_near = |color: [u8; 4]| {
            (0..3).all(|channel| high[channel].abs_diff(color[channel]) <= FLAT_TOLERANCE)
        };
        if high[3].saturating_sub(low[3]) > FLAT_TOLERANCE {
            Self::VaryingAlpha
        } else if is_near(background) || is_near([0; 4]) {
            Self::Blank
        } else {
            Self::Flat
        }
    }

    /// The most that the frame of `scene` shows at any of `times`.
    pub fn measure_frames(scene: &Scene, times: &[f32], renderer: &mut Renderer) -> Result<Self> {
        find_max_content(times, |time| {
            let frame = renderer.render(&scene.draw_list(time)?)?;
            Ok(Self::classify_frame(&frame, scene.frame.background))
        })
    }

    /// The most that `group` shows by itself at any of `times`. The outline of its geometry does not
    /// count, so an unlit sphere is flat.
    pub fn measure_group(
        scene: &Scene,
        group: &NodeGroup,
        times: &[f32],
        renderer: &mut Renderer,
    ) -> Result<Self> {
        let isolated = group.isolate_nodes(scene, ISOLATION_BACKGROUND);
        find_max_content(times, |time| {
            let list = isolated.draw_list(time)?;
            let (frame, overdraw) = (renderer.render(&list)?, renderer.overdraw(&list)?);
            // Flat layers that overlap blend to one color for each layer count.
            let mut by_layer_count = BTreeMap::<_, Vec<_>>::new();
            for (count, pixel) in overdraw.counts().zip(frame.pixels()) {
                by_layer_count.entry(count).or_default().push(pixel.0);
            }
            let contents = by_layer_count
                .into_values()
                .map(|pixels| Self::classify_pixels(pixels.into_iter(), ISOLATION_BACKGROUND));
            Ok(contents.max().unwrap_or(Self::Blank))
        })
    }
}

fn find_max_content(
    times: &[f32],
    mut measure: impl FnMut(f32) -> Result<Content>,
) -> Result<Content> {
    let mut content = Content::Blank;
    for &time in times {
        content = content.max(measure(time)?);
        if content == Content::VaryingColor {
            break;
        }
    }
    Ok(content)
}
