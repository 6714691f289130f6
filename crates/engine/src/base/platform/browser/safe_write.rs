//! Writes a file in memory, and hands it to the page once it is complete.

#![allow(clippy::unnecessary_wraps, reason = "they stand in for a disk's")]

use std::{
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::files;
use crate::base::error::{Error, Result};

pub type Writer = Cursor<Vec<u8>>;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub fn destination(path: &Path) -> Result<PathBuf> {
    Ok(path.to_owned())
}

pub fn replace_with(path: &Path, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
    let mut file = Writer::default();
    write(&mut file)?;
    replace(path, file.get_ref())
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    files::put(path, bytes);
    Ok(())
}

/// A set of files that belong together. A browser lets a page download only a few, so they go as one archive.
pub struct Staging {
    folder: PathBuf,
    made: Vec<Writer>,
}

impl Staging {
    pub fn beside(path: &Path) -> Result<Self> {
        Ok(Self { folder: folder_of(path).into(), made: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn create(&mut self, _: &str) -> Result<&mut Writer> {
        Ok(self.made.push_mut(Writer::default()))
    }

    pub fn install(self, set_name: &Path, moves: impl Iterator<Item = (String, PathBuf)>) -> Result<()> {
        let mut archive = ZipWriter::new(Writer::default());
        for (file, (_, path)) in self.made.into_iter().zip(moves) {
            archive.start_file(files::shown(&path), SimpleFileOptions::default()).map_err(Error::system)?;
            archive.write_all(file.get_ref())?;
        }
        replace(&set_name.with_extension("zip"), archive.finish().map_err(Error::system)?.get_ref())
    }
}

pub fn clear_abandoned(_: &Path) {}
