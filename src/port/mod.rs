//! Write a shader effect in plain Rust.
//!
//! [`Float`] and [`Vec2`] to [`Vec4`] have GLSL's operators and functions, but instead of computing
//! they record a [`Program`](crate::program::Program), which then runs on SIMD lanes and on ranges.
//! The function that you write runs once, not once per pixel, so Rust's `if` and `for` choose and
//! unroll code, while [`select`] and [`when`] choose per pixel.
//!
//! ```
//! use pixelproof::port::*;
//! use pixelproof::{Material, Renderer, Scene};
//!
//! let disc = Port::sprite("disc", |inputs| {
//!     let radius = inputs.number("radius", 0.4, "Half the disc's width");
//!     let distance = length(inputs.uv() - 0.5).named("distance");
//!     vec4(1.0, 0.5, 0.0, step(distance, radius))
//! });
//! let frame = Renderer::default().render(&Scene::of(Material::new(disc))?.draw_list(0.0)?)?;
//! assert_eq!(frame[(256, 256)].0, [255, 128, 0, 255]);
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod effect;
mod functions;
mod inputs;
mod recording;
mod vector;
mod vertex;

pub use effect::{Port, draw_picture};
pub use functions::*;
pub use inputs::Inputs;
pub use recording::{Sampler2D, attribute, discard_if, output, record, sampler, uniform, varying};
pub use vector::{Bool, Float, Mat4, Vec2, Vec3, Vec4, Vector, vec2, vec3, vec4};
