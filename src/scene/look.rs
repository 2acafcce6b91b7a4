//! A material as a scene uses it: with keyframes, and with changes to its render state.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::{Ease, Track};
use crate::material::Kind;
use crate::raster::{Blend, Cull, Depth, State, Stencil};
use crate::{Material, Result};

/// Parts of a [`State`] that replace an effect's own. `None` leaves a part as the effect has it,
/// and `Some(None)` turns it off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each replaces the field of `State` that has its name")]
pub struct StateChanges {
    pub cull: Option<Cull>,
    pub alpha_test: Option<Option<f32>>,
    pub stencil: Option<Option<Stencil>>,
    pub depth: Option<Option<Depth>>,
    pub blend: Option<Option<Blend>>,
    pub color_mask: Option<[bool; 4]>,
}

impl StateChanges {
    pub(super) fn apply(&self, state: State) -> State {
        State {
            cull: self.cull.unwrap_or(state.cull),
            scissor: state.scissor,
            alpha_test: self.alpha_test.unwrap_or(state.alpha_test),
            stencil: self.stencil.unwrap_or(state.stencil),
            depth: self.depth.unwrap_or(state.depth),
            blend: self.blend.unwrap_or(state.blend),
            color_mask: self.color_mask.unwrap_or(state.color_mask),
        }
    }
}

/// How a figure is shaded. Neighbouring sprites with equal looks become one draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// The effect, its textures, and the values that have no keyframes.
    pub material: Material,
    /// Applied to every pass of the effect.
    pub state: StateChanges,
    tracks: BTreeMap<String, Track<Vec<f64>>>,
    /// Parameters that events and controllers leave alone.
    pinned: BTreeSet<String>,
}

impl From<Material> for Look {
    fn from(material: Material) -> Self {
        let (state, tracks, pinned) = Default::default();
        Self { material, state, tracks, pinned }
    }
}

impl Look {
    /// Sets a parameter, and drops its keyframes.
    pub fn set(&mut self, name: &str, numbers: Vec<f64>) -> Result<&mut Self> {
        self.material.set(name, numbers)?;
        self.tracks.remove(name);
        Ok(self)
    }

    /// Gives a parameter keyframes. A switch or a choice jumps from one to the next.
    pub fn animate(&mut self, name: &str, mut track: Track<Vec<f64>>) -> Result<&mut Self> {
        let parameter = self.material.parameter(name)?;
        for (value, ease) in track.keys_mut() {
            *value = parameter.accept(std::mem::take(value))?;
            if parameter.kind.is_compile_time() {
                *ease = Ease::Step;
            }
        }
        self.tracks.insert(name.to_owned(), track);
        Ok(self)
    }

    /// Sets a parameter for good, from text.
    pub(super) fn pin(&mut self, name: &str, text: &str) -> Result<()> {
        self.set(name, self.material.parameter(name)?.parse(text)?)?;
        self.pinned.insert(name.to_owned());
        Ok(())
    }

    pub(super) fn list_key_times(&self) -> Vec<f32> {
        self.tracks.values().flat_map(Track::list_key_times).collect()
    }

    pub(crate) fn has_keyframes(&self, name: &str) -> bool {
        self.tracks.contains_key(name)
    }

    pub(super) fn has_parameter(&self, name: &str) -> bool {
        self.material.effect().parameters().iter().any(|parameter| parameter.name == name)
    }

    /// The material at `time`. `driven` has the last word on the parameters that the effect has.
    pub(crate) fn at(&self, time: f32, driven: Vec<(&str, Vec<f64>)>) -> Result<Cow<'_, Material>> {
        let mut material = Cow::Borrowed(&self.material);
        let keyed = self.tracks.iter().map(|(name, track)| {
            let mut numbers = track.at(time);
            // An ease may overshoot, and a palette has no colours beyond 0 and 1.
            if self.material.parameter(name).is_ok_and(|it| it.kind == Kind::Palette) {
                numbers.iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0));
            }
            (name.as_str(), numbers)
        });
        let is_free = |name: &str| self.has_parameter(name) && !self.pinned.contains(name);
        for (name, numbers) in keyed.chain(driven.into_iter().filter(|(name, _)| is_free(name))) {
            material.to_mut().set(name, numbers)?;
        }
        Ok(material)
    }
}
