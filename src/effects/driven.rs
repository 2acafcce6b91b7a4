//! Effects that need some work on the host as well as a shader.

use glam::{Mat4, Vec3};

use crate::Result;
use crate::material::{Effect, Instance, Parameter, Slot, Stage};
use crate::math::transform;
use crate::port::Port;
use crate::raster::Draw;

/// The part of an effect that a game would run in a script. It is a pure function of the instance.
pub(super) trait Script: Send + Sync {
    /// The scale of the mesh about its own origin at each time, if the script changes it.
    const SCALE: Option<fn(f64) -> f64> = None;

    /// What users can set, besides the parameters of the shader.
    fn parameters(&self) -> Vec<Parameter> {
        Vec::new()
    }

    /// Changes the uniforms and textures that the port chose.
    fn adjust(&self, instance: &Instance, draw: &mut Draw) -> Result<()>;
}

/// A port under a script.
pub(super) struct Driven<S> {
    port: Port,
    script: S,
    parameters: Vec<Parameter>,
}

impl<S: Script> Driven<S> {
    pub fn new(port: Port, script: S) -> Self {
        let parameters = [port.parameters(), &script.parameters()].concat();
        Self { port, script, parameters }
    }
}

impl<S: Script> Effect for Driven<S> {
    fn name(&self) -> &str {
        self.port.name()
    }

    fn summary(&self) -> &str {
        self.port.summary()
    }

    fn stage(&self) -> Stage {
        self.port.stage()
    }

    fn moves_its_node(&self) -> bool {
        S::SCALE.is_some()
    }

    fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    fn slots(&self) -> &[Slot] {
        self.port.slots()
    }

    fn draws(&self, instance: &Instance) -> Result<Vec<Draw>> {
        let world = S::SCALE.map_or(instance.world, |scale_at| {
            let scale = Vec3::splat(scale_at(instance.view.time.into()) as f32);
            transform::compose(instance.world, Mat4::from_scale(scale))
        });
        let mut draws = self.port.draws(&Instance { world, ..*instance })?;
        draws.iter_mut().try_for_each(|draw| self.script.adjust(instance, draw))?;
        Ok(draws)
    }
}
