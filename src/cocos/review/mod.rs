//! Finds the mistakes in an effect that drawing it passes over, as the engine mostly does.

mod material;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::asset::data::Node;
use super::code::Code;
use super::effect::{CocosEffect, Define};
use super::pass::Importer;
use super::{CocosDiagnostic, DiagnosticKind, Edition, Parts};
use crate::Result;
use crate::diagnostic::{SourceMap, Span, closest};
use crate::glsl::Stage;
use crate::material::Parameter;

/// Each one is a search of all the names.
const MOST_SUGGESTIONS: usize = 64;

/// A pass, with its vertex and fragment stage if both were imported.
type ReviewedPass<'a> = (&'a Node, Option<[Arc<Code>; 2]>);

/// An effect that has been read for its mistakes.
pub struct Review {
    effect: Arc<CocosEffect>,
    sink: DiagnosticSink,
}

struct DiagnosticSink {
    sources: SourceMap,
    edition: Edition,
    diagnostics: Vec<CocosDiagnostic>,
    /// The properties that have a `value`.
    stated: BTreeSet<String>,
}

/// The diagnostics on what the files say and `effect` does not draw. It imports no further stage.
pub fn find_dropped_input(parts: &Parts, effect: &CocosEffect) -> Vec<CocosDiagnostic> {
    DiagnosticSink::from_parts(parts, effect, &get_imported_passes(parts), false).diagnostics
}

fn get_imported_passes(parts: &Parts) -> Vec<ReviewedPass<'_>> {
    let get_stages = |pass| {
        let [vertex, fragment] =
            ["vert", "frag"].map(|key| parts.importer.get_cached_code(pass, key));
        Some([vertex?, fragment?])
    };
    parts.yaml.get_passes().map(|pass| (pass, get_stages(pass))).collect()
}

impl Review {
    pub fn open(path: &Path, defines: &[Define]) -> Result<Self> {
        let mut parts = Parts::read(path, defines)?;
        // Importing refuses an effect that has too many passes, so it comes first.
        let effect = Arc::new(parts.import(path)?);
        parts.yaml.get_passes().for_each(|pass| import_stages(&mut parts.importer, pass));
        let passes = get_imported_passes(&parts);
        let mut sink = DiagnosticSink::from_parts(&parts, &effect, &passes, true);
        if sink.edition == Edition::Three {
            let stages = passes.iter().flat_map(|(_, stages)| stages).flatten();
            for (span, what, fix) in stages.flat_map(|code| code.refusals_of_uniforms()) {
                sink.add(
                    DiagnosticKind::Creator3,
                    span,
                    format!("Creator 3.x refuses {what}"),
                    fix,
                );
            }
        }
        Ok(Self { effect, sink })
    }

    /// Those that hold whatever the switches are.
    pub fn diagnostics(&self) -> &[CocosDiagnostic] {
        &self.sink.diagnostics
    }

    /// The diagnostics on the passes that `material` draws. It must be of the same file and edition.
    pub fn get_pass_diagnostics(&self, material: &crate::Material) -> Vec<CocosDiagnostic> {
        self.effect.get_pass_diagnostics(material)
    }

    /// Whether the effect gives the property a value.
    pub fn states(&self, property: &str) -> bool {
        self.sink.stated.contains(property)
    }

    /// The switches of each technique that `defines` leave open, with the define that chooses it
    /// unless that is the one in force.
    pub fn techniques(&self, defines: &[Define]) -> Result<Vec<(Option<Define>, Vec<Parameter>)>> {
        Ok(self.effect.switches_by_technique(&self.effect.create_material(defines)?))
    }

    /// What WebGL 1 would refuse in one variant.
    pub fn on_webgl_1(&self, defines: &[Define]) -> Result<Vec<CocosDiagnostic>> {
        let refusals =
            self.effect.refusals_on_webgl_1(&self.effect.create_material(defines)?)?.into_iter();
        let diagnostic = |(report, fix): (_, &str)| CocosDiagnostic {
            kind: DiagnosticKind::WebGl1,
            report,
            fix: fix.to_owned(),
        };
        Ok(refusals.map(diagnostic).collect())
    }
}

/// A stage may fail to import, as when a shadow pass needs the engine's lighting. It is then skipped.
fn import_stages(importer: &mut Importer, pass: &Node) {
    if importer.code(pass, "vert", Stage::Vertex).is_ok() {
        _ = importer.code(pass, "frag", Stage::Fragment);
    }
}

/// What the passes that list one property make of it.
#[derive(Default)]
struct Use<'a> {
    is_declared: bool,
    is_read: bool,
    /// Those of each pass.
    uniforms: Vec<Rc<BTreeSet<&'a str>>>,
}

impl DiagnosticSink {
    fn from_parts(
        parts: &Parts,
        effect: &CocosEffect,
        passes: &[ReviewedPass],
        finds_unused: bool,
    ) -> Self {
        let Importer { library, edition, .. } = &parts.importer;
        let mut sink = Self {
            sources: library.sources.clone(),
            edition: *edition,
            diagnostics: parts.diagnostics.clone(),
            stated: BTreeSet::new(),
        };
        let techniques = parts.yaml.get_list("techniques");
        sink.check_technique_names(techniques);
        sink.properties(passes, finds_unused);
        if let Some(material) = &parts.material {
            let pass_count = techniques[effect.get_default_technique()].get_list("passes").len();
            sink.material(material, passes, pass_count);
        }
        passes.iter().for_each(|(pass, _)| sink.spelling(pass));
        sink
    }

    fn check_technique_names(&mut self, techniques: &[Node]) {
        let mut names = BTreeSet::new();
        for name in techniques.iter().filter_map(|technique| technique.get("name")) {
            if !names.insert(name.text()) {
                let message = format!("two techniques are named {}", name.format_value());
                let fix = "rename one; until then, `--define technique=` takes an index";
                self.add(DiagnosticKind::Ignored, name.span, message, fix);
            }
        }
    }

    fn add(&mut self, kind: DiagnosticKind, span: Span, message: String, fix: &str) {
        let report = self.sources.warning(span, message);
        self.diagnostics.push(CocosDiagnostic { kind, report, fix: fix.to_owned() });
    }

    /// "Did you mean", if one of `known` is close to `name`.
    fn suggestion<'a>(&self, name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
        let meant = (self.diagnostics.len() < MOST_SUGGESTIONS).then(|| closest(name, known))??;
        Some(format!("did you mean `{meant}`?"))
    }

    /// Passes often share one list, of which each uses a part, so a property needs only one.
    fn properties(&mut self, passes: &[ReviewedPass], finds_unused: bool) {
        let mut uses = BTreeMap::<_, Use>::new();
        // With `propertyIndex`, a pass reads the properties of another.
        let borrowers = passes.iter().filter(|(pass, _)| pass.get("propertyIndex").is_some());
        for own @ (pass, _) in passes {
            let readers: Vec<_> =
                borrowers.clone().chain([own]).map(|(_, stages)| stages).collect();
            let codes = || readers.iter().copied().flatten().flatten();
            let names = codes().flat_map(|code| &code.uniform_names);
            let uniforms = Rc::new(BTreeSet::from_iter(names.map(String::as_str)));
            let (is_unknown, read): (_, BTreeSet<_>) = (
                readers.iter().any(|stages| stages.is_none()),
                codes().filter(|_| finds_unused).flat_map(|code| code.names_in_use()).collect(),
            );
            let listed = pass.get("properties").into_iter().flat_map(Node::entries);
            for (name, node) in listed.filter(|(name, _)| *name != "__metadata__") {
                if node.get("value").is_some() {
                    self.stated.insert(name.to_owned());
                }
                let uniform =
                    node.text_of("target").unwrap_or(name).split('.').next().unwrap_or(name);
                let own = uses.entry((node.key_span, name, uniform)).or_default();
                own.is_declared |= is_unknown || uniforms.contains(uniform);
                own.is_read |= is_unknown || read.contains(uniform);
                own.uniforms.push(Rc::clone(&uniforms));
            }
        }
        for ((span, name, uniform), Use { is_declared, is_read, uniforms }) in uses {
            if !is_declared {
                let known = uniforms.iter().flat_map(|names| names.iter().copied());
                let fix = self.suggestion(uniform, known);
                let fix = fix.as_deref().unwrap_or("declare the uniform, or remove the property");
                let message = format!("the property `{name}` has no uniform `{uniform}` to set");
                match self.edition {
                    Edition::Two => self.add(DiagnosticKind::Misspelt, span, message, fix),
                    Edition::Three => self.add(
                        DiagnosticKind::Misspelt,
                        span,
                        format!("{message}, which Creator 3.x refuses"),
                        fix,
                    ),
                }
            } else if finds_unused && !is_read {
                let message = format!("nothing reads the property `{name}`");
                self.add(
                    DiagnosticKind::Unused,
                    span,
                    message,
                    "use it, or remove it and its uniform",
                );
            }
        }
    }
}
