//! The named values of the shader, each of which can be put on the stage.

use egui::{Color32, Mesh, Panel, Rect, RichText, Sense, TextWrapMode, Ui, vec2};

use super::{code, quiet, scrolling};
use crate::explain::{Legend, Scale, Topic};
use crate::viewer::session::{Session, Showing, Tab};
use crate::viewer::theme::ACCENT;

/// Moves through the steps, which end in the frame itself and then start again.
pub fn walk(session: &mut Session, places: i32) {
    let count = session.topics.len();
    let now = if let Showing::Step(index) = session.showing { index } else { count };
    let next = (now as i32 + places).rem_euclid(count as i32 + 1) as usize;
    session.showing = if next < count { Showing::Step(next) } else { Showing::Frame };
    session.tab = Tab::Steps;
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let height = (0.52 * ui.available_height()).round();
    let details = Panel::bottom("step").frame(egui::Frame::NONE).exact_size(height);
    details.show(ui, |ui| scrolling(ui, "step", |ui| details_of(ui, session)));
    scrolling(ui, "steps", |ui| list(ui, session));
}

fn list(ui: &mut Ui, session: &mut Session) {
    let Session { topics, showing, .. } = session;
    let last_shown = ui.data_mut(|data| {
        let last = data.get_temp_mut_or(egui::Id::unique("last step"), *showing);
        std::mem::replace(last, *showing)
    });
    let has_several = topics.iter().any(|topic| topic.material != topics[0].material);
    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut row = |ui: &mut Ui, choice: Showing, name: RichText, detail: RichText| {
        let button =
            egui::Button::selectable(*showing == choice, (name, egui::Atom::grow(), detail));
        let response = ui.add_sized([ui.available_width(), 21.0], button);
        if response.clicked() {
            *showing = choice;
        } else if *showing == choice && last_shown != choice {
            response.scroll_to_me(None);
        }
    };
    for (index, topic) in topics.iter().enumerate() {
        if has_several
            && index.checked_sub(1).is_none_or(|last| topics[last].material != topic.material)
        {
            ui.label(RichText::new(&topic.material).strong());
        }
        let detail = match &topic.source {
            Some(source) => format!("line {}", source.line),
            None => if topic.is_input() { "input" } else { "" }.to_owned(),
        };
        row(ui, Showing::Step(index), code(&topic.name).size(13.0), quiet(detail).small());
    }
    row(ui, Showing::Frame, "The finished frame".into(), quiet(""));
}

fn details_of(ui: &mut Ui, session: &mut Session) {
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        for (name, hint, places) in [("Previous", "Up", -1), ("Next step", "Down", 1)] {
            if ui.button(name).on_hover_text(hint).clicked() {
                walk(session, places);
            }
        }
    });
    let Some(topic) = session.topic() else {
        ui.label(
            "A shader is a small program that runs once for every pixel, and works out that pixel's \
             colour. Above are its variables, in order.\n\n\
             Pick one to see its value at every pixel at once. Then move a slider, and watch what it does.",
        );
        return;
    };
    describe(ui, topic);
    if let Some(picture) = session.done.as_ref().and_then(|done| done.picture.as_ref()) {
        ui.add_space(4.0);
        legend(ui, &picture.legend);
    }
    ui.horizontal(|ui| {
        ui.label(quiet("Range"));
        ui.selectable_value(&mut session.scale, Scale::Fit, "Fit");
        ui.selectable_value(&mut session.scale, Scale::Fixed([0.0, 1.0]), "0 to 1");
        ui.selectable_value(&mut session.scale, Scale::Fixed([-1.0, 1.0]), "-1 to 1");
    });
}

fn describe(ui: &mut Ui, topic: &Topic) {
    let formula = topic.formula.as_ref().map(|formula| format!("{} = {formula}", topic.name));
    let statement = topic.source.as_ref().map(|source| source.text.clone()).or(formula);
    ui.label(code(statement.unwrap_or_else(|| topic.name.clone())).color(ACCENT).size(13.0));
    if !topic.note().is_empty() {
        ui.label(topic.note().replace('`', ""));
    }
}

fn legend(ui: &mut Ui, legend: &Legend) {
    let [low, high] = legend.ends();
    ui.horizontal(|ui| {
        ui.label(code(low));
        let (bar, _) = ui.allocate_exact_size(vec2(180.0, 15.0), Sense::hover());
        let (mut mesh, height) = (Mesh::default(), bar.height() / legend.ramps().len() as f32);
        for (index, &(_, [red, green, blue])) in legend.ramps().iter().enumerate() {
            let strip = Rect::from_min_size(
                bar.min + vec2(0.0, index as f32 * height),
                vec2(bar.width(), height),
            );
            mesh.add_colored_rect(strip, Color32::from_rgb(red, green, blue));
        }
        let at_left = mesh.vertices.iter_mut().filter(|vertex| vertex.pos.x == bar.min.x);
        at_left.for_each(|vertex| vertex.color = Color32::BLACK);
        ui.painter().add(mesh);
        ui.label(code(high));
    });
    ui.label(quiet(legend.describe().join("\n")).small());
}
