//! An energy shield: a bright rim, a drifting shimmer, and a flash where it was hit.

use super::textures;
use crate::port::*;

pub(super) fn port() -> Port {
    Port::mesh("shield", shade)
        .with_summary("An energy shield that glows at its rim and flashes when hit")
        .with_ranges(&[
            ("flow_speed", [-0.5, 0.5]),
            ("distortion", [0.0, 3.0]),
            ("hit_center", [-1.0, 1.0]),
            ("hit_radius", [0.0, 2.0]),
            ("hit_intensity", [0.0, 5.0]),
        ])
        .with_glsl(include_str!("../../reference/shaders/shield.frag"))
}

fn shade(inputs: &mut Inputs) -> Vec4 {
    let color =
        inputs.color("color", [0.12, 0.34, 0.62, 0.75], "The colour face on, and the alpha");
    let flow_speed =
        inputs.number("flow_speed", 0.08, "How fast the shimmer drifts, in UV a second");
    let distortion = inputs.number("distortion", 0.7, "The strength of the shimmer");
    let rim_power = inputs.number("rim_power", 2.0, "Higher makes the rim thinner");
    let rim_scale = inputs.number("rim_scale", 4.0, "The brightness of the rim");
    let hit_center =
        inputs.vector("hit_center", [0.36, 0.48, 0.8], "Where it was hit, in the world");
    let hit_radius = inputs.number("hit_radius", 0.0, "How far the flash has spread; 0 for none");
    let hit_intensity = inputs.number("hit_intensity", 1.0, "The brightness of the flash");
    let hit_ring = inputs.switch("hit_ring", "Hollow the flash into a ring");
    let noise = inputs.texture("noise", textures::noise);

    let drift = flow_speed * inputs.time() * vec2(1.0, 0.8);
    let shimmer =
        ((2.0 * texture(noise, inputs.uv() + drift).rg() - 1.0) * distortion).named("shimmer");
    let to_camera = normalize(inputs.camera() - inputs.position()).named("to_camera");
    let facing = max(dot(inputs.normal(), to_camera), 0.0).named("facing");
    // Rounding can take `facing` past 1, and pow is undefined for a negative base.
    let rim = (pow(max(1.0 - facing, 0.0), rim_power) * rim_scale).named("rim");
    let flash = || {
        let away = distance(inputs.position(), hit_center).named("away");
        let patch = hit_intensity * (1.0 - smoothstep(hit_radius - 0.1, hit_radius + 0.1, away));
        if hit_ring { patch * smoothstep(hit_radius - 0.3, hit_radius - 0.1, away) } else { patch }
    };
    let hit = when(hit_radius.gt(0.0), flash, 0.0).named("hit");
    (color.rgb() * (1.0 + rim) + hit + 0.1 * shimmer.extend(0.0)).extend(color.a())
}
