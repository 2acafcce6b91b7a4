//! Remembers what was last worked out from pictures, within a budget.
//!
//! Many nodes may share one effect, each with a picture or a seed of its own, so one entry is too few.
//! Keyframes on a value make a new entry with every frame, so there must be a limit.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::Result;

/// In texels: eight pictures of 2048x2048.
const BUDGET: usize = 1 << 25;
/// The least that an entry counts for, which keeps the list short enough to search.
const LEAST_COST: usize = 1 << 16;

struct Entry<K, V> {
    key: K,
    value: V,
    texels: usize,
}

/// The entries, most recently used first.
pub(super) struct Recent<K, V>(Mutex<VecDeque<Entry<K, V>>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    /// The value for `key`, which is about a picture of this many `texels`. `make` runs outside the
    /// lock, for the reason that [`crate::once::cached`] gives.
    pub fn get_or_make(
        &self,
        key: K,
        texels: usize,
        make: impl FnOnce() -> Result<V>,
    ) -> Result<V> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            entries().iter().find(|entry| entry.key == key).map(|entry| entry.value.clone());
        let value = known.map_or_else(make, Ok)?;

        let (mut entries, mut spent) = (entries(), texels);
        entries.retain(|entry| {
            entry.key != key && {
                spent += entry.texels.max(LEAST_COST);
                spent <= BUDGET
            }
        });
        entries.push_front(Entry { key, value: value.clone(), texels });
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_unused_for_longest_goes_first() {
        let (recent, mut made) = (Recent::default(), String::new());
        for key in "abacab".chars() {
            let make = || {
                made.push(key);
                Ok(key)
            };
            assert_eq!(recent.get_or_make(key, BUDGET / 2, make).unwrap(), key);
        }
        assert_eq!(made, "abcb");
    }
}
