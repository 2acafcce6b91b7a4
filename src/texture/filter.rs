//! Nearest and bilinear filtering of one level.
//!
//! Positions are rounded to 1/256 texel, as on GPUs. The weights are then 16-bit integers, so the
//! weighted sum of four bytes is exact in a float and only the final scaling rounds.

use super::Wrap;
use super::levels::{Level, Levels, Pair};
use crate::math::functions::fract;
use crate::math::lanes::Lanes;

/// Where a coordinate falls on a bordered axis whose texels `end` there, in 256ths of a texel.
#[inline(always)]
pub(super) fn locate<L: Lanes>(coordinate: L, end: L, wrap: Wrap, nearest: L) -> L {
    let wrapped = match wrap {
        Wrap::Clamp => coordinate,
        Wrap::Repeat => fract(coordinate),
        Wrap::Mirror => L::splat(1.0) - (fract(coordinate * 0.5) * 2.0 - 1.0).abs(),
    };
    let position = wrapped.clamp(0.0, 1.0) * end;
    let between_centres = (position + 128.5).truncate_to_int();
    if !nearest.any() {
        return between_centres;
    }
    let texel = position.min(end - 1.0).truncate_to_int().keep_bits(!255);
    nearest.select(texel.int_add(L::splat_bits(256)), between_centres)
}

/// A level for each lane.
#[derive(Clone, Copy)]
pub(super) struct Layout<L> {
    /// The width and the height, in 256ths of a texel.
    pub ends: [L; 2],
    stride: L,
    start: L,
}

impl<L: Lanes> Layout<L> {
    #[inline(always)]
    pub fn of(level: Level) -> Self {
        let [width, height] = level.size;
        Self {
            ends: [L::splat((width * 256) as f32), L::splat((height * 256) as f32)],
            stride: L::splat_bits(level.stride()),
            start: L::splat_bits(level.start),
        }
    }

    /// The width and the height, in texels.
    #[inline(always)]
    pub fn get_size(self) -> [L; 2] {
        [self.ends[0] * (1.0 / 256.0), self.ends[1] * (1.0 / 256.0)]
    }

    /// `yes` where `mask` is set and `no` elsewhere.
    #[inline(always)]
    pub fn pick(mask: L, yes: Self, no: Self) -> Self {
        Self {
            ends: [mask.select(yes.ends[0], no.ends[0]), mask.select(yes.ends[1], no.ends[1])],
            stride: mask.select(yes.stride, no.stride),
            start: mask.select(yes.start, no.start),
        }
    }

    /// The first pair of the footprint of a located place.
    #[inline(always)]
    pub fn offset(self, [x, y]: [L; 2]) -> L {
        y.shr(8).int_mul(self.stride).int_add(x.shr(8).int_add(self.start))
    }
}

/// A point within a footprint.
#[derive(Clone, Copy)]
pub(super) struct Weights<L> {
    left: L,
    right: L,
    /// Of the upper row and of the lower, as the halves of a word.
    rows: L,
}

impl<L: Lanes> Weights<L> {
    /// From the integer distances to the upper left texel, each from 0 to 256.
    #[inline(always)]
    pub fn new(across: L, down: L) -> Self {
        let (right, up) = (across.int_to_float(), L::splat_bits(256).int_sub(down));
        Self { left: L::splat(256.0) - right, right, rows: up | down.shl(16) }
    }
}

/// Four texels for each lane: the words of the left [`Pair`], and then of the right.
#[derive(Clone, Copy)]
pub(super) struct Footprint<L> {
    coarse: [L; 4],
    fine: Option<[L; 4]>,
}

/// The pairs of [`Levels`], borrowed so that a loop keeps their addresses at hand.
#[derive(Clone, Copy)]
pub(super) struct Pairs<'a> {
    pub coarse: &'a [Pair],
    pub fine: Option<&'a [Pair]>,
}

impl Levels {
    #[inline(always)]
    pub(super) fn pairs(&self) -> Pairs<'_> {
        Pairs { coarse: &self.coarse, fine: self.fine.as_deref() }
    }
}

impl Pairs<'_> {
    /// The footprints at the first few `offsets`.
    #[inline(always)]
    pub fn footprint<L: Lanes>(self, offsets: &[u32]) -> Footprint<L> {
        #[expect(clippy::manual_map, reason = "`Option::map` might not be inlined")]
        let fine = match self.fine {
            Some(fine) => Some(gather(fine, offsets)),
            None => None,
        };
        Footprint { coarse: gather(self.coarse, offsets), fine }
    }
}

#[inline(always)]
fn gather<L: Lanes>(pairs: &[Pair], offsets: &[u32]) -> [L; 4] {
    // One check for the vector, in place of one for each lane.
    let (all, last) = (L::load(offsets), L::splat_bits((pairs.len() as u32).saturating_sub(1)));
    let is_inside = all.int_lt(last) & L::splat_mask(true).int_lt(all);
    assert!(!is_inside.not().any(), "a footprint is inside its texture");
    // Hidden, an offset is loaded from memory, which is quicker than taking it out of the vector.
    let offsets = &std::hint::black_box(offsets)[..L::COUNT];
    L::load_fours(
        #[inline(always)]
        |lane| {
            let offset = offsets[lane] as usize;
            #[expect(unsafe_code, reason = "the hottest loop of every textured shader")]
            // SAFETY: every offset was just checked to be from 0 to two short of the length.
            let footprint = unsafe { pairs.get_unchecked(offset..offset + 2) };
            bytemuck::cast([footprint[0], footprint[1]])
        },
    )
}

/// The bits of a [`Pair`]'s word that hold this channel of both its texels.
const fn bits_of(channel: usize) -> u32 {
    0x00ff_00ff << (8 * (channel % 2))
}

/// One channel's weighted sum, scaled so that a byte of 255 gives `full`.
#[inline(always)]
fn weigh<L: Lanes>(words: [L; 4], weights: Weights<L>, channel: usize, full: f32) -> L {
    let mut columns = [words[channel / 2], words[2 + channel / 2]];
    for column in &mut columns {
        let bytes = column.keep_bits(bits_of(channel)).shr(8 * (channel as u32 % 2));
        *column = bytes.dot_halves(weights.rows).int_to_float();
    }
    (columns[0] * weights.left + columns[1] * weights.right) * (full / 255.0 / 65536.0)
}

impl<L: Lanes> Footprint<L> {
    /// One channel, filtered at each of some points.
    #[inline(always)]
    pub fn filter<const N: usize>(&self, channel: usize, points: [Weights<L>; N]) -> [L; N] {
        let mut values = [L::splat(0.0); N];
        for point in 0..N {
            values[point] = weigh(self.coarse, points[point], channel, 1.0);
        }
        if let (Some(fine), 0..3) = (self.fine, channel) {
            for point in 0..N {
                let low_byte = weigh(fine, points[point], channel, 1.0 / 256.0);
                values[point] = (values[point] + low_byte) * (256.0 / 257.0);
            }
        }
        values
    }

    /// One channel of the upper left texel, unless that is more than a byte.
    #[inline(always)]
    pub fn corner(&self, channel: usize) -> Option<L> {
        let byte = self.coarse[channel / 2].shr(8 * (channel as u32 % 2)).keep_bits(0xff);
        self.fine.is_none().then_some(byte.int_to_float() * (1.0 / 255.0))
    }

    /// Set where the four texels agree in a channel. For sRGB, that is only their high bytes.
    #[inline(always)]
    pub fn is_flat(&self, channel: usize) -> L {
        let (left, right) = (self.coarse[channel / 2], self.coarse[2 + channel / 2]);
        ((left ^ right) | (left ^ left.shr(16)).keep_bits(0xffff)).lacks_bits(bits_of(channel))
    }
}
