//! Measures how long a scene takes to draw.

use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::{Renderer, Result, Scene};

/// The times of some frames.
#[derive(Clone, Debug)]
pub struct FrameTimes(Vec<Duration>);

impl FrameTimes {
    /// Times `count` calls of `draw`, and at least one. It is given the frame's number.
    pub fn of(count: u32, mut draw: impl FnMut(u32) -> Result<()>) -> Result<Self> {
        let time = |frame| {
            let start = Instant::now();
            draw(frame).map(|()| start.elapsed())
        };
        let mut times = (0..count.max(1)).map(time).collect::<Result<Vec<_>>>()?;
        times.sort();
        Ok(Self(times))
    }

    /// Times `count` frames of `scene`, each built and drawn anew, 1/60 s after the one before.
    pub fn of_scene(
        scene: &Scene,
        start: f32,
        count: u32,
        renderer: &mut Renderer,
    ) -> Result<Self> {
        let mut image = RgbaImage::default();
        Self::of(count, |frame| {
            renderer.render_into(&scene.draw_list(start + frame as f32 / 60.0)?, &mut image)
        })
    }

    /// The middle time.
    pub fn median(&self) -> Duration {
        self.0[self.0.len() / 2]
    }

    /// The shortest.
    pub fn fastest(&self) -> Duration {
        self.0[0]
    }

    /// The longest.
    pub fn slowest(&self) -> Duration {
        self.0[self.0.len() - 1]
    }
}
