//! The values and textures of a pass, and the uniforms that they fill.
//!
//! A uniform that no property fills is one that a game's scripts set, so it becomes a property of
//! its own name. So does a vertex attribute that the engine does not have.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use super::entry::Entry;
use super::import::Overrides;
use super::{Importer, engine, vertices};
use crate::cocos::asset::data::Node;
use crate::cocos::asset::images::{self, Picture};
use crate::cocos::asset::material::{numbers, reference};
use crate::cocos::code::{Code, Shape, Uniform};
use crate::cocos::{CocosDiagnostic, Edition, limits};
use crate::diagnostic::Diagnostic;

use crate::effects::textures;
use crate::material::{Hints, Kind, Material, Parameter, Slot};
use crate::raster::Draw;
use crate::texture::Texture;

type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Default)]
pub struct Properties {
    values: Vec<Value>,
    images: Vec<Image>,
    attributes: Vec<Parameter>,
}

struct Value {
    parameter: Parameter,
    uniform: String,
    /// The first of the uniform's numbers that it fills.
    offset: usize,
    /// Whether it is a colour that is squared on its way to the shader. The effect's default never is.
    is_linear: bool,
    is_from_material: bool,
}

struct Image {
    name: String,
    sampler: String,
    picture: Picture,
    is_sprite: bool,
    is_placeholder: bool,
}

impl Properties {
    /// `declared` is the pass's `properties`, and `given` the material's values for them.
    pub fn import(
        importer: &Importer,
        stages: [&Code; 2],
        declared: Option<&Node>,
        given: Option<Overrides>,
        diagnostics: &mut Vec<CocosDiagnostic>,
    ) -> Result<Self> {
        let uniforms = stages.into_iter().flat_map(|code| code.uniforms(&importer.library.sources));
        let uniforms: BTreeMap<_, _> = uniforms.map(|found| (found.name.clone(), found)).collect();
        let listed = || declared.into_iter().flat_map(Node::entries);
        let size = uniforms.values().map(Uniform::size).fold(0, usize::saturating_add);
        if uniforms.len().max(listed().count()) > limits::NAMES || size > limits::COMPONENTS {
            let (names, size) = (limits::NAMES, limits::COMPONENTS);
            let message = format!("a pass may have {names} properties, of {size} numbers in all");
            return Err(importer.library.sources.error(stages[1].origin, message));
        }
        let shared = declared.and_then(|declared| declared.get("__metadata__"));
        let entry = |name, own| Entry {
            name,
            settings: [own, own.and(shared)],
            material_value: given.and_then(|given| given.get_property(name)),
        };

        let mut properties = Self::default();
        let mut filled: HashSet<_> =
            engine::get_uniforms(importer.edition).map(|(name, _)| name).collect();
        for (name, node) in listed() {
            let target = node.text_of("target").unwrap_or(name);
            let (uniform, components) = target.split_once('.').unwrap_or((target, ""));
            // Passes often share one list, of which each uses a part.
            let Some(uniform) = uniforms.get(uniform) else { continue };
            properties.add(importer, entry(name, Some(node)), uniform, components, diagnostics)?;
            filled.extend([name, &uniform.name]);
            let numbers: usize = properties.parameters().map(|one| one.default.len()).sum();
            if numbers > limits::PROPERTY_COMPONENTS {
                let message =
                    format!("properties may have {} numbers in all", limits::PROPERTY_COMPONENTS);
                return Err(importer.library.sources.error(node.span, message));
            }
        }
        for uniform in uniforms.values().filter(|uniform| !filled.contains(&uniform.name[..])) {
            properties.add(importer, entry(&uniform.name, None), uniform, "", diagnostics)?;
        }
        // A scene's `image` goes to the first slot.
        properties.images.sort_by_key(|image| !image.is_sprite);
        for (name, width) in stages[0].attributes() {
            if vertices::get_mesh_name(&name, importer.edition).is_none() {
                let unset = [0, 0, 0, 1].into_iter().take(width);
                let mut parameter = Parameter::new(&name, Kind::Numbers, unset);
                parameter.is_placeholder = true;
                properties.attributes.push(parameter.about("a vertex attribute"));
            }
        }
        Ok(properties)
    }

    fn add(
        &mut self,
        from: &Importer,
        entry: Entry,
        uniform: &Uniform,
        part: &str,
        diagnostics: &mut Vec<CocosDiagnostic>,
    ) -> Result<()> {
        match uniform.shape {
            Shape::Sampler => {
                diagnostics.extend(entry.check_texture(from));
                self.images.push(image(from, entry, &uniform.name));
            }
            Shape::Numbers(width) => {
                let part = match (part, entry.get("target")) {
                    ("", _) | (_, None) => 0..uniform.size(),
                    (letters, Some(target)) => components(letters, width).ok_or_else(|| {
                        let message = "expected neighbouring components of the uniform, in order";
                        from.library.sources.error(target.span, message)
                    })?,
                };
                diagnostics.extend(entry.check_numbers(from, width.min(part.len()), part.len())?);
                self.values.push(value(from, entry, &uniform.name, width, part)?);
            }
        }
        Ok(())
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.values.iter().map(|value| &value.parameter).chain(&self.attributes)
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.images.iter().map(|Image { name, picture, is_placeholder, .. }| {
            let picture = Arc::clone(picture);
            // A picture that cannot be read is reported when it is drawn.
            let mut slot =
                Slot::new(name, move || picture().unwrap_or_else(|_| Texture::solid([255; 4])));
            slot.is_placeholder = *is_placeholder;
            slot
        })
    }

    /// The numeric uniforms that its values fill.
    pub fn get_uniform_names(&self) -> HashSet<&str> {
        self.values.iter().map(|value| value.uniform.as_str()).collect()
    }

    /// Whether the pass has the sampler that a sprite fills.
    pub fn has_sprite(&self) -> bool {
        self.images.iter().any(|image| image.is_sprite)
    }

    /// The values of the vertex attributes that are a game's own.
    pub fn attributes<'a>(&'a self, material: &'a Material) -> Vec<(&'a str, &'a [f64])> {
        let value = |own: &'a Parameter| chosen(material, own).unwrap_or(&own.default);
        self.attributes.iter().map(|own| (&own.name[..], value(own))).collect()
    }

    /// Gives `draw` its uniforms, and the textures that its shader reads.
    pub fn bind(&self, material: &Material, draw: &mut Draw) -> Result<()> {
        for Value { parameter, uniform, offset, is_linear, is_from_material } in &self.values {
            let chosen = chosen(material, parameter);
            let value = chosen.unwrap_or(&parameter.default);
            let mut numbers = draw.uniforms.get(uniform).to_vec();
            numbers.resize(numbers.len().max(offset + value.len()), 0.0);
            let own = &mut numbers[*offset..offset + value.len()];
            own.copy_from_slice(value);
            if *is_linear && (*is_from_material || chosen.is_some()) {
                own.iter_mut().take(3).for_each(|channel| *channel *= *channel);
            }
            draw.uniforms.set(uniform, numbers);
        }
        for name in draw.shader.vertex().textures().iter().chain(draw.shader.fragment().textures())
        {
            let sampler = name.split('[').next().unwrap_or(name);
            let image = self.images.iter().rfind(|image| image.sampler == sampler);
            if let Some(image) = image.filter(|_| draw.shader.reads_texture(name)) {
                let texture = match material.chosen_texture(&image.name) {
                    Some(chosen) => chosen.clone(),
                    None => (image.picture)()?.into(),
                };
                draw.textures.insert(name.clone(), texture);
            }
        }
        Ok(())
    }
}

/// What `parameter` has been set to. Another pass may give the name to a value of another size.
fn chosen<'a>(material: &'a Material, parameter: &Parameter) -> Option<&'a [f64]> {
    material.chosen_value(&parameter.name).filter(|value| value.len() == parameter.default.len())
}

/// The components that `letters`, such as `yz`, name in a vector of `width`.
fn components(letters: &str, width: usize) -> Option<Range<usize>> {
    let start = "xyzw".find(letters).or("rgba".find(letters))?;
    Some(start..start + letters.len()).filter(|part| part.end <= width)
}

fn value(
    from: &Importer,
    entry: Entry,
    uniform: &str,
    width: usize,
    part: Range<usize>,
) -> Result<Value> {
    let is_three = from.edition == Edition::Three;
    let expected = |node: &Node| {
        let message = format!("`{}` takes {} number(s)", entry.name, width.min(part.len()));
        from.library.sources.error(node.span, message)
    };
    let mut default = match entry.get("value") {
        Some(node) => numbers(node)
            .filter(|found| !is_three || [width.min(part.len()), part.len()].contains(&found.len()))
            .ok_or_else(|| expected(node))?,
        None if is_three && width == 16 => Mat4::IDENTITY.to_cols_array().map(f64::from).into(),
        None => engine::get_scene_default(uniform, from.edition).map_or_default(Vec::from),
    };
    if is_three {
        // One value fills every element of an array.
        default = default.iter().copied().cycle().take(part.len()).collect();
    }
    default.resize(part.len(), 0.0);
    // A material keeps values from before its effect was edited, so one may not fit.
    let given = entry.material_value.and_then(numbers);
    default.iter_mut().zip(given.iter().flatten()).for_each(|(number, given)| *number = *given);

    let is_color = entry.hint("type").and_then(Node::text) == Some("color") && part.len() == 4;
    let kind = if is_color { Kind::Color } else { Kind::Numbers };
    let about = entry.hint("tooltip").and_then(Node::text).unwrap_or_default();
    let parameter = Parameter::new(entry.name, kind, default).about(about);
    let is_placeholder = entry.get("value").is_none() && given.is_none();
    Ok(Value {
        parameter: Parameter { hints: hints(entry), is_placeholder, ..parameter },
        uniform: uniform.to_owned(),
        offset: part.start,
        is_linear: is_three && entry.get("linear").and_then(Node::number) == Some(1.0),
        is_from_material: given.is_some(),
    })
}

fn hints(entry: Entry) -> Hints {
    let text = |key| Some(entry.hint(key)?.text()?.to_owned());
    let number = |key| entry.hint(key)?.number();
    let of_range = |place: usize| entry.hint("range")?.items().get(place)?.number();
    let ends = of_range(0).or(number("min")).zip(of_range(1).or(number("max")));
    Hints {
        label: text("displayName"),
        range: ends.map(<[f64; 2]>::from),
        step: number("step").or(of_range(2)),
        parent: text("parent"),
        is_hidden: number("visible") == Some(0.0),
    }
}

fn image(from: &Importer, entry: Entry, sampler: &str) -> Image {
    let is_sprite = sampler == from.edition.sprite_sampler();
    // The sprite's picture belongs to a scene, so a material may name one that is long gone.
    let stand_in = is_sprite.then_some(textures::emblem as fn() -> Texture);
    let given = entry.material_value.and_then(reference).map(|(uuid, node)| {
        let (sources, span) = (from.library.sources.clone(), node.span);
        let help = format!("give it a picture with `--texture {}=FILE`", entry.name);
        images::asset(&from.project, uuid, stand_in, move |cause| {
            sources.error(span, cause).help(&help)
        })
    });
    let is_placeholder = given.is_none();
    let picture: Picture = match given {
        Some(given) => given,
        None if is_sprite => Arc::new(|| Ok(textures::emblem())),
        None => {
            let name = entry.get("value").and_then(Node::text);
            images::built_in(name, entry.get("sampler"), from.edition)
        }
    };
    Image {
        name: entry.name.to_owned(),
        sampler: sampler.to_owned(),
        picture,
        is_sprite,
        is_placeholder,
    }
}
