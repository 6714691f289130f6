//! The Learn view, which shows the built-in lessons and the user's deck.
//!
//! Each step has a scene of its own, so the user's work in the studio is never touched.

mod autoplay;
mod code_panel;
mod deck_work;
mod lessons;
mod navigation;
mod own_decks;
mod page;
mod slides;
mod state;
mod view;

#[cfg(any(test, feature = "site"))]
pub use slides::embed::Embed;
#[cfg(test)]
pub use slides::player::Player;
pub use slides::user_deck::UserDeck;
pub use state::{Learn, StepSummary};
