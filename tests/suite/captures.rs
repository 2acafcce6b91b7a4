//! Judges the frames that real drivers drew, kept in `reference/captures/DRIVER/EFFECT.png`.

use std::path::{Path, PathBuf};

use pixelproof::oracle::{Oracle, Verdict};
use pixelproof::{Capture, Size};

use crate::workloads;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn each_stored_frame_passes_as_its_own_effect_and_as_no_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/captures");
    let paths: Vec<_> = entries(&root).flat_map(|driver| entries(&driver)).collect();
    assert!(paths.len() >= pixelproof::effects::names().count());
    for path in paths {
        let (frame, effect) =
            (Capture::read(&path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
        assert!(frame.driver.is_some() && frame.subpixel_bits.is_some(), "{path:?}");
        let judge = |effect, frame: &Capture| {
            let list =
                workloads::effect(effect, Size::of(&frame.image).unwrap(), frame.time.unwrap());
            Oracle::default().judge(&list, frame).unwrap()
        };
        let judgement = judge(effect, &frame);
        assert_eq!(judgement.verdict, Verdict::Pass, "{path:?}: {:?}", judgement.worst);
        assert_eq!(
            judge(if effect == "ring" { "wind" } else { "ring" }, &frame).verdict,
            Verdict::Mismatch,
            "{path:?}"
        );
    }
}
