//! Decks of slides: the built-in ones, and those that teachers write.

mod course;
mod formula;
mod likeness;
mod read;
mod slide;
mod step;
#[cfg(test)]
mod tests;
mod write;

pub use course::lesson_deck;
pub use formula::Formula;
pub use likeness::{MATCHED, likeness};
pub use slide::{Beside, Deck, Entry, MAX_CONTROLS, Overlay, Slide};
pub use step::{DRAWN_LESSONS, EXERCISES, STEP_COUNTS, Step};
