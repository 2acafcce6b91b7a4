//! Holds each effect to its frame in `reference/golden/`, bit for bit.
//!
//! A golden shows only that nothing moved; `formulas` shows that it is right. After a deliberate
//! change, raise `Renderer::RULES` and run `PIXELPROOF_ACCEPT=1 cargo test --test suite goldens`.

use std::path::Path;

use pixelproof::{Scene, Size, effects, files, testing};

/// A time at which the effect shows what it is for.
fn telling_time(effect: &str) -> f32 {
    match effect {
        "twinkle" | "burst" => 0.3,
        "paint" => 4.5,
        _ => 0.7,
    }
}

#[test]
fn every_effect_matches_its_golden() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/golden");
    for effect in effects::names() {
        let path = folder.join(effect).with_extension("png");
        let scene = Scene::of(effects::by_name(effect).unwrap()).unwrap();
        testing::assert_golden(
            &path,
            &scene.with_size(Size::new(80, 64).unwrap()),
            telling_time(effect),
        );
        let golden = files::read_image(path).unwrap();
        assert!(golden.pixels().any(|pixel| *pixel != golden[(0, 0)]), "{effect} is blank");
    }
}
