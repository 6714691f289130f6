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

/// Something that reaches the window from outside: a dropped file, or something that the page has to tell.
#[allow(dead_code, reason = "only a page has an address")]
pub enum Arrival {
    File(PathBuf),
    /// A link in the address.
    Link(String),
    /// The mark of an entry in the browser's history that the user has gone back or forward to.
    Return(String),
    /// The user has left the full screen by the browser's own means.
    LeftFullScreen,
    Notice(String),
    Complaint(String),
}

/// The folders in which the window keeps files.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Folders {
    pub data: PathBuf,
    /// The folder for pictures, until the user chooses another.
    pub pictures: PathBuf,
}
