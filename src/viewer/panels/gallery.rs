//! The built-in effects as pictures to choose from. The one under the pointer plays.

use egui::{
    Align, Color32, ColorImage, CursorIcon, Layout, RichText, Sense, Stroke, StrokeKind,
    TextureHandle, Ui, vec2,
};

use super::{quiet, scrolling};
use crate::input::Overrides;
use crate::viewer::document::Document;
use crate::viewer::theme::ACCENT;
use crate::{Renderer, Result, Scene, Size, effects};

const THUMBNAIL: Size = Size::constant(144, 144);
const CARD_WIDTH: f32 = 216.0;

/// A time at which every effect has something to show.
const STILL_TIME: f32 = 7.535;

#[derive(Default)]
pub struct Gallery {
    cards: Vec<Card>,
    renderer: Renderer,
}

struct Card {
    name: &'static str,
    summary: String,
    scene: Scene,
    /// Its picture, and the time that it shows.
    picture: Option<(TextureHandle, f32)>,
}

impl Card {
    fn new(name: &'static str) -> Result<Self> {
        let material = effects::by_name(name)?;
        let summary = material.effect().summary().to_owned();
        Ok(Self { name, summary, scene: Scene::of(material)?.with_size(THUMBNAIL), picture: None })
    }

    fn draw(&mut self, ui: &Ui, renderer: &mut Renderer, time: f32) -> Result<()> {
        if self.picture.as_ref().is_none_or(|&(_, shown)| shown != time) {
            let frame = renderer.render(&self.scene.draw_list(time)?)?;
            let size = [frame.width() as usize, frame.height() as usize];
            let image = ColorImage::from_rgba_unmultiplied(size, &frame);
            self.picture =
                Some((ui.ctx().load_texture(self.name, image, Default::default()), time));
        }
        Ok(())
    }

    /// Returns whether it was clicked.
    fn show(&mut self, ui: &mut Ui, renderer: &mut Renderer) -> bool {
        let side = THUMBNAIL.width() as f32;
        let (area, response) =
            ui.allocate_exact_size(vec2(CARD_WIDTH, side + 60.0), Sense::click());
        let mut time = STILL_TIME;
        if response.hovered() {
            time = ui.input(|input| input.time % 12.0) as f32;
            ui.painter().rect_stroke(
                area.expand(3.0),
                6,
                Stroke::new(1.5_f32, ACCENT),
                StrokeKind::Outside,
            );
            ui.ctx().request_repaint();
        }
        _ = self.draw(ui, renderer, time);
        ui.painter().rect_filled(area.with_max_y(area.min.y + side), 4, Color32::BLACK);
        let mut inside = ui.new_child(
            egui::UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)),
        );
        inside.spacing_mut().item_spacing.y = 3.0;
        self.picture.iter().for_each(|(texture, _)| _ = inside.image(texture));
        inside.label(RichText::new(self.name).heading());
        inside.label(quiet(&self.summary).small());
        response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    }
}

impl Gallery {
    /// Returns the effect that was chosen.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Document> {
        const GAP: f32 = 20.0;
        if self.cards.is_empty() {
            self.cards = effects::names().flat_map(Card::new).collect();
        }
        let columns = ((ui.available_width() / (CARD_WIDTH + GAP)) as usize).clamp(1, 5);
        let margin = ((ui.available_width() + GAP - columns as f32 * (CARD_WIDTH + GAP)) / 2.0)
            .max(0.0)
            .round();
        let mut chosen = None;
        scrolling(ui, "gallery", |ui| {
            ui.add_space(10.0);
            ui.horizontal(|ui| {
                ui.add_space(margin);
                ui.label(RichText::new("Pick an effect").size(22.0));
                ui.label(quiet("to play with it, and to see how it works. To open your own shader or scene, run:  pixelproof view FILE"));
            });
            ui.add_space(10.0);
            for row in self.cards.chunks_mut(columns) {
                ui.horizontal(|ui| {
                    ui.add_space(margin);
                    ui.spacing_mut().item_spacing.x = GAP;
                    for card in row {
                        chosen = chosen.or(card.show(ui, &mut self.renderer).then_some(card.name));
                    }
                });
            }
        });
        Document::open(chosen?, Overrides::default()).ok()
    }
}
