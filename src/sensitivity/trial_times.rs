//! Chooses the times at which to look for what a test's goldens do not show.

use super::NodeGroup;
use super::shader_scan::ShaderScan;
use crate::Scene;

/// Seconds at which to look for what a shader starts late by itself, with no keyframe.
const LATE_TIMES: [f32; 10] = [0.3, 1.3, 1.8, 2.6, 3.7, 5.4, 8.2, 13.1, 34.3, 121.7];

/// The most key times and midpoints that are tried for one group.
const MAX_KEY_TIMES: usize = 24;

/// The most further times between keyframes that are tried for one group.
const MAX_SUBDIVISION_TIMES: usize = 128;

/// Returns, likeliest first: the key times of some of the group's nodes and their midpoints,
/// `LATE_TIMES`, the shader's constants and their midpoints, and ever finer steps between key times.
pub(super) fn list_other_times(scene: &Scene, group: &NodeGroup) -> Vec<f32> {
    let canvas = group.get_canvas(scene);
    let (mut key_times, mut intervals) = (Vec::new(), Vec::new());
    for &node_index in group.node_indices.iter().take(MAX_KEY_TIMES) {
        let node_times = canvas.list_key_times(node_index);
        key_times.extend(append_midpoints(&node_times));
        for interval in node_times.array_windows::<2>().take(MAX_SUBDIVISION_TIMES) {
            if !intervals.contains(interval) {
                intervals.push(*interval);
            }
        }
    }
    let step = key_times.len().div_ceil(MAX_KEY_TIMES).max(1);

    let constants = ShaderScan::new(group.get_material()).list_constants();
    let mut thresholds: Vec<_> = constants.into_iter().map(|constant| constant as f32).collect();
    thresholds.push(1.0);
    thresholds.sort_by(f32::total_cmp);

    // 1/4, 3/4, 1/8, 3/8 and so on.
    let fractions = (2..=MAX_SUBDIVISION_TIMES.ilog2()).flat_map(|level| {
        (1..1_u16 << level)
            .step_by(2)
            .map(move |index| f32::from(index) / f32::from(1_u16 << level))
    });
    let subdivisions = fractions.flat_map(|fraction| {
        intervals.iter().map(move |[start, end]| start + (end - start) * fraction)
    });

    // Rounded, so that the user can type the very time that was tried.
    let round_up = |time: f32| (time * 1000.0).ceil() / 1000.0;
    let later_times = append_midpoints(&thresholds).chain(subdivisions.take(MAX_SUBDIVISION_TIMES));
    (key_times.into_iter().step_by(step).map(round_up))
        .chain(LATE_TIMES)
        .chain(later_times.map(round_up))
        .filter(|time| time.is_finite() && *time >= 0.0)
        .collect()
}

fn append_midpoints(times: &[f32]) -> impl Iterator<Item = f32> {
    let midpoints = times.array_windows().map(|&[earlier, later]| earlier.midpoint(later));
    times.iter().copied().chain(midpoints)
}
