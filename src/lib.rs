//! A CPU rasterizer that draws the same bytes everywhere and judges GPU frames.
//!
//! ```
//! use pixelproof::oracle::{Oracle, Verdict};
//! use pixelproof::{Capture, Renderer, Scene, Size, effects};
//!
//! let scene = Scene::of(effects::by_name("shield")?)?.with_size(Size::new(128, 96)?);
//! let list = scene.draw_list(1.0)?;
//! let exact = Renderer::default().render(&list)?;
//!
//! // A real driver's frame is not the exact one, but it is a correct drawing.
//! let frame = Capture::read("reference/captures/llvmpipe/shield.png")?;
//! assert_ne!(frame.image, exact);
//! assert_eq!(Oracle::default().judge(&list, &frame)?.verdict, Verdict::Pass);
//! # Ok::<(), pixelproof::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Open a shader, Cocos file or scene | [`input::open`] |
//! | Write an effect in Rust | [`port`] |
//! | Build a scene, or raw draw calls | [`scene`], [`raster`] |
//! | Judge a GPU's frame | [`oracle`] |
//! | Check goldens in a `#[test]` | [`testing`] |
//! | Trace a pixel, or find hazards | [`explain`], [`lint`] |
//!
//! The features `cli`, `viewer` and `gl` add the command, its window and the bridge to this
//! machine's OpenGL driver. They are on by default, and nothing above needs them.

pub mod animation;
pub mod cocos;
pub mod diagnostic;
pub mod effects;
pub mod explain;
pub mod files;
#[cfg(feature = "gl")]
pub mod gl;
pub mod glsl;
pub mod input;
pub mod lint;
pub mod material;
pub mod math;
pub mod oracle;
pub mod port;
pub mod program;
pub mod raster;
pub mod scene;
pub mod testing;
pub mod texture;

// For the command, which is a crate of its own. These may change in any release.
#[doc(hidden)]
pub mod timing;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod viewer;
#[doc(hidden)]
pub mod watch;
#[doc(hidden)]
pub mod web;

mod capture;
mod error;
mod gles;
mod markup;
mod memory;
mod once;
mod parallel;
mod probe;
mod sensitivity;
mod size;
mod status;
mod text;

pub use capture::{Capture, ColorProfile};
pub use error::{Error, Result};
pub use material::Material;
pub use raster::Renderer;
pub use scene::Scene;
pub use size::Size;
pub use status::Status;
pub use {glam, image};
