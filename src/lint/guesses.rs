//! Lints an effect whose parameters a game sets, and nothing here does.
//!
//! They start at zero, which nobody means: every `1.0 / size` would be a finding. So they are guessed
//! in several ways, and only what is wrong with every guess is reported.

use std::collections::{HashMap, HashSet};

use super::{Finding, Linter};
use crate::material::{Kind, Parameter};
use crate::program::Type;
use crate::raster::Draw;
use crate::{Material, Result, Scene};

/// From a parameter's place among the others, from 0 to 1, its value. Any two parameters come in both
/// orders, both near each other and far apart.
const GUESSES: [fn(f64) -> f64; 4] = [
    |place| 0.2 + 0.6 * place,
    |place| 0.8 - 0.6 * place,
    |place| 0.02 + 0.95 * place * place * place,
    |place| 0.02 + 0.95 * (1.0 - place) * (1.0 - place) * (1.0 - place),
];

impl Linter {
    /// `is_stated` says whether a parameter's default is its author's own.
    pub(super) fn material(
        &self,
        mut material: Material,
        is_stated: impl Fn(&str) -> bool,
        is_thorough: bool,
    ) -> Result<Vec<Finding>> {
        self.overrides.apply(&mut material)?;
        let is_unknown = |parameter: &&Parameter| {
            matches!(parameter.kind, Kind::Numbers | Kind::Color)
                && parameter.default.iter().all(|&number| number == 0.0)
                && material.chosen_value(&parameter.name).is_none()
                && !is_stated(&parameter.name)
        };
        let list = Scene::of(material.clone())?.draw_list(0.0)?;
        let mut scalars = HashMap::new();
        for Draw { shader, .. } in &list.frame.draws {
            let uniforms = shader.vertex().uniforms().iter().chain(shader.fragment().uniforms());
            let read = uniforms.filter(|uniform| shader.reads_uniform(&uniform.name));
            scalars.extend(read.map(|uniform| (&uniform.name, uniform.scalar)));
        }
        let parameters = material.effect().parameters().iter().filter(is_unknown);
        let unknown: Vec<_> = parameters
            .filter_map(|parameter| Some((parameter, *scalars.get(&parameter.name)?)))
            .collect();

        let lint = |guess: fn(f64) -> f64, flag: bool| {
            let (mut guessed, mut options) = (material.clone(), Vec::new());
            for (index, &(parameter, scalar)) in unknown.iter().enumerate() {
                let length = parameter.default.len();
                let number = |component: usize| {
                    let offset = (component as f64 + 0.37) / length as f64;
                    let share = guess((index as f64 + offset) / unknown.len() as f64);
                    match scalar {
                        Type::Float => (share * 1e3).round() / 1e3,
                        Type::Int | Type::Uint => (2.0 + 4.0 * share).round(),
                        Type::Bool => flag.into(),
                    }
                };
                let value: Vec<_> = (0..length).map(number).collect();
                options.push(format!("--set {}={}", parameter.name, parameter.format(&value)));
                guessed.set(&parameter.name, value)?;
            }
            let mut findings = self.scene(self.overrides.scene_of(guessed)?, is_thorough)?;
            findings.iter_mut().for_each(|finding| finding.options.clone_from(&options));
            Result::<_>::Ok(findings)
        };
        // Either value of a `bool` is one that somebody means.
        let has_flags = unknown.iter().any(|&(_, scalar)| scalar == Type::Bool);
        let mut all = Vec::new();
        for flag in [true].into_iter().chain(has_flags.then_some(false)) {
            let mut findings = lint(GUESSES[0], flag)?;
            for &guess in &GUESSES[1..] {
                if findings.is_empty() || unknown.is_empty() {
                    break;
                }
                let again: HashSet<_> = lint(guess, flag)?.iter().map(Finding::identity).collect();
                findings.retain(|finding| again.contains(&finding.identity()));
            }
            all.extend(findings);
        }
        Ok(all)
    }
}
