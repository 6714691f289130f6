//! The parts that several dialogs share: their view of the studio, their size, the row of buttons, and the overwrite prompt.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Context, Label, Layout, RichText, Ui, vec2};
use noisefield_engine::{scene::Scene, work::jobs::Jobs};

use crate::app::{storage::file_jobs::JobStatus, widgets::primary_button, window::screen};

const WRITE_BUTTON_WIDTH: f32 = 110.0;

/// The parts of the studio's state that a dialog may read.
#[derive(Clone, Copy)]
pub struct DialogContext<'a> {
    pub jobs: &'a Jobs,
    pub scene: &'a Scene,
    /// The progress of the file job that is running, if there is one.
    pub file_job: Option<JobStatus>,
    /// Whether Enter was pressed for the dialog as a whole.
    pub is_confirmed: bool,
}

/// Returns the margin inside a dialog's frame, which is also the least gap between that frame and the window's edge.
pub fn margin(ctx: &Context) -> f32 {
    if screen::is_narrow(ctx) { 9.0 } else { 18.0 }
}

/// Returns whether a dialog is too narrow for two columns.
pub fn is_one_column(ui: &Ui) -> bool {
    ui.available_width() < 640.0
}

/// Shows the part of a dialog that takes the height that the rest leaves, up to `max_height`. The dialog's title and
/// its buttons therefore stay in sight. The rest is measured in the previous frame.
pub fn body<R>(ui: &mut Ui, max_height: f32, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    const USUAL_REST: f32 = 240.0;
    let dialog_id = ui.layer_id().id;
    let last_body = ui.data(|data| data.get_temp::<f32>(dialog_id));
    let last_dialog = ui.memory(|memory| memory.area_rect(dialog_id));
    let rest = last_body.zip(last_dialog).map_or(USUAL_REST, |(body, dialog)| dialog.height() - body);
    let room = ui.ctx().content_rect().height() - 2.0 * margin(ui.ctx()) - rest;
    let size = vec2(ui.available_width(), room.round().clamp(60.0, max_height));
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    if last_body != Some(size.y) {
        ui.data_mut(|data| data.insert_temp(dialog_id, size.y));
        ui.ctx().request_repaint();
    }
    add_contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)))
}

/// Shows a right-aligned row of buttons. `add` adds them from right to left.
pub fn button_row<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        add(ui)
    })
    .inner
}

/// A button that writes a file, and that asks for confirmation before it replaces one.
#[derive(Default)]
pub struct OverwritePrompt {
    /// The path that the user is being asked about, while the question is shown.
    pending_path: Option<PathBuf>,
}

impl OverwritePrompt {
    /// Dismisses the question. Returns whether it was being shown.
    pub fn dismiss(&mut self) -> bool {
        self.pending_path.take().is_some()
    }

    /// Shows the write button, labeled `verb`, or the question in its place. Returns whether to write the file.
    /// `find_existing` returns a file that writing to `path` would replace.
    pub fn confirm(
        &mut self,
        ui: &mut Ui,
        verb: &str,
        is_entered: bool,
        path: &Path,
        find_existing: impl FnOnce() -> Option<PathBuf>,
    ) -> bool {
        if self.pending_path.as_deref() == Some(path) {
            // "Keep it" takes the position of the write button, so that a double click cannot replace a file.
            let should_keep = ui.add(Button::new("Keep it").min_size(vec2(WRITE_BUTTON_WIDTH, 0.0))).clicked();
            let should_replace = ui.add(primary_button("Replace")).clicked() || is_entered;
            let name = find_existing().unwrap_or_default();
            let question = format!("{} exists already.", name.file_name().unwrap_or_default().display());
            ui.add(Label::new(RichText::new(question).color(ui.visuals().warn_fg_color)).wrap());
            if should_replace || should_keep {
                self.pending_path = None;
            }
            return should_replace;
        }
        let wants_to_write =
            ui.add(primary_button(verb).min_size(vec2(WRITE_BUTTON_WIDTH, 0.0))).clicked() || is_entered;
        let must_ask = wants_to_write && find_existing().is_some();
        self.pending_path = must_ask.then(|| path.to_owned());
        wants_to_write && !must_ask
    }
}
