//! Shader maths, step by step. docs/explain.md shows what each part gives.
//!
//! A [`PixelTrace`] follows one pixel through the pipeline, a [`Topic`] is one value that can be
//! drawn for the whole frame, and a [`Lesson`] is a picture of every step. All of them listen to
//! the rasterizer as it draws, so their numbers are the frame's own.
//!
//! ```
//! use pixelproof::explain::PixelTrace;
//! use pixelproof::oracle::Oracle;
//! use pixelproof::{Renderer, Scene, effects};
//!
//! let list = Scene::of(effects::by_name("ring")?)?.draw_list(0.3)?;
//! let trace = PixelTrace::new(&list, [300, 240], &Oracle::default())?;
//! assert_eq!(trace.color, Renderer::default().render(&list)?[(300, 240)].0);
//! assert_eq!(trace.triangles[0].steps[1].name, "hue");
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod formula;
mod json;
mod lesson;
mod lines;
mod notation;
mod numbers;
mod outcome;
mod page;
mod picture;
mod source;
mod text;
mod topic;
mod trace;

pub use lesson::{Chapter, Lesson, LessonStep};
pub use lines::{Line, TextureRead};
pub use numbers::Numbers;
pub use picture::{Legend, Mark, Picture, Scale};
pub use source::Source;
pub use topic::Topic;
pub use trace::{PixelTrace, TriangleTrace, VertexTrace};

pub use crate::texture::Texel;
