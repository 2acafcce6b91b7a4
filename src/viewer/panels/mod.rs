//! The interface: one file for each part of the window.

mod bars;
mod compare;
mod gallery;
mod inspector;
mod pixel;
mod stage;
mod steps;

use egui::{CentralPanel, Color32, Frame, Margin, Panel, RichText, ScrollArea, Ui, vec2};

pub(super) use self::gallery::Gallery;
use super::document::Document;
use super::session::{Session, Tab};
use super::theme::QUIET;
use crate::oracle::Oracle;

const PADDED: Frame = Frame { inner_margin: Margin::symmetric(10, 7), ..Frame::NONE };

fn quiet(text: impl Into<String>) -> RichText {
    RichText::new(text).color(QUIET)
}

fn code(text: impl Into<String>) -> RichText {
    RichText::new(text).monospace()
}

/// A square of a pixel's colour, and its bytes.
fn swatch(ui: &mut Ui, label: &str, bytes: [u8; 4]) {
    ui.horizontal(|ui| {
        let [red, green, blue, alpha] = bytes;
        let color = Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        egui::color_picker::show_color(ui, color.to_opaque(), vec2(18.0, 18.0));
        ui.label(code(format!("{bytes:?}")));
        ui.label(quiet(label));
    });
}

/// Shows the gallery, and returns the effect that the user chose.
pub(super) fn gallery(ui: &mut Ui, gallery: &mut Gallery) -> Option<Document> {
    CentralPanel::default().frame(PADDED).show(ui, |ui| gallery.show(ui)).inner
}

/// Shows an open input, and returns whether the user left it for the gallery.
pub(super) fn session(ui: &mut Ui, session: &mut Session, oracle: &Oracle) -> bool {
    bars::shortcuts(ui.ctx(), session);
    let top = Panel::top("top").frame(PADDED).show(ui, |ui| bars::top(ui, session));
    let bottom = Panel::bottom("timeline").frame(PADDED);
    bottom.show(ui, |ui| bars::timeline(ui, session));
    if session.has_panels {
        let left = Panel::left("material").frame(PADDED).default_size(280.0).min_size(240.0);
        left.show(ui, |ui| scrolling(ui, "material", |ui| inspector::show(ui, session)));
        let right = Panel::right("study").frame(PADDED).default_size(370.0).min_size(260.0);
        right.show(ui, |ui| study(ui, session));
    }
    CentralPanel::default().frame(Frame::NONE).show(ui, |ui| stage::show(ui, session, oracle));
    top.inner
}

fn scrolling(ui: &mut Ui, name: &str, show: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, show);
}

fn study(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        for (tab, name) in
            [(Tab::Steps, "Steps"), (Tab::Pixel, "Pixel"), (Tab::Compare, "GPU frame")]
        {
            ui.selectable_value(&mut session.tab, tab, RichText::new(name).heading());
        }
    });
    ui.separator();
    match session.tab {
        Tab::Steps => steps::show(ui, session),
        Tab::Pixel => scrolling(ui, "pixel", |ui| pixel::show(ui, session)),
        Tab::Compare => scrolling(ui, "compare", |ui| compare::show(ui, session)),
    }
}
