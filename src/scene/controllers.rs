//! Game logic that drives parameters. Each piece is a closed form in time, so that any frame can be
//! drawn without the ones before it.

use glam::Vec3;

use super::Animated;
use crate::math::dice::Dice;
use crate::math::exact::sin;

/// Values for parameters, by name. Later ones win.
pub(super) type Driven<'a> = Vec<(&'a str, Vec<f64>)>;

/// Something that happens to a figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// When, in seconds.
    pub time: f32,
    /// What.
    pub action: Action,
}

/// What an [`Event`] does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Hits a shield at this point of the world. It drives `hit_center`, `hit_radius` and
    /// `hit_intensity`: the flash spreads and fades for a second, or until the next hit.
    Hit(Vec3),
    /// Gives a parameter these numbers from then on.
    Set(String, Vec<f64>),
}

/// What the events up to `time` have made of the parameters.
pub(super) fn after(events: &[Event], time: f32) -> Driven<'_> {
    let mut past: Vec<_> = events.iter().filter(|event| event.time <= time).collect();
    past.sort_by(|a, b| a.time.total_cmp(&b.time));
    let mut driven = Driven::new();
    for event in past {
        match &event.action {
            Action::Set(name, numbers) => driven.push((name, numbers.clone())),
            Action::Hit(center) => {
                let age = time - event.time;
                let [radius, intensity] =
                    if age < 1.0 { [0.1 + 3.0 * age, 5.0 - 5.0 * age] } else { [0.0; 2] };
                driven.extend([
                    ("hit_center", center.as_dvec3().to_array().into()),
                    ("hit_radius", vec![radius.into()]),
                    ("hit_intensity", vec![intensity.into()]),
                ]);
            }
        }
    }
    driven
}

/// The one wind of a scene. It turns each node that [sways](super::Node::sways), and drives that
/// node's `wind`, `angle` and `bend` parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Wind {
    /// Positive blows to the right. It is held to ±[`Wind::MAX`].
    pub strength: Animated<f32>,
    /// Picks each branch's phase.
    pub seed: u32,
}

impl Default for Wind {
    fn default() -> Self {
        Self { strength: 1.0.into(), seed: 0 }
    }
}

impl Wind {
    /// The strongest wind.
    pub const MAX: f32 = 5.0;

    /// Branch number `branch`, whose rest angle is `rest` degrees from upright.
    pub(super) fn sway(&self, branch: usize, rest: f32, time: f32) -> Sway {
        let wind = self.strength.at(time).clamp(-Self::MAX, Self::MAX);
        let phase = 2.0 * Dice::new(self.seed).fork(branch as u64).roll();
        let swing = 1.0 + sin((2.0 * time + phase) * wind / 2.0);
        let rest = rest.rem_euclid(360.0);
        let hangs = rest > 90.0 && rest < 270.0;
        let turn = if hangs { wind * swing } else { -wind * swing };
        Sway { wind, turn, angle: rest + turn, bend: 0.1 + 0.02 * wind.abs() * swing }
    }
}

/// A branch at one moment. Angles are in degrees.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sway {
    /// How far it is from rest.
    pub turn: f32,
    wind: f32,
    angle: f32,
    bend: f32,
}

impl Sway {
    pub fn driven(self) -> [(&'static str, Vec<f64>); 3] {
        [("wind", self.wind), ("angle", self.angle.to_radians()), ("bend", self.bend)]
            .map(|(name, value)| (name, vec![value.into()]))
    }
}
