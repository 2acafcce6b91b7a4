//! Keeps driver objects for as long as consecutive frames use them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use crate::Result;

/// Something that the driver holds memory for.
pub(super) trait Object {
    fn delete(&self, gl: &glow::Context);
}

/// Each object, with whether this frame has used it.
pub(super) struct Cache<K, V>(HashMap<K, (V, bool)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V: Object> Cache<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<&V> {
        let (object, is_used) = match self.0.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let object = make(entry.key())?;
                entry.insert((object, true))
            }
        };
        *is_used = true;
        Ok(object)
    }

    /// Ends a frame, deleting what it did not use.
    pub fn sweep(&mut self, gl: &glow::Context) {
        self.0.retain(|_, (object, is_used)| {
            if !*is_used {
                object.delete(gl);
            }
            std::mem::take(is_used)
        });
    }
}
