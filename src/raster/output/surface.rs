//! The colour, depth and stencil of one tile. Only colour ever leaves it.

use std::marker::PhantomData;

use super::{Stored, Tests, color};
use crate::math::lanes::{Lanes, MAX_LANES};
use crate::math::range::Range;
use crate::program::Evaluator;
use crate::raster::area::Area;
use crate::raster::fragment::Fragment;
use crate::raster::{Pass, Samples};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; MAX_LANES]);

/// A word for each sample of the tile; the high half is used only on ranges.
pub(crate) struct Plane<E>(Range<Vec<CacheLine>>, PhantomData<E>);

impl<E: Evaluator> Plane<E> {
    #[inline(always)]
    fn reset(&mut self, length: usize, word: u32) {
        let Range { low, high } = &mut self.0;
        for half in [low, high].into_iter().take(if E::HAS_WIDTH { 2 } else { 1 }) {
            half.clear();
            half.resize(length / MAX_LANES, CacheLine([word; MAX_LANES]));
        }
    }

    #[inline(always)]
    pub fn words(&self) -> Range<&[u32]> {
        Range { low: bytemuck::cast_slice(&self.0.low), high: bytemuck::cast_slice(&self.0.high) }
    }

    #[inline(always)]
    pub fn halves(&mut self) -> Range<&mut [u32]> {
        Range {
            low: bytemuck::cast_slice_mut(&mut self.0.low),
            high: bytemuck::cast_slice_mut(&mut self.0.high),
        }
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, place: usize) -> Range<L> {
        E::load(self.words().low, self.words().high, place)
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, place: usize, value: Range<L>) {
        let Range { low, high } = self.halves();
        E::store(value, low, high, place);
    }
}

/// Stored in pairs of rows like a batch, one sample's whole plane after another.
pub(crate) struct Surface<E> {
    area: Area,
    /// The pixel at word 0: the tile's corner, rounded down so that quads align with the frame.
    origin: [i32; 2],
    /// Words in a pair of rows.
    stride: usize,
    /// Words for one sample, with room for a last vector to run over.
    pub length: usize,
    /// Whether depth and stencil are kept.
    pub has_tests: bool,
    pub color: Plane<E>,
    depth: Plane<E>,
    stencil: Plane<E>,
}

impl<E: Evaluator> Default for Surface<E> {
    fn default() -> Self {
        let [color, depth, stencil] = [(); 3].map(|()| Plane(Range::default(), PhantomData));
        Self {
            area: Area::default(),
            origin: [0; 2],
            stride: 0,
            length: 0,
            has_tests: false,
            color,
            depth,
            stencil,
        }
    }
}

impl<E: Evaluator> Surface<E> {
    /// Starts a tile. Depth and stencil are cleared only if the pass `has_tests`.
    #[inline(always)]
    pub fn clear(&mut self, area: Area, pass: &Pass, has_tests: bool) {
        (self.area, self.has_tests) = (area, has_tests);
        self.origin = area.low.map(|coordinate| coordinate & !1);
        let [width, height] = [0, 1].map(|axis| (area.high[axis] - self.origin[axis]) as usize);
        self.stride = 2 * width.next_multiple_of(MAX_LANES);
        self.length = self.stride * height.div_ceil(2) + 2 * MAX_LANES;
        let words = self.length * pass.samples.positions().len();
        self.color.reset(words, u32::from_le_bytes(pass.clear));
        if has_tests {
            self.depth.reset(words, 1.0_f32.to_bits());
            self.stencil.reset(words, 0);
        }
    }

    /// The word of a pixel's first sample.
    #[inline(always)]
    pub fn place(&self, [x, y]: [i32; 2]) -> usize {
        let [x, y] = [(x - self.origin[0]) as usize, (y - self.origin[1]) as usize];
        y / 2 * self.stride + 2 * x + y % 2
    }

    #[inline(always)]
    pub fn stored<L: Lanes>(&self, place: usize) -> Stored<L> {
        Stored { depth: self.depth.get(place), stencil: self.stencil.get(place) }
    }

    /// Opens depth and stencil for a run of tests.
    #[inline(always)]
    pub fn tests(&mut self) -> DepthStencil<'_, E> {
        DepthStencil {
            depth: self.depth.halves(),
            stencil: self.stencil.halves(),
            length: self.length,
            evaluator: PhantomData,
        }
    }

    /// Leaves each pixel's colour in its first sample.
    #[inline(always)]
    pub fn resolve<L: Lanes>(&mut self, pass: &Pass) {
        if pass.samples == Samples::One {
            return;
        }
        for place in (0..self.length).step_by(L::COUNT) {
            let mut samples = [Range::<L>::splat(0.0, 0.0); 4];
            for (sample, color) in samples.iter_mut().enumerate() {
                *color = self.color.get(sample * self.length + place);
            }
            self.color.set(place, color::resolve::<E, L>(samples, pass.color_space));
        }
    }

    /// How to copy planes of this tile into a picture.
    pub fn layout(&self) -> Layout {
        Layout {
            start: self.place([self.area.low[0], self.origin[1]]),
            stride: self.stride,
            first_row: (self.area.low[1] - self.origin[1]) as usize,
        }
    }
}

/// A surface's depth and stencil, borrowed so that a loop keeps their addresses at hand.
pub(crate) struct DepthStencil<'a, E> {
    depth: Range<&'a mut [u32]>,
    stencil: Range<&'a mut [u32]>,
    length: usize,
    evaluator: PhantomData<E>,
}

impl<E: Evaluator> DepthStencil<'_, E> {
    /// Runs the depth and stencil tests on one sample of the pixels from `place` on.
    #[inline(always)]
    pub fn test<L: Lanes>(
        &mut self,
        tests: &Tests,
        sample: usize,
        place: usize,
        fragment: Fragment<L>,
    ) -> Range<L> {
        let (Self { depth, stencil, .. }, place) = (&*self, sample * self.length + place);
        let mut stored = Stored {
            depth: E::load(depth.low, depth.high, place),
            stencil: E::load(stencil.low, stencil.high, place),
        };
        let passed = stored.test::<E>(tests, fragment);
        if tests.writes_depth {
            E::store(stored.depth, self.depth.low, self.depth.high, place);
        }
        if tests.writes_stencil {
            E::store(stored.stencil, self.stencil.low, self.stencil.high, place);
        }
        passed
    }
}

/// Where a tile's own pixels are within one of its planes.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    start: usize,
    stride: usize,
    first_row: usize,
}

impl Layout {
    /// Copies `plane` to `rows`, which are the tile's parts of a picture's rows from the bottom up.
    #[inline(always)]
    pub fn copy<L: Lanes>(self, plane: &[u32], rows: &mut [&mut [u8]]) {
        for (y, row) in (self.first_row..).zip(rows) {
            // Starting one word late makes the upper row of a pair the even lanes.
            let pairs = &plane[self.start + y / 2 * self.stride + y % 2..];
            let mut vectors = row.chunks_exact_mut(4 * L::COUNT);
            let mut done = 0;
            for (bytes, words) in vectors.by_ref().zip(pairs.chunks_exact(2 * L::COUNT)) {
                let pixels = L::load(words).unzip(L::load(&words[L::COUNT..])).0.words();
                bytes.copy_from_slice(bytemuck::cast_slice(&pixels.map(u32::to_le)[..L::COUNT]));
                done += words.len();
            }
            let remainder = vectors.into_remainder().as_chunks_mut().0;
            for (bytes, word) in remainder.iter_mut().zip(pairs[done..].iter().step_by(2)) {
                *bytes = word.to_le_bytes();
            }
        }
    }
}
