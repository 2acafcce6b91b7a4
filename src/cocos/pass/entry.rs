//! One property as an effect and a material give it, and the checks of its values against its uniform.

use super::Importer;
use crate::cocos::CocosDiagnostic;
use crate::cocos::asset::data::Node;
use crate::cocos::asset::images::BUILT_IN_NAMES;
use crate::cocos::asset::material::{numbers, reference};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a str,
    /// Its own keys, and then those that the pass gives all its properties.
    pub settings: [Option<&'a Node>; 2],
    /// The material's value, which may be null.
    pub material_value: Option<&'a Node>,
}

impl Entry<'_> {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.settings.iter().find_map(|node| (*node)?.get(key))
    }

    pub fn hint(&self, key: &str) -> Option<&Node> {
        let nodes = self.settings.iter().flatten();
        nodes.into_iter().find_map(|node| node.get("editor").or(node.get("inspector"))?.get(key))
    }

    /// Checks the values of a property of `size` numbers, in array elements of `width`.
    /// A material's value that is neither numeric nor null is an error.
    pub fn check_numbers(
        &self,
        from: &Importer,
        width: usize,
        size: usize,
    ) -> Result<Vec<CocosDiagnostic>, Diagnostic> {
        let (sources, name) = (&from.library.sources, self.name);
        let expected = format!("`{name}` takes {width} number(s)");
        let mut diagnostics = Vec::new();
        let mut warn = |span, message| {
            let fix = format!("give it {width} number(s), or remove it");
            diagnostics.push(CocosDiagnostic::new(sources, span, message, &fix));
        };
        for value in self.get("value").into_iter().chain(self.material_value) {
            if value.is_null() {
                warn(value.key_span, format!("`{name}` is null, so the effect's default is used"));
                continue;
            }
            let Some(count) = numbers(value).map(|numbers| numbers.len()) else {
                return Err(
                    sources.error(value.span, format!("{expected}, not {}", value.format_value()))
                );
            };
            let components = value.one_or_many().iter().flat_map(Node::entries);
            for (key, null) in components.filter(|(_, component)| component.is_null()) {
                warn(
                    null.key_span,
                    format!("the component `{key}` of `{name}` is null, and is ignored"),
                );
            }
            // The editor saves a color with its alpha even for a `vec3`.
            let is_rgb = size == 3 && value.text_of("__type__") == Some("cc.Color");
            if count > size && !is_rgb {
                warn(
                    value.span,
                    format!("{expected}, so {} of these {count} are ignored", count - size),
                );
            } else if count < size && (count == 0 || count % width != 0) {
                warn(
                    value.span,
                    format!("{expected} but has {count}; the rest keep their defaults"),
                );
            }
        }
        Ok(diagnostics)
    }

    /// Checks the values of a sampler property.
    pub fn check_texture(&self, from: &Importer) -> Vec<CocosDiagnostic> {
        let (sources, name) = (&from.library.sources, self.name);
        let is_built_in = |text: &str| BUILT_IN_NAMES.contains(&text.trim_end_matches("-texture"));
        let unknown = self.get("value").filter(|value| !value.text().is_some_and(is_built_in));
        let unknown = unknown.map(|value| {
            let message =
                format!("`{name}` names no built-in texture with {}", value.format_value());
            let fix = format!("write one of {}", BUILT_IN_NAMES.join(", "));
            CocosDiagnostic::new(sources, value.span, message, &fix)
        });
        let invalid = self.material_value.filter(|value| reference(value).is_none()).map(|value| {
            let message = format!(
                "`{name}` takes a texture, not {}, so the effect's default is used",
                value.format_value()
            );
            let fix = format!("assign a texture, or pass `--texture {name}=FILE`");
            CocosDiagnostic::new(sources, value.get_error_span(), message, &fix)
        });
        unknown.into_iter().chain(invalid).collect()
    }
}
