//! Writes files so that a failure loses nothing: an old file is replaced only once the new one is
//! complete, through any links, and keeping its permissions.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use tempfile::TempDir;

use crate::base::error::{Error, Result};

const STAGING_PREFIX: &str = ".noisefield-";
const STAGING_LOCK: &str = "lock";

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Follows any links from `path` to the file to write, which need not exist yet. Fails if it may not be written.
pub fn destination(path: &Path) -> Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| fs::read_link(link).ok().map(|target| folder_of(link).join(target));
    let last = std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default();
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

/// Writes a file through `write`, and replaces the old one only if that succeeds.
pub fn replace_with(path: &Path, write: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> Result<()>) -> Result<()> {
    let destination_path = destination(path)?;
    let attempt = || {
        let mut file = BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(destination_path)?);
        write(&mut file)?;
        file.flush()?;
        Ok(file.into_parts().0.commit()?)
    };
    attempt().map_err(|error: Error| error.in_file(path))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| Ok(file.write_all(bytes)?))
}

/// A hidden folder in which files are written before they are moved to their destinations.
pub struct Staging {
    /// The lock that shows that this folder's process is alive. It is declared first, so it is dropped first.
    _lock: File,
    folder: TempDir,
}

impl Staging {
    /// Creates the folder beside `path`, and removes any that killed processes have left there.
    pub fn beside(path: &Path) -> Result<Self> {
        let destination_path = destination(path)?;
        let attempt = || {
            clear_abandoned(folder_of(&destination_path));
            let folder = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(folder_of(&destination_path))?;
            // The lock file gets its name only once it is locked. Without locks, the folder is never cleared.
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

    /// Moves each staged file, given by its name, to its path. Only the browser uses the name of the set.
    pub fn install(self, _set_name: &Path, mut moves: impl Iterator<Item = (String, PathBuf)>) -> Result<()> {
        moves.try_for_each(|(name, path)| self.install_one(&name, &path))
    }

    fn install_one(&self, name: &str, path: &Path) -> Result<()> {
        let made = self.path().join(name);
        let destination_path = destination(path)?;
        let moved = match fs::metadata(&destination_path) {
            Ok(old) => fs::set_permissions(&made, old.permissions()),
            Err(_) => Ok(()),
        };
        match moved.and_then(|()| fs::rename(&made, destination_path)) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                replace_with(path, |file| Ok(io::copy(&mut File::open(made)?, file).map(drop)?))
            }
            moved => moved.map_err(|error| Error::from(error).in_file(path)),
        }
    }
}

/// Removes the staging folders in `folder` whose processes have ended.
pub fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staging = entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX);
        let lock = || File::options().write(true).open(entry.path().join(STAGING_LOCK));
        if is_staging && lock().is_ok_and(|lock| lock.try_lock().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}
