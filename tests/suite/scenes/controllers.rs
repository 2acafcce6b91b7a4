//! Events and the wind, against their formulas.

use approx::assert_abs_diff_eq;

use super::*;

#[test]
fn the_latest_hit_spreads_and_fades_for_a_second() {
    let scene = scene(
        "[[node]]\neffect = 'shield'
         events = [{ time = 1.5, hit = [0, 1, 0] }, { time = 1, hit = [1, 0, 0], set.rim_power = 7 }]",
    );
    let names = ["hit_radius", "hit_intensity", "hit_center", "rim_power"];
    let at = |time| names.map(|name| draws(&scene, time)[0].uniforms.get(name)[0]);
    assert_eq!([at(0.9)[0], at(0.9)[3]], [0.0, 2.0]);
    for (time, expected) in [
        (1.0, [0.1, 5.0, 1.0, 7.0]),
        (1.25, [0.85, 3.75, 1.0, 7.0]),
        (2.25, [2.35, 1.25, 0.0, 7.0]),
        (2.5, [0.0, 0.0, 0.0, 7.0]),
    ] {
        assert_abs_diff_eq!(&at(time)[..], &expected[..], epsilon = 1e-6);
    }
}

#[test]
#[expect(clippy::disallowed_methods, reason = "f64 is the independent reference")]
fn branches_follow_the_wind_each_in_a_phase_of_its_own() {
    const RESTS: [f64; 4] = [10.0, 180.0, -100.0, -60.0];
    let branch = |rest| format!("[[node]]\neffect = 'wind'\nsway = true\nrotation = {rest}\n");
    let scene = scene(&format!("wind = -1.5\n{}", RESTS.map(branch).concat()));
    let mut phases = Vec::new();
    for (index, rest) in RESTS.map(|rest| rest.rem_euclid(360.0)).into_iter().enumerate() {
        let value = |name, time: f64| draws(&scene, time as f32)[index].uniforms.get(name)[0];
        // At t = 0, bend = 0.1 + 0.03 (1 + sin(-0.75 phase)).
        let phase = ((value("bend", 0.0) - 0.1) / 0.03 - 1.0).asin() / -0.75;
        assert!((0.0..2.0).contains(&phase) && !phases.contains(&phase));
        phases.push(phase);
        for time in [0.5, 2.0, 7.25] {
            let swing = 1.0 + ((2.0 * time + phase) * -0.75).sin();
            let sign = if rest > 90.0 && rest < 270.0 { 1.0 } else { -1.0 };
            let angle = (rest + sign * -1.5 * swing).to_radians();
            assert_abs_diff_eq!(value("bend", time), 0.1 + 0.03 * swing, epsilon = 1e-5);
            assert_abs_diff_eq!(value("angle", time), angle, epsilon = 1e-5);
            assert_eq!(value("wind", time), -1.5);
            // The sprite's top edge has turned by the same angle.
            let mesh = draws(&scene, time as f32).swap_remove(index).mesh;
            let corners = mesh.attribute("a_position").unwrap().values();
            assert_abs_diff_eq!(
                f64::from(corners[4] - corners[1]),
                8.0 * angle.sin(),
                epsilon = 1e-4
            );
        }
    }
}
