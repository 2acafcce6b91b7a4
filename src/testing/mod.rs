//! Checks scenes against stored frames, with no GPU: what `pixelproof test` does, for use in
//! `#[test]` too. docs/testing.md defines the files that it keeps.
//!
//! ```no_run
//! use pixelproof::{Scene, effects, testing};
//!
//! // Every scene and shader in a folder:
//! testing::assert_suite("assets/shaders");
//!
//! // One frame of a scene that is built in code:
//! let scene = Scene::of(effects::by_name("ring")?)?;
//! testing::assert_golden("tests/golden/ring.png", &scene, 0.5);
//! # Ok::<(), pixelproof::Error>(())
//! ```
//!
//! Both write goldens only when `PIXELPROOF_ACCEPT=1` is in the environment.

mod check;
mod checker;
mod config;
mod find;
mod junit;
mod results;
mod rule_changes;
mod sharing;
mod store;
mod suite;

use std::path::Path;

pub use check::{Check, Outcome};
pub use checker::Checker;
pub use results::Results;
pub use suite::{Shard, Suite};

use crate::{Scene, Status};

const ACCEPT_VARIABLE: &str = "PIXELPROOF_ACCEPT";

/// Checks the tests that `path` stands for, as `pixelproof test` does.
///
/// # Panics
///
/// If there is no test, or any does not pass.
#[track_caller]
pub fn assert_suite(path: impl AsRef<Path>) {
    match Suite::find(&[path]) {
        Ok(suite) => assert_passed(&suite.run(&checker_from_environment())),
        Err(error) => panic!("{error}"),
    }
}

/// Checks the frame of `scene` at `time` seconds against the PNG at `golden`, bit for bit.
///
/// # Panics
///
/// If the golden is missing or differs, or the scene cannot be drawn.
#[track_caller]
pub fn assert_golden(golden: impl AsRef<Path>, scene: &Scene, time: f32) {
    let (golden, checker) = (golden.as_ref(), checker_from_environment());
    let check = checker.golden(&golden.display().to_string(), golden, scene, time);
    assert_passed(&Results { checks: vec![check], ..Results::default() });
}

fn checker_from_environment() -> Checker {
    let accept = std::env::var_os(ACCEPT_VARIABLE).is_some_and(|value| value == "1");
    Checker { accept, ..Checker::default() }
}

#[track_caller]
fn assert_passed(results: &Results) {
    let advice = format!("\nTo store the new frames, run again with {ACCEPT_VARIABLE}=1.");
    let advice = if results.has_frames_to_accept() { &advice } else { "" };
    assert!(results.status() == Status::Pass, "{results}{advice}");
}
