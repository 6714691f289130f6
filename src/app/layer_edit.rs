//! What can be done to the stack. A layer goes by its place, where the scene's own noise is 0.

use crate::stack::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LayerEdit {
    Select(usize),
    Add(Recipe),
    /// These are for the selected layer.
    ShowAlone(bool),
    Raise,
    Lower,
    Copy,
    Delete,
}

/// What Add offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recipe {
    Island,
    Mountains,
    Clouds,
    Title,
    Cliffs,
    Snow,
    Rivers,
    Plain(Kind),
}
