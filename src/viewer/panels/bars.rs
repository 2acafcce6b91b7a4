//! The commands along the top, the timeline along the bottom, and their keys.

use std::time::Duration;

use egui::{
    Align, Button, ComboBox, Context, DragValue, Key, Layout, Modifiers, RichText, Slider, Ui,
};

use super::{code, quiet, steps};
use crate::viewer::session::{Session, Showing, Sizing};
use crate::{Error, Size};

pub fn shortcuts(context: &Context, session: &mut Session) {
    // A slider that has been clicked keeps the focus, but only a text box needs the keys.
    let focused = context.memory(|memory| memory.focused());
    if focused.is_some_and(|id| egui::TextEdit::load_state(context, id).is_some()) {
        return;
    }
    let with = |modifiers, key| {
        context.input_mut(|input| input.count_and_consume_key(modifiers, key)) as i32
    };
    let count = |key| with(Modifiers::NONE, key);
    if with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S) > 0 {
        save_scene(session);
    }
    if with(Modifiers::COMMAND, Key::S) > 0 {
        save_picture(session);
    }
    (0..count(Key::Space)).for_each(|_| session.toggle_playing());
    if let frames @ (..=-1 | 1..) = count(Key::ArrowRight) - count(Key::ArrowLeft) {
        session.step(frames);
    }
    if let places @ (..=-1 | 1..) = count(Key::ArrowDown) - count(Key::ArrowUp) {
        steps::walk(session, places);
    }
    if count(Key::Home) > 0 {
        session.time = 0.0;
    }
    if count(Key::F) > 0 {
        session.stage.reset();
    }
    session.has_panels ^= count(Key::P) > 0;
    for (key, showing) in
        [(Key::Num1, Showing::Frame), (Key::Num2, Showing::Capture), (Key::Num3, Showing::Verdicts)]
    {
        if count(key) > 0 && (session.capture.is_some() || showing == Showing::Frame) {
            session.showing = showing;
        }
    }
}

fn nothing_drawn() -> Error {
    Error::Invalid("there is nothing to save yet".to_owned())
}

fn save_picture(session: &mut Session) {
    let picture = session.picture().ok_or_else(nothing_drawn);
    let saved = picture.and_then(|picture| {
        session.document.save_picture(picture, session.showing == Showing::Frame)
    });
    session.notify(saved.map(|path| format!("Saved {}", path.display())));
}

fn save_scene(session: &mut Session) {
    let size = session.picture().ok_or_else(nothing_drawn).and_then(Size::of);
    let saved = size.and_then(|size| session.document.save_scene(size));
    session.notify(saved.map(|path| {
        let is_faithful = session.document.draws_like(&path, session.time).unwrap_or(false);
        let warning = if is_faithful { "" } else { ", but it does not draw quite this frame" };
        format!("Saved {}{warning}", path.display())
    }));
}

/// Returns whether the user asked for the gallery.
pub fn top(ui: &mut Ui, session: &mut Session) -> bool {
    let bar = |ui: &mut Ui| {
        let leaves = ui.button("Gallery").on_hover_text("All the built-in effects").clicked();
        ui.label(RichText::new(session.name()).heading());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.toggle_value(&mut session.has_panels, "Panels").on_hover_text("P");
            if ui
                .button("Save scene")
                .on_hover_text("The current values, as a new .toml (Ctrl+Shift+S)")
                .clicked()
            {
                save_scene(session);
            }
            if ui.button("Save PNG").on_hover_text("What is on the stage (Ctrl+S)").clicked() {
                save_picture(session);
            }
            ui.add_enabled_ui(session.capture.is_none(), |ui| sizing(ui, &mut session.sizing));
            if let Some(frame) = session.picture() {
                ui.label(quiet(format!("{}x{}", frame.width(), frame.height())));
            }
            if session.stage.is_moved() && ui.button("Reset zoom").on_hover_text("F").clicked() {
                session.stage.reset();
            }
        });
        leaves
    };
    ui.horizontal(bar).inner
}

fn sizing(ui: &mut Ui, sizing: &mut Sizing) {
    const CHOICES: [(Sizing, &str); 3] = [
        (Sizing::Fit, "Fit the window"),
        (Sizing::Fill, "Fill the window"),
        (Sizing::Own, "Scene's own size"),
    ];
    ComboBox::from_id_salt("sizing")
        .width(130.0)
        .selected_text(CHOICES[*sizing as usize].1)
        .show_ui(ui, |ui| {
            for (choice, name) in CHOICES {
                ui.selectable_value(sizing, choice, name);
            }
        });
}

pub fn timeline(ui: &mut Ui, session: &mut Session) {
    /// The timeline grows by this many seconds at a time.
    const PAGE: f32 = 10.0;
    ui.horizontal(|ui| {
        let mut button = |text, hint| {
            ui.add_sized([32.0, 22.0], Button::new(text)).on_hover_text(hint).clicked()
        };
        if button("⏮", "Back to the start (Home)") {
            session.time = 0.0;
        }
        if button("-1", "One frame back (Left)") {
            session.step(-1);
        }
        if button(if session.playing.is_some() { "⏸" } else { "▶" }, "Play or pause (Space)") {
            session.toggle_playing();
        }
        if button("+1", "One frame on (Right)") {
            session.step(1);
        }
        let mut time = session.time;
        let number = DragValue::new(&mut time).speed(0.01).fixed_decimals(3).suffix(" s");
        let is_typed = ui.add_sized([76.0, 22.0], number).changed();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(code(pace(session)))
                .on_hover_text("How long one frame of the scene takes to draw");
            // It must not shrink under a handle that is being dragged.
            session.timeline = session.timeline.max(PAGE * (session.time / PAGE).ceil());
            ui.spacing_mut().slider_width = ui.available_width().max(20.0);
            let slider = Slider::new(&mut time, 0.0..=session.timeline.max(PAGE)).show_value(false);
            let slider = slider.clamping(egui::SliderClamping::Never).smart_aim(false);
            if (ui.add(slider).changed() || is_typed) && time.is_finite() {
                session.seek(time);
            }
        });
    });
}

fn pace(session: &Session) -> String {
    let count = session.recent.len();
    let drawing =
        session.recent.iter().map(|&(_, drawing)| drawing).sum::<Duration>() / count.max(1) as u32;
    let rate = match (session.playing, &session.recent[..]) {
        (None, _) => "paused".to_owned(),
        (_, [(first, _), .., (last, _)]) => {
            format!("{:.0} fps", (count - 1) as f32 / (*last - *first).as_secs_f32())
        }
        _ => String::new(),
    };
    format!("{:6.1} ms {rate:>7}", 1000.0 * drawing.as_secs_f32())
}
