//! Stand-ins for the engine's includes that 2D and unlit 3D effects use, in a world with no fog,
//! shadows, skinning or batching. The GLSL is in `../chunks`.

use crate::cocos::Edition;

/// Each text under its names: the flat ones up to 3.5, and the paths from 3.6.
type Table = &'static [(&'static [&'static str], &'static str)];

macro_rules! chunks {
    ($($file:literal: $($name:literal),+;)*) => {
        &[$((&[$($name),+], include_str!(concat!("../chunks/", $file, ".chunk")))),*]
    };
}

const CHUNKS: Table = chunks! {
    "global": "cc-global", "builtin/uniforms/cc-global";
    "local": "cc-local", "builtin/uniforms/cc-local", "builtin/uniforms/cc-local-batched";
    "environment": "cc-environment", "builtin/uniforms/cc-environment";
    "world-bound": "cc-world-bound", "builtin/uniforms/cc-world-bound";
    "alpha-test": "alpha-test", "builtin/internal/alpha-test";
    "texture": "texture";
    "embedded-alpha": "embedded-alpha", "builtin/internal/embedded-alpha";
    "sprite-texture": "cc-sprite-texture", "builtin/internal/sprite-texture";
    "sprite-common": "cc-sprite-common", "builtin/internal/sprite-common";
    "common": "common", "common-define", "common/common-define";
    "gamma": "gamma", "common/color/gamma";
    "aces": "aces", "common/color/aces";
    "tone-mapping": "common/color/tone-mapping";
    "texture-lod": "texture-lod", "common/texture/texture-lod";
    "texture-misc": "common/texture/texture-misc";
    "packing": "packing", "common/data/packing";
    "unpack": "unpack", "common/data/unpack";
    "number": "common/math/number";
    "transform": "transform", "common/math/transform";
    "coordinates": "common/math/coordinates";
    "octahedron": "octahedron-transform", "common/math/octahedron-transform";
    "special-effects": "common/effect/special-effects";
    "fog-factors": "common/effect/fog";
    "output": "output", "legacy/output";
    "output-standard": "output-standard", "legacy/output-standard";
    "attributes": "decode-base", "legacy/decode-base";
    "input": "input", "legacy/input", "decode", "legacy/decode",
        "input-standard", "legacy/input-standard", "decode-standard", "legacy/decode-standard";
    "world": "cc-local-batch", "legacy/local-batch", "builtin/functionalities/world-transform";
    "fog": "cc-fog", "cc-fog-vs", "legacy/fog-vs", "legacy/fog-base", "builtin/functionalities/fog";
    "fog-fs": "cc-fog-fs", "legacy/fog-fs";
    "shadow": "cc-shadow-map-vs", "legacy/shadow-map-vs";
    "general-vs": "general-vs", "legacy/main-functions/general-vs";
};

/// The chunks that differ in 2.x, or that only 2.x has.
const CHUNKS_OF_2: Table = chunks! {
    "v2/gamma": "gamma";
    "v2/packing": "packing";
    "v2/unpack": "unpack";
    "v2/skinning": "skinning";
    "v2/input-standard": "input-standard";
    "v2/unlit-vs": "unlit-vs", "shader/unlit-vs";
    "v2/unlit-fs": "unlit-fs", "shader/unlit-fs";
};

/// Flat names that not every engine version has, so a project may have a chunk of its own by one.
const OVERRIDABLE: &str = "aces cc-environment cc-sprite-common cc-world-bound common-define \
    octahedron-transform skinning transform unlit-fs unlit-vs unpack";

fn get_tables(edition: Edition) -> impl Iterator<Item = (&'static [&'static str], &'static str)> {
    let tables = match edition {
        Edition::Two => [CHUNKS_OF_2, CHUNKS],
        Edition::Three => [CHUNKS, CHUNKS_OF_2],
    };
    tables.into_iter().flatten().copied()
}

/// The text of the chunk `name` in `edition`, or else in the other edition.
pub fn find(name: &str, edition: Edition) -> Option<&'static str> {
    get_tables(edition).find(|(names, _)| names.contains(&name)).map(|(_, text)| text)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    get_tables(Edition::Three).flat_map(|(names, _)| names.iter().copied())
}

/// Whether a project's chunk called `name` takes precedence over the built-in one.
pub fn is_overridable(name: &str) -> bool {
    OVERRIDABLE.split(' ').any(|overridable| overridable == name)
}

/// Whether `name` looks like a part of the engine's lighting.
pub fn is_for_lighting(name: &str) -> bool {
    let words = "shading surface lighting shadow forward-light cc-lights outline- phong- \
        cc-csm light-map area-light probe diffusemap";
    words.split(' ').any(|word| name.contains(word))
}
