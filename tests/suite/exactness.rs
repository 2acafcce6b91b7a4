//! The two promises: the same bytes however a frame is drawn, and an envelope that holds them.

use pixelproof::math::Simd;
use pixelproof::oracle::{Envelope, Profile, Tolerance};
use pixelproof::raster::DrawList;
use pixelproof::{Renderer, Size, effects};

use crate::{random, workloads};

fn lists() -> Vec<(String, DrawList)> {
    let size = Size::new(83, 57).unwrap();
    let mut lists = vec![
        ("sprites".to_owned(), workloads::sprites(size, 1500)),
        ("sphere".to_owned(), workloads::sphere(size, 70)),
    ];
    lists
        .extend(effects::names().map(|name| (name.to_owned(), workloads::effect(name, size, 2.1))));
    lists.extend(
        workloads::FEATURES.map(|name| (name.to_owned(), workloads::feature(name, size, true))),
    );
    lists.extend((0..80).map(|seed| (format!("seed {seed}"), random::draw_list(seed, size))));
    lists
}

#[test]
fn instructions_threads_and_tiles_change_no_byte() {
    let pools = [1, 2, 7]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut random = fastrand::Rng::with_seed(6);
    for (name, list) in lists() {
        let expected = Renderer::default().with_simd(Simd::Scalar).render(&list).unwrap();
        for simd in Simd::ALL {
            for pool in &pools {
                let side = |random: &mut fastrand::Rng| {
                    [1, 2, 3, 16, 64, 4096, random.u32(1..90)][random.usize(..7)]
                };
                let tile = Size::new(side(&mut random), side(&mut random)).unwrap();
                let frame = pool.install(|| {
                    Renderer::default().with_simd(simd).with_tile_size(tile).render(&list)
                });
                assert!(
                    frame.unwrap() == expected,
                    "{name} with {simd:?}, {} threads and {tile} tiles",
                    pool.current_num_threads()
                );
            }
        }
    }
}

#[test]
fn a_renderer_keeps_nothing_from_the_frame_before() {
    let mut reused = Renderer::default();
    for (name, list) in lists() {
        assert!(
            reused.render(&list).unwrap() == Renderer::default().render(&list).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn every_envelope_holds_the_exact_frame_and_is_the_same_on_all_lanes() {
    let profile = Profile::Gpu(Tolerance { subpixel_bits: 8, ..Tolerance::default() });
    for (name, list) in lists() {
        let [scalar, others @ ..] =
            Simd::ALL.map(|simd| Envelope::new(&list, &profile, simd).unwrap());
        let judgement = scalar.judge(&Renderer::default().render(&list).unwrap(), 1.0).unwrap();
        assert_eq!(judgement.worst, None, "{name}");
        assert!(others.iter().all(|other| *other == scalar), "{name}");
    }
}
