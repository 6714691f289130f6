//! The deck that the user is working on. Until it is saved, a draft on disk follows every edit.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    app::history::History,
    deck::Deck,
    error::{Error, Result},
    platform::files,
};

/// A crash loses at most this much typing.
const DRAFT_INTERVAL: Duration = Duration::from_secs(2);

pub struct OwnDeck {
    pub deck: Deck,
    /// The one that saving writes to without asking, and what that holds.
    pub file: Option<PathBuf>,
    saved: Option<Deck>,
    draft: PathBuf,
    /// What the draft or the file holds.
    kept: Deck,
    /// As the last try at a draft found it, and when.
    tried: (Deck, Duration),
    history: History<Deck>,
}

impl OwnDeck {
    /// `source` is the file that it was read from, which may be one in the folder of `drafts`.
    pub fn new(deck: Deck, source: Option<&Path>, drafts: &Path) -> Self {
        let source = source.and_then(|source| files::absolute(source).ok());
        let draft = source.clone().filter(|source| source.parent() == Some(drafts));
        let kept = if source.is_some() { deck.clone() } else { Deck::blank() };
        let file = source.clone().filter(|_| draft.is_none());
        Self {
            saved: file.as_ref().map(|_| deck.clone()),
            file,
            draft: draft.unwrap_or_else(|| drafts.join(format!("unsaved-{:08x}.toml", rand::random::<u32>()))),
            tried: (kept.clone(), Duration::ZERO),
            kept,
            history: History::new(deck.clone()),
            deck,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.saved.as_ref() == Some(&self.deck)
    }

    /// Whether its file holds anything but what was last read from it or written to it.
    pub fn is_changed_elsewhere(&self) -> bool {
        self.file.as_ref().is_some_and(|file| files::exists(file) && Deck::find_in(file).ok().flatten() != self.saved)
    }

    /// The file that holds it as it stands.
    pub fn source(&self) -> &Path {
        self.file.as_ref().filter(|_| self.is_saved()).unwrap_or(&self.draft)
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.deck.save(path)?;
        self.file = files::absolute(path).ok();
        self.saved = Some(self.deck.clone());
        self.kept = self.deck.clone();
        if self.file.as_ref() != Some(&self.draft) {
            _ = files::remove(&self.draft);
        }
        Ok(())
    }

    pub fn keep_draft(&mut self) -> Result<()> {
        if self.is_saved() {
            _ = files::remove(&self.draft);
        } else if self.kept != self.deck {
            let folder = self.draft.parent().map_or(Ok(()), files::make_folder).map_err(Error::from);
            folder
                .and_then(|()| self.deck.save(&self.draft))
                .map_err(|error| error.at("Your slides can't be remembered"))?;
        }
        self.kept = self.deck.clone();
        Ok(())
    }

    pub fn keep_draft_in_time(&mut self, ctx: &egui::Context, now: Duration) -> Result<()> {
        if self.tried.0 == self.deck {
            return Ok(());
        }
        if now.saturating_sub(self.tried.1) < DRAFT_INTERVAL {
            ctx.request_repaint_after_secs(0.5);
            return Ok(());
        }
        self.tried = (self.deck.clone(), now);
        self.keep_draft()
    }

    /// Makes one undo step of all that has changed since the last call.
    pub fn end_gesture(&mut self) {
        self.history.record(self.deck.clone(), |before, now| before != now);
    }

    pub fn steps(&self) -> [bool; 2] {
        self.history.steps()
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
