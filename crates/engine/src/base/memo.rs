//! A cache of one value, which is made again only when its inputs change.

/// The last value that was made, with the inputs that it was made from. It starts empty.
pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Clone + PartialEq, V> Memo<K, V> {
    /// Returns whether a value is cached for exactly these inputs.
    pub fn is_for(&self, inputs: &K) -> bool {
        self.0.as_ref().is_some_and(|(cached_inputs, _)| cached_inputs == inputs)
    }

    /// Returns the value for `inputs` like [`Self::get`], but `make` may give up by returning `None`. The old value
    /// then stays in the cache.
    pub fn try_get(&mut self, inputs: &K, make: impl FnOnce(&K) -> Option<V>) -> Option<&V> {
        if !self.is_for(inputs) {
            self.0 = Some((inputs.clone(), make(inputs)?));
        }
        self.0.as_ref().map(|(_, value)| value)
    }

    /// Returns the value for `inputs`, and calls `make` unless that value is cached.
    pub fn get(&mut self, inputs: &K, make: impl FnOnce(&K) -> V) -> &mut V {
        if !self.is_for(inputs) {
            // The stale value is dropped first, so that the two are never in memory together.
            self.0 = None;
        }
        &mut self.0.get_or_insert_with(|| (inputs.clone(), make(inputs))).1
    }
}
