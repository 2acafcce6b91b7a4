//! The lowest and highest that an ideal filter gives over a box of coordinates, on one level.

use super::filter::{Layout, Weights, locate};
use super::levels::Level;
use super::sample::each;
use super::{Channels, Filter, Texture, Wrap};
use crate::math::lanes::{Lanes, MAX_LANES};
use crate::math::range::Range;
use crate::math::{Accuracy, functions};

/// A box wider than this many texels gets the range of the whole texture.
const WIDEST_BOX: f32 = 12.0;

pub(super) type Color<L> = [Range<L>; 4];

/// What joining any colour with leaves as it is.
#[inline(always)]
pub(super) fn nothing<L: Lanes>() -> Color<L> {
    [Range::splat(f32::INFINITY, f32::NEG_INFINITY); 4]
}

/// One side of a box, in texels from the first centre. A cell lies between two neighbouring centres,
/// and within one a filter has its extremes at the corners of what the box holds of it.
#[derive(Clone, Copy)]
struct Side<L> {
    span: Range<L>,
    length: f32,
    wrap: Wrap,
}

/// What a [`Side`] holds of one cell.
#[derive(Clone, Copy)]
struct Part<L> {
    /// The cell, as [`locate`] gives it.
    located: L,
    /// The two ends, in whole 256ths from its first texel.
    ends: [L; 2],
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn new(at: Range<L>, length: u32, wrap: Wrap, filter: Filter, accuracy: &Accuracy) -> Self {
        let length = length as f32;
        let at = if wrap == Wrap::Clamp { at.within(0.0, 1.0) } else { at };
        let span = Range::new(at.low * length, at.high * length)
            .widen_ulps(2.0)
            .widen(L::splat(accuracy.texel_position));
        let span = match filter {
            Filter::Nearest => Range::new(span.low.floor(), span.high.floor()),
            Filter::Linear => Range::new(span.low - 0.5, span.high - 0.5),
        };
        Self { span, length, wrap }
    }

    /// Set where there are few enough cells to visit, near enough to zero to count them in floats.
    #[inline(always)]
    fn is_short(self) -> L {
        (self.span.high - self.span.low).le(L::splat(WIDEST_BOX))
            & self.span.magnitude().lt(L::splat(1_048_576.0))
    }

    #[inline(always)]
    fn holds_a_centre(self) -> L {
        self.span.low.le(self.span.high.floor())
    }

    /// Set where the box goes on past `cell`.
    #[inline(always)]
    fn goes_past(self, cell: L) -> L {
        (cell + 1.0).lt(self.span.high)
    }

    #[inline(always)]
    fn part(self, cell: L) -> Part<L> {
        let middle = (cell + 1.0) * (1.0 / self.length);
        let (low, high) = ((self.span.low - cell) * 256.0, (self.span.high - cell) * 256.0);
        let mut ends = Range::new(low.floor(), functions::ceil(high)).within(0.0, 256.0);
        if self.wrap == Wrap::Mirror {
            let flipped = Range::new(L::splat(256.0) - ends.high, L::splat(256.0) - ends.low);
            ends = Range::pick(functions::fract(middle * 0.5).lt(L::splat(0.5)), ends, flipped);
        }
        Part {
            located: locate(middle, L::splat(self.length * 256.0), self.wrap, L::splat_mask(false)),
            ends: [ends.low.truncate_to_int(), ends.high.truncate_to_int()],
        }
    }
}

/// What a box holds of one cell.
#[derive(Clone, Copy)]
struct Cell<L> {
    offsets: [u32; MAX_LANES],
    /// Along each axis; see [`Part::ends`].
    ends: [[L; 2]; 2],
}

impl<L: Lanes> Cell<L> {
    #[inline(always)]
    fn new([across, down]: [Side<L>; 2], level: Level, [column, row]: [L; 2]) -> Self {
        let (x, y) = (across.part(column), down.part(row));
        Self {
            offsets: Layout::of(level).offset([x.located, y.located]).words(),
            ends: [x.ends, y.ends],
        }
    }
}

/// A box on one level, located as far as its first cell.
#[derive(Clone, Copy)]
pub(super) struct Patch<L> {
    sides: [Side<L>; 2],
    level: Level,
    is_short: L,
    first: Cell<L>,
}

/// What a filter finds in a [`Patch`].
#[derive(Clone, Copy)]
pub(super) struct Found<L> {
    pub color: Color<L>,
    /// Set where all the texels that it reads agree in a channel.
    pub is_flat: [L; 4],
    /// Set where the box holds the centre of a texel.
    pub is_on_centre: L,
}

impl<L: Lanes> Patch<L> {
    #[inline(always)]
    pub fn new(
        texture: &Texture,
        (level, filter): (usize, Filter),
        uv: [Range<L>; 2],
        accuracy: &Accuracy,
    ) -> Self {
        let (level, wrap) = (texture.levels().each[level], texture.sampler().wrap);
        let across = Side::new(uv[0], level.size[0], wrap[0], filter, accuracy);
        let down = Side::new(uv[1], level.size[1], wrap[1], filter, accuracy);
        let first =
            Cell::new([across, down], level, [across.span.low.floor(), down.span.low.floor()]);
        Self { sides: [across, down], level, is_short: across.is_short() & down.is_short(), first }
    }

    /// Visits every cell of the lanes that `lanes` marks.
    #[inline(always)]
    pub fn search(&self, texture: &Texture, lanes: L, wanted: Channels) -> Found<L> {
        let Self { sides: [across, down], is_short, .. } = *self;
        let ceiling = texture.0.ceiling.as_ref();
        let is_on_centre = across.holds_a_centre() & down.holds_a_centre();
        let mut found = Found { color: nothing(), is_flat: [is_short; 4], is_on_centre };
        let (mut cell, mut column, mut row) =
            (self.first, across.span.low.floor(), down.span.low.floor());
        loop {
            found.include(texture, &cell, wanted);
            if let Some(ceiling) = ceiling {
                found.include(ceiling, &cell, wanted);
            }
            // Each lane goes its own way, row by row. One that has finished stays on its last cell.
            let (goes_across, goes_down) = (across.goes_past(column), down.goes_past(row));
            if !(lanes & is_short & (goes_across | goes_down)).any() {
                break;
            }
            let starts_a_row = goes_down & goes_across.not();
            column = starts_a_row
                .select(across.span.low.floor(), column + (goes_across & L::splat(1.0)));
            row = row + (starts_a_row & L::splat(1.0));
            cell = Cell::new(self.sides, self.level, [column, row]);
        }
        if (lanes & is_short.not()).any() {
            let (low, high) = (texture.extremes()[0], ceiling.unwrap_or(texture).extremes()[1]);
            for channel in 0..4 {
                let whole = Range::splat(low[channel], high[channel]);
                found.color[channel] = Range::pick(is_short, found.color[channel], whole);
            }
        }
        found
    }
}

impl<L: Lanes> Found<L> {
    #[inline(always)]
    fn include(&mut self, texture: &Texture, cell: &Cell<L>, wanted: Channels) {
        let (footprint, [[left, right], [top, bottom]]) =
            (texture.levels().pairs().footprint(&{ cell.offsets }), cell.ends);
        let corners = [
            Weights::new(left, top),
            Weights::new(right, top),
            Weights::new(left, bottom),
            Weights::new(right, bottom),
        ];
        each(
            wanted,
            #[inline(always)]
            |channel| {
                let is_flat: L = footprint.is_flat(channel);
                if !is_flat.not().any()
                    && let Some(value) = footprint.corner(channel)
                {
                    self.color[channel] = self.color[channel].join(Range::point(value));
                    return;
                }
                let [a, b, c, d] = footprint.filter(channel, corners);
                let here = Range::spanning(a, b).join(Range::spanning(c, d));
                self.color[channel] = self.color[channel].join(here);
                self.is_flat[channel] = self.is_flat[channel] & is_flat;
            },
        );
    }
}
