//! Handles the results and the errors of work that has finished in the background.

use std::path::Path;

use egui::Context;
use noisefield_engine::{
    base::{
        error::{Error, ErrorKind, Result},
        platform::files,
        text_file::is_media,
    },
    scene::Scene,
};

use super::{Studio, keeping::Closing};
use crate::app::{dialogs::Dialog, document::origin::Origin, storage::file_tasks::Outcome};

impl Studio {
    pub(in crate::app) fn handle_background_results(&mut self, ctx: &Context) {
        while let Some(outcome) = self.file_jobs.take_finished() {
            // A failure keeps the window open, so that the user sees the error.
            if outcome.is_err() {
                self.closing = Closing::No;
            }
            match outcome.and_then(|outcome| self.take_outcome(ctx, outcome)) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    self.notices.add_info("Cancelled. Nothing was written.");
                }
                Err(error) => match &mut self.dialog {
                    Some(Dialog::Export(dialog)) if !dialog.is_for_code() => dialog.report(Err(error)),
                    _ => self.notices.add_error(&error),
                },
            }
        }
        let failures = [self.viewer.take_failure(), self.learn.take_failure(), self.jobs.take_failure()];
        for error in failures.iter().flatten() {
            self.notices.add_error(error);
        }
        self.file_jobs.update();
        self.apply(ctx, self.range_fit.take());
    }

    fn take_outcome(&mut self, ctx: &Context, outcome: Outcome) -> Result<()> {
        // The outcome may replace the work, whose last edits must be kept too.
        self.observe_work();
        match outcome {
            Outcome::Message(text) => match &mut self.dialog {
                Some(Dialog::Export(dialog)) if !dialog.is_for_code() => dialog.report(Ok(text)),
                _ => self.notices.add_info(text),
            },
            Outcome::OpenedDeck(deck, path) => self.open_deck(deck, path.as_deref()),
            Outcome::OpenedScene(scene, path) => self.open_scene_from_file(*scene, &path)?,
            Outcome::OpenedCard(card) => self.open_card(card),
            Outcome::OpenedFont(font, layer_id) => self.document.import_font(font, layer_id)?,
            Outcome::ReadLink(Some(link)) => self.open_link(ctx, link),
            Outcome::ReadLink(None) => {}
            Outcome::PastedScene(scene) => {
                self.open(*scene, Origin::untitled(), false);
                self.notices.add_info("Pasted the scene");
            }
            Outcome::PastedPalette(palette) => self.apply_palette(self.document.scene.main_palette(), &palette)?,
            Outcome::Imported { name, .. } if self.is_in_exercise() => return Err(no_answer(&name)),
            Outcome::Imported { imported, name, layer_id } => self.import_artwork(imported, &name, layer_id)?,
        }
        self.document.revert_if_invalid().map_or(Ok(()), Err)
    }

    fn is_in_exercise(&self) -> bool {
        self.is_learning && self.learn.shows_exercise()
    }

    /// Opens a scene that a job has read. During an exercise, a picture is taken as an answer to it, or refused.
    fn open_scene_from_file(&mut self, scene: Scene, path: &Path) -> Result<()> {
        if self.is_in_exercise() && is_media(path) {
            let is_accepted = self.learn.take_answer(&scene);
            if !is_accepted {
                return Err(no_answer(&files::shown(path)));
            }
            self.notices.add_info(format!("These are the settings of {}", files::shown(path)));
            return Ok(());
        }
        let origin = Origin::file(path, &scene);
        self.open(scene, origin, false);
        self.store.note_read(path);
        // The file has its own export settings, which the last export dialog must not override.
        self.last_export = None;
        self.notices.add_info(format!("Opened {}", files::shown(path)));
        Ok(())
    }
}

fn no_answer(name: &str) -> Error {
    Error::invalid(format!("This picture is no answer to this exercise: {name}. To open it, go to another view first."))
}
