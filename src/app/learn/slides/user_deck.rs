//! The deck that the user is working on. Until it is saved, its edits are written to a draft file.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform::files,
    },
    deck::Deck,
};

use crate::app::document::history::History;

/// The minimum time between two writes of the draft. A crash loses at most this much typing.
const DRAFT_INTERVAL: Duration = Duration::from_secs(2);

/// The user's deck, with its file, its draft and its undo history.
pub struct UserDeck {
    pub deck: Deck,
    /// The file that Save writes to without asking for a name.
    pub file: Option<PathBuf>,
    /// The deck as it was last read from that file or written to it.
    saved: Option<Deck>,
    /// The file that holds the deck while it has unsaved changes.
    draft_path: PathBuf,
    /// The deck as it was last stored, in either the draft or the file.
    written: Deck,
    /// The deck as it was at the last timed attempt to write the draft, whether or not that succeeded.
    last_attempt: Deck,
    last_attempt_time: Duration,
    history: History<Deck>,
}

impl UserDeck {
    /// Starts work on a deck. `source` is the file that it was read from, which may be a draft in `drafts_folder`.
    pub fn new(deck: Deck, source: Option<&Path>, drafts_folder: &Path) -> Self {
        let source = source.and_then(|source| files::absolute(source).ok());
        let written = if source.is_some() { deck.clone() } else { Deck::blank() };
        let is_draft = source.as_ref().is_some_and(|source| source.parent() == Some(drafts_folder));
        let (file, draft_path) = if is_draft { (None, source) } else { (source, None) };
        let new_draft_path = || drafts_folder.join(format!("unsaved-{:08x}.toml", rand::random::<u32>()));
        Self {
            saved: file.as_ref().map(|_| deck.clone()),
            file,
            draft_path: draft_path.unwrap_or_else(new_draft_path),
            last_attempt: written.clone(),
            last_attempt_time: Duration::ZERO,
            written,
            history: History::new(deck.clone()),
            deck,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.saved.as_ref() == Some(&self.deck)
    }

    /// Returns whether the deck's file differs from what was last read from it or written to it.
    pub fn is_changed_elsewhere(&self) -> bool {
        self.file.as_ref().is_some_and(|file| files::exists(file) && Deck::find_in(file).ok().flatten() != self.saved)
    }

    /// Returns the file that holds the current deck: its own file if it is saved, and otherwise its draft.
    pub fn source(&self) -> &Path {
        match &self.file {
            Some(file) if self.is_saved() => file,
            _ => &self.draft_path,
        }
    }

    /// Saves the deck to `path`, which becomes its file, and removes the draft.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.deck.save(path)?;
        self.file = files::absolute(path).ok();
        self.saved = Some(self.deck.clone());
        self.written = self.deck.clone();
        if self.file.as_ref() != Some(&self.draft_path) {
            _ = files::remove(&self.draft_path);
        }
        Ok(())
    }

    /// Writes the draft if the deck has changed, or removes the draft if the deck is saved.
    pub fn write_draft(&mut self) -> Result<()> {
        if self.is_saved() {
            _ = files::remove(&self.draft_path);
        } else if self.written != self.deck {
            let folder = self.draft_path.parent().map_or(Ok(()), files::make_folder).map_err(Error::from);
            folder
                .and_then(|()| self.deck.save(&self.draft_path))
                .map_err(|error| error.at("Your slides can't be remembered"))?;
        }
        self.written = self.deck.clone();
        Ok(())
    }

    /// Calls [`Self::write_draft`] if the deck has changed, but at most once in each [`DRAFT_INTERVAL`].
    pub fn write_draft_if_due(&mut self, ctx: &egui::Context, now: Duration) -> Result<()> {
        if self.last_attempt == self.deck {
            return Ok(());
        }
        if now.saturating_sub(self.last_attempt_time) < DRAFT_INTERVAL {
            ctx.request_repaint_after_secs(0.5);
            return Ok(());
        }
        self.last_attempt = self.deck.clone();
        self.last_attempt_time = now;
        self.write_draft()
    }

    /// Records everything that has changed since the last call as one undo step.
    pub fn end_gesture(&mut self) {
        self.history.record(self.deck.clone(), |before, now| before != now);
    }

    /// Returns whether there is a step to undo, and whether there is one to redo.
    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        self.history.can_undo_and_redo()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        self.deck = self.history.undo().unwrap_or(&self.deck).clone();
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        self.deck = self.history.redo().unwrap_or(&self.deck).clone();
    }
}
