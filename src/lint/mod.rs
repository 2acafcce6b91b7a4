//! Finds what in a shader will differ from one GPU to the next. docs/lint.md lists the kinds.
//!
//! ```text
//! files -> variants (techniques, switches) -> guesses (unset parameters) -> frames (times, passes)
//!       -> watch (faults, on ranges and then exactly), decay (time in fp16) -> findings
//! ```
//!
//! Shaders are run, not read: a fault is reported where a pixel meets it and shows it.
//!
//! ```
//! use pixelproof::lint::{Kind, Linter};
//!
//! let mut linter = Linter::default();
//! assert!(linter.check("ring")?.is_empty());
//! linter.overrides.values.push(("peak".into(), "0".into()));
//! assert_eq!(linter.check("ring")?[0].kind, Kind::Undefined);
//! # Ok::<(), pixelproof::Error>(())
//! ```

mod allow;
mod batch;
mod decay;
mod files;
mod finding;
mod frames;
mod guesses;
mod plan;
mod report;
mod variants;
mod watch;

use std::collections::BTreeMap;

pub use self::files::files_in;
pub use self::finding::{Finding, Kind, Operand, Place, Sample, Severity};
use crate::input::Overrides;
use crate::math::Simd;
use crate::{Result, Scene};

/// How inputs are linted.
#[derive(Clone, Debug, Default)]
pub struct Linter {
    /// What is set here is not varied.
    pub overrides: Overrides,
    /// The one time to look at, in place of several.
    pub time: Option<f32>,
    /// Which instructions do the work. It cannot change a finding.
    pub simd: Simd,
}

impl Linter {
    /// The findings in anything that [`input::open`](crate::input::open) takes, or in a `.vert`
    /// file, by file and line. Fails if it cannot be drawn with its defaults.
    pub fn check(&self, input: &str) -> Result<Vec<Finding>> {
        self.input(input).map(tidy)
    }

    /// The findings in a scene, with the values and switches that it has.
    ///
    /// ```
    /// # use pixelproof::{Scene, effects, lint::Linter};
    /// let mut ring = effects::by_name("ring")?;
    /// ring.set("peak", [0.0])?;
    /// assert!(!Linter::default().check_scene(&Scene::of(ring)?)?.is_empty());
    /// # Ok::<(), pixelproof::Error>(())
    /// ```
    pub fn check_scene(&self, scene: &Scene) -> Result<Vec<Finding>> {
        self.scene(scene.clone(), true).map(tidy)
    }
}

/// Sorts `findings`, leaves out what comments allow, and keeps the gravest of those that repeat.
pub fn tidy(findings: Vec<Finding>) -> Vec<Finding> {
    let mut kept = BTreeMap::new();
    for finding in findings {
        let rank = |finding: &Finding| (finding.severity, finding.kind != Kind::PossiblyUndefined);
        let identity = finding.identity();
        if kept.get(&identity).is_none_or(|earlier| rank(earlier) < rank(&finding)) {
            kept.insert(identity, finding);
        }
    }
    kept.into_values().filter(|finding| !allow::is_allowed(finding)).collect()
}
