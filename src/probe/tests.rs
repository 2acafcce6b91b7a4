use std::sync::Arc;

use super::*;
use crate::diagnostic::SourceMap;
use crate::glsl::{self, Source};
use crate::material::shapes;
use crate::oracle::{Profile, evaluate_ranges};
use crate::raster::Pass;
use crate::{Scene, Size, effects};

const SIZE: Size = Size::constant(8, 4);

fn on_ranges(list: &DrawList) -> Result<()> {
    evaluate_ranges(list, &Profile::default(), Simd::default())
}

/// Covers the frame with `main`, in which `x` is the pixel's column.
fn list(main: &str) -> DrawList {
    let mut sources = SourceMap::default();
    let vertex =
        "attribute vec4 a_position; void main() { gl_Position = vec4(4.0 * a_position.xy, 0, 1); }";
    let fragment = format!(
        "precision highp float; uniform float u; void main() {{ float x = floor(gl_FragCoord.x); {main} }}"
    );
    let files = [sources.add("v", vertex), sources.add("f", fragment)];
    let [vertex, fragment] = files.map(|file| Source::verbatim(&sources, file));
    let shader = glsl::compile(&sources, &vertex, &fragment).unwrap();
    Pass::new(SIZE, vec![Draw::new("test", Arc::new(shader), shapes::quad())]).into()
}

fn traced(list: &DrawList, pixel: [u32; 2]) -> pixel::Trace {
    trace(list, pixel, &exactly(Simd::default()), Some(&on_ranges)).unwrap()
}

const SUM: &str = "float sum = 0.0;
    for (float i = 1.0; i <= x; i++) { if (i != 2.0) { sum += i; } }
    gl_FragColor = vec4(sum / 255.0);";

#[test]
fn each_pass_of_a_loop_is_traced_and_a_skipped_branch_is_not() {
    let list = list(SUM);
    let (trace, steps) = (traced(&list, [4, 1]), list.frame.draws[0].shader.fragment().steps());
    let is_sum =
        |event: &&Event| matches!(event.site, Site::Step(step) if steps[step].name == "sum");
    let sums = trace.touches[0].fragment.iter().filter(is_sum);
    let sums: Vec<_> = sums.map(|event| (&event.passes[..], event.results[0].float())).collect();
    assert_eq!(sums, [(&[][..], 0.0), (&[1], 1.0), (&[3], 4.0), (&[4], 8.0), (&[], 8.0)]);
    assert_eq!(trace.color, [8; 4]);
}

#[test]
fn work_on_uniforms_is_traced_only_where_its_branch_is_taken() {
    let list = list("gl_FragColor = vec4(0); if (x > 3.0) gl_FragColor = vec4(sqrt(u - 1.0));");
    let has_nan = |x| {
        let is_nan = |event: &Event| {
            matches!(event.site, Site::Value(_))
                && event.results[0].exact == Some((-1.0_f32).to_bits())
        };
        traced(&list, [x, 0]).touches[0].fragment.iter().any(is_nan)
    };
    assert_eq!([has_nan(3), has_nan(4)], [false, true]);
}

#[test]
fn a_field_holds_the_last_pass_that_each_pixel_made() {
    let list = list(SUM);
    let shader = &list.frame.draws[0].shader;
    let mut sums = (0..).zip(shader.fragment().steps()).filter(|(_, step)| step.name == "sum");
    let site = Site::Step(sums.nth(1).unwrap().0);
    for paint in [&exactly(Simd::default()) as Painter, &on_ranges] {
        let field = field(&list, shader, None, site, 1, paint).unwrap();
        let row: Vec<_> = (0..6).map(|x| field.get(x, 0).map(|sum| sum.high.0.round())).collect();
        assert_eq!(row, [None, Some(1.0), Some(1.0), Some(4.0), Some(8.0), Some(13.0)]);
    }
}

#[test]
fn lanes_in_a_group_that_a_branch_skips_are_not_active() {
    let mut list = list(
        "gl_FragColor = vec4(x + 1.0);
         if (x > 100.0) { float a = sin(x); if (a < 2.0) { float b = a * x; gl_FragColor += b; } }",
    );
    list.frame.size = Size::constant(128, 8);
    let shader = &list.frame.draws[0].shader;
    let step = shader.fragment().steps().iter().position(|step| step.name == "b").unwrap();
    let field = field(&list, shader, None, Site::Step(step), 1, &exactly(Simd::default())).unwrap();
    assert!((0..128 * 8).all(|pixel| field.get(pixel, 0).is_some() == (pixel % 128 > 100)));
}

#[test]
fn a_sphere_has_a_culled_side_and_weights_that_sum_to_one() {
    let list = Scene::of(effects::by_name("shield").unwrap()).unwrap().draw_list(0.3).unwrap();
    let trace = traced(&list, [300, 200]);
    let mut fates: Vec<_> = trace.touches.iter().map(|touch| touch.samples[0].fate).collect();
    fates.sort();
    assert_eq!(fates, [Fate::Culled, Fate::Written]);
    assert_eq!(trace.color, Renderer::default().render(&list).unwrap()[(300, 200)].0);
    for touch in &trace.touches {
        assert!((touch.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        let terms = touch.fragment.iter().filter(|event| matches!(event.site, Site::Step(_)));
        for term in terms.flat_map(|event| &event.results) {
            let allowed = term.allowed.unwrap();
            assert!((allowed.low.0..=allowed.high.0).contains(&term.float()), "{term:?}");
        }
    }
}
