//! One tile of the envelope, as a target for the rasterizer.

use std::sync::Arc;

use super::contest::{Content, Contest, doubts};
use crate::math::lanes::Lanes;
use crate::math::range::Range;
use crate::program::Ranges;
use crate::raster::fragment::{Outputs, Shaded, Span, Target};
use crate::raster::output::{Surface, Writer};

/// The outputs that come before the planes of material bits: the lowest and highest colours.
pub(super) const COLOR_OUTPUTS: usize = 2;

pub(super) struct EnvelopeTile {
    surface: Surface<Ranges>,
    /// The material of each draw of the frame's own pass.
    materials: Arc<[usize]>,
    /// For each 32 materials, a word for each pixel with a bit for those that may change it.
    visible: Vec<Vec<u32>>,
    /// For each sample, one more than its index in `contests`, or 0.
    contested: Vec<u32>,
    contests: Vec<(usize, Contest)>,
}

impl EnvelopeTile {
    pub fn new(materials: Arc<[usize]>) -> Self {
        let (surface, visible, contested, contests) = Default::default();
        Self { surface, materials, visible, contested, contests }
    }

    #[inline(always)]
    fn write<L: Lanes>(
        &mut self,
        shaded: &Shaded<Ranges>,
        (writer, outputs): (&Writer, &Outputs<Ranges>),
        span: &Span,
        offset: usize,
    ) {
        let (lane, state) = (span.lane + offset, &shaded.draw.call.state);
        let kept = outputs.kept::<L>(lane).and(Range::point(span.holds(offset)));
        let mut changed = L::splat_mask(false);
        let mut hides = writer.hides(outputs.color::<L>(lane)[3].low);
        for sample in 0..shaded.pass.samples.positions().len() {
            let (fragment, place) = (
                shaded.fragment(lane, sample, kept),
                sample * self.surface.length + span.place + offset,
            );
            let certain = shaded.batch.covered[sample].get::<L>(lane).high;
            let settled = certain & L::load(&self.contested[place..]).lacks_bits(u32::MAX);
            for step in (fragment.alive.low & settled.not()).set_lanes() {
                self.contest(shaded, span, offset + step, sample);
            }

            // Contested samples go through here too, for a looser bound to fall back on.
            let passed = if state.has_tests() {
                self.surface.tests().test(&shaded.draw.tests, sample, span.place + offset, fragment)
            } else {
                fragment.alive
            };
            hides = hides & passed.high;
            let color = outputs.color::<L>(lane);
            let is_ignored = writer.blend.is_some_and(|blend| blend.ignores_transparent());
            if (passed.low & (L::splat_mask(is_ignored) & color[3].high.le(L::splat(0.0))).not())
                .any()
            {
                let stored = self.surface.color.get(place);
                let blended = writer.blended::<Ranges, L>(color, stored);
                self.surface.color.set(place, Writer::commit::<Ranges, L>(passed, blended, stored));
                changed = changed
                    | (passed.low
                        & (blended.low.int_eq(stored.low) & blended.high.int_eq(stored.high))
                            .not());
            }
        }
        if !self.visible.is_empty() {
            self.show(self.materials[shaded.draw.index], span.place + offset, changed, hides);
        }
    }

    /// Marks where `material` has `changed` a pixel, and unmarks the materials that it `hides`.
    #[inline(always)]
    fn show<L: Lanes>(&mut self, material: usize, place: usize, mut changed: L, hides: L) {
        if hides.any() {
            for plane in &mut self.visible {
                let bits = L::load(&plane[place..]);
                // It answers for what it hides, even if that had the same colour.
                changed = changed | (hides & bits.lacks_bits(u32::MAX).not());
                (bits & hides.not()).store(&mut plane[place..]);
            }
        }
        let bits = &mut self.visible[material / 32][place..];
        (L::load(bits) | changed.keep_bits(1 << (material % 32))).store(bits);
    }

    #[inline(never)]
    fn contest(&mut self, shaded: &Shaded<Ranges>, span: &Span, offset: usize, sample: usize) {
        let lane = span.lane + offset;
        let place = sample * self.surface.length + span.place + offset;
        if self.contested[place] == 0 {
            self.contests.push((place, Contest::new(Content::at(&self.surface, place))));
            self.contested[place] = self.contests.len() as u32;
        }
        let outputs = shaded.outputs();
        let (alive, color) = (outputs.kept(lane), outputs.color(lane));
        self.contests[self.contested[place] as usize - 1]
            .1
            .cover(&doubts(shaded, span, lane, sample), |content| {
                [content.under(shaded, (lane, sample), alive, color)]
            });
    }
}

impl Target for EnvelopeTile {
    type Evaluator = Ranges;

    #[inline(always)]
    fn surface(&mut self) -> &mut Surface<Ranges> {
        &mut self.surface
    }

    fn begin(&mut self, outputs: usize) {
        self.visible.resize_with(outputs - COLOR_OUTPUTS, Vec::new);
        for plane in &mut self.visible {
            plane.clear();
            plane.resize(self.surface.length, 0);
        }
        self.contested.clear();
        self.contested.resize(self.surface.color.words().low.len(), 0);
        self.contests.clear();
    }

    fn retire<L: Lanes>(&mut self, shaded: &Shaded<Ranges>) {
        Writer::new(&shaded.draw.call.state, shaded.pass).specialized::<L>(
            #[inline(always)]
            |writer| {
                let outputs = shaded.outputs();
                for span in &shaded.batch.spans {
                    for offset in span.offsets::<L>() {
                        self.write::<L>(shaded, (&writer, &outputs), span, offset);
                    }
                }
            },
        );
    }

    fn end(&mut self) {
        for (place, contest) in &self.contests {
            if let Some(color) = contest.color() {
                self.surface.color.set(*place, color);
            }
        }
    }

    fn output(&self, index: usize) -> &[u32] {
        let Range { low, high } = self.surface.color.words();
        match index {
            0 => low,
            1 => high,
            _ => &self.visible[index - COLOR_OUTPUTS],
        }
    }
}
