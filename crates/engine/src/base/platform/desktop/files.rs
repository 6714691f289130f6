//! Reads and lists files on the user's disk. [`super::safe_write`] writes them.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub use std::{
    fs::{create_dir_all as make_folder, remove_file as remove, rename},
    path::absolute,
};

pub use dirs::home_dir as home;
pub use tempfile::tempdir as scratch_folder;

pub fn open(path: &Path) -> io::Result<fs::File> {
    fs::File::open(path)
}

/// Succeeds if there is something at a path, and otherwise returns the system's reason.
pub fn find(path: &Path) -> io::Result<()> {
    fs::metadata(path).map(drop)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Returns whether a file will still be there in the next run, which on a desktop every file will.
pub fn is_lasting(_: &Path) -> bool {
    true
}

/// Returns the paths in a folder, or none if it can't be read.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Takes a lock that other processes wait for until the file is dropped. A file system with no locks is no error.
pub fn lock(path: &Path) -> io::Result<fs::File> {
    fs::File::create(path).inspect(|file| _ = file.lock())
}

/// Returns a path as it is shown to the user.
pub fn shown(path: &Path) -> String {
    path.display().to_string()
}
