//! Numbered names for new files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use crate::platform::{self, files, safe_write::folder_of};

/// `stem-001.extension`, with the first number that no file has, nor any of those that are `promised`
/// to a job. That goes for other endings too, so that the files of one number belong together.
pub fn fresh_path(folder: &Path, stem: &str, extension: &str, promised: &[PathBuf]) -> PathBuf {
    let number_of = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.to_lowercase();
        name.strip_prefix(&stem.to_lowercase())?.strip_prefix('-')?.split(['-', '.']).next()?.parse().ok()
    };
    let taken: HashSet<u32> =
        files::list(folder).into_iter().chain(promised.iter().cloned()).filter_map(number_of).collect();
    let number = (1..u32::MAX).find(|number| !taken.contains(number)).unwrap_or_default();
    folder.join(format!("{stem}-{number:03}.{extension}"))
}

/// Where a copy of `file` should be offered. A page only holds what it has opened, and can't write beside it.
pub fn folder_beside(file: Option<&Path>) -> Option<PathBuf> {
    file.filter(|_| !platform::IS_PAGE).map(|file| folder_of(file).to_owned())
}
