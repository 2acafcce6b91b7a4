//! Decides which passes of a technique are drawn, and in what order.

use super::Pass;
use super::state::{DEFAULT_PRIORITY, parse_priority};
use crate::cocos::Edition;
use crate::cocos::asset::data::Node;

/// Whether the pass draws the object itself, and not its shadow or extra lights.
pub fn is_drawn(pass: &Node) -> bool {
    matches!(pass.text_of("phase"), None | Some("default" | "forward"))
        && pass.text_of("stage") != Some("shadowcast")
}

/// Sorts `passes` as the engine's render queues do: opaque before transparent, then by priority.
/// The passes of a 3.x sprite go through no queue.
pub fn sort_passes(passes: &mut [(&Node, Pass)], is_sprite: bool) {
    passes.sort_by_cached_key(|(node, pass)| match pass.edition {
        Edition::Two => (node.text_of("stage") == Some("transparent"), DEFAULT_PRIORITY),
        Edition::Three if is_sprite => (false, DEFAULT_PRIORITY),
        Edition::Three => {
            let priority = node.get("priority").and_then(parse_priority);
            (pass.state.front.blend.is_some(), priority.unwrap_or(DEFAULT_PRIORITY))
        }
    });
}
