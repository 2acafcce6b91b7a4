//! A stem with leaves on alternate sides, narrow enough to bend without leaving its square.

use super::inside;
use crate::math::exact;
use crate::port::*;

const LEAVES: usize = 11;

pub(super) fn shade(uv: Vec2) -> Vec4 {
    let p = vec2(uv.x() - 0.5, 1.0 - uv.y());
    // Transparent texels are green too, so that filtering leaves no dark fringe.
    let (mut color, mut alpha) = (vec3(0.2, 0.48, 0.18), Float::from(0.0));
    for leaf in 0..LEAVES {
        let share = leaf as f32 / (LEAVES - 1) as f32;
        let side = if leaf % 2 == 0 { 1.0 } else { -1.0 };
        let lean = if leaf == LEAVES - 1 { 0.0 } else { side * (1.1 - 0.4 * share) };
        let (sine, cosine, span) = (exact::sin(lean), exact::cos(lean), 0.31 - 0.11 * share);
        let from_stem = p - [0.0, 0.17 + 0.58 * share];
        let (along, across) =
            (dot(from_stem, [sine, cosine]) / span, dot(from_stem, [cosine, -sine]));

        let width = along * (1.0 - along) * (1.25 - 0.5 * along) * (0.9 * span);
        let cover = inside(max(abs(across) - width, (abs(along - 0.5) - 0.5) * span));
        let green = mix([0.13, 0.4, 0.15], vec3(0.45 + 0.2 * share, 0.78, 0.24), along);
        let veins = inside(abs(across) - 0.001)
            + 0.35 * inside((abs(fract(along * 5.0 - abs(across) * 22.0) - 0.5) - 0.04) * 0.04);
        color = mix(color, green * (1.0 - 0.18 * inside(across)) + 0.14 * veins, cover);
        alpha = max(alpha, cover);
    }
    let stem = inside(max(abs(p.x()) - (0.017 - 0.015 * p.y()), p.y() - 0.77));
    let bark = mix([0.52, 0.37, 0.2], vec3(0.33, 0.22, 0.12), smoothstep(-0.012, 0.012, p.x()));
    mix(color, bark, stem).extend(max(alpha, stem))
}
