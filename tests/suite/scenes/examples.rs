//! The files in `examples/scenes/`: each is exact, is judged right, and shows what it says.

use std::collections::BTreeSet;
use std::path::PathBuf;

use pixelproof::Size;
use pixelproof::image::imageops;
use pixelproof::math::Simd;

use super::*;

/// Times at which every example shows something. The shield has just been hit at both.
const TIMES: [f32; 2] = [0.45, 1.7];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/scenes")
}

fn open(path: &Path) -> Scene {
    let scene = input::open(path.to_str().unwrap(), &Overrides::default());
    scene.unwrap_or_else(|error| panic!("{error}"))
}

fn example(name: &str) -> Scene {
    open(&folder().join(name).with_extension("toml"))
}

fn every_example() -> Vec<(PathBuf, Scene)> {
    let entries = [folder(), folder().join("pitfalls")].map(|folder| folder.read_dir().unwrap());
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    let scenes = paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    let all: Vec<_> = scenes.map(|path| (path.clone(), open(&path))).collect();
    assert!(all.len() >= 18);
    all
}

/// The two sides of a pitfall.
fn halves(pitfall: &str, time: f32) -> [RgbaImage; 2] {
    let whole = frame(&example(&format!("pitfalls/{pitfall}")), time);
    [0, 256].map(|left| imageops::crop_imm(&whole, left, 0, 256, 256).to_image())
}

/// How many pixels differ by more than rounding.
fn differences(a: &RgbaImage, b: &RgbaImage) -> usize {
    let pairs = a.pixels().zip(b.pixels());
    pairs.filter(|(a, b)| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > 2)).count()
}

/// How many pixels are not the colour of the top left one.
fn covered(image: &RgbaImage) -> usize {
    image.pixels().filter(|&pixel| *pixel != image[(0, 0)]).count()
}

fn shades_of_red(image: RgbaImage) -> usize {
    image.pixels().map(|pixel| pixel[0]).collect::<BTreeSet<_>>().len()
}

#[test]
fn every_example_has_the_same_bytes_on_any_instructions_and_threads() {
    let pools =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (path, scene) in every_example() {
        let size = Size::new(scene.size().width() / 4 + 5, scene.size().height() / 4 + 3).unwrap();
        let scene = scene.with_size(size);
        let expected = frame(&scene, TIMES[0]);
        assert!(covered(&expected) > 500, "{path:?} is blank");
        for simd in [Simd::Scalar, Simd::Portable, Simd::Native] {
            for pool in &pools {
                let draw =
                    || Renderer::default().with_simd(simd).render(&scene.draw_list(TIMES[0])?);
                assert!(pool.install(draw).unwrap() == expected, "{path:?} on {simd:?}");
            }
        }
    }
}

#[cfg(all(feature = "cli", feature = "gl"))]
#[test]
#[ignore = "needs an OpenGL ES driver"]
fn every_example_passes_on_the_driver() {
    for time in TIMES {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_pixelproof"))
            .args(["verify", "--time", &time.to_string()])
            .args(every_example().into_iter().map(|(path, _)| path))
            .output()
            .unwrap();
        let report = [output.stdout, output.stderr].concat();
        assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&report));
    }
}

#[test]
fn the_picture_dissolves_from_whole_to_nothing() {
    let scene = example("dissolve");
    let left = [0.0, 0.5, 1.0, 1.5, 2.0].map(|time| covered(&frame(&scene, time)));
    assert!(left[0] == 460 * 460 && left.is_sorted_by(|a, b| a > b) && left[4] < 500, "{left:?}");
}

#[test]
fn the_shield_flashes_only_when_hit() {
    let scene = example("shield");
    let flash = |time| frame(&scene, time).pixels().filter(|pixel| pixel.0 == WHITE).count();
    assert!(flash(0.2) < 100 && flash(0.45) > 5000 && flash(1.4) < 100 && flash(1.7) > 5000);
}

#[test]
fn the_tree_sways_above_a_still_trunk() {
    let scene = example("tree");
    let band = |top, height| {
        let [early, late] = [0.0, 1.0]
            .map(|time| imageops::crop_imm(&frame(&scene, time), 0, top, 512, height).to_image());
        differences(&early, &late)
    };
    assert!(band(0, 300) > 20_000 && band(420, 92) == 0);
}

#[test]
fn each_star_has_its_own_speed() {
    let draws = draws(&example("stars"), 0.0);
    let speeds = draws.iter().flat_map(|draw| draw.uniforms.get("speed"));
    assert_eq!(speeds.map(|speed| speed.to_bits()).collect::<BTreeSet<_>>().len(), 25);
}

#[test]
fn culling_hides_a_sprite_only_from_behind() {
    let [front, culled_front] = halves("back-face", 0.0);
    let [back, culled_back] = halves("back-face", 2.0);
    assert_eq!([differences(&front, &culled_front), covered(&culled_back)], [0, 0]);
    assert_eq!(differences(&back, &imageops::flip_horizontal(&front)), 0);
    assert!(differences(&back, &front) > 5000);
}

#[test]
fn the_last_translucent_sprite_weighs_most() {
    // Over the background, 0.6 of the last, 0.24 of the one before, and 0.096 of the first.
    let middles = halves("draw-order", 0.0).map(|half| half[(128, 128)].0);
    for (middle, expected) in middles.into_iter().zip([[26, 63, 156], [155, 63, 28]]) {
        assert!(
            (0..3).all(|channel| middle[channel].abs_diff(expected[channel]) <= 1),
            "{middle:?}"
        );
    }
}

#[test]
fn a_value_on_one_sprite_leaves_the_other_alone() {
    let ([left, right], [later_left, later_right]) =
        (halves("shared-material", 0.0), halves("shared-material", 2.0));
    assert!(left == later_left && differences(&left, &right) < 20);
    assert!(covered(&later_right) < covered(&right) / 2);
}

#[test]
fn a_stencil_mask_keeps_each_pixel_whole_or_not_at_all() {
    let [free, masked] = halves("stencil-mask", 0.5);
    let mut expected = free.clone();
    for (expected, masked_pixel) in expected.pixels_mut().zip(masked.pixels()) {
        if *masked_pixel == masked[(0, 0)] {
            *expected = *masked_pixel;
        }
    }
    assert_eq!(differences(&expected, &masked), 0);
    assert!((10_000..covered(&free) / 2).contains(&covered(&masked)));
}

#[test]
fn an_alpha_test_has_no_shades_between() {
    let [blended, tested] = halves("alpha-test", 0.0).map(shades_of_red);
    assert!(blended > 100 && tested == 2, "{blended} and {tested}");
}

#[test]
fn wrap_modes_differ_only_in_the_corners() {
    let [clamped, mut repeated] = halves("wrap", 0.5);
    assert!(differences(&clamped, &repeated) > 5000);
    for (x, y, pixel) in repeated.enumerate_pixels_mut() {
        if x.abs_diff(128).pow(2) + y.abs_diff(128).pow(2) > 108 * 108 {
            *pixel = clamped[(x, y)];
        }
    }
    assert_eq!(differences(&clamped, &repeated), 0);
}

#[test]
fn in_an_atlas_the_root_slides_and_a_neighbour_shows() {
    let ([calm, packed_calm], [windy, packed_windy]) =
        (halves("wind-in-atlas", 0.0), halves("wind-in-atlas", 1.0));
    assert_eq!(differences(&calm, &packed_calm), 0);
    let root = |half: &RgbaImage| (0..256).find(|&x| half[(x, 254)] != calm[(0, 0)]).unwrap();
    assert!(root(&windy) == root(&calm) && root(&packed_windy) > root(&calm) + 20);
    assert!(windy[(2, 128)] == calm[(0, 0)] && packed_windy[(2, 128)] != calm[(0, 0)]);
}

#[test]
fn a_flipped_texture_is_upside_down() {
    let [upright, flipped] = halves("flipped-texture", 0.0);
    let (sky, sea) = (upright[(128, 30)], upright[(128, 225)]);
    assert!(sky != sea && [flipped[(128, 30)], flipped[(128, 225)]] == [sea, sky]);
}

#[test]
fn premultiplied_texels_darken_only_in_the_straight_blend() {
    let whole = frame(&example("pitfalls/premultiplied-alpha"), 0.0);
    let [straight, matched, mixed] =
        [1, 171, 341].map(|left| imageops::crop_imm(&whole, left, 0, 170, 256).to_image());
    assert_eq!(differences(&straight, &matched), 0);
    let darkened =
        |third: &RgbaImage| third.pixels().filter(|pixel| pixel[0] < whole[(0, 0)][0] - 2).count();
    assert!(darkened(&straight) == 0 && darkened(&mixed) > 3000);
}

#[test]
fn an_unmarked_picture_is_encoded_twice() {
    let [right, washed] = halves("srgb", 0.0);
    // The blank part of the card's text box.
    let (right, washed) = (right[(128, 226)], washed[(128, 226)]);
    for channel in 0..3 {
        let twice =
            255.0 * pixelproof::math::exact::linear_to_srgb(f32::from(right[channel]) / 255.0);
        assert!(
            washed[channel] > right[channel] && (f32::from(washed[channel]) - twice).abs() < 1.5
        );
    }
}

#[test]
fn after_an_hour_mediump_time_stands_still_and_has_few_shades() {
    let [precise, coarse] = halves("mediump-time", 0.5);
    assert_eq!(differences(&precise, &coarse), 0);
    let ([precise, coarse], [later_precise, later_coarse]) =
        (halves("mediump-time", 3600.0), halves("mediump-time", 3600.9));
    assert!(coarse == later_coarse && differences(&precise, &later_precise) > 40_000);
    assert!(shades_of_red(coarse) < 8 && shades_of_red(precise) > 60);
}

#[test]
fn four_samples_give_an_edge_three_shades_between() {
    assert_eq!(halves("msaa", 0.5).map(shades_of_red), [2, 5]);
}

#[test]
fn one_draw_shades_some_pixels_dozens_of_times() {
    let list = example("pitfalls/overdraw").draw_list(1.0).unwrap();
    let overdraw = Renderer::default().overdraw(&list).unwrap();
    assert!(
        list.frame.draws.len() == 1 && overdraw.counts().max() > Some(24) && overdraw.mean() > 5.0
    );
}
