//! Connects the studio to its store: restores the last run, reports the open work, and asks before any can be lost.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use noisefield_engine::{
    base::{
        error::Result,
        platform::{self, files},
    },
    scene::{Preset, Scene},
};

use super::Studio;
use crate::app::{
    actions::action::CardEdit,
    dialogs::{Dialog, Gallery},
    document::{Document, origin::Origin},
    learn::UserDeck,
    storage::{
        file_tasks::OpenedCard,
        listing::Location,
        saved_state::State,
        store::Slots,
        work::{Unpacked, Work},
    },
    window::system,
};

/// How far the user has got with closing the window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    No,
    /// The window closes once its files are written.
    AfterFiles,
    /// The user has agreed to close although work can't be remembered.
    AtAnyCost,
}

impl Studio {
    /// Opens the work that the last window left.
    pub(super) fn restore(&mut self) {
        let restored = std::mem::take(&mut self.store.restored);
        for complaint in restored.each().into_iter().flatten().filter_map(Unpacked::complaint) {
            self.notices.add_error(&complaint);
        }
        let state = self.store.state.clone();
        // A state from before digests were kept trusts its files.
        for file in [&state.file, &state.deck_file].into_iter().flatten() {
            if !state.read_files.contains_key(file) {
                self.store.note_read(file.as_ref());
            }
        }
        let [scene, pinned, deck] = [restored.scene, restored.pinned, restored.deck].map(|slot| Some(slot?.work));
        if let Some(Work::Scene(scene)) = scene {
            let origin = restored_origin(&state, &scene);
            self.document = Document::new(*scene, origin, !state.is_paused);
        }
        if let Some(Work::Scene(pinned)) = pinned {
            let origin = Origin::new(state.pinned_name.as_deref().unwrap_or("untitled"), None, None);
            self.document.restore_pin(*pinned, origin);
            self.document.wipe = state.wipe.map(|wipe| wipe.clamp(0.0, 1.0)).filter(|wipe| !wipe.is_nan());
        }
        let deck = if let Some(Work::Deck(deck)) = deck { Some(deck) } else { None };
        if let Err(error) = self.learn.resume(&state, deck) {
            self.notices.add_error(&error);
        }
        if let Some(UserDeck { file: Some(file), .. }) = self.learn.user_deck.as_ref().filter(|deck| deck.is_saved()) {
            self.store.note_read(file);
        }
        self.is_learning = state.lesson.is_some() || self.learn.user_deck_in_view().is_some();
        self.observe_work();
    }

    /// Tells the store what is open. Call this after anything that may have changed or replaced the work.
    pub(in crate::app) fn observe_work(&mut self) {
        let (scene, pinned) = self.document.items();
        let state = &mut self.store.state;
        state.name = Some(scene.name.clone());
        state.file = self.document.origin().file.map(|file| file.display().to_string());
        state.is_saved = self.document.is_saved();
        state.is_paused = !self.document.is_playing;
        state.pinned_name = pinned.as_ref().map(|pinned| pinned.name.clone());
        state.wipe = self.document.wipe;
        self.learn.record_in(state, self.is_learning);
        self.store.observe(Slots {
            scene: Some(scene),
            pinned,
            deck: self.learn.user_deck.as_ref().map(UserDeck::item),
        });
    }

    /// Writes the work if that is due, and shows a failure as soon as it is known.
    pub(super) fn autosave(&mut self, ctx: &Context) {
        self.observe_work();
        if self.store.update(self.jobs.now()) {
            ctx.request_repaint_after_secs(0.25);
        }
        if let Some(error) = self.store.unreported_error.take() {
            self.notices.add_error(&error);
            ctx.request_repaint();
        }
    }

    /// Keeps the window open while it writes a file, and asks before it closes on work that can't be remembered.
    pub(super) fn guard_closing(&mut self, ctx: &Context) {
        let is_close_requested = ctx.input(|input| input.viewport().close_requested());
        let is_busy = self.file_jobs.status().is_some();
        if !is_close_requested {
            if self.closing == Closing::AfterFiles && !is_busy {
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            return;
        }
        if is_busy && self.closing == Closing::No {
            self.closing = Closing::AfterFiles;
            self.notices.add_info("The window closes once the file is written. Close it again to cancel that file.");
        } else if self.closing != Closing::AtAnyCost
            && let Err(error) = self.secure_work()
        {
            self.closing = Closing::No;
            self.dialog = Some(Dialog::UnkeptWork(error));
        } else {
            return;
        }
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
    }

    /// Writes all the work. Fails only if some of it would be lost by closing.
    fn secure_work(&mut self) -> Result<()> {
        self.observe_work();
        let outcome = self.store.write_now();
        let is_all_saved = self.document.is_saved() && !self.has_unsaved_deck() && !self.store.has_unwritten_work();
        if is_all_saved { Ok(()) } else { outcome }
    }

    fn has_unsaved_deck(&self) -> bool {
        self.learn.user_deck.as_ref().is_some_and(|deck| !deck.is_saved() && deck.item().is_worth_keeping())
    }

    /// Offers to save the first piece of work that is only in memory.
    pub(super) fn rescue_work(&mut self) {
        if !self.document.is_saved() {
            self.ask_where_to_save();
        } else if self.has_unsaved_deck() {
            self.ask_where_to_save_deck();
        } else {
            self.show_gallery();
        }
    }

    /// Opens the gallery, or brings its cards up to date if it is open.
    pub(super) fn show_gallery(&mut self) {
        self.observe_work();
        let mut gallery = match self.dialog.take() {
            Some(Dialog::Gallery(gallery)) => gallery,
            _ => Box::new(Gallery::of_presets()),
        };
        gallery.update(self.store.listing(), self.store.last_deletion(), &self.jobs);
        self.dialog = Some(Dialog::Gallery(gallery));
    }

    pub(super) fn edit_card(&mut self, edit: CardEdit) -> Result<()> {
        match edit {
            CardEdit::Open { card, then_saves } => {
                self.file_jobs.open_card(*card, then_saves);
                return Ok(());
            }
            CardEdit::Rename(location, name) => {
                if let (Some(new), Location::File(old)) = (self.store.rename(&location, &name)?, &location) {
                    self.document.follow_rename(old, &new);
                    if let Some(deck) = self.learn.user_deck.as_mut().filter(|deck| deck.file.as_ref() == Some(old)) {
                        deck.file = Some(new);
                    }
                }
            }
            CardEdit::Delete(location) => self.store.delete(&location)?,
            CardEdit::UndoDeletion => self.store.undo_deletion()?,
        }
        self.show_gallery();
        Ok(())
    }

    /// Opens the work of a card, which a job has read.
    pub(super) fn open_card(&mut self, OpenedCard { location, name, work, then_saves }: OpenedCard) {
        let file = if let Location::File(file) = &location { Some(file.as_path()) } else { None };
        self.close_dialog();
        self.open_kept(&name, work, file);
        match (then_saves, self.is_learning) {
            (false, _) => {}
            (true, false) => self.ask_where_to_save(),
            (true, true) => self.ask_where_to_save_deck(),
        }
    }

    /// Opens work from Recent, or from the saved `file`.
    fn open_kept(&mut self, name: &str, kept: Unpacked, file: Option<&Path>) {
        if let Some(complaint) = kept.complaint() {
            self.notices.add_error(&complaint);
        }
        match (kept.work, file) {
            (Work::Deck(deck), _) => self.open_deck(deck, file),
            (Work::Scene(scene), Some(file)) => {
                let origin = Origin::file(file, &scene);
                self.open(*scene, origin, true);
                self.store.note_read(file);
            }
            (Work::Scene(scene), None) => self.open(*scene, Origin::new(name, None, None), false),
        }
    }

    /// Tells the browser which work its current history entry shows, so that Back can lead there.
    pub(super) fn mark_history(&mut self) {
        // An entry with a link gets its mark once that is open.
        if !platform::IS_PAGE || self.file_jobs.is_reading_link() {
            return;
        }
        let mark = self.mark_of_view();
        if self.history_mark.as_ref() != Some(&mark) {
            system::mark_history(&mark);
            self.history_mark = Some(mark);
        }
    }

    /// Returns a name for the work in view: a preset's name, a lineage, or nothing for a lesson.
    pub fn mark_of_view(&self) -> String {
        let open = self.store.open_work();
        let item = match (self.is_learning, self.learn.user_deck_in_view()) {
            (false, _) => open.scene.as_ref(),
            (true, Some(_)) => open.deck.as_ref(),
            (true, None) => None,
        };
        let Some(item) = item else { return String::new() };
        let is_preset =
            !self.is_learning && self.document.is_saved() && Preset::ALL.iter().any(|preset| preset.name == item.name);
        if is_preset && self.document.origin().file.is_none() { item.name.clone() } else { item.lineage.to_string() }
    }

    /// Goes back to the work that [`Self::mark_of_view`] once named. Nothing happens if it has left Recent.
    pub fn return_to(&mut self, mark: &str) {
        // The entry of the history has changed, so it has to be marked again.
        self.history_mark = None;
        if mark == self.mark_of_view() {
            return;
        }
        if let Some(preset) = Preset::ALL.iter().find(|preset| preset.name == mark) {
            let scene = preset.smoothed();
            self.open(scene.clone(), Origin::preset(preset.name, &scene), true);
            return;
        }
        let Some((name, kept)) = mark.parse().ok().and_then(|lineage| self.store.newest_of(lineage)) else { return };
        match &kept.work {
            Work::Scene(scene) if scene.without_playhead() == self.document.scene.without_playhead() => {
                self.is_learning = false;
            }
            Work::Deck(deck) if self.learn.user_deck.as_ref().is_some_and(|own| own.deck == *deck) => {
                self.learn.show_user_deck();
                self.is_learning = true;
            }
            _ => self.open_kept(&name, kept, None),
        }
    }
}

/// Returns where the scene of the last run came from.
fn restored_origin(state: &State, scene: &Scene) -> Origin {
    let Some(name) = &state.name else { return Origin::untitled() };
    let file = state.file.as_ref().map(PathBuf::from).filter(|file| files::is_lasting(file));
    let saved = match &file {
        // The file is read again, because it may have changed since the last run.
        Some(file) => Scene::open(file).ok(),
        None => state.is_saved.then(|| scene.clone()),
    };
    Origin::new(name, file, saved.as_ref())
}
