//! Undo and redo, for anything that can be copied.

use std::collections::VecDeque;

const MOST_UNDOS: usize = 500;

pub struct History<T> {
    /// As the gesture in hand found it.
    pub before: T,
    undos: VecDeque<T>,
    redos: Vec<T>,
}

impl<T> History<T> {
    pub fn new(first: T) -> Self {
        Self { before: first, undos: VecDeque::new(), redos: Vec::new() }
    }

    /// Makes an undo step of the way to `now`, if that `differs` from what was before.
    pub fn record(&mut self, now: T, differs: impl FnOnce(&T, &T) -> bool) {
        let before = std::mem::replace(&mut self.before, now);
        if differs(&before, &self.before) {
            self.undos.push_back(before);
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
            self.redos.clear();
        }
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn steps(&self) -> [bool; 2] {
        [!self.undos.is_empty(), !self.redos.is_empty()]
    }

    pub fn undo(&mut self) -> Option<&T> {
        self.redos.push(std::mem::replace(&mut self.before, self.undos.pop_back()?));
        Some(&self.before)
    }

    pub fn redo(&mut self) -> Option<&T> {
        self.undos.push_back(std::mem::replace(&mut self.before, self.redos.pop()?));
        Some(&self.before)
    }
}
