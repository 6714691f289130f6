//! A page and its workers. The other side of each import is a script in `site/`.

pub mod files;
mod helper;
pub mod safe_write;
#[cfg(feature = "app")]
pub mod window;

pub use helper::Helper;

pub const IS_PAGE: bool = true;

/// A worker can't sleep.
pub fn sleep(_: std::time::Duration) {}

/// Short work, which is done at once.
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

/// It can't be started.
pub fn program(name: &str) -> std::process::Command {
    std::process::Command::new(name)
}
