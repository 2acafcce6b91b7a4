//! Changes a finished scene by name, as `--set` and `--texture` do.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use image::RgbaImage;

use super::{Look, Node, Scene, Wind};
use crate::material::{Kind, Parameter};
use crate::{Error, Material, Result};

/// Lists what a look has of one kind.
type Names = fn(&Look) -> Vec<&str>;

fn parameters(look: &Look) -> Vec<&str> {
    look.material.effect().parameters().iter().map(|parameter| &*parameter.name).collect()
}

fn slots(look: &Look) -> Vec<&str> {
    look.material.effect().slots().iter().map(|slot| &*slot.name).collect()
}

/// What `address` names in `node`: it is a name, or a name after the node's or its material's.
fn addressed<'a>(address: &'a str, node: &Node, names: Names) -> Option<&'a str> {
    let look = &node.figure.as_ref()?.look;
    let after = |owner: &str| address.strip_prefix(owner)?.strip_prefix('.');
    let known = names(look);
    let readings = [Some(address), after(&node.name), after(&look.material.name)];
    readings.into_iter().flatten().find(|name| known.contains(name))
}

impl Scene {
    /// Sets a parameter from text, as [`Material::set_text`](crate::Material::set_text) does, in
    /// place of any keyframes, events and controller.
    ///
    /// `speed` reaches every material that has it, and `star.speed` only the material or the nodes
    /// called `star`. Where anything sways, `wind` is also the scene's wind.
    pub fn set_text(&mut self, address: &str, text: &str) -> Result<&mut Self> {
        if address == "wind" && self.nodes().any(|node| node.sways) {
            let strength = Parameter::new("wind", Kind::Numbers, [1.0]).parse(text)?[0] as f32;
            if strength.abs() > Wind::MAX {
                let limit = Wind::MAX;
                return Err(Error::Invalid(format!("`wind` is -{limit} to {limit}, not `{text}`")));
            }
            self.wind.strength = strength.into();
            if !self.has_parameter(address) {
                return Ok(self);
            }
        }
        self.edit("parameter", address, parameters, |look, name| look.pin(name, text))
    }

    /// Fills texture slots as [`Material::set_image`](crate::Material::set_image) does. They are
    /// addressed as in [`Scene::set_text`].
    pub fn set_image(&mut self, address: &str, image: RgbaImage) -> Result<&mut Self> {
        let image = Arc::new(image);
        self.fill_slots(address, |material, name| {
            material.set_image(name, Arc::clone(&image)).map(drop)
        })
    }

    /// Calls `fill` with each material and slot name that `address` selects.
    pub(crate) fn fill_slots(
        &mut self,
        address: &str,
        fill: impl Fn(&mut Material, &str) -> Result<()>,
    ) -> Result<&mut Self> {
        // Looks that shared a texture must share its replacement, or their sprites would not merge.
        let mut textures = HashMap::new();
        self.edit("texture", address, slots, |Look { material, .. }, name| {
            fill(material, name)?;
            let slot = material.slot(name)?;
            let made = material.texture(slot);
            let shared = textures.entry((made.sampler(), slot.convention)).or_insert(made);
            material.set_texture(name, shared.clone()).map(drop)
        })
    }

    /// Whether [`Scene::set_text`] would find a parameter at `address`.
    pub fn has_parameter(&self, address: &str) -> bool {
        self.nodes().any(|node| addressed(address, node, parameters).is_some())
    }

    /// Each material that a node is drawn in, once for each name.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        let mut names = BTreeSet::new();
        let materials = self.nodes().filter_map(|node| Some(&node.figure.as_ref()?.look.material));
        materials.filter(move |material| names.insert(&material.name))
    }

    fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.offscreen.iter().chain([&self.frame]).flat_map(|canvas| canvas.nodes())
    }

    fn edit(
        &mut self,
        kind: &str,
        address: &str,
        names: Names,
        mut change: impl FnMut(&mut Look, &str) -> Result<()>,
    ) -> Result<&mut Self> {
        // The old look is kept, so that no other can come to have its address.
        let mut changed: HashMap<_, (Arc<Look>, Arc<Look>)> = HashMap::new();
        let canvases = self.offscreen.iter_mut().chain([&mut self.frame]);
        for node in canvases.flat_map(|canvas| canvas.nodes_mut()) {
            let (Some(name), Some(figure)) = (addressed(address, node, names), &mut node.figure)
            else {
                continue;
            };
            let (_, new) = match changed.entry((Arc::as_ptr(&figure.look), name)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let mut look = Look::clone(&figure.look);
                    change(&mut look, name)?;
                    entry.insert((Arc::clone(&figure.look), Arc::new(look)))
                }
            };
            figure.look = Arc::clone(new);
        }
        if changed.is_empty() { Err(self.unknown(kind, address, names)) } else { Ok(self) }
    }

    fn unknown(&self, kind: &str, address: &str, names: Names) -> Error {
        let mut known = BTreeSet::new();
        for node in self.nodes() {
            let Some(figure) = &node.figure else { continue };
            for name in names(&figure.look) {
                if address.contains('.') {
                    let owners = [&node.name, &figure.look.material.name];
                    let named = owners.into_iter().filter(|owner| !owner.is_empty());
                    known.extend(named.map(|owner| format!("{owner}.{name}")));
                } else {
                    known.insert(name.to_owned());
                }
            }
        }
        Error::unknown("the scene", kind, address, known.iter().map(String::as_str))
    }
}
