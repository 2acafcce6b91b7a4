//! Scenes: what is where, as a pure function of time. docs/scenes.md describes their files, which
//! [`input::open`](crate::input::open) reads.
//!
//! ```text
//! file -> Scene -> plan (once: order, masks, batches) -> poses at a time -> DrawList
//! ```
//!
//! ```
//! use pixelproof::glam::Vec3;
//! use pixelproof::scene::{Canvas, Curve, Ease, Figure, Node, Sprite, Track};
//! use pixelproof::{Renderer, Scene, Size, effects};
//!
//! let ring = Figure::new(Sprite::new(100.0, 100.0), effects::by_name("ring")?);
//! let slide = Track::new(0.0, Vec3::ZERO).key(2.0, Vec3::X * 80.0, Ease::Out(Curve::Back));
//! let mut canvas = Canvas::new(Size::new(320, 180)?);
//! canvas.add(Node { position: slide.into(), ..ring.into() });
//!
//! let frame = Renderer::default().render(&Scene::from(canvas).draw_list(2.0)?)?;
//! assert_ne!(frame[(250, 90)].0, [0, 0, 0, 255]);
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod batch;
mod camera;
mod canvas;
mod controllers;
mod easing;
mod edit;
pub(crate) mod file;
mod geometry;
mod key_times;
mod limits;
mod look;
pub mod mesh;
mod node;
mod plan;
mod pose;
mod stencil;
mod track;

pub use camera::{Camera, Fit, Flat, Perspective};
pub use canvas::{Canvas, NodeId};
pub use controllers::{Action, Event, Wind};
pub use easing::{Curve, Ease};
pub use look::{Look, StateChanges};
pub use node::{Figure, Mask, Node, Region, Shape, Sprite};
pub use track::{Animated, Mix, Repeat, Track};

use self::camera::extent;
use crate::material::{Material, Stage, shapes};
use crate::program::PrecisionMode;
use crate::raster::DrawList;
use crate::{Error, Result, Size};

/// Everything needed to draw a frame at any time.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Drawn first, in order. A material reads one as a
    /// [`TextureSource::Pass`](crate::raster::TextureSource::Pass) with its index.
    pub offscreen: Vec<Canvas>,
    /// The picture.
    pub frame: Canvas,
    /// What moves the nodes that sway.
    pub wind: Wind,
    /// Which of its shaders' floats are rounded to fp16.
    pub precision: PrecisionMode,
}

impl From<Canvas> for Scene {
    fn from(frame: Canvas) -> Self {
        Self {
            offscreen: Vec::new(),
            frame,
            wind: Wind::default(),
            precision: PrecisionMode::Highp,
        }
    }
}

impl Scene {
    /// The material by itself on its effect's [`Stage`], over opaque black, at 512x512.
    pub fn of(material: Material) -> Result<Self> {
        let mut canvas = Canvas::new(Size::default());
        match material.effect().stage() {
            Stage::Sprite => {
                canvas.camera = Camera::Flat(Flat { fit: Fit::Stretch, ..Flat::new(canvas.size) });
                let scale = extent(canvas.size).as_vec2().extend(1.0).into();
                canvas.add(Node { scale, ..Figure::new(shapes::quad(), material).into() });
            }
            Stage::Sphere => {
                canvas.camera = Camera::Perspective(Perspective::default());
                canvas.add(Figure::new(shapes::sphere(64, 32)?, material));
            }
        }
        Ok(canvas.into())
    }

    /// The size of the frame.
    pub fn size(&self) -> Size {
        self.frame.size
    }

    /// The same scene in a frame of another size. Offscreen canvases of the frame's size grow or
    /// shrink with it, and keep their proportions.
    pub fn with_size(mut self, size: Size) -> Self {
        let old = std::mem::replace(&mut self.frame.size, size);
        let growth = (extent(size) / extent(old)).min_element();
        let [width, height] = (extent(old) * growth).round().to_array().map(|side| side as u32);
        for canvas in self.offscreen.iter_mut().filter(|canvas| canvas.size == old) {
            canvas.size = Size::new(width, height).unwrap_or(size);
        }
        self
    }

    /// The draw calls for the frame at `time` seconds.
    pub fn draw_list(&self, time: f32) -> Result<DrawList> {
        if !time.is_finite() {
            return Err(Error::Invalid(format!(
                "the time is {time}; it must be a finite number of seconds"
            )));
        }
        let pass = |canvas: &Canvas| canvas.pass(&self.wind, time);
        let offscreen = self.offscreen.iter().map(pass).collect::<Result<_>>()?;
        Ok(DrawList { offscreen, frame: pass(&self.frame)? }.with_precision(self.precision))
    }
}
