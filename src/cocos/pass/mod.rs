//! One pass of a technique: two programs, their switches and properties, and the render state.

mod engine;
mod entry;
mod import;
mod inputs;
mod order;
mod properties;
mod state;
mod variant;
mod vertices;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub use self::import::Importer;
use self::properties::Properties;
use self::state::PassState;
pub use self::state::{check_enum, parse_blend_color, parse_priority, strip_face};
use self::variant::Variant;
use super::code::{Code, Defines, Target};
use super::{CocosDiagnostic, Edition};
use crate::Result;
use crate::diagnostic::{Diagnostic, SourceMap};
use crate::glsl::{Stage, webgl};
use crate::material::{Instance, Kind, Material, Parameter, Slot};
use crate::raster::Draw;

pub struct Pass {
    edition: Edition,
    vertex: Arc<Code>,
    fragment: Arc<Code>,
    state: PassState,
    switches: Vec<Parameter>,
    /// Macros that the pass fixes for itself.
    embedded: Defines,
    /// The switch that turns the whole pass on.
    condition: Option<String>,
    properties: Properties,
    /// What importing it dropped.
    diagnostics: Vec<CocosDiagnostic>,
    variants: Mutex<HashMap<Defines, Arc<Variant>>>,
}

impl Pass {
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.switches.iter().chain(self.properties.parameters())
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.properties.slots()
    }

    pub fn is_on(&self, material: &Material) -> bool {
        self.condition.as_ref().is_none_or(|name| self.defines(material)[name] != "0")
    }

    fn defines(&self, material: &Material) -> Defines {
        let define = |own: &Parameter| {
            // What is chosen is an index into the effect's list of values, which may be another pass's.
            let chosen = material.chosen_value(&own.name);
            let chosen =
                chosen.and_then(|value| Some((material.parameter(&own.name).ok()?, value)));
            let (switch, value) = chosen.unwrap_or((own, &own.default));
            let text = match switch.kind {
                Kind::Switch => value[0].to_string(),
                _ => switch.format(value),
            };
            (own.name.clone(), text)
        };
        self.switches.iter().map(define).chain(self.embedded.clone()).collect()
    }

    /// The shader for `material`'s switches, which is compiled once.
    pub fn variant(&self, sources: &SourceMap, material: &Material) -> Result<Arc<Variant>> {
        let defines = self.defines(material);
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(variant) = variants.get(&defines) {
            return Ok(Arc::clone(variant));
        }
        let variant = Arc::new(Variant::compile(sources, self, &defines)?);
        Ok(Arc::clone(variants.entry(defines).or_insert(variant)))
    }

    /// What WebGL 1 would refuse with `material`'s switches, each with its fix.
    pub fn refusals_on_webgl_1(
        &self,
        sources: &SourceMap,
        material: &Material,
    ) -> Vec<(Diagnostic, &'static str)> {
        let refusals = |(code, stage): (&Arc<Code>, _)| {
            let source = code.translate(sources, &self.defines(material), Target::Es100);
            source.and_then(|source| webgl::refusals(sources, &source, stage)).unwrap_or_else(|error| {
                let fix = "Creator also builds each effect as GLSL ES 1.00, for WebGL 1; keep to that, or test `__VERSION__`";
                vec![(code.expansions.explain(sources, error), fix)]
            })
        };
        [(&self.vertex, Stage::Vertex), (&self.fragment, Stage::Fragment)]
            .into_iter()
            .flat_map(refusals)
            .collect()
    }

    /// What importing it dropped, and the inputs that nothing supplies with `material`'s values.
    pub fn get_diagnostics(
        &self,
        sources: &SourceMap,
        material: &Material,
    ) -> Vec<CocosDiagnostic> {
        let mut diagnostics =
            [&self.diagnostics[..], &self.vertex.diagnostics, &self.fragment.diagnostics].concat();
        // A variant that does not compile is an error when it is drawn.
        if let Ok(variant) = self.variant(sources, material) {
            diagnostics.extend(self.check_attributes(sources, &variant, material));
            diagnostics.extend(self.check_uniforms(sources, &variant, material));
        }
        diagnostics
    }

    pub fn build_draws(&self, sources: &SourceMap, instance: &Instance) -> Result<Vec<Draw>> {
        let Instance { material, mesh, view, .. } = *instance;
        let variant = self.variant(sources, material)?;
        let (baked, world) = variant.space.split(instance);
        let constants = self.properties.attributes(material);
        let inputs = variant.shader.vertex().inputs();
        let mesh = vertices::adapt(
            mesh,
            inputs,
            baked,
            &constants,
            self.edition,
            self.state.is_clockwise,
        )?;

        let mut draw = Draw::new(&material.name, Arc::clone(&variant.shader), Arc::new(mesh));
        self.properties.bind(material, &mut draw)?;
        for &(name, value) in &variant.engine_uniforms {
            draw.uniforms.set(name, value(&engine::Frame { view, world, edition: self.edition }));
        }
        let states = self.state.split_by_face().into_iter();
        Ok(states.map(|state| Draw { state, ..draw.clone() }).collect())
    }
}
