//! Writes files so that a failure loses nothing: an old file is replaced only once the new one is
//! complete, through any links, and keeping its permissions.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use tempfile::TempDir;

use crate::error::{Error, Result};

const STAGING_PREFIX: &str = ".noisefield-";
const STAGING_LOCK: &str = "lock";

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, which need not exist yet, if it may be written.
pub fn destination(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
    let refusal = match fs::symlink_metadata(&last) {
        Ok(old) if old.is_dir() => "this is a folder; name a file",
        Ok(old) if old.is_symlink() => "this link leads in a circle",
        Ok(old) if !old.is_file() => "this is a device or a pipe; name a file",
        Ok(old) if old.permissions().readonly() => "this file is read-only; make it writable, or choose another name",
        _ if folder_of(&last).is_dir() => return Ok(last),
        _ => return Err(Error::invalid(format!("the folder {} does not exist", folder_of(&last).display()))),
    };
    Err(Error::invalid(refusal).in_file(path))
}

pub fn replace_with(path: &Path, write: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> Result<()>) -> Result<()> {
    let place = destination(path)?;
    let attempt = || {
        let mut file = BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(place)?);
        write(&mut file)?;
        file.flush()?;
        Ok(file.into_parts().0.commit()?)
    };
    attempt().map_err(|error: Error| error.in_file(path))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| Ok(file.write_all(bytes)?))
}

/// A hidden folder for files that have to be made by name before they are moved into place.
pub struct Staging {
    /// Held for as long as this process lives. It is dropped before its folder.
    _lock: File,
    folder: TempDir,
}

impl Staging {
    /// Also clears away those that killed processes have left in the same folder.
    pub fn beside(path: &Path) -> Result<Self> {
        let place = destination(path)?;
        let attempt = || {
            clear_abandoned(folder_of(&place));
            let folder = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(folder_of(&place))?;
            // It gets its name only once it is locked. Where there are no locks, it is never cleared.
            let unnamed = folder.path().join("new");
            let lock = File::create(&unnamed)?;
            if lock.try_lock().is_ok() {
                fs::rename(unnamed, folder.path().join(STAGING_LOCK))?;
            }
            Ok(Self { _lock: lock, folder })
        };
        attempt().map_err(|error: Error| error.in_file(path))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn create(&mut self, name: &str) -> Result<BufWriter<File>> {
        Ok(BufWriter::new(File::create(self.path().join(name))?))
    }

    /// Moves the files that were made in it, each by its name to its place. Only a page needs a name for them all.
    pub fn install(self, _whole: &Path, mut places: impl Iterator<Item = (String, PathBuf)>) -> Result<()> {
        places.try_for_each(|(name, path)| self.install_one(&name, &path))
    }

    fn install_one(&self, name: &str, path: &Path) -> Result<()> {
        let made = self.path().join(name);
        let place = destination(path)?;
        let moved = match fs::metadata(&place) {
            Ok(old) => fs::set_permissions(&made, old.permissions()),
            Err(_) => Ok(()),
        };
        match moved.and_then(|()| fs::rename(&made, place)) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                replace_with(path, |file| Ok(io::copy(&mut File::open(made)?, file).map(drop)?))
            }
            moved => moved.map_err(|error| Error::from(error).in_file(path)),
        }
    }
}

pub fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staging = entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX);
        let lock = || File::options().write(true).open(entry.path().join(STAGING_LOCK));
        if is_staging && lock().is_ok_and(|lock| lock.try_lock().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}
