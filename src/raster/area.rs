//! Rectangles of pixels in window coordinates, where y points up.

use super::{Scissor, State};
use crate::Size;

/// The pixels from `low` up to, but not including, `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub low: [i32; 2],
    pub high: [i32; 2],
}

impl Area {
    pub fn of(size: Size) -> Self {
        Self { low: [0; 2], high: [size.width() as i32, size.height() as i32] }
    }

    #[inline(always)]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            low: [self.low[0].max(other.low[0]), self.low[1].max(other.low[1])],
            high: [self.high[0].min(other.high[0]), self.high[1].min(other.high[1])],
        }
    }

    pub fn holds(self, pixel: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.low[axis]..self.high[axis]).contains(&(pixel[axis] as i32)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.high[0] <= self.low[0]) | (self.high[1] <= self.low[1])
    }
}

impl State {
    /// The part of a target that a draw may touch.
    pub(crate) fn drawable(&self, size: Size) -> Area {
        let whole = Area::of(size);
        let Some(Scissor { x, y, width, height }) = self.scissor else { return whole };
        let column = |x: i32| x.clamp(0, whole.high[0]);
        let row = |y: i32| whole.high[1] - y.clamp(0, whole.high[1]);
        let (right, bottom) = (x.saturating_add_unsigned(width), y.saturating_add_unsigned(height));
        Area { low: [column(x), row(bottom)], high: [column(right), row(y)] }
    }
}
