//! The decks that are compiled into the program: some of the lessons, the exercises and the showcase.

use std::sync::LazyLock;

use super::{Deck, EXERCISES};

/// The index of each lesson that is a deck, with its TOML text.
const LESSONS: [(usize, &str); 5] = [
    (7, include_str!("../../assets/decks/bases.toml")),
    (8, include_str!("../../assets/decks/folding.toml")),
    (9, include_str!("../../assets/decks/island.toml")),
    (10, include_str!("../../assets/decks/erosion.toml")),
    (EXERCISES, include_str!("../../assets/decks/exercises.toml")),
];

fn parse(text: &str) -> Deck {
    Deck::from_toml(text).expect("the built-in decks are valid")
}

/// Returns the deck of a built-in lesson, or `None` if that lesson draws its own figures. Lessons count from 0.
pub fn lesson_deck(lesson: usize) -> Option<&'static Deck> {
    static DECKS: LazyLock<[Deck; LESSONS.len()]> = LazyLock::new(|| LESSONS.map(|(_, text)| parse(text)));
    LESSONS.iter().position(|(index, _)| *index == lesson).map(|position| &DECKS[position])
}

/// Returns a deck of our best pictures, which plays by itself.
pub fn showcase() -> &'static Deck {
    static DECK: LazyLock<Deck> = LazyLock::new(|| parse(include_str!("../../assets/decks/showcase.toml")));
    &DECK
}
