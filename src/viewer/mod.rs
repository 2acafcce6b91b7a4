//! The live window. docs/viewer.md is its manual.
//!
//! ```text
//! window -> input -> app and panels (egui) -> paint: our rasterizer -> compose -> window
//!                            ^                                          ^
//!                            v                                          |
//!            document -> session <-> worker: frames, pictures, traces, verdicts
//! ```
//!
//! The scene is drawn on other threads, so a slow shader does not slow the controls. Nothing is
//! drawn while nothing changes.

mod app;
mod compose;
mod document;
mod input;
mod paint;
mod panels;
mod save;
mod session;
mod stage;
mod theme;
mod worker;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use minifb::{ScaleMode, Window, WindowOptions};

use self::app::App;
use self::input::Input;
use self::paint::Painter;
use self::session::TICK;
use crate::input::Overrides;
use crate::oracle::Oracle;
use crate::{Error, Result, Size};

/// minifb is not told when the window is uncovered, so a still one is shown again this often.
const REFRESH: Duration = Duration::from_millis(500);

/// What a window opens with.
#[derive(Clone, Debug)]
pub struct Viewer {
    /// As for [`input::open`](crate::input::open); none opens a gallery of the built-in effects.
    pub input: Option<String>,
    /// Changes to the input. With a size, the frame keeps it instead of fitting the window.
    pub overrides: Overrides,
    /// Start paused at this time.
    pub time: Option<f32>,
    /// A GPU's frame to compare with.
    pub frame: Option<PathBuf>,
    /// Gives the ranges and verdicts.
    pub oracle: Oracle,
    /// The window's size.
    pub window: Size,
    /// Close after timing this many frames.
    pub frames: Option<NonZeroU32>,
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "there is no display to open a window on ({cause}); \
         `pixelproof render` draws to a file without one"
    ))
}

impl Viewer {
    /// Shows the window until it is closed. If `frames` were timed, it gives their rate a second.
    ///
    /// Fails if there is no display, or the input cannot be opened. A mistake inside a shader or a
    /// scene is shown in the window instead, until the file is mended.
    pub fn run(&self) -> Result<Option<f64>> {
        let mut app = App::new(self)?;
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let (width, height) = (self.window.width() as usize, self.window.height() as usize);
        let mut title = app.title();
        let mut window = Window::new(&title, width, height, options).map_err(unavailable)?;
        window.set_target_fps(0);
        let (mut input, mut painter) = (Input::new(&mut window), Painter::new(self.oracle.simd)?);
        let context = egui::Context::default();
        theme::set_style(&context);

        let (mut tick, mut shown) = (Instant::now(), Instant::now());
        let (mut repaint, mut first_frame) = (Some(tick), None);
        while window.is_open() {
            let (raw, has_news) = (input.take(&window, &context), app.poll());
            let is_due = repaint.is_some_and(|time| time <= Instant::now());
            let must_draw = has_news || is_due || input.is_fresh;
            if must_draw {
                let output = context.run_ui(raw, |ui| app.show(ui));
                let delay = output.viewport_output.values().map(|view| view.repaint_delay).min();
                repaint = delay.and_then(|delay| Instant::now().checked_add(delay));
                input.set_cursor(&mut window, output.platform_output.cursor_icon);
                painter.paint(&context, output, input.size, app.backdrop())?;
                if title != app.title() {
                    title = app.title();
                    window.set_title(&title);
                }
            } else {
                app.request();
            }
            if must_draw || shown.elapsed() > REFRESH {
                let (pixels, [width, height]) = painter.pixels();
                let refused = |cause| Error::Invalid(format!("cannot show the window: {cause}"));
                window.update_with_buffer(pixels, width, height).map_err(refused)?;
                input.poll(&window, &context);
                shown = Instant::now();
            }

            if let Some(wanted) = self.frames.map(NonZeroU32::get) {
                if let Some(error) = app.error() {
                    return Err(Error::Invalid(error.to_owned()));
                }
                let start = (app.frames_shown > 0).then(|| *first_frame.get_or_insert(shown));
                if let Some(start) = start.filter(|_| app.frames_shown > wanted) {
                    return Ok(Some(f64::from(wanted) / start.elapsed().as_secs_f64()));
                }
            }
            tick = (tick + TICK).max(Instant::now() - TICK);
            // A frame that is a little late is waited for, and the time is made up on the next.
            while let Some(left) = (if app.worker.is_working() { tick + TICK } else { tick })
                .checked_duration_since(Instant::now())
            {
                app.worker.pause(left.min(input.patience().unwrap_or(left)));
                window.update();
                input.poll(&window, &context);
            }
        }
        Ok(None)
    }
}
