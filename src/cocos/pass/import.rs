//! Builds the passes of a technique from their YAML and a material's changes.

use std::collections::HashMap;
use std::sync::Arc;

use super::properties::Properties;
use super::{Pass, engine, order, state};
use crate::Result;
use crate::cocos::asset::data::Node;
use crate::cocos::asset::material::{Changes, MaterialFile};
use crate::cocos::asset::project::Project;
use crate::cocos::code::{Code, Defines, Library, set_default};
use crate::cocos::{CocosDiagnostic, Edition};
use crate::diagnostic::SourceMap;
use crate::glsl::Stage;
use crate::material::{Kind, Parameter};

/// The phases that every 3D effect has, and whose passes are skipped without a warning.
const LIGHTING_PHASES: [&str; 2] = ["shadow-caster", "forward-add"];

/// What the passes of one effect are imported with.
pub struct Importer {
    pub library: Library,
    pub edition: Edition,
    /// Where the material's textures are looked for.
    pub project: Project,
    /// Each imported stage, by the offset of the program's name in the effect and the pass's key.
    pub codes: HashMap<(usize, &'static str), Arc<Code>>,
}

/// What a material changes in a pass: first through `propertyIndex`, and then at its own index.
#[derive(Clone, Copy)]
pub(super) struct Overrides<'a>([Changes<'a>; 2]);

impl<'a> Overrides<'a> {
    /// The value of the property `name`, which may be null.
    pub fn get_property(self, name: &str) -> Option<&'a Node> {
        self.0.iter().find_map(|changes| changes.properties?.get_nullable(name))
    }

    fn get_define(self, name: &str) -> Option<&'a Node> {
        self.0.iter().find_map(|changes| changes.defines?.get_nullable(name))
    }
}

impl Importer {
    /// The passes of `technique` that draw the object itself, and not its shadow or extra lights.
    pub fn passes(
        &mut self,
        technique: &Node,
        material: Option<&MaterialFile>,
    ) -> Result<Vec<Pass>> {
        let (nodes, mut passes) = (technique.get_list("passes"), Vec::new());
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| order::is_drawn(node)) {
            let property_pass_index =
                node.number_of("propertyIndex").map_or(index, |index| index as usize);
            let properties = node
                .get("properties")
                .or(nodes.get(property_pass_index).and_then(|pass| pass.get("properties")));
            let overrides = material.map(|file| {
                Overrides([property_pass_index, index].map(|index| file.changes(index)))
            });
            passes.push((node, self.pass(node, properties, overrides)?));
        }
        if passes.is_empty() {
            let error = self.library.sources.error(technique.span, "this technique draws nothing");
            return Err(error.note("it needs `passes`, one of them in the default `phase`").into());
        }
        let skipped = nodes.iter().filter(|node| !order::is_drawn(node));
        for phase in skipped.filter_map(|node| node.get("phase")) {
            if !phase.text().is_some_and(|name| LIGHTING_PHASES.contains(&name)) {
                let message = format!("a pass in the phase {} is not drawn", phase.format_value());
                let fix = "remove `phase` to draw it";
                passes[0].1.diagnostics.push(CocosDiagnostic::new(
                    &self.library.sources,
                    phase.span,
                    message,
                    fix,
                ));
            }
        }
        let is_sprite = passes.iter().any(|(_, pass)| pass.properties.has_sprite());
        if is_sprite && self.edition == Edition::Three {
            apply_sprite_state(&self.library.sources, &mut passes);
        }
        order::sort_passes(&mut passes, is_sprite);
        Ok(passes.into_iter().map(|(_, pass)| pass).collect())
    }

    fn pass(
        &mut self,
        node: &Node,
        properties: Option<&Node>,
        overrides: Option<Overrides>,
    ) -> Result<Pass> {
        let fragment = self.code(node, "frag", Stage::Fragment)?;
        let vertex = self.code(node, "vert", Stage::Vertex)?;
        let shape = node.get("primitive").filter(|shape| shape.text() != Some("triangle_list"));
        if let Some(shape) = shape {
            let error = self.library.sources.error(shape.span, "only `triangle_list` is drawn");
            return Err(error.into());
        }
        let condition = node.text_of("switch");
        let mut switches =
            Vec::from_iter(condition.map(|name| Parameter::new(name, Kind::Switch, [0])));
        for switch in vertex.switches.iter().chain(&fragment.switches) {
            match switches.iter_mut().find(|known| known.name == switch.name) {
                Some(known) if known.kind == Kind::Switch => *known = switch.clone(),
                Some(_) => {}
                None => switches.push(switch.clone()),
            }
        }
        let (sources, mut diagnostics) = (&self.library.sources, Vec::new());
        let stages = [&*vertex, &*fragment];
        let properties = Properties::import(self, stages, properties, overrides, &mut diagnostics)?;
        let mut embedded = Defines::new();
        for (name, value) in node.get("embeddedMacros").into_iter().flat_map(Node::entries) {
            let text = read_macro(sources, name, value, &mut diagnostics)?;
            embedded.extend(text.map(|text| (name.to_owned(), text)));
        }
        for switch in &mut switches {
            let name = switch.name.clone();
            let given = overrides.and_then(|overrides| overrides.get_define(&name));
            let given = given.map(|value| read_macro(sources, &name, value, &mut diagnostics));
            let given = given.transpose()?.flatten();
            let text = engine::get_switch_value(&name, self.edition, properties.has_sprite())
                .or(given.as_deref())
                .or((overrides.is_none() && name == "USE_TEXTURE").then_some("1"));
            text.into_iter().for_each(|text| set_default(switch, text));
        }
        let states = overrides.and_then(|Overrides([_, pass_changes])| pass_changes.states);
        Ok(Pass {
            edition: self.edition,
            state: state::read(node, states, self.edition),
            embedded,
            condition: condition.map(str::to_owned),
            properties,
            switches,
            vertex,
            fragment,
            diagnostics,
            variants: Default::default(),
        })
    }

    pub fn code(&mut self, pass: &Node, key: &'static str, stage: Stage) -> Result<Arc<Code>> {
        if let Some(code) = self.get_cached_code(pass, key) {
            return Ok(code);
        }
        let Some(named) = pass.get(key).and_then(|node| Some((node.text()?, node.span))) else {
            let error = self.library.sources.error(pass.span, format!("this pass has no `{key}`"));
            return Err(error
                .help(format!("add `{key}: program` or `{key}: program:entry`"))
                .into());
        };
        let code = Arc::new(Code::import(&mut self.library, named, stage, self.edition)?);
        self.codes.insert((named.1.range().start, key), Arc::clone(&code));
        Ok(code)
    }

    /// The stage that `pass` names under `key`, if it has been imported.
    pub fn get_cached_code(&self, pass: &Node, key: &'static str) -> Option<Arc<Code>> {
        self.codes.get(&(pass.get(key)?.span.range().start, key)).cloned()
    }
}

/// 3.x draws every pass of a sprite with the depth state of the first, and keeps the stencil
/// buffer for masks.
fn apply_sprite_state(sources: &SourceMap, passes: &mut [(&Node, Pass)]) {
    let depth = passes[0].1.state.front.depth;
    for (node, Pass { state, diagnostics, .. }) in passes {
        let span = node.get("depthStencilState").map_or(node.span, |state| state.key_span);
        if state.front.stencil.is_some() {
            let message = "a Sprite in Creator 3.x ignores the stencil state of a pass".to_owned();
            diagnostics.push(CocosDiagnostic::new(
                sources,
                span,
                message,
                "use a Mask component instead",
            ));
        }
        if state.front.depth != depth {
            let message =
                "a Sprite in Creator 3.x uses the depth state of its first pass".to_owned();
            diagnostics.push(CocosDiagnostic::new(
                sources,
                span,
                message,
                "give all its passes one depth state",
            ));
        }
        (state.front.depth, state.front.stencil, state.back_stencil) = (depth, None, None);
    }
}

/// The `value` of the macro `name` as it stands in a `#define`, or none if it is null.
fn read_macro(
    sources: &SourceMap,
    name: &str,
    value: &Node,
    diagnostics: &mut Vec<CocosDiagnostic>,
) -> Result<Option<String>> {
    if value.is_null() {
        let message = format!("the switch `{name}` is null, so it keeps its default");
        diagnostics.push(CocosDiagnostic::new(
            sources,
            value.key_span,
            message,
            "give it a value, or remove it",
        ));
        return Ok(None);
    }
    let is_word = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
    let word = || value.text().filter(is_word).map(str::to_owned);
    let text = value.number().map(|number| number.to_string()).or_else(word).ok_or_else(|| {
        let message = format!(
            "the switch `{name}` takes a boolean, a number or a word, not {}",
            value.format_value()
        );
        sources.error(value.span, message)
    })?;
    Ok(Some(text))
}
