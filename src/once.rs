//! Lazy values that are safe to compute with rayon.

use std::sync::OnceLock;

/// Like [`OnceLock::get_or_init`], but `make` runs outside the lock, and so may run twice.
///
/// A rayon thread that waits inside `make` steals other jobs. If one of those wanted the same value
/// while the lock was held, the thread would wait for itself.
#[inline(always)]
pub(crate) fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| fill(cell, make))
}

#[cold]
fn fill<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    let value = make();
    cell.get_or_init(|| value)
}
