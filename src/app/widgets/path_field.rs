//! A text field for a file's path. Its Browse button is optional, because many systems offer no file browser.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use egui::{
    Align, Button, Key, Layout, RichText, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};
use noisefield_engine::base::platform::{self, files};
use web_time::Instant;

use crate::app::{storage::numbered_path::is_unfit_for_name, window::system};

/// The shortest time in which a user can cancel a file browser. A quicker refusal means that no browser opened.
const MIN_DIALOG_TIME: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct PathField {
    text: String,
    /// The folder in which a bare file name is saved. It is `None` in a field for opening.
    folder: Option<PathBuf>,
    wants_focus: bool,
    /// The channel from a file browser that is open. It delivers the chosen path and the time that the browser took.
    browsing: Option<Receiver<(Option<PathBuf>, Duration)>>,
    cannot_browse: bool,
}

/// Returns a typed path as an absolute one. It expands `~` to the home folder, and starts any other from `folder`.
fn resolved(folder: &Path, typed: &str) -> PathBuf {
    let path = match (Path::new(typed).strip_prefix("~"), files::home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(typed),
    };
    files::absolute(&path).unwrap_or(path)
}

impl PathField {
    pub fn for_opening() -> Self {
        Self::default().focused()
    }

    pub fn for_saving(path: &Path) -> Self {
        Self { text: files::shown(path), folder: path.parent().map(Path::to_owned), ..Self::default() }
    }

    /// Makes the field take the keyboard focus when it is shown, with its text selected.
    pub fn focused(self) -> Self {
        Self { wants_focus: true, ..self }
    }

    /// Returns the field's id. The id is fixed, because only one path field is shown at a time.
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

    /// Returns the typed text, with a hyphen for whatever is meant as a part of a name and can't be one.
    ///
    /// A page saves to no folder but its own, so there the whole text is the name. On a desktop, a slash between two
    /// digits is a part of the name, as in "week 3/4", unless the folder before it exists.
    fn typed_name(&self) -> String {
        let text = self.text.trim().trim_matches('"');
        let Some(folder) = &self.folder else { return text.into() };
        if platform::IS_PAGE {
            return text.replace(is_unfit_for_name, "-");
        }
        let is_digit = |letter: char| letter.is_ascii_digit();
        let mut name = text.to_owned();
        while let Some((before, after)) = name.rsplit_once('/')
            && before.ends_with(is_digit)
            && after.starts_with(is_digit)
            && !files::exists(&resolved(folder, before))
        {
            name = format!("{before}-{after}");
        }
        name
    }

    /// Returns the typed path as an absolute one.
    pub fn path(&self) -> PathBuf {
        resolved(&self.folder.clone().unwrap_or_default(), &self.typed_name())
    }

    /// Returns the typed path, with `extension` added if it has none. The end of "poster v1.2" is no extension.
    pub fn path_with_extension(&self, extension: &str) -> PathBuf {
        let path = self.path();
        let typed = path.extension().unwrap_or_default().to_string_lossy();
        let is_extension = typed.len() <= 4
            && typed.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && typed.chars().all(|letter| letter.is_ascii_alphanumeric());
        if is_extension || path.is_dir() { path } else { path.with_added_extension(extension) }
    }

    /// Shows the field. Returns whether Enter was pressed in it or, in a web browser, whether a file was chosen.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let mut is_chosen = false;
        if let Some((chosen, elapsed)) = self.browsing.as_ref().and_then(|receiver| receiver.try_recv().ok()) {
            self.browsing = None;
            self.cannot_browse = chosen.is_none() && elapsed < MIN_DIALOG_TIME;
            if let Some(path) = chosen {
                self.text = path.display().to_string();
                is_chosen = true;
            }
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
        // egui first lays a dialog out invisibly, and no widget can take the focus during that pass.
        if self.wants_focus && !ui.is_sizing_pass() {
            self.wants_focus = false;
            row.inner.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), row.inner.id).unwrap_or_default();
            let all_text = CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()));
            state.cursor.set_char_range(Some(all_text));
            state.store(ui.ctx(), row.inner.id);
        }
        if self.cannot_browse {
            ui.label(RichText::new("This system offers no file browser. Type the path instead.").small().weak());
        }
        row.inner.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Opens the system's file browser. [`Self::show`] picks up the answer in a later frame.
    fn browse(&mut self, ctx: egui::Context) {
        let (sender, receiver) = mpsc::channel();
        self.browsing = Some(receiver);
        let started = Instant::now();
        system::ask_for_file(self.folder.is_some().then(|| self.path()), move |chosen| {
            _ = sender.send((chosen, started.elapsed()));
            ctx.request_repaint();
        });
    }
}
