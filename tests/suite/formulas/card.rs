//! The card, with its switches and choices in many combinations.

use pixelproof::glam::{DVec2, DVec4, Mat4, Vec4Swizzles};
use pixelproof::material::{View, shapes};
use pixelproof::raster::Draw;
use pixelproof::texture::{ColorSpace, Filter, Sampler, Wrap};
use pixelproof::{Material, effects};

use super::harness::{Case, size};

fn mask(case: &Case, channel: &str, uv: DVec2) -> f64 {
    let index = ["red", "green", "blue", "alpha"].iter().position(|&it| it == case.text(channel));
    case.sample("mask", uv)[index.unwrap()]
}

fn layer(case: &Case, name: &str, mut uv: DVec2) -> DVec4 {
    let own = |part: &str| format!("{name}_{part}");
    if case.is_on(&own("motion")) {
        uv = case.sample("motion", uv).xy();
    }
    for action in case.text(&own("path")).split('_') {
        let anchor = case.vec2(&own("anchor"));
        let angle = case.number(&own("angle")) + case.number(&own("speed")) * case.time;
        uv = match action {
            "move" => uv + case.vec2(&own("velocity")) * case.time,
            _ => anchor + DVec2::from_angle(angle).rotate(uv - anchor),
        };
    }
    let wrap = match (&*case.text(&own("wrap")), name) {
        ("clamp", _) | ("texture", "layer2") => Wrap::Clamp,
        ("mirror", _) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    case.sample_wrapped(&own("image"), uv, wrap) * case.vec4(&own("tint"))
}

fn card(case: &Case, uv: DVec2) -> DVec4 {
    let mut distorted = uv;
    if case.is_on("distortion") {
        let w = case.sample("noise", uv + case.vec2("velocity") * case.time).xy();
        distorted += (2.0 * w - 1.0) * 0.005 * case.number("strength") * mask(case, "channel", uv);
    }
    let base = case.sample("image", distorted);
    let mut rgb = base.xyz();
    for name in ["layer1", "layer2", "layer3"].into_iter().filter(|name| case.is_on(name)) {
        let is_distorted = name == "layer1" && case.is_on("layer1_distorted");
        let layer = layer(case, name, if is_distorted { distorted } else { uv });
        let m = mask(case, &format!("{name}_channel"), uv);
        rgb = match &*case.text(&format!("{name}_mode")) {
            "add" => rgb + layer.xyz() * m,
            _ => rgb.lerp(layer.xyz(), layer.w * m),
        };
    }
    rgb.extend(base.w)
}

const ALL_OFF: &str = "distortion=off layer1=off layer2=off layer3=off";

#[test]
fn card_matches_its_formula() {
    for (time, settings) in [
        (0.7, ""),
        (0.7, ALL_OFF),
        (2.3, "channel=green velocity=-0.2,0.1 strength=5 layer1_distorted=off layer3=off"),
        (
            1.6,
            "layer1_motion=off layer1_path=move_turn layer1_angle=0.4 layer1_speed=0.5 \
             layer1_wrap=mirror layer1_mode=blend layer1_channel=alpha layer1_tint=0.2,1,1,0.7 \
             layer2=off",
        ),
        (
            3.4,
            "layer1=off layer2_motion=on layer2_path=turn_move layer2_velocity=0.2,-0.1 \
             layer2_anchor=0.3,0.6 layer2_wrap=repeat layer2_mode=add layer2_channel=red \
             layer3_path=turn layer3_anchor=0.9,0.2 layer3_speed=0.6 layer3_mode=blend",
        ),
        (1.1, "distortion=off layer1_wrap=clamp layer3_path=move layer3_channel=green"),
    ] {
        Case::new("card", time, settings).check(card);
    }
}

fn draw(material: &Material) -> Draw {
    let draws = material.draws(&shapes::quad(), Mat4::IDENTITY, &View::flat(size(), 0.0));
    draws.unwrap().remove(0)
}

#[test]
fn what_is_off_is_neither_read_nor_bound() {
    let bound = |settings| draw(&Case::new("card", 0.0, settings).material).textures.into_keys();
    assert!(bound(ALL_OFF).eq(["image", "mask"]));
    assert!(bound("layer1=off layer3=off").eq(["image", "layer2_image", "mask", "noise"]));
}

#[test]
fn motion_is_always_linear_and_is_laid_out_only_once() {
    let sampler = Sampler { color_space: ColorSpace::Srgb, ..Sampler::default() };
    let motion = effects::textures::card_motion().with_sampler(sampler.filtered(Filter::Nearest));
    let mut material = effects::by_name("card").unwrap();
    material.set_texture("motion", motion).unwrap();
    assert_eq!(draw(&material).textures["motion"].sampler(), Sampler::default());
    assert_eq!(draw(&material).textures, draw(&material).textures);
}
