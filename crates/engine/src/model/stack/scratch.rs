//! Memory for values that are needed only for a moment. Each thread reuses its own, so a tile allocates nothing.

use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
};

use crate::model::source::TileValues;

thread_local! {
    /// The memory that is not borrowed. A pushed layer computes the layers beneath it, so several may be in use at once.
    static SPARE: RefCell<Vec<TileValues>> = RefCell::default();
}

/// Borrowed memory, which goes back to its thread when this is dropped.
pub struct Scratch(TileValues);

impl Scratch {
    /// Borrows memory that holds no valid values.
    pub fn borrow() -> Self {
        let mut values = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        values.forget(|_| false);
        Self(values)
    }
}

impl Deref for Scratch {
    type Target = TileValues;

    fn deref(&self) -> &TileValues {
        &self.0
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut TileValues {
        &mut self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
    }
}
