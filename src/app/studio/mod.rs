//! The studio, which owns all of the window's state. Views return actions, and only [`apply`] acts on them.

mod apply;
mod background;
mod exporting;
mod files;
mod finding;
mod frame;
mod keeping;
mod sharing;
mod state;
mod teaching;
mod workspace;

pub use state::{Opening, Start, Studio};
