//! The studio, which owns all of the window's state. Views return actions, and only [`apply`] acts on them.

mod apply;
mod background;
mod files;
mod frame;
mod keeping;
mod sharing;
mod state;
mod teaching;

pub use state::{Opening, Start, Studio};
