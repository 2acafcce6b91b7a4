//! The faults that random shaders have found, each cut down to its cause.

use pixelproof::glsl::{File, GlslEffect};
use pixelproof::math::Simd;
use pixelproof::oracle::{Envelope, Profile};
use pixelproof::raster::DrawList;
use pixelproof::{Material, Renderer, Scene, Size};

/// A frame of 4x2 whose red is `red`, once `statements` have run.
fn list(statements: &str, red: &str) -> DrawList {
    let text = format!(
        "#version 300 es\nprecision highp float; precision highp int;
        uniform float zero; uniform highp sampler2D image; in vec2 uv; out vec4 color;
        void main() {{ {statements} color = vec4({red}, 0, 0, 1); }}"
    );
    let effect = GlslEffect::bare(&File { name: "found.frag".into(), text }, &[]).unwrap();
    let scene = Scene::of(Material::new(effect)).unwrap().with_size(Size::new(4, 2).unwrap());
    scene.draw_list(0.0).unwrap()
}

/// The lowest red of the first pixel, the exact one and the highest.
fn reds(statements: &str, red: &str) -> [u8; 3] {
    let list = list(statements, red);
    let envelope = Envelope::new(&list, &Profile::default(), Simd::default()).unwrap();
    let exact = Renderer::default().render(&list).unwrap();
    [envelope.low(), &exact, envelope.high()].map(|frame| frame[(0, 0)][0])
}

#[test]
fn doubtful_loops_leave_a_certain_one_all_its_passes() {
    let loops = "float unknown = sqrt(-uv.x), x = 0.0, y = 0.0;
        for (float i = 0.0; i < unknown; i++) for (float j = 0.0; j < unknown; j++) x += i;
        for (float i = zero; i < 4.0; i++) y += 0.25;";
    assert_eq!(reds(loops, "y + clamp(x, 0.0, 1.0)")[1], 255);
}

#[test]
fn a_short_doubtful_loop_is_still_followed_after_one_is_given_up() {
    let loops = "float unknown = sqrt(-uv.x), x = 0.0, y = 0.0;
        for (float i = 0.0; i < unknown; i++) x += i;
        for (float i = zero; i < 2.0 + float(x > 1.0) * 8.0; i++) y += 0.0625;";
    let [low, _, high] = reds(loops, "y");
    assert!(low >= 31 && high <= 160, "{low} to {high}");
}

#[test]
fn the_slope_of_a_uniform_is_zero_but_undefined_if_the_uniform_is() {
    assert_eq!(reds("", "dFdx(sin(zero + 1.0)) * 1e6"), [0; 3]);
    assert_eq!(reds("", "0.4 + dFdx(log(zero - 1.0))"), [0, 102, 255]);
}

#[test]
fn a_mask_bounds_an_unknown_integer() {
    assert_eq!(reds("int unknown = int(sqrt(-uv.x));", "(unknown & 3) < 4"), [255; 3]);
}
