//! Reads the small text files that users type: scenes and palettes.

use std::{fs::File, io::Read, path::Path};

use crate::error::{Error, Result};

pub const MAX_TEXT_BYTES: usize = 1_000_000;

pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len())?;
    String::from_utf8(bytes).map_err(|_| Error::invalid("this is not UTF-8 text; save it as UTF-8"))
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
