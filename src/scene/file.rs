//! Scenes on disk: as TOML files, and inside the PNGs that they made.

use std::{
    fs::File,
    io::{self, BufReader},
    path::Path,
};

use png::DecodingError;

use super::Scene;
use crate::{
    error::{Error, Result},
    text_file::{MAX_TEXT_BYTES, extension, read_text, replace_file},
};

/// The keyword of the iTXt chunk that holds a PNG's scene.
pub const PNG_KEYWORD: &str = "noisefield";

impl Scene {
    /// Opens a scene file, or the scene inside a `.png` or `.apng` that was exported from one.
    ///
    /// # Errors
    /// If the file can't be read, is cut short, or holds no valid scene.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = match extension(path).as_str() {
            "png" | "apng" => text_in_png(path),
            "gif" | "mp4" | "svg" | "exr" | "r16" | "jpg" | "jpeg" => {
                Err(Error::invalid("this kind of file holds no scene; a .toml or an exported .png does"))
            }
            _ => read_text(path),
        };
        text.and_then(|text| Self::from_toml(&text)).map_err(|error| error.in_file(path))
    }

    /// Writes the scene as TOML. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// If the file can't be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path.as_ref(), self.to_toml().as_bytes())
    }
}

fn text_in_png(path: &Path) -> Result<String> {
    let explain = |error| match error {
        DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::invalid("this PNG is truncated")
        }
        DecodingError::IoError(error) => error.into(),
        other => Error::invalid(format!("this is not a readable PNG ({other})")),
    };
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info().map_err(explain)?;
    // Editors may move text behind the pixels, and only the end shows whether the file is whole.
    reader.finish().map_err(explain)?;
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD);
    let mut chunk = chunk
        .cloned()
        .ok_or_else(|| Error::invalid("this PNG has no scene in it; only those that noisefield exports do"))?;
    let unpacked = chunk.decompress_text_with_limit(MAX_TEXT_BYTES).and_then(|()| chunk.get_text());
    unpacked.map_err(|_| Error::invalid("the scene in this PNG is damaged, or over the limit of 1 MB"))
}
