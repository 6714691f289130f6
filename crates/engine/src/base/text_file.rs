//! Reads small files, such as scenes and palettes, within a limit on their size.

use std::{io::Read, path::Path};

use crate::base::{
    error::{Error, Result},
    platform::files,
};

const MAX_MEGABYTES: usize = 64;
pub const MAX_TEXT_BYTES: usize = MAX_MEGABYTES * 1_000_000;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len())?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?).map_err(|_| Error::invalid("this is not UTF-8 text; save it as UTF-8"))
}

pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(Error::invalid(format!("the text is over the limit of {MAX_MEGABYTES} MB")));
    }
    Ok(())
}

/// Returns a path's extension in lower case, or an empty string if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns whether a path has the extension of a picture, a video or a map.
pub fn is_media(path: &Path) -> bool {
    const EXTENSIONS: &str = "png apng jpg jpeg webp gif bmp tif tiff tga avif heic svg mp4 webm exr r16 raw npy";
    EXTENSIONS.split(' ').any(|known| known == extension(path))
}
