//! The two settings that the manifest cannot make.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // No `cfg` says whether the crate is being optimised. See `Simd::run`.
    println!("cargo::rustc-env=OPT_LEVEL={}", var("OPT_LEVEL").unwrap_or_default());
    // The parsers recurse. Linux and macOS give the main thread 8 MB for that, and Windows only 1.
    if var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
