//! Judges whether a GPU's frame is a correct drawing of a scene.
//!
//! GPUs differ from each other legally, so no threshold on the exact frame can do that. The oracle
//! draws the scene again on ranges, with the error that a [`Profile`] allows at each step. That gives
//! an [`Envelope`]: the lowest and highest value that each pixel may have.
//!
//! ```
//! use pixelproof::oracle::{Oracle, Verdict};
//! use pixelproof::{Renderer, Scene, effects};
//!
//! let scene = Scene::of(effects::by_name("ring")?)?;
//! let too_late = Renderer::default().render(&scene.draw_list(1.02)?)?;
//! let judgement = Oracle::default().judge(&scene.draw_list(1.0)?, &too_late.into())?;
//! assert_eq!(judgement.verdict, Verdict::Mismatch);
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod causes;
mod contest;
mod envelope;
mod faint;
mod judgement;
mod profile;
mod regions;
mod scope;
mod split;
mod summary;
mod tile;

pub use causes::{Cause, CauseKind};
pub use envelope::Envelope;
pub(crate) use envelope::evaluate_ranges;
pub use judgement::{Judgement, MaterialTally, Outlier, Ruling, Verdict};
pub use profile::{Profile, Tolerance};
pub use scope::{Rectangle, Scope};

use image::RgbaImage;

use self::causes::Inquiry;
use crate::math::Simd;
use crate::raster::DrawList;
use crate::{Capture, Renderer, Result, Scene, sensitivity};

/// How frames are judged.
#[derive(Clone, Debug)]
pub struct Oracle {
    /// What a correct GPU may do.
    pub profile: Profile,
    /// The share of a material's pixels that may be undecided before the verdict is inconclusive.
    ///
    /// Up to the default of 0.1, undecided pixels must also be under 1% of the frame and form no
    /// solid region. A larger share is a request to accept such regions.
    pub max_undecided: f64,
    /// What is left out, as for a screenshot.
    pub scope: Scope,
    /// Which instructions do the work. It cannot change a verdict.
    pub simd: Simd,
}

impl Default for Oracle {
    fn default() -> Self {
        let (profile, scope, simd) = Default::default();
        Self { profile, max_undecided: judgement::DEFAULT_MAX_UNDECIDED, scope, simd }
    }
}

impl Oracle {
    /// Judges `frame` as a drawing of `list`, by the profile and by what the frame records of its
    /// driver. Fails if their sizes differ.
    pub fn judge(&self, list: &DrawList, frame: &Capture) -> Result<Judgement> {
        Ok(self.hold(list, frame)?.judgement)
    }

    /// Judges `frame` as `scene` at `time` seconds, and looks for the [causes](Judgement::causes) if
    /// it does not pass. A frame that is blank, or flat because of an unset input, is inconclusive.
    pub fn diagnose(&self, scene: &Scene, time: f32, frame: &Capture) -> Result<Judgement> {
        let list = &scene.draw_list(time)?;
        let Held { profile, envelope, judgement: mut held } = self.hold(list, frame)?;
        if held.verdict != Verdict::Mismatch {
            let renderer = &mut Renderer::default().with_simd(self.simd);
            let messages = sensitivity::find_unset_inputs(scene, &[time], renderer)?;
            if !messages.is_empty() {
                let to_cause = |message| Cause::new(CauseKind::UnsetInput, message);
                held.causes = messages.into_iter().map(to_cause).collect();
                held.verdict = Verdict::Inconclusive;
                return Ok(held);
            }
        }
        // Each tie may fall so that nothing is left, but such a frame is no evidence of a drawing.
        if held.verdict == Verdict::Pass
            && envelope
                .background
                .is_some_and(|color| self.scope.is_filled_with(&frame.image, color))
        {
            held.verdict = Verdict::Inconclusive;
            let message = "the frame has only the background, though the exact frame shows more";
            held.causes.push(Cause::new(CauseKind::Blank, message));
        }
        let (envelope, judgement) = (&envelope, &held);
        held.causes = match (held.verdict, profile) {
            (Verdict::Mismatch, Profile::Gpu(tolerance)) => {
                list.frame.size.claim(4)?;
                Inquiry { oracle: self, tolerance, list, frame: &frame.image, envelope, judgement }
                    .causes(scene, time, frame)?
            }
            (Verdict::Inconclusive, _) if !held.causes.is_empty() => return Ok(held),
            (Verdict::Inconclusive, Profile::Gpu(tolerance)) => {
                causes::explain_undecided_pixels(list, (tolerance, self.simd), envelope, judgement)
            }
            (Verdict::Pass, Profile::Gpu(tolerance)) if held.matched > 0 => {
                causes::explain_matched_pixels(list, (tolerance, self.simd), judgement)
            }
            (Verdict::Mismatch, Profile::Exact) => self.why_inexact(scene, time, frame)?,
            _ => Vec::new(),
        };
        Ok(held)
    }

    fn why_inexact(&self, scene: &Scene, time: f32, frame: &Capture) -> Result<Vec<Cause>> {
        let lenient = Self { profile: Profile::default(), ..self.clone() };
        let judgement = lenient.diagnose(scene, time, frame)?;
        let message = "it differs only as correct GPUs do, and passes under the default profile";
        Ok(match judgement.verdict {
            Verdict::Pass => vec![Cause::new(CauseKind::Rounding, message)],
            _ => judgement.causes,
        })
    }

    fn hold(&self, list: &DrawList, frame: &Capture) -> Result<Held> {
        judgement::check_size(list.frame.size, &frame.image)?;
        let held = self.hold_to(self.profile.for_capture(frame), list, &frame.image)?;
        let held = match held.profile {
            // Many drivers report a 16-bit mediump that they seldom use, and its ranges are far
            // wider. A frame inside the narrow ones is inside those too, so they come second.
            Profile::Gpu(tolerance @ Tolerance { half_mediump: false, .. })
                if held.judgement.verdict == Verdict::Mismatch
                    && frame.has_half_mediump() == Some(true) =>
            {
                let profile = Profile::Gpu(Tolerance { half_mediump: true, ..tolerance });
                let mut wider = self.hold_to(profile, list, &frame.image)?;
                wider.judgement.needed_half_mediump =
                    wider.judgement.outside < held.judgement.outside;
                wider
            }
            _ => held,
        };
        Ok(self.match_in_fp16(list, frame, &held).unwrap_or(held))
    }

    /// The pass that replaces an inconclusive verdict, if the device may run `mediump` in fp16 and
    /// its wide pixels match the exact frame at that precision.
    fn match_in_fp16(&self, list: &DrawList, frame: &Capture, held: &Held) -> Option<Held> {
        let Profile::Gpu(tolerance) = held.profile else { return None };
        let is_reported = frame.has_half_mediump() == Some(true);
        if held.judgement.verdict != Verdict::Inconclusive
            || !(is_reported || tolerance.half_mediump)
        {
            return None;
        }
        let tolerance = Tolerance { half_mediump: true, ..tolerance };
        let list = list.clone().with_precision(tolerance.precision());
        // A loop that stalls in fp16 has no exact frame to match.
        let exact = Renderer::default().with_simd(self.simd).render(&list).ok()?;
        let envelope = Envelope { exact: exact.into(), ..held.envelope.clone() };
        let judgement = self.judge_in_scope(&envelope, &frame.image).ok()?;
        let mut judgement = self.recheck_faint_layers(&list, &envelope, &frame.image, judgement);
        judgement.needed_half_mediump = is_reported;
        let profile = Profile::Gpu(tolerance);
        (judgement.verdict == Verdict::Pass).then_some(Held { profile, envelope, judgement })
    }

    fn hold_to(&self, profile: Profile, list: &DrawList, frame: &RgbaImage) -> Result<Held> {
        let (mut envelope, painter) = Envelope::with_painter(list, &profile, self.simd)?;
        let mut judgement = self.judge_in_scope(&envelope, frame)?;
        if let Some(mut painter) = painter.filter(|_| judgement.outside == 0) {
            let narrowed = split::narrowed(&mut painter, list, frame, &judgement, &self.scope);
            if !narrowed.is_empty() {
                // The judgement shares the bounds, which would have to be copied.
                drop(judgement);
                envelope.narrow(&narrowed);
                judgement = self.judge_in_scope(&envelope, frame)?;
            }
        }
        let judgement = self.recheck_faint_layers(list, &envelope, frame, judgement);
        Ok(Held { profile, envelope, judgement })
    }

    /// Returns `original`, unless it is a pass of a frame that lacks faint layers.
    fn recheck_faint_layers(
        &self,
        list: &DrawList,
        envelope: &Envelope,
        frame: &RgbaImage,
        original: Judgement,
    ) -> Judgement {
        if original.verdict != Verdict::Pass {
            return original;
        }
        let envelope = self.scope.apply_to(envelope, frame);
        let indices = faint::find_pixels_at_limit(&envelope, frame, &original);
        if indices.is_empty() {
            return original;
        }
        let mut rulings = original.rulings().to_vec();
        indices.iter().for_each(|&index| rulings[index] = Ruling::Undecided);
        let mut judgement = envelope.build_judgement(frame, rulings, self.max_undecided);
        let message = "the frame lacks draws that are so faint that a GPU's rounding may lose them; \
                       draw fewer and stronger layers, or check that they were drawn";
        judgement.causes.push(Cause::new(CauseKind::Faint, message));
        let lacks_layers = judgement.verdict != Verdict::Pass
            && faint::are_layers_missing(&indices, list, frame, self.simd);
        if lacks_layers { judgement } else { original }
    }

    fn judge_in_scope(&self, envelope: &Envelope, frame: &RgbaImage) -> Result<Judgement> {
        self.scope.apply_to(envelope, frame).judge(frame, self.max_undecided)
    }
}

/// A judgement of what is in scope, with the profile that it came to and the envelope with nothing
/// excused.
struct Held {
    profile: Profile,
    envelope: Envelope,
    judgement: Judgement,
}
