//! Numbered names for new files.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

/// `stem-001.extension`, with the first number from `from` on that no file has. That goes for other
/// endings too, so that the files of one number belong together.
pub fn fresh_path_from(folder: &Path, stem: &str, extension: &str, from: u32) -> (PathBuf, u32) {
    let number_in = |name: &str| name.strip_prefix(stem)?.strip_prefix('-')?.split(['-', '.']).next()?.parse().ok();
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let taken: HashSet<u32> = files.filter_map(|file| number_in(&file.file_name().to_str()?.to_lowercase())).collect();
    let number = (from..u32::MAX).find(|number| !taken.contains(number)).unwrap_or(from);
    (folder.join(format!("{stem}-{number:03}.{extension}")), number)
}

pub fn fresh_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    fresh_path_from(folder, stem, extension, 1).0
}
