//! The built-in lessons that are written as decks, and are compiled into the program.

use std::sync::LazyLock;

use super::{DRAWN_LESSONS, Deck};

/// The TOML text of each built-in deck, in the order of the lessons. The exercises come last.
const DECK_TEXTS: [&str; 5] = [
    include_str!("../../assets/decks/bases.toml"),
    include_str!("../../assets/decks/folding.toml"),
    include_str!("../../assets/decks/island.toml"),
    include_str!("../../assets/decks/erosion.toml"),
    include_str!("../../assets/decks/exercises.toml"),
];

/// Returns the deck of a built-in lesson, or `None` if that lesson draws its own figures. Lessons count from 0.
pub fn lesson_deck(lesson: usize) -> Option<&'static Deck> {
    static DECKS: LazyLock<[Deck; DECK_TEXTS.len()]> =
        LazyLock::new(|| DECK_TEXTS.map(|text| Deck::from_toml(text).expect("the built-in decks are valid")));
    DECKS.get(lesson.checked_sub(DRAWN_LESSONS)?)
}
