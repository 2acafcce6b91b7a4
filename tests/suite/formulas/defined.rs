//! No effect reaches a result that GLSL leaves undefined, at any size or with MSAA.
//!
//! Each is multiplied by zero and written unblended. Its envelope is then black, unless some value on
//! the way was undefined, which not even zero can mend.
//!
//! A pixel on the very centre is left out. Its range lies on both sides of the guard round `atan`, and
//! ranges cannot tell that each side is safe.

use std::sync::Arc;

use pixelproof::glam::{Mat4, Vec3};
use pixelproof::material::{Stage, View, shapes};
use pixelproof::math::Simd;
use pixelproof::oracle::{Envelope, Profile, Tolerance};
use pixelproof::port::{Port, pow};
use pixelproof::raster::{Pass, Samples};
use pixelproof::{Material, Size, effects};

use super::harness::{Case, quad};

fn is_always_defined(material: &Material) -> bool {
    let mesh = match material.effect().stage() {
        Stage::Sphere => Arc::new(shapes::sphere(12, 6).unwrap()),
        Stage::Sprite => quad([0.0; 4]),
    };
    let profile = Profile::Gpu(Tolerance { subpixel_bits: 8, ..Tolerance::default() });
    let is_defined = |size: Size, share: f32, samples| {
        let world =
            Mat4::from_scale(Vec3::new(size.width() as f32, size.height() as f32, 9.0) * share);
        let mut draws = material.draws(&mesh, world, &View::flat(size, 2.1)).unwrap();
        draws.iter_mut().for_each(|draw| draw.state.blend = None);
        let list = Pass { clear: [0; 4], samples, ..Pass::new(size, draws) }.into();
        let envelope = Envelope::new(&list, &profile, Simd::Native).unwrap();
        let is_centre = |x, y| (2 * x + 1, 2 * y + 1) == (size.width(), size.height());
        let mut pixels = envelope.high().enumerate_pixels();
        pixels.all(|(x, y, high)| is_centre(x, y) || high.0.iter().all(|&code| code <= 2))
    };
    // These shares put edges between a pixel's samples.
    ["1x2", "2x2", "3x5", "31x17", "64x64"].iter().all(|size| {
        [(1.0, Samples::One), (1.0, Samples::Four), (0.8, Samples::Four), (0.45, Samples::Four)]
            .into_iter()
            .all(|(share, samples)| is_defined(size.parse().unwrap(), share, samples))
    })
}

#[test]
fn no_effect_is_ever_undefined() {
    let defaults = effects::names().filter(|&name| name != "shield").map(|name| (name, ""));
    for (effect, settings) in defaults.chain([
        ("shield", "color=0,0,0,0 distortion=0 rim_power=1.5 hit_radius=1 hit_intensity=0"),
        ("dissolve", "edge_width=0"),
        ("wind", "exponent=1.5"),
        ("flipbook", "frames=0 columns=0"),
        ("twinkle", "softness=0"),
        ("halo", "width=0"),
    ]) {
        assert!(
            is_always_defined(&Case::new(effect, 0.0, settings).material),
            "{effect} {settings}"
        );
    }
}

#[test]
fn the_same_check_finds_a_shader_without_its_guard() {
    let port =
        Port::sprite("bare", |inputs| pow(1.0 - inputs.uv().y(), 1.5) * inputs.vertex_color());
    assert!(!is_always_defined(&Material::new(port)));
}
