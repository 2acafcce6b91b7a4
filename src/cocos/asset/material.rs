//! Reads a `.mtl` file: which effect it uses, and what it changes in each pass.

use std::path::{Path, PathBuf};

use super::data::Node;
use super::project::Project;
use crate::Result;
use crate::cocos::{CocosDiagnostic, Edition};
use crate::diagnostic::{SourceMap, Span};

pub struct MaterialFile(Node);

/// The keys that hold a list by pass in 3.x.
const LIST_KEYS: [&str; 3] = ["_defines", "_props", "_states"];

/// What a material changes in one pass.
#[derive(Clone, Copy, Default)]
pub struct Changes<'a> {
    pub defines: Option<&'a Node>,
    pub properties: Option<&'a Node>,
    pub states: Option<&'a Node>,
}

impl MaterialFile {
    /// Reads the file at `path`, and adds what its JSON drops to `diagnostics`.
    pub fn read(
        sources: &mut SourceMap,
        path: &Path,
        diagnostics: &mut Vec<CocosDiagnostic>,
    ) -> Result<Self> {
        let document = Node::read_json(sources, path)?;
        diagnostics.extend(document.diagnostics);
        Ok(Self(document.root))
    }

    /// The edition that saved it, if it has a key that only one edition writes.
    pub fn get_edition(&self) -> Option<Edition> {
        let keys = [("_techniqueData", Edition::Two), ("_techIdx", Edition::Three)];
        keys.into_iter().find(|(key, _)| self.0.get(key).is_some()).map(|(_, edition)| edition)
    }

    /// The path of its effect.
    pub fn effect(&self, sources: &SourceMap, project: &Project) -> Result<PathBuf> {
        let Some((uuid, node)) = self.0.get("_effectAsset").and_then(reference) else {
            let error = sources.error(self.0.span, "this is not a Cocos material with an effect");
            return Err(error.note("it has no `_effectAsset` with a `__uuid__`").into());
        };
        project.asset(uuid, &["effect"]).map_err(|searched| {
            let message = format!("no effect {searched} has this uuid");
            let error = sources.error(node.span, message);
            let error = error.note("an effect is found by the `.effect.meta` file beside it");
            error.help("if it is built into the engine, copy it into the project").into()
        })
    }

    /// The index of its technique, if it names one.
    pub fn technique(&self) -> Option<&Node> {
        self.0.get("_techIdx").or(self.0.get("_techniqueIndex"))
    }

    pub fn changes(&self, pass: usize) -> Changes<'_> {
        if let Some(data) = self.0.get("_techniqueData") {
            let part = |key| data.get(&pass.to_string())?.get(key);
            return Changes { defines: part("defines"), properties: part("props"), states: None };
        }
        // 3.x has a list by pass. Early 2.x has one map for them all.
        let part = |key| match self.0.get(key)? {
            map if map.is_map() => Some(map),
            list => list.items().get(pass),
        };
        Changes { defines: part("_defines"), properties: part("_props"), states: part("_states") }
    }

    /// Each value that must be a map of values or of passes, with its key.
    pub fn get_containers(&self) -> impl Iterator<Item = (&str, &Node)> {
        let by_pass = self.0.get("_techniqueData").map(|data| ("_techniqueData", data));
        let passes = by_pass.into_iter().flat_map(|(_, data)| data.entries());
        let lists = LIST_KEYS.into_iter().flat_map(|key| {
            self.0.get(key).into_iter().flat_map(Node::one_or_many).map(move |item| (key, item))
        });
        let parts = passes.flat_map(|pass| std::iter::once(pass).chain(pass.1.entries()));
        by_pass.into_iter().chain(parts).chain(lists)
    }

    /// The index and span of each pass that has values, though the technique has only `pass_count`.
    pub fn find_unused_passes(&self, pass_count: usize) -> Vec<(String, Span)> {
        let is_used = |index: &str| (0..pass_count).any(|used| used.to_string() == index);
        let by_pass = self.0.get("_techniqueData").into_iter().flat_map(Node::entries);
        let by_pass = by_pass.filter(|(index, _)| !is_used(index));
        let listed = LIST_KEYS.into_iter().flat_map(|key| {
            let items = self.0.get_list(key).iter().enumerate().skip(pass_count);
            items.map(|(index, item)| (index.to_string(), item))
        });
        let unused =
            by_pass.map(|(index, pass)| (index.escape_debug().to_string(), pass)).chain(listed);
        unused
            .filter(|(_, pass)| has_scalar(pass))
            .map(|(index, pass)| (index, pass.span))
            .collect()
    }
}

fn has_scalar(node: &Node) -> bool {
    let mut children = node.items().iter().chain(node.entries().map(|(_, child)| child));
    node.text().is_some() || children.any(has_scalar)
}

/// The uuid in a reference to an asset, and where it is written.
pub fn reference(value: &Node) -> Option<(&str, &Node)> {
    let node = value.get("__uuid__")?;
    Some((node.text()?, node))
}

/// The numbers of a serialised number, vector, colour or matrix, or of a list of those.
pub fn numbers(value: &Node) -> Option<Vec<f64>> {
    let parts: Option<Vec<_>> = value.one_or_many().iter().map(components).collect();
    Some(parts?.concat())
}

/// The editor leaves out a component that has its default.
fn components(value: &Node) -> Option<Vec<f64>> {
    let read = |key: &str, default| value.get(key).map_or(Some(default), Node::number);
    let axes = |count| ["x", "y", "z", "w"][..count].iter().map(|key| read(key, 0.0)).collect();
    let matrix = |side: usize| {
        let element = |index| read(&format!("m{index:02}"), f64::from(index % (side + 1) == 0));
        (0..side * side).map(element).collect()
    };
    match value.text_of("__type__") {
        Some("cc.Vec2") => axes(2),
        Some("cc.Vec3") => axes(3),
        Some("cc.Vec4" | "cc.Quat") => axes(4),
        Some("cc.Color") => [("r", 0.0), ("g", 0.0), ("b", 0.0), ("a", 255.0)]
            .iter()
            .map(|&(key, default)| Some(read(key, default)? / 255.0))
            .collect(),
        Some("cc.Mat3") => matrix(3),
        Some("cc.Mat4") => matrix(4),
        // The engine reads the components of an untyped object too.
        None if value.get("x").is_some() => {
            axes(1 + ["x", "y", "z", "w"].iter().rposition(|key| value.get(key).is_some())?)
        }
        _ => Some(vec![value.number()?]),
    }
}
