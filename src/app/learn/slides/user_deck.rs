//! The deck that the user is working on.

use std::path::{Path, PathBuf};

use noisefield_engine::{
    base::platform::files,
    deck::{Deck, Slide},
    scene::Scene,
};

use crate::app::{
    document::history::{HasScenes, History},
    storage::work::{Item, Work},
};

/// The user's deck, with its file and its undo history.
pub struct UserDeck {
    pub deck: Deck,
    /// The file that Save writes to without asking for a name.
    pub file: Option<PathBuf>,
    /// Whether the deck came by a link, and the user has neither edited nor saved it since.
    pub is_from_link: bool,
    /// The [keys](Slide::exercise_key) of the exercises that came by a link. The editor hides their targets.
    pub secret_exercises: Vec<String>,
    /// The deck as it was last read from that file or written to it.
    saved: Option<Deck>,
    /// The [lineage](Item::lineage) of the deck.
    lineage: u32,
    history: History<Deck>,
}

impl HasScenes for Deck {
    fn scenes(&self) -> impl Iterator<Item = &Scene> {
        Self::scenes(self)
    }
}

impl UserDeck {
    /// Starts work on a deck. `source` is the file that it was read from, if any.
    pub fn new(deck: Deck, source: Option<&Path>) -> Self {
        let mut user_deck = Self {
            file: None,
            is_from_link: false,
            secret_exercises: Vec::new(),
            saved: None,
            lineage: rand::random(),
            history: History::new(deck.clone()),
            deck,
        };
        if let Some(source) = source {
            user_deck.mark_saved(source);
        }
        user_deck
    }

    /// Returns the deck, for the store to keep.
    pub fn item(&self) -> Item {
        Item { lineage: self.lineage, name: self.name().into(), work: Work::Deck(self.deck.clone()) }
    }

    pub fn name(&self) -> &str {
        if self.deck.title.is_empty() { "A deck" } else { &self.deck.title }
    }

    /// Starts work on a deck that came by a link.
    pub fn from_link(deck: Deck) -> Self {
        let secret_exercises = deck.slides().filter_map(Slide::exercise_key).collect();
        Self { is_from_link: true, secret_exercises, ..Self::new(deck, None) }
    }

    pub fn is_saved(&self) -> bool {
        self.saved.as_ref() == Some(&self.deck)
    }

    /// Records that `path` holds the deck as it is now.
    pub fn mark_saved(&mut self, path: &Path) {
        self.file = files::absolute(path).ok().filter(|path| files::is_lasting(path));
        self.is_from_link = false;
        self.saved = self.file.as_ref().map(|_| self.deck.clone());
    }

    /// Records everything that has changed since the last call as one undo step.
    pub fn end_gesture(&mut self) {
        self.is_from_link &= self.deck == self.history.baseline;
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
