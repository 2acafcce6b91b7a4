//! A trading card with a sword in flames, and the mask and motion that go with it.

use super::shapes::{rounded_box, star};
use super::{inside, noise};
use crate::port::*;

/// The bottom and the height of the picture in the card.
const FLOOR: f32 = 0.64;
const HEIGHT: f32 = 0.57;

/// [`inside`] for a texture of twice the usual size.
fn crisp(distance: Float) -> Float {
    inside(2.0 * distance)
}

/// The distances to the parts that both the card and its mask are drawn from.
struct Parts {
    card: Float,
    window: Float,
    blade: Float,
    hilt: Float,
    banner: Float,
    rules: Float,
    badges: [(Vec2, [f32; 3]); 3],
    /// 0 at the bottom of the picture, and 1 at its top.
    height: Float,
}

const BADGE: f32 = 0.052;

impl Parts {
    fn at(uv: Vec2) -> Self {
        let (x, y) = (abs(uv.x() - 0.5), uv.y());
        let guard = rounded_box(vec2(x, y - 0.245 + 2.2 * x * x), [0.095, 0.011], 0.01);
        let grip = rounded_box(vec2(x, y - 0.19), [0.012, 0.05], 0.0);
        let pommel = distance(uv, [0.5, 0.135]) - 0.022;
        Self {
            card: rounded_box(uv - 0.5, [0.345, 0.48], 0.04),
            window: rounded_box(uv - [0.5, FLOOR - HEIGHT / 2.0], [0.295, HEIGHT / 2.0], 0.03),
            blade: max(max(x - 0.036 + 0.02 * y, 0.87 * x + 0.5 * (y - 0.585)), 0.245 - y),
            hilt: min(min(guard, grip), pommel),
            banner: rounded_box(uv - [0.5, 0.66], [0.315, 0.036], 0.018),
            rules: rounded_box(uv - [0.5, 0.825], [0.29, 0.105], 0.02),
            badges: [
                (uv - [0.205, 0.078], [0.15, 0.45, 0.95]),
                (uv - [0.21, 0.92], [0.95, 0.6, 0.1]),
                (uv - [0.79, 0.92], [0.85, 0.13, 0.15]),
            ],
            height: (FLOOR - y) / HEIGHT,
        }
    }

    fn sword(&self) -> Float {
        min(self.blade, self.hilt)
    }

    /// The distance to what can be seen of the scenery behind the sword.
    fn scenery(&self) -> Float {
        let in_front = min(min(self.sword(), self.banner), length(self.badges[0].0) - BADGE);
        max(self.window, -in_front)
    }
}

pub(super) fn base(uv: Vec2) -> Vec4 {
    let parts = Parts::at(uv);
    let sheen = 0.5 + 0.5 * sin(dot(uv, [7.0, 9.0]));
    let gold = mix([0.6, 0.38, 0.12], vec3(0.92, 0.74, 0.36), sheen);
    let ink = vec3(0.16, 0.08, 0.05);
    let mut color = gold * (0.55 + 0.45 * crisp(parts.card + 0.008));
    color = mix(color, vec3(0.36, 0.1, 0.09), crisp(abs(parts.card + 0.026) - 0.004));
    let mut draw = |distance: Float, fill: Vec3| {
        color = mix(mix(color, ink, crisp(distance - 0.004)), fill, crisp(distance));
    };

    let shows_scenery = crisp(parts.window).gt(0.0);
    draw(parts.window, when(shows_scenery, || scenery(uv, parts.height), ink));
    let steel = mix([0.55, 0.6, 0.72], vec3(0.92, 0.95, 1.0), crisp(uv.x() - 0.5));
    draw(parts.blade, mix(steel, vec3(1.0, 0.62, 0.3), 1.0 - smoothstep(0.0, 0.6, parts.height)));
    draw(parts.hilt, gold * (1.0 + 0.25 * crisp(uv.x() - 0.5)));
    draw(distance(uv, [0.5, 0.247]) - 0.015, vec3(0.9, 0.12, 0.2));

    let paper = vec3(0.93, 0.85, 0.68) * (1.0 - 0.2 * smoothstep(-0.03, 0.0, parts.rules));
    let lines = [(0.775, 0.23), (0.815, 0.25), (0.855, 0.16)];
    let text = lines.map(|(y, half)| writing(uv - [0.5, y], [half, 0.006]));
    draw(parts.rules, mix(paper, ink, 0.6 * (text[0] + text[1] + text[2])));
    let title = writing(uv - [0.5, 0.66], [0.17, 0.01]);
    draw(parts.banner, mix([0.45, 0.1, 0.1], vec3(1.0, 0.9, 0.65), title));
    for (p, gem) in parts.badges {
        draw(length(p) - BADGE + 0.004, gold);
        draw(length(p) - BADGE + 0.016, (1.0 - dot(p, [5.0, 9.0])) * Vec3::from(gem));
        draw(star(p, 0.026), vec3(1.0, 0.97, 0.88));
    }
    color.extend(crisp(parts.card))
}

/// A night sky over a bank of fire.
fn scenery(uv: Vec2, height: Float) -> Vec3 {
    let x = uv.x() - 0.5;
    let smoke = 0.85 + 0.3 * noise::shade(uv).r();
    let mut color = mix([0.42, 0.08, 0.07], vec3(0.08, 0.04, 0.16), height) * smoke;
    let tongues = [
        (0.42, 13.0, [0.62, 0.1, 0.04]),
        (0.28, 16.0, [0.85, 0.27, 0.03]),
        (0.16, 19.0, [0.95, 0.5, 0.08]),
    ];
    for (reach, count, fill) in tongues {
        let along = x * count + 0.22 * sin(height * 17.0 + x * 21.0) + count;
        let point = abs(2.0 * fract(along) - 1.0);
        let size = 0.75 + 0.25 * sin(floor(along + 0.5) * 2.4);
        let top = reach * (0.6 + 0.7 * point * point * size) * (1.0 - 3.5 * x * x);
        color = mix(color, Vec3::from(fill), 1.0 - smoothstep(-0.03, 0.03, height - top));
    }
    color
}

/// A line of words too small to read.
fn writing(p: Vec2, half_size: [f32; 2]) -> Float {
    let along = p.x() * 13.0 + 0.3 * sin(p.x() * 23.0 + half_size[0] * 90.0) + half_size[0] * 7.0;
    let space = (0.07 - abs(fract(along) - 0.5)) / 13.0;
    crisp(max(rounded_box(p, half_size, half_size[1]), space))
}

pub(super) fn mask(uv: Vec2) -> Vec4 {
    let parts = Parts::at(uv);
    // The fire stops short of every outline, which it would otherwise bend.
    let clear_of_outlines = smoothstep(0.005, 0.035, -parts.scenery());
    let fire = clear_of_outlines * (1.0 - 0.9 * smoothstep(0.15, 0.95, parts.height));
    let sky = crisp(parts.scenery() + 0.004) * smoothstep(0.2, 0.6, parts.height);
    let metal = crisp(-min(parts.scenery(), parts.rules) + 0.004);
    vec4(fire, sky, metal, 1.0)
}

pub(super) fn motion(uv: Vec2) -> Vec4 {
    let height = clamp(Parts::at(uv).height, 0.0, 1.0);
    // Flames narrow as they rise, and stretch as they gather speed.
    vec4(
        0.5 + (uv.x() - 0.5) * (1.2 + 0.45 * height),
        1.0 - height * (1.3 - 0.4 * height),
        0.0,
        1.0,
    )
}
