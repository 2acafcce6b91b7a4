//! Finds what a scene's frames depend on, by rendering small variants of it.
//!
//! A frame that is flat only because an input was never set proves nothing about its shader. No
//! finding here rests on a guess: each is backed by a variant that shows more than the original.

mod content;
mod coverage;
mod group;
mod probe_values;
mod shader_scan;
mod trial_times;
mod unset;

pub(crate) use self::content::Content;
pub(crate) use self::coverage::{find_blank_frames, find_uncovered_targets};
use self::group::NodeGroup;
use self::probe_values::{describe_fix, list_unset_inputs, search_assignments};
pub(crate) use self::unset::find_unset_inputs;
use crate::{Scene, Size};

/// The longer side of a variant, in pixels.
const VARIANT_SIDE: u32 = 64;

/// Returns `scene` at its own size or less, so that a variant costs little at any frame size.
fn downscale_scene(scene: &Scene) -> Scene {
    let sides = [scene.size().width(), scene.size().height()];
    let longer_side = sides[0].max(sides[1]).max(VARIANT_SIDE);
    let [width, height] = sides.map(|side| (side * VARIANT_SIDE).div_ceil(longer_side));
    scene.clone().with_size(Size::constant(width, height))
}
