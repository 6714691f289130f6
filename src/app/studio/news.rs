//! Takes in what has finished in the background.

use egui::Context;

use super::Studio;
use crate::{
    app::{file_work::Outcome, origin::Origin},
    error::ErrorKind,
    platform::files,
    text_file::is_media,
};

impl Studio {
    pub(super) fn take_news(&mut self, ctx: &Context) {
        while let Some(outcome) = self.file_jobs.take_finished() {
            // A failure has to be seen.
            self.is_closing &= outcome.is_ok();
            match outcome {
                Ok(Outcome::Said(text)) => self.notices.say(text),
                Ok(Outcome::OpenedDeck(deck, path)) => self.open_deck(deck, Some(&path)),
                Ok(Outcome::Opened(scene, path))
                    if self.is_learning && is_media(&path) && self.learn.take_answer(&scene) =>
                {
                    self.notices.say(format!("These are the settings of {}", files::shown(&path)));
                }
                Ok(Outcome::Opened(scene, path)) => {
                    let remark = if self.is_learning && self.learn.shows_exercise() {
                        ", which is no answer to that exercise"
                    } else {
                        ""
                    };
                    let origin = Origin::file(&path, &scene);
                    self.open(*scene, origin, false);
                    self.store.state.note_recent(&path);
                    // A file brings its own export settings.
                    self.last_export = None;
                    self.notices.say(format!("Opened {}{remark}", files::shown(&path)));
                }
                Ok(Outcome::Imported { imported, name, place }) => {
                    if let Err(error) = self.take_artwork(imported, &name, place) {
                        self.notices.complain(&error);
                    }
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    self.notices.say("Cancelled. Nothing was written.");
                }
                Err(error) => self.notices.complain(&error),
            }
        }
        for error in [
            self.viewer.take_failure(),
            self.learn.take_failure(),
            self.jobs.take_failure(),
            self.store.complaint.take(),
        ]
        .iter()
        .flatten()
        {
            self.notices.complain(error);
        }
        self.file_jobs.update();
        self.apply(ctx, self.fit.take());
    }
}
