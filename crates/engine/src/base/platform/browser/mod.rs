//! The platform layer for a browser. Each imported function is implemented by a script in `site/`.

pub mod files;
pub mod fonts;
pub mod safe_write;
mod worker;

pub use worker::{Worker, receive, spare_cores};

pub const IS_PAGE: bool = true;

/// Returns at once, because a web worker can't sleep.
pub fn sleep(_: std::time::Duration) {}

/// The result of short work that a desktop would give to a thread. The browser does that work at once.
pub struct Spawned<T>(T);

pub fn spawn<T>(work: impl FnOnce() -> T) -> Spawned<T> {
    Spawned(work())
}

#[allow(clippy::unused_self, clippy::unnecessary_wraps, reason = "it stands in for a thread")]
impl<T> Spawned<T> {
    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn join(self) -> std::thread::Result<T> {
        Ok(self.0)
    }
}

/// Returns a command that fails when it is run, because a browser can start no program.
pub fn program(name: &str) -> std::process::Command {
    std::process::Command::new(name)
}
