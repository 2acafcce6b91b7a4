//! A sailing boat at sunset. Edges are hard, so that every texel is exactly a colour of the palette.

use super::shapes::rounded_box;
use crate::port::*;

const SKY: [u8; 3] = [0xff, 0xb3, 0x7a];
const SUN: [u8; 3] = [0xff, 0xe0, 0x5c];
const SEA: [u8; 3] = [0x2a, 0x9d, 0xb5];
const HILL: [u8; 3] = [0x8a, 0x5a, 0x9e];
const WHITE: [u8; 3] = [0xff, 0xf6, 0xe6];
const RED: [u8; 3] = [0xe0, 0x43, 0x45];
const NAVY: [u8; 3] = [0x1f, 0x34, 0x5e];

pub(in crate::effects) const PALETTE: [[u8; 3]; 7] = [SKY, SUN, SEA, HILL, WHITE, RED, NAVY];

const HORIZON: f32 = 0.6;

pub(super) fn shade(uv: Vec2) -> Vec4 {
    let (x, y) = (uv.x(), uv.y());
    let disc = |centre: [f32; 2], radius: f32| distance(uv, centre).lt(radius);
    let bar = |centre: [f32; 2], half: [f32; 2]| {
        rounded_box(uv - centre, half, half[0].min(half[1])).lt(0.0)
    };
    let cloud = |[x, y]: [f32; 2]| {
        bar([x, y], [0.12, 0.025])
            | disc([x - 0.035, y - 0.028], 0.045)
            | disc([x + 0.035, y - 0.02], 0.033)
    };
    let peak = |across: f32, top: f32| y.gt(top + 0.85 * abs(x - across));
    let bird = |centre: [f32; 2]| {
        let p = uv - centre;
        let wing = abs(p.y() + 0.016 * sin(abs(p.x()) * 62.0));
        wing.lt(0.005 - 0.08 * abs(p.x())) & abs(p.x()).lt(0.04)
    };
    let swell = y + 0.005 * sin(x * 70.0);
    let wave = |across: f32, level: f32, half: f32| {
        abs(swell - level).lt(0.008) & abs(x - across).lt(half)
    };
    let sail = |foot: f32, top: f32, width: f32| {
        let (out, down) = ((x - foot) / width, (y - top) / (0.71 - top));
        out.gt(0.0) & down.lt(1.0) & out.lt(down * (1.45 - 0.45 * down)) & down.gt(0.0)
    };
    let main_sail = sail(0.655, 0.3, 0.19);
    let hull = y.gt(0.735) & swell.lt(0.815) & abs(x - 0.65).lt(0.21 - 0.8 * (y - 0.735));
    let flag = x.gt(0.64) & abs(y - 0.262).lt(0.3 * (0.715 - x));

    let strokes = [
        (SUN, disc([0.33, 0.47], 0.17)),
        (WHITE, cloud([0.22, 0.2]) | cloud([0.8, 0.15])),
        (HILL, peak(0.08, 0.42) | peak(0.24, 0.52) | peak(0.92, 0.4)),
        (SEA, y.gt(HORIZON)),
        (SUN, wave(0.34, 0.635, 0.11) | wave(0.32, 0.675, 0.07) | wave(0.33, 0.715, 0.035)),
        (WHITE, wave(0.17, 0.8, 0.07) | wave(0.65, 0.85, 0.16) | wave(0.3, 0.9, 0.09)),
        (WHITE, main_sail | sail(0.625, 0.37, -0.15)),
        (RED, hull | flag | (main_sail & abs(y - 0.58).lt(0.03))),
        (NAVY, bar([0.64, 0.49], [0.007, 0.255]) | (hull & y.lt(0.752))),
        (NAVY, bird([0.47, 0.2]) | bird([0.55, 0.13])),
    ];
    let unit = |color: [u8; 3]| Vec3::from(color.map(|byte| f32::from(byte) / 255.0));
    let paint = |below, (color, covers)| select(covers, unit(color), below);
    let sheet = rounded_box(uv - 0.5, [0.47, 0.47], 0.06).lt(0.0);
    strokes.into_iter().fold(unit(SKY), paint).extend(select(sheet, 1.0, Float::from(0.0)))
}
