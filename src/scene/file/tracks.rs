//! Reads values that may have keyframes.

use std::sync::LazyLock;

use super::value::{Table, Value};
use crate::Result;
use crate::scene::{Animated, Curve, Ease, Mix, Repeat, Track};

const KEYS: &[&str] = &["keys", "from", "to", "duration", "ease", "repeat", "delay"];

const REPEATS: &[(&str, Repeat)] =
    &[("once", Repeat::Once), ("loop", Repeat::Loop), ("mirror", Repeat::Mirror)];

fn ease(value: Value) -> Result<Ease> {
    static EASES: LazyLock<Vec<(String, Ease)>> = LazyLock::new(|| {
        use Curve::*;
        let curves = [
            ("quad", Quad),
            ("cubic", Cubic),
            ("quart", Quart),
            ("quint", Quint),
            ("sine", Sine),
            ("expo", Expo),
            ("circ", Circ),
            ("back", Back),
            ("elastic", Elastic),
            ("bounce", Bounce),
        ];
        let curved = curves.into_iter().flat_map(|(name, curve)| {
            [("in", Ease::In(curve)), ("out", Ease::Out(curve)), ("in_out", Ease::InOut(curve))]
                .map(|(ends, ease)| (format!("{name}_{ends}"), ease))
        });
        let plain = [("linear".to_owned(), Ease::Linear), ("step".to_owned(), Ease::Step)];
        plain.into_iter().chain(curved).collect()
    });
    value.choice(&EASES.iter().map(|(name, ease)| (name.as_str(), *ease)).collect::<Vec<_>>())
}

pub(super) fn time(value: Value) -> Result<f32> {
    value.number_that("a time of 0 seconds or more", |time| time >= 0.0)
}

/// Makes a reader of plain values into one that also takes a table of keyframes.
pub(super) fn animated<'a, T: Mix>(
    read: impl Fn(Value<'a>) -> Result<T>,
) -> impl Fn(Value<'a>) -> Result<Animated<T>> {
    move |value| {
        if value.as_table().is_none() || value.varies() {
            return read(value).map(Animated::Still);
        }
        let table = value.table(&[KEYS, &["random", "spread"]])?;
        // Errors name the animated key, not `from` or `keys`.
        let track = keyframes(table, |mut item| {
            item.key = value.key;
            read(item)
        })?;
        let repeat = table.read("repeat", |repeat| repeat.choice(REPEATS))?.unwrap_or_default();
        Ok(track.repeat(repeat).delay(table.read("delay", Value::number)?.unwrap_or(0.0)).into())
    }
}

fn keyframes<'a, T: Mix>(
    table: Table<'a>,
    read: impl Fn(Value<'a>) -> Result<T>,
) -> Result<Track<T>> {
    const KEYFRAMES: &str =
        r#"keyframes such as [[0, 1], [0.5, 2, "sine_out"]]: time, value, ease"#;
    let usual_ease = table.read("ease", ease)?.unwrap_or_default();
    let Some(keys) = table.get("keys") else {
        let (from, to) = (read(table.need("from")?)?, read(table.need("to")?)?);
        return Ok(Track::new(0.0, from).key(table.need("duration")?.positive()?, to, usual_ease));
    };
    table.refuse(&["from", "to", "duration"], "cannot be given with `keys`")?;
    let (mut track, mut latest) = (None::<Track<T>>, 0.0);
    for key in keys.as_list().unwrap_or_default() {
        let (when, value, how) = match key.as_list().as_deref() {
            Some(&[when, value]) => (when, value, usual_ease),
            Some(&[_, _, how]) if track.is_none() => {
                let error = how.error("the first keyframe cannot have an ease");
                return Err(error.note("an ease shapes the way to its own keyframe").into());
            }
            Some(&[when, value, how]) => (when, value, ease(how)?),
            _ => return key.expected(KEYFRAMES),
        };
        let (time, value) = (time(when)?, read(value)?);
        if time < std::mem::replace(&mut latest, time) {
            return Err(when.error("this keyframe is earlier than the one before it").into());
        }
        track = Some(match track {
            Some(track) => track.key(time, value, how),
            None => Track::new(time, value),
        });
    }
    track.map_or_else(|| keys.expected(KEYFRAMES), Ok)
}
