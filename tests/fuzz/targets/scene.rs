//! Scenes, meshes, profiles, test settings and options.

#![no_main]

pixelproof_fuzz::target!("main.toml");
