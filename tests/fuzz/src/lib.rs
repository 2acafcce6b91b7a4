//! What the fuzz targets share. The test suite runs `bundle` too, so it always compiles.

pub mod bundle;

pub use libfuzzer_sys;

/// Makes a fuzz target of bundles whose first file has this name.
#[macro_export]
macro_rules! target {
    ($first:literal) => {
        $crate::libfuzzer_sys::fuzz_target!(init: $crate::stay_on_this_thread(), |bytes: &[u8]| {
            // Wording an error is code too.
            _ = $crate::bundle::open($first, bytes).map_err(|error| error.to_string());
        });
    };
}

/// Keeps runs repeatable, and spares each the waking of a thread.
pub fn stay_on_this_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}
