//! Writes a scene as code in other languages.
//!
//! Each algorithm is written once, as a template in `library/`. A [`scope::Scope`] says which lines of a template a
//! noise or a layer needs. A [`program::Program`] gathers and names the definitions that are used, and [`translate`]
//! writes them in a [`Language`]. [`rust`] calls our own crates instead, and [`p5`] uses the noise that p5.js has.

mod drawn;
mod language;
mod layers;
mod library;
mod listing;
mod naming;
mod noises;
mod p5;
mod picture;
mod program;
mod rust;
mod scope;
#[cfg(test)]
mod tests;
mod tokens;
mod translate;
mod uniforms;
mod wgsl_lists;

pub use drawn::Drawn;
use language::Dialect;
pub use language::Language;
pub use listing::{CodeOptions, listing};
pub use tokens::tokens;
