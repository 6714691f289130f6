//! Defines the edits that the user can make to the stack of layers and to the forces.

use noisefield_engine::model::{
    flow::Force,
    stack::{Kind, LayerId},
};

/// The layer or the force that the user has selected.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Selected {
    #[default]
    Nothing,
    Layer(LayerId),
    /// The force with this index.
    Force(usize),
}

/// An edit of the layers or the forces. Every edit that does not select or add applies to what is selected.
#[derive(Debug, Clone, PartialEq)]
pub enum LayerEdit {
    Select(Selected),
    Add(Recipe),
    AddForce(Force),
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
    Streams,
    Pen,
    Ridge,
    River,
    /// A general-purpose layer of one kind.
    Plain(Kind),
}
