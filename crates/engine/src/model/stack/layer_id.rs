//! The identity of a layer within a stack.

use serde::{Deserialize, Serialize};

use crate::values::param::{ItemKey, Key};

/// A layer's position in the stack, counted from the bottom.
///
/// The scene's own noise is the lowest layer, but is no item of `[[layers]]`. So a layer has two different indices,
/// and this type keeps them apart. The ids above the top item belong to the maps that are derived from the heights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LayerId(usize);

impl LayerId {
    /// The scene's own noise.
    pub const NOISE: Self = Self(0);

    /// Returns the id of the layer at an index of `[[layers]]`.
    pub const fn of_item(item_index: usize) -> Self {
        Self(item_index + 1)
    }

    /// Returns the layer's index in `[[layers]]`, or `None` for the scene's own noise.
    pub const fn item_index(self) -> Option<usize> {
        self.0.checked_sub(1)
    }

    /// Returns the id at an index of a list that starts with the scene's own noise.
    pub const fn of_slot(slot: usize) -> Self {
        Self(slot)
    }

    /// Returns the layer's index in a list that starts with the scene's own noise.
    #[inline(always)]
    pub const fn slot(self) -> usize {
        self.0
    }

    /// Returns all ids from the bottom up, without end. Zip it with a list that starts with the scene's own noise.
    pub fn slots() -> impl Iterator<Item = Self> + Clone {
        (0..).map(Self::of_slot)
    }

    /// Returns the ids of the items of `[[layers]]` from the bottom up, without end. Zip it with that list.
    pub fn items() -> impl Iterator<Item = Self> + Clone {
        (0..).map(Self::of_item)
    }

    /// Returns the key of one of this layer's settings. Panics for the scene's own noise, which has no such settings.
    pub fn key(self, setting: ItemKey) -> Key {
        setting.at(self.item_index().expect("the layer is an item of [[layers]]"))
    }

    /// Returns this layer's own version of a key of `[noise]`, or of a key of its gullies.
    pub fn noise_key(self, key: &Key) -> Key {
        self.item_index().map_or_else(|| key.clone(), |index| key.within("layers", index))
    }
}
