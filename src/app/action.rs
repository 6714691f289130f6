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
    Pause,
    EditLayers(LayerEdit),
    EditTracks(TrackEdit),
    EditComparison(ComparisonEdit),
    /// A changed copy of the scene, which stays the same document.
    Replace(Box<Scene>),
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
    OpenLink(String),
    Paste(String),
    Save(PathBuf),
    /// Asks for colors for the palette with this key.
    ImportPalette(String),
    TakePalette(String, Palette),
    Export(Box<Export>),
    /// Opens the export dialog for a scene's series, or for the comparison.
    AskToExportSeries(Box<Scene>),
    AskToExportComparison,
    CopyCode(String),
    CopyLink {
        text: String,
        site: String,
    },
    WriteCode(PathBuf, String),
    CancelFileJob,
    TakeLessonScene,
    /// Gives the slide in view the studio's picture.
    RetakeSlide,
    NewDeck,
    SaveDeck(PathBuf),
    /// Writes the picture of the exercise in view.
    HandIn,
    SaveFigure(Rect),
    CloseDialog,
    /// Closes the innermost thing.
    Escape,
    Complain(Error),
}

/// Tracks and their stops go by their places.
pub enum TrackEdit {
    /// Sweeps a key back and forth, or takes its track away.
    Toggle(String),
    Put {
        track: usize,
        step: f64,
        value: Value,
    },
    Move {
        track: usize,
        stop: usize,
        step: f64,
    },
    Delete {
        track: usize,
        stop: usize,
    },
}

pub enum ComparisonEdit {
    Wipe(Option<f64>),
    Swap,
    /// Gives a key the pinned scene's value.
    TakeBack(String),
    /// Ends the comparison, with the pinned scene in place of the other.
    Restore,
}

impl Action {
    pub fn set(key: &str, value: impl Into<Value>) -> Self {
        Self::Set(key.into(), value.into())
    }
}
