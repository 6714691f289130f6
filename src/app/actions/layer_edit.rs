//! Defines the edits that the user can make to the stack of layers.

use noisefield_engine::model::stack::{Kind, LayerId};

/// An edit of the stack. Every edit but `Select` and `Add` applies to the selected layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LayerEdit {
    /// Selects the layer with this id.
    Select(LayerId),
    Add(Recipe),
    /// Chooses whether the picture shows only the selected layer.
    ShowAlone(bool),
    /// Moves the layer one position up the stack.
    Raise,
    /// Moves the layer one position down the stack.
    Lower,
    /// Adds a duplicate of the layer.
    Copy,
    Delete,
}

/// A ready-made layer that the Add menu offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recipe {
    Island,
    Mountains,
    Clouds,
    Title,
    Cliffs,
    Snow,
    Rivers,
    /// A general-purpose layer of one kind.
    Plain(Kind),
}
