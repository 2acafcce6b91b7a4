//! The whole window: the gallery or one open input, and the worker that draws for it.

use std::time::{Duration, Instant};

use super::Viewer;
use super::compose::Backdrop;
use super::document::Document;
use super::panels::{self, Gallery};
use super::session::Session;
use super::worker::Worker;
use crate::Result;
use crate::explain::PixelTrace;
use crate::oracle::Oracle;

/// How often the open files are looked at.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// In a narrower window the panels would leave little or nothing of the stage.
const LEAST_WIDTH_FOR_PANELS: u32 = 800;

pub(super) struct App {
    pub worker: Worker,
    oracle: Oracle,
    gallery: Gallery,
    /// None in the gallery.
    session: Option<Session>,
    pub frames_shown: u32,
    watched: Instant,
}

impl App {
    pub fn new(viewer: &Viewer) -> Result<Self> {
        let open = |input: &String| -> Result<_> {
            let mut session = Session::new(Document::open(input, viewer.overrides.clone())?);
            session.has_panels = viewer.window.width() >= LEAST_WIDTH_FOR_PANELS;
            viewer.frame.iter().try_for_each(|path| session.load_capture(path))?;
            viewer.time.inspect(|&time| session.seek(time));
            Ok(session)
        };
        Ok(Self {
            session: viewer.input.as_ref().map(open).transpose()?,
            worker: Worker::start(viewer.oracle.clone()),
            oracle: viewer.oracle.clone(),
            gallery: Gallery::default(),
            frames_shown: 0,
            watched: Instant::now(),
        })
    }

    /// Takes in finished work and saved files, and says whether there were any.
    pub fn poll(&mut self) -> bool {
        let result = self.worker.take();
        let Some(session) = &mut self.session else { return false };
        // A result that it did not ask for was for an input that has been closed.
        let result = result.filter(|_| session.has_asked());
        let mut has_news = result.is_some();
        if let Some(result) = result {
            session.receive(result);
            self.frames_shown = self.frames_shown.wrapping_add(1);
        }
        if self.watched.elapsed() > WATCH_INTERVAL {
            self.watched = Instant::now();
            has_news |= session.document.refresh();
        }
        has_news
    }

    /// Lays out one frame of the interface, and acts on what the user did.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let was_in_gallery = self.session.is_none();
        if was_in_gallery {
            self.session = panels::gallery(ui, &mut self.gallery).map(Session::new);
        } else {
            self.session.take_if(|session| panels::session(ui, session, &self.oracle));
            self.request();
        }
        if was_in_gallery != self.session.is_none() {
            ui.request_repaint();
        }
    }

    /// Starts a job if what is wanted has changed, and the last job is done.
    pub fn request(&mut self) {
        if let Some(job) =
            self.session.as_mut().filter(|_| !self.worker.is_busy()).and_then(Session::job)
        {
            self.worker.begin(job);
        }
    }

    pub fn error(&self) -> Option<&str> {
        self.session.as_ref()?.error()
    }

    pub fn backdrop(&self) -> Option<Backdrop<'_>> {
        let session = self.session.as_ref()?;
        Some((session.picture(), session.stage.placement?))
    }

    pub fn title(&self) -> String {
        let mut parts = Vec::new();
        if let Some(session) = &self.session {
            parts.push(session.name());
            parts.extend(session.error().map(|_| "error".to_owned()));
            parts.extend(
                session.playing.is_none().then(|| format!("paused at {:.3} s", session.time)),
            );
            let trace = session.trace.as_ref().filter(|_| session.playing.is_none());
            parts.extend(trace.map(|(PixelTrace { pixel: [x, y], color, .. }, _)| {
                format!("{x},{y} is {color:?}")
            }));
        }
        parts.push("pixelproof".to_owned());
        parts.join(" - ")
    }
}
