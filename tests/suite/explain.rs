//! Traces, pictures and lessons, held against the frames that they explain.

use pixelproof::explain::{Lesson, Line, Mark, PixelTrace, Scale, Topic};
use pixelproof::glsl::{File, GlslEffect};
use pixelproof::math::Simd;
use pixelproof::oracle::Oracle;
use pixelproof::program::PrecisionMode;
use pixelproof::raster::{
    Blend, Compare, Cull, Depth, DrawList, Samples, Scissor, State, Stencil, StencilOp,
};
use pixelproof::texture::{ColorSpace, Filter, Sampler};
use pixelproof::{Material, Renderer, Scene, Size, effects};

fn list_of(material: Material, time: f32) -> DrawList {
    let scene = Scene::of(material).unwrap().with_size(Size::new(40, 30).unwrap());
    scene.draw_list(time).unwrap()
}

/// A shader whose `main` starts on line 3, with `x` as the pixel's column.
fn shader(main: &str) -> Material {
    let text = format!(
        "#version 300 es\nprecision highp float; in vec2 uv; out vec4 o; uniform sampler2D image; \
         void main() {{ float x = floor(gl_FragCoord.x);\n{main} }}"
    );
    Material::new(GlslEffect::bare(&File { name: "test.frag".into(), text }, &[]).unwrap())
}

fn trace(list: &DrawList, pixel: [u32; 2]) -> PixelTrace {
    PixelTrace::new(list, pixel, &Oracle::default()).unwrap()
}

fn step<'a>(trace: &'a PixelTrace, name: &str) -> &'a Line {
    trace.main_triangle().unwrap().steps.iter().rfind(|step| step.name == name).unwrap()
}

/// Returns the fates that the traces met.
fn check_random_pixels(
    list: &DrawList,
    random: &mut fastrand::Rng,
    count: usize,
) -> Vec<&'static str> {
    let (frame, mut fates) = (Renderer::default().render(list).unwrap(), Vec::new());
    for _ in 0..count {
        let pixel = [random.u32(..frame.width()), random.u32(..frame.height())];
        let trace = trace(list, pixel);
        assert_eq!(trace.color, frame[pixel.into()].0, "{trace}");
        let [low, high] = trace.allowed;
        assert!((0..4).all(|c| (low[c]..=high[c]).contains(&trace.color[c])), "{trace}");
        fates.extend(trace.triangles.iter().map(|triangle| triangle.fate()));
    }
    fates
}

#[test]
fn a_trace_ends_in_the_rendered_pixel_for_every_effect() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in effects::names() {
        let mut fates = Vec::new();
        for samples in [Samples::One, Samples::One, Samples::Four] {
            let mut list = list_of(effects::by_name(name).unwrap(), 4.0 * random.f32());
            list.frame.samples = samples;
            fates.extend(check_random_pixels(&list, &mut random, 8));
        }
        assert!(fates.contains(&"written"), "{name}");
    }
}

#[test]
fn a_trace_ends_in_the_rendered_pixel_with_loops_discard_and_mipmaps() {
    let mut material = shader(
        "vec2 z = vec2(0), c = 3.0 * uv - vec2(2, 1.5); float passes = 0.0;
         for (int n = 0; n < 40; n++) {
             for (int k = 0; k < n % 3; k++) z *= 0.99;
             z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
             if (dot(z, z) > 4.0) break;
             if (n == 3 && c.y > 0.3) discard;
             passes++;
         }
         o = vec4(passes / 9.0, 20.0 * fwidth(uv.x * uv.y), texture(image, uv * uv).r, 1);",
    );
    let sampler = Sampler { mipmaps: Some(Filter::Linear), ..Sampler::default() };
    material.set_texture("image", effects::textures::emblem().with_sampler(sampler)).unwrap();
    let list = list_of(material, 0.0);
    let fates = check_random_pixels(&list, &mut fastrand::Rng::with_seed(2), 80);
    assert!(fates.contains(&"written") && fates.contains(&"discarded"));

    let trace = trace(&list, [30, 25]);
    let read = &step(&trace, "o").reads[0];
    let red: f32 = read.texels.iter().map(|texel| texel.weight * f32::from(texel.color[0])).sum();
    assert!(read.texels.iter().all(|texel| texel.level > 0));
    assert!((f64::from(red) / 255.0 - read.color.exact[0]).abs() < 1e-5);
}

#[test]
fn a_trace_ends_in_the_rendered_pixel_under_any_state() {
    let (mut random, mut fates) = (fastrand::Rng::with_seed(3), Vec::new());
    let draws = ["shield", "wind", "ring", "dissolve"]
        .map(|name| list_of(effects::by_name(name).unwrap(), 1.0).frame.draws.remove(0));
    for _ in 0..24 {
        let mut list = list_of(effects::by_name("tint").unwrap(), 0.0);
        list.frame.samples = [Samples::One, Samples::Four][random.usize(..2)];
        list.frame.color_space = [ColorSpace::Linear, ColorSpace::Srgb][random.usize(..2)];
        for _ in 0..5 {
            let mut draw = draws[random.usize(..draws.len())].clone();
            let compare = [Compare::Less, Compare::GreaterEqual, Compare::Equal][random.usize(..3)];
            let stencil = Stencil {
                compare,
                on_fail: StencilOp::Increment,
                reference: 1,
                ..Stencil::default()
            };
            draw.state = State {
                cull: [Cull::None, Cull::Back][random.usize(..2)],
                scissor: (random.u8(..4) == 0).then_some(Scissor {
                    x: 5,
                    y: 3,
                    width: 20,
                    height: 14,
                }),
                alpha_test: (random.u8(..4) == 0).then_some(0.5),
                stencil: random.bool().then_some(stencil),
                depth: random.bool().then_some(Depth::default()),
                blend: [None, Some(Blend::ALPHA), Some(Blend::ADDITIVE)][random.usize(..3)],
                color_mask: [true, random.bool(), true, true],
            };
            list.frame.draws.push(draw);
        }
        fates.extend(check_random_pixels(&list, &mut random, 5));
    }
    fates.sort_unstable();
    fates.dedup();
    assert_eq!(fates.len(), 7, "{fates:?}");
}

#[test]
fn the_weights_blend_the_vertices_into_the_varyings() {
    let trace = trace(&list_of(effects::by_name("shield").unwrap(), 0.0), [25, 9]);
    let triangle = trace.main_triangle().unwrap();
    let first = |lines: &[Line]| {
        lines.iter().find(|line| line.name == "v_position").unwrap().value.exact[0]
    };
    let parts =
        triangle.vertices.iter().map(|vertex| f64::from(vertex.weight) * first(&vertex.outputs));
    assert!((parts.sum::<f64>() - first(&triangle.varyings)).abs() < 1e-5);
}

#[test]
fn a_step_has_its_line_its_comment_and_its_numbers() {
    let main = "// Twice as far.\nvec2 p = 2.0 * vec2(x, x + 1.0);\nfloat r = length(p) / (x - 1.0);\n\
                float bad = sqrt(1.0 - r);\no = vec4(bad);";
    let list = list_of(shader(main), 0.0);
    let trace = trace(&list, [3, 0]);
    let (source, r) = (step(&trace, "p").source.as_ref().unwrap(), step(&trace, "r"));
    assert_eq!((&source.place()[..], &source.note[..]), ("test.frag:4", "Twice as far."));
    assert_eq!(r.formula.as_deref(), Some("length((6, 8)) / (3 - 1)"));
    assert_eq!(Topic::find(&list, "r").unwrap().formula.unwrap(), "length(p) / (x - 1)");
    assert_eq!(step(&trace, "bad").hazard.as_deref(), Some("sqrt(-4) gives NaN"));
    assert_eq!(step(&trace, "o").hazard, None);
    let steps = &trace.to_json()["steps"];
    assert_eq!([&steps[2]["value"], &steps[3]["value"]], [&serde_json::json!(5.0), &"NaN".into()]);
}

#[test]
fn each_pass_of_a_loop_has_its_own_numbers() {
    let list = list_of(shader("float v = 1.0; while (v < x) v = 3.0 * v + 1.0; o = vec4(v);"), 0.0);
    let trace = trace(&list, [9, 0]);
    let passes = trace.triangles[0].steps.iter().filter(|step| !step.passes.is_empty());
    let passes: Vec<_> = passes.map(|step| (step.title(), step.formula.clone().unwrap())).collect();
    assert_eq!(
        passes,
        [("v (pass 1)".into(), "3 * 1 + 1".into()), ("v (pass 2)".into(), "3 * 4 + 1".into())]
    );
}

#[test]
fn a_picture_marks_what_is_nan_out_of_range_or_not_computed() {
    let main = "o = vec4(1);\nif (x >= 2.0) {\nfloat v = sqrt(x - 5.0) - 2.0;\nv = 0.0;\n}";
    let list = list_of(shader(main), 0.0);
    let draw = |address| {
        Topic::find(&list, address).unwrap().picture(
            &list,
            Scale::Fixed([0.0, 1.0]),
            Simd::default(),
        )
    };
    let picture = draw("v@5").unwrap();
    let columns = [(Mark::NotANumber, 3), (Mark::Above, 25), (Mark::Below, 4), (Mark::Skipped, 2)];
    assert_eq!(picture.legend.marks, columns.map(|(mark, columns)| (mark, 30 * columns)));
    assert_eq!([picture.image[(3, 7)].0, picture.image[(14, 7)].0], [[255, 0, 255, 255], [255; 4]]);
    assert_eq!(draw("test:v").unwrap().legend.extremes, Some([0.0; 2]));
    for (address, hint) in [("V", "did you mean `v`"), ("v.y", "no `.y`"), ("v@70", "5, 6")] {
        let message = Topic::find(&list, address).unwrap_err().to_string();
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn every_step_of_every_effect_is_explained() {
    for name in effects::names() {
        for topic in Topic::all(&list_of(effects::by_name(name).unwrap(), 0.1)) {
            assert!(topic.note().ends_with('.'), "`{}` of {name} has no note", topic.name);
        }
    }
}

#[test]
fn a_lesson_keeps_users_text_as_text() {
    let list = list_of(shader("o = vec4(x < 9.0); // </code><script>alert(1)</script>\n"), 0.0);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.html");
    Lesson::new(&list, None, &Oracle::default()).unwrap().write(&path, "<script>", "").unwrap();
    let page = std::fs::read_to_string(path).unwrap();
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;alert(1)"));
    assert_eq!(page.matches("<svg").count(), 3);
}

#[test]
fn a_phone_has_the_exact_values_with_the_ranges_of_fp16() {
    let list = list_of(
        shader("mediump float u = uv.x; mediump float far = u + 700.0; o = vec4(far);"),
        0.0,
    );
    let phone = Oracle { profile: "mobile".parse().unwrap(), ..Oracle::default() };
    let (on_desktop, on_phone) =
        (trace(&list, [9, 9]), PixelTrace::new(&list, [9, 9], &phone).unwrap());
    let [narrow, wide] = [&on_desktop, &on_phone].map(|trace| step(trace, "far"));
    assert_eq!((&wide.value.exact, &wide.formula), (&narrow.value.exact, &narrow.formula));
    assert_eq!(wide.value.allowed, Some(vec![[700.0, 700.5]]));
    let [low, high] = narrow.value.allowed.as_ref().unwrap()[0];
    assert!(high - low < 0.01);
}

#[test]
fn a_trace_in_fp16_shows_its_varyings() {
    let list = list_of(shader("o = vec4(uv, uv);"), 0.0).with_precision(PrecisionMode::Mediump);
    let uv = &trace(&list, [12, 7]).triangles[0].varyings[0].value;
    assert_eq!(uv.exact, [0.3125, 0.25]);
}

#[test]
fn a_formula_says_only_what_is_true_and_could_be_written() {
    let main = "vec2 p = uv / 2.0;\nvec2 start = p;\np = p * 3.0;\nvec2 moved = p - start;
        float t = x * x;\nt = t + 1.0;\nfloat again = x * x - t;
        uint a = uint(x), b = uint(uv.y);\nuint bits = (a | (b & 6u)) & 3u;
        float reach = length(vec2(x)) + dot(vec3(x), vec3(1.5));
        mat3 m = mat3(x, 1, 2, uv.y, 4, 5, 6, 7, 8);
        o = vec4(moved, again + reach + m[1].x, bits);";
    let list = list_of(shader(main), 0.0);
    for (name, formula) in [
        ("p", "p * 3"),
        ("moved", "p - start"),
        ("again", "x² - t"),
        ("bits", "(a | (b & 6)) & 3"),
        ("reach", "length(vec2(x)) + dot(vec3(x), vec3(1.5))"),
        ("m", "(x, 1, 2, uv.y, 4, 5, 6, 7, 8)"),
    ] {
        assert_eq!(Topic::find(&list, name).unwrap().formula.unwrap(), formula);
    }
}

#[test]
fn materials_that_share_a_shader_are_shown_apart() {
    let mut list = list_of(shader("o = vec4(x);"), 0.0);
    let mut other = list.frame.draws[0].clone();
    other.material = "other".to_owned();
    other.state.scissor = Some(Scissor { x: 0, y: 0, width: 5, height: 30 });
    list.frame.draws.push(other);
    let most = |address| {
        let picture =
            Topic::find(&list, address).unwrap().picture(&list, Scale::Fit, Simd::default());
        picture.unwrap().legend.extremes.unwrap()[1]
    };
    assert_eq!([most("other:x"), most("x")], [4.0, 39.0]);
}

#[test]
fn control_characters_are_not_quoted() {
    let list = list_of(shader("o = vec4(x); /* \x1b[31m */ // \x07\n"), 0.0);
    let source = Topic::find(&list, "o").unwrap().source.unwrap();
    assert!(!(source.text + &source.note).contains(char::is_control));
}

#[test]
fn the_triangles_over_a_pixel_share_the_room_for_loops() {
    let main = "float s = x; for (float i = 0.0; i < x + 300.0; i++) s = 0.5 * s + i; o = vec4(s);";
    let mut list = list_of(shader(main), 0.0);
    assert!(!trace(&list, [1, 1]).triangles[0].is_cut_short);
    list.frame.draws = vec![list.frame.draws[0].clone(); 128];
    assert!(trace(&list, [1, 1]).triangles.iter().all(|triangle| triangle.is_cut_short));
}
