//! Keeps an undo and redo history of snapshots of a scene or a deck, within a budget of memory.

use std::collections::{HashSet, VecDeque};

use noisefield_engine::{model::stack::Layer, scene::Scene};

const MAX_UNDOS: usize = 500;
/// The memory that the undo steps may hold, beyond what the current value holds. The last step is kept at any size.
pub const MAX_UNDO_BYTES: usize = 128 << 20;

/// A value whose memory is mostly that of its scenes.
pub trait HasScenes {
    fn scenes(&self) -> impl Iterator<Item = &Scene>;
}

/// The undo history of a value.
#[derive(Clone)]
pub struct History<T> {
    /// The value as it was last recorded, which is how it was before the current gesture began.
    pub baseline: T,
    /// The earlier values, oldest first.
    undos: VecDeque<T>,
    /// The values that were undone, with the next one to redo last.
    redos: Vec<T>,
}

impl<T: HasScenes> History<T> {
    pub fn new(first: T) -> Self {
        Self { baseline: first, undos: VecDeque::new(), redos: Vec::new() }
    }

    /// Makes `current` the baseline. The old baseline becomes an undo step if `differs(old, current)` is true.
    pub fn record(&mut self, current: T, differs: impl FnOnce(&T, &T) -> bool) {
        let previous = std::mem::replace(&mut self.baseline, current);
        if differs(&previous, &self.baseline) {
            self.undos.push_back(previous);
            self.undos.drain(..self.undos.len() - self.affordable_undos());
            self.redos.clear();
        }
    }

    /// Counts the newest undo steps that fit the limits. An image or an outline counts once, however many steps hold it.
    fn affordable_undos(&self) -> usize {
        let mut counted: HashSet<_> = self.baseline.scenes().flat_map(Scene::allocations).collect();
        let mut bytes = 0;
        let is_affordable = |undo: &&T| {
            for scene in undo.scenes() {
                bytes += size_of::<Scene>() + scene.layers.len() * size_of::<Layer>();
                bytes += scene
                    .allocations()
                    .filter(|&shared| counted.insert(shared))
                    .map(|shared| shared.bytes)
                    .sum::<usize>();
            }
            bytes <= MAX_UNDO_BYTES
        };
        self.undos.iter().rev().take(MAX_UNDOS).take_while(is_affordable).count().max(1)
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
