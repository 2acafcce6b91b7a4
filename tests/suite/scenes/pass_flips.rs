//! A mismatch names the offscreen pass that was sampled upside down.

use pixelproof::oracle::{Cause, CauseKind, Oracle};

use super::*;

/// Passes `left` (lines 3 to 6) and `right` (lines 7 to 10), and then `nodes`.
fn create_scene([left, right]: [bool; 2], nodes: &str) -> Scene {
    let format_pass = |name, is_flipped| {
        let flip = if is_flipped { "flip = true" } else { "" };
        format!(
            "[[pass]]\nname = '{name}'\n{flip}\nnode = [{{ image = 'noise.png', size = 16 }}]\n"
        )
    };
    let passes = format_pass("left", left) + &format_pass("right", right);
    open_with_sources(&format!("version = 1\nsize = [16, 16]\n{passes}{nodes}"), &[])
}

const SIDE_BY_SIDE: &str = "[[node]]\nimage = 'left'\nsize = 8\nposition = [-4, 2]
    [[node]]\nimage = 'right'\nsize = 8\nposition = [4, -3]";

fn find_causes(expected: [bool; 2], drawn: [bool; 2], nodes: &str) -> Vec<Cause> {
    let image = frame(&create_scene(drawn, nodes), 0.0);
    Oracle::default().diagnose(&create_scene(expected, nodes), 0.0, &image.into()).unwrap().causes
}

#[test]
fn cause_names_the_flipped_pass_and_its_line() {
    for (expected, drawn, text) in [
        (
            [true, false],
            [false, false],
            ":5: pass `left` is upside down: the frame matches `flip = false`",
        ),
        (
            [false, false],
            [false, true],
            ":8: pass `right` is upside down: the frame matches `flip = true`",
        ),
        ([false, true], [true, false], "every pass is upside down (`left`, `right`)"),
    ] {
        let causes = find_causes(expected, drawn, SIDE_BY_SIDE);
        assert!(matches!(causes[..], [Cause { kind: CauseKind::UpsideDown, .. }]), "{causes:?}");
        assert!(causes[0].to_string().contains(text), "{}", causes[0]);
    }
}

#[test]
fn pass_that_fills_the_frame_is_named_before_the_frame() {
    let causes = find_causes([false; 2], [false, true], "[[node]]\nimage = 'right'");
    assert_eq!(causes.len(), 2, "{causes:?}");
    assert!(causes[0].message.starts_with("pass `right`"), "{causes:?}");
    assert!(causes[1].message.starts_with("the frame is upside down"), "{causes:?}");
}

#[cfg(feature = "gl")]
#[test]
#[ignore = "needs Mesa's llvmpipe"]
fn flipped_pass_is_named_in_a_llvmpipe_frame() {
    let scenes = [[true, false], [false; 2]].map(|flips| create_scene(flips, SIDE_BY_SIDE));
    for (drawn, expected) in [(0, 1), (1, 0)] {
        let causes = judge_llvmpipe_frame(&scenes[drawn], &scenes[expected]).causes;
        assert!(causes[0].message.starts_with("pass `left` is upside down"), "{causes:?}");
    }
}
