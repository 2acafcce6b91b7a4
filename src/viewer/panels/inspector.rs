//! A control for each parameter of each material, made from what its effect declares.

use egui::{CollapsingHeader, ComboBox, DragValue, RichText, Slider, SliderClamping, Ui};

use super::quiet;
use crate::Material;
use crate::material::{Kind, Parameter};
use crate::scene::Wind;
use crate::viewer::document::Changes;
use crate::viewer::session::Session;

/// What the wind drives in a material that sways.
const SWAYED: [&str; 3] = ["wind", "angle", "bend"];

/// Room for the number beside a slider.
const NUMBER_WIDTH: f32 = 66.0;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (document, time) = (&mut session.document, session.time);
    ui.horizontal(|ui| {
        ui.label(RichText::new("Material").heading());
        if !document.changes.is_empty() && ui.button("Undo all changes").clicked() {
            document.change(|changes| *changes = Changes::default());
        }
    });
    ui.separator();
    if let Some(scene) =
        document.scene().filter(|_| document.outfits.iter().any(|outfit| outfit.sways))
    {
        let mut wind = f64::from(scene.wind.strength.at(time));
        ui.label("wind").on_hover_text("The scene's one wind; positive blows to the right");
        let limit = f64::from(Wind::MAX);
        if slider(ui, &mut wind, [-limit, limit], None) {
            document.set("wind".to_owned(), wind.clamp(-limit, limit).to_string());
        }
    }
    if let Some(camera) = document.camera() {
        let was = f64::from(camera.position.at(time).distance(camera.target.at(time)));
        let (mut distance, far) = (was, f64::from(camera.far));
        ui.label("camera distance");
        if slider(ui, &mut distance, [0.5, (far / 10.0).max(was)], None) && distance > 0.0 {
            document.orbit(time, [0.0; 2], (distance / was) as f32);
        }
    }

    let (mut edits, count) = (Vec::new(), document.outfits.len());
    for outfit in &document.outfits {
        let Ok(material) = outfit.look.at(time, Vec::new()) else { continue };
        let mut form = Form { material: &material, sways: outfit.sways, edits: &mut edits };
        if count == 1 {
            form.whole(ui);
        } else if has_controls(&material) {
            let header = CollapsingHeader::new(RichText::new(&material.name).strong());
            header.default_open(count <= 4).show(ui, |ui| form.whole(ui));
        }
    }
    edits.into_iter().for_each(|(address, text)| document.set(address, text));
}

/// The built-in fonts stop short of Chinese, Japanese and Korean, which would show as empty boxes.
fn is_legible(text: &str) -> bool {
    text.chars().all(|character| character < '\u{2e80}')
}

fn has_controls(material: &Material) -> bool {
    material.effect().parameters().iter().any(|parameter| !parameter.hints.is_hidden)
}

struct Form<'a> {
    material: &'a Material,
    sways: bool,
    edits: &'a mut Vec<(String, String)>,
}

impl<'a> Form<'a> {
    fn whole(&mut self, ui: &mut Ui) {
        if !has_controls(self.material) {
            ui.label(quiet(
                "This shader has no parameters. Each uniform that you declare gets a control here.",
            ));
        }
        self.children(ui, None);
    }

    /// The switch that hides a parameter: the one that its author names, or that its name starts with.
    fn parent(&self, parameter: &'a Parameter) -> Option<&'a str> {
        let is_parent = |other: &&Parameter| match &parameter.hints.parent {
            Some(parent) => other.name == *parent,
            None => {
                parameter.name.strip_prefix(&other.name).is_some_and(|rest| rest.starts_with('_'))
            }
        };
        // Only a switch at the top, or an earlier one, counts, so that parents cannot form a ring.
        let all = self.material.effect().parameters();
        let is_earlier =
            |other: &Parameter| std::ptr::from_ref(other) < std::ptr::from_ref(parameter);
        let switches =
            all.iter().filter(|other| other.kind == Kind::Switch && other.name != parameter.name);
        let mut switches =
            switches.filter(|other| parameter.kind != Kind::Switch || is_earlier(other));
        switches.find(is_parent).map(|parent| &parent.name[..])
    }

    fn children(&mut self, ui: &mut Ui, parent: Option<&str>) {
        for (parameter, value) in self.material.values() {
            let is_driven = self.sways && SWAYED.contains(&&parameter.name[..]);
            if parameter.hints.is_hidden || is_driven || self.parent(parameter) != parent {
                continue;
            }
            let name =
                parent.and_then(|parent| parameter.name.strip_prefix(parent)?.strip_prefix('_'));
            let label = parameter
                .hints
                .label
                .as_deref()
                .filter(|label| is_legible(label))
                .or(name)
                .unwrap_or(&parameter.name);
            let mut numbers = value.to_vec();
            if ui.push_id(&parameter.name, |ui| control(ui, parameter, label, &mut numbers)).inner {
                let address = format!("{}.{}", self.material.name, parameter.name);
                self.edits.push((address, parameter.format(&numbers)));
            }
            let is_child = |(other, _)| self.parent(other) == Some(&parameter.name[..]);
            if parameter.kind == Kind::Switch
                && value != [0.0]
                && self.material.values().any(is_child)
            {
                ui.indent(&parameter.name, |ui| self.children(ui, Some(&parameter.name)));
            }
        }
    }
}

/// Returns whether `numbers` were changed.
fn control(ui: &mut Ui, parameter: &Parameter, label: &str, numbers: &mut [f64]) -> bool {
    let before = numbers.to_vec();
    ui.add_space(3.0);
    match (&parameter.kind, &mut *numbers) {
        (Kind::Switch, [number]) => checkbox(ui, label, number),
        (Kind::Numbers, [number]) if parameter.about == "bool" => checkbox(ui, label, number),
        (Kind::Choice(options), [number]) => {
            let mut index = *number as usize;
            ui.horizontal(|ui| {
                ui.label(label);
                ComboBox::from_id_salt("choice")
                    .show_index(ui, &mut index, options.len(), |at| &options[at]);
            });
            *number = index as f64;
        }
        (Kind::Color | Kind::Palette, numbers) => {
            let width = if parameter.kind == Kind::Palette { 3 } else { numbers.len() };
            ui.horizontal_wrapped(|ui| {
                ui.label(label);
                numbers.chunks_mut(width).for_each(|channels| color(ui, channels));
            });
        }
        (_, numbers) => {
            ui.label(label);
            let is_whole = is_integer_type(&parameter.about);
            let step = parameter.hints.step.or(is_whole.then_some(1.0));
            let range = parameter.hints.range.unwrap_or_else(|| guessed_range(parameter, is_whole));
            if numbers.len() <= 4 {
                numbers.iter_mut().for_each(|number| _ = slider(ui, number, range, step));
            } else {
                let drag =
                    |ui: &mut Ui, number| _ = ui.add(DragValue::new::<f64>(number).speed(0.01));
                ui.horizontal_wrapped(|ui| {
                    numbers.iter_mut().take(64).for_each(|number| drag(ui, number))
                });
            }
        }
    }
    if !parameter.about.is_empty() && is_legible(&parameter.about) {
        ui.add_space(-4.0);
        ui.label(quiet(parameter.about.replace('`', "")).small());
    }
    numbers != before && numbers.iter().all(|number| number.is_finite())
}

/// A plain GLSL uniform is described by its type, such as `ivec2[3]`.
fn is_integer_type(about: &str) -> bool {
    let name = about.trim_end_matches(|c: char| c.is_ascii_digit() || "[]".contains(c));
    ["int", "uint", "ivec", "uvec"].contains(&name)
}

fn checkbox(ui: &mut Ui, label: &str, number: &mut f64) {
    let mut is_on = *number != 0.0;
    ui.checkbox(&mut is_on, label);
    *number = is_on.into();
}

/// Shaders take these bytes as they are, so they are edited as they would look on screen.
fn color(ui: &mut Ui, channels: &mut [f64]) {
    let byte =
        |index| channels.get(index).map_or(255, |channel: &f64| (channel * 255.0).round() as u8);
    let (mut rgb, mut rgba) = ([0, 1, 2].map(byte), [0, 1, 2, 3].map(byte));
    let (response, bytes) = match channels.len() {
        4 => (ui.color_edit_button_srgba_unmultiplied(&mut rgba), &rgba[..]),
        _ => (ui.color_edit_button_srgb(&mut rgb), &rgb[..]),
    };
    if response.changed() {
        channels
            .iter_mut()
            .zip(bytes)
            .for_each(|(channel, &byte)| *channel = f64::from(byte) / 255.0);
    }
}

/// Any number can be typed, even one that is off the slider.
fn slider(ui: &mut Ui, number: &mut f64, [low, high]: [f64; 2], step: Option<f64>) -> bool {
    let mut shown = *number;
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(40.0);
    let slider = Slider::new(&mut shown, low..=high).clamping(SliderClamping::Never);
    let has_changed = ui.add(slider.step_by(step.unwrap_or(0.0))).changed() && shown.is_finite();
    if has_changed {
        *number = shown;
    }
    has_changed
}

/// For a parameter whose author gave no range.
fn guessed_range(Parameter { name, default, .. }: &Parameter, is_whole: bool) -> [f64; 2] {
    let largest = default.iter().fold(0.0, |largest, number| number.abs().max(largest));
    let reach = match largest {
        _ if ["iMouse", "u_mouse"].contains(&&name[..]) => 1000.0,
        ..=4.0 if is_whole => 16.0,
        ..=1.0 => 1.0,
        _ => (4.0 * largest).ceil(),
    };
    [if default.iter().any(|&number| number < 0.0) { -reach } else { 0.0 }, reach]
}

#[cfg(test)]
mod tests {
    use egui::{Context, Event, Key, Modifiers, RawInput};

    #[test]
    fn a_typed_number_keeps_its_digits() {
        let (context, mut number, modifiers) = (Context::default(), 0.5, Modifiers::NONE);
        let press = |key| {
            vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]
        };
        let typed = vec![Event::Text("0.12345".to_owned())];
        for events in
            [vec![], press(Key::Tab), press(Key::Tab), vec![], typed, press(Key::Enter), vec![]]
        {
            let mut output = context.run_ui(RawInput { events, ..RawInput::default() }, |ui| {
                super::slider(ui, &mut number, [0.0, 1.0], None);
            });
            output.textures_delta.clear();
        }
        assert_eq!(number, 0.12345);
    }
}
