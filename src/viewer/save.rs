//! Saves what the window shows, as a picture or as a scene. It never replaces a file.

use std::path::{Path, PathBuf};

use image::RgbaImage;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use super::document::Document;
use crate::input::{self, Overrides};
use crate::material::Kind;
use crate::program::PrecisionMode;
use crate::scene::file::EffectSource;
use crate::scene::{Camera, Scene};
use crate::{Error, Material, Renderer, Result, Size, files};

/// The first of `NAME-1.EXT`, `NAME-2.EXT` and so on that is free, beside `input`.
fn free_path(input: &Path, extension: &str) -> PathBuf {
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let mut paths =
        (1..).map(|number| input.with_file_name(format!("{stem}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

fn array(numbers: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    numbers.into_iter().collect::<Array>().into()
}

/// With no more digits than it has as an `f32`.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number))
}

fn sides(size: Size) -> Item {
    Item::Value(array([size.width(), size.height()].map(i64::from)))
}

/// A value as `--set` takes it, as a scene file would have it.
fn value(text: &str) -> Value {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match (numbers.as_deref(), text.parse::<bool>()) {
        (Ok(&[number]), _) => number.into(),
        (Ok(numbers), _) => array(numbers.iter().copied()),
        (_, Ok(flag)) => flag.into(),
        _ => text.into(),
    }
}

/// Sets `key` of the table called `group`, which is made if need be.
fn set(table: &mut dyn TableLike, group: &str, key: &str, value: Value) {
    if let Some(group) =
        table.entry(group).or_insert(Item::Value(InlineTable::new().into())).as_table_like_mut()
    {
        group.insert(key, Item::Value(value));
    }
}

fn tables(item: Option<&mut Item>) -> Vec<&mut dyn TableLike> {
    match item {
        Some(Item::ArrayOfTables(all)) => {
            all.iter_mut().map(|one| one as &mut dyn TableLike).collect()
        }
        Some(Item::Value(Value::Array(all))) => all
            .iter_mut()
            .filter_map(|one| Some(one.as_inline_table_mut()? as &mut dyn TableLike))
            .collect(),
        _ => Vec::new(),
    }
}

/// Takes the parameter `name` out of a node's events, which would win over its value.
fn drop_from_events(node: &mut dyn TableLike, name: &str) {
    for event in tables(node.get_mut("events")) {
        let Some(set) = event.get_mut("set").and_then(Item::as_table_like_mut) else { continue };
        if set.remove(name).is_some() && set.is_empty() {
            event.remove("set");
        }
    }
    let acts = |event: &dyn TableLike| event.contains_key("set") || event.contains_key("hit");
    match node.get_mut("events") {
        Some(Item::ArrayOfTables(all)) => all.retain(|event| acts(event)),
        Some(Item::Value(Value::Array(all))) => {
            all.retain(|event| event.as_inline_table().is_some_and(|event| acts(event)));
        }
        _ => {}
    }
}

impl Document {
    pub fn save_picture(&self, picture: &RgbaImage, is_exact: bool) -> Result<PathBuf> {
        let path = free_path(self.input.as_ref(), "png");
        if is_exact {
            files::write_frame(&path, picture)
        } else {
            files::write_png(&path, picture, &[])
        }?;
        Ok(path)
    }

    /// Writes a scene beside the input, so that its paths hold. A scene file keeps its comments.
    pub fn save_scene(&self, size: Size) -> Result<PathBuf> {
        let input = Path::new(&self.input);
        let is_scene = input.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let text = if is_scene { files::read_text(input)? } else { self.lone_effect(size) };
        let mut file: DocumentMut = text.parse().map_err(|cause| Error::read(input, cause))?;
        let root = file.as_table_mut();
        if let Some(eye) = self.changes.eye {
            set(root, "camera", "position", array(eye.to_array().map(short)));
        }
        let is_chosen = |(_, mode): &(_, _)| Some(*mode) == self.overrides.precision;
        if let Some((name, _)) = PrecisionMode::NAMES.into_iter().find(is_chosen) {
            root.insert("precision", Item::Value(name.into()));
        }
        if let Some(size) = self.overrides.size.filter(|_| is_scene) {
            self.resize(root, size);
        }
        if let Some(materials) = root.get_mut("material").and_then(Item::as_table_like_mut) {
            let materials = materials.iter_mut().filter_map(|(_, item)| item.as_table_like_mut());
            materials.for_each(|material| self.define(material));
        }
        let wind = self.settings().rfind(|(address, _)| address == "wind");
        if let Some((_, text)) = wind.filter(|_| self.outfits.iter().any(|outfit| outfit.sways)) {
            root.insert("wind", Item::Value(value(text)));
        }
        for (name, path) in &self.overrides.textures {
            match root.get_mut("texture").and_then(|all| all.as_table_like_mut()?.get_mut(name)) {
                Some(entry) if entry.is_table_like() => {
                    entry["image"] = Item::Value(format_texture(path))
                }
                Some(entry) => *entry = Item::Value(format_texture(path)),
                None => {}
            }
        }
        for pass in tables(root.get_mut("pass")) {
            self.change_nodes(pass.get_mut("node"), is_scene);
        }
        self.change_nodes(root.get_mut("node"), is_scene);
        let path = free_path(input, "toml");
        files::write_whole(&path, |out| Ok(write!(out, "{file}")?))?;
        Ok(path)
    }

    /// Whether the scene that was saved at `path` draws the same frame at `time`. A file cannot
    /// say all that the window can do.
    pub fn draws_like(&self, path: &Path, time: f32) -> Result<bool> {
        let saved = input::open(&path.to_string_lossy(), &Overrides::default())?;
        let Some(own) = self.scene() else { return Ok(false) };
        let draw = |scene: &Scene| Renderer::default().render(&scene.draw_list(time)?);
        Ok(draw(&saved)? == draw(&own.clone().with_size(saved.size()))?)
    }

    /// Gives the frame another size and the same view. Passes keep theirs, since the sizes of the
    /// sprites that show them would change with it.
    fn resize(&self, root: &mut dyn TableLike, size: Size) {
        let old = root.insert("size", sides(size)).unwrap_or_else(|| sides(Size::default()));
        for pass in tables(root.get_mut("pass")) {
            pass.entry("size").or_insert(old.clone());
        }
        if let Some(Camera::Flat(camera)) = self.scene().map(|scene| &scene.frame.camera) {
            set(root, "camera", "area", array(camera.area.to_array().map(short)));
        }
    }

    /// The shader files that a node or a material names. A built-in effect has none.
    fn files_of(&self, table: &dyn TableLike) -> Option<EffectSource> {
        let file = |name: &Item| Some(Path::new(&self.input).with_file_name(name.as_str()?));
        let effect = table.get("effect")?;
        Some(match effect.get("vertex").zip(effect.get("fragment")) {
            Some((vertex, fragment)) => {
                EffectSource::Pair { vertex: file(vertex)?, fragment: file(fragment)? }
            }
            None => EffectSource::File(file(effect).filter(|path| path.extension().is_some())?),
        })
    }

    /// Adds each `--define` that those files have a use for.
    fn define(&self, table: &mut dyn TableLike) {
        let Some(source) = self.files_of(table) else { return };
        for define @ (name, text) in &self.overrides.defines {
            let tried = input::material_in_scene(&source, std::slice::from_ref(define));
            if !matches!(tried, Err(Error::Invalid(_))) {
                set(table, "defines", name, text.into());
            }
        }
    }

    fn settings(&self) -> impl DoubleEndedIterator<Item = &(String, String)> {
        self.overrides.values.iter().chain(&self.changes.values)
    }

    fn lone_effect(&self, size: Size) -> String {
        let name = Path::new(&self.input).file_name().unwrap_or_default().to_string_lossy();
        let camera =
            if self.camera().is_some() { "camera = { type = \"perspective\" }\n" } else { "" };
        let (width, height, effect) = (size.width(), size.height(), Value::from(&*name));
        format!("version = 1\nsize = [{width}, {height}]\n{camera}\n[[node]]\neffect = {effect}\n")
    }

    /// The material of a node of the file, found by the name that loading gives it.
    fn material_of(&self, node: &dyn TableLike, is_scene: bool) -> Option<&Material> {
        let effect = node
            .get("effect")
            .and_then(|effect| effect.as_str().or_else(|| effect.get("fragment")?.as_str()));
        let is_plain = node.contains_key("image") || node.contains_key("color");
        let name = (node.get("material").and_then(Item::as_str))
            .or(effect.and_then(|effect| Path::new(effect).file_stem()?.to_str()))
            .or(is_plain.then_some("sprite"))?;
        let mut materials = self.outfits.iter().map(|outfit| &outfit.look.material);
        materials.find(|material| !is_scene || material.name == name)
    }

    fn change_nodes(&self, nodes: Option<&mut Item>, is_scene: bool) {
        for node in tables(nodes) {
            self.change_nodes(node.get_mut("child"), is_scene);
            self.define(node);
            let Some(material) = self.material_of(node, is_scene) else { continue };
            let node_name = node.get("name").and_then(Item::as_str).unwrap_or_default();
            let owners = [String::new(), format!("{}.", material.name), format!("{node_name}.")];
            let readings = |address: &str| -> Vec<String> {
                owners
                    .iter()
                    .filter_map(|owner| Some(address.strip_prefix(owner)?.to_owned()))
                    .collect()
            };
            for (address, text) in self.overrides.defines.iter().chain(self.settings()) {
                if let Some(name) =
                    readings(address).iter().find(|name| material.parameter(name).is_ok())
                {
                    let is_choice =
                        material.parameter(name).is_ok_and(|it| matches!(it.kind, Kind::Choice(_)));
                    set(node, "values", name, if is_choice { text.into() } else { value(text) });
                    drop_from_events(node, name);
                }
            }
            for (address, path) in &self.overrides.textures {
                if let Some(name) =
                    readings(address).iter().find(|name| material.slot(name).is_ok())
                {
                    set(node, "textures", name, format_texture(path));
                }
            }
        }
    }
}

fn format_texture(path: &Path) -> Value {
    crate::effects::textures::find_built_in_name(path).map_or_else(|| absolute(path), Value::from)
}

fn absolute(path: &Path) -> Value {
    std::path::absolute(path).as_deref().unwrap_or(path).to_string_lossy().as_ref().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_scene_draws_what_the_window_did() {
        let folder = tempfile::tempdir().unwrap();
        let scene = "version = 1 # kept\nsize = [48, 32]\ncamera.type = 'perspective'\n\
                     [material.bubble]\neffect = 'shield'\nvalues.rim_scale = 9\n\
                     [[node]]\nmaterial = 'bubble'\nchild = [{ effect = 'card', position = [1, 0, 1] }]\n";
        let shader = "uniform lowp vec2 tint; void main() { gl_FragColor = vec4(tint, BLUE, 1); }";
        let edits =
            [("bubble.rim_scale", "1.5"), ("card.layer2", "false"), ("card.layer1_mode", "blend")];
        let blue = vec![("BLUE".to_owned(), "0.5".to_owned())];
        for (name, text, defines, edits) in [
            ("a.toml", scene, vec![], &edits[..]),
            ("b.frag", shader, blue, &[("b.tint", "0.25,1")]),
        ] {
            let path = folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            let overrides = Overrides { defines, ..Overrides::default() };
            let mut document = Document::open(path.to_str().unwrap(), overrides).unwrap();
            let size = Size::new(48, 32).unwrap();
            let draw = |list| Renderer::default().render(&list).unwrap();
            let untouched = draw(document.draw_list(size, 0.5).unwrap().unwrap());
            edits.iter().for_each(|&(address, text)| document.set(address.into(), text.into()));
            document.orbit(0.0, [0.4, 0.2], 1.1);
            let shown = draw(document.draw_list(size, 0.5).unwrap().unwrap());
            assert!(shown != untouched);

            let saved = document.save_scene(size).unwrap();
            let reopened = input::open(saved.to_str().unwrap(), &Overrides::default()).unwrap();
            assert!(draw(reopened.draw_list(0.5).unwrap()) == shown, "{name}");
            assert_eq!(
                std::fs::read_to_string(&saved).unwrap().contains("# kept"),
                name == "a.toml"
            );
            assert_ne!(document.save_scene(size).unwrap(), saved);
        }
    }

    #[test]
    fn a_saved_scene_has_the_options_or_is_known_to_differ() {
        let folder = tempfile::tempdir().unwrap();
        let shader = "#ifndef BLUE\n#define BLUE 0.0\n#endif\nprecision highp float;\n\
                      void main() { gl_FragColor = vec4(fract(gl_FragCoord.xy * 77.7), BLUE, 1); }";
        std::fs::write(folder.path().join("a.frag"), shader).unwrap();
        let nodes = "size = [8, 8]\nmaterial.m.effect = 'a.frag'\n\
                     [[node]]\nmaterial = 'm'\n[[node]]\neffect = 'a.frag'\nsize = 6\n\
                     [[node]]\neffect = 'tint'\nsize = 3\nevents = [{ time = 0, set.color = '#f00' }]\n\
                     [[node]]\neffect = 'tint'\nsize = 1\n[[node.events]]\ntime = 0\nset.color = '#00f'";
        let pass = "size = [8, 8]\n[[pass]]\nname = 'p'\n[[pass.node]]\neffect = 'a.frag'\n\
                    [[node]]\nimage = 'p'";
        let pair = |name: &str, text: &str| vec![(name.to_owned(), text.to_owned())];
        let overrides = Overrides {
            size: Some(Size::constant(16, 12)),
            values: pair("color", "0,1,0,1"),
            defines: pair("BLUE", "0.5"),
            precision: Some(PrecisionMode::Mediump),
            ..Overrides::default()
        };
        for (body, is_faithful) in [(nodes, true), (pass, false)] {
            let path = folder.path().join("a.toml");
            std::fs::write(&path, format!("version = 1\n{body}")).unwrap();
            let document = Document::open(path.to_str().unwrap(), overrides.clone()).unwrap();
            let saved = document.save_scene(Size::default()).unwrap();
            let reopened = input::open(saved.to_str().unwrap(), &Overrides::default()).unwrap();
            assert_eq!(Some(reopened.size()), overrides.size);
            assert_eq!(document.draws_like(&saved, 0.5).unwrap(), is_faithful);
        }
    }
}
