//! The default textures. They are drawn by shaders, which makes them quick and the same everywhere.

mod branch;
mod card;
mod card_layers;
mod emblem;
mod lookup;
mod noise;
mod picture;
mod shapes;
mod sheet;

use std::sync::OnceLock;

#[cfg(feature = "viewer")]
pub(crate) use self::lookup::find_built_in_name;
pub(crate) use self::lookup::{find_built_in_texture, get_built_in_path};
pub(super) use self::picture::PALETTE as PICTURE_PALETTE;
use crate::Size;
use crate::once::cached;
use crate::port::*;
use crate::texture::{Sampler, Texture, Wrap};

const SIDE: u32 = 256;

macro_rules! textures {
    ($($(#[$doc:meta])* $name:ident = $shade:path, $side:expr, $wrap:expr;)*) => {
        /// The names of all the default textures.
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// The default texture called `name`.
        pub fn by_name(name: &str) -> Option<Texture> {
            let makers: &[fn() -> Texture] = &[$($name),*];
            NAMES.iter().zip(makers).find(|(known, _)| **known == name).map(|(_, make)| make())
        }
        $(
        $(#[$doc])*
        pub fn $name() -> Texture {
            static TEXTURE: OnceLock<Texture> = OnceLock::new();
            cached(&TEXTURE, || generate($shade, $side, $wrap)).clone()
        }
    )*};
}

textures! {
    /// A round badge with a compass star and a red north point, on transparency. It clamps.
    emblem = emblem::shade, SIDE, Wrap::Clamp;
    /// The [`emblem`] on an opaque wooden panel. It clamps.
    plaque = emblem::plaque, SIDE, Wrap::Clamp;
    /// Two unrelated cloud patterns in red and green, each from black to full. It tiles.
    noise = noise::shade, SIDE, Wrap::Repeat;
    /// An upright leafy branch that grows from the bottom edge, on transparency. It clamps.
    branch = branch::shade, SIDE, Wrap::Clamp;
    /// Half a turn of a gold coin in 4x4 cells, on transparency. It clamps.
    sheet = sheet::shade, 2 * SIDE, Wrap::Clamp;
    /// A sailing boat at sunset, in seven flat colours. It clamps.
    picture = picture::shade, 2 * SIDE, Wrap::Clamp;
    /// A trading card with a sword in flames, on transparency. It clamps.
    card = card::base, 2 * SIDE, Wrap::Clamp;
    /// Where the [`card`] has fire (red), sky (green) and metal (blue). It clamps.
    card_mask = card::mask, 2 * SIDE, Wrap::Clamp;
    /// UVs in red and green that draw a layer together towards the top of the [`card`]'s picture.
    card_motion = card::motion, SIDE, Wrap::Clamp;
    /// Tongues of fire and sparks, on black. It tiles.
    flames = card_layers::flames, SIDE, Wrap::Repeat;
    /// White rays from the centre, on transparency. It clamps.
    rays = card_layers::rays, SIDE, Wrap::Clamp;
    /// Two upright streaks of light, on black. It tiles.
    gleam = card_layers::gleam, SIDE, Wrap::Repeat;
}

fn generate(shade: fn(Vec2) -> Vec4, side: u32, wrap: Wrap) -> Texture {
    draw_picture(Size::constant(side, side), shade)
        .and_then(|picture| Texture::new(picture, Sampler::wrapping(wrap)))
        .expect("a shader with no loops or mesh inputs always draws")
}

/// 1 inside a shape and 0 outside, with a soft edge, from the signed distance to it in UV.
fn inside(distance: Float) -> Float {
    const SOFTNESS: f32 = 1.25 / SIDE as f32;
    1.0 - smoothstep(-SOFTNESS, SOFTNESS, distance)
}
