//! A path that can be typed. Browsing is an extra: many systems have no service for it.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use egui::{
    Align, Button, Key, Layout, RichText, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};
use web_time::Instant;

use crate::platform::{self, files, window};

/// Nobody cancels a dialog this quickly, so none can have opened.
const NO_DIALOG: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct PathField {
    text: String,
    /// For saving: the folder that a bare name goes to.
    folder: Option<PathBuf>,
    wants_focus: bool,
    browsing: Option<Receiver<(Option<PathBuf>, Duration)>>,
    cannot_browse: bool,
}

impl PathField {
    pub fn for_opening() -> Self {
        Self::default().focused()
    }

    pub fn for_saving(path: &Path) -> Self {
        Self { text: files::shown(path), folder: path.parent().map(Path::to_owned), ..Self::default() }
    }

    /// With the keyboard in it, and its text ready to be typed over.
    pub fn focused(self) -> Self {
        Self { wants_focus: true, ..self }
    }

    /// There is never more than one.
    fn id() -> egui::Id {
        egui::Id::unique("path")
    }

    pub fn has_focus(ctx: &egui::Context) -> bool {
        ctx.memory(|memory| memory.has_focus(Self::id()))
    }

    pub fn set(&mut self, path: &Path) {
        self.text = files::shown(path);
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
            .zip(files::home())
            .map_or_else(|| typed.to_owned(), |(rest, home)| home.join(rest));
        let path = self.folder.clone().unwrap_or_default().join(path);
        files::absolute(&path).unwrap_or(path)
    }

    /// Says whether Enter was pressed in it or, on a page, a file was chosen.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let mut is_chosen = false;
        if let Some((chosen, took)) = self.browsing.as_ref().and_then(|answer| answer.try_recv().ok()) {
            self.browsing = None;
            self.cannot_browse = chosen.is_none() && took < NO_DIALOG;
            is_chosen = chosen.map(|path| self.text = path.display().to_string()).is_some();
        }
        if platform::IS_PAGE && self.folder.is_none() {
            if ui.add_sized([ui.available_width(), 44.0], Button::new("Choose a file…")).clicked() {
                self.browse(ui.ctx().clone());
            }
            return is_chosen;
        }
        let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            if !platform::IS_PAGE && ui.add_enabled(self.browsing.is_none(), Button::new("Browse…")).clicked() {
                self.browse(ui.ctx().clone());
            }
            let field = TextEdit::singleline(&mut self.text)
                .id(Self::id())
                .hint_text("Type a path")
                .margin(5)
                .desired_width(ui.available_width());
            ui.add(field).accessible_name("Path")
        });
        // A dialog is first laid out unseen, when nothing can take the keyboard.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            row.inner.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), row.inner.id).unwrap_or_default();
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()))));
            state.store(ui.ctx(), row.inner.id);
        }
        if self.cannot_browse {
            ui.label(RichText::new("This system offers no file browser. Type the path instead.").small().weak());
        }
        row.inner.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn browse(&mut self, ctx: egui::Context) {
        let (sender, answer) = mpsc::channel();
        self.browsing = Some(answer);
        let started = Instant::now();
        window::ask_for_file(self.folder.is_some().then(|| self.path()), move |chosen| {
            _ = sender.send((chosen, started.elapsed()));
            ctx.request_repaint();
        });
    }
}
