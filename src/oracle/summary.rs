//! A judgement in words and as JSON, the same for `diff`, `verify`, `test` and the HTML report.

use serde_json::{Value, json};

use super::judgement::{InconclusiveReason, MATCH_TOLERANCE};
use super::{Cause, Judgement, Outlier, Verdict};
use crate::Capture;

impl Judgement {
    /// The evidence for the verdict on `frame`, judged as the scene at `time`: one fact a line.
    pub fn summary(&self, frame: &Capture, time: f32) -> Vec<String> {
        let Self { outside, matched, undecided, drawn, .. } = *self;
        let share = 100.0 * undecided as f64 / drawn.max(1) as f64;
        let mut lines = vec![format!(
            "{outside} pixels outside their range, {undecided} undecided ({share:.2}% of {drawn} drawn)"
        )];
        if matched > 0 && outside == 0 {
            lines.push(format!(
                "{matched} pixels matched: their range is wide, but they are within {MATCH_TOLERANCE} codes of the exact frame"
            ));
        }
        if let Some(driver) = &frame.driver {
            lines.push(format!("frame from {}", driver.escape_debug()));
        }
        if self.needed_half_mediump {
            lines.push("mediump was allowed 16 bits, as that driver reports".to_owned());
        }
        if let Some(Outlier { pixel: [x, y], value, low, high, excess }) = self.worst {
            lines.push(format!(
                "worst is pixel {x},{y}, out by {excess}: it is {value:?}, but may be {low:?} to {high:?}"
            ));
        }
        if let Some(recorded) = frame.time.filter(|&recorded| recorded != time) {
            lines.push(format!("the frame says that it was drawn at t = {recorded}"));
        }
        lines.extend(
            self.inconclusive_reason
                .map(|inconclusive_reason| self.describe_inconclusive_reason(inconclusive_reason)),
        );
        let label =
            if self.verdict == Verdict::Pass { "other GPUs may differ" } else { "likely cause" };
        lines.extend(self.causes.iter().map(|cause| format!("{label}: {cause}")));
        lines
    }

    fn describe_inconclusive_reason(&self, inconclusive_reason: InconclusiveReason) -> String {
        let reason = "differ from the exact frame, but could be almost anything on a correct GPU";
        match (inconclusive_reason, self.least_decided()) {
            (InconclusiveReason::MaterialShare, Some(material)) => {
                let percent = 100.0 * material.undecided_share();
                format!("{percent:.1}% of the pixels of `{}` {reason}", material.name)
            }
            (InconclusiveReason::FrameShare, _) => {
                let percent = 100.0 * self.undecided as f64 / self.rulings().len() as f64;
                format!("{percent:.1}% of the frame's pixels {reason}")
            }
            (InconclusiveReason::SolidRegion([x, y]), _) => {
                format!("the pixels of a solid region at {x},{y} {reason}")
            }
            _ => "the scene shows nothing at this time, or only in ignored pixels, so the frame proves nothing".to_owned(),
        }
    }

    /// The verdict on `frame` and its evidence, as one object.
    pub fn to_json(&self, frame: &Capture) -> Value {
        let materials = self.materials.iter().map(
            |tally| json!({ "name": tally.name, "drawn": tally.drawn, "undecided": tally.undecided }),
        );
        let worst = self.worst.map(|Outlier { pixel, value, low, high, .. }| {
            json!({ "pixel": pixel, "value": value, "low": low, "high": high })
        });
        let causes = self.causes.iter().map(|Cause { kind, message, line }| {
            let (file, line) = line.clone().unzip();
            json!({ "kind": kind.to_string(), "message": message, "file": file, "line": line })
        });
        json!({
            "verdict": self.verdict.to_string(), "driver": frame.driver,
            "outside": self.outside, "matched": self.matched,
            "undecided": self.undecided, "drawn": self.drawn,
            "materials": materials.collect::<Vec<_>>(), "worst": worst,
            "needed_half_mediump": self.needed_half_mediump, "causes": causes.collect::<Vec<_>>(),
        })
    }
}
