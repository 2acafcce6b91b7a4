//! `paint`, against a plain loop for its analysis and a step-by-step playing of its runs.

use std::collections::BTreeSet;

use fastrand::Rng;
use pixelproof::effects::paint::{Analysis, Run};
use pixelproof::glam::{DVec2, DVec4, Mat4};
use pixelproof::image::{Rgba, RgbaImage};
use pixelproof::material::{View, shapes};
use pixelproof::math::Simd;
use pixelproof::raster::{DrawList, TextureSource};
use pixelproof::texture::Sampler;
use pixelproof::{Material, Renderer, Result, Scene, Size, effects};

use super::harness::{Case, size};
use crate::plain_paint;

/// Runs of random lengths, in colours from a coarse grid so that ties are common.
fn streaks(random: &mut Rng, width: u32, height: u32) -> RgbaImage {
    let mut picture = RgbaImage::new(width, height);
    let mut color = Rgba([255; 4]);
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        if random.u8(..12) == 0 {
            color = Rgba([(); 4].map(|()| 51 * random.u8(..=5)));
        }
        picture[(x, y)] = color;
    }
    picture
}

#[test]
fn the_analysis_is_that_of_a_plain_loop_on_every_instruction_set() {
    let mut random = Rng::with_seed(3);
    for (width, height, colors) in [(1, 1, 1), (1, 90, 3), (37, 1, 2), (531, 40, 16), (64, 9, 256)]
    {
        let picture = streaks(&mut random, width, height);
        let palette: Vec<_> = (0..colors).map(|_| [(); 3].map(|()| 51 * random.u8(..=5))).collect();
        let expected = plain_paint::runs(&picture, &palette).concat();
        for simd in Simd::ALL {
            let analysis = Analysis::new(&picture, &palette, simd).unwrap();
            assert!(analysis.runs().eq(expected.iter().copied()), "{width}x{height} on {simd:?}");
        }
    }
}

fn draw_list(material: &Material, size: Size, time: f32) -> Result<DrawList> {
    Scene::of(material.clone())?.with_size(size).draw_list(time)
}

fn layer_start(case: &Case, place: usize) -> f64 {
    case.number("delay").min(2.0) + 1.0 + 1.5 * place as f64
}

/// The layers in order. The seed may send each either way, so a frame from just after its start is
/// asked which: the leftmost run has begun by then unless the layer is reversed.
fn layers(case: &Case) -> Vec<Vec<Run>> {
    let (picture, palette) = (case.picture("image"), case.material.value("palette").unwrap());
    let byte = |channel: f64| (channel * 255.0).round() as u8;
    let palette: Vec<[u8; 3]> = palette.as_chunks().0.iter().map(|color| color.map(byte)).collect();
    let mut layers = vec![Vec::new(); palette.len()];
    for run in plain_paint::runs(picture, &palette).concat() {
        layers[run.color].push(run);
    }
    layers.retain(|runs| !runs.is_empty());
    layers.sort_by_key(|runs| usize::MAX - runs.len());
    for (place, runs) in layers.iter_mut().enumerate() {
        let time = layer_start(case, place) as f32 + 0.04;
        let mut list = draw_list(&case.material, Size::of(picture).unwrap(), time).unwrap();
        list.frame.clear = [0; 4];
        if Renderer::default().render(&list).unwrap()[(runs[0].column, runs[0].top)][3] == 0 {
            runs.reverse();
        }
    }
    layers
}

/// The texels that are painted at the case's time, which must be on a step.
fn painted(case: &Case) -> BTreeSet<(u32, u32)> {
    let mut painted = BTreeSet::new();
    for (place, runs) in layers(case).into_iter().enumerate() {
        let total: u32 = runs.iter().map(|run| run.height).sum();
        let speed = (f64::from(total) / 3.0).max(case.number("base_speed"));
        let mut start = layer_start(case, place);
        for run in runs {
            let steps = ((case.time * 60.0).round() - start * 60.0 + 1e-7).floor() as u32;
            let depth: f64 =
                (1..=steps).map(|step| case.number("fade_speed").min(step.into())).sum();
            painted.extend((0..run.height.min(depth as u32)).map(|y| (run.column, run.top + y)));
            start += f64::from(run.height) / speed;
        }
    }
    painted
}

fn check(case: &Case) {
    let (painted, (width, height)) = (painted(case), case.picture("image").dimensions());
    case.check(|case, uv| {
        // The nearest texel, with near ties going down and to the right.
        let texel = (uv * DVec2::new(width.into(), height.into()) + 0.07).floor();
        let is_painted = painted.contains(&(texel.x as u32, texel.y as u32));
        case.sample("image", uv) * DVec4::ONE.with_w(is_painted.into())
    });
}

#[test]
fn paint_matches_its_formula() {
    check(&Case::new("paint", 4.5, ""));
    let picture = streaks(&mut Rng::with_seed(5), size().width(), size().height());
    // The second red can never be the nearest, so its layer is empty.
    let palette = "palette=#c33,#c33,#3c3,#33c,#ccc";
    for settings in ["base_speed=0", "base_speed=900 fade_speed=2.5 delay=0.25 seed=8", "delay=7"] {
        for time in [3.1, 3.35, 4.7, 6.05] {
            let case = Case::new("paint", time, &format!("{palette} {settings}"));
            check(&case.with_picture("image", picture.clone()));
        }
    }
}

#[test]
fn the_seed_sends_each_layer_either_way() {
    let picture = streaks(&mut Rng::with_seed(5), 30, 30);
    let directions = (0..24).map(|seed| {
        let settings = format!("palette=#000,#fff base_speed=0 seed={seed}");
        let layers =
            layers(&Case::new("paint", 0.0, &settings).with_picture("image", picture.clone()));
        [0, 1].map(|place| layers[place].is_sorted_by_key(|run| run.column))
    });
    assert_eq!(directions.collect::<BTreeSet<_>>().len(), 4);
}

#[test]
fn it_starts_blank_and_ends_as_the_filtered_picture() {
    let frame = |material: &Material, time| {
        let list = draw_list(material, Size::new(700, 90).unwrap(), time).unwrap();
        Renderer::default().render(&list).unwrap()
    };
    let (paint, mut plain) =
        (effects::by_name("paint").unwrap(), effects::by_name("tint").unwrap());
    plain.set_text("color", "#fff").unwrap();
    plain.set_texture("image", effects::textures::picture()).unwrap();
    assert!(frame(&paint, 1.0).pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]));
    assert!([15.0, 1e6].iter().all(|&time| frame(&paint, time) == frame(&plain, 0.0)));
}

#[test]
fn frames_share_one_schedule_until_a_value_changes() {
    let textures = |material: &Material, time| {
        draw_list(material, size(), time).unwrap().frame.draws.remove(0).textures
    };
    let first = effects::by_name("paint").unwrap();
    let mut second = first.clone();
    second.set("seed", [2]).unwrap();
    let before = textures(&first, 2.0);
    assert_ne!(textures(&second, 2.0), before);
    assert_eq!(textures(&first, 5.0), before);
}

#[test]
fn what_cannot_be_painted_is_refused() {
    let refusal = |material: &Material| {
        let (quad, view) = (shapes::quad(), View::flat(size(), 0.0));
        material.draws(&quad, Mat4::IDENTITY, &view).unwrap_err().to_string()
    };
    let mut material = Case::new("paint", 0.0, "fade_speed=0").material;
    assert_eq!(refusal(&material), "`fade_speed` of `paint` is 0; it must be at least 1");
    material.set_texture("image", TextureSource::Pass(0, Sampler::default())).unwrap();
    assert_eq!(refusal(&material), "`image` of `paint` must be a picture, not a pass");
    assert!(Analysis::new(&RgbaImage::new(1, 1), &[], Simd::Native).is_err());
}
