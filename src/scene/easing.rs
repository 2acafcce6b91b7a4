//! The curves that shape a move from one keyframe to the next.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::math::exact::{cos, exp2, sin};

/// The shape of a move that starts slowly. These are Robert Penner's curves, as in most engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    /// t².
    Quad,
    /// t³.
    Cubic,
    /// t⁴.
    Quart,
    /// t⁵.
    Quint,
    /// A quarter of a sine wave.
    Sine,
    /// Doubles ten times.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Backs up by a tenth first.
    Back,
    /// Swings ever wider, like a spring.
    Elastic,
    /// Bounces ever higher.
    Bounce,
}

impl Curve {
    fn at(self, t: f32) -> f32 {
        const OVERSHOOT: f32 = 1.70158;
        match self {
            _ if t <= 0.0 || t >= 1.0 => t,
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => t * t * t * t,
            Self::Quint => t * t * t * t * t,
            Self::Sine => 1.0 - cos(t * FRAC_PI_2),
            Self::Expo => exp2(10.0 * (t - 1.0)),
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back => t * t * ((OVERSHOOT + 1.0) * t - OVERSHOOT),
            Self::Elastic => -exp2(10.0 * (t - 1.0)) * sin((t - 1.075) * TAU / 0.3),
            Self::Bounce => {
                // Four arcs of one parabola: the middle and half the width of each, in elevenths.
                let arcs = [(0.5, 0.5), (2.0, 1.0), (5.0, 2.0), (11.0, 4.0)];
                let height = |(middle, half): (f32, f32)| {
                    let away = 11.0 * t - middle;
                    (half * half - away * away) / 16.0
                };
                arcs.into_iter().map(height).fold(0.0, f32::max)
            }
        }
    }
}

/// How a value gets to a keyframe from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    /// At a steady speed.
    #[default]
    Linear,
    /// It waits, and jumps at the keyframe's time.
    Step,
    /// The curve at the start.
    In(Curve),
    /// The curve, backwards, at the end.
    Out(Curve),
    /// The curve at both ends.
    InOut(Curve),
}

impl Ease {
    /// How much of the way is done after a share `t` of the time. Both run from 0 to 1.
    pub fn at(self, t: f32) -> f32 {
        match self {
            Self::Linear => t,
            Self::Step => t.floor(),
            Self::In(curve) => curve.at(t),
            Self::Out(curve) => 1.0 - curve.at(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve.at(2.0 * t) / 2.0,
            Self::InOut(curve) => 1.0 - curve.at(2.0 - 2.0 * t) / 2.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::Curve::*;
    use super::*;

    #[test]
    fn every_ease_runs_from_0_to_1_without_a_jump() {
        for curve in [Quad, Cubic, Quart, Quint, Sine, Expo, Circ, Back, Elastic, Bounce] {
            for ease in [Ease::In(curve), Ease::Out(curve), Ease::InOut(curve)] {
                let path: Vec<f32> = (0..=4096).map(|i| ease.at(i as f32 / 4096.0)).collect();
                assert_eq!([path[0], path[4096]], [0.0, 1.0], "{ease:?}");
                assert!(path.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.03), "{ease:?}");
            }
        }
    }

    #[test]
    fn curves_have_their_known_values() {
        let known = [
            (Ease::InOut(Quad), 0.25, 0.125),
            (Ease::Out(Cubic), 0.5, 0.875),
            (Ease::Out(Sine), 1.0 / 3.0, 0.5),
            (Ease::In(Expo), 0.5, 1.0 / 32.0),
            (Ease::In(Circ), 0.6, 0.2),
            (Ease::In(Back), 0.42, -0.1),
            (Ease::Out(Elastic), 0.15, 1.353_55),
            (Ease::Out(Bounce), 0.2, 7.5625 * 0.04),
            (Ease::Out(Bounce), 1.5 / 2.75, 0.75),
            (Ease::Out(Bounce), 2.625 / 2.75, 0.984_375),
            (Ease::Step, 0.99, 0.0),
        ];
        for (ease, t, expected) in known {
            assert_abs_diff_eq!(ease.at(t), expected, epsilon = 1e-4);
        }
    }
}
