//! The whole window. Views read its state and return actions, and [`apply`] alone acts on them.

mod apply;
mod autosave;
mod files;
mod frame;
mod news;
mod sharing;
mod state;
mod teaching;

pub use state::{Opening, Start, Studio};
