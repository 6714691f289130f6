//! Scenes on disk: as TOML files, and inside the PNGs that they made.

use std::{
    io::{self, BufReader},
    path::Path,
};

use png::DecodingError;

use super::Scene;
use crate::{
    error::{Error, Result},
    platform::{files, safe_write},
    text_file::{MAX_TEXT_BYTES, extension, is_media, read_text},
};

/// The keyword of the text chunk that holds a PNG's scene.
pub const PNG_KEYWORD: &str = "noisefield";

impl Scene {
    /// Opens a scene file, or the scene inside a `.png` or `.apng` that was exported from one.
    ///
    /// # Errors
    /// If the file can't be read, is cut short, or holds no valid scene.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let none = || {
            Error::invalid(if is_png(path) {
                "this PNG has no scene in it; only those that noisefield exports do"
            } else {
                "this kind of file holds no scene; a .toml or an exported .png does"
            })
        };
        Self::find_in(path)?.ok_or_else(|| none().in_file(path))
    }

    /// `None` for a picture that has none.
    pub(crate) fn find_in(path: &Path) -> Result<Option<Self>> {
        let text = match path {
            _ if is_png(path) => text_in_png(path),
            _ if is_media(path) => Ok(None),
            _ => read_text(path).map(Some),
        };
        text.and_then(|text| text.as_deref().map(Self::from_toml).transpose()).map_err(|error| error.in_file(path))
    }

    /// Writes the scene as TOML. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// If the file is read-only, or can't be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        safe_write::replace(path.as_ref(), self.to_toml().as_bytes())
    }
}

fn is_png(path: &Path) -> bool {
    ["png", "apng"].contains(&extension(path).as_str())
}

fn text_in_png(path: &Path) -> Result<Option<String>> {
    let explain = |error| match error {
        DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::invalid("this PNG is truncated")
        }
        DecodingError::IoError(error) => error.into(),
        other => Error::invalid(format!("this is not a readable PNG ({other})")),
    };
    let mut reader = png::Decoder::new(BufReader::new(files::open(path)?)).read_info().map_err(explain)?;
    // Editors may move text behind the pixels, and only the end shows whether the file is whole.
    reader.finish().map_err(explain)?;
    scene_chunk(reader.info()).transpose().map_err(|_| {
        Error::invalid(format!(
            "the scene in this PNG is damaged, or over the limit of {} MB",
            MAX_TEXT_BYTES / 1_000_000
        ))
    })
}

/// We write `iTXt`. Other programs save the same bytes again as `tEXt` or `zTXt`, which are meant to be Latin-1.
fn scene_chunk(info: &png::Info) -> Option<Result<String, DecodingError>> {
    let from_latin1 = |text: &str| String::from_utf8_lossy(&text.chars().map(|c| c as u8).collect::<Vec<_>>()).into();
    if let Some(mut chunk) = info.utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD).cloned() {
        return Some(chunk.decompress_text_with_limit(MAX_TEXT_BYTES).and_then(|()| chunk.get_text()));
    }
    if let Some(mut chunk) = info.compressed_latin1_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD).cloned() {
        let text = chunk.decompress_text_with_limit(MAX_TEXT_BYTES).and_then(|()| chunk.get_text());
        return Some(text.map(|text| from_latin1(&text)));
    }
    let chunk = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD)?;
    Some(Ok(from_latin1(&chunk.text)))
}
