//! The trace of the pixel that was clicked.

use egui::{CollapsingHeader, RichText, Ui};

use super::{code, quiet, swatch};
use crate::explain::{Line, PixelTrace, TriangleTrace};
use crate::viewer::session::Session;
use crate::viewer::theme::{ACCENT, BAD, DOUBTFUL, QUIET};

/// More steps than this would slow the panel down.
const MOST_STEPS: usize = 400;

pub fn show(ui: &mut Ui, session: &Session) {
    let Some((trace, time)) = &session.trace else {
        ui.label("Click a pixel to see every number that went into it: the triangles over it, each step of the shader, the texels that it read, and the blend.");
        return;
    };
    let PixelTrace { pixel: [x, y], color, allowed: [low, high], .. } = *trace;
    ui.label(RichText::new(format!("Pixel {x},{y} at {time:.3} s")).strong());
    if session.playing.is_some() {
        ui.label(RichText::new("Pause to trace it again.").color(DOUBTFUL));
    }
    swatch(ui, "in the exact frame", color);
    if let Some(found) =
        session.capture.as_ref().and_then(|capture| capture.image.get_pixel_checked(x, y))
    {
        swatch(ui, "in the GPU's frame", found.0);
        if (0..4).any(|channel| !(low[channel]..=high[channel]).contains(&found[channel])) {
            ui.label(RichText::new("The GPU's pixel is outside its range.").color(BAD));
        }
    }
    ui.label(quiet(format!("A correct GPU may draw {low:?} to {high:?}")).small());
    if trace.triangles.is_empty() {
        ui.label("No triangle covers it, so it keeps the background.");
    }
    for triangle in &trace.triangles {
        let is_main = trace.main_triangle().is_some_and(|main| std::ptr::eq(main, triangle));
        let title =
            format!("{}, triangle {}: {}", triangle.material, triangle.triangle, triangle.fate());
        let header =
            CollapsingHeader::new(title).id_salt((triangle.draw, triangle.triangle, is_main));
        header.default_open(is_main).show_unindented(ui, |ui| whole(ui, triangle));
    }
}

fn whole(ui: &mut Ui, triangle: &TriangleTrace) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.indent("given", |ui| {
        for (corner, vertex) in triangle.vertices.iter().enumerate() {
            let title = quiet(format!("vertex {}, weight {:.3}", vertex.index, vertex.weight));
            let lines = vertex.inputs.iter().chain(&vertex.steps).chain(&vertex.outputs);
            CollapsingHeader::new(title)
                .id_salt(corner)
                .show(ui, |ui| lines.for_each(|one| line(ui, one)));
        }
        CollapsingHeader::new(quiet("uniforms"))
            .show(ui, |ui| triangle.uniforms.iter().for_each(|one| line(ui, one)));
    });
    if triangle.is_shaded() {
        let steps: Vec<_> = triangle.chief_steps().into_iter().take(MOST_STEPS).collect();
        triangle.varyings.iter().chain(steps.iter().copied()).for_each(|one| line(ui, one));
        if let left_out @ 1.. = triangle.steps.len() - steps.len() {
            ui.label(
                quiet(format!("{left_out} more steps are in `explain --pixel X,Y --json`")).small(),
            );
        }
    }
    ui.add_space(6.0);
    triangle.outcome.iter().for_each(|outcome| _ = ui.label(code(outcome)));
    ui.add_space(6.0);
}

fn line(ui: &mut Ui, line: &Line) {
    ui.add_space(4.0);
    let heading = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.label(code(line.title()).color(ACCENT));
        ui.label(code(format!(" = {}", line.value)));
        if let Some(leeway) = line.value.leeway() {
            let color = if leeway.starts_with('±') { QUIET } else { DOUBTFUL };
            ui.label(RichText::new(format!("   {leeway}")).small().color(color))
                .on_hover_text("What a correct GPU may have");
        }
    });
    ui.indent(heading.response.id, |ui| {
        if let Some(source) = &line.source {
            ui.label(code(format!("{}: {}", source.line, source.text)).color(QUIET).size(11.0))
                .on_hover_text(source.place());
        }
        line.formula.iter().for_each(|formula| _ = ui.label(code(formula).size(11.0)));
        for read in &line.reads {
            let texels: String = read.texels.iter().map(|texel| format!("\n{texel}")).collect();
            ui.label(
                code(format!("{} at {}{texels}", read.texture, read.uv)).color(QUIET).size(11.0),
            );
        }
        line.hazard.iter().for_each(|hazard| _ = ui.label(code(hazard).color(BAD)));
    });
}
