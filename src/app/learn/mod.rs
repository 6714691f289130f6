//! The Learn view: the lessons, and the user's own deck. Each step has a scene of its own, so the user's work is never touched.

mod code_panel;
mod editor;
#[cfg(any(test, feature = "site"))]
mod embed;
mod fades;
mod figure;
mod flow;
mod hashing;
mod lesson;
mod navigation;
mod octaves;
mod one_sample;
mod own_deck;
mod page;
mod player;
mod randomness;
mod sphere;
mod state;
mod surface;
mod time;
mod view;

#[cfg(any(test, feature = "site"))]
pub use embed::Embed;
pub use own_deck::OwnDeck;
pub use state::Learn;
