//! A value that is made again only when its inputs change.

pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: Clone + PartialEq, V> Memo<K, V> {
    pub fn is_for(&self, inputs: &K) -> bool {
        self.0.as_ref().is_some_and(|(known, _)| known == inputs)
    }

    /// As [`Self::get`], for work that may be given up. The old value then stays.
    #[cfg(feature = "app")]
    pub fn try_get(&mut self, inputs: &K, make: impl FnOnce(&K) -> Option<V>) -> Option<&V> {
        if !self.is_for(inputs) {
            self.0 = Some((inputs.clone(), make(inputs)?));
        }
        self.0.as_ref().map(|(_, value)| value)
    }

    pub fn get(&mut self, inputs: &K, make: impl FnOnce(&K) -> V) -> &mut V {
        if !self.is_for(inputs) {
            self.0 = None;
        }
        &mut self.0.get_or_insert_with(|| (inputs.clone(), make(inputs))).1
    }
}
