//! The middle of the window: zooming, panning, orbiting and clicking, and what is written over it.

use std::time::Duration;

use egui::{
    Align2, Color32, CursorIcon, FontId, PointerButton, Rect, Response, Sense, Stroke, StrokeKind,
    Ui, Vec2, vec2,
};

use crate::oracle::Oracle;
use crate::viewer::session::{Session, Showing};
use crate::viewer::stage::{Placement, extent};
use crate::viewer::theme::{ACCENT, BAD, QUIET, TEXT};

/// From these zooms on, pixels have outlines, and then their bytes written in them.
const GRID_ZOOM: f32 = 12.0;
const NUMBERS_ZOOM: f32 = 60.0;

const NOTICE_TIME: Duration = Duration::from_secs(5);

/// The unsmoothed vertical wheel movement of this frame, so that one notch is one zoom step.
fn sum_wheel_deltas(input: &egui::InputState) -> f32 {
    let get_delta = |event: &egui::Event| match event {
        egui::Event::MouseWheel { delta, .. } => delta.y,
        _ => 0.0,
    };
    input.events.iter().map(get_delta).sum()
}

pub fn show(ui: &mut Ui, session: &mut Session, oracle: &Oracle) {
    let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
    let (area, scale) = (response.rect, ui.pixels_per_point());
    let stage = Rect::from_min_max((area.min * scale).round(), (area.max * scale).round());
    let extent = session.picture().map_or(Vec2::splat(1.0), extent);
    let before = session.stage.place(stage, extent);
    let pointer = response.hover_pos().map(|pointer| pointer * scale);
    let under =
        pointer.map(|pointer| ((pointer + vec2(0.5, 0.5) - before.origin) / before.zoom).floor());
    let under = under.filter(|at| at.min_elem() >= 0.0 && (extent - *at).min_elem() > 0.0);
    let under = under.map(|at| [at.x as u32, at.y as u32]);

    if let (Some(pointer), notches @ (..0.0 | 0.1..)) = (pointer, ui.input(sum_wheel_deltas)) {
        session.stage.zoom_about(pointer, notches > 0.0, before);
    }
    drag(ui, &response, session, before.zoom / scale);
    if let Some(pixel) = under.filter(|_| response.clicked() || response.secondary_clicked()) {
        let may_hit = response.clicked() && session.playing.is_some();
        if !(may_hit && session.hit(pixel, oracle)) {
            session.select(pixel);
        }
        ui.ctx().request_repaint();
    }
    let placement = session.stage.place(stage, extent);
    mark_pixels(ui, session, placement);
    write_over(ui, session, under);
}

fn drag(ui: &Ui, response: &Response, session: &mut Session, points_per_pixel: f32) {
    const RADIANS_PER_POINT: f32 = 0.008;
    let moved = response.drag_delta();
    if response.hovered() {
        ui.ctx().set_cursor_icon(if response.dragged() {
            CursorIcon::Grabbing
        } else {
            CursorIcon::Crosshair
        });
    }
    if moved == Vec2::ZERO {
        return;
    }
    if response.dragged_by(PointerButton::Primary) && session.document.camera().is_some() {
        session.document.orbit(
            session.time,
            [-moved.x, moved.y].map(|part| part * RADIANS_PER_POINT),
            1.0,
        );
    } else {
        session.stage.pan -= moved / points_per_pixel;
    }
}

fn mark_pixels(ui: &Ui, session: &Session, Placement { stage, origin, zoom }: Placement) {
    let (Some(picture), painter, scale) = (session.picture(), ui.painter(), ui.pixels_per_point())
    else {
        return;
    };
    let square = |x: u32, y: u32| {
        Rect::from_min_size(origin + vec2(x as f32, y as f32) * zoom, Vec2::splat(zoom)) / scale
    };
    if zoom >= GRID_ZOOM {
        let (first, end) = (
            ((stage.min - origin) / zoom).floor(),
            ((stage.max - origin) / zoom).ceil().min(extent(picture)),
        );
        let (columns, rows) = (first.x as u32..end.x as u32, first.y as u32..end.y as u32);
        let all = square(columns.start, rows.start)
            .union(square(columns.end.max(1) - 1, rows.end.max(1) - 1));
        let line = Stroke::new(1.0 / scale, Color32::from_rgba_unmultiplied(128, 128, 128, 70));
        columns.clone().for_each(|x| _ = painter.vline(square(x, 0).left(), all.y_range(), line));
        rows.clone().for_each(|y| _ = painter.hline(all.x_range(), square(0, y).top(), line));
        let pixels = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        for (x, y) in pixels.take_while(|_| zoom >= NUMBERS_ZOOM * scale) {
            let [red, green, blue, alpha] = picture[(x, y)].0.map(u32::from);
            let is_bright = (3 * red + 6 * green + blue) * alpha > 1400 * 255;
            let (text, font) =
                (format!("{red}\n{green}\n{blue}\n{alpha}"), FontId::monospace(11.0));
            let color = if is_bright { Color32::BLACK } else { Color32::WHITE };
            painter.text(square(x, y).center(), Align2::CENTER_CENTER, text, font, color);
        }
    }
    if let Some([x, y]) = session.pixel {
        let marker =
            square(x, y).union(Rect::from_center_size(square(x, y).center(), Vec2::splat(7.0)));
        painter.rect_stroke(marker, 0, Stroke::new(3.0_f32, Color32::BLACK), StrokeKind::Outside);
        painter.rect_stroke(
            marker.expand(1.0),
            0,
            Stroke::new(1.0_f32, Color32::WHITE),
            StrokeKind::Outside,
        );
    }
}

/// Text on a dark plate, in a corner of the stage.
fn plate(ui: &Ui, corner: Align2, text: String, font: FontId, color: Color32) {
    let (painter, room) = (ui.painter(), ui.max_rect().shrink(14.0));
    let galley = painter.layout(text, font, color, room.width());
    let place = corner.align_size_within_rect(galley.size(), room);
    painter.rect_filled(place.expand2(vec2(7.0, 5.0)), 4, Color32::from_black_alpha(235));
    painter.galley(place.min, galley, color);
}

fn write_over(ui: &Ui, session: &Session, under: Option<[u32; 2]>) {
    let (prose, small) = (FontId::proportional(14.0), FontId::proportional(12.0));
    let subject = match session.showing {
        Showing::Frame => session.capture.as_ref().map(|_| "The exact frame".to_owned()),
        Showing::Step(_) => session.topic().map(|topic| topic.name.clone()),
        Showing::Capture => Some("The GPU's frame".to_owned()),
        Showing::Verdicts => Some(
            "Verdicts: red is outside its range, amber is undecided, blue is matched".to_owned(),
        ),
    };
    match (session.error(), subject) {
        (Some(error), _) => {
            let advice = if session.document.error.is_some() {
                "\n\nMend the file and save it."
            } else {
                ""
            };
            plate(ui, Align2::LEFT_TOP, format!("{error}{advice}"), FontId::monospace(13.0), BAD);
        }
        (None, Some(subject)) => plate(ui, Align2::LEFT_TOP, subject, prose.clone(), ACCENT),
        (None, None) => {}
    }
    if let Some((notice, since)) =
        session.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_TIME)
    {
        ui.ctx().request_repaint_after(NOTICE_TIME.saturating_sub(since.elapsed()));
        return plate(ui, Align2::CENTER_BOTTOM, notice.clone(), prose, TEXT);
    }
    match under.and_then(|pixel| reading(session, pixel)) {
        Some(reading) => plate(ui, Align2::LEFT_BOTTOM, reading, FontId::monospace(12.0), TEXT),
        None => plate(ui, Align2::CENTER_BOTTOM, hint(session), small, QUIET),
    }
}

fn reading(session: &Session, pixel @ [x, y]: [u32; 2]) -> Option<String> {
    let picture = session.done.as_ref()?.picture.as_ref();
    Some(match (session.topic(), picture.map(|picture| picture.value(pixel))) {
        (Some(topic), Some(Some(value))) => format!("{x},{y}  {} = {value}", topic.name),
        (Some(topic), _) => format!("{x},{y}  {} is not computed here", topic.name),
        _ => format!("{x},{y}  {:?}", session.picture()?.get_pixel_checked(x, y)?.0),
    })
}

fn hint(session: &Session) -> String {
    let click = match session.document.shields().next().filter(|_| session.playing.is_some()) {
        Some(_) => "Click to hit the shield  ·  Right-click to trace a pixel",
        None => "Click a pixel to trace it",
    };
    let drag = if session.document.camera().is_some() { "  ·  Drag to orbit" } else { "" };
    format!("{click}{drag}  ·  Scroll to zoom")
}
