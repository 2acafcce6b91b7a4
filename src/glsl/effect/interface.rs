//! Sorts a program's uniforms into parameters, texture slots and supplied values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::{glsl_canvas, is_named_as_color, supplied};
use crate::effects::textures;
use crate::glsl::tree::{Role, Unit};
use crate::glsl::types::Type;
use crate::material::{Instance, Kind, Parameter, Slot, TextureConvention};
use crate::once::cached;
use crate::raster::Draw;
use crate::texture::Texture;

#[derive(Default)]
pub struct Interface {
    pub parameters: Vec<Parameter>,
    pub slots: Vec<Slot>,
    supplied: Vec<(String, supplied::Value)>,
    /// Samplers that read the texture of another slot, with that slot's name.
    aliases: Vec<(String, String)>,
    /// Parameters that hold the size of a slot's texture unless they are set, with the slot's name.
    texture_sizes: Vec<(String, String)>,
}

impl Interface {
    pub fn new(units: [&Unit; 2], convention: Option<TextureConvention>) -> Self {
        let (mut types, mut used) = (BTreeMap::new(), BTreeSet::new());
        let uniforms = (units.iter().flat_map(|unit| &unit.variables))
            .filter(|variable| matches!(variable.role, Role::Uniform | Role::BlockInstance { .. }))
            .filter(|variable| !variable.is_built_in());
        for variable in uniforms {
            let leaves = variable.leaves();
            used.extend(leaves.iter().filter(|_| variable.is_used).map(|(name, _)| name.clone()));
            types.extend(leaves);
        }
        let is_sampler = |name: &str| matches!(types.get(name), Some(Type::Sampler(_)));
        let mut interface = Self::default();
        // `iCh0.sampler` sorts before `iChannel0`, which it marks as used.
        for (name, &ty) in &types {
            let is_used = used.contains(name);
            let member = supplied::parse_channel_member(name).filter(|(slot, _)| is_sampler(slot));
            if is_sampler(name) {
                if let Some((slot, _)) = member {
                    used.extend(is_used.then(|| slot.clone()));
                    interface.aliases.push((name.clone(), slot));
                } else {
                    interface.slots.push(create_slot(name, is_used, convention));
                }
            } else if let Some((_, value)) = supplied::find_uniform(name, ty) {
                interface.supplied.push((name.clone(), value));
            } else {
                let sized_slot = match (&member, name.strip_suffix(glsl_canvas::RESOLUTION_SUFFIX))
                {
                    (Some((slot, "size")), _) if *ty == Type::floats(3) => Some(slot.as_str()),
                    (_, Some(slot)) if *ty == Type::floats(2) && is_sampler(slot) => Some(slot),
                    _ => None,
                };
                interface.add_parameter(name, ty, is_used, sized_slot);
            }
        }
        interface
    }

    fn add_parameter(&mut self, name: &str, ty: &Type, is_used: bool, sized_slot: Option<&str>) {
        let is_color = is_named_as_color(name) && [Type::floats(3), Type::floats(4)].contains(ty);
        let kind = if is_color { Kind::Color } else { Kind::Numbers };
        let default = vec![supplied::get_default(name, ty); ty.components()];
        let mut parameter = Parameter::new(name, kind, default).about(&ty.to_string());
        parameter.hints.is_hidden = !is_used;
        if let Some(slot) = sized_slot.filter(|_| is_used) {
            let size = supplied::get_image_size(&textures::emblem());
            parameter.default = size[..ty.components()].into();
            parameter.about += &format!(", the size of `{slot}` unless it is set");
            self.texture_sizes.push((name.to_owned(), slot.to_owned()));
        }
        parameter.is_placeholder = is_used && parameter.default[0] == 0.0;
        self.parameters.push(parameter);
    }

    /// Adds the uniforms and textures that the material itself does not hold to `draw`.
    pub fn supply_values(&self, instance: &Instance, draw: &mut Draw) {
        let material = instance.material;
        for (name, slot) in self.aliases.iter().filter(|(name, _)| draw.shader.reads_texture(name))
        {
            let texture = material.slot(slot).map(|slot| (name.clone(), material.texture(slot)));
            draw.textures.extend(texture);
        }
        for (name, value) in &self.supplied {
            let value = value(instance, draw);
            draw.uniforms.set(name, value);
        }
        for (name, slot) in &self.texture_sizes {
            if material.chosen_value(name).is_none() && material.chosen_texture(slot).is_some() {
                let size = supplied::get_texture_size(instance, draw, slot);
                draw.uniforms.set(name, size);
            }
        }
    }
}

fn create_slot(name: &str, is_used: bool, convention: Option<TextureConvention>) -> Slot {
    static EMBLEMS: [OnceLock<Texture>; 2] = [const { OnceLock::new() }; 2];
    let mut slot = Slot::new(name, move || match convention {
        // A slot that nothing reads is not worth drawing the emblem for.
        _ if !is_used => Texture::unbound(),
        None => textures::emblem(),
        Some(convention) => cached(&EMBLEMS[convention as usize], || {
            let image = textures::emblem().image().clone();
            convention.create_texture(image.into()).expect("the emblem has a valid size")
        })
        .clone(),
    });
    (slot.convention, slot.is_placeholder) = (convention, is_used);
    slot
}
