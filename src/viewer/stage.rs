//! How the picture is zoomed and panned, and so where it is in the window.

use egui::{Pos2, Rect, Vec2, vec2};
use image::RgbaImage;

const GREATEST_ZOOM: f32 = 128.0;

/// Where a picture is, in the window's pixels.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The part of the window that it is seen through.
    pub stage: Rect,
    /// Its top left corner, and the size of one of its pixels.
    pub origin: Pos2,
    pub zoom: f32,
}

/// How the picture is looked at.
#[derive(Default)]
pub(super) struct Stage {
    /// As of the last layout.
    pub placement: Option<Placement>,
    /// None while the whole picture is fitted.
    zoom: Option<f32>,
    /// From the picture's middle to the point in the middle of the stage, in its pixels.
    pub pan: Vec2,
}

impl Stage {
    pub fn reset(&mut self) {
        (self.zoom, self.pan) = Default::default();
    }

    pub fn is_moved(&self) -> bool {
        self.zoom.is_some()
    }

    /// Zooms in on a pixel of `picture`.
    pub fn look_at(&mut self, [x, y]: [u32; 2], picture: &RgbaImage) {
        self.zoom = Some(self.zoom.unwrap_or(0.0).max(16.0));
        self.pan = vec2(x as f32 + 0.5, y as f32 + 0.5) - extent(picture) / 2.0;
    }

    pub fn place(&mut self, stage: Rect, extent: Vec2) -> Placement {
        let fitted = (stage.size() / extent).min_elem().max(0.01);
        let fitted = if fitted > 1.0 { fitted.floor() } else { fitted };
        if self.zoom.is_none_or(|zoom| zoom <= fitted) {
            self.reset();
        }
        self.pan = self.pan.clamp(-extent / 2.0, extent / 2.0);
        let zoom = self.zoom.unwrap_or(fitted);
        let origin = (stage.center() - (extent / 2.0 + self.pan) * zoom).round();
        *self.placement.insert(Placement { stage, origin, zoom })
    }

    /// Doubles or halves the zoom, and keeps what is at `pointer` still.
    pub fn zoom_about(
        &mut self,
        pointer: Pos2,
        is_in: bool,
        Placement { stage, zoom, .. }: Placement,
    ) {
        let new = if is_in { (2.0 * zoom).min(GREATEST_ZOOM) } else { zoom / 2.0 };
        self.pan += (pointer - stage.center()) * (1.0 / zoom - 1.0 / new);
        self.zoom = Some(new);
    }
}

pub(super) fn extent(picture: &RgbaImage) -> Vec2 {
    vec2(picture.width() as f32, picture.height() as f32)
}
