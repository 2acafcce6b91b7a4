//! Works out the step at which the paint reaches each texel.
//!
//! Steps count from time 0. The latest possible is 40,000 or so (256 layers, then 16,384 rows at one
//! a step), so two bytes hold one.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Analysis, Run};
use crate::math::dice::Dice;
use crate::texture::{Filter, Sampler, Texture};
use crate::{Error, Material, Result};

pub(super) const STEPS_PER_SECOND: f64 = 60.0;
const LONGEST_DELAY: f64 = 2.0;
const SECONDS_BETWEEN_LAYERS: f64 = 1.5;
/// A layer starts all its runs within this many seconds.
const LONGEST_LAYER: f64 = 3.0;
/// Columns that are worked out together: a cache line of texels.
const GROUP: usize = 16;

/// The parameters that a schedule depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pace {
    seed: f64,
    delay: f64,
    base_speed: f64,
    fade_speed: f64,
}

impl Pace {
    pub fn of(material: &Material) -> Result<Self> {
        let at_least = |name: &str, least: f64| match material.value(name)?[0] {
            value if value >= least => Ok(value),
            value => Err(Error::Invalid(format!(
                "`{name}` of `{}` is {value}; it must be at least {least}",
                material.name
            ))),
        };
        Ok(Self {
            seed: at_least("seed", 0.0)?,
            delay: at_least("delay", 0.0)?.min(LONGEST_DELAY),
            base_speed: at_least("base_speed", 0.0)?,
            fade_speed: at_least("fade_speed", 1.0)?,
        })
    }

    /// For each depth in a run, how many steps the paint takes to cover that texel.
    fn steps_to_depths(self, depths: usize) -> Vec<u16> {
        let (mut steps, mut covered) = (Vec::with_capacity(depths), 0.0);
        for step in 1..=depths as u16 {
            covered += self.fade_speed.min(step.into());
            steps.resize(depths.min(covered as usize), step);
        }
        steps
    }
}

/// The runs of one colour.
#[derive(Clone, Copy, Default)]
struct Layer {
    runs: u32,
    /// The sum of their heights.
    texels: u32,
    start: f64,
    /// Texels a second.
    speed: f64,
    is_reversed: bool,
}

impl Layer {
    /// The step after which `run` grows, when the runs to its left have `before` texels.
    fn start_of(&self, run: Run, before: u32) -> u16 {
        let ahead = if self.is_reversed { self.texels - before - run.height } else { before };
        let steps =
            self.start * STEPS_PER_SECOND + f64::from(ahead) * STEPS_PER_SECOND / self.speed;
        // A start that is on a step must not be put off to the next by a rounding error.
        (steps - 1e-6).ceil() as u16
    }
}

/// A layer for each colour, and for each group of columns the texels of each colour to its left.
fn layers(analysis: &Analysis, pace: Pace) -> (Vec<Layer>, Vec<Vec<u32>>) {
    let (mut layers, mut before) = (vec![Layer::default(); analysis.colors], Vec::new());
    for column in 0..analysis.size.width() {
        if (column as usize).is_multiple_of(GROUP) {
            before.push(layers.iter().map(|layer| layer.texels).collect());
        }
        for run in analysis.runs_in(column) {
            layers[run.color].runs += 1;
            layers[run.color].texels += run.height;
        }
    }
    // The sort is stable, so ties keep the palette's order; empty layers come last, and hold up none.
    let mut order: Vec<_> = layers.iter_mut().collect();
    order.sort_by_key(|layer| Reverse(layer.runs));
    for (place, layer) in order.into_iter().enumerate() {
        layer.start = pace.delay + 1.0 + SECONDS_BETWEEN_LAYERS * place as f64;
        layer.speed = pace.base_speed.max(f64::from(layer.texels) / LONGEST_LAYER);
        layer.is_reversed = Dice::new(pace.seed as u32).fork(place as u64).roll() < 0.5;
    }
    (layers, before)
}

/// A texture of the picture's size, with each texel's step in red (low byte) and green (high byte).
pub(super) fn texture(analysis: &Analysis, pace: Pace) -> Result<Texture> {
    let (width, height) = (analysis.size.width(), analysis.size.height() as usize);
    let (layers, before) = layers(analysis, pace);
    let growth = pace.steps_to_depths(height);

    // Row by row within each group. A clear texel is left at 0, which is never a real step.
    let group_steps = |(group, mut before): (usize, Vec<u32>)| {
        let mut steps = vec![[0; GROUP]; height];
        for (lane, column) in ((group * GROUP) as u32..width).take(GROUP).enumerate() {
            for run in analysis.runs_in(column) {
                let start = layers[run.color].start_of(run, before[run.color]);
                before[run.color] += run.height;
                let rows = &mut steps[run.top as usize..][..run.height as usize];
                rows.iter_mut().zip(&growth).for_each(|(row, taken)| row[lane] = start + taken);
            }
        }
        steps
    };
    let groups: Vec<_> = before.into_par_iter().enumerate().map(group_steps).collect();

    // Filtering spreads the picture's outline into clear texels, so they too show at the very end.
    let last = groups.iter().flat_map(|steps| steps.as_flattened()).fold(0, |a, &b| b.max(a));
    let mut picture = analysis.size.blank();
    let rows = picture.as_chunks_mut::<4>().0.par_chunks_mut(width as usize);
    rows.enumerate().for_each(|(row, texels)| {
        for (texels, steps) in texels.chunks_mut(GROUP).zip(&groups) {
            for (texel, step) in texels.iter_mut().zip(steps[row]) {
                *texel = u32::from(if step == 0 { last } else { step }).to_le_bytes();
            }
        }
    });
    Texture::new(picture, Sampler::default().filtered(Filter::Nearest))
}
