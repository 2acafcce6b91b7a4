//! The exact sample: picks mipmap levels and blends them.

use super::filter::{Layout, Pairs, Weights, locate};
use super::levels::Levels;
use super::{Filter, Texture, Wrap};
use crate::math::functions::{ceil, log2};
use crate::math::lanes::{Group, Groups, Lanes};
use crate::math::range::Range;

/// A sample is one long chain of dependent steps. Locating this many groups before fetching any of
/// their texels lets the chains overlap.
const STRETCH: usize = 4;

/// Which of red, green, blue and alpha a shader goes on to use. The rest may be left wrong.
pub(crate) type Channels = [bool; 4];

/// Calls `work` for each wanted channel. Written out, since a loop this heavy would not be unrolled,
/// and each channel's shifts and masks must be constants.
#[inline(always)]
pub(super) fn each(wanted: Channels, mut work: impl FnMut(usize)) {
    macro_rules! channels {
        ($($channel:literal),*) => { $(if wanted[$channel] { work($channel) })* };
    }
    channels!(0, 1, 2, 3);
}

/// The change of (u, v) from a pixel to the next along x, and along y.
pub(crate) type Gradients<T> = [[T; 2]; 2];

/// The compile-time constants of a texture lookup.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SampleOptions {
    /// The offset of `textureOffset` and its variants. The coordinates already include it in texels
    /// of level 0, so only lookups in other levels need a correction.
    pub texel_offset: [i8; 2],
    /// Set for `texelFetch`, whose level is an integer with no rounding error.
    pub is_fetch: bool,
}

impl SampleOptions {
    /// Converts the offset in `uv` from texels of `base_size` to texels of `level_size`.
    #[inline(always)]
    pub(super) fn rescale_offset<L: Lanes>(
        self,
        mut uv: [Range<L>; 2],
        base_size: [f32; 2],
        level_size: [L; 2],
    ) -> [Range<L>; 2] {
        if self.texel_offset != [0; 2] {
            for axis in 0..2 {
                let offset = f32::from(self.texel_offset[axis]);
                let correction = L::splat(offset) / level_size[axis] - offset / base_size[axis];
                uv[axis] = Range::new(uv[axis].low + correction, uv[axis].high + correction);
            }
        }
        uv
    }
}

/// The operands and results of one instruction that samples. A result may overwrite the operands of
/// its own group.
pub(crate) trait Samples<L> {
    /// Makes the checks that reading and delivering would otherwise repeat.
    fn check(&self) {}
    fn groups(&self) -> Groups;
    fn wanted(&self) -> Channels;
    fn get_options(&self) -> SampleOptions;
    fn uv(&self, group: usize, lane: usize) -> [Range<L>; 2];
    /// The level of detail. It is asked for only if the sampler needs it.
    fn details(&self, group: usize) -> Range<Group>;
    /// Takes one of the wanted channels.
    fn deliver(&mut self, channel: usize, group: usize, lane: usize, value: Range<L>);
}

/// Where each lane of a group reads one level.
#[derive(Clone, Copy)]
struct Places {
    located: [Group; 2],
    offsets: Group,
}

impl Places {
    const ZERO: Self = Self { located: [Group::ZERO; 2], offsets: Group::ZERO };

    #[inline(always)]
    fn set<L: Lanes>(
        &mut self,
        lane: usize,
        uv: [Range<L>; 2],
        level: Layout<L>,
        wrap: [Wrap; 2],
        nearest: L,
    ) {
        let x = locate(uv[0].low, level.ends[0], wrap[0], nearest);
        let y = locate(uv[1].low, level.ends[1], wrap[1], nearest);
        self.located[0].set(lane, x);
        self.located[1].set(lane, y);
        self.offsets.set(lane, level.offset([x, y]));
    }

    #[inline(always)]
    fn color<L: Lanes>(&self, lane: usize, pairs: Pairs, wanted: Channels) -> [L; 4] {
        let footprint = pairs.footprint(&self.offsets.0[lane..]);
        let [x, y] = &self.located;
        let weights =
            Weights::new(x.get::<L>(lane).keep_bits(255), y.get::<L>(lane).keep_bits(255));
        let mut color = [L::splat(0.0); 4];
        each(
            wanted,
            #[inline(always)]
            |channel| [color[channel]] = footprint.filter(channel, [weights]),
        );
        color
    }
}

impl Levels {
    /// Each lane's level, given as a whole number, and the one after it.
    #[inline(always)]
    fn around<L: Lanes>(&self, indices: L) -> [Layout<L>; 2] {
        let (mut found, mut is_left) = ([Layout::of(self.each[0]); 2], L::splat_mask(true));
        // Neighbouring pixels nearly always share their levels, so once is nearly always enough.
        while is_left.any() {
            let index = indices.words()[is_left.mask_bits().trailing_zeros() as usize];
            let has_it = indices.int_eq(L::splat_bits(index));
            for (next, found) in found.iter_mut().enumerate() {
                let level = self.each[(index as usize + next).min(self.last())];
                *found = Layout::pick(has_it, Layout::of(level), *found);
            }
            is_left = is_left & has_it.not();
        }
        found
    }
}

#[inline(always)]
fn deliver<L: Lanes>(
    samples: &mut impl Samples<L>,
    wanted: Channels,
    group: usize,
    lane: usize,
    color: [L; 4],
) {
    each(
        wanted,
        #[inline(always)]
        |channel| samples.deliver(channel, group, lane, Range::point(color[channel])),
    );
}

/// Filters and delivers the groups of a `stretch`, which have been located.
#[inline(always)]
fn filter<L: Lanes>(
    samples: &mut impl Samples<L>,
    stretch: Groups,
    places: &[Places; STRETCH],
    pairs: Pairs,
    wanted: Channels,
) {
    for group in stretch {
        for lane in Group::vectors::<L>() {
            deliver(
                samples,
                wanted,
                group,
                lane,
                places[group % STRETCH].color(lane, pairs, wanted),
            );
        }
    }
}

impl Filter {
    #[inline(always)]
    pub(super) fn nearest_mask<L: Lanes>(self) -> L {
        L::splat_mask(self == Self::Nearest)
    }
}

impl Texture {
    /// The full size in texels, as shaders multiply by it.
    #[inline(always)]
    pub(super) fn scale(&self) -> [f32; 2] {
        [self.image().width() as f32, self.image().height() as f32]
    }

    /// The level of detail: log2 of the longer gradient, measured in texels.
    #[inline(always)]
    pub(crate) fn detail<L: Lanes>(&self, [along_x, along_y]: Gradients<L>) -> L {
        let [width, height] = self.scale();
        let (xu, xv) = (along_x[0] * width, along_x[1] * height);
        let (yu, yv) = (along_y[0] * width, along_y[1] * height);
        log2((xu * xu + xv * xv).max(yu * yu + yv * yv)) * 0.5
    }

    /// Samples exactly.
    #[inline(always)]
    pub(crate) fn sample<L: Lanes>(&self, samples: impl Samples<L>) {
        if self.sampler().needs_detail() {
            L::outlined(
                #[inline(always)]
                move || self.sample_by_detail(samples),
            );
        } else {
            L::outlined(
                #[inline(always)]
                move || self.sample_first_level(samples),
            );
        }
    }

    #[inline(always)]
    fn sample_first_level<L: Lanes>(&self, mut samples: impl Samples<L>) {
        let (levels, sampler) = (self.levels(), self.sampler());
        let (level, nearest) = (Layout::of(levels.each[0]), sampler.magnify.nearest_mask());
        let (mut groups, mut places, pairs) =
            (samples.groups(), [Places::ZERO; STRETCH], levels.pairs());
        samples.check();
        while let Some(stretch) = groups.take_stretch(STRETCH) {
            for group in stretch {
                for lane in Group::vectors::<L>() {
                    places[group % STRETCH].set(
                        lane,
                        samples.uv(group, lane),
                        level,
                        sampler.wrap,
                        nearest,
                    );
                }
            }
            // The commonest case gets a loop with no choices left in it.
            match (samples.wanted(), pairs.fine) {
                ([true, true, true, true], None) => {
                    filter(&mut samples, stretch, &places, Pairs { fine: None, ..pairs }, [true; 4])
                }
                (wanted, _) => filter(&mut samples, stretch, &places, pairs, wanted),
            }
        }
    }

    #[inline(always)]
    fn sample_by_detail<L: Lanes>(&self, mut samples: impl Samples<L>) {
        let (levels, sampler, wanted) = (self.levels(), self.sampler(), samples.wanted());
        let (magnify, minify) =
            (sampler.magnify.nearest_mask::<L>(), sampler.minify.nearest_mask());
        let (mut groups, mut places) = (samples.groups(), [[Places::ZERO; 2]; STRETCH]);
        let (mut chosen, pairs) = ([Group::ZERO; STRETCH], levels.pairs());
        let (options, base_size) = (samples.get_options(), self.scale());
        samples.check();
        while let Some(stretch) = groups.take_stretch(STRETCH) {
            for group in stretch {
                chosen[group % STRETCH] = samples.details(group).low;
            }
            for group in stretch {
                let (chosen, [finer, coarser]) =
                    (&mut chosen[group % STRETCH], &mut places[group % STRETCH]);
                for lane in Group::vectors::<L>() {
                    let (detail, uv) = (chosen.get::<L>(lane), samples.uv(group, lane));
                    let nearest = L::splat(0.0).lt(detail).select(minify, magnify);
                    let mut level = detail.clamp(0.0, levels.last() as f32);
                    if sampler.mipmaps == Some(Filter::Nearest) {
                        level = ceil(level + 0.5) - 1.0;
                    }
                    chosen.set(lane, level);
                    let around = levels.around(level.truncate_to_int());
                    let finer_uv = options.rescale_offset(uv, base_size, around[0].get_size());
                    finer.set(lane, finer_uv, around[0], sampler.wrap, nearest);
                    if level.floor().lt(level).any() {
                        let uv = options.rescale_offset(uv, base_size, around[1].get_size());
                        coarser.set(lane, uv, around[1], sampler.wrap, nearest);
                    }
                }
            }
            for group in stretch {
                let [finer, coarser] = &places[group % STRETCH];
                for lane in Group::vectors::<L>() {
                    let level = chosen[group % STRETCH].get::<L>(lane);
                    let (whole, mut color) = (level.floor(), finer.color::<L>(lane, pairs, wanted));
                    // A lane on a whole level weighs the next by 0, so it is the same either way.
                    if whole.lt(level).any() {
                        let next = coarser.color::<L>(lane, pairs, wanted);
                        let one = L::splat(1.0);
                        let shares = [one - (level - whole), one - (whole + 1.0 - level)];
                        for channel in 0..4 {
                            color[channel] = color[channel] * shares[0] + next[channel] * shares[1];
                        }
                    }
                    deliver(&mut samples, wanted, group, lane, color);
                }
            }
        }
    }
}
