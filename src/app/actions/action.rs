//! Defines the actions that a view, a shortcut, a dropped file or a paste can request. Only the studio applies them.

use std::{path::PathBuf, sync::Arc};

use egui::{ColorImage, Rect};
use noisefield_engine::{
    base::error::Error,
    deck::Step,
    export::Export,
    model::stack::LayerId,
    scene::Scene,
    values::{
        color::Palette,
        param::{Ease, Key, Value},
    },
};

use super::{command::Command, layer_edit::LayerEdit};
use crate::app::{
    dialogs::Purpose,
    document::origin::Origin,
    inspect::Tool,
    storage::listing::{Location, OwnCard},
};

/// A request to change the state of the window.
pub enum Action {
    Run(Command),
    /// Sets a key of the scene to a new value.
    Set(Key, Value),
    /// Fits the range with this key to the values in view.
    FitRange(Key),
    /// Moves the playhead to a step.
    Seek(f64),
    Pause,
    /// Turns the graphics card's preview of a moving terrain on or off.
    UsePreview(bool),
    EditLayers(LayerEdit),
    EditTracks(TrackEdit),
    EditComparison(ComparisonEdit),
    /// Replaces the scene with a changed copy. The document keeps its name and its file.
    ReplaceScene(Box<Scene>),
    ToggleTool(Tool),
    /// Shows the control of a key, in whichever view, tab or dialog has it.
    GoToControl(Key),
    GoToLesson(Step),
    /// Looks for the user's recent and saved decks, for the list of lessons.
    ListDecks,
    /// Opens the export dialog at the page for one purpose.
    AskToExportFor(Purpose),
    /// Ends the presentation, if there is one.
    StopPresenting,
    /// Opens a dialog to choose artwork for the layer with this id, or for a new layer if the id is `None`.
    AskForArtwork(Option<LayerId>),
    /// Imports an artwork file into the layer with this id, or into a new layer if the id is `None`.
    ImportArtwork(PathBuf, Option<LayerId>),
    /// Adds a picture from the clipboard as a new layer.
    PastePicture(Arc<ColorImage>),
    /// Opens a dialog to choose a font for the text layer with this id.
    AskForFont(LayerId),
    /// Imports a font file for the text layer with this id.
    ImportFont(PathBuf, LayerId),
    /// Opens a scene that is already loaded, such as a preset.
    Open(Box<Scene>, Box<Origin>),
    EditCard(CardEdit),
    /// Opens the work that an entry of the browser's history was marked with.
    ReturnTo(String),
    OpenFile(PathBuf),
    OpenLink(String),
    /// Opens the link, deck, palette or scene that a pasted text holds.
    Paste(String),
    /// Saves the scene to a file.
    Save(PathBuf),
    /// Opens a dialog to import colors for the palette with this key.
    AskForPalette(Key),
    /// Gives imported colors to the palette with this key.
    ApplyPalette(Key, Palette),
    Export(Box<Export>),
    /// Opens the export dialog for a scene's series.
    AskToExportSeries(Box<Scene>),
    /// Opens the export dialog for the two scenes that are being compared.
    AskToExportComparison,
    /// Copies generated code to the clipboard.
    CopyCode(String),
    /// Copies a link, or the HTML that embeds it, and remembers the address of the site that it points to.
    CopyLink {
        text: String,
        site: String,
    },
    /// Writes generated code to a file.
    WriteCode(PathBuf, String),
    /// Cancels the oldest unfinished file job.
    CancelFileJob,
    /// Opens the scene of the current lesson step or slide in the studio.
    OpenLessonScene,
    /// Replaces the picture of the current slide with the studio's picture.
    RetakeSlide,
    NewDeck,
    /// Opens the built-in deck that plays by itself.
    OpenShowcase,
    SaveDeck(PathBuf),
    /// Writes the user's answer to the current exercise as a picture file.
    HandIn,
    /// Saves a lesson's figure, which fills this part of the screen, as a picture file.
    SaveFigure(Rect),
    CloseDialog,
    /// Closes the innermost thing that is open: a part of a dialog, the dialog, an explanation or the presentation.
    Escape,
    /// Offers to save the work that can't be remembered.
    RescueWork,
    /// Closes the window although work can't be remembered.
    CloseAnyway,
    ShowNotice(String),
    ShowError(Error),
}

/// A request about one of the user's own cards in the gallery.
pub enum CardEdit {
    /// Opens the card's work, and then asks where to save it if `then_saves` is set.
    Open {
        card: Box<OwnCard>,
        then_saves: bool,
    },
    Rename(Location, String),
    Delete(Location),
    UndoDeletion,
}

/// An edit of the scene's animation tracks. The fields `track` and `stop` are indices.
pub enum TrackEdit {
    /// Adds a track that sweeps a key back and forth, or removes the key's track if it has one.
    Toggle(Key),
    /// Puts a stop with the key's current value at the playhead, on a new track if the key has none.
    SetKey(Key),
    /// Sets a track's value at a step, and adds a stop there if there is none.
    Put { track: usize, step: f64, value: Value },
    /// Moves a stop to another step, unless it would reach or pass a neighboring stop.
    Move { track: usize, stop: usize, step: f64 },
    /// Sets the ease that leads on from a stop. With `None`, the track's own applies.
    SetEase { track: usize, stop: usize, ease: Option<Ease> },
    /// Deletes a stop, and deletes its track too if no stop is left.
    Delete { track: usize, stop: usize },
}

/// An edit of the comparison between the pinned scene and the edited scene.
pub enum ComparisonEdit {
    /// Moves the wipe to a fraction of the picture's width. `None` shows the two scenes side by side.
    Wipe(Option<f64>),
    /// Exchanges the pinned scene and the edited scene.
    Swap,
    /// Reverts a key to its value in the pinned scene.
    RevertKey(String),
    /// Ends the comparison, and replaces the edited scene with the pinned scene.
    Restore,
}

impl Action {
    pub fn set(key: &Key, value: impl Into<Value>) -> Self {
        Self::Set(key.clone(), value.into())
    }
}
