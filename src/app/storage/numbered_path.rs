//! Chooses unused, numbered names for new files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use noisefield_engine::base::platform::{self, files, safe_write::folder_of};

/// Returns a path such as `folder/stem-001.extension`, with the lowest number that is not in use.
///
/// A number is in use if a file in the folder has it, or one of the `reserved` paths that jobs will write. Files with
/// any suffix or extension count, so that all files with the same number belong together.
pub fn fresh_path(folder: &Path, stem: &str, extension: &str, reserved: &[PathBuf]) -> PathBuf {
    let number_of = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.to_lowercase();
        name.strip_prefix(&stem.to_lowercase())?.strip_prefix('-')?.split(['-', '.']).next()?.parse().ok()
    };
    let used_numbers: HashSet<u32> =
        files::list(folder).into_iter().chain(reserved.iter().cloned()).filter_map(number_of).collect();
    let number = (1..u32::MAX).find(|number| !used_numbers.contains(number)).unwrap_or_default();
    folder.join(format!("{stem}-{number:03}.{extension}"))
}

/// Returns the folder in which to offer to save a copy of `file`.
///
/// Returns `None` in the browser, which holds only the files that it has opened and can't write beside them.
pub fn folder_beside(file: Option<&Path>) -> Option<PathBuf> {
    if platform::IS_PAGE {
        return None;
    }
    file.map(|file| folder_of(file).to_owned())
}

/// The printable characters that some system forbids in a file's name.
const UNFIT_FOR_NAME: &str = r#"/\:*?"<>|"#;

pub fn is_unfit_for_name(letter: char) -> bool {
    UNFIT_FOR_NAME.contains(letter) || letter.is_control()
}
