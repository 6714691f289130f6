//! Keeps an undo and redo history of snapshots of any value.

use std::collections::VecDeque;

const MAX_UNDOS: usize = 500;

/// The undo history of a value.
pub struct History<T> {
    /// The value as it was last recorded, which is how it was before the current gesture began.
    pub baseline: T,
    /// The earlier values, oldest first.
    undos: VecDeque<T>,
    /// The values that were undone, with the next one to redo last.
    redos: Vec<T>,
}

impl<T> History<T> {
    pub fn new(first: T) -> Self {
        Self { baseline: first, undos: VecDeque::new(), redos: Vec::new() }
    }

    /// Makes `current` the baseline. The old baseline becomes an undo step if `differs(old, current)` is true.
    pub fn record(&mut self, current: T, differs: impl FnOnce(&T, &T) -> bool) {
        let previous = std::mem::replace(&mut self.baseline, current);
        if differs(&previous, &self.baseline) {
            self.undos.push_back(previous);
            self.undos.drain(..self.undos.len().saturating_sub(MAX_UNDOS));
            self.redos.clear();
        }
    }

    /// Returns whether there is a step to undo, and whether there is a step to redo.
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        [!self.undos.is_empty(), !self.redos.is_empty()]
    }

    /// Goes back one step and returns the value there, or returns `None` if there is nothing to undo.
    pub fn undo(&mut self) -> Option<&T> {
        let earlier = self.undos.pop_back()?;
        let undone = std::mem::replace(&mut self.baseline, earlier);
        self.redos.push(undone);
        Some(&self.baseline)
    }

    /// Goes forward one step and returns the value there, or returns `None` if there is nothing to redo.
    pub fn redo(&mut self) -> Option<&T> {
        let later = self.redos.pop()?;
        let previous = std::mem::replace(&mut self.baseline, later);
        self.undos.push_back(previous);
        Some(&self.baseline)
    }
}
