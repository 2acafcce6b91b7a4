//! Finds the parts of a scene that its frames at given times do not depend on, although the frame
//! at another time, or with an input set, does. A golden cannot detect a fault in such a part.

use std::collections::HashSet;
use std::slice::from_ref;

use image::RgbaImage;

use super::probe_values::{
    Assignment, UnsetInput, apply_assignments, create_probe_texture, list_unset_inputs,
};
use super::shader_scan::ShaderScan;
use super::trial_times::list_other_times;
use super::unset::{find_unset_in_frame, group_by_unset_inputs, is_placeholder};
use super::{
    Content, NodeGroup, describe_fix, downscale_scene, find_unset_inputs, search_assignments,
};
use crate::material::{Parameter, Slot};
use crate::program::Type;
use crate::raster::TextureSource;
use crate::scene::Canvas;
use crate::texture::Texture;
use crate::{Renderer, Result, Scene};

/// The most nodes, and the most textures, that are examined in one scene.
const MAX_TARGETS: usize = 256;

/// The most parts of one scene for which other times and values are searched.
const MAX_SEARCHES: usize = 16;

/// Each variant copies the scene, so a large scene has fewer of them.
const MAX_NODE_COPIES: usize = 1 << 18;

/// Returns a message if the frames at all of `times` show nothing, unless they are flat by design.
pub(crate) fn find_blank_frames(
    scene: &Scene,
    times: &[f32],
    renderer: &mut Renderer,
) -> Result<Option<String>> {
    let content = Content::measure_frames(scene, times, renderer)?;
    if content > Content::Flat {
        return Ok(None);
    }
    if let Some(message) = find_unset_in_frame(scene, times, renderer)? {
        return Ok(Some(message));
    }
    if content > Content::Blank {
        return Ok(None);
    }
    let groups = NodeGroup::group_by(scene, |_, _, _| Some(()));
    let downscaled = downscale_scene(scene);
    let mut other_times = groups.iter().flat_map(|group| list_other_times(scene, group));
    let mut shows_more = |time: &f32| {
        Content::measure_frames(&downscaled, from_ref(time), renderer).is_ok_and(|it| it > content)
    };
    if let Some(time) = other_times.find(&mut shows_more) {
        return Ok(Some(format!("the frame shows nothing, but {}", describe_time_fix(time))));
    }
    // Black that is drawn over black is a result, so try a background that differs.
    let mut recolored = scene.clone();
    recolored.frame.background = scene.frame.background.map(|code| code ^ 0x80);
    for &time in times {
        let frame = renderer.render(&recolored.draw_list(time)?)?;
        if frame.pixels().any(|pixel| pixel.0 != recolored.frame.background) {
            return Ok(None);
        }
    }
    Ok(Some(
        "nothing is drawn; check the nodes' positions, opacity and culling, and the test's `size`"
            .to_owned(),
    ))
}

/// Returns a message for each material, node and texture that no frame at `times` shows.
pub(crate) fn find_uncovered_targets(
    scene: &Scene,
    times: &[f32],
    renderer: &mut Renderer,
) -> Result<Vec<String>> {
    if let Some(message) = find_blank_frames(scene, times, renderer)? {
        return Ok(vec![message]);
    }
    let mut messages = find_unset_inputs(scene, times, renderer)?;
    if !messages.is_empty() {
        return Ok(messages);
    }
    let node_count: usize = iterate_canvases(scene).map(|canvas| canvas.nodes().len()).sum();
    let max_targets = (MAX_NODE_COPIES / node_count.max(1)).clamp(2, MAX_TARGETS);
    let node_groups = group_by_declaration(scene, max_targets);
    let material_groups = NodeGroup::group_by(scene, |_, _, figure| {
        let material = &figure.look.material;
        let slots = material.effect().slots().iter();
        let textures = slots.map(|slot| material.chosen_texture(&slot.name).cloned());
        Some((material.get_identity(), textures.collect::<Vec<_>>()))
    });

    let nodes =
        node_groups.iter().map(|group| CoverageTarget { group, slot: None }).take(max_targets);
    let textures = list_sampled_textures(scene, times, &material_groups)?;
    let downscaled = downscale_scene(scene);
    let Ok(baseline) = render_frames(&downscaled, times, renderer) else { return Ok(messages) };
    let (mut search_count, mut hidden_nodes) = (0, Vec::<&NodeGroup>::new());
    for target in nodes.chain(textures.into_iter().take(max_targets)) {
        if search_count == MAX_SEARCHES.min(max_targets) {
            break;
        }
        // An error is a difference too, such as a loop that no longer ends.
        let variant = target.create_variant(&downscaled)?;
        let is_different = |(&time, frame): (&f32, &RgbaImage)| {
            !render_frames(&variant, &[time], renderer).is_ok_and(|frames| frames[0] == *frame)
        };
        if hidden_nodes
            .iter()
            .any(|hidden| hidden.shares_nodes(target.group) && target.slot.is_some())
            || times.iter().zip(&baseline).any(is_different)
        {
            continue;
        }
        search_count += 1;
        let Some(fix) = target.search_fix(&downscaled, times, renderer) else { continue };
        // Downscaling can lose a small part.
        if !target.has_influence(scene, times, renderer).unwrap_or(true) {
            messages.push(format!("{} influences no golden{fix}", target.format_label(scene)));
            hidden_nodes.extend(target.slot.is_none().then_some(target.group));
        }
    }
    if messages.is_empty() {
        messages = find_unset_mix_weights(&downscaled, times, &baseline, renderer);
    }
    Ok(messages)
}

/// Returns a message for each unset scalar uniform whose 0 hides one side of a `mix` from `baseline`,
/// the frames of `scene` at `times`.
fn find_unset_mix_weights(
    scene: &Scene,
    times: &[f32],
    baseline: &[RgbaImage],
    renderer: &mut Renderer,
) -> Vec<String> {
    let (groups, mut candidates) = (group_by_unset_inputs(scene), Vec::new());
    for group in &groups {
        let scan = ShaderScan::new(group.get_material());
        let weights = scan.list_mix_weights();
        let inputs = list_unset_inputs(&group.look, is_placeholder).into_iter().filter(|input| {
            matches!(input, UnsetInput::Parameter(parameter) if parameter.default.len() == 1)
                && weights.contains(input.get_name())
        });
        candidates.extend(inputs.map(|input| (group, input)));
    }
    let describe = |(group, input): (&NodeGroup, UnsetInput)| {
        let trials =
            [0.5, 1.0].map(|weight| [Assignment::new(group, input, Type::Float, vec![weight])]);
        let revealing = trials.iter().find(|trial| {
            apply_assignments(scene, *trial)
                .and_then(|variant| render_frames(&variant, times, renderer))
                .is_ok_and(|frames| frames != baseline)
        })?;
        Some(format!(
            "one side of a `mix` in `{}` influences no golden because {}",
            group.get_material().name,
            describe_fix(scene, revealing)
        ))
    };
    candidates.into_iter().take(MAX_SEARCHES).filter_map(describe).collect()
}

fn iterate_canvases(scene: &Scene) -> impl Iterator<Item = &Canvas> {
    scene.offscreen.iter().chain([&scene.frame])
}

/// Groups the copies of each node of a scene's file, or each material's nodes if that gives over
/// `max_groups`. A mask has no color of its own to show.
fn group_by_declaration(scene: &Scene, max_groups: usize) -> Vec<NodeGroup> {
    let groups = NodeGroup::group_by(scene, |canvas, index, figure| {
        figure.mask.is_none().then(|| canvas.get_source_position(index).ok_or(index))
    });
    if groups.len() <= max_groups {
        return groups;
    }
    NodeGroup::group_by(scene, |_, _, figure| {
        figure.mask.is_none().then(|| figure.look.material.get_identity())
    })
}

fn list_sampled_textures<'a>(
    scene: &Scene,
    times: &[f32],
    groups: &'a [NodeGroup],
) -> Result<Vec<CoverageTarget<'a>>> {
    let mut sampled = HashSet::new();
    for &time in times {
        for draw in scene.draw_list(time)?.passes().flat_map(|pass| &pass.draws) {
            sampled.extend(draw.textures.values().cloned());
        }
    }
    let mut targets = Vec::new();
    for group in groups {
        let material = group.get_material();
        let slots = material.effect().slots().iter();
        let in_use = slots.filter(|slot| sampled.contains(&material.texture(slot)));
        targets.extend(in_use.map(|slot| CoverageTarget { group, slot: Some(slot) }));
    }
    Ok(targets)
}

fn render_frames(scene: &Scene, times: &[f32], renderer: &mut Renderer) -> Result<Vec<RgbaImage>> {
    times.iter().map(|&time| renderer.render(&scene.draw_list(time)?)).collect()
}

fn describe_time_fix(time: f32) -> String {
    format!("it shows at {time} s; add that to `times` in pixelproof.toml")
}

/// A weight of 0 or 1 hides one side of a `mix`, even where an effect's author wrote that default.
fn has_extreme_default(parameter: &Parameter) -> bool {
    let is_zero = parameter.default.iter().all(|&component| component == 0.0);
    parameter.is_placeholder
        || (is_zero || parameter.default == [1.0]) && !parameter.kind.is_compile_time()
}

/// Some nodes, or one texture of theirs.
struct CoverageTarget<'a> {
    group: &'a NodeGroup,
    slot: Option<&'a Slot>,
}

impl CoverageTarget<'_> {
    fn format_label(&self, scene: &Scene) -> String {
        let material = &self.group.get_material().name;
        if let Some(slot) = self.slot {
            return format!("texture `{}` of `{material}`", slot.name);
        }
        let (canvas, index) = (self.group.get_canvas(scene), self.group.node_indices[0]);
        let node = canvas.nodes().nth(index).filter(|node| !node.name.is_empty());
        let name =
            node.map_or_else(|| "the node".to_owned(), |node| format!("node `{}`", node.name));
        let line = canvas.get_source_position(index).map(|[line, _]| format!(" on line {line}"));
        format!("{name}{} (material `{material}`)", line.unwrap_or_default())
    }

    /// Returns `scene` without the nodes, or with other texels in the texture.
    fn create_variant(&self, scene: &Scene) -> Result<Scene> {
        let mut variant = scene.clone();
        let Some(slot) = self.slot else {
            self.group.remove_figures(&mut variant);
            return Ok(variant);
        };
        let replacement = match self.group.get_material().texture(slot) {
            // The size stays, since a shader may depend on that without showing a texel.
            TextureSource::Image(texture) => {
                let mut image = texture.image().clone();
                image.iter_mut().for_each(|code| *code ^= 0x80);
                Texture::new(image, texture.sampler())?
            }
            pass @ TextureSource::Pass(..) => create_probe_texture(&pass)?,
        };
        self.group.edit_materials(&mut variant, |material| {
            material.set_texture(&slot.name, replacement.clone()).map(drop)
        })?;
        Ok(variant)
    }

    fn has_influence(&self, scene: &Scene, times: &[f32], renderer: &mut Renderer) -> Result<bool> {
        let variant = self.create_variant(scene)?;
        Ok(render_frames(scene, times, renderer)? != render_frames(&variant, times, renderer)?)
    }

    /// Searches for a time or for values that give the part an influence, and says how to use them.
    fn search_fix(&self, scene: &Scene, times: &[f32], renderer: &mut Renderer) -> Option<String> {
        let variant = self.create_variant(scene).ok()?;
        let mut render = |scene, time| render_frames(scene, &[time], renderer).ok();
        let shows_target = |&time: &f32| render(scene, time) != render(&variant, time);
        if let Some(time) = list_other_times(scene, self.group).into_iter().find(shows_target) {
            return Some(format!(", but {}", describe_time_fix(time)));
        }
        let score = |variant: &Scene| self.has_influence(variant, times, renderer);
        let groups = from_ref(self.group);
        let assignments =
            search_assignments(scene, groups, has_extreme_default, [false, true], score)?;
        Some(format!(" because {}", describe_fix(scene, &assignments)))
    }
}
