//! Searches for values of never-set inputs that make a scene show more.

use std::sync::{Arc, LazyLock};

use image::RgbaImage;

use super::NodeGroup;
use super::shader_scan::ShaderScan;
use crate::material::Parameter;
use crate::math::dice::Dice;
use crate::program::Type;
use crate::raster::TextureSource;
use crate::scene::Look;
use crate::texture::Texture;
use crate::{Result, Scene};

/// Parameters are tried as fractions, as flags, as counts and as pixels.
const SCALES: [f64; 4] = [0.0, 1.0, 4.0, 24.0];

/// Tried if `SCALES` and the shaders' constants fail: negative values, percentages and distances.
const EXTRA_SCALES: [f64; 5] = [-0.5, -4.0, 75.0, 200.0, 1000.0];

/// The most values that are derived from the shaders' constants in one search.
const MAX_CONSTANT_SCALES: usize = 24;

/// Trials that set only some inputs, since setting one may hide what another reveals.
const RANDOM_TRIAL_COUNT: u64 = 16;

/// An input of a material that nothing has set.
#[derive(Clone, Copy)]
pub(crate) enum UnsetInput<'a> {
    Parameter(&'a Parameter),
    Texture(&'a str),
}

impl<'a> UnsetInput<'a> {
    pub fn get_name(self) -> &'a str {
        match self {
            Self::Parameter(parameter) => &parameter.name,
            Self::Texture(name) => name,
        }
    }
}

/// A probe value for one input of a group's material.
#[derive(Clone)]
pub(crate) struct Assignment<'a> {
    group: &'a NodeGroup,
    input: UnsetInput<'a>,
    /// Empty for a texture.
    components: Vec<f64>,
    scalar_type: Type,
}

impl<'a> Assignment<'a> {
    /// Converts `components` to `scalar_type`, so that a message shows the values that were used.
    pub fn new(
        group: &'a NodeGroup,
        input: UnsetInput<'a>,
        scalar_type: Type,
        mut components: Vec<f64>,
    ) -> Self {
        for component in &mut components {
            let integer = component.abs().ceil();
            *component = match scalar_type {
                Type::Float => *component,
                Type::Int => integer.copysign(*component),
                Type::Uint => integer,
                Type::Bool => integer.min(1.0),
            };
        }
        Self { group, input, components, scalar_type }
    }
}

/// An input to try values for, with its group and the type of its components.
type Candidate<'a> = (&'a NodeGroup, UnsetInput<'a>, Type);

/// Lists the placeholder textures of `look`, and the parameters that `is_candidate` accepts,
/// less those that have been set.
pub(crate) fn list_unset_inputs(
    look: &Look,
    is_candidate: fn(&Parameter) -> bool,
) -> Vec<UnsetInput<'_>> {
    let (material, effect) = (&look.material, look.material.effect());
    let slots = (effect.slots().iter())
        .filter(|slot| slot.is_placeholder && material.chosen_texture(&slot.name).is_none());
    let parameters = effect.parameters().iter().filter(|parameter| {
        is_candidate(parameter)
            && material.chosen_value(&parameter.name).is_none()
            && !look.has_keyframes(&parameter.name)
    });
    let textures = slots.map(|slot| UnsetInput::Texture(&slot.name));
    textures.chain(parameters.map(UnsetInput::Parameter)).collect()
}

/// Returns a minimal set of assignments that maximizes `score`, or none if no variant of `scene`
/// scores above `baseline`. The search stops at `max_score`.
pub(crate) fn search_assignments<'a, S: Ord + Copy>(
    scene: &Scene,
    groups: &'a [NodeGroup],
    is_candidate: fn(&Parameter) -> bool,
    [baseline, max_score]: [S; 2],
    mut score: impl FnMut(&Scene) -> Result<S>,
) -> Option<Vec<Assignment<'a>>> {
    let (mut inputs, mut constants) = (Vec::new(), Vec::new());
    for group in groups {
        let scan = ShaderScan::new(group.get_material());
        for input in list_unset_inputs(&group.look, is_candidate) {
            inputs.push((group, input, scan.get_scalar_type(input.get_name())));
        }
        constants.extend(scan.list_constants());
    }
    let has_parameter =
        inputs.iter().any(|(_, input, _)| matches!(input, UnsetInput::Parameter(_)));
    let extra_scales = has_parameter.then(|| list_extra_scales(&constants));
    // A probe value may make a loop endless, which is no fault of the scene.
    let mut evaluate = |assignments: &[Assignment]| {
        apply_assignments(scene, assignments)
            .and_then(|variant| score(&variant))
            .unwrap_or(baseline)
    };
    let random_trial_count = if inputs.len() > 1 { RANDOM_TRIAL_COUNT } else { 0 };
    let (mut best_score, mut best) = (baseline, Vec::new());
    let scale_sets = [&SCALES[..]].into_iter().chain(extra_scales.as_deref());
    let trials = scale_sets.flat_map(|scales| {
        (0..scales.len() as u64 + random_trial_count).map(move |trial| (scales, trial))
    });
    for (scales, trial) in trials {
        if best_score >= max_score {
            break;
        }
        let assignments = generate_trial(&inputs, scales, trial);
        let trial_score = if assignments.is_empty() { baseline } else { evaluate(&assignments) };
        if trial_score > best_score {
            (best_score, best) = (trial_score, assignments);
        }
    }
    (best_score > baseline).then(|| minimize_subset(best, |subset| evaluate(subset) >= best_score))
}

/// Returns each of `constants` and its two neighbors, and then `EXTRA_SCALES`.
fn list_extra_scales(constants: &[f64]) -> Vec<f64> {
    let neighbors = constants.iter().flat_map(|&constant| {
        let step = if constant.fract() == 0.0 { 1.0 } else { constant.abs().min(16.0) / 16.0 };
        [constant, constant + step, constant - step].map(|scale| (scale * 1e4).round() / 1e4)
    });
    let mut scales = Vec::new();
    for scale in neighbors.take(MAX_CONSTANT_SCALES).chain(EXTRA_SCALES) {
        if !SCALES.contains(&scale) && !scales.contains(&scale) {
            scales.push(scale);
        }
    }
    scales
}

/// The first trials give every input one of `scales`, and later ones choose at random.
fn generate_trial<'a>(inputs: &[Candidate<'a>], scales: &[f64], trial: u64) -> Vec<Assignment<'a>> {
    let assign = |(index, &(group, input, scalar_type)): (usize, &Candidate<'a>)| {
        let rng = Dice::new(0).fork(trial).fork(index as u64);
        // Indices past the end of `scales` leave the input unset.
        let random_scale = || scales.get((rng.roll() * 1.75 * scales.len() as f32) as usize);
        let scale = *scales.get(trial as usize).or_else(random_scale)?;
        let components = match input {
            UnsetInput::Parameter(parameter) => {
                generate_components(parameter.default.len(), scale, rng)
            }
            UnsetInput::Texture(_) => Vec::new(),
        };
        Some(Assignment::new(group, input, scalar_type, components))
    };
    inputs.iter().enumerate().filter_map(assign).collect()
}

fn generate_components(count: usize, scale: f64, rng: Dice) -> Vec<f64> {
    let generate = |index: usize| match count {
        // An identity matrix keeps geometry on screen.
        9 | 16 if scale == 1.0 => f64::from(index.is_multiple_of(count.isqrt() + 1)),
        _ if scale == 0.0 => {
            (30.0 + 50.0 * f64::from(rng.fork(index as u64).roll())).round() / 100.0
        }
        _ => scale,
    };
    (0..count).map(generate).collect()
}

/// Removes halves, then quarters and so on, as long as the remainder `is_sufficient`.
fn minimize_subset<T: Clone>(
    mut items: Vec<T>,
    mut is_sufficient: impl FnMut(&[T]) -> bool,
) -> Vec<T> {
    const MAX_EVALUATIONS: usize = 64;
    let (mut chunk_length, mut evaluation_count) = (items.len(), 0);
    while chunk_length > 1 {
        chunk_length = chunk_length.div_ceil(2);
        let mut start = 0;
        while start < items.len() && evaluation_count < MAX_EVALUATIONS {
            let end = items.len().min(start + chunk_length);
            let remainder = [&items[..start], &items[end..]].concat();
            evaluation_count += 1;
            if !remainder.is_empty() && is_sufficient(&remainder) {
                items = remainder;
            } else {
                start = end;
            }
        }
    }
    items
}

pub(super) fn apply_assignments(scene: &Scene, assignments: &[Assignment]) -> Result<Scene> {
    let mut variant = scene.clone();
    for in_group in assignments.chunk_by(|a, b| std::ptr::eq(a.group, b.group)) {
        in_group[0].group.edit_materials(&mut variant, |material| {
            in_group.iter().try_for_each(|Assignment { input, components, .. }| match *input {
                UnsetInput::Parameter(parameter) => {
                    material.set(&parameter.name, components.iter().copied()).map(drop)
                }
                UnsetInput::Texture(name) => {
                    let texture = create_probe_texture(&material.texture(material.slot(name)?))?;
                    material.set_texture(name, texture).map(drop)
                }
            })
        })?;
    }
    Ok(variant)
}

/// Returns noise in all four channels, sampled as `original` is.
pub(super) fn create_probe_texture(original: &TextureSource) -> Result<Texture> {
    static NOISE: LazyLock<Arc<RgbaImage>> = LazyLock::new(|| {
        Arc::new(RgbaImage::from_fn(8, 8, |x, y| {
            let rng = Dice::new(x).fork(y.into());
            [0, 1, 2, 3].map(|channel| (rng.fork(channel).roll() * 256.0) as u8).into()
        }))
    });
    Texture::new(Arc::clone(&NOISE), original.sampler())
}

/// Says which inputs were never set and how to set them, to follow "because".
pub(crate) fn describe_fix(scene: &Scene, assignments: &[Assignment]) -> String {
    const MAX_LISTED: usize = 8;
    let is_ambiguous = scene.materials().nth(1).is_some();
    let (mut names, mut options) = (Vec::new(), Vec::new());
    let (mut has_parameter, mut has_texture) = (false, false);
    for Assignment { group, input, components, scalar_type } in assignments.iter().take(MAX_LISTED)
    {
        let address = match is_ambiguous {
            true => format!("{}.{}", group.get_material().name, input.get_name()),
            false => input.get_name().to_owned(),
        };
        names.push(format!("`{address}`"));
        has_parameter |= !components.is_empty();
        has_texture |= components.is_empty();
        options.push(match input {
            UnsetInput::Parameter(_) if *scalar_type == Type::Bool && components.len() == 1 => {
                format!("--set {address}={}", components[0] != 0.0)
            }
            UnsetInput::Parameter(parameter) if components.len() <= 16 => {
                format!("--set {address}={}", parameter.format(components))
            }
            UnsetInput::Parameter(_) => format!("--set {address}=VALUES"),
            UnsetInput::Texture(_) => format!("--texture {address}=FILE"),
        });
    }
    let (scene_keys, test_keys) = match (has_parameter, has_texture) {
        (true, true) => ("`values` and `textures`", "`set` and `texture`"),
        (true, false) => ("`values`", "`set`"),
        (false, _) => ("`textures`", "`texture`"),
    };
    format!(
        "{} {} never set; try `{}`, or use {scene_keys} in a scene, or {test_keys} under `[test.NAME]` in pixelproof.toml",
        names.join(" and "),
        if names.len() == 1 { "was" } else { "were" },
        options.join(" "),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn minimize_keeps_exactly_the_required_items() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let item_count = rng.usize(1..100);
            let mut required: Vec<_> =
                (0..rng.usize(1..4)).map(|_| rng.usize(..item_count)).collect();
            required.sort_unstable();
            required.dedup();
            let is_sufficient =
                |subset: &[usize]| required.iter().all(|item| subset.contains(item));
            assert_eq!(minimize_subset((0..item_count).collect(), is_sufficient), required);
        }
    }
}
