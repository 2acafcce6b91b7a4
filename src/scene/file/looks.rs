//! Reads materials: the entries of `[material]`, and what nodes add to them.

use std::sync::Arc;

use super::tracks::animated;
use super::value::{Table, Value, offering};
use super::{EffectSource, Reader, state};
use crate::material::{Kind, Parameter};
use crate::raster::TextureSource;
use crate::scene::{Animated, Look};
use crate::texture::{Sampler, Texture};
use crate::{Material, Result};

/// The keys that give a node something to draw with.
pub(super) const SOURCES: &[&str] = &["material", "effect", "image"];

/// With those of [`state`], the keys that change a material.
pub(super) const KEYS: &[&str] = &["defines", "values", "textures"];

/// A look, with what sprites need to know of it.
#[derive(Clone)]
pub(super) struct Dressing {
    pub look: Arc<Look>,
    /// What the file has put under `image`.
    pub image: Option<TextureSource>,
}

/// A parameter's value: numbers, a colour, `true`, or the name of a choice.
pub(super) fn parameter_value(value: Value, parameter: &Parameter) -> Result<Vec<f64>> {
    // As numbers, a palette of three colours with alpha would pass for four without, and a choice
    // called 4 for the fifth.
    let needs_text = matches!(parameter.kind, Kind::Palette | Kind::Choice(_));
    let accepted = match value.as_flag() {
        Some(flag) => parameter.parse(&flag.to_string()),
        _ if needs_text || value.as_text().is_some() => parameter.parse(&parameter_text(value)?),
        _ => parameter.accept(value.numbers("numbers")?),
    };
    accepted.map_err(|error| value.blame(error))
}

/// A parameter's value as it would be written after `--set NAME=`.
pub(crate) fn parameter_text(value: Value) -> Result<String> {
    if let Some(flag) = value.as_flag() {
        return Ok(u8::from(flag).to_string());
    }
    let items = value.as_list().unwrap_or_else(|| vec![value]);
    let words = match items.into_iter().map(|item| item.as_text().map(str::to_owned)).collect() {
        Some(texts) => texts,
        None => value.numbers("numbers")?.iter().map(f64::to_string).collect::<Vec<_>>(),
    };
    Ok(words.join(","))
}

/// The slot that `image` fills: the one of that name, or else the first.
pub(super) fn main_slot(material: &Material) -> Option<&crate::material::Slot> {
    let slots = material.effect().slots();
    slots.iter().find(|slot| slot.name == "image").or(slots.first())
}

/// Whether `table` needs a copy of its material.
pub(super) fn has_changes(table: Table) -> bool {
    ["image", "values", "textures"].iter().chain(state::KEYS).any(|key| table.has(key))
}

impl<'a> Reader<'a> {
    /// Reads an entry of `[material]`.
    pub(super) fn define_material(&mut self, entry: Value<'a>) -> Result<()> {
        let table = entry.table(&[SOURCES, KEYS, state::KEYS])?;
        let weight = entry.weight() + self.inherited_weight(table);
        self.tally.add_values(weight, entry)?;
        let mut dressing = self.dressing(table)?;
        Arc::make_mut(&mut dressing.look).material.name = entry.key.to_owned();
        self.materials.insert(entry.key, (dressing, weight));
        Ok(())
    }

    /// How many values there are in the material that `table` names, if it names one.
    pub(super) fn inherited_weight(&self, table: Table) -> usize {
        let name = table.get("material").and_then(Value::as_text);
        name.and_then(|name| self.materials.get(name)).map_or(0, |&(_, weight)| weight)
    }

    /// The material or effect that `table` names, or else a plain sprite's, with its changes.
    pub(super) fn dressing(&mut self, table: Table) -> Result<Dressing> {
        let mut dressing = match table.one_of(&["material", "effect"])? {
            Some(name) if name.key == "material" => {
                table.refuse(&["defines"], "goes with `effect`")?;
                self.material(name)?
            }
            effect => Dressing { look: self.effect(effect, table)?, image: None },
        };
        if has_changes(table) {
            self.change(table, &mut dressing)?;
        }
        Ok(dressing)
    }

    fn material(&self, name: Value) -> Result<Dressing> {
        let text = name.text()?;
        self.materials.get(text).map(|(dressing, _)| dressing.clone()).ok_or_else(|| {
            let mut error = name.error(format!("no material is called `{text}`"));
            if text.contains('.') || crate::effects::names().any(|effect| effect == text) {
                error = error.help(format!("for an effect or its file, write `effect = {text:?}`"));
            }
            offering(error, text, self.materials.keys().copied().collect())
        })
    }

    fn effect(&mut self, effect: Option<Value>, table: Table) -> Result<Arc<Look>> {
        let source = match effect {
            None => EffectSource::BuiltIn("tint".to_owned()),
            Some(pair) if pair.as_table().is_some() => {
                let stages = pair.table(&[&["vertex", "fragment"]])?;
                let file = |stage| Ok::<_, crate::Error>(self.file(stages.need(stage)?.text()?));
                EffectSource::Pair { vertex: file("vertex")?, fragment: file("fragment")? }
            }
            Some(name) => match super::path(self.folder, name.text()?) {
                Some(path) => EffectSource::File(path),
                None => EffectSource::BuiltIn(name.text()?.to_owned()),
            },
        };
        let defines = table.read("defines", Value::entries)?.unwrap_or_default();
        let defines = defines.into_iter().map(define).collect::<Result<Vec<_>>>()?;
        let key = (effect.is_some(), source, defines);
        if !self.effects.contains_key(&key) {
            let blamed = effect.unwrap_or(table.value);
            let mut material = self.host.effect(&key.1, &key.2).map_err(|e| blamed.blame(e))?;
            if effect.is_none() {
                material.name = "sprite".to_owned();
                material.set("color", [1; 4])?.set_texture("image", Texture::solid([255; 4]))?;
            }
            self.effects.insert(key.clone(), Arc::new(material.into()));
        }
        Ok(Arc::clone(&self.effects[&key]))
    }

    fn change(&mut self, table: Table, Dressing { look, image }: &mut Dressing) -> Result<()> {
        let look = Arc::make_mut(look);
        state::read(table, &mut look.state)?;
        for entry in table.read("values", Value::entries)?.unwrap_or_default() {
            let parameter = look.material.parameter(entry.key).map_err(|e| entry.blame_key(e))?;
            let value = animated(|value| parameter_value(value, parameter))(entry)?;
            match value {
                Animated::Still(numbers) => look.set(entry.key, numbers)?,
                Animated::Keyed(track) => look.animate(entry.key, Arc::unwrap_or_clone(track))?,
            };
        }
        let material = &mut look.material;
        let main = main_slot(material).map(|slot| slot.name.clone());
        let slots = table.read("textures", Value::entries)?.unwrap_or_default();
        let shorthand = table.get("image").map(|entry| (main.as_deref().unwrap_or("image"), entry));
        for (name, entry) in shorthand.into_iter().chain(slots.iter().map(|e| (e.key, *e))) {
            let slot = material.slot(name).map_err(|error| entry.blame_key(error))?;
            let Sampler { wrap, .. } = material.texture(slot).sampler();
            let source = self.textures.read(entry, wrap, slot.convention)?;
            if main.as_deref() == Some(name) && (entry.key == "image" || image.is_some()) {
                *image = Some(source.clone());
            }
            material.set_texture(name, source)?;
        }
        Ok(())
    }
}

pub(crate) fn define(entry: Value) -> Result<(String, String)> {
    let text = match (entry.as_text(), entry.as_flag()) {
        (Some(text), _) => text.to_owned(),
        (_, Some(flag)) => u8::from(flag).to_string(),
        _ => entry.spelling("text, a number, true or false")?.to_owned(),
    };
    Ok((entry.key.to_owned(), text))
}
