//! The values of a frame's fragment programs that can be shown, and how users name them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::formula::{Formulas, GAP};
use super::source::{Quotes, Source};
use crate::probe::Stage;
use crate::program::{Shader, Site, Type, Value, built_in};
use crate::raster::{Draw, DrawList};
use crate::{Error, Result};

/// A varying, a step or the colour of one fragment program.
#[derive(Clone, Debug)]
pub struct Topic {
    /// The variable's name.
    pub name: String,
    /// The material that it was asked for by, or else the first that draws with the program.
    pub material: String,
    /// The statement that assigns it; none for an input.
    pub source: Option<Source>,
    /// How it is computed from earlier values, with calls written out.
    pub formula: Option<String>,
    /// The type of each component.
    pub scalar: Type,
    /// Which of its components are shown: at first, up to four.
    pub components: Vec<usize>,
    pub(super) shader: Arc<Shader>,
    pub(super) site: Site,
    /// Whether it is the colour that the program ends with.
    pub(super) is_result: bool,
    /// Whether its picture leaves out other materials that draw with the program.
    pub(super) is_of_one_material: bool,
}

impl Topic {
    /// Those of every fragment program in the frame's own pass, in order. A statement that runs
    /// more than once, in a loop or a function, is one topic: its last run.
    pub fn all(list: &DrawList) -> Vec<Self> {
        Self::of_draws(list.frame.draws.iter())
    }

    fn of_draws<'a>(draws: impl Iterator<Item = &'a Draw>) -> Vec<Self> {
        let mut seen = HashSet::new();
        draws.filter(|draw| seen.insert(Arc::as_ptr(&draw.shader))).flat_map(Self::of).collect()
    }

    /// The topic at `address`, which is `[MATERIAL:]NAME[@LINE][.COMPONENTS]`. Of several that
    /// match, it is the last.
    pub fn find(list: &DrawList, address: &str) -> Result<Self> {
        let (owner, rest) = address.rsplit_once(':').unzip();
        let rest = rest.unwrap_or(address);
        let (rest, letters) = match rest.rsplit_once('.') {
            Some((rest, letters)) => (rest, Some(letters)),
            None => (rest, None),
        };
        let (name, line) =
            rest.split_once('@').map_or((rest, None), |(name, line)| (name, Some(line)));
        let narrow =
            |all: &mut Vec<Self>, owner: &str, kind, wanted: &str, key: fn(&Self) -> String| {
                let mut seen = HashSet::new();
                let known: Vec<_> =
                    all.iter().map(key).filter(|key| seen.insert(key.clone())).collect();
                all.retain(|topic| key(topic) == wanted);
                let unknown =
                    || Error::unknown(owner, kind, wanted, known.iter().map(String::as_str));
                if all.is_empty() { Err(unknown()) } else { Ok(()) }
            };
        let draws = || list.frame.draws.iter();
        if let Some(owner) = owner.filter(|&owner| draws().all(|draw| draw.material != owner)) {
            let known: BTreeSet<_> = draws().map(|draw| &draw.material[..]).collect();
            return Err(Error::unknown("the frame", "material", owner, known));
        }
        let mut all =
            Self::of_draws(draws().filter(|draw| owner.is_none_or(|it| it == draw.material)));
        narrow(&mut all, "the fragment shader", "step", name, |topic| topic.name.clone())?;
        if let Some(line) = line {
            let line_of = |topic: &Self| topic.source.as_ref().map_or(0, |at| at.line).to_string();
            narrow(&mut all, &format!("`{name}`"), "assignment on line", line, line_of)?;
        }
        let topic = Self { is_of_one_material: owner.is_some(), ..all.swap_remove(all.len() - 1) };
        letters.map_or(Ok(topic.clone()), |letters| topic.swizzled(letters))
    }

    fn swizzled(self, letters: &str) -> Result<Self> {
        let width = self.components.len();
        let index = |letter| Some("xyzwrgbastpq".find(letter)? % 4).filter(|&index| index < width);
        match letters.chars().map(index).collect::<Option<Vec<_>>>() {
            Some(components) if (1..=4).contains(&components.len()) => {
                Ok(Self { name: format!("{}.{letters}", self.name), components, ..self })
            }
            _ => Err(Error::Invalid(format!(
                "`{}` has no `.{letters}`; its components are {}",
                self.name,
                &"xyzw"[..width]
            ))),
        }
    }

    /// Whether it is one of the program's inputs.
    pub fn is_input(&self) -> bool {
        matches!(self.site, Site::Input(_))
    }

    /// Its author's comment, or what such an input is.
    pub fn note(&self) -> &str {
        match (&self.source, &self.name[..]) {
            (Some(source), _) => &source.note,
            (_, "v_uv") => {
                "Where this pixel is on the mesh's picture: (0, 0) at the top left, and (1, 1) at \
                 the bottom right. The shader runs once for each pixel, and starts from this."
            }
            (_, "v_color") => "The vertices' colours, blended across each triangle.",
            (_, "v_position") => "Where this point of the surface is in the world.",
            (_, "v_normal") => "The direction in which the surface faces here.",
            (_, built_in::FRAG_COORD) => "The pixel's centre, counted from the bottom left.",
            _ if self.is_input() => "A value from the vertices, blended across each triangle.",
            _ => "",
        }
    }

    fn of(draw: &Draw) -> Vec<Self> {
        let (shader, program) = (&draw.shader, draw.shader.fragment());
        let (mut quotes, mut formulas) =
            (Quotes::new(shader, Stage::Fragment), Formulas::in_names(program));
        let topic = |name: &str, site, values: &[Value], source, formula: Option<String>| Self {
            name: name.to_owned(),
            material: draw.material.clone(),
            source,
            formula: formula.filter(|formula| !formula.contains(GAP)),
            scalar: program.type_of(values[0]),
            components: (0..values.len().min(if name == built_in::FRAG_COORD { 2 } else { 4 }))
                .collect(),
            shader: Arc::clone(shader),
            site,
            is_result: false,
            is_of_one_material: false,
        };

        let mut topics = Vec::new();
        for (index, input) in program.inputs().iter().enumerate() {
            if shader.fragment_tape.inputs.iter().any(|read| read.variable == index) {
                topics.push(topic(&input.name, Site::Input(index), &input.values, None, None));
            }
        }
        let steps = || (0..).zip(program.steps());
        let last_runs: HashMap<_, _> =
            steps().map(|(index, step)| ((&step.name, step.span), index)).collect();
        let mut last_values = &[][..];
        for (index, step) in steps() {
            let is_last = step.span.is_none() || last_runs[&(&step.name, step.span)] == index;
            if is_last && !quotes.is_generated(step.span) {
                let (source, formula) =
                    (quotes.get(&step.name, step.span), formulas.write(&step.values));
                topics.push(topic(&step.name, Site::Step(index), &step.values, source, formula));
                last_values = &step.values;
            }
            formulas.name(&step.name, &step.values);
        }
        for (index, output) in program.outputs().iter().enumerate() {
            if output.name == built_in::FRAG_COLOR && output.values != last_values {
                let (name, formula) = (quotes.color, formulas.write(&output.values));
                topics.push(topic(
                    name,
                    Site::Output(index),
                    &output.values,
                    quotes.get(name, None),
                    formula,
                ));
            }
        }
        if let Some(last) = topics.last_mut() {
            last.is_result = true;
        }
        topics
    }
}
