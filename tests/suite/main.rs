//! The integration tests, in one binary because linking is slow.

mod animations;
mod captures;
#[cfg(feature = "cli")]
mod cli;
mod cocos;
mod color_profiles;
mod degenerate;
#[cfg(feature = "cli")]
mod diagnosis;
#[cfg(feature = "gl")]
mod driver;
mod exactness;
mod explain;
#[cfg(feature = "cli")]
mod files;
mod formulas;
mod fuzzing;
mod glsl;
#[cfg(feature = "cli")]
mod glsl_files;
mod glsl_hosts;
#[cfg(feature = "cli")]
mod golden_coverage;
mod goldens;
mod layering;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod limits;
#[cfg(feature = "cli")]
mod lint;
mod plain_paint;
mod precision;
#[cfg(feature = "cli")]
mod project;
mod random;
mod raster;
#[cfg(feature = "cli")]
mod rule_changes;
mod scenes;
mod shaders;
mod split;
#[cfg(feature = "cli")]
mod stored_files;
#[cfg(feature = "cli")]
mod testing;
#[cfg(feature = "cli")]
mod undefined;
#[cfg(feature = "cli")]
mod unset_inputs;
#[cfg(feature = "cli")]
mod verdicts;
#[cfg(feature = "cli")]
mod web;
#[cfg(all(feature = "cli", feature = "viewer"))]
mod window;
mod workloads;
