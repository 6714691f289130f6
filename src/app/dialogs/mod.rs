//! The windows that open over the studio.

mod assets;
mod code;
mod controls;
mod explore;
mod export;
mod files;
mod gallery;
mod help;
mod layouts;
mod purpose_controls;
mod purposes;
mod remark;
mod series_grid;
mod share;

use std::path::{Path, PathBuf};

use egui::{Context, Frame, Id, Modal, RichText};

use super::{action::Action, screen::at_least_wide, widgets::closable_title};
use crate::scene::Scene;
pub use controls::Surroundings;
pub use explore::Explore;
pub use export::ExportDialog;
pub use files::FileDialog;
use gallery::Gallery;
pub use share::Share;

pub enum Dialog {
    Gallery(Gallery),
    Explore(Box<Explore>),
    Export(Box<ExportDialog>),
    File(FileDialog),
    Share(Box<Share>),
    Help,
}

impl Dialog {
    pub fn gallery(saved_scenes: Vec<PathBuf>) -> Self {
        Self::Gallery(Gallery::new(saved_scenes))
    }

    pub fn export(scene: &Scene, fresh_path: &Path, last: Option<Box<ExportDialog>>) -> Self {
        let resumed = last.and_then(|last| last.resumed(scene, fresh_path));
        Self::Export(Box::new(resumed.unwrap_or_else(|| ExportDialog::new(scene, fresh_path))))
    }

    /// Says whether it was asking anything, or had a picture enlarged.
    pub fn dismiss_question(&mut self) -> bool {
        match self {
            Self::Export(export) => export.overwrite.dismiss(),
            Self::File(file) => file.dismiss_question(),
            Self::Explore(explore) => explore.shrink(),
            Self::Gallery(_) | Self::Share(_) | Self::Help => false,
        }
    }

    /// Its title, and the width that it would like.
    fn heading(&self) -> (&'static str, f32) {
        match self {
            Self::Gallery(_) => ("Gallery", 1240.0),
            Self::Explore(_) => ("Explore", 4000.0),
            Self::Export(export) if export.is_of_code() => ("Export", 1200.0),
            Self::Export(_) => ("Export", 860.0),
            Self::File(file) => (file.title(), 560.0),
            Self::Share(_) => ("Share", 560.0),
            Self::Help => ("Shortcuts", 560.0),
        }
    }

    pub fn show(&mut self, ctx: &Context, surroundings: Surroundings) -> Vec<Action> {
        let (title, width) = self.heading();
        let modal = Modal::new(Id::unique(title)).frame(Frame::window(&ctx.global_style()).inner_margin(18));
        let shown = modal.backdrop_color(egui::Color32::from_black_alpha(150)).show(ctx, |ui| {
            ui.set_width(width.min(ctx.content_rect().width() - 72.0));
            if closable_title(ui, RichText::new(title).heading().strong(), "Close") {
                ui.close();
            }
            ui.add_space(4.0);
            match self {
                Self::Gallery(gallery) => gallery.show(ui, surroundings.jobs),
                Self::Explore(explore) => at_least_wide(ui, "explore", 760.0, |ui| explore.show(ui, surroundings.jobs)),
                Self::Export(export) => at_least_wide(ui, "export", 760.0, |ui| export.show(ui, surroundings)),
                Self::File(file) => file.show(ui, surroundings.is_confirmed),
                Self::Share(share) => share.show(ui, surroundings.is_confirmed),
                Self::Help => {
                    at_least_wide(ui, "help", 560.0, help::shortcuts);
                    surroundings.is_confirmed.then_some(Action::CloseDialog)
                }
            }
        });
        let close = (shown.backdrop_response.clicked() || shown.response.should_close()).then_some(Action::CloseDialog);
        shown.inner.into_iter().chain(close).collect()
    }
}
