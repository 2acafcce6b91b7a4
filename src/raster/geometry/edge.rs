//! Integer edge functions, and the fill rule.

use super::Corner;
use crate::raster::Samples;
use crate::raster::area::Area;

/// Positive for a counter-clockwise triangle.
#[inline(always)]
pub(crate) fn doubled_area([a, b, c]: [&Corner; 3]) -> i64 {
    Edge::new(a, b).value(c.position)
}

/// The pixels that have a sample within the triangle's bounding box, slack included.
#[inline(always)]
pub(crate) fn bounds([a, b, c]: [&Corner; 3], samples: Samples) -> Area {
    let reach = a.slack.max(b.slack).max(c.slack) + if samples == Samples::One { 0 } else { 96 };
    let mut area = Area::default();
    for axis in 0..2 {
        let (a, b, c) = (a.position[axis], b.position[axis], c.position[axis]);
        area.low[axis] = (a.min(b).min(c) - reach + 127) >> 8;
        area.high[axis] = (a.max(b).max(c) + reach + 128) >> 8;
    }
    area
}

/// A directed edge. The inside of a counter-clockwise triangle is to its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    start: [i32; 2],
    /// The gradient of the edge function.
    pub normal: [i32; 2],
    /// How far a GPU may have the edge from here, in units of the edge function.
    pub slack: i64,
}

impl Edge {
    #[inline(always)]
    pub fn new(from: &Corner, to: &Corner) -> Self {
        let normal = [from.position[1] - to.position[1], to.position[0] - from.position[0]];
        let reach = i64::from(from.slack.max(to.slack));
        let slack = reach * (i64::from(normal[0].abs() + normal[1].abs()) + 4 * reach);
        Self { start: from.position, normal, slack }
    }

    #[inline(always)]
    pub fn around([a, b, c]: [&Corner; 3]) -> [Self; 3] {
        [Self::new(a, b), Self::new(b, c), Self::new(c, a)]
    }

    /// Twice the area of the triangle that the edge makes with `point`; positive inside.
    #[inline(always)]
    pub fn value(&self, point: [i32; 2]) -> i64 {
        i64::from(self.normal[0]) * i64::from(point[0] - self.start[0])
            + i64::from(self.normal[1]) * i64::from(point[1] - self.start[1])
    }

    /// The top-left rule: whether a sample exactly on the edge is inside.
    #[inline(always)]
    pub fn owns_its_samples(&self) -> bool {
        (self.normal[0] > 0) | ((self.normal[0] == 0) & (self.normal[1] < 0))
    }

    /// Whether all of `area` is certainly outside.
    #[inline(always)]
    pub fn excludes(&self, area: Area) -> bool {
        let innermost = |axis: usize| {
            256 * if self.normal[axis] > 0 { area.high[axis] } else { area.low[axis] }
        };
        self.value([innermost(0), innermost(1)]) + self.slack < 0
    }
}
