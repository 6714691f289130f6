//! The window's files: the state that it saves between runs, and the jobs that open, import and export.

pub mod file_jobs;
pub mod file_tasks;
pub mod numbered_path;
pub mod saved_state;
pub mod store;
