//! All that differs between a desktop and a browser: where work runs, where files lie, and how a window opens.
//! The two halves have the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;

use crate::progress::Progress;

/// What a helper can do. It captures nothing, so that all it needs is in its input.
pub type Work<K, V> = fn(&K, &Progress) -> V;

/// How much of the machine a helper may take. In a browser each has one core.
#[derive(Clone, Copy)]
pub enum Cores {
    One,
    /// With threads of its own. In a shared pool, a thread that waits could take up another, longer job.
    All,
    /// Those of rayon's own pool.
    Shared,
}

/// What comes to the window from outside.
#[cfg(feature = "app")]
#[allow(dead_code, reason = "only a page has an address")]
pub enum Arrival {
    File(std::path::PathBuf),
    Link(String),
    Complaint(String),
}

/// Where the window keeps files.
#[cfg(feature = "app")]
#[derive(Clone)]
pub struct Folders {
    pub data: std::path::PathBuf,
    /// Where pictures go until the user chooses another folder.
    pub pictures: std::path::PathBuf,
}
