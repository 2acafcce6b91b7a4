//! Reports the attributes and uniforms that a variant reads and that nothing supplies.

use super::variant::Variant;
use super::{Pass, engine, vertices};
use crate::cocos::{CocosDiagnostic, DiagnosticKind};
use crate::diagnostic::{SourceMap, closest};
use crate::material::Material;

impl Pass {
    pub(super) fn check_attributes(
        &self,
        sources: &SourceMap,
        variant: &Variant,
        material: &Material,
    ) -> Vec<CocosDiagnostic> {
        let (edition, mut diagnostics) = (self.edition, Vec::new());
        for name in variant.shader.vertex().inputs().iter().map(|input| input.name.as_str()) {
            let is_supplied = vertices::get_engine_names(edition).contains(&name)
                || name.starts_with("gl_")
                || material.chosen_value(name).is_some();
            if is_supplied || !variant.shader.vertex_needs(name) {
                continue;
            }
            let span = self.vertex.find_name(name);
            let meant = closest(name, vertices::get_all_engine_names());
            let meant = meant.map(|meant| vertices::convert_name(meant, edition));
            let hint = meant.map_or_default(|meant| format!("did you mean `{meant}`? "));
            let fix = format!("{hint}`--set {name}=VALUE` gives a value to a game's own attribute");
            let message =
                format!("nothing feeds the attribute `{name}` in {edition}, so it is constant");
            // `a_color2` and `a_texCoord2` are further channels, not typos.
            let is_typo = meant.is_some() && !name.ends_with(|last| matches!(last, '2'..='8'));
            let kind = if is_typo { DiagnosticKind::Misspelt } else { DiagnosticKind::Ignored };
            diagnostics.push(CocosDiagnostic {
                kind,
                ..CocosDiagnostic::new(sources, span, message, &fix)
            });
        }
        diagnostics
    }

    pub(super) fn check_uniforms(
        &self,
        sources: &SourceMap,
        variant: &Variant,
        material: &Material,
    ) -> Vec<CocosDiagnostic> {
        let (shader, edition, mut diagnostics) = (&variant.shader, self.edition, Vec::new());
        let bound = self.properties.get_uniform_names();
        for (program, code) in
            [(shader.vertex(), &self.vertex), (shader.fragment(), &self.fragment)]
        {
            for name in program.uniforms().iter().map(|uniform| uniform.name.as_str()) {
                let is_engine_value =
                    variant.engine_uniforms.iter().any(|(other, _)| *other == name);
                if is_engine_value || !shader.reads_uniform(name) || name.starts_with("gl_") {
                    continue;
                }
                let (message, fix) = if !bound.contains(name) {
                    let message =
                        format!("no property can set the uniform `{name}`, so it is zero");
                    (message, "declare it as a scalar, vector or matrix, or an array of one".into())
                } else if engine::is_unset(name, edition) && material.chosen_value(name).is_none() {
                    let message =
                        format!("{edition} never sets `{name}` on the web, so it is zero");
                    (message, format!("use a property instead, or pass `--set {name}=VALUE`"))
                } else {
                    continue;
                };
                diagnostics.push(CocosDiagnostic::new(
                    sources,
                    code.find_name(name),
                    message,
                    &fix,
                ));
            }
        }
        diagnostics
    }
}
