//! Small files, such as scenes and palettes, read and written whole.

use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};

pub const MAX_TEXT_BYTES: usize = 1_000_000;

pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len())?;
    String::from_utf8(bytes).map_err(|_| Error::invalid("this is not UTF-8 text; save it as UTF-8"))
}

/// An old file is replaced only once the new one is complete.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = AtomicWriteFile::open(behind_links(path))
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()));
    written.map_err(|error| Error::from(error).in_file(path))
}

/// Replacing a file must not replace a link that leads to it.
pub fn behind_links(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(Error::invalid("the text is over the limit of 1 MB"));
    }
    Ok(())
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
