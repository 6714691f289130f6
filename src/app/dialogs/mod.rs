//! The windows that open over the studio.

mod export;
mod files;
mod gallery;
mod purposes;

use std::path::{Path, PathBuf};

use egui::{Align, Button, Context, Frame, Grid, Id, Layout, Modal, RichText, Ui, vec2};

use super::{
    actions::SHORTCUTS,
    saved_state::Store,
    studio::Studio,
    theme,
    widgets::{closable_title, primary_button},
};
use crate::scene::Scene;
pub use export::ExportDialog;

const WRITE_BUTTON_WIDTH: f32 = 110.0;

pub enum Dialog {
    Gallery(gallery::Gallery),
    Export(Box<ExportDialog>),
    File(files::FileDialog),
    Help,
}

impl Dialog {
    pub fn gallery(store: &Store) -> Self {
        Self::Gallery(gallery::Gallery::of_scenes(store))
    }

    pub fn seeds(scene: &Scene) -> Self {
        Self::Gallery(gallery::Gallery::of_seeds(scene))
    }

    pub fn export(scene: &Scene, store: &Store, last: Option<Box<ExportDialog>>) -> Self {
        let resumed = last.and_then(|last| last.resumed(scene, store));
        Self::Export(Box::new(resumed.unwrap_or_else(|| ExportDialog::new(scene, store))))
    }

    pub fn open() -> Self {
        Self::File(files::FileDialog::open())
    }

    pub fn save(store: &Store) -> Self {
        Self::File(files::FileDialog::save(store))
    }

    pub fn import(key: &'static str) -> Self {
        Self::File(files::FileDialog::import(key))
    }

    /// Its title, and the width that it would like.
    fn heading(&self) -> (&'static str, f32) {
        match self {
            Self::Gallery(gallery) => (gallery.title(), 1240.0),
            Self::Export(_) => ("Export", 860.0),
            Self::File(file) => (file.title(), 560.0),
            Self::Help => ("Shortcuts", 560.0),
        }
    }
}

impl Studio {
    /// A dialog closes itself with `Ui::close`.
    pub fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let (title, width) = dialog.heading();
        let modal = Modal::new(Id::unique(title)).frame(Frame::window(&ctx.global_style()).inner_margin(18));
        let shown = modal.backdrop_color(egui::Color32::from_black_alpha(150)).show(ctx, |ui| {
            ui.set_width(width.min(ctx.content_rect().width() - 72.0));
            if closable_title(ui, RichText::new(title).heading().strong(), "Close") {
                ui.close();
            }
            ui.add_space(4.0);
            match &mut dialog {
                Dialog::Gallery(gallery) => gallery.show(ui, self),
                Dialog::Export(export) => export.show(ui, self),
                Dialog::File(file) => file.show(ui, self),
                Dialog::Help => shortcuts(ui),
            }
        });
        match dialog {
            _ if !shown.should_close() => self.dialog = Some(dialog),
            Dialog::Export(export) => self.last_export = Some(export),
            _ => {}
        }
    }
}

fn shortcuts(ui: &mut Ui) {
    let mut entries: Vec<_> = SHORTCUTS.iter().map(|(action, ..)| action.describe(ui.ctx())).collect();
    entries.extend([("Next lesson step", "→ or Page Down".into()), ("Previous step", "← or Page Up".into())]);
    let (left, right) = entries.split_at(entries.len().div_ceil(2));
    Grid::new("shortcuts").spacing([20.0, 0.0]).min_col_width(100.0).show(ui, |ui| {
        for (index, first) in left.iter().enumerate() {
            for (name, keys) in [Some(first), right.get(index)].into_iter().flatten() {
                ui.label(*name);
                ui.label(RichText::new(keys).color(theme::accent_ink(ui.visuals())));
            }
            ui.end_row();
        }
    });
    ui.separator();
    ui.weak("Drop a scene, an exported PNG or a palette on the window to open it. Click a number to type it, and double-click its name to reset it.");
}

/// A line of buttons at the right, laid from right to left.
fn button_row<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 28.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = 28.0;
        add(ui)
    })
    .inner
}

/// Asks before a file is replaced.
#[derive(Default)]
struct Overwrite {
    asked_about: Option<PathBuf>,
}

impl Overwrite {
    /// Shows the button that writes, or the question in its place. Says whether to write now.
    /// `existing` finds a file that writing to `path` would replace.
    fn confirm(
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
            let replaces = ui.add(primary_button("Replace")).clicked();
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
