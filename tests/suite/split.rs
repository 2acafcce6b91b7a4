//! Pixels that may be one thing or another, and the errors that only a phone has.

use std::sync::Arc;

use pixelproof::glsl::{File, GlslEffect};
use pixelproof::image::{Rgba, RgbaImage};
use pixelproof::math::Simd;
use pixelproof::oracle::{Judgement, Oracle, Profile, Tolerance, Verdict};
use pixelproof::raster::{Blend, DrawList};
use pixelproof::texture::{Filter, Sampler, Texture};
use pixelproof::{Material, Renderer, Scene, Size};

const SIDE: u32 = 32;

/// Each is on a tie in every pixel, where `nudge` is 0. A small nudge either way breaks it.
const TIES: [&str; 11] = [
    "shade = mod(floor(cell.x), 2.0);",
    "shade = fract(cell.y);",
    "shade = 0.4 * mod(cell.x, 1.0) + 0.3 * step(cell.y, floor(cell.y + 0.5));",
    "shade = 0.5 + 0.4 * sign(cell.x - floor(cell.x + 0.5));",
    "shade = float(int(cell.x)) / 4.0 - floor(gl_FragCoord.x / 3.0) * 0.7;",
    "shade = 0.8; if (cell.x < floor(cell.x + 0.5)) discard;",
    "for (int i = 0; i < 40; i++) { if (float(i) > cell.x) break; shade = 0.7 - shade; }",
    "shade = 0.5 + atan(cell.y - floor(cell.y + 0.5), -1.0) / 7.0;",
    "shade = texture2D(image, vec2(cell.x / 64.0, 0.5)).r;",
    "shade = mod(floor(u_time / 3.0 * 3.0 + nudge), 2.0);",
    "shade = mod(floor(cell.x), 2.0) * 0.5 + 4.0 * dFdx(uv.x);",
];

fn list(body: &str, nudge: f32) -> DrawList {
    let text = format!(
        "#extension GL_OES_standard_derivatives : enable
        precision highp float; varying vec2 uv; uniform float u_time; uniform sampler2D image;
        void main() {{
            float nudge = {nudge:?}, shade = 0.0;
            vec2 cell = uv * {SIDE}.0 + 0.5 + nudge;
            {body}
            gl_FragColor = vec4(shade, 0.25, uv.y, 0.9);
        }}"
    );
    let mut material =
        Material::new(GlslEffect::bare(&File { name: "a.frag".into(), text }, &[]).unwrap());
    let stripes = RgbaImage::from_fn(64, 1, |x, _| Rgba([x as u8 % 2 * 200, 0, 0, 255]));
    let stripes = Texture::new(Arc::new(stripes), Sampler::default().filtered(Filter::Nearest));
    material.set_texture("image", stripes.unwrap()).unwrap();
    Scene::of(material).unwrap().with_size(Size::new(SIDE, SIDE).unwrap()).draw_list(5.0).unwrap()
}

fn draw(list: &DrawList) -> RgbaImage {
    Renderer::default().render(list).unwrap()
}

fn judge(list: &DrawList, frame: RgbaImage) -> Judgement {
    Oracle::default().judge(list, &frame.into()).unwrap()
}

#[test]
fn either_side_of_a_tie_passes_and_a_value_between_them_does_not() {
    for body in TIES {
        let (meant, [below, above]) =
            (list(body, 0.0), [-2e-3, 2e-3].map(|by| draw(&list(body, by))));
        let between = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let [low, high] = [&below, &above].map(|side| u16::from(side[(x, y)][0]));
            let Rgba([_, g, b, a]) = above[(x, y)];
            Rgba([((3 * low + high) / 4) as u8, g, b, a])
        });
        for frame in [below, above, draw(&meant)] {
            let Judgement { verdict, undecided, worst, .. } = judge(&meant, frame);
            assert_eq!((verdict, undecided), (Verdict::Pass, 0), "{body}: {worst:?}");
        }
        assert_eq!(judge(&meant, between).verdict, Verdict::Mismatch, "{body}");
    }
}

#[test]
fn layers_fall_each_their_own_way_on_any_lanes() {
    let layered = |nudges: [f32; 2]| {
        let mut layers = list(TIES[0], nudges[0]);
        layers.frame.draws.extend(list(TIES[1], nudges[1]).frame.draws);
        layers.frame.draws[1].state.blend = Some(Blend::ALPHA);
        layers
    };
    for (simd, nudges) in Simd::ALL.into_iter().zip([[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
        let frame = draw(&layered(nudges.map(|sign| sign as f32 * 1e-3))).into();
        let judgement = Oracle { simd, ..Oracle::default() }.judge(&layered([0.0; 2]), &frame);
        assert_eq!(judgement.unwrap().verdict, Verdict::Pass, "{nudges:?}");
    }
}

#[test]
fn cases_never_make_a_pass_of_a_hash_or_of_many_outcomes() {
    for body in [
        "shade = step(0.5, fract(sin(cell.x * 12.9 + cell.y * 78.2) * 43758.5));",
        "if (fract(sin(cell.x + cell.y * 7.0) * 43758.5) < 0.5) discard;",
        "shade = step(0.5, pow(uv.x - 2.0, 2.0));",
        "for (float i = 1.0; i < 6.0; i++) shade = 0.5 * (shade + fract(cell.x + i));",
    ] {
        // Another GPU's drawing, so that its pixels are not matched.
        let other =
            list(&body.replace("43758.5", "43759.5").replace("2.0, 2.0", "0.5, 2.0"), -1e-6);
        assert_eq!(judge(&list(body, 0.0), draw(&other)).verdict, Verdict::Inconclusive, "{body}");
    }
}

/// What every desktop driver must pass.
pub fn close_calls() -> impl Iterator<Item = (String, DrawList)> {
    let others = [
        "shade = 0.5 + 0.1 * smoothstep(u_time / 3.0 * 0.6, 1.0, 0.5 * uv.x);",
        "shade = step(0.5, acos(normalize(vec2(cell.x, 0.0)).x));",
        "float top = max(max(uv.x, 0.4), uv.y * 0.7); shade = top == uv.x ? 0.1 : 0.9;",
    ];
    TIES.into_iter().chain(others).map(|body| (body.to_owned(), list(body, 0.0)))
}

#[test]
fn the_exact_frame_of_each_close_call_passes() {
    for (body, list) in close_calls() {
        assert_eq!(judge(&list, draw(&list)).verdict, Verdict::Pass, "{body}");
    }
}

#[test]
#[cfg(feature = "gl")]
#[ignore = "needs Mesa's llvmpipe"]
fn a_driver_takes_one_side_of_each_tie() {
    let mut driver = crate::driver::llvmpipe();
    for (body, list) in close_calls() {
        crate::driver::assert_passes(&mut driver, &list, &body);
    }
}

fn allows(tolerance: Tolerance, meant: &DrawList, frame: RgbaImage) -> bool {
    let oracle = Oracle { profile: Profile::Gpu(tolerance), ..Oracle::default() };
    oracle.judge(meant, &frame.into()).unwrap().outside == 0
}

#[test]
fn a_phone_may_round_a_mediump_product_of_constants() {
    // The nearest half to 4.71 is 4.7109375.
    for times in [1, 8] {
        let meant =
            format!("mediump float n = {times}.0; shade = (4.71 * n - 4.71 * {times}.0) * 100.0;");
        let rounded = format!("shade = 0.0009375 * {times}.0 * 100.0;");
        let (meant, rounded) = (list(&meant, 0.0), draw(&list(&rounded, 0.0)));
        assert!(allows(Tolerance::mobile(), &meant, rounded.clone()));
        assert!(!allows(Tolerance::desktop(), &meant, rounded));
    }
}

#[test]
fn a_phone_may_truncate_a_vertex() {
    // The right edge is at 24.56: past a pixel's centre unless it is cut down to sixteenths.
    let with_edge_at = |x: f32| {
        let mut list = list("shade = 1.0;", 0.0);
        let (draw, right) = (&mut list.frame.draws[0], x / SIDE as f32 * 2.0 - 1.0);
        let mut matrix = draw.uniforms.get("u_view_projection").to_vec();
        matrix[12] = f64::from(right - 1.0);
        draw.uniforms.set("u_view_projection", matrix);
        list
    };
    let (meant, truncated) = (with_edge_at(24.56), draw(&with_edge_at(24.499)));
    let is_drawn = |frame: &RgbaImage| frame[(24, 9)][0] == 255;
    assert!(is_drawn(&draw(&meant)) && !is_drawn(&truncated));
    assert!(allows(Tolerance::mobile(), &meant, truncated.clone()));
    assert!(!allows(Tolerance::desktop(), &meant, truncated));
}
