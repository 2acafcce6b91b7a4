//! Looks for another time at which the frame is right.

use super::spots::Spots;
use super::{Cause, CauseKind};
use crate::Scene;

/// Seconds between the times that are tried first, and how many of them lie to each side.
const STEP: f32 = 0.05;
const MOST_STEPS: usize = 200;

/// The offscreen pixels and triangles that the steps to one side may draw, since those cannot be
/// kept to a few spots.
const BUDGET: usize = 1 << 24;

/// How many of the nearest dips in the distance are followed down, and how many of the deepest.
const DIPS: usize = 3;

/// Enough to get from a step to a twentieth of a millisecond.
const HALVINGS: i32 = 10;

/// The cause, if the frame is a drawing of the scene at `time`.
pub(super) fn at(spots: &mut Spots, scene: &Scene, time: f32) -> Option<Cause> {
    let message = format!("it is the frame of a different time: it matches at t = {time}");
    spots.explains(&scene.draw_list(time).ok()?, 0).then(|| Cause::new(CauseKind::Time, message))
}

/// Tries 0, and the ten seconds to each side of the time that was `asked` for.
pub(super) fn search(spots: &mut Spots, scene: &Scene, asked: f32) -> Option<Cause> {
    if let Some(cause) = at(spots, scene, 0.0) {
        return Some(cause);
    }
    let list = spots.inquiry.list;
    let draws = list.passes().flat_map(|pass| &pass.draws);
    let work = draws.map(|draw| 16 * draw.mesh.triangles().len()).sum::<usize>()
        + list.offscreen.iter().map(|pass| pass.size.area()).sum::<usize>();
    let steps = (BUDGET / work.max(1)).clamp(2, MOST_STEPS) as i32;

    let times = (-steps..=steps).map(|step| asked + step as f32 * STEP);
    let times = times.filter(|&time| time >= 0.0 || asked < 0.0);
    let tried: Vec<_> = times.map(|time| trial(spots, scene, time)).collect();
    if tried.iter().all(|trial| trial.distance == tried[0].distance) {
        return None;
    }
    let distance = |index: usize| tried.get(index).map_or(u32::MAX, |trial| trial.distance);
    let is_dip = |&at: &usize| {
        distance(at) < distance(at.wrapping_sub(1)) && distance(at) <= distance(at + 1)
    };
    let mut dips: Vec<_> = (0..tried.len()).filter(is_dip).map(|index| tried[index]).collect();

    // The nearest come first, since an effect that repeats matches in every period.
    dips.sort_by(|a, b| (a.time - asked).abs().total_cmp(&(b.time - asked).abs()));
    let nearest = DIPS.min(dips.len());
    dips[nearest..].sort_by_key(|dip| dip.distance);
    dips.into_iter().take(2 * DIPS).find_map(|dip| {
        let time = descend(spots, scene, dip);
        let mut roundest_first =
            [1.0, 10.0, 100.0, 1e3, 1e4].map(|scale| (time * scale).round() / scale).to_vec();
        roundest_first.dedup();
        roundest_first.into_iter().find_map(|time| at(spots, scene, time))
    })
}

#[derive(Clone, Copy)]
struct Trial {
    time: f32,
    distance: u32,
}

fn trial(spots: &mut Spots, scene: &Scene, time: f32) -> Trial {
    Trial { time, distance: scene.draw_list(time).map_or(u32::MAX, |list| spots.distance(&list)) }
}

/// The time at the bottom of a dip.
fn descend(spots: &mut Spots, scene: &Scene, mut best: Trial) -> f32 {
    for halvings in 1..=HALVINGS {
        let reach = STEP / (1 << halvings) as f32;
        let sides = [-reach, reach].map(|side| trial(spots, scene, best.time + side));
        best = sides.into_iter().fold(best, |a, b| if b.distance < a.distance { b } else { a });
    }
    best.time
}
