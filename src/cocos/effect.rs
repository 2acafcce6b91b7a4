//! Shows the passes of an effect's techniques as one [`Effect`].
//!
//! A parameter or slot that is set reaches every pass that has its name, as `setProperty` does in
//! the engine. Until then each pass keeps its own value.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::asset::data::Node;
use super::asset::material::MaterialFile;
use super::pass::{Importer, Pass};
use super::{CocosDiagnostic, Edition, limits};
use crate::diagnostic::{Diagnostic, SourceMap};
use crate::material::{Effect, Instance, Kind, Material, Parameter, Slot, Stage};
use crate::raster::Draw;
use crate::{Error, Result};

/// The parameter that chooses among several techniques.
const TECHNIQUE: &str = "technique";

/// A switch, or the technique, with its value.
pub type Define = (String, String);

pub struct CocosEffect {
    name: String,
    summary: String,
    /// Those that hold for every technique.
    pub diagnostics: Vec<CocosDiagnostic>,
    sources: SourceMap,
    /// One that cannot be imported is an error only if it is drawn.
    techniques: Vec<Result<Vec<Pass>, Diagnostic>>,
    default_technique: usize,
    parameters: Vec<Parameter>,
    slots: Vec<Slot>,
    needs: OnceLock<Needs>,
}

/// What the effect asks of a scene, with the switches that it was opened with.
#[derive(Default)]
struct Needs {
    normals: bool,
    local_positions: bool,
}

impl CocosEffect {
    pub fn import(
        name: &str,
        yaml: &Node,
        importer: &mut Importer,
        material: Option<&MaterialFile>,
    ) -> Result<Self> {
        let nodes = technique_nodes(&importer.library.sources, yaml)?;
        let default_technique = match material.and_then(MaterialFile::technique) {
            Some(index) => index
                .text()
                .and_then(|text| text.parse().ok())
                .filter(|&index| index < nodes.len())
                .ok_or_else(|| {
                    let message = format!("the effect has {} technique(s)", nodes.len());
                    importer.library.sources.error(index.span, message)
                })?,
            None => 0,
        };
        let mut techniques = Vec::new();
        for node in nodes {
            techniques.push(match importer.passes(node, material) {
                Ok(passes) => Ok(passes),
                Err(Error::Source(error)) => Err(error),
                Err(other) => return Err(other),
            });
        }

        let in_order = std::iter::once(&techniques[default_technique]).chain(&techniques);
        let passes = in_order.flatten().flatten();
        let choice = (nodes.len() > 1).then(|| technique_choice(nodes, default_technique));
        let parameters = choice.iter().chain(passes.clone().flat_map(Pass::parameters)).cloned();
        Ok(Self {
            name: name.to_owned(),
            summary: format!("a Cocos {} effect", importer.edition),
            diagnostics: Vec::new(),
            parameters: first_of_each(parameters, |parameter| &parameter.name),
            slots: first_of_each(passes.flat_map(Pass::slots), |slot| &slot.name),
            sources: importer.library.sources.clone(),
            techniques,
            default_technique,
            needs: OnceLock::new(),
        })
    }

    /// A material of this effect with `defines`. The edition among them was applied on import.
    pub fn create_material(self: &Arc<Self>, defines: &[Define]) -> Result<Material> {
        let mut material = Material::from(Arc::clone(self) as Arc<dyn Effect>);
        for (name, text) in defines.iter().filter(|(name, _)| name != Edition::DEFINE) {
            material.set_text(name, text)?;
        }
        Ok(material)
    }

    /// The diagnostics on the passes that `material` draws.
    pub fn get_pass_diagnostics(&self, material: &Material) -> Vec<CocosDiagnostic> {
        let passes = self.passes(material).into_iter().flatten();
        passes.flat_map(|pass| pass.get_diagnostics(&self.sources, material)).collect()
    }

    /// The index of the technique that is drawn unless another is chosen.
    pub fn get_default_technique(&self) -> usize {
        self.default_technique
    }

    /// Compiles the effect as `material` sets it up, to see what it needs of a scene.
    pub fn find_needs(&self, material: &Material) -> Result<()> {
        let mut needs = Needs::default();
        for pass in self.passes(material)? {
            let variant = pass.variant(&self.sources, material)?;
            needs.normals |= variant.needs_normals();
            needs.local_positions |= variant.is_local();
        }
        self.needs.get_or_init(|| needs);
        Ok(())
    }

    /// The switches of the technique that `material` has chosen, or of all if it has chosen none.
    /// Each but the one in force comes with the define that chooses it.
    pub fn switches_by_technique(
        &self,
        material: &Material,
    ) -> Vec<(Option<Define>, Vec<Parameter>)> {
        let (current, is_open) =
            (self.technique(material), material.chosen_value(TECHNIQUE).is_none());
        let describe = |index: usize| {
            let define = (index != current)
                .then(|| (TECHNIQUE.to_owned(), self.parameters[0].format(&[index as f64])));
            let parameters = self.techniques[index].iter().flatten().flat_map(Pass::parameters);
            let names: HashSet<_> = parameters.map(|parameter| &parameter.name).collect();
            let switches = self
                .parameters
                .iter()
                .filter(|one| one.kind.is_compile_time() && names.contains(&one.name));
            (define, switches.cloned().collect())
        };
        (0..self.techniques.len())
            .filter(|&index| is_open || index == current)
            .map(describe)
            .collect()
    }

    /// What WebGL 1 would refuse in the passes that `material` draws, each with its fix.
    pub fn refusals_on_webgl_1(
        &self,
        material: &Material,
    ) -> Result<Vec<(Diagnostic, &'static str)>> {
        Ok(self
            .passes(material)?
            .flat_map(|pass| pass.refusals_on_webgl_1(&self.sources, material))
            .collect())
    }

    fn technique(&self, material: &Material) -> usize {
        match material.chosen_value(TECHNIQUE) {
            Some(&[index]) if self.techniques.len() > 1 => index as usize,
            _ => self.default_technique,
        }
    }

    fn passes(&self, material: &Material) -> Result<impl Iterator<Item = &Pass>> {
        let passes =
            self.techniques[self.technique(material)].as_ref().map_err(Diagnostic::clone)?;
        Ok(passes.iter().filter(|pass| pass.is_on(material)))
    }
}

fn technique_nodes<'a>(sources: &SourceMap, yaml: &'a Node) -> Result<&'a [Node], Diagnostic> {
    let nodes = yaml.get("techniques").map_or(&[][..], Node::items);
    let passes = |node: &Node| node.get("passes").map_or(1, |passes| passes.items().len().max(1));
    let message = match nodes.iter().map(passes).sum() {
        0 => "expected a list of `techniques`".to_owned(),
        1..=limits::PASSES => return Ok(nodes),
        _ => format!("an effect may have {} passes", limits::PASSES),
    };
    Err(sources.error(yaml.span, message))
}

fn technique_choice(nodes: &[Node], default: usize) -> Parameter {
    let names: Option<Vec<_>> =
        nodes.iter().map(|node| Some(node.text_of("name")?.to_owned())).collect();
    let names = names
        .filter(|names| names.iter().collect::<HashSet<_>>().len() == names.len())
        .unwrap_or_else(|| (0..nodes.len()).map(|index| index.to_string()).collect());
    Parameter::new(TECHNIQUE, Kind::Choice(names), [default as f64])
}

fn first_of_each<T>(items: impl Iterator<Item = T>, name: fn(&T) -> &String) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(name(item).clone())).collect()
}

impl Effect for CocosEffect {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        &self.summary
    }

    fn collect_warnings(&self, material: &Material) -> Vec<Diagnostic> {
        let (pass_diagnostics, mut seen) = (self.get_pass_diagnostics(material), HashSet::new());
        let warnings =
            self.diagnostics.iter().chain(&pass_diagnostics).map(CocosDiagnostic::to_warning);
        // Passes that share a program or a YAML anchor have the same diagnostics.
        warnings
            .filter(|warning| seen.insert((warning.span(), warning.message().to_owned())))
            .collect()
    }

    fn stage(&self) -> Stage {
        if self.needs.get().is_some_and(|needs| needs.normals) {
            Stage::Sphere
        } else {
            Stage::Sprite
        }
    }

    fn moves_its_node(&self) -> bool {
        self.needs.get().is_some_and(|needs| needs.local_positions)
    }

    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn slots(&self) -> &[Slot] {
        &self.slots
    }

    fn draws(&self, instance: &Instance) -> Result<Vec<Draw>> {
        let draws =
            self.passes(instance.material)?.map(|pass| pass.build_draws(&self.sources, instance));
        Ok(draws.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
