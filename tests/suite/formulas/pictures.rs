//! The effects that move or recolour one picture.

use pixelproof::glam::{DVec2, DVec4, Vec4Swizzles, dvec2};

use super::harness::{Case, check_defaults};
use super::smoothstep;

fn rotate(case: &Case, uv: DVec2) -> DVec4 {
    let (sin, cos) = (case.number("speed") * case.time).sin_cos();
    let (pivot, p) = (case.vec2("pivot"), uv - case.vec2("pivot"));
    case.sample("image", pivot + dvec2(p.x * cos - p.y * sin, p.x * sin + p.y * cos))
}

#[test]
fn rotate_matches_its_formula() {
    check_defaults("rotate", "speed=1 pivot=0.5,0.5");
    Case::new("rotate", 0.7, "").check(rotate);
    Case::new("rotate", 4.2, "speed=-1.7 pivot=0.4,0.65").check(rotate);
}

fn dissolve(case: &Case, uv: DVec2) -> DVec4 {
    let (threshold, width) = (case.number("threshold"), case.number("edge_width"));
    let n = case.sample("noise", uv).x;
    if n < threshold {
        return DVec4::ZERO;
    }
    let intact = if width == 0.0 { 1.0 } else { smoothstep(threshold, threshold + width, n) };
    case.vec4("edge_color").lerp(case.sample("image", uv), intact)
}

#[test]
fn dissolve_matches_its_formula() {
    check_defaults("dissolve", "threshold=0.4 edge_width=0.08 edge_color=1,0.5,0.1,1");
    for settings in
        ["", "threshold=0", "edge_width=0", "threshold=0.7 edge_width=0.2 edge_color=0,0.8,1,0.5"]
    {
        Case::new("dissolve", 0.0, settings).check(dissolve);
    }
}

fn wind(case: &Case, uv: DVec2) -> DVec4 {
    let push = case.number("wind") * case.number("angle").cos();
    let give = case.number("flexibility") * case.number("bend");
    let x = -push * give * (1.0 - uv.y).powf(case.number("exponent"));
    let q = dvec2(uv.x + x, uv.y - 2.0 * x * x);
    if q.x < 0.0 || q.x > 1.0 || q.y < 0.0 {
        return DVec4::ZERO;
    }
    let texel = case.sample("image", q - q.floor());
    if texel.w < case.number("alpha_cutoff") { DVec4::ZERO } else { texel }
}

#[test]
fn wind_matches_its_formula() {
    check_defaults("wind", "wind=1 angle=0 bend=0.2 exponent=4 flexibility=1 alpha_cutoff=0");
    for settings in [
        "",
        "wind=5",
        "wind=-3.5 angle=0.6 bend=0.3 exponent=1.7 flexibility=0.8",
        "angle=2.8 alpha_cutoff=0.6",
    ] {
        Case::new("wind", 0.0, settings).check(wind);
    }
}

#[test]
fn tint_matches_its_formula() {
    for settings in ["", "color=0.2,1.5,0.7,0.6"] {
        Case::new("tint", 0.0, settings)
            .check(|case, uv| case.sample("image", uv) * case.vec4("color"));
    }
}

fn pulse(case: &Case, uv: DVec2) -> DVec4 {
    let gain = 1.0 + case.number("intensity") * (case.number("speed") * case.time).sin();
    case.sample("image", uv) * DVec4::splat(gain).with_w(1.0)
}

#[test]
fn pulse_matches_its_formula() {
    check_defaults("pulse", "intensity=0.5 speed=1");
    Case::new("pulse", 0.7, "").check(pulse);
    Case::new("pulse", 1.9, "intensity=0.8 speed=2.2").check(pulse);
}

fn ripple(case: &Case, uv: DVec2) -> DVec4 {
    let w = case.sample("noise", uv + case.number("speed") * case.time * dvec2(1.0, 0.7)).xy();
    case.sample("image", uv + (2.0 * w - 1.0) * case.number("strength"))
}

#[test]
fn ripple_matches_its_formula() {
    check_defaults("ripple", "speed=0.1 strength=0.02");
    Case::new("ripple", 0.7, "").check(ripple);
    Case::new("ripple", 6.1, "speed=-0.35 strength=0.04").check(ripple);
}

#[test]
fn flipbook_matches_its_formula() {
    for (time, settings, rows) in [
        (0.0, "", 4.0),
        (0.7, "", 4.0),
        (2.6, "", 4.0),
        (-0.1, "", 4.0),
        (1.1, "frames=14", 4.0),
        (1.2, "frames=14", 4.0),
        (2.0, "fps=3 frames=7 columns=3", 3.0),
        (1.9, "fps=5 frames=10 rows=4", 4.0),
    ] {
        Case::new("flipbook", time, settings).check(|case, uv| {
            let columns = case.number("columns");
            let i = (case.number("fps") * case.time).rem_euclid(case.number("frames")).floor();
            let cell = dvec2(i % columns, (i / columns).floor());
            case.sample("image", (cell + uv) / dvec2(columns, rows))
        });
    }
}
