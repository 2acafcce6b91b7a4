//! Judges frames from a real driver. CI installs Mesa and runs these.

use pixelproof::gl::Driver;
use pixelproof::oracle::{Judgement, Oracle, Verdict};
use pixelproof::raster::*;
use pixelproof::texture::{Filter, Sampler, Wrap};
use pixelproof::{Scene, Size, effects};

use crate::workloads::{self, FEATURES, feature, floor, picture, sprite};

pub fn llvmpipe() -> Driver {
    Driver::named("llvmpipe").unwrap()
}

fn judge(driver: &mut Driver, drawn: &DrawList, expected: &DrawList) -> Judgement {
    Oracle::default().judge(expected, &driver.capture_list(drawn).unwrap()).unwrap()
}

/// Returns the undecided share of the drawn pixels.
#[track_caller]
pub fn assert_passes(driver: &mut Driver, list: &DrawList, case: &str) -> f64 {
    let Judgement { verdict, outside, undecided, drawn, worst, .. } = judge(driver, list, list);
    assert_eq!(
        verdict,
        Verdict::Pass,
        "{case}: {outside} outside, {undecided} of {drawn} undecided, {worst:?}"
    );
    undecided as f64 / drawn as f64
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn the_five_main_effects_pass_with_few_pixels_undecided() {
    let mut driver = llvmpipe();
    for name in ["ring", "rotate", "dissolve", "shield", "wind"] {
        for size in ["64x64", "97x61", "255x255", "256x256", "333x517", "1000x750"] {
            for time in [0.3, 10.0, 60.0] {
                let case = format!("{name} at {size}, t = {time}");
                let undecided = assert_passes(
                    &mut driver,
                    &workloads::effect(name, size.parse().unwrap(), time),
                    &case,
                );
                assert!(undecided < 0.02, "{case}: {undecided} undecided");
            }
        }
    }
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn a_slightly_wrong_parameter_is_a_mismatch() {
    type Fault = fn(f64) -> f64;
    let faults: [(&str, &str, Fault); 5] = [
        ("ring", "outer", |outer| outer + 0.005),
        ("rotate", "pivot", |u| u + 1.0 / f64::from(effects::textures::emblem().image().width())),
        ("dissolve", "edge_width", |width| width + 0.01),
        ("shield", "rim_power", |power| power * 1.1),
        ("wind", "bend", |bend| bend + 0.002),
    ];
    let (mut driver, size) = (llvmpipe(), Size::new(1000, 750).unwrap());
    for (name, parameter, fault) in faults {
        let mut material = effects::by_name(name).unwrap();
        let mut value = material.parameter(parameter).unwrap().default.clone();
        value[0] = fault(value[0]);
        material.set(parameter, value).unwrap();
        let wrong = Scene::of(material).unwrap().with_size(size).draw_list(1.0).unwrap();
        let outside = judge(&mut driver, &wrong, &workloads::effect(name, size, 1.0)).outside;
        assert!(outside > 100, "{name}: only {outside} pixels show the fault");
    }
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn each_pipeline_feature_passes_when_right_and_fails_when_wrong() {
    let mut driver = llvmpipe();
    for size in ["320x200", "251x187"].map(|size| size.parse().unwrap()) {
        for name in FEATURES {
            let right = feature(name, size, true);
            assert_passes(&mut driver, &right, name);
            assert_eq!(
                judge(&mut driver, &feature(name, size, false), &right).verdict,
                Verdict::Mismatch,
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn heavy_geometry_passes() {
    let (mut driver, size) = (llvmpipe(), Size::new(480, 270).unwrap());
    assert_passes(&mut driver, &workloads::sprites(size, 600), "sprites");
    assert_passes(&mut driver, &workloads::sphere(size, 150), "sphere");
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn no_mix_of_states_and_samplers_is_a_false_alarm() {
    let (mut driver, size) = (llvmpipe(), Size::new(75, 58).unwrap());
    let mut false_alarms = Vec::new();
    for seed in 0..200 {
        let mut list = crate::random::draw_list(seed, size);
        if list.frame.samples == Samples::Four {
            // Mesa 22.3 tests the scissor by sample, half a pixel off, and so draws outside it. 26.2 does not.
            list.frame.draws.iter_mut().for_each(|draw| draw.state.scissor = None);
        }
        let Judgement { outside, worst, .. } = judge(&mut driver, &list, &list);
        false_alarms
            .extend(worst.map(|worst| format!("seed {seed}: {outside} outside, {worst:?}")));
    }
    assert!(false_alarms.is_empty(), "{}", false_alarms.join("\n"));
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn a_wrong_wrap_mode_or_filter_is_a_mismatch() {
    let (mut driver, size) = (llvmpipe(), Size::new(200, 150).unwrap());
    let samplers = [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror].map(Sampler::wrapping);
    let lists = [&samplers[..], &[samplers[1].filtered(Filter::Nearest)]].concat().into_iter().map(
        |sampler| {
            let mut material = workloads::tiled();
            material
                .set_texture("image", effects::textures::noise().with_sampler(sampler))
                .unwrap();
            DrawList::from(Pass::new(size, vec![floor(sprite(&material, size, 1.0, 0.0), size)]))
        },
    );
    let lists: Vec<_> = lists.collect();
    for (index, drawn) in lists.iter().enumerate() {
        for (other, expected) in lists.iter().enumerate() {
            let Judgement { worst, outside, .. } = judge(&mut driver, drawn, expected);
            assert_eq!(
                worst.is_some(),
                index != other,
                "{index} as {other}: {outside} outside, {worst:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn a_shader_that_the_driver_cannot_take_is_an_error() {
    let size = Size::new(4, 4).unwrap();
    let no_glsl = pixelproof::Material::new(pixelproof::port::Port::sprite("bare", |_| 1.0.into()));
    let error = llvmpipe()
        .capture_list(&Pass::new(size, vec![sprite(&no_glsl, size, 1.0, 0.0)]).into())
        .unwrap_err();
    assert_eq!(error.to_string(), "`bare` has no GLSL, so a driver cannot draw it");
    assert!(
        llvmpipe()
            .capture_list(&Pass::new(size, vec![sprite(&picture(), size, 1.0, 0.0)]).into())
            .is_ok()
    );
}
