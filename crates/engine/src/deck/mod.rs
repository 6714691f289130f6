//! Slide decks and their file format. A deck is either a built-in lesson or one that a teacher has written.

mod built_in;
mod comments;
mod formula;
mod glide;
mod likeness;
mod read;
mod slide;
mod step;
#[cfg(test)]
mod tests;
mod timing;
mod write;

pub use built_in::{lesson_deck, showcase};
pub use comments::Comments;
pub use formula::Formula;
pub use glide::Glide;
pub use likeness::{MATCH_THRESHOLD, likeness};
pub use slide::{Deck, Entry, MAX_CONTROLS, Overlay, SecondScene, Slide};
pub use step::{EXERCISES, MOTION_LESSON, STEP_COUNTS, Step};
pub use timing::Timing;
