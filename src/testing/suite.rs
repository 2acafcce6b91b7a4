//! A set of tests, and running it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use rayon::prelude::*;

use super::find::{Test, display};
use super::store::{self, Stored};
use super::{Check, Checker, Outcome, Results, sharing};
use crate::input::{self, Overrides};
use crate::sensitivity::{find_blank_frames, find_uncovered_targets};
use crate::watch::Watch;
use crate::{Error, Result, Scene, Size, Status, files};

/// One of several equal parts of a suite, written `2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(part, count)| (part.parse(), count.parse())) {
            Some((Ok(part), Ok(count))) if (1..=count).contains(&part) => {
                Ok(Self { index: part - 1, count })
            }
            _ => {
                Err(Error::Invalid(format!("`{text}` is not a shard such as 2/4, counted from 1")))
            }
        }
    }
}

/// The tests under some paths.
#[derive(Clone, Debug)]
pub struct Suite {
    /// By name, so that every machine has them in one order.
    tests: BTreeMap<String, Test>,
    /// The files in the golden folders that were searched. Those that no test wants are stale.
    pub(super) stored: BTreeSet<PathBuf>,
    /// Captured frames that belong to no test.
    pub(super) orphans: BTreeMap<PathBuf, Check>,
    /// Files under `captures/` that are not frames.
    pub(super) ignored: BTreeSet<PathBuf>,
    shard: Shard,
}

impl Suite {
    /// Each path is a folder to search, a scene or shader, or a test's name such as
    /// `shaders/fire.frag@0.5`. Fails if one holds no test, or a `pixelproof.toml` is wrong.
    pub fn find(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut suite = Self::empty();
        for path in paths {
            let mut part = Self::empty();
            part.add(path.as_ref())?;
            if part.tests.is_empty() {
                return Err(Error::Invalid(format!(
                    "no tests in {}: it has no scene (.toml) or shader (.frag, .glsl, .effect, .mtl) that is not ignored",
                    path.as_ref().display()
                )));
            }
            part.tests.into_values().for_each(|test| suite.insert(test));
            suite.stored.extend(part.stored);
            suite.ignored.extend(part.ignored);
            suite.orphans.extend(part.orphans);
        }
        if suite.tests.is_empty() {
            return Err(Error::Invalid("no tests: no path was given".to_owned()));
        }
        Ok(suite)
    }

    fn empty() -> Self {
        let (tests, stored, orphans, ignored) = Default::default();
        Self { tests, stored, orphans, ignored, shard: Shard { index: 0, count: 1 } }
    }

    /// A test that is named twice is run once, at the times of both.
    pub(super) fn insert(&mut self, mut test: Test) {
        let name = display(&test.folder.join(&test.name));
        if let Some(earlier) = self.tests.remove(&name) {
            test.recipe.times.extend(earlier.recipe.times);
            test.captures.extend(earlier.captures);
            test.captures.sort_by(|a, b| a.path.cmp(&b.path));
            test.captures.dedup_by(|a, b| a.path == b.path);
        }
        test.recipe.times.sort_by(f32::total_cmp);
        test.recipe.times.dedup();
        self.tests.insert(name, test);
    }

    /// Checks every test at these times, in place of its own. Goldens of other times are not stale.
    pub fn with_times(mut self, times: &[f32]) -> Self {
        self.stored.clear();
        for mut test in std::mem::take(&mut self.tests).into_values() {
            test.recipe.times = times.to_vec();
            self.insert(test);
        }
        self
    }

    /// Draws every test at this size, in place of its own.
    pub fn with_size(mut self, size: Size) -> Self {
        self.tests.values_mut().for_each(|test| test.recipe.overrides.size = Some(size));
        self
    }

    /// Runs only one part. The first also reports what belongs to no test.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Runs the tests in parallel. One that fails does not stop the others.
    pub fn run(&self, checker: &Checker) -> Results {
        let Shard { index, count } = self.shard;
        let tests: Vec<_> = self.tests.iter().skip(index).step_by(count).collect();
        let (checks, inputs): (Vec<_>, Vec<_>) =
            tests.into_par_iter().map(|(name, test)| test.run(name, checker)).unzip();
        let mut checks: Vec<_> = checks.into_iter().flatten().collect();
        let inputs = inputs.into_iter().fold(Watch::default(), Watch::join);
        let (mut stale, mut ignored) = (BTreeSet::new(), Vec::new());
        if index == 0 {
            ignored.extend(self.ignored.iter().cloned());
            checks.extend(self.orphans.values().cloned());
            // By real path, since a link may give a golden that is wanted another name.
            let real = |path: &Path| path.canonicalize().ok();
            let goldens = self.tests.values().flat_map(Test::goldens);
            let wanted: BTreeSet<_> = goldens.filter_map(|(_, path)| real(&path)).collect();
            let is_stale = |path: &&PathBuf| real(path).is_some_and(|it| !wanted.contains(&it));
            stale.extend(self.stored.iter().filter(is_stale).cloned());
        }
        // A picture that a scene uses as a texture is still wanted.
        let is_input = inputs.matcher();
        stale.retain(|path| !is_input(path));
        if count > 1 && !stale.is_empty() {
            let list_inputs = |test: &Test| Watch::during(|| test.open()).1;
            let all_inputs =
                self.tests.values().map(list_inputs).fold(Watch::default(), Watch::join);
            let is_input_of_any_shard = all_inputs.matcher();
            stale.retain(|path| !is_input_of_any_shard(path));
        }
        let mut stale = Vec::from_iter(stale);
        sharing::retain_unshared(&mut stale, sharing::LinkSearch::Quick);
        Results { checks, stale, ignored, inputs }
    }
}

impl Test {
    fn goldens(&self) -> impl Iterator<Item = (f32, PathBuf)> {
        self.recipe
            .times
            .iter()
            .map(|&time| (time, store::golden_path(&self.folder, &self.name, time)))
    }

    /// Its scene, at the scene's own size.
    fn open(&self) -> Result<Scene> {
        let input = &self.recipe.input;
        let text = self.folder.to_str().and(input.to_str());
        let text = text.ok_or_else(|| Error::read(input, "its path is not UTF-8; rename it"))?;
        input::open(text, &Overrides { size: None, ..self.recipe.overrides.clone() })
    }

    /// Its checks, and the files that its scene was read from.
    fn run(&self, name: &str, checker: &Checker) -> (Vec<Check>, Watch) {
        let (scene, inputs) = Watch::during(|| self.open());
        let written = self.goldens().map(|(_, path)| path).filter(|_| checker.accept);
        (self.check(name, inputs.protect(written).and(scene), &inputs, checker), inputs)
    }

    fn check(
        &self,
        name: &str,
        scene: Result<Scene>,
        input_files: &Watch,
        checker: &Checker,
    ) -> Vec<Check> {
        let scene = match scene {
            Ok(scene) => scene,
            Err(error) => {
                let mut check = Check::new(name, &self.recipe.input).failed(&error);
                if !self.goldens().any(|(_, path)| path.exists()) {
                    check.details.push(format!(
                        "if it is not meant to be a test, list it under `exclude` in {}",
                        files::SETTINGS_NAME
                    ));
                }
                return vec![check];
            }
        };
        // A capture is sized from the scene's own size, as in `diff`: its passes would not survive
        // being resized twice.
        let sized = scene.clone().with_size(self.recipe.overrides.size.unwrap_or(scene.size()));
        let check_golden = |(time, path): (f32, PathBuf)| {
            checker.check_golden(&format!("{name}@{time}"), &path, &sized, time, input_files)
        };
        let mut checks: Vec<_> = self.goldens().map(check_golden).collect();
        if let Err(error) = self.check_coverage(name, &sized, checker, &mut checks) {
            checks.push(Check::new(name, &self.recipe.input).failed(&error));
        }
        checks.extend(self.captures.iter().map(|Stored { path, time, .. }| {
            checker.check_capture(&display(path), path, &scene, *time, sized.size(), input_files)
        }));
        checks
    }

    /// Reports what none of the test's goldens shows. Accepting examines every node and texture. A
    /// plain run objects only if no golden shows anything.
    fn check_coverage(
        &self,
        name: &str,
        scene: &Scene,
        checker: &Checker,
        goldens: &mut Vec<Check>,
    ) -> Result<()> {
        if goldens.iter().any(|golden| golden.status() != Status::Pass) {
            return Ok(());
        }
        let is_stored_unchecked = |time: &&f32| {
            !self.recipe.times.contains(time)
                && store::golden_path(&self.folder, &self.name, **time).exists()
        };
        let stored_times = self.configured_times.iter().filter(is_stored_unchecked);
        let times: Vec<_> = self.recipe.times.iter().chain(stored_times).copied().collect();
        if checker.accept {
            let mut check = Check::new(name, &self.recipe.input);
            for message in
                checker.with_renderer(|renderer| find_uncovered_targets(scene, &times, renderer))?
            {
                check.found(Outcome::Inconclusive, message);
            }
            goldens.extend(Some(check).filter(|check| !check.details.is_empty()));
        } else if goldens.iter().all(|golden| golden.is_flat)
            && let Some(message) =
                checker.with_renderer(|renderer| find_blank_frames(scene, &times, renderer))?
        {
            goldens.iter_mut().for_each(|golden| golden.found(Outcome::Inconclusive, &message));
        }
        Ok(())
    }
}
