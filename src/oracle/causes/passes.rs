//! Offscreen passes that were sampled upside down.

use super::spots::Spots;
use super::{Cause, CauseKind};
use crate::Scene;
use crate::raster::FirstRow;

/// Returns a cause for each offscreen pass whose vertical flip alone explains the frame. If there
/// is none, it tests all passes flipped together.
pub(super) fn find_flipped_passes(spots: &mut Spots, scene: &Scene) -> Vec<Cause> {
    let (mismatch, pass_count) = (spots.inquiry, scene.offscreen.len());
    let mut test_flip = |indices: std::ops::Range<usize>| {
        let mut list = mismatch.list.clone().with_precision(mismatch.tolerance.precision());
        for pass in &mut list.offscreen[indices] {
            pass.first_row = match pass.first_row {
                FirstRow::Top => FirstRow::Bottom,
                FirstRow::Bottom => FirstRow::Top,
            };
        }
        spots.explains(&list, 0)
    };
    let flipped: Vec<_> = (0..pass_count).filter(|&index| test_flip(index..index + 1)).collect();
    if flipped.is_empty() && pass_count > 1 && test_flip(0..pass_count) {
        let names: Vec<_> = (0..pass_count).map(|index| format_pass_name(scene, index)).collect();
        let message = format!(
            "every pass is upside down ({}): the frame matches the opposite `flip` for each",
            names.join(", ")
        );
        return vec![Cause::new(CauseKind::UpsideDown, message)];
    }
    let create_cause = |index: usize| {
        let (canvas, name) = (&scene.offscreen[index], format_pass_name(scene, index));
        let flip = canvas.first_row == FirstRow::Top;
        let message = format!("pass {name} is upside down: the frame matches `flip = {flip}`");
        let line = canvas.declaration.as_ref().map(|declaration| declaration.source_line.clone());
        Cause { line, ..Cause::new(CauseKind::UpsideDown, message) }
    };
    flipped.into_iter().map(create_cause).collect()
}

/// A pass that was built in code has only its index.
fn format_pass_name(scene: &Scene, index: usize) -> String {
    match &scene.offscreen[index].declaration {
        Some(declaration) => format!("`{}`", declaration.name.escape_debug()),
        None => index.to_string(),
    }
}
