//! Files that lie in the page's memory, under absolute paths. `site/files.js` says which are stored or downloaded.

#![allow(clippy::unnecessary_wraps, reason = "they stand in for a disk's")]

use std::{
    io::{self, Cursor},
    path::{Path, PathBuf},
};

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    fn read(path: &str) -> Option<Vec<u8>>;
    fn write(path: &str, bytes: &[u8]);
    fn has(path: &str) -> bool;
    fn forget(path: &str);
    fn paths() -> Vec<String>;
}

fn missing() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "the page no longer has this file; open it again")
}

pub fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    read(&path.to_string_lossy()).map(Cursor::new).ok_or_else(missing)
}

pub(super) fn put(path: &Path, bytes: &[u8]) {
    write(&path.to_string_lossy(), bytes);
}

pub fn find(path: &Path) -> io::Result<()> {
    exists(path).then_some(()).ok_or_else(missing)
}

pub fn exists(path: &Path) -> bool {
    has(&path.to_string_lossy())
}

/// Returns whether the browser stores a file. It holds one that was dropped or picked only for a while.
pub fn is_lasting(path: &Path) -> bool {
    path.starts_with("/state")
}

/// Returns the paths in a folder. Downloaded files count too, so that the next one gets a new number.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    paths().into_iter().map(PathBuf::from).filter(|path| path.parent() == Some(folder)).collect()
}

pub fn remove(path: impl AsRef<Path>) -> io::Result<()> {
    forget(&path.as_ref().to_string_lossy());
    Ok(())
}

pub fn rename(old: impl AsRef<Path>, new: impl AsRef<Path>) -> io::Result<()> {
    put(new.as_ref(), open(old.as_ref())?.get_ref());
    remove(old)
}

pub fn make_folder(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(Path::new("/").join(path))
}

pub fn home() -> Option<PathBuf> {
    None
}

/// A lock that does nothing, because nothing interrupts the page's thread.
pub struct Lock;

pub fn lock(_: &Path) -> io::Result<Lock> {
    Ok(Lock)
}

pub struct Scratch(&'static str);

impl Scratch {
    pub fn path(&self) -> &Path {
        Path::new(self.0)
    }
}

pub fn scratch_folder() -> io::Result<Scratch> {
    Ok(Scratch("/scratch"))
}

pub fn shown(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
