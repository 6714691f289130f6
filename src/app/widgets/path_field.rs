//! A path that can be typed. Browsing is an extra: many systems have no service for it.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use egui::{Align, Button, Key, Layout, RichText, TextEdit, Ui};

/// Nobody cancels a dialog this quickly, so none can have opened.
const NO_DIALOG: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct PathField {
    pub text: String,
    is_for_saving: bool,
    wants_focus: bool,
    browsing: Option<Receiver<(Option<PathBuf>, Duration)>>,
    cannot_browse: bool,
}

impl PathField {
    pub fn for_opening() -> Self {
        Self { wants_focus: true, ..Self::default() }
    }

    pub fn for_saving(path: &Path) -> Self {
        Self { text: path.display().to_string(), is_for_saving: true, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Takes `~` for the home folder, and drops the quotes that file managers put around paths.
    pub fn path(&self) -> PathBuf {
        let typed = Path::new(self.text.trim().trim_matches('"'));
        let path = typed
            .strip_prefix("~")
            .ok()
            .zip(dirs::home_dir())
            .map_or_else(|| typed.to_owned(), |(rest, home)| home.join(rest));
        std::path::absolute(&path).unwrap_or(path)
    }

    /// Says whether Enter was pressed in it.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        if let Some((chosen, took)) = self.browsing.as_ref().and_then(|answer| answer.try_recv().ok()) {
            (self.browsing, self.cannot_browse) = (None, chosen.is_none() && took < NO_DIALOG);
            if let Some(path) = chosen {
                self.text = path.display().to_string();
            }
        }
        let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…")).clicked() {
                self.browse(ui.ctx().clone());
            }
            let field = TextEdit::singleline(&mut self.text)
                .hint_text("Type a path")
                .margin(5)
                .desired_width(ui.available_width());
            ui.add(field).accessible_name("Path")
        });
        if std::mem::take(&mut self.wants_focus) {
            row.inner.request_focus();
        }
        if self.cannot_browse {
            ui.label(RichText::new("This system offers no file browser. Type the path instead.").small().weak());
        }
        row.inner.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn browse(&mut self, ctx: egui::Context) {
        let ((sender, answer), path, is_for_saving) = (mpsc::channel(), self.path(), self.is_for_saving);
        self.browsing = Some(answer);
        std::thread::spawn(move || {
            let (started, dialog) = (Instant::now(), rfd::FileDialog::new());
            let chosen = match path.parent().zip(path.file_name()).filter(|_| is_for_saving) {
                Some((folder, name)) => dialog.set_directory(folder).set_file_name(name.to_string_lossy()).save_file(),
                None => dialog.pick_file(),
            };
            _ = sender.send((chosen, started.elapsed()));
            ctx.request_repaint();
        });
    }
}
