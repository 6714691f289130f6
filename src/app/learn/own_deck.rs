//! The deck that the user is working on. Until it is saved, a draft on disk follows every edit.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    deck::Deck,
    error::{Error, Result},
};

const MOST_UNDOS: usize = 100;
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
    /// As the gesture in hand found it.
    before: Deck,
    undos: Vec<Deck>,
}

impl OwnDeck {
    /// `source` is the file that it was read from, which may be one in the folder of `drafts`.
    pub fn new(deck: Deck, source: Option<&Path>, drafts: &Path) -> Self {
        let source = source.and_then(|source| std::path::absolute(source).ok());
        let draft = source.clone().filter(|source| source.parent() == Some(drafts));
        let kept = if source.is_some() { deck.clone() } else { Deck::blank() };
        let file = source.clone().filter(|_| draft.is_none());
        Self {
            saved: file.as_ref().map(|_| deck.clone()),
            file,
            draft: draft.unwrap_or_else(|| drafts.join(format!("unsaved-{:08x}.toml", rand::random::<u32>()))),
            tried: (kept.clone(), Duration::ZERO),
            kept,
            before: deck.clone(),
            undos: Vec::new(),
            deck,
        }
    }

    pub fn is_saved(&self) -> bool {
        self.saved.as_ref() == Some(&self.deck)
    }

    /// The file that holds it as it stands.
    pub fn source(&self) -> &Path {
        self.file.as_ref().filter(|_| self.is_saved()).unwrap_or(&self.draft)
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.deck.save(path)?;
        self.file = std::path::absolute(path).ok();
        self.saved = Some(self.deck.clone());
        self.kept = self.deck.clone();
        if self.file.as_ref() != Some(&self.draft) {
            _ = fs::remove_file(&self.draft);
        }
        Ok(())
    }

    pub fn keep_draft(&mut self) -> Result<()> {
        if self.is_saved() {
            _ = fs::remove_file(&self.draft);
        } else if self.kept != self.deck {
            let folder = self.draft.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::from);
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
        if self.before != self.deck {
            self.undos.push(std::mem::replace(&mut self.before, self.deck.clone()));
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.undos.pop() {
            self.before = earlier.clone();
            self.deck = earlier;
        }
    }
}
