//! The window's colours, fonts and spacing.

use egui::{Color32, Context, FontId, Stroke, TextStyle, vec2};

pub(super) const PANEL: Color32 = Color32::from_rgb(30, 33, 39);
pub(super) const STAGE: Color32 = Color32::from_rgb(16, 18, 21);
pub(super) const TEXT: Color32 = Color32::from_rgb(232, 234, 238);
pub(super) const QUIET: Color32 = Color32::from_rgb(160, 167, 180);
pub(super) const ACCENT: Color32 = Color32::from_rgb(122, 183, 255);
pub(super) const GOOD: Color32 = Color32::from_rgb(95, 211, 141);
pub(super) const DOUBTFUL: Color32 = Color32::from_rgb(255, 190, 0);
pub(super) const BAD: Color32 = Color32::from_rgb(255, 107, 127);

pub(super) fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        (style.spacing.item_spacing, style.spacing.button_padding) =
            (vec2(8.0, 5.0), vec2(7.0, 2.0));
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.animation_time = 0.0;
        // There is no clipboard to copy to.
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (PANEL, STAGE);
        (visuals.slider_trailing_fill, visuals.selection.bg_fill) =
            (true, Color32::from_rgb(44, 92, 150));
        visuals.selection.stroke.color = Color32::WHITE;
        let (widgets, control) = (&mut visuals.widgets, Color32::from_rgb(54, 59, 69));
        widgets.noninteractive.bg_stroke = Stroke::new(1.0_f32, control);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (control, control);
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
    });
}
