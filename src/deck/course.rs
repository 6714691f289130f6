//! The built-in lessons that are decks.

use std::sync::LazyLock;

use super::{DRAWN_LESSONS, Deck};

const TEXTS: [&str; 5] = [
    include_str!("../../assets/decks/bases.toml"),
    include_str!("../../assets/decks/folding.toml"),
    include_str!("../../assets/decks/island.toml"),
    include_str!("../../assets/decks/erosion.toml"),
    include_str!("../../assets/decks/exercises.toml"),
];

/// `None` for a lesson that draws figures of its own.
pub fn lesson_deck(lesson: usize) -> Option<&'static Deck> {
    static DECKS: LazyLock<[Deck; TEXTS.len()]> =
        LazyLock::new(|| TEXTS.map(|text| Deck::from_toml(text).expect("the built-in decks are valid")));
    DECKS.get(lesson.checked_sub(DRAWN_LESSONS)?)
}
