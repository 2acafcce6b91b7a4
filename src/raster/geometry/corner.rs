//! The viewport transform: from clip space to a vertex snapped to 1/256 pixel.

use super::Record;
use crate::Size;
use crate::program::Evaluator;

/// Triangles are clipped only beyond this many pixels from the frame's centre. It keeps snapped
/// coordinates within 24 bits and edge functions within the 53 of an `f64`.
const GUARD_BAND: f64 = 16_384.0;

/// A vertex whose place is less certain than this many pixels cannot be bounded usefully.
const LARGEST_SLACK: f64 = 32.0;

/// GLSL ES 1.00 promises floats only up to 2^62.
const HIGHP_LIMIT: f64 = (1_u64 << 62) as f64;

/// A vertex on screen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    /// In 256ths of a pixel.
    pub position: [i32; 2],
    pub depth: f32,
    /// Zero marks a vertex outside the clip volume, whose other fields mean nothing.
    pub inverse_w: f32,
    /// How far a GPU may have it from `position` on either axis; 0 in the exact frame.
    pub slack: i32,
    /// Where its [`Record`] starts.
    pub record: u32,
}

impl Corner {
    #[inline(always)]
    pub fn needs_clipping(&self) -> bool {
        self.inverse_w == 0.0
    }

    /// Whether its place is too uncertain for the envelope to follow.
    #[inline(always)]
    pub fn is_lost(&self) -> bool {
        self.slack >= (LARGEST_SLACK * 256.0) as i32
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// Half the frame, in 256ths of a pixel.
    half: [f64; 2],
    /// The guard band in normalised device coordinates.
    reach: [f64; 2],
    /// The step of the coarsest grid that a GPU may snap to, in 256ths of a pixel.
    grid: f64,
    snaps_either_way: bool,
}

impl Viewport {
    pub fn new(size: Size, subpixel_bits: u32, snaps_either_way: bool) -> Self {
        let half = [size.width(), size.height()].map(|side| f64::from(side) * 128.0);
        let grid = f64::from(256 >> subpixel_bits.min(8));
        Self { half, reach: half.map(|half| GUARD_BAND * 256.0 / half), grid, snaps_either_way }
    }

    /// How far inside each clipping plane a point is: near, far, and the guard band's four.
    #[inline(always)]
    pub fn clearances(&self, [x, y, z, w]: [f64; 4]) -> [f64; 6] {
        let [across, up] = [self.reach[0] * w, self.reach[1] * w];
        [w + z, w - z, across + x, across - x, up + y, up - y]
    }

    /// Snaps a vertex that is inside the clip volume, or marks it for clipping.
    #[inline(always)]
    pub fn place<E: Evaluator>(&self, vertex: Record<E>, record: usize) -> Corner {
        let position = vertex.position();
        let inside =
            self.clearances(position).iter().fold(true, |all, &clearance| all & (clearance >= 0.0));
        let is_lost = E::HAS_WIDTH && !position.iter().all(|part| part.abs() < HIGHP_LIMIT);
        if inside && !is_lost {
            return self.snap(vertex, record);
        }
        Corner {
            record: record as u32,
            slack: if is_lost { i32::MAX } else { 0 },
            ..Corner::default()
        }
    }

    #[inline(always)]
    pub fn snap<E: Evaluator>(&self, vertex: Record<E>, record: usize) -> Corner {
        /// Makes coordinates positive, so that truncating rounds them all the same way.
        const OFFSET: i32 = 1 << 24;
        let [x, y, z, w] = vertex.position();
        let inverse_w = 1.0 / w;
        let mut corner = Corner {
            depth: (z * inverse_w * 0.5 + 0.5) as f32,
            inverse_w: if (inverse_w as f32).is_normal() && w > 0.0 {
                inverse_w as f32
            } else {
                0.0
            },
            record: record as u32,
            ..Corner::default()
        };
        for (axis, device) in [x * inverse_w, y * inverse_w].into_iter().enumerate() {
            let window = (device + 1.0) * self.half[axis];
            corner.position[axis] =
                ((window + (f64::from(OFFSET) + 0.5)) as i32).saturating_sub(OFFSET);
            if E::HAS_WIDTH {
                let moved = vertex.device_error(axis) * self.half[axis];
                let [lowest, highest] = self.snapped(window - moved, window + moved);
                let ours = f64::from(corner.position[axis]);
                let slack = (ours - lowest).max(highest - ours).min(LARGEST_SLACK * 256.0);
                corner.slack = corner.slack.max(slack as i32);
            }
        }
        if E::HAS_WIDTH && self.is_beyond(&corner) {
            corner.slack = corner.slack.max(self.cut_slack());
        }
        if E::HAS_WIDTH && corner.needs_clipping() {
            corner.slack = i32::MAX;
        }
        corner
    }

    /// Whether a corner is outside the frame, where a GPU with no guard band cuts it off.
    #[inline(always)]
    pub fn is_beyond(&self, corner: &Corner) -> bool {
        (0..2)
            .any(|axis| !(0.0..=2.0 * self.half[axis]).contains(&f64::from(corner.position[axis])))
    }

    /// The slack of a vertex that a GPU's clipping makes, which may fall anywhere on its grid.
    #[inline(always)]
    pub fn cut_slack(&self) -> i32 {
        (self.grid as i32 / if self.snaps_either_way { 1 } else { 2 }).max(1) + 1
    }

    /// Where a GPU may snap a coordinate that it has between `low` and `high`.
    ///
    /// If it goes to the nearest point of the grid, one that is on the grid stays there, and a finer
    /// grid than the driver reports moves it no further. One of 256ths or less may round either way.
    #[inline(always)]
    fn snapped(&self, low: f64, high: f64) -> [f64; 2] {
        if self.snaps_either_way {
            return [(low / self.grid).floor() * self.grid, (high / self.grid).ceil() * self.grid];
        }
        let lowest = (low / self.grid - 0.5).ceil() * self.grid;
        let highest = (high / self.grid + 0.5).floor() * self.grid;
        [lowest.min(low.floor()), highest.max(high.ceil())]
    }
}
