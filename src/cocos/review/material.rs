//! Finds the values in a `.mtl` that its effect has no name for. The engine drops them.

use std::collections::BTreeSet;

use super::{DiagnosticKind, DiagnosticSink, ReviewedPass};
use crate::cocos::asset::data::Node;
use crate::cocos::asset::material::MaterialFile;

/// Switches of the engine's chunks that the built-in chunks do not need.
const ENGINE_SWITCHES: [&str; 3] = ["USE_INSTANCING", "USE_BATCHING", "HAS_SECOND_UV"];

impl DiagnosticSink {
    /// A material keeps its values when its technique is changed, so any pass may know a name.
    /// Its own technique has `pass_count` passes.
    pub(super) fn material(
        &mut self,
        file: &MaterialFile,
        passes: &[ReviewedPass],
        pass_count: usize,
    ) {
        let listed = passes.iter().filter_map(|(pass, _)| pass.get("properties"));
        let listed = listed.flat_map(Node::entries).map(|(name, _)| name);
        let codes = passes.iter().flat_map(|(_, stages)| stages).flatten();
        let uniforms = codes.clone().flat_map(|code| &code.uniform_names).map(String::as_str);
        let known: BTreeSet<_> = listed.chain(uniforms).collect();
        let switches: BTreeSet<_> = (codes.flat_map(|code| &code.switches))
            .map(|switch| switch.name.as_str())
            .chain(passes.iter().filter_map(|(pass, _)| pass.text_of("switch")))
            .chain(ENGINE_SWITCHES)
            .collect();

        for (key, container) in file.get_containers() {
            self.require_map(key, container);
        }
        for changes in (0..pass_count).map(|index| file.changes(index)) {
            changes.states.into_iter().for_each(|states| self.spelling(states));
            let properties = changes.properties.into_iter().flat_map(Node::entries);
            for (name, value) in properties.filter(|(name, _)| !known.contains(name)) {
                let fix = self.suggestion(name, known.iter().copied());
                let fix = fix.as_deref().unwrap_or("remove it, or add the property to the effect");
                let message = format!("the effect has no property `{name}`");
                self.add(DiagnosticKind::Misspelt, value.key_span, message, fix);
            }
            for (name, value) in changes.defines.into_iter().flat_map(Node::entries) {
                let is_off = value.number() == Some(0.0);
                if !is_off && !switches.contains(name) && !name.starts_with("CC_") {
                    let fix = self.suggestion(name, switches.iter().copied());
                    let message = format!("the effect has no switch `{name}`");
                    let fix = fix.as_deref().unwrap_or("remove it");
                    self.add(DiagnosticKind::Ignored, value.key_span, message, fix);
                }
            }
        }
        for (index, span) in file.find_unused_passes(pass_count) {
            let message = format!(
                "the values for pass {index} are ignored: the technique has {pass_count} pass(es)"
            );
            self.add(DiagnosticKind::Ignored, span, message, "remove them");
        }
    }
}
