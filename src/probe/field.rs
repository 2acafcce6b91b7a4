//! One site of a fragment program, over the whole frame.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{Painter, Stage, listen};
use crate::math::lanes::{Lanes, Scalar};
use crate::math::range::Range;
use crate::program::{Fragments, Hearing, Listener, Shader, Site, built_in};
use crate::raster::{Draw, DrawList, State};
use crate::{Result, Size};

/// A pixel's first word holds these bits, and its second the depth.
const COVERED: u32 = 1;
const SHOWS: u32 = 2;
const REACHED: u32 = 4;
const HEADER: usize = 2;

/// Values for each pixel, in rows from the top.
///
/// Of several fragments at a pixel it holds the last, but prefers one that shows to one that is
/// discarded or transparent, and a nearer one if depth is tested. In a loop, it holds the last pass.
pub(crate) struct Field {
    size: Size,
    components: usize,
    states: Vec<State>,
    /// Each pixel is written by the one thread that draws its tile.
    words: Vec<AtomicU32>,
    site: Site,
    color: Site,
}

/// The first `components` results at `site` of `shader`, in the draws that use it: all of them, or
/// those of one `material`.
pub(crate) fn field(
    list: &DrawList,
    shader: &Arc<Shader>,
    material: Option<&str>,
    site: Site,
    components: usize,
    paint: Painter,
) -> Result<Arc<Field>> {
    let outputs = shader.fragment().outputs();
    let color = outputs.iter().position(|output| output.name == built_in::FRAG_COLOR);
    let (size, color) = (list.frame.size, Site::Output(color.unwrap_or_default()));
    size.claim(HEADER + 2 * components)?;
    let words = (0..size.area() * (HEADER + 2 * components)).map(|_| AtomicU32::new(0)).collect();
    let states = list.frame.draws.iter().map(|draw| draw.state).collect();
    let field = Arc::new(Field { size, components, states, words, site, color });
    let is_chosen = |draw: &Draw| {
        Arc::ptr_eq(&draw.shader, shader) && material.is_none_or(|name| name == draw.material)
    };
    let wanted =
        |_: &Shader, stage, at| stage == Stage::Fragment && [site, color, Site::End].contains(&at);
    listen(list, is_chosen, wanted, field.clone(), paint)?;
    Ok(field)
}

impl Field {
    #[inline]
    fn record(&self, pixel: usize) -> &[AtomicU32] {
        let length = HEADER + 2 * self.components;
        &self.words[pixel * length..][..length]
    }

    /// Whether the shader ran at the pixel of this index.
    #[inline]
    pub fn is_covered(&self, pixel: usize) -> bool {
        self.record(pixel)[0].load(Relaxed) & COVERED != 0
    }

    /// One component there, unless the site was not reached.
    #[inline]
    pub fn get(&self, pixel: usize, component: usize) -> Option<Range<Scalar>> {
        let record = self.record(pixel);
        let word =
            |half: usize| Scalar::splat_bits(record[HEADER + 2 * component + half].load(Relaxed));
        (record[0].load(Relaxed) & REACHED != 0).then(|| Range::new(word(0), word(1)))
    }

    /// Keeps a fragment, given as a record, unless the pixel has a better one.
    #[inline]
    fn offer(&self, pixel: usize, record: &[u32], tests_depth: bool) {
        let kept = self.record(pixel);
        let (flags, depth) = (kept[0].load(Relaxed), f32::from_bits(kept[1].load(Relaxed)));
        let is_behind = tests_depth && f32::from_bits(record[1]) > depth;
        if flags & SHOWS == 0 || (record[0] & SHOWS != 0 && !is_behind) {
            kept.iter().zip(record).for_each(|(kept, &word)| kept.store(word, Relaxed));
        }
    }
}

impl Listener for Field {
    fn fragments<'a>(&'a self, batch: Fragments<'a>) -> Option<Hearing<'a>> {
        let (state, length) = (&self.states[batch.draw], HEADER + 2 * self.components);
        let lanes: Vec<_> = batch.lanes().collect();
        let mut records = vec![0; lanes.len() * length];
        Some(Box::new(move |reading| {
            let site = reading.tap.site;
            for (&lane, record) in lanes.iter().zip(records.chunks_exact_mut(length)) {
                if site == self.site && reading.is_active(lane).low {
                    record[0] |= REACHED;
                    for (component, words) in
                        record[HEADER..].as_chunks_mut::<2>().0.iter_mut().enumerate()
                    {
                        let Range { low, high } = reading.result(component, lane);
                        words.copy_from_slice(&[low.bits(), high.bits()]);
                    }
                }
                if site == self.color {
                    let is_clear = state.blend.is_some() && reading.result(3, lane).high.0 <= 0.0;
                    record[0] |= if is_clear { COVERED } else { COVERED | SHOWS };
                } else if site == Site::End {
                    if reading.result(0, lane).high.any() {
                        record[0] &= !SHOWS;
                    }
                    record[1] = batch.depth.first().map_or(0, |depths| depths[lane]);
                    let [x, y] =
                        batch.pixel.each_ref().map(|coordinates| coordinates[lane] as usize);
                    let row = self.size.height() as usize - 1 - y;
                    self.offer(row * self.size.width() as usize + x, record, state.depth.is_some());
                }
            }
        }))
    }
}
