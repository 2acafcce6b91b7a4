//! The thread that draws, traces and judges, one job at a time.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::explain::{Picture, PixelTrace, Scale, Topic};
use crate::oracle::{Judgement, Oracle, Profile};
use crate::raster::DrawList;
use crate::{Capture, Renderer, Result};

pub(super) struct Job {
    pub list: DrawList,
    pub time: f32,
    /// A step to draw as well as the frame.
    pub topic: Option<(Topic, Scale)>,
    pub pixel: Option<[u32; 2]>,
    /// A GPU's frame to judge.
    pub capture: Option<Arc<Capture>>,
}

pub(super) struct Done {
    pub list: DrawList,
    pub time: f32,
    pub frame: RgbaImage,
    /// How long the frame itself took.
    pub drawing: Duration,
    pub picture: Option<Picture>,
    pub trace: Option<PixelTrace>,
    /// With its picture of the verdicts.
    pub judgement: Option<(Judgement, RgbaImage)>,
}

impl Job {
    fn run(self, renderer: &mut Renderer, oracle: &Oracle) -> Result<Done> {
        let Self { list, time, topic, pixel, capture } = self;
        let start = Instant::now();
        let frame = renderer.render(&list)?;
        let drawing = start.elapsed();
        let picture =
            topic.map(|(topic, scale)| topic.picture(&list, scale, oracle.simd)).transpose()?;
        let judge = |capture: &Capture| -> Result<_> {
            let judgement = oracle.judge(&list, capture)?;
            let verdicts = judgement.picture(&capture.image);
            Ok((judgement, verdicts))
        };
        let judgement = capture.as_deref().map(judge).transpose()?;
        let trace = |pixel| match capture.as_deref().zip(judgement.as_ref()) {
            Some((capture, (judgement, _))) => {
                trace_as_judged(&list, pixel, oracle, capture, judgement)
            }
            None => PixelTrace::new(&list, pixel, oracle),
        };
        let trace = pixel.map(trace).transpose()?;
        Ok(Done { list, time, frame, drawing, picture, trace, judgement })
    }
}

/// A trace with the ranges that the verdicts are by. Those may allow for fp16, or be one side of a jump.
fn trace_as_judged(
    list: &DrawList,
    pixel: [u32; 2],
    oracle: &Oracle,
    capture: &Capture,
    judgement: &Judgement,
) -> Result<PixelTrace> {
    let mut profile = oracle.profile.for_capture(capture);
    if let Profile::Gpu(tolerance) = &mut profile {
        tolerance.half_mediump |= judgement.needed_half_mediump;
    }
    let mut trace = PixelTrace::new(list, pixel, &Oracle { profile, ..oracle.clone() })?;
    trace.allowed = judgement.bounds().each_ref().map(|bound| bound[pixel.into()].0);
    Ok(trace)
}

pub(super) struct Worker {
    jobs: Sender<Result<Job>>,
    results: Receiver<Result<Done>>,
    /// Whether a job has been started and its result not yet taken.
    is_busy: bool,
    ready: Option<Result<Done>>,
}

impl Worker {
    pub fn start(oracle: Oracle) -> Self {
        let ((jobs, inbox), (outbox, results)) = (channel::<Result<Job>>(), channel());
        std::thread::spawn(move || {
            let mut renderer = Renderer::default().with_simd(oracle.simd);
            inbox.into_iter().try_for_each(|job| {
                outbox.send(job.and_then(|job| job.run(&mut renderer, &oracle))).ok()
            })
        });
        Self { jobs, results, is_busy: false, ready: None }
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// A job that could not be made comes back like one that failed.
    pub fn begin(&mut self, job: Result<Job>) {
        self.is_busy = self.jobs.send(job).is_ok();
    }

    /// Whether a job is running, as far as is known.
    pub fn is_working(&self) -> bool {
        self.is_busy && self.ready.is_none()
    }

    /// Waits this long, or until the running job is done.
    pub fn pause(&mut self, time: Duration) {
        if self.is_working() {
            self.ready = self.results.recv_timeout(time).ok();
        } else {
            std::thread::sleep(time);
        }
    }

    pub fn take(&mut self) -> Option<Result<Done>> {
        self.pause(Duration::ZERO);
        self.ready.take().inspect(|_| self.is_busy = false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::glsl::{File, GlslEffect};
    use crate::program::PrecisionMode;
    use crate::{Material, Scene, Size};

    #[test]
    fn a_trace_has_the_range_that_its_pixel_was_judged_by() {
        let text = "precision mediump float; varying vec2 uv; \
                    void main() { gl_FragColor = vec4(fract(uv.x * 0.7 + 100.0)); }";
        let effect = GlslEffect::bare(&File { name: "a.frag".into(), text: text.into() }, &[]);
        let scene = Scene::of(Material::new(effect.unwrap())).unwrap();
        let list = scene.with_size(Size::constant(4, 4)).draw_list(0.0).unwrap();
        let mut renderer = Renderer::default();
        let image = renderer.render(&list.clone().with_precision(PrecisionMode::Declared)).unwrap();
        let capture = Some(Arc::new(Capture { mediump_bits: Some(10), ..image.into() }));
        let job = Job { list, time: 0.0, topic: None, pixel: Some([0, 0]), capture };
        let done = job.run(&mut renderer, &Oracle::default()).unwrap();
        let (judgement, _) = done.judgement.unwrap();
        assert!(judgement.needed_half_mediump);
        let bounds = judgement.bounds().each_ref().map(|bound| bound[(0, 0)].0);
        assert_eq!(done.trace.unwrap().allowed, bounds);
    }
}
