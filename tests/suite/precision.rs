//! Drawing in fp16, against the `half` crate and against the envelope.

use half::f16;
use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::RgbaImage;
use pixelproof::oracle::{Oracle, Verdict};
use pixelproof::program::PrecisionMode::{self, Declared, Highp, Mediump};
use pixelproof::{Material, Renderer, Scene, Size, effects};

fn scene(text: &str) -> Scene {
    let file = File { name: "test.frag".into(), text: text.into() };
    let material = Material::new(GlslEffect::bare(&file, &[]).unwrap());
    Scene::of(material).unwrap().with_size(Size::new(64, 2).unwrap())
}

fn draw(scene: &Scene, time: f32, mode: PrecisionMode) -> RgbaImage {
    Renderer::default().render(&scene.draw_list(time).unwrap().with_precision(mode)).unwrap()
}

const STRIPES: &str = "uniform float u_time; varying vec2 uv;
    void main() { gl_FragColor = vec4(fract(uv.x * 3.1 + u_time * 0.7)); }";

#[test]
fn uniforms_varyings_literals_and_results_are_all_rounded() {
    let half = |x: f32| f16::from_f32(x).to_f32();
    let frame = draw(&scene(&format!("precision mediump float; {STRIPES}")), 100.3, Declared);
    for x in 0..64 {
        let u = half((x as f32 + 0.5) / 64.0);
        let phase = half(half(u * half(3.1)) + half(half(100.3) * half(0.7)));
        assert_eq!(frame[(x, 0)][0], (phase.fract() * 255.0).round_ties_even() as u8, "{x}");
    }
}

#[test]
fn highp_is_kept_unless_it_is_the_default_and_mediump_is_asked_for() {
    let [medium, high] =
        ["mediump", "highp"].map(|word| scene(&format!("precision {word} float; {STRIPES}")));
    let (exact, decayed) = (draw(&high, 900.3, Highp), draw(&medium, 900.3, Declared));
    assert_ne!(exact, decayed);
    assert_eq!(draw(&high, 900.3, Declared), exact);
    assert_eq!(draw(&high, 900.3, Mediump), decayed);

    let mended = scene(
        "precision mediump float; uniform highp float u_time;
        void main() { gl_FragColor = vec4(fract(u_time * 0.7)); }",
    );
    assert_eq!(draw(&mended, 900.3, Mediump), draw(&mended, 900.3, Highp));
}

#[test]
fn a_sum_in_a_loop_stops_growing_where_halves_are_two_apart() {
    let text = "#version 300 es
        precision mediump float; out vec4 color;
        void main() {
            float sum = 2040.0;
            for (int i = 0; i < int(gl_FragCoord.x); i++) { if (i != 1) sum += 1.0; }
            color = vec4((sum - 2040.0) / 255.0);
        }";
    let frame = draw(&scene(text), 0.0, Declared);
    assert_eq!([0, 2, 5, 9, 63].map(|x| frame[(x, 0)][0]), [0, 1, 4, 8, 8]);
}

#[test]
fn the_envelope_in_fp16_holds_the_frames_of_both_precisions() {
    for name in ["ring", "kaleidoscope", "shield", "dissolve", "wind", "card"] {
        let scene = Scene::of(effects::by_name(name).unwrap()).unwrap();
        let scene = scene.with_size(Size::new(48, 48).unwrap());
        let list = scene.draw_list(1.3).unwrap().with_precision(Mediump);
        for mode in [Highp, Mediump] {
            let judgement = Oracle::default().judge(&list, &draw(&scene, 1.3, mode).into());
            assert_ne!(judgement.unwrap().verdict, Verdict::Mismatch, "{name} in {mode:?}");
        }
    }
    let scene = Scene::of(effects::by_name("ring").unwrap()).unwrap();
    let scene = scene.with_size(Size::new(48, 48).unwrap());
    let list = scene.draw_list(1.0).unwrap().with_precision(Mediump);
    let verdict = |time| Oracle::default().judge(&list, &draw(&scene, time, Mediump).into());
    assert_eq!(
        [1.0, 1.2].map(|time| verdict(time).unwrap().verdict),
        [Verdict::Pass, Verdict::Mismatch]
    );
}
