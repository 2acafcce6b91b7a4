//! The shield, against a ray traced to a true sphere. That checks the mesh vertex program too.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use pixelproof::glam::{DVec2, DVec3, DVec4, Mat4, Vec3, Vec4Swizzles, dvec2, dvec3};
use pixelproof::material::{View, shapes};
use pixelproof::math::transform;

use super::harness::{Case, check_defaults, size};
use super::smoothstep;

const EYE: DVec3 = dvec3(0.0, 0.0, 3.0);
const FIELD_OF_VIEW: f64 = 0.9;
/// The sphere is stretched unevenly, so that normals need the inverse transpose.
const RADII: DVec3 = dvec3(1.5, 1.0, 0.8);
/// No pixel here grazes the outline, where the normal turns too fast for a mesh to follow.
const CENTRE: DVec3 = dvec3(0.21, -0.1, 0.0);
/// The mesh's facets lie within this much of the sphere, as a share of the frame.
const FACETING: f64 = 4e-4;

fn aspect() -> f64 {
    f64::from(size().width()) / f64::from(size().height())
}

/// Where the ray through a place in the frame first meets the unit sphere, in the mesh's space.
fn trace(place: DVec2) -> Option<DVec3> {
    let lens = (place - 0.5) * dvec2(aspect(), -1.0) * 2.0 * (FIELD_OF_VIEW / 2.0).tan();
    let (from, along) = ((EYE - CENTRE) / RADII, (lens.extend(-1.0) / RADII).normalize());
    let nearest = from - along * from.dot(along);
    let half_chord = (1.0 - nearest.length_squared()).sqrt();
    half_chord.is_finite().then(|| nearest - along * half_chord)
}

fn shield(case: &Case, place: DVec2) -> DVec4 {
    let Some(point) = trace(place) else { return DVec4::ZERO };
    let (position, normal) = (CENTRE + point * RADII, (point / RADII).normalize());
    let uv = dvec2(point.x.atan2(point.z) / TAU + 0.5, point.y.acos() / PI);

    let drift = case.number("flow_speed") * case.time * dvec2(1.0, 0.8);
    let w = (2.0 * case.sample("noise", uv + drift).xy() - 1.0) * case.number("distortion");
    let facing = normal.dot((EYE - position).normalize()).max(0.0);
    let f = (1.0 - facing).max(0.0).powf(case.number("rim_power")) * case.number("rim_scale");

    let (radius, away) = (case.number("hit_radius"), position.distance(case.vec3("hit_center")));
    let mut h = 0.0;
    if radius > 0.0 {
        h = case.number("hit_intensity") * (1.0 - smoothstep(radius - 0.1, radius + 0.1, away));
    }
    if case.is_on("hit_ring") {
        h *= smoothstep(radius - 0.3, radius - 0.1, away);
    }
    let color = case.vec4("color");
    (color.xyz() * (1.0 + f) + h + 0.1 * w.extend(0.0)).extend(color.w)
}

#[test]
fn shield_matches_its_formula() {
    check_defaults("shield", "hit_radius=0 hit_ring=false");
    let mesh = Arc::new(shapes::sphere(384, 192).unwrap());
    let world = Mat4::from_translation(CENTRE.as_vec3()) * Mat4::from_scale(RADII.as_vec3());
    for (time, settings) in [
        (0.0, ""),
        (2.3, "color=0.3,0.1,0.4,0.6 flow_speed=-0.3 distortion=1.5 rim_power=1.4 rim_scale=2"),
        (0.7, "hit_radius=0.5 hit_center=-0.3,0.2,0.7 hit_intensity=0.4"),
        (0.7, "hit_radius=0.7 hit_intensity=0.6 hit_ring=true"),
    ] {
        let view = View {
            size: size(),
            time,
            view: Mat4::from_translation(Vec3::ZERO - EYE.as_vec3()),
            projection: transform::perspective(FIELD_OF_VIEW as f32, aspect() as f32, 0.1, 10.0),
            camera: EYE.as_vec3(),
        };
        let case = Case::new("shield", time, settings);
        let draws = case.material.draws(&mesh, world, &view).unwrap();
        case.check_draws(draws, FACETING, |place| shield(&case, place));
    }
}
