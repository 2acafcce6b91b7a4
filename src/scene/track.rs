//! Values that follow keyframes.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::Ease;

/// A value that has others between any two.
pub trait Mix: Clone {
    /// The value a share `t` of the way to `other`. An ease can take `t` outside 0 to 1.
    fn mix(&self, other: &Self, t: f32) -> Self;
}

macro_rules! mix_by_arithmetic {
    ($($kind:ty),*) => {$(
        impl Mix for $kind {
            fn mix(&self, other: &Self, t: f32) -> Self {
                *self + (*other - *self) * t
            }
        }
    )*};
}

mix_by_arithmetic!(f32, Vec2, Vec3, Vec4);

/// The numbers of a parameter. Palettes of two lengths have nothing between them, and so jump.
impl Mix for Vec<f64> {
    fn mix(&self, other: &Self, t: f32) -> Self {
        if self.len() != other.len() {
            return self.clone();
        }
        self.iter().zip(other).map(|(from, to)| from + (to - from) * f64::from(t)).collect()
    }
}

/// It keeps its value until the next keyframe.
impl Mix for bool {
    fn mix(&self, _: &Self, _: f32) -> Self {
        *self
    }
}

/// What a track does after its last keyframe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeat {
    /// It keeps the last value.
    #[default]
    Once,
    /// It starts again from time 0.
    Loop,
    /// It runs backwards to time 0, and starts again.
    Mirror,
}

#[derive(Clone, Debug, PartialEq)]
struct Key<T> {
    time: f32,
    value: T,
    ease: Ease,
}

/// Keyframes. Before the first, the value is the first's.
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T> {
    /// At least one, in order of time.
    keys: Vec<Key<T>>,
    repeat: Repeat,
    delay: f32,
}

impl<T: Mix> Track<T> {
    /// A track with its first keyframe.
    pub fn new(time: f32, value: T) -> Self {
        let keys = vec![Key { time, value, ease: Ease::Linear }];
        Self { keys, repeat: Repeat::Once, delay: 0.0 }
    }

    /// Adds a keyframe, which is reached by `ease`. Two at one time make a jump.
    pub fn key(mut self, time: f32, value: T, ease: Ease) -> Self {
        self.keys.insert(self.reached(time), Key { time, value, ease });
        self
    }

    /// Says what happens after the last keyframe.
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Starts the track this many seconds late, or early if it is negative.
    pub fn delay(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    /// The value at `time` seconds.
    pub fn at(&self, time: f32) -> T {
        let (time, length) = (time - self.delay, self.keys[self.keys.len() - 1].time);
        let time = match self.repeat {
            Repeat::Loop if time >= length && length > 0.0 => time % length,
            Repeat::Mirror if time > length && length > 0.0 => {
                length - (time % (2.0 * length) - length).abs()
            }
            _ => time,
        };
        let reached = self.reached(time);
        let from = &self.keys[reached.saturating_sub(1)];
        match self.keys.get(reached) {
            Some(to) if reached > 0 && to.ease != Ease::Step => {
                from.value.mix(&to.value, to.ease.at((time - from.time) / (to.time - from.time)))
            }
            _ => from.value.clone(),
        }
    }

    /// The time at which each keyframe is first reached.
    pub(super) fn list_key_times(&self) -> Vec<f32> {
        self.keys.iter().map(|key| key.time + self.delay).collect()
    }

    /// How many keyframes are at or before `time`.
    fn reached(&self, time: f32) -> usize {
        self.keys.partition_point(|key| key.time <= time)
    }

    /// Every keyframe's value and ease.
    pub(super) fn keys_mut(&mut self) -> impl Iterator<Item = (&mut T, &mut Ease)> {
        self.keys.iter_mut().map(|key| (&mut key.value, &mut key.ease))
    }
}

/// A value that may change with time. Make one from a value or a [`Track`] with `into()`.
#[derive(Clone, Debug, PartialEq)]
pub enum Animated<T> {
    /// It never changes.
    Still(T),
    /// It follows keyframes.
    Keyed(Arc<Track<T>>),
}

impl<T: Mix> Animated<T> {
    /// The value at `time` seconds.
    pub fn at(&self, time: f32) -> T {
        match self {
            Self::Still(value) => value.clone(),
            Self::Keyed(track) => track.at(time),
        }
    }

    /// Does `change` to the value, or to that of every keyframe.
    pub(super) fn edit(&mut self, change: impl Fn(&mut T)) {
        match self {
            Self::Still(value) => change(value),
            Self::Keyed(track) => {
                Arc::make_mut(track).keys_mut().for_each(|(value, _)| change(value))
            }
        }
    }

    pub(super) fn changes(&self) -> bool {
        matches!(self, Self::Keyed(_))
    }
}

impl<T: Mix> From<T> for Animated<T> {
    fn from(value: T) -> Self {
        Self::Still(value)
    }
}

impl<T: Mix> From<Track<T>> for Animated<T> {
    fn from(track: Track<T>) -> Self {
        Self::Keyed(Arc::new(track))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp() -> Track<f32> {
        Track::new(1.0, 10.0).key(2.0, 20.0, Ease::Linear)
    }

    #[test]
    fn a_track_holds_loops_or_mirrors() {
        let times = [-3.0, 0.5, 1.25, 2.0, 2.25, 3.25, 5.25];
        let path = |track: Track<f32>| times.map(|time| track.at(time));
        assert_eq!(path(ramp()), [10.0, 10.0, 12.5, 20.0, 20.0, 20.0, 20.0]);
        assert_eq!(path(ramp().repeat(Repeat::Loop)), [10.0, 10.0, 12.5, 10.0, 10.0, 12.5, 12.5]);
        assert_eq!(path(ramp().repeat(Repeat::Mirror)), [10.0, 10.0, 12.5, 20.0, 17.5, 10.0, 12.5]);
        assert_eq!(path(ramp().delay(0.75)), [10.0, 10.0, 10.0, 12.5, 15.0, 20.0, 20.0]);
    }

    #[test]
    fn keyframes_in_any_order_are_hit_exactly() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let mut keys: Vec<_> = (0..8).map(|i| (i as f32 * 0.1, random.f32())).collect();
            random.shuffle(&mut keys);
            let add = |track: Track<f32>, &(time, value)| track.key(time, value, Ease::Linear);
            let track = keys[1..].iter().fold(Track::new(keys[0].0, keys[0].1), add);
            assert!(keys.iter().all(|&(time, value)| track.at(time) == value));
        }
    }

    #[test]
    fn two_keyframes_at_one_time_jump() {
        let track = ramp().key(2.0, 0.0, Ease::Linear).key(4.0, 2.0, Ease::Linear);
        assert_eq!([1.5, 2.0, 3.0].map(|time| track.at(time)), [15.0, 0.0, 1.0]);
    }
}
