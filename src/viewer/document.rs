//! What is open in the window: an input, and the changes made to it there, which outlive reloads.

use std::sync::Arc;

use glam::Vec3;

use crate::input::{self, Overrides};
use crate::math::exact::{atan2, cos, sin};
use crate::raster::DrawList;
use crate::scene::{Action, Camera, Event, Look, Node, Perspective};
use crate::watch::Watch;
use crate::{Error, Result, Scene, Size};

/// A parameter that marks a material as one that can be hit.
const HIT_CENTER: &str = "hit_center";

#[derive(Clone, Default)]
pub(super) struct Changes {
    /// Addresses and values, as `--set` takes them.
    pub values: Vec<(String, String)>,
    /// Where a 3D camera has been moved to.
    pub eye: Option<Vec3>,
    /// The latest hit, with the material that took it.
    hit: Option<(String, Event)>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.eye.is_none()
    }

    fn applied(&self, mut scene: Scene) -> Scene {
        for (address, text) in &self.values {
            // The parameter may have gone from the file since, and may come back.
            _ = scene.set_text(address, text);
        }
        if let (Camera::Perspective(camera), Some(eye)) = (&mut scene.frame.camera, self.eye) {
            camera.position = eye.into();
        }
        if let Some((material, hit)) = &self.hit {
            let figures = scene.frame.nodes_mut().filter_map(|node| node.figure.as_mut());
            for figure in figures.filter(|figure| figure.look.material.name == *material) {
                figure.events.push(hit.clone());
            }
        }
        scene
    }
}

/// One material of the scene.
pub(super) struct Outfit {
    pub look: Arc<Look>,
    /// Whether the wind drives it.
    pub sways: bool,
}

#[derive(Default)]
pub(super) struct Document {
    pub input: String,
    pub overrides: Overrides,
    pub changes: Changes,
    /// Why the files, as they are now, do not open.
    pub error: Option<String>,
    /// Rises with every change to the scene.
    pub revision: u64,
    /// In order of first use.
    pub outfits: Vec<Outfit>,
    watch: Watch,
    /// The last scene that opened; that with the changes; and that at the size last drawn.
    opened: Option<Scene>,
    changed: Option<Scene>,
    sized: Option<Scene>,
}

impl Document {
    /// Fails unless the input opens, or has a mistake that saving one of its files can mend.
    pub fn open(input: &str, overrides: Overrides) -> Result<Self> {
        let mut document = Self { input: input.to_owned(), overrides, ..Self::default() };
        match document.load() {
            Ok(()) | Err(Error::Source(_)) => Ok(document),
            Err(error) => Err(error),
        }
    }

    fn load(&mut self) -> Result<()> {
        let scene;
        (scene, self.watch) = Watch::during(|| input::open(&self.input, &self.overrides));
        self.error = scene.as_ref().err().map(Error::to_string);
        self.opened = Some(scene?);
        self.change(|_| {});
        Ok(())
    }

    /// Reloads if a file has been saved, and says whether one was.
    pub fn refresh(&mut self) -> bool {
        let has_changed = self.watch.has_changed();
        if has_changed {
            _ = self.load();
        }
        has_changed
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.changed.as_ref()
    }

    pub fn change(&mut self, edit: impl FnOnce(&mut Changes)) {
        edit(&mut self.changes);
        self.changed = self.opened.clone().map(|scene| self.changes.applied(scene));
        (self.sized, self.revision) = (None, self.revision + 1);
        self.outfits.clear();
        let canvases =
            self.changed.iter().flat_map(|scene| scene.offscreen.iter().chain([&scene.frame]));
        for Node { figure, sways, .. } in canvases.flat_map(|canvas| canvas.nodes()) {
            let Some(look) = figure.as_ref().map(|figure| &figure.look) else { continue };
            if !self.outfits.iter().any(|known| known.look.material.name == look.material.name) {
                self.outfits.push(Outfit { look: Arc::clone(look), sways: *sways });
            }
        }
    }

    pub fn set(&mut self, address: String, text: String) {
        self.change(|changes| {
            changes.values.retain(|(known, _)| *known != address);
            changes.values.push((address, text));
        });
    }

    /// None until the input has opened once.
    pub fn draw_list(&mut self, size: Size, time: f32) -> Option<Result<DrawList>> {
        self.sized.take_if(|sized| sized.size() != size);
        let scene = self.changed.as_ref()?;
        Some(self.sized.get_or_insert_with(|| scene.clone().with_size(size)).draw_list(time))
    }

    pub fn camera(&self) -> Option<&Perspective> {
        match &self.scene()?.frame.camera {
            Camera::Perspective(camera) => Some(camera),
            Camera::Flat(_) => None,
        }
    }

    /// Turns a 3D camera round its target by these radians, and multiplies its distance.
    pub fn orbit(&mut self, time: f32, [across, up]: [f32; 2], factor: f32) {
        /// Short of straight up or down, where the camera would have no sideways direction.
        const STEEPEST: f32 = 1.5;
        let Some(camera) = self.camera() else { return };
        let target = camera.target.at(time);
        let arm = camera.position.at(time) - target;
        let yaw = atan2(arm.x, arm.z) + across;
        let pitch = (atan2(arm.y, arm.with_y(0.0).length()) + up).clamp(-STEEPEST, STEEPEST);
        let direction = Vec3::new(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch));
        self.change(|changes| changes.eye = Some(target + direction * arm.length() * factor));
    }

    /// The names of the materials that react to a hit.
    pub fn shields(&self) -> impl Iterator<Item = &str> {
        let materials = self.outfits.iter().map(|outfit| &outfit.look.material);
        materials
            .filter(|material| material.parameter(HIT_CENTER).is_ok())
            .map(|material| &material.name[..])
    }

    pub fn hit(&mut self, material: &str, point: Vec3, time: f32) {
        let event = Event { time, action: Action::Hit(point) };
        self.change(|changes| {
            // A value that is set by hand would hold the flash still.
            let driven = ["hit_center", "hit_radius", "hit_intensity"]
                .map(|name| format!("{material}.{name}"));
            changes.values.retain(|(address, _)| !driven.contains(address));
            changes.hit = Some((material.to_owned(), event));
        });
    }
}
