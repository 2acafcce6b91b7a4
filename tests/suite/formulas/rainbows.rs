//! The effects that colour by angle.

use std::f64::consts::TAU;

use pixelproof::glam::{DVec2, DVec3, DVec4};

use super::harness::{Case, check_defaults, size};
use super::smoothstep;

fn hsv(hue: f64, saturation: f64, value: f64) -> DVec3 {
    DVec3::from([0.0, 4.0, 2.0].map(|offset| {
        let pure = (((6.0 * hue + offset).rem_euclid(6.0) - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        value * (1.0 - saturation + pure * saturation)
    }))
}

fn hue(d: DVec2, turns: f64) -> f64 {
    (d.y.atan2(d.x) / TAU + 0.5 + turns).rem_euclid(1.0)
}

fn ring(case: &Case, uv: DVec2) -> DVec4 {
    ring_after(case, uv - 0.5, case.number("speed") * case.time)
}

fn ring_after(case: &Case, d: DVec2, turns: f64) -> DVec4 {
    let (r, peak) = (2.0 * d.length(), case.number("peak"));
    let b = smoothstep(0.0, peak, r) * (1.0 - smoothstep(peak, case.number("outer"), r));
    hsv(hue(d, turns), case.number("saturation"), b).extend(b * case.number("opacity"))
}

#[test]
fn ring_matches_its_formula() {
    check_defaults("ring", "speed=0.5 saturation=1 opacity=1 peak=0.2 outer=0.5");
    Case::new("ring", 0.0, "").check(ring);
    Case::new("ring", 0.7, "").check(ring);
    Case::new("ring", 3.1, "speed=-1.3 saturation=0.6 opacity=0.7 peak=0.55 outer=1.2").check(ring);
}

/// 1 inside the sprite's circle and 0 outside it, with a soft edge.
fn disc(case: &Case, d: DVec2) -> f64 {
    1.0 - smoothstep(1.0 - case.number("softness").max(0.001), 1.0, 2.0 * d.length())
}

fn kaleidoscope(case: &Case, uv: DVec2) -> DVec4 {
    let d = uv - 0.5;
    let q = DVec2::from_angle(case.number("speed") * case.time).rotate(d);
    let a = if d.length() < 1e-9 { 0.0 } else { q.to_angle() };
    let value = 0.5 + 0.5 * (case.number("bands") * a + case.time).sin();
    hsv(a / TAU + 0.5, case.number("saturation"), value).extend(disc(case, d))
}

#[test]
fn kaleidoscope_matches_its_formula() {
    Case::new("kaleidoscope", 0.7, "").check(kaleidoscope);
    Case::new("kaleidoscope", 5.3, "speed=-0.4 bands=2.5 saturation=0.5 softness=0")
        .check(kaleidoscope);
}

fn twinkle(case: &Case, uv: DVec2) -> DVec4 {
    let hue = hue(uv - 0.5, case.number("speed") * case.time);
    let value = 0.5 + 0.5 * (6.0 * case.time).sin();
    hsv(hue, case.number("saturation"), value).extend(disc(case, uv - 0.5))
}

#[test]
fn twinkle_matches_its_formula() {
    Case::new("twinkle", 0.2, "").check(twinkle);
    Case::new("twinkle", 2.7, "speed=-1.9 saturation=0.4 softness=0.6").check(twinkle);
}

/// Checks an effect whose node is scaled. Its corners are then snapped to 1/256 pixel.
fn check_scaled(case: &Case, scale: f64, formula: impl Fn(DVec2) -> DVec4) {
    case.check_within(1.0 / 256.0 / f64::from(size().height()), |_, place| {
        let d = (place - 0.5) / scale;
        if d.abs().max_element() < 0.5 { formula(d) } else { DVec4::ZERO }
    });
}

#[test]
fn halo_matches_its_formula() {
    let changed = "speed=2 saturation=1 opacity=0.8 radius=0.5 width=0.2";
    for (time, progress, settings) in [(0.07, 0.35, ""), (0.78, 0.9, ""), (-3.1, 0.5, changed)] {
        let case = Case::new("halo", time, settings);
        check_scaled(&case, 1.2 * progress, |d| {
            let away = (2.0 * d.length() - case.number("radius")).abs();
            let band = 1.0 - smoothstep(0.0, case.number("width"), away);
            let hue = hue(d, case.number("speed") * case.time);
            let alpha = band * case.number("opacity") * (1.0 - progress);
            hsv(hue, case.number("saturation"), 1.0).extend(alpha)
        });
    }
}

/// Plays the tween as a game does, a millisecond at a time, to its scale and its turns so far.
fn play_burst(milliseconds: u32, first_speed: f64) -> (f64, f64) {
    let (mut scale, mut speed, mut turns) = (1.0, first_speed, 0.0);
    for now in 0..milliseconds {
        turns += speed / 1000.0;
        let elapsed = f64::from((now + 1) % 650);
        (scale, speed) = match elapsed {
            ..150.0 => (1.0 + 0.4 * elapsed / 150.0, first_speed),
            ..450.0 => (1.4 - 0.6 * (elapsed - 150.0) / 300.0, 8.0),
            _ => (0.8 - 0.8 * (elapsed - 450.0) / 200.0, 2.0),
        };
    }
    (scale, turns)
}

#[test]
fn burst_matches_its_tween_with_no_jump_in_hue() {
    for settings in ["", "speed=-1.5 saturation=0.7 opacity=0.9 peak=0.5 outer=0.95"] {
        for milliseconds in [0, 100, 149, 151, 449, 451, 580, 651, 2_950] {
            let case = Case::new("burst", milliseconds as f32 / 1000.0, settings);
            let (scale, turns) = play_burst(milliseconds, case.number("speed"));
            check_scaled(&case, scale, |d| ring_after(&case, d, turns));
        }
    }
}
