//! Slide decks and their file format. A deck is either a built-in lesson or one that a teacher has written.

mod built_in;
mod comments;
mod formula;
mod likeness;
mod read;
mod slide;
mod step;
#[cfg(test)]
mod tests;
mod write;

pub use built_in::lesson_deck;
pub use comments::Comments;
pub use formula::Formula;
pub use likeness::{MATCH_THRESHOLD, likeness};
pub use slide::{Deck, Entry, MAX_CONTROLS, Overlay, SecondScene, Slide};
pub use step::{DRAWN_LESSONS, EXERCISES, STEP_COUNTS, Step};
