//! Linux, Windows and macOS.

pub mod files;
mod helper;
pub mod safe_write;
#[cfg(feature = "app")]
pub mod window;

pub use std::thread::{JoinHandle as Spawned, sleep, spawn};

pub use helper::Helper;

/// A page has no folders that the user can see, and can start no other program.
pub const IS_PAGE: bool = false;

/// Another program, which gets no console of its own on Windows.
pub fn program(name: &str) -> std::process::Command {
    #[allow(unused_mut)]
    let mut command = std::process::Command::new(name);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}
