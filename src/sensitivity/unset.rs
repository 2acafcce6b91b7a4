//! Detects frames and materials that are flat only because of placeholder inputs.

use super::{
    Content, NodeGroup, describe_fix, downscale_scene, list_unset_inputs, search_assignments,
};
use crate::material::Parameter;
use crate::{Renderer, Result, Scene};

/// Bounds the cost for a scene with many distinct materials that have unset inputs.
const MAX_GROUPS: usize = 64;

pub(super) fn is_placeholder(parameter: &Parameter) -> bool {
    parameter.is_placeholder
}

/// Groups the figures that have the same material and the same unset inputs, and at least one.
pub(super) fn group_by_unset_inputs(scene: &Scene) -> Vec<NodeGroup> {
    let mut groups = NodeGroup::group_by(scene, |_, _, figure| {
        let material = &figure.look.material;
        let inputs = list_unset_inputs(&figure.look, is_placeholder);
        let names: Vec<_> = inputs.iter().map(|input| input.get_name().to_owned()).collect();
        (!names.is_empty()).then(|| (material.get_identity(), names))
    });
    groups.truncate(MAX_GROUPS);
    groups
}

/// Returns a message if the frame is flat at all of `times` only because inputs were never set.
pub(crate) fn find_unset_in_frame(
    scene: &Scene,
    times: &[f32],
    renderer: &mut Renderer,
) -> Result<Option<String>> {
    let measure = |scene: &Scene| Content::measure_frames(scene, times, renderer);
    explain_flatness("the frame", scene, &group_by_unset_inputs(scene), measure)
}

/// Returns a message for the frame, or else for each material, that is flat at all of `times` only
/// because inputs were never set.
pub(crate) fn find_unset_inputs(
    scene: &Scene,
    times: &[f32],
    renderer: &mut Renderer,
) -> Result<Vec<String>> {
    if let Some(message) = find_unset_in_frame(scene, times, renderer)? {
        return Ok(vec![message]);
    }
    let mut messages = Vec::new();
    for group in group_by_unset_inputs(scene) {
        let subject = format!("material `{}`", group.get_material().name);
        let mut explain = |scene: &Scene| {
            let measure = |scene: &Scene| Content::measure_group(scene, &group, times, renderer);
            explain_flatness(&subject, scene, std::slice::from_ref(&group), measure)
        };
        if let Some(message) = explain(scene)? {
            messages.push(message);
        } else if let Some(unblended) = group.disable_blending(scene, times)? {
            // Blending turns one color with a varying alpha into many colors.
            messages.extend(explain(&unblended)?);
        }
    }
    messages.dedup();
    Ok(messages)
}

fn explain_flatness(
    subject: &str,
    scene: &Scene,
    groups: &[NodeGroup],
    mut measure: impl FnMut(&Scene) -> Result<Content>,
) -> Result<Option<String>> {
    if groups.is_empty() {
        return Ok(None);
    }
    let downscaled = downscale_scene(scene);
    // A loop may end only at the real size. The real frame has been rendered, so that is no error.
    let Ok(mut content) = measure(&downscaled) else { return Ok(None) };
    if content < Content::VaryingColor && downscaled.size() != scene.size() {
        // Downscaling can lose a thin feature.
        content = content.max(measure(scene)?);
    }
    let scores = [content, Content::VaryingColor];
    let assignments = search_assignments(&downscaled, groups, is_placeholder, scores, measure);
    let symptom = if content == Content::Blank { "shows nothing" } else { "is one flat color" };
    Ok(assignments.map(|assignments| {
        format!("{subject} {symptom} because {}", describe_fix(scene, &assignments))
    }))
}
