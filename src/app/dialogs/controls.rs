//! What several dialogs use.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Layout, Ui, vec2};

use crate::{
    app::{file_jobs::JobStatus, widgets::primary_button},
    jobs::Jobs,
    scene::Scene,
};

const WRITE_BUTTON_WIDTH: f32 = 110.0;

/// What a dialog may read of the studio.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub jobs: &'a Jobs,
    pub scene: &'a Scene,
    pub file_job: Option<JobStatus>,
    /// Whether Enter was pressed for the dialog as a whole.
    pub is_confirmed: bool,
}

/// A line of buttons at the right, laid from right to left.
pub fn button_row<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        add(ui)
    })
    .inner
}

/// Asks before a file is replaced.
#[derive(Default)]
pub struct Overwrite {
    asked_about: Option<PathBuf>,
}

impl Overwrite {
    /// Says whether it was asking.
    pub fn dismiss(&mut self) -> bool {
        self.asked_about.take().is_some()
    }

    /// Shows the button that writes, or the question in its place. Says whether to write now.
    /// `existing` finds a file that writing to `path` would replace.
    pub fn confirm(
        &mut self,
        ui: &mut Ui,
        verb: &str,
        is_entered: bool,
        path: &Path,
        existing: impl FnOnce() -> Option<PathBuf>,
    ) -> bool {
        if self.asked_about.as_deref() == Some(path) {
            // The second half of a double click has to land on the harmless one.
            let keeps = ui.add(Button::new("Keep it").min_size(vec2(WRITE_BUTTON_WIDTH, 0.0))).clicked();
            let replaces = ui.add(primary_button("Replace")).clicked() || is_entered;
            let name = existing().unwrap_or_default();
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("{} exists already.", name.file_name().unwrap_or_default().display()),
            );
            self.asked_about.take_if(|_| replaces || keeps);
            return replaces;
        }
        let is_asked = ui.add(primary_button(verb).min_size(vec2(WRITE_BUTTON_WIDTH, 0.0))).clicked() || is_entered;
        self.asked_about = (is_asked && existing().is_some()).then(|| path.to_owned());
        is_asked && self.asked_about.is_none()
    }
}
