//! The window itself: how it opens on a desktop and in a browser, how it fits its screen, and how it looks.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod focus;
pub mod screen;
pub mod theme;

use std::path::PathBuf;

/// The functions that differ between a desktop and a browser. The two modules export the same names.
pub mod system {
    #[cfg(target_family = "wasm")]
    pub use super::browser::*;
    #[cfg(not(target_family = "wasm"))]
    pub use super::desktop::*;
}

/// Something that reaches the window from outside: a dropped file, a link in the address, or an error from the page.
#[allow(dead_code, reason = "only a page has an address")]
pub enum Arrival {
    File(PathBuf),
    Link(String),
    Complaint(String),
}

/// The folders in which the window keeps files.
#[derive(Clone)]
pub struct Folders {
    pub data: PathBuf,
    /// The folder for pictures, until the user chooses another.
    pub pictures: PathBuf,
}
