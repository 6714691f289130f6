//! The user's disk. [`super::safe_write`] writes to it.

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

/// Why there is nothing at a path, if there isn't.
pub fn find(path: &Path) -> io::Result<()> {
    fs::metadata(path).map(drop)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Nothing, if it can't be read.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Waits for other processes, and keeps them waiting until it is dropped. Some file systems have no locks.
pub fn lock(path: &Path) -> io::Result<fs::File> {
    fs::File::create(path).inspect(|file| _ = file.lock())
}

/// As the user knows it.
pub fn shown(path: &Path) -> String {
    path.display().to_string()
}
