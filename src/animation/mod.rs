//! Writes a scene in motion, as a GIF, an APNG or numbered PNGs.
//!
//! Frames are drawn a few at a time while those before them are encoded, so memory does not grow
//! with length. Each is the very frame that [`Scene::draw_list`] gives for its time.
//!
//! ```
//! use pixelproof::animation::{Animation, Output};
//! use pixelproof::{Renderer, Scene, effects};
//!
//! let scene = Scene::of(effects::by_name("ring")?)?;
//! # let folder = tempfile::tempdir().unwrap();
//! let path = folder.path().join("ring.gif");
//! let animation = Animation::new(Output::from_path(&path)?, 0.2, 25.0)?;
//! animation.write(&scene, &mut Renderer::default(), |done| println!("{done} frames"))?;
//! assert!(animation.frames() == 5 && path.exists());
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod apng;
mod changes;
mod gif;
mod output;
mod palette;
mod sequence;

use std::ops::Range;
use std::path::PathBuf;

use image::RgbaImage;
pub use output::{Numbering, Output};
use rayon::prelude::*;

use crate::files::{self, Cause};
use crate::{Error, Renderer, Result, Scene};

/// Consecutive frames, on their way to an encoder.
struct Reel<'a> {
    /// The number of the first.
    first: u32,
    frames: &'a [RgbaImage],
    before: Option<&'a RgbaImage>,
}

impl Reel<'_> {
    /// The frame before `frames[index]`.
    fn previous(&self, index: usize) -> Option<&RgbaImage> {
        index.checked_sub(1).map(|index| &self.frames[index]).or(self.before)
    }
}

/// Which frames to write, and where.
#[derive(Clone, Debug)]
pub struct Animation {
    output: Output,
    start: f64,
    fps: f64,
    frames: u32,
}

impl Animation {
    /// The most frames in an animation.
    pub const MAX_FRAMES: u32 = 1_000_000;

    /// Browsers show each frame of a quicker GIF for a tenth of a second.
    pub const MAX_GIF_FPS: f64 = 50.0;

    /// The frames from time 0 up to, but not at, `duration` seconds, so that a loop closes.
    /// A GIF's `fps` is held to [`Animation::MAX_GIF_FPS`].
    pub fn new(output: Output, duration: f64, fps: f64) -> Result<Self> {
        let refuse = |message: String| Err(Error::Invalid(message));
        if !(0.01..=1000.0).contains(&fps) {
            return refuse(format!("the frame rate is {fps}; it must be 0.01 to 1000"));
        }
        if duration.is_nan() || duration <= 0.0 {
            return refuse(format!("the duration is {duration}; it must be above 0 seconds"));
        }
        let fps = if matches!(output, Output::Gif(_)) { fps.min(Self::MAX_GIF_FPS) } else { fps };
        // 0.28 times 25 is a hair over 7 in binary, which is no reason for an eighth frame.
        let frames = (duration * fps * (1.0 - 1e-12)).ceil().max(1.0);
        if frames > Self::MAX_FRAMES.into() {
            let limit = Self::MAX_FRAMES;
            return refuse(format!(
                "{duration} s at {fps} fps is over the limit of {limit} frames"
            ));
        }
        Ok(Self { output, start: 0.0, fps, frames: frames as u32 })
    }

    /// Starts at `start` seconds instead of 0.
    pub fn starting_at(self, start: f64) -> Self {
        Self { start, ..self }
    }

    /// How many frames there are.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The time that frame number `frame` shows. It is rounded once, so that it is the number that
    /// a user gets by typing it.
    pub fn time(&self, frame: u32) -> f32 {
        (self.start + f64::from(frame) / self.fps) as f32
    }

    /// The files that [`Animation::write`] writes.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let count = if matches!(self.output, Output::Numbered(_)) { self.frames } else { 1 };
        (0..count).map(|frame| match &self.output {
            Output::Gif(path) | Output::Apng(path) => path.clone(),
            Output::Numbered(numbering) => numbering.path(frame),
        })
    }

    /// The files that [`Animation::write`] deletes: later frames from an earlier, longer render of the
    /// same numbered PNGs. Fails if any other file would read as the frame after the last.
    pub fn find_stale_frames(&self) -> Result<Vec<PathBuf>> {
        match &self.output {
            Output::Numbered(numbering) => sequence::find_stale_frames(numbering, self.frames),
            Output::Gif(_) | Output::Apng(_) => Ok(Vec::new()),
        }
    }

    /// Draws and writes every frame. `progress` is told how many are done.
    pub fn write(
        &self,
        scene: &Scene,
        renderer: &mut Renderer,
        progress: impl FnMut(u32),
    ) -> Result<()> {
        let size = scene.size();
        // The frame being drawn, the one being encoded, the one before, and the encoder's copies.
        size.claim(5)?;
        let stale_frames = self.find_stale_frames()?;
        let written = match &self.output {
            Output::Gif(path) => files::write_whole(path, |file| {
                let mut encoder = gif::Encoder::new(file, &scene.frame, self.fps)?;
                self.play(scene, renderer, progress, |reel| encoder.add(reel))?;
                encoder.finish()
            }),
            Output::Apng(path) => files::write_whole(path, |file| {
                let mut encoder = apng::Encoder::new(file, size, self.frames, self.fps)?;
                self.play(scene, renderer, progress, |reel| encoder.add(reel))?;
                encoder.finish()
            }),
            Output::Numbered(numbering) => self.play(scene, renderer, progress, |reel| {
                reel.frames.par_iter().enumerate().try_for_each(|(index, frame)| {
                    sequence::write_sequence_frame(numbering, reel.first + index as u32, frame)
                })
            }),
        };
        written.map_err(|error| match error {
            // A fault of the scene is not a fault of the file that was being written.
            Error::Write { path, cause } => {
                cause.downcast().map_or_else(|cause| Error::Write { path, cause }, |own| *own)
            }
            error => error,
        })?;
        stale_frames.into_iter().try_for_each(|path| {
            std::fs::remove_file(&path).map_err(|cause| Error::Write { path, cause: cause.into() })
        })
    }

    /// Hands every frame to `encode`, in order.
    fn play<E: From<Error>>(
        &self,
        scene: &Scene,
        renderer: &mut Renderer,
        mut progress: impl FnMut(u32),
        mut encode: impl FnMut(Reel) -> Result<(), E>,
    ) -> Result<(), E> {
        /// Of the frames in one reel, unless a single frame is larger.
        const MAX_PIXELS: usize = 1 << 24;
        let length = (MAX_PIXELS / scene.size().area()).clamp(1, rayon::current_num_threads());
        let reel = |first: u32| first..self.frames.min(first + length as u32);
        let mut draw = |numbers: Range<u32>, frames: &mut Vec<RgbaImage>| {
            frames.resize_with(numbers.len(), RgbaImage::default);
            numbers.zip(frames).try_for_each(|(number, frame)| {
                renderer.render_into(&scene.draw_list(self.time(number))?, frame)
            })
        };

        let (mut drawn, mut next, mut before) = (Vec::new(), Vec::new(), RgbaImage::default());
        draw(reel(0), &mut drawn)?;
        for Range { start: first, end } in (0..self.frames).step_by(length).map(reel) {
            let mut drawing = Ok(());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| drawing = draw(reel(end), &mut next));
                encode(Reel { first, frames: &drawn, before: (first > 0).then_some(&before) })
            })?;
            drawing?;
            progress(end);
            drawn.last_mut().into_iter().for_each(|last| std::mem::swap(last, &mut before));
            std::mem::swap(&mut drawn, &mut next);
        }
        Ok(())
    }
}

type Encoded<T = ()> = Result<T, Cause>;
