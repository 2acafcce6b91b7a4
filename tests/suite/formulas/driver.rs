//! A real driver's drawing of each effect's GLSL lies inside the envelope of its port.

use pixelproof::gl::Driver;
use pixelproof::oracle::{Judgement, Oracle, Verdict};
use pixelproof::raster::Samples;
use pixelproof::{Scene, effects};

use super::harness::Case;

#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn every_effect_passes_on_llvmpipe() {
    let variants = [
        ("flipbook", "fps=5 frames=7 columns=3"),
        ("card", "distortion=off layer1=off layer2=off layer3=off"),
        ("card", "layer1_wrap=mirror layer2_motion=on layer2_mode=add layer3_path=turn"),
        ("paint", "palette=#000,#fff,#f00 seed=4 fade_speed=2"),
    ];
    // The default pictures are 512 wide, so at 256 every pixel lies between their texels.
    let frames = [("97x61", Samples::Four), ("256x256", Samples::One), ("333x517", Samples::One)];
    let (mut driver, mut failures) = (Driver::named("llvmpipe").unwrap(), Vec::new());
    for (effect, settings) in effects::names().map(|name| (name, "")).chain(variants) {
        let scene = Scene::of(Case::new(effect, 0.0, settings).material).unwrap();
        for (size, samples) in frames {
            for time in [2.1, 4.72, 60.05] {
                let mut list =
                    scene.clone().with_size(size.parse().unwrap()).draw_list(time).unwrap();
                list.frame.samples = samples;
                let frame = driver.capture_list(&list).unwrap();
                let Judgement { verdict, outside, undecided, drawn, .. } =
                    Oracle::default().judge(&list, &frame).unwrap();
                if verdict != Verdict::Pass {
                    failures.push(format!(
                        "{effect} [{settings}] at {size}, t = {time}: {outside} outside, \
                         {undecided} of {drawn} undecided"
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
