//! Plays, edits and embeds the slides of a deck.

pub mod editor;
#[cfg(any(test, feature = "site"))]
pub mod embed;
pub mod kind;
pub mod player;
mod transition;
pub mod user_deck;
