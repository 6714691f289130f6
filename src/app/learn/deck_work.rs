//! Opens, restores and adds to the user's deck, and records where the Learn view stands.

use std::path::{Path, PathBuf};

use noisefield_engine::{
    base::{error::Result, platform::files},
    deck::{Deck, Entry, Slide, Step},
};

use super::{
    Learn, UserDeck,
    autoplay::Autoplay,
    navigation::Chapter,
    slides::{editor::Editor, kind::make_exercise},
};
use crate::app::storage::saved_state::State;

impl Learn {
    /// Restores the deck and the position from the previous run. `kept_deck` is the deck as that run left it.
    ///
    /// A deck with no unsaved changes is read from its file again, because that may have been edited since. If the file
    /// can't be read, the kept deck opens and the error is returned.
    pub fn resume(&mut self, state: &State, kept_deck: Option<Deck>) -> Result<()> {
        if let Some(step) = state.lesson {
            self.go_to(Step::from_saved(step));
        }
        let source = state.deck.as_ref().map(Path::new).filter(|source| files::exists(source));
        let from_file = source.map_or(Ok(None), Deck::find_in);
        let is_saved = matches!(from_file, Ok(Some(_))) && state.deck == state.deck_file;
        if let Some(deck) = from_file.clone().ok().flatten().or(kept_deck) {
            let mut user_deck = UserDeck::new(deck, if is_saved { source } else { None });
            user_deck.file = state.deck_file.as_ref().map(PathBuf::from).filter(|file| files::is_lasting(file));
            user_deck.is_from_link = state.is_deck_from_link;
            user_deck.secret_exercises.clone_from(&state.secret_exercises);
            self.user_deck = Some(user_deck);
            if let Some(slide) = state.slide {
                self.turn_to(Chapter::UserDeck, slide);
            }
        }
        from_file.map(drop)
    }

    /// Records the deck's file, the position and the answers in the saved state. `is_open` says whether the Learn view
    /// is showing.
    pub fn record_in(&self, state: &mut State, is_open: bool) {
        let text = |path: &Path| path.display().to_string();
        state.lesson = match self.chapter {
            Chapter::Lesson(lesson) if is_open => Some(Step { lesson, number: self.index }.to_saved()),
            _ => None,
        };
        state.slide = (is_open && self.chapter == Chapter::UserDeck).then_some(self.index);
        state.deck_file = self.user_deck.as_ref().and_then(|user_deck| user_deck.file.as_deref()).map(text);
        state.deck =
            if self.user_deck.as_ref().is_some_and(UserDeck::is_saved) { state.deck_file.clone() } else { None };
        state.is_deck_from_link = self.user_deck.as_ref().is_some_and(|user_deck| user_deck.is_from_link);
        state.secret_exercises = self.user_deck.iter().flat_map(|deck| deck.secret_exercises.clone()).collect();
        state.answers.clone_from(&self.answers);
    }

    /// Opens a deck as the user's deck, at its first slide. Returns whether that replaced a deck with unsaved changes.
    pub fn open(&mut self, deck: Deck, path: Option<&Path>) -> bool {
        // People often open the same link twice, and that should not replace the deck.
        let is_open_already = path.is_none() && self.user_deck.as_ref().is_some_and(|user_deck| user_deck.deck == deck);
        let mut replaced = None;
        if !is_open_already {
            replaced = self.user_deck.replace(UserDeck::new(deck, path));
            self.editor = None;
            self.set_aside = None;
        }
        self.autoplay = Autoplay::default();
        self.turn_to(Chapter::UserDeck, 0);
        replaced.is_some_and(|replaced| !replaced.is_saved() && replaced.deck != Deck::blank())
    }

    /// Opens a deck that came by a link, and sets the user's own aside. Returns whether that has unsaved changes.
    pub fn receive(&mut self, deck: Deck) -> bool {
        self.autoplay = Autoplay::default();
        if self.user_deck.as_ref().is_some_and(|user_deck| user_deck.deck == deck) {
            return false;
        }
        self.editor = None;
        let own = self.user_deck.replace(UserDeck::from_link(deck)).filter(|user_deck| !user_deck.is_from_link);
        let has_changes = own.as_ref().is_some_and(|own| !own.is_saved() && own.deck != Deck::blank());
        self.set_aside = own.or(self.set_aside.take());
        has_changes
    }

    /// Appends a slide to the user's own deck, and opens it in the editor. Starts a new deck if there is none.
    pub fn add_slide(&mut self, slide: Slide) -> Result<()> {
        if self.user_deck.as_ref().is_some_and(|user_deck| user_deck.is_from_link) {
            self.user_deck = self.set_aside.take();
        }
        let blank = || UserDeck::new(Deck::blank(), None);
        let deck = &mut self.user_deck.get_or_insert_with(blank).deck;
        let index = deck.entries.len();
        deck.entries.push(Entry::Slide(Slide { title: format!("Slide {}", index + 1), ..slide }.into()));
        if let Err(error) = deck.check_size() {
            deck.entries.pop();
            return Err(error);
        }
        self.turn_to(Chapter::UserDeck, index);
        self.editor = Some(Editor::default());
        Ok(())
    }

    /// Replaces the scenes and overlays of the slide in view with those of `studio_slide`.
    ///
    /// The slide keeps its text, and the controls that are also valid in the new scene. An exercise stays one.
    pub fn retake_slide(&mut self, studio_slide: Slide) -> Result<()> {
        let Some(deck) = self.user_deck.as_mut().map(|user_deck| &mut user_deck.deck) else { return Ok(()) };
        let before = deck.clone();
        if let Some(Entry::Slide(slide)) = deck.entries.get_mut(self.index) {
            slide.controls.retain(|key| Slide::control_for(&studio_slide.scene, key).is_ok());
            slide.overlays = studio_slide.overlays;
            let was_exercise = slide.target().is_some();
            let old_start = std::mem::replace(&mut slide.scene, studio_slide.scene);
            slide.beside = studio_slide.beside;
            if was_exercise {
                make_exercise(slide, &old_start);
            }
        }
        if let Err(error) = deck.check_size() {
            *deck = before;
            return Err(error);
        }
        Ok(())
    }
}
