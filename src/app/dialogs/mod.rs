//! The modal dialogs that open over the studio.

mod common;
mod explore;
mod export;
mod file_dialog;
mod gallery;
mod gallery_card;
mod search;
mod series_grid;
mod share;
mod shortcuts;
mod unkept_work;

use std::path::Path;

use egui::{Context, Frame, Id, Modal, RichText};
use noisefield_engine::{base::error::Error, scene::Scene};

use super::{actions::action::Action, widgets::closable_title};

pub use common::DialogContext;
pub use explore::Explore;
pub use export::{ExportDialog, purposes::Purpose, series_layout::add_labels_and_gaps};
pub use file_dialog::FileDialog;
pub use gallery::Gallery;
#[cfg(test)]
pub use search::has_control;
pub use search::{Search, mode_of};
pub use share::Share;

/// The dialog that is open, with its state.
pub enum Dialog {
    Gallery(Box<Gallery>),
    Explore(Box<Explore>),
    Export(Box<ExportDialog>),
    File(FileDialog),
    Share(Box<Share>),
    Search(Box<Search>),
    Help,
    /// The question before the window closes on work that can't be remembered, with the reason.
    UnkeptWork(Error),
}

impl Dialog {
    /// Returns an export dialog, with the choices of the `previous` one if they suit the scene. `fresh_path` is an
    /// unused file name to suggest.
    pub fn export(scene: &Scene, fresh_path: &Path, previous: Option<Box<ExportDialog>>) -> Self {
        let resumed = previous.and_then(|previous| previous.resumed(scene, fresh_path));
        Self::Export(Box::new(resumed.unwrap_or_else(|| ExportDialog::new(scene, fresh_path))))
    }

    /// Dismisses the question about replacing a file, or closes an enlarged picture. Returns whether there was either.
    pub fn dismiss_question(&mut self) -> bool {
        match self {
            Self::Export(export) => export.overwrite.dismiss(),
            Self::File(file) => file.dismiss_question(),
            Self::Explore(explore) => explore.close_enlarged(),
            Self::Gallery(_) | Self::Share(_) | Self::Search(_) | Self::Help | Self::UnkeptWork(_) => false,
        }
    }

    /// Returns the dialog's title and its preferred width. A narrow window reduces the width.
    fn title_and_width(&self) -> (&'static str, f32) {
        match self {
            Self::Gallery(_) => ("Gallery", 1240.0),
            Self::Explore(_) => ("Explore", 4000.0),
            Self::Export(export) if export.is_for_code() => ("Export", 1200.0),
            Self::Export(_) => ("Export", 860.0),
            Self::File(file) => (file.title(), 560.0),
            Self::Share(_) => ("Share", 560.0),
            Self::Search(_) => ("Search", 620.0),
            Self::Help => ("Shortcuts", 560.0),
            Self::UnkeptWork(_) => ("Close without your work?", 560.0),
        }
    }

    pub fn show(&mut self, ctx: &Context, studio: DialogContext) -> Vec<Action> {
        let (title, width) = self.title_and_width();
        let margin = common::margin(ctx);
        let modal = Modal::new(Id::unique(title)).frame(Frame::window(&ctx.global_style()).inner_margin(margin));
        let response = modal.backdrop_color(egui::Color32::from_black_alpha(150)).show(ctx, |ui| {
            ui.set_width(width.min(ctx.content_rect().width() - 4.0 * margin));
            if closable_title(ui, RichText::new(title).heading().strong(), "Close") {
                ui.close();
            }
            ui.add_space(4.0);
            match self {
                Self::Gallery(gallery) => gallery.show(ui, studio.jobs),
                Self::Explore(explore) => explore.show(ui, studio.jobs),
                Self::Export(export) => export.show(ui, studio),
                Self::File(file) => file.show(ui, studio.is_confirmed),
                Self::Share(share) => share.show(ui, studio.is_confirmed),
                Self::Search(search) => search.show(ui),
                Self::UnkeptWork(error) => unkept_work::show(ui, error, studio.is_confirmed),
                Self::Help => {
                    shortcuts::shortcuts(ui);
                    studio.is_confirmed.then_some(Action::CloseDialog)
                }
            }
        });
        let mut actions: Vec<Action> = response.inner.into_iter().collect();
        // What the search has found may be another dialog, so this one has to close first.
        if matches!(self, Self::Search(_)) && !actions.is_empty() {
            actions.insert(0, Action::CloseDialog);
        }
        if response.backdrop_response.clicked() || response.response.should_close() {
            actions.push(Action::CloseDialog);
        }
        actions
    }
}
