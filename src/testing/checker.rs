//! Holds one stored frame against a scene: a golden bit for bit, a captured frame by the envelope.

use std::cell::Cell;
use std::cmp::Ordering;
use std::path::Path;
use std::time::Instant;

use image::RgbaImage;

use super::rule_changes::list_applicable_changes;
use super::{Check, Outcome, store};
use crate::diagnostic::escape_controls;
use crate::oracle::{Envelope, Judgement, Oracle, Profile, Verdict};
use crate::raster::DrawList;
use crate::sensitivity::{self, Content};
use crate::watch::Watch;
use crate::web::Evidence;
use crate::{Capture, Error, Renderer, Result, Scene, Size, Status, files};

/// What reports call the stored side.
const GOLDEN: &str = "Golden";

const UPGRADE_STEP: &str =
    "to upgrade, look at the new frame and run with --accept, in a commit that edits no input";

/// Our own vertices snap this finely under any rules.
const GOLDEN_SUBPIXEL_BITS: u32 = 8;

/// A captured frame may be smaller than its test, down to these numbers of pixels.
const MIN_CAPTURE_SIDE: u32 = 16;
const MIN_CAPTURE_AREA: usize = 512;

/// How stored frames are checked. The default changes no file.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    /// Whether to write each golden that is missing, changed, damaged, outdated or obsolete.
    pub accept: bool,
    /// Judges captured frames, and goldens from older rendering rules.
    pub oracle: Oracle,
    /// Whether to keep pictures for the HTML report.
    pub keeps_evidence: bool,
}

/// A stored exact frame.
struct Golden {
    frame: Capture,
    /// An optimiser may have stripped it. Then only the same bytes will do.
    rules: Option<u32>,
}

impl Golden {
    fn read(path: &Path) -> Result<Self> {
        let frame = files::read_image(path)?.into();
        let frame = Capture { subpixel_bits: Some(GOLDEN_SUBPIXEL_BITS), ..frame };
        Ok(Self { frame, rules: files::read_rules(path)? })
    }
}

impl Checker {
    /// Checks the frame of `scene` at `time` seconds against the PNG at `path`.
    /// A frame that is flat only because an input was never set is inconclusive.
    pub fn golden(&self, name: &str, path: &Path, scene: &Scene, time: f32) -> Check {
        let mut check = self.check_golden(name, path, scene, time, &Watch::default());
        if check.is_flat && check.status() == Status::Pass {
            match self
                .with_renderer(|renderer| sensitivity::find_unset_inputs(scene, &[time], renderer))
            {
                Ok(messages) => {
                    messages.iter().for_each(|it| check.found(Outcome::Inconclusive, it))
                }
                Err(error) => return check.failed(&error),
            }
        }
        check
    }

    /// Does not ask whether the golden shows anything, which depends on the test's other goldens.
    pub(super) fn check_golden(
        &self,
        name: &str,
        path: &Path,
        scene: &Scene,
        time: f32,
        input_files: &Watch,
    ) -> Check {
        attempt(name, path, |check| {
            let list = scene.draw_list(time)?;
            let exact = self.render(&list)?;
            check.is_flat = Content::classify_frame(&exact, list.frame.clear) <= Content::Flat;
            if path.try_exists().is_ok_and(|exists| !exists) {
                let verb = if self.accept { "was" } else { "is" };
                check.found(Outcome::Missing, format!("there {verb} no {}", path.display()));
            } else {
                match Golden::read(path) {
                    Ok(golden) => self.compare(check, &golden, &exact, scene, time, input_files)?,
                    Err(error) => check.found(Outcome::Damaged, error),
                }
            }
            if check.outcome == Outcome::Pass {
                return Ok(());
            }
            if exact.pixels().all(|pixel| *pixel == exact[(0, 0)]) {
                let color = exact[(0, 0)].0;
                check.details.push(format!("every pixel of the new frame is {color:?}"));
            }
            if self.keeps_evidence {
                check.evidence.get_or_insert_with(|| Evidence::of(&exact));
            }
            if self.accept {
                files::write_frame(path, &exact)?;
                check.outcome = Outcome::Accepted;
            }
            Ok(())
        })
    }

    fn compare(
        &self,
        check: &mut Check,
        golden: &Golden,
        exact: &RgbaImage,
        scene: &Scene,
        time: f32,
        input_files: &Watch,
    ) -> Result<()> {
        let (stored, now) = (&golden.frame.image, Renderer::RULES);
        let (is_same, rules) = (
            stored.dimensions() == exact.dimensions() && stored.as_raw() == exact.as_raw(),
            golden.rules.unwrap_or(now),
        );
        let age = format!("the golden is from rendering rules {rules}, and these are rules {now}");
        if is_same {
            // With its old version, a later edit of the input would be blamed on the rules.
            if self.accept && rules < now {
                check.found(Outcome::Outdated, format!("{age}; its pixels are unchanged"));
            }
            return Ok(());
        }
        let list = scene.draw_list(time)?;
        let changes = if rules < now {
            list_applicable_changes(scene, &list, input_files)
        } else {
            Vec::new()
        };
        match rules.cmp(&now) {
            // Accepting would undo the work of whoever has the newer release.
            Ordering::Greater => {
                return Err(Error::Invalid(format!("{age}; upgrade pixelproof")));
            }
            _ if stored.dimensions() != exact.dimensions() => {
                let (was, is) = (Size::of(stored)?, scene.size());
                check
                    .found(Outcome::Changed, format!("the golden is {was}, and the frame is {is}"));
                check.evidence =
                    self.keeps_evidence.then(|| Evidence::of(exact).beside(GOLDEN, stored));
            }
            _ if !changes.is_empty() => {
                check.details.push(format!("{age}, so it is judged by the envelope"));
                check.details.extend(changes.iter().map(describe_change));
                // The cause is known, so no GPU's fault is searched for.
                let judgement = self.oracle.judge(&list, &golden.frame)?;
                self.record_judgement(check, GOLDEN, &golden.frame, scene, time, &judgement)?;
                check.outcome = match judgement.verdict {
                    Verdict::Pass => Outcome::Outdated,
                    Verdict::Mismatch => Outcome::Obsolete,
                    Verdict::Inconclusive => Outcome::Inconclusive,
                };
                check.details.push(UPGRADE_STEP.to_owned());
            }
            _ => {
                let judgement =
                    Envelope::new(&list, &Profile::Exact, self.oracle.simd)?.judge(stored, 0.0)?;
                let (count, all) = (judgement.outside, scene.size().area());
                let most = judgement.worst.map_or_else(String::new, |worst| {
                    format!(
                        ", by up to {} at pixel {},{}",
                        worst.excess, worst.pixel[0], worst.pixel[1]
                    )
                });
                check.found(Outcome::Changed, format!("{count} of {all} pixels differ{most}"));
                if rules < now {
                    check
                        .details
                        .push(format!("{age}, but no change between them affects this input"));
                }
                check.evidence = self
                    .keeps_evidence
                    .then(|| Evidence::of(exact).judged(GOLDEN, stored, &judgement));
            }
        }
        Ok(())
    }

    /// Judges the PNG at `path`, which came from a driver, as a drawing of `scene` at the PNG's own
    /// size. With no `time`, it is the one that the PNG records, or else 0.
    /// A frame that is too small to stand for one of the scene's size is inconclusive.
    pub fn capture(&self, name: &str, path: &Path, scene: &Scene, time: Option<f32>) -> Check {
        self.check_capture(name, path, scene, time, scene.size(), &Watch::default())
    }

    pub(super) fn check_capture(
        &self,
        name: &str,
        path: &Path,
        scene: &Scene,
        time: Option<f32>,
        test_size: Size,
        input_files: &Watch,
    ) -> Check {
        attempt(name, path, |check| {
            if !store::has_extension(path, &["png", "jpg", "jpeg", "webp"]) {
                return Err(Error::read(path, "it is not a .png file; save the frame as a PNG"));
            }
            let frame = Capture::read(path)?;
            let time = time.or(frame.time).unwrap_or(0.0);
            let scene = scene.clone().with_size(Size::of(&frame.image)?);
            let judgement = self.oracle.diagnose(&scene, time, &frame)?;
            self.record_judgement(check, Evidence::CAPTURED, &frame, &scene, time, &judgement)?;
            check.outcome = judgement.verdict.into();
            let now = Renderer::RULES;
            let is_current = matches!(files::read_rules(path), Ok(Some(rules)) if rules >= now);
            if check.outcome == Outcome::Mismatch && !is_current {
                let changes = list_applicable_changes(&scene, &scene.draw_list(time)?, input_files);
                if !changes.is_empty() {
                    check.details.push(format!(
                        "if it was captured before rendering rules {now}, a rule change may be the \
                         cause; capture it again"
                    ));
                    check.details.extend(changes.iter().map(describe_change));
                }
            }
            if check.outcome == Outcome::Pass && is_too_small(scene.size(), test_size) {
                let size = scene.size();
                check.found(Outcome::Inconclusive, format!(
                    "a {size} frame is too small to stand for a {test_size} test; it needs \
                     {MIN_CAPTURE_SIDE} pixels a side and {MIN_CAPTURE_AREA} in all, or the test's size"
                ));
            }
            Ok(())
        })
    }

    fn record_judgement(
        &self,
        check: &mut Check,
        label: &'static str,
        frame: &Capture,
        scene: &Scene,
        time: f32,
        judgement: &Judgement,
    ) -> Result<()> {
        check.details.extend(judgement.summary(frame, time).iter().map(escape_controls));
        check.judgement = Some(judgement.to_json(frame));
        if self.keeps_evidence {
            check.evidence = Some(Evidence::of(&self.render(&scene.draw_list(time)?)?).judged(
                label,
                &frame.image,
                judgement,
            ));
        }
        Ok(())
    }

    fn render(&self, list: &DrawList) -> Result<RgbaImage> {
        self.with_renderer(|renderer| renderer.render(list))
    }

    pub(super) fn with_renderer<T>(
        &self,
        callback: impl FnOnce(&mut Renderer) -> Result<T>,
    ) -> Result<T> {
        thread_local! {
            /// Taken while in use, since a thread that waits for tiles may start another check.
            static SPARE: Cell<Option<Renderer>> = const { Cell::new(None) };
        }
        let mut renderer = SPARE.take().unwrap_or_default().with_simd(self.oracle.simd);
        let result = callback(&mut renderer)?;
        SPARE.set(Some(renderer));
        Ok(result)
    }
}

fn describe_change(change: &&str) -> String {
    format!("rule change: {change}")
}

fn is_too_small(capture: Size, test: Size) -> bool {
    capture.width() < test.width().min(MIN_CAPTURE_SIDE)
        || capture.height() < test.height().min(MIN_CAPTURE_SIDE)
        || capture.area() < test.area().min(MIN_CAPTURE_AREA)
}

/// Lets `work` fill in a check, which becomes an error if it fails.
fn attempt(name: &str, path: &Path, work: impl FnOnce(&mut Check) -> Result<()>) -> Check {
    let (start, mut check) = (Instant::now(), Check::new(name, path));
    let result = work(&mut check);
    check.duration = start.elapsed();
    match result {
        Ok(()) => check,
        Err(error) => check.failed(&error),
    }
}
