//! A scene, as code in other languages.
//!
//! Each algorithm is written once, in `library/`. A [`scope::Scope`] says which of its lines a noise or a layer
//! needs, a [`program::Program`] gathers and names what is used, and [`translate`] writes that in a [`Language`].

mod language;
mod layers;
mod library;
mod listing;
mod noises;
mod picture;
mod program;
mod scope;
#[cfg(test)]
mod tests;
mod text;
mod translate;

pub use language::Language;
pub use listing::{CodeOptions, listing};
pub use text::tokens;
