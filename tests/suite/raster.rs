//! The rasterizer against its rules, each written out again independently.

use std::sync::Arc;

use approx::assert_abs_diff_eq;
use fastrand::Rng;
use pixelproof::image::RgbaImage;
use pixelproof::oracle::{Oracle, Verdict};
use pixelproof::port::*;
use pixelproof::program::{Shader, built_in};
use pixelproof::raster::*;
use pixelproof::{Renderer, Size};

use crate::random::{EQUATIONS, FACTORS};

type Vertex = ([f32; 4], [f32; 4]);

/// Draws vertices given as a position in clip space and a colour.
fn draw(vertices: &[Vertex], triangles: &[[u32; 3]], state: State) -> Draw {
    let vertex = record(|| {
        output::<4>(built_in::POSITION, attribute("position"));
        output::<4>("color", attribute("color"));
    });
    let shader =
        Shader::link(vertex, record(|| output::<4>(built_in::FRAG_COLOR, varying("color"))))
            .unwrap();
    let (positions, colors): (Vec<_>, Vec<_>) = vertices.iter().copied().unzip();
    let mesh = Mesh::new(
        vec![Attribute::new("position", positions), Attribute::new("color", colors)],
        triangles.to_vec(),
    );
    Draw { state, ..Draw::new("plain", Arc::new(shader), Arc::new(mesh.unwrap())) }
}

fn quad(corner: f32, z: f32, color: [f32; 4], state: State) -> Draw {
    let corners = [[-corner, -corner], [corner, -corner], [-corner, corner], [corner, corner]];
    draw(&corners.map(|[x, y]| ([x, y, z, 1.0], color)), &[[0, 1, 2], [1, 3, 2]], state)
}

fn pass(side: u32, draws: Vec<Draw>) -> Pass {
    Pass::new(Size::new(side, side).unwrap(), draws)
}

fn render(pass: Pass) -> RgbaImage {
    Renderer::default().render(&pass.into()).unwrap()
}

const COUNTING: Blend = Blend::new(Factor::One, Factor::One);

/// A jittered grid that reaches `reach` half-frames from the centre, adding 8 codes where it covers.
fn grid(random: &mut Rng, reach: f32, place: impl Fn(&mut Rng, f32, f32) -> [f32; 4]) -> Draw {
    let cells = random.u32(1..12);
    let mut vertices = Vec::new();
    for index in 0..(cells + 1) * (cells + 1) {
        let [x, y] = [index % (cells + 1), index / (cells + 1)].map(|step| {
            let jitter = if step % cells == 0 { 0.0 } else { random.f32() * 0.4 - 0.2 };
            ((step as f32 + jitter) / cells as f32 * 2.0 - 1.0) * reach
        });
        vertices.push((place(random, x, y), [8.0 / 255.0; 4]));
    }
    let corners = (0..cells * cells).map(|cell| cell + cell / cells);
    let triangles: Vec<_> = corners
        .flat_map(|a| [[a, a + 1, a + cells + 1], [a + 1, a + cells + 1, a + cells + 2]])
        .collect();
    draw(&vertices, &triangles, State::blended(COUNTING))
}

#[test]
fn a_mesh_covers_every_sample_exactly_once() {
    let mut random = Rng::with_seed(8);
    for round in 0..300 {
        // Half-pixel positions put samples exactly on edges; a long reach needs the guard band.
        let (reach, on_centres) = ([1.0, 1.5, 3000.0, 1e6][round % 4], round % 8 < 2);
        let mesh = grid(&mut random, reach, |random, x, y| {
            let (w, snap) = (0.25 * random.u8(1..9) as f32, |v: f32| {
                if on_centres { (v * 32.0).round() / 32.0 } else { v }
            });
            [snap(x) * w, snap(y) * w, 0.0, w]
        });
        let samples = if round % 3 == 0 { Samples::Four } else { Samples::One };
        assert!(
            render(Pass { samples, ..pass(32, vec![mesh]) }).pixels().all(|pixel| pixel[0] == 8),
            "round {round}"
        );
    }
}

#[test]
fn clipping_at_the_near_and_far_planes_leaves_no_crack_or_overlap() {
    let mut random = Rng::with_seed(9);
    for round in 0..300 {
        // A tilted plane whose w goes negative, and whose z / w is 1.5 times its y / w.
        let tilt = random.f32() - 0.5;
        let mesh = grid(&mut random, 40.0, |_, x, y| [x, y, 1.5 * y, 1.0 + tilt * x + 0.3 * y]);
        for (_, y, pixel) in render(pass(48, vec![mesh])).enumerate_pixels() {
            assert_eq!(
                pixel[0],
                if (8..40).contains(&y) { 8 } else { 0 },
                "round {round}, row {y}"
            );
        }
    }
}

#[test]
fn coverage_equals_a_plain_test_of_every_pixel() {
    let mut random = Rng::with_seed(10);
    for _ in 0..1000 {
        // In 256ths of a pixel from the top left of a 32x32 frame; often on pixel centres.
        let step = [1, 128][random.usize(..2)];
        let corners = [(); 3].map(|()| [(); 2].map(|()| random.i64(-2000..10_000) / step * step));
        let vertices = corners
            .map(|[x, y]| ([x as f32 / 4096.0 - 1.0, 1.0 - y as f32 / 4096.0, 0.0, 1.0], [1.0; 4]));
        let side = |[ax, ay]: [i64; 2], [bx, by]: [i64; 2], [x, y]: [i64; 2]| {
            (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        };
        let [a, b, c] = corners;
        let clockwise =
            if side(a, b, c) > 0 { [(a, b), (b, c), (c, a)] } else { [(a, c), (c, b), (b, a)] };
        for (x, y, pixel) in render(pass(32, vec![draw(&vertices, &[[0, 1, 2]], State::default())]))
            .enumerate_pixels()
        {
            let is_inside = clockwise.iter().all(|&(from, to)| {
                let is_top_or_left = to[1] < from[1] || (to[1] == from[1] && to[0] > from[0]);
                side(from, to, [x, y].map(|pixel| i64::from(pixel) * 256 + 128))
                    + i64::from(is_top_or_left)
                    > 0
            });
            assert_eq!(pixel[0] == 255, is_inside, "{corners:?} at {x},{y}");
        }
    }
}

#[test]
fn varyings_are_correct_under_perspective() {
    // The right edge is four times as far away as the left.
    let corner = |x: f32, y: f32, w: f32| ([x * w, y * w, 0.0, w], [(x + 1.0) / 2.0; 4]);
    let corners = [
        corner(-1.0, -1.0, 1.0),
        corner(1.0, -1.0, 4.0),
        corner(-1.0, 1.0, 1.0),
        corner(1.0, 1.0, 4.0),
    ];
    for (x, _, pixel) in
        render(pass(64, vec![draw(&corners, &[[0, 1, 2], [1, 3, 2]], State::default())]))
            .enumerate_pixels()
    {
        let across = (f64::from(x) + 0.5) / 64.0;
        assert_abs_diff_eq!(
            f64::from(pixel[0]),
            255.0 * (across / 4.0) / (1.0 - across + across / 4.0),
            epsilon = 0.501
        );
    }
}

#[test]
fn every_factor_and_equation_follows_the_specification() {
    let (source, constant, clear) =
        ([0.8, 0.3, 0.55, 0.7], [0.15, 0.9, 0.4, 0.35], [60, 200, 130, 110]);
    let (s, k, d) =
        (source.map(f64::from), constant.map(f64::from), clear.map(|byte| f64::from(byte) / 255.0));
    for (from, &source_factor) in FACTORS.iter().enumerate() {
        for (onto, &destination) in FACTORS.iter().enumerate() {
            for (joined, &equation) in EQUATIONS.iter().enumerate() {
                let formula = Formula { source: source_factor, destination, equation };
                let state = State::blended(Blend { color: formula, alpha: formula, constant });
                let pixel =
                    render(Pass { clear, ..pass(1, vec![quad(1.0, 0.0, source, state)]) })[(0, 0)];
                for c in 0..4 {
                    let mut weights = [0.0, s[c], d[c], s[3], d[3], k[c], k[3]]
                        .map(|weight| [weight, 1.0 - weight])
                        .concat();
                    weights.push(if c == 3 { 1.0 } else { s[3].min(1.0 - d[3]) });
                    let (a, b) = (s[c] * weights[from], d[c] * weights[onto]);
                    let expected = [a + b, a - b, b - a, s[c].min(d[c]), s[c].max(d[c])][joined]
                        .clamp(0.0, 1.0);
                    assert_abs_diff_eq!(f64::from(pixel[c]), expected * 255.0, epsilon = 0.501);
                }
            }
        }
    }
}

#[test]
fn draw_order_holds_across_threads_chunks_and_batches() {
    let vertices: Vec<_> = (0..9000)
        .flat_map(|n| {
            [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]
                .map(|[x, y]| ([x, y, 0.0, 1.0], [(n % 251) as f32 / 255.0; 4]))
        })
        .collect();
    let triangles: Vec<_> = (0..9000).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    assert!(
        render(pass(3, vec![draw(&vertices, &triangles, State::default())]))
            .pixels()
            .all(|pixel| pixel[0] == (8999 % 251) as u8)
    );
}

#[test]
fn depth_culling_and_stencil_choose_what_shows() {
    let [red, green] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]];
    let shows = |draws| {
        render(pass(4, draws))
            .rows()
            .nth(1)
            .unwrap()
            .map(|pixel| ['.', 'r', 'g'][usize::from(pixel[0] / 255 + pixel[1] / 127)])
            .collect::<String>()
    };
    let deep = State { depth: Some(Depth::default()), ..State::default() };
    assert_eq!(shows(vec![quad(0.5, -0.5, red, deep), quad(1.0, 0.5, green, deep)]), "grrg");
    let ghost = State { depth: Some(Depth { write: false, ..Depth::default() }), ..deep };
    assert_eq!(shows(vec![quad(0.5, -0.5, red, ghost), quad(1.0, 0.5, green, deep)]), "gggg");
    let culled = |cull| State { cull, ..State::default() };
    assert_eq!(
        shows(vec![
            quad(0.5, 0.0, red, culled(Cull::Back)),
            quad(1.0, 0.0, green, culled(Cull::Front))
        ]),
        ".rr."
    );

    let mask = State {
        stencil: Some(Stencil { on_pass: StencilOp::Increment, ..Stencil::default() }),
        color_mask: [false; 4],
        ..State::default()
    };
    let masked = |compare| State {
        stencil: Some(Stencil { compare, reference: 1, ..Stencil::default() }),
        ..State::default()
    };
    assert_eq!(
        shows(vec![quad(0.5, 0.0, red, mask), quad(1.0, 0.0, green, masked(Compare::Equal))]),
        ".gg."
    );
    assert_eq!(
        shows(vec![quad(0.5, 0.0, red, mask), quad(1.0, 0.0, green, masked(Compare::Greater))]),
        "g..g"
    );
    let cut_out = State { alpha_test: Some(0.5), ..mask };
    assert_eq!(
        shows(vec![
            quad(0.5, 0.0, [0.4; 4], cut_out),
            quad(1.0, 0.0, green, masked(Compare::Equal))
        ]),
        "...."
    );
}

#[test]
fn skipping_transparent_fragments_changes_no_byte() {
    let size = Size::new(300, 200).unwrap();
    for name in pixelproof::effects::names() {
        let skipping = crate::workloads::effect(name, size, 2.1);
        let mut thorough = skipping.clone();
        for draw in &mut thorough.frame.draws {
            // The same alpha by another name, which the renderer does not know to ignore zeros.
            draw.state
                .blend
                .iter_mut()
                .for_each(|blend| blend.alpha.destination = Factor::OneMinusSrcColor);
        }
        assert!(
            Renderer::default().render(&skipping).unwrap()
                == Renderer::default().render(&thorough).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn shared_edges_stay_decided_and_a_seam_on_one_is_caught() {
    // The diagonal of a square frame runs through pixel centres.
    let veil = quad(1.0, 0.0, [1.0, 1.0, 1.0, 0.5], State::blended(Blend::ALPHA));
    let list = DrawList::from(pass(64, vec![veil]));
    let mut frame = Renderer::default().render(&list).unwrap();
    let judgement = Oracle::default().judge(&list, &frame.clone().into()).unwrap();
    assert_eq!((judgement.verdict, judgement.undecided, judgement.drawn), (Verdict::Pass, 0, 4096));
    for covered_twice_or_never in [191, 0] {
        frame[(20, 20)][0] = covered_twice_or_never;
        assert_eq!(Oracle::default().judge(&list, &frame.clone().into()).unwrap().outside, 1);
    }
}

#[test]
fn degenerate_geometry_neither_panics_nor_passes() {
    const ODD: [f32; 10] = [0.0, -0.0, 1.0, -1.0, 0.3, 1e-40, 1e38, -1e30, f32::INFINITY, f32::NAN];
    let mut random = Rng::with_seed(11);
    for _ in 0..2000 {
        let vertices =
            [(); 3].map(|()| ([(); 4].map(|()| ODD[random.usize(..ODD.len())]), [1.0; 4]));
        let list = DrawList::from(pass(
            random.u32(1..9),
            vec![draw(&vertices, &[[0, 1, 2], [0, 0, 1]], State::default())],
        ));
        let frame = Renderer::default().render(&list).unwrap();
        let verdict = Oracle::default().judge(&list, &frame.into()).unwrap().verdict;
        assert_ne!(verdict, Verdict::Mismatch, "{vertices:?}");
        assert!(
            vertices.iter().all(|vertex| vertex.0.iter().all(|part| part.is_finite()))
                || verdict == Verdict::Inconclusive
        );
    }
    let error =
        Mesh::new(vec![Attribute::new("position", [[0.0; 2]; 3])], vec![[0, 1, 2], [0, 3, 1]])
            .unwrap_err();
    assert_eq!(error.to_string(), "triangle 1 uses vertex 3, but there are only 3");
}

#[test]
fn overdraw_counts_the_fragments_that_are_shaded() {
    let deep = State { depth: Some(Depth::default()), ..State::default() };
    let list = pass(
        4,
        vec![
            quad(0.5, 0.0, [1.0; 4], deep),
            quad(1.0, 0.5, [1.0; 4], deep),
            quad(0.5, -0.5, [1.0; 4], deep),
        ],
    )
    .into();
    let overdraw = Renderer::default().overdraw(&list).unwrap();
    assert_eq!(
        (overdraw.fragments(), overdraw.counts().skip(4).take(4).collect::<Vec<_>>()),
        (20, vec![1, 2, 2, 1])
    );
}
