//! Draws the exact frame.

use image::RgbaImage;

use super::fragment::{Shaded, Target, Values};
use super::output::{Surface, Writer};
use super::pipeline::{Pipeline, Rendered, Settings};
use super::{DrawList, Overdraw, Pass};
use crate::math::Simd;
use crate::math::lanes::Lanes;
use crate::math::range::Range;
use crate::program::{BATCH, Exact};
use crate::{Result, Size};

/// Draws frames on rayon's current thread pool.
///
/// The bytes depend on the draw list alone: not on the CPU, the settings here or the number of
/// threads. Keep one renderer for a run of frames, since it reuses its buffers.
pub struct Renderer(Pipeline<Canvas>);

impl Default for Renderer {
    fn default() -> Self {
        Self(Pipeline::new(Settings::new(Exact)))
    }
}

impl Renderer {
    /// The version of the rendering rules. It rises whenever a change moves any bit of any frame.
    pub const RULES: u32 = 2;

    /// Uses these instructions.
    pub fn with_simd(mut self, simd: Simd) -> Self {
        self.0.settings.simd = simd;
        self
    }

    /// Cuts frames into tiles of this size.
    pub fn with_tile_size(mut self, tile: Size) -> Self {
        self.0.settings.tile = tile;
        self
    }

    /// The exact frame. Fails if the list is invalid, or a shader's loop does not end.
    pub fn render(&mut self, list: &DrawList) -> Result<RgbaImage> {
        let mut frame = RgbaImage::default();
        self.render_into(list, &mut frame)?;
        Ok(frame)
    }

    /// Like [`Renderer::render`], but reuses `frame` if it has the right size.
    pub fn render_into(&mut self, list: &DrawList, frame: &mut RgbaImage) -> Result<()> {
        if Size::of(frame).ok() != Some(list.frame.size) {
            *frame = list.frame.size.try_blank()?;
        }
        self.draw(list, frame, None)
    }

    /// Draws the list to count how much shading it takes.
    pub fn overdraw(&mut self, list: &DrawList) -> Result<Overdraw> {
        let mut passes = Vec::new();
        self.draw(list, &mut list.frame.size.try_blank()?, Some(&mut passes))?;
        Ok(Overdraw::new(passes))
    }

    /// Fails if a loop of the list does not end. Finding that out on ranges takes many times longer.
    pub(crate) fn check_loops(list: &DrawList, simd: Simd) -> Result<()> {
        if list.passes().flat_map(|pass| &pass.draws).any(|draw| draw.shader.has_loops()) {
            Self::default().with_simd(simd).render(list)?;
        }
        Ok(())
    }

    /// Adds each pass's overdraw to `counts`, if given.
    fn draw(
        &mut self,
        list: &DrawList,
        frame: &mut RgbaImage,
        mut counts: Option<&mut Vec<RgbaImage>>,
    ) -> Result<()> {
        list.check()?;
        let mut draw = |pass: &Pass, rendered: &mut Rendered, picture: &mut RgbaImage| {
            let mut outputs = vec![picture];
            if let Some(counts) = &mut counts {
                counts.push(pass.size.try_blank()?);
                outputs.extend(counts.last_mut());
            }
            self.0.draw(pass, rendered, &mut outputs, Canvas::default)
        };
        let mut rendered = Rendered::default();
        for pass in &list.offscreen {
            let mut picture = pass.size.try_blank()?;
            draw(pass, &mut rendered, &mut picture)?;
            rendered.push(Rendered::texture(pass, picture)?);
        }
        draw(&list.frame, &mut rendered, frame)
    }
}

/// A tile of the exact frame. Its outputs are the colours and, if asked for, the overdraw.
#[derive(Default)]
struct Canvas {
    surface: Surface<Exact>,
    /// Which lanes of the batch are written, where that is known only after shading.
    passed: Values<Exact>,
    counts: Vec<u32>,
}

impl Target for Canvas {
    type Evaluator = Exact;

    #[inline(always)]
    fn surface(&mut self) -> &mut Surface<Exact> {
        &mut self.surface
    }

    fn begin(&mut self, outputs: usize) {
        self.counts.clear();
        self.counts.resize((outputs - 1) * self.surface.length, 0);
    }

    fn retire<L: Lanes>(&mut self, shaded: &Shaded<Exact>) {
        let writer = Writer::new(&shaded.draw.call.state, shaded.pass);
        for sample in 0..shaded.pass.samples.positions().len() {
            if !shaded.draw.tests_early {
                L::outlined(
                    #[inline(always)]
                    || self.decide::<L>(shaded, sample),
                );
            }
            writer.specialized::<L>(
                #[inline(always)]
                |writer| self.write::<L>(shaded, sample, writer),
            );
        }
        if !self.counts.is_empty() {
            self.count(shaded);
        }
    }

    fn output(&self, index: usize) -> &[u32] {
        [self.surface.color.words().low, &self.counts][index]
    }
}

impl Canvas {
    /// Works out which samples are written, after `discard` and any tests that had to wait for it.
    #[inline(always)]
    fn decide<L: Lanes>(&mut self, shaded: &Shaded<Exact>, sample: usize) {
        let (outputs, covered) = (shaded.outputs(), &shaded.batch.covered[sample]);
        if !shaded.draw.call.state.has_tests() {
            for lane in (0..shaded.batch.count).step_by(L::COUNT) {
                self.passed.set(lane, covered.get(lane).and(outputs.kept::<L>(lane)));
            }
            return;
        }
        for span in &shaded.batch.spans {
            for offset in span.offsets::<L>() {
                let kept =
                    outputs.kept::<L>(span.lane + offset).and(Range::point(span.holds(offset)));
                let fragment = shaded.fragment(span.lane + offset, sample, kept);
                self.passed.set(
                    span.lane + offset,
                    self.surface.tests().test(
                        &shaded.draw.tests,
                        sample,
                        span.place + offset,
                        fragment,
                    ),
                );
            }
        }
    }

    #[inline(always)]
    fn write<L: Lanes>(&mut self, shaded: &Shaded<Exact>, sample: usize, writer: Writer) {
        let passed =
            if shaded.draw.tests_early { &shaded.batch.covered[sample] } else { &self.passed }
                .words()
                .low;
        let outputs = shaded.outputs();
        let plane = &mut self.surface.color.halves().low[sample * self.surface.length..];
        let (skips, replaces) = writer.blend.map_or((false, false), |blend| {
            (blend.ignores_transparent(), blend.yields_to_opaque())
        });
        for &span in &shaded.batch.spans {
            let vectors = plane[span.place..][..span.length.next_multiple_of(L::COUNT)]
                .chunks_exact_mut(L::COUNT);
            for (offset, words) in span.offsets::<L>().zip(vectors) {
                let lane = (span.lane + offset) % BATCH;
                let color = outputs.color::<L>(lane);
                let (mut written, opacity) =
                    (L::load(&passed[lane..]) & span.holds(offset), color[3].low);
                if skips {
                    written = written & L::splat(0.0).lt(opacity);
                }
                if !written.any() {
                    continue;
                }
                let stored = Range::point(L::load(words));
                let blended = if replaces && !(written & L::splat(1.0).le(opacity).not()).any() {
                    Writer { blend: None, ..writer }.blended::<Exact, L>(color, stored)
                } else {
                    writer.blended::<Exact, L>(color, stored)
                };
                written.select(blended.low, stored.low).store(words);
            }
        }
    }

    fn count(&mut self, shaded: &Shaded<Exact>) {
        let covered = &shaded.batch.covered[..shaded.pass.samples.positions().len()];
        for span in &shaded.batch.spans {
            for (count, lane) in
                self.counts[span.place..][..span.length].iter_mut().zip(span.lane..)
            {
                *count += u32::from(covered.iter().any(|sample| sample.words().low[lane] != 0));
            }
        }
    }
}
