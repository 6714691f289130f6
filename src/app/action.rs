//! Everything that a view, a key, a drop or a paste can ask for. Only the studio acts on it.

use std::path::PathBuf;

use egui::Rect;

use super::{command::Command, origin::Origin};
use crate::{color::Palette, error::Error, export::Export, param::Value, scene::Scene};

pub enum Action {
    Run(Command),
    /// A key of the scene, and its new value.
    Set(String, Value),
    /// Sets the range with this key from the values in view.
    Fit(String),
    /// Moves the playhead.
    Seek(u64),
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
