//! Reads the text chunk in which an exported PNG carries its scene.

use std::{
    io::{self, BufReader},
    path::Path,
};

use png::DecodingError;

use crate::base::{
    error::{Error, Result},
    platform::files,
    text_file::{MAX_TEXT_BYTES, extension},
};

/// The keyword of the text chunk that holds a PNG's scene.
pub const PNG_KEYWORD: &str = "noisefield";

pub fn is_png(path: &Path) -> bool {
    ["png", "apng"].contains(&extension(path).as_str())
}

/// Returns the text of the scene in a PNG, if it has one.
pub fn text_in_png(path: &Path) -> Result<Option<String>> {
    let explain = |error| match error {
        DecodingError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Error::invalid("this PNG is truncated")
        }
        DecodingError::IoError(error) => error.into(),
        other => Error::invalid(format!("this is not a readable PNG ({other})")),
    };
    // The decoder counts a chunk twice: as it is read, and as text. Its buffer also grows by doubling.
    let limits = png::Limits { bytes: 4 * MAX_TEXT_BYTES };
    let decoder = png::Decoder::new_with_limits(BufReader::new(files::open(path)?), limits);
    let mut reader = decoder.read_info().map_err(explain)?;
    // Editors may move text chunks after the pixels, and only reading to the end shows whether the file is complete.
    reader.finish().map_err(explain)?;
    let text = scene_chunk(reader.info()).transpose().ok();
    text.filter(|text| text.as_ref().is_none_or(|text| text.len() <= MAX_TEXT_BYTES)).ok_or_else(|| {
        Error::invalid(format!(
            "the scene in this PNG is damaged, or over the limit of {} MB",
            MAX_TEXT_BYTES / 1_000_000
        ))
    })
}

/// Returns the text of the chunk that holds the scene.
///
/// We write it as `iTXt`. Other programs save the same UTF-8 bytes again as `tEXt` or `zTXt`, which the decoder reads
/// as Latin-1, so that conversion is undone.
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
