//! A GPU's frame beside the exact one, with the verdict on it.

use std::path::PathBuf;

use egui::{Key, RichText, TextEdit, Ui};

use super::quiet;
use crate::oracle::Verdict;
use crate::viewer::session::{Session, Showing};
use crate::viewer::theme::{BAD, DOUBTFUL, GOOD};

pub fn show(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        let field = TextEdit::singleline(&mut session.capture_path).hint_text("path/to/frame.png");
        let field = ui.add(field.desired_width(ui.available_width() - 66.0));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.button("Load").clicked() || is_entered {
            let path = PathBuf::from(session.capture_path.trim());
            let loaded = session.load_capture(&path);
            session.notify(loaded.map(|()| format!("Loaded {}", path.display())));
        }
    });
    let Some(capture) = session.capture.clone() else {
        ui.label("Load a frame that a GPU drew, to see whether it is a correct drawing of this scene, and where it is not.");
        ui.label(quiet("The capture command makes one, on this machine or in any browser."));
        return;
    };
    ui.horizontal(|ui| {
        let choices = [
            (Showing::Frame, "Exact (1)"),
            (Showing::Capture, "GPU (2)"),
            (Showing::Verdicts, "Verdicts (3)"),
        ];
        for (showing, name) in choices {
            ui.selectable_value(&mut session.showing, showing, name);
        }
        if ui.button("Unload").clicked() {
            (session.capture, session.showing) = (None, Showing::Frame);
        }
    });
    ui.separator();
    let Some((time, (judgement, _))) =
        session.done.as_ref().and_then(|done| Some((done.time, done.judgement.as_ref()?)))
    else {
        ui.label(quiet(if session.playing.is_some() {
            "Pause to judge the frame."
        } else {
            "Judging…"
        }));
        return;
    };
    let color = match judgement.verdict {
        Verdict::Pass => GOOD,
        Verdict::Mismatch => BAD,
        Verdict::Inconclusive => DOUBTFUL,
    };
    ui.label(RichText::new(judgement.verdict.to_string()).heading().color(color));
    judgement.summary(&capture, time).into_iter().for_each(|line| _ = ui.label(line));
    if let Some(worst) = judgement.worst.filter(|_| ui.button("Trace the worst pixel").clicked()) {
        session.stage.look_at(worst.pixel, &capture.image);
        session.select(worst.pixel);
    }
    if let Some(recorded) = capture.time.filter(|&recorded| recorded != time)
        && ui.button("Go to the frame's time").clicked()
    {
        session.seek(recorded);
    }
}
