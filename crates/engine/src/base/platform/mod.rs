//! Everything that differs between a desktop and a browser: where work runs, and where files and fonts lie.
//!
//! The two implementations export the same names.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod wire;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;

use crate::base::progress::Progress;

/// The bytes of a file, which are either in memory or mapped from the disk.
pub type SharedBytes = std::sync::Arc<dyn AsRef<[u8]> + Send + Sync>;

/// A function for a worker to run. It captures nothing, so everything that it needs is in its input.
pub type Work<I, O> = fn(&I, &Progress) -> O;

/// The share of the machine that a worker may use. In a browser each worker has one core, and gets more by starting helpers.
#[derive(Clone, Copy)]
pub enum Cores {
    One,
    /// Every core, in a pool of its own. In a shared pool, a thread that waits could take up another, longer job.
    All,
    /// The threads of rayon's global pool.
    Shared,
}
