//! The state of one open input, and the job that it asks the worker for.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec3;
use image::RgbaImage;

use super::document::Document;
use super::stage::Stage;
use super::worker::{Done, Job};
use crate::explain::{PixelTrace, Scale, Topic};
use crate::oracle::Oracle;
use crate::program::Shader;
use crate::raster::DrawList;
use crate::{Capture, Result, Size};

/// One frame of the window, and one step of the timeline.
pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tab {
    #[default]
    Steps,
    Pixel,
    Compare,
}

/// What is on the stage.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Showing {
    #[default]
    Frame,
    /// An index into the topics.
    Step(usize),
    Capture,
    Verdicts,
}

/// The size that the frame is drawn at.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Sizing {
    /// As large as the stage, in the scene's proportions.
    #[default]
    Fit,
    Fill,
    /// The scene's own.
    Own,
}

/// All that a job depends on, so that none is done twice.
#[derive(Clone, Copy, PartialEq)]
struct Wish {
    revision: u64,
    time: f32,
    size: Size,
    step: Option<(usize, Scale)>,
    pixel: Option<[u32; 2]>,
    capture: Option<*const Capture>,
}

/// One open input.
#[derive(Default)]
pub(super) struct Session {
    pub document: Document,
    pub time: f32,
    /// While it plays, when `time` was last moved on.
    pub playing: Option<Instant>,
    /// How many seconds the timeline spans.
    pub timeline: f32,
    pub stage: Stage,
    pub sizing: Sizing,
    pub tab: Tab,
    pub showing: Showing,
    pub has_panels: bool,
    pub topics: Vec<Topic>,
    pub scale: Scale,
    pub pixel: Option<[u32; 2]>,
    /// The latest trace, with its time. It is not renewed while playing.
    pub trace: Option<(PixelTrace, f32)>,
    pub capture: Option<Arc<Capture>>,
    pub capture_path: String,
    /// The last job that succeeded, and why any since has failed.
    pub done: Option<Done>,
    failure: Option<String>,
    /// What the last command came to, and when.
    pub notice: Option<(String, Instant)>,
    /// When the frames of the last second arrived, and how long each took to draw.
    pub recent: Vec<(Instant, Duration)>,
    /// The shaders that the topics are of.
    shaders: Vec<Arc<Shader>>,
    wish: Option<Wish>,
}

impl Session {
    pub fn new(document: Document) -> Self {
        Self {
            sizing: if document.overrides.size.is_some() { Sizing::Own } else { Sizing::Fit },
            playing: Some(Instant::now()),
            has_panels: true,
            document,
            ..Self::default()
        }
    }

    pub fn name(&self) -> String {
        Path::new(&self.document.input)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    pub fn error(&self) -> Option<&str> {
        self.document.error.as_deref().or(self.failure.as_deref())
    }

    pub fn toggle_playing(&mut self) {
        self.playing = self.playing.is_none().then(Instant::now);
        match (self.playing, self.showing) {
            (None, _) => self.step(0),
            (_, Showing::Capture | Showing::Verdicts) => self.showing = Showing::Frame,
            _ => {}
        }
    }

    /// Pauses at `time`.
    pub fn seek(&mut self, time: f32) {
        (self.time, self.playing) = (time, None);
    }

    /// Pauses, this many whole frames on.
    pub fn step(&mut self, frames: i32) {
        let rate = TICK.as_secs_f32().recip().round();
        self.seek(((self.time * rate).round() + frames as f32).max(0.0) / rate);
    }

    pub fn select(&mut self, pixel: [u32; 2]) {
        (self.pixel, self.tab, self.has_panels) = (Some(pixel), Tab::Pixel, true);
        self.seek(self.done.as_ref().map_or(self.time, |done| done.time));
    }

    /// Hits a shield at `pixel`, and says whether there is one there.
    pub fn hit(&mut self, pixel: [u32; 2], oracle: &Oracle) -> bool {
        let find = |done: &Done| {
            self.document.shields().next()?;
            let trace = PixelTrace::new(&done.list, pixel, oracle).ok()?;
            let is_shield = |name: &str| self.document.shields().any(|shield| shield == name);
            let triangle =
                trace.triangles.into_iter().rfind(|it| it.is_front && is_shield(&it.material))?;
            let position = triangle.varyings.iter().find(|varying| varying.name == "v_position")?;
            Some((
                DVec3::from_array(*position.value.exact.first_chunk()?).as_vec3(),
                triangle.material,
            ))
        };
        let Some((point, material)) = self.done.as_ref().and_then(find) else { return false };
        self.document.hit(&material, point, self.time);
        true
    }

    pub fn load_capture(&mut self, path: &Path) -> Result<()> {
        let capture = Capture::read(path)?;
        self.seek(capture.time.unwrap_or(self.time));
        (self.capture, self.capture_path) = (Some(Arc::new(capture)), path.display().to_string());
        (self.tab, self.showing, self.wish) = (Tab::Compare, Showing::Verdicts, None);
        Ok(())
    }

    pub fn notify(&mut self, outcome: Result<String>) {
        self.notice = Some((outcome.unwrap_or_else(|error| error.to_string()), Instant::now()));
    }

    /// What is on the stage; the frame stands in for anything that is not ready.
    pub fn picture(&self) -> Option<&RgbaImage> {
        let done = self.done.as_ref()?;
        let chosen = match self.showing {
            Showing::Frame => None,
            Showing::Step(_) => done.picture.as_ref().map(|picture| &picture.image),
            Showing::Capture => self.capture.as_ref().map(|capture| &capture.image),
            Showing::Verdicts => done.judgement.as_ref().map(|(_, verdicts)| verdicts),
        };
        Some(chosen.unwrap_or(&done.frame))
    }

    fn size(&self) -> Option<Size> {
        let (own, room) = (self.document.scene()?.size(), self.stage.placement?.stage.size());
        let extent = egui::vec2(own.width() as f32, own.height() as f32);
        let size = match (&self.capture, self.sizing) {
            (Some(capture), _) => return Size::of(&capture.image).ok(),
            (_, Sizing::Own) => extent,
            (_, Sizing::Fit) => (extent * (room / extent).min_elem()).round(),
            (_, Sizing::Fill) => room,
        };
        // The panels may leave no room, and frames must still come.
        Size::new((size.x as u32).max(1), (size.y as u32).max(1)).ok()
    }

    /// None if nothing has changed since the last.
    pub fn job(&mut self) -> Option<Result<Job>> {
        if let Some(since) = &mut self.playing {
            self.time += std::mem::replace(since, Instant::now()).elapsed().as_secs_f32();
        }
        let (size, time, is_paused) = (self.size()?, self.time, self.playing.is_none());
        if let (Some(Wish { size: old, .. }), Some([x, y])) = (self.wish, &mut self.pixel) {
            // The traced pixel keeps its place in a frame of another size.
            (*x, *y) = (*x * size.width() / old.width(), *y * size.height() / old.height());
        }
        let step =
            if let Showing::Step(index) = self.showing { Some((index, self.scale)) } else { None };
        let is_inside = |&[x, y]: &[u32; 2]| x < size.width() && y < size.height();
        let pixel = self.pixel.filter(is_inside).filter(|_| is_paused);
        let capture = self.capture.clone().filter(|_| is_paused);
        let revision = self.document.revision;
        let wish =
            Wish { revision, time, size, step, pixel, capture: capture.as_ref().map(Arc::as_ptr) };
        if self.wish.replace(wish) == Some(wish) {
            return None;
        }
        let list = self.document.draw_list(size, time)?;
        let job = |list| {
            self.follow_shaders(&list);
            let topic = self.topic().map(|topic| (topic.clone(), self.scale));
            Job { list, time, topic, pixel, capture }
        };
        Some(list.map(job))
    }

    fn follow_shaders(&mut self, list: &DrawList) {
        let mut shaders: Vec<_> = list.frame.draws.iter().map(|draw| &draw.shader).collect();
        shaders.sort_unstable_by_key(|shader| Arc::as_ptr(shader));
        shaders.dedup_by_key(|shader| Arc::as_ptr(shader));
        if !shaders
            .iter()
            .map(|shader| Arc::as_ptr(shader))
            .eq(self.shaders.iter().map(Arc::as_ptr))
        {
            self.shaders = shaders.into_iter().cloned().collect();
            self.replace_topics(Topic::all(list));
        }
    }

    /// The step that is on the stage.
    pub fn topic(&self) -> Option<&Topic> {
        if let Showing::Step(index) = self.showing { self.topics.get(index) } else { None }
    }

    /// Stays on the nearest step of the same name.
    fn replace_topics(&mut self, topics: Vec<Topic>) {
        if let (Showing::Step(was), Some(old)) = (self.showing, self.topic()) {
            let is_same = |&index: &usize| {
                (&topics[index].material, &topics[index].name) == (&old.material, &old.name)
            };
            let nearest = (0..topics.len()).filter(is_same).min_by_key(|index| index.abs_diff(was));
            self.showing = nearest.map_or(Showing::Frame, Showing::Step);
        }
        self.topics = topics;
    }

    pub fn has_asked(&self) -> bool {
        self.wish.is_some()
    }

    pub fn receive(&mut self, result: Result<Done>) {
        self.failure = result.as_ref().err().map(ToString::to_string);
        let Ok(mut done) = result else { return };
        self.recent.retain(|(arrival, _)| arrival.elapsed() < Duration::from_secs(1));
        self.recent.push((Instant::now(), done.drawing));
        if let Some(trace) = done.trace.take() {
            self.trace = Some((trace, done.time));
        }
        self.done = Some(done);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_drawn_even_with_no_room_for_it() {
        let mut session = Session::new(Document::open("ring", Default::default()).unwrap());
        session.stage.place(egui::Rect::ZERO, egui::Vec2::splat(1.0));
        assert!(session.job().is_some_and(|job| job.is_ok()));
    }
}
