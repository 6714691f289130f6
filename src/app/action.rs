//! Everything that a view, a key, a drop or a paste can ask for. Only the studio acts on it.

use std::{path::PathBuf, sync::Arc};

use egui::{ColorImage, Rect};

use super::{command::Command, layer_edit::LayerEdit, origin::Origin};
use crate::{color::Palette, error::Error, export::Export, flow::Force, param::Value, scene::Scene};

pub enum Action {
    Run(Command),
    /// A key of the scene, and its new value.
    Set(String, Value),
    /// Sets the range with this key from the values in view.
    Fit(String),
    /// Moves the playhead.
    Seek(f64),
    EditLayers(LayerEdit),
    AddForce(Force),
    /// By its number.
    DeleteForce(usize),
    /// For the layer at a place, or else for a new one.
    AskForArtwork(Option<usize>),
    ImportArtwork(PathBuf, Option<usize>),
    PastePicture(Arc<ColorImage>),
    /// For the text at a place.
    AskForFont(usize),
    ImportFont(PathBuf, usize),
    Open(Box<Scene>, Box<Origin>),
    OpenFile(PathBuf),
    Paste(String),
    Save(PathBuf),
    /// Asks for colors for the palette with this key.
    ImportPalette(String),
    TakePalette(String, Palette),
    Export(Box<Export>),
    CancelFileJob,
    TakeLessonScene,
    SaveFigure(Rect),
    CloseDialog,
    /// Closes the innermost thing.
    Escape,
    Complain(Error),
}

impl Action {
    pub fn set(key: &str, value: impl Into<Value>) -> Self {
        Self::Set(key.into(), value.into())
    }
}
