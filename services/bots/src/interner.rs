//! Values that many boxes share, kept for as long as one of them does.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

/// Takes a lock even if a thread has panicked in it: the server must go on.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Interner<K, V>(Mutex<HashMap<K, Weak<V>>>);

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Interner<K, V> {
    pub(crate) fn get(&self, key: &K) -> Option<Arc<V>> {
        lock(&self.0).get(key)?.upgrade()
    }

    /// The value that is shared under `key`, or else the one that `make` gives.
    pub(crate) fn share(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut values = lock(&self.0);
        if let Some(shared) = values.get(&key).and_then(Weak::upgrade) {
            return shared;
        }
        if values.len() == values.capacity() {
            values.retain(|_, value| value.strong_count() > 0);
            let kept = values.len();
            values.reserve(kept);
        }
        let value = Arc::new(make());
        values.insert(key, Arc::downgrade(&value));
        value
    }
}
