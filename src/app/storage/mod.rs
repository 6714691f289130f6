//! The window's files: the work and the state that it keeps between runs, and the jobs that open, import and export.
//!
//! One rule keeps the user's work: **a scene or a deck is written to Recent before anything takes its place, and no
//! write replaces bytes that this window has not read.** [`store`] applies it, and [`recent`] is the shelf on disk.

pub mod cards;
pub mod file_jobs;
pub mod file_tasks;
pub mod listing;
pub mod numbered_path;
pub mod recent;
pub mod saved_state;
pub mod store;
pub mod work;
