//! The platform layer for Linux, Windows and macOS.

pub mod files;
pub mod fonts;
pub mod safe_write;
mod worker;

pub use std::thread::{JoinHandle as Spawned, sleep, spawn};

pub use worker::{Worker, receive, spare_cores};

/// Whether this build runs in a browser, where the user sees no folders and no other program can be started.
pub const IS_PAGE: bool = false;

/// Prepares to run another program, without a console window of its own on Windows.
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
