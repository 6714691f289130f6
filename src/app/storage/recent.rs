//! The Recent shelf: a folder with one file for each piece of work that a window has shown.
//!
//! Two windows never write different work to one file. Work that is still open lies in a **draft**, whose name belongs
//! to its window. Work that has been left lies in a file that is named after its content. A draft that a killed window
//! leaves behind is an entry like any other.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use noisefield_engine::base::{
    error::{Error, Result},
    platform::{files, safe_write},
    text_file::{extension, read_text},
};
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use super::work::{Item, Packed, image_bytes};
use crate::app::window::Folders;

/// The number of entries that are kept, apart from those that the user has named.
pub const MAX_ENTRIES: usize = 200;
/// The size that those entries may have together, with their images.
pub const MAX_MEGABYTES: usize = 200;

/// The content of one file of the shelf.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    /// The [id](super::work::Work::id) of the work. Entries with one id make one card.
    pub id: String,
    pub name: String,
    /// Whether the user has chosen the name. Such an entry is never dropped.
    pub is_named: bool,
    /// The time of the last write, in seconds since 1970.
    pub time: f64,
    pub lineage: u32,
    pub work: Packed,
}

/// Returns the seconds since 1970.
pub fn now() -> f64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

impl Entry {
    fn of(item: &Item, folders: &Folders) -> Result<Self> {
        let Item { lineage, name, work } = item.clone();
        Ok(Self { id: work.id(), name, is_named: false, time: now(), lineage, work: work.pack(folders)? })
    }

    fn read(path: &Path) -> Option<Self> {
        toml::from_str(&read_text(path).ok()?).ok()
    }

    fn write(&self, path: &Path) -> Result<()> {
        files::make_folder(safe_write::folder_of(path))?;
        safe_write::replace(path, toml::to_string(self).map_err(Error::system)?.as_bytes())
    }

    /// Writes the entry to the file that is named after its content.
    pub fn shelve(&self, folders: &Folders) -> Result<()> {
        self.write(&shelved_path(folders, &self.id))
    }
}

fn shelved_path(folders: &Folders, id: &str) -> PathBuf {
    // The id of an entry that was read from a file is not trusted to be a plain name.
    let name: String = id.chars().filter(char::is_ascii_alphanumeric).collect();
    folders.recent().join(name).with_extension("toml")
}

/// Puts work that has been left on the shelf. If it is there already, it moves to the front and keeps a chosen name.
pub fn shelve(folders: &Folders, item: &Item) -> Result<()> {
    let mut entry = Entry::of(item, folders)?;
    if let Some(named) = Entry::read(&shelved_path(folders, &entry.id)).filter(|old| old.is_named) {
        entry.name = named.name;
        entry.is_named = true;
    }
    entry.shelve(folders)
}

/// Makes a window's draft hold `item`, or removes the draft if there is none. `name` must belong to that window.
pub fn update_draft(folders: &Folders, name: &str, item: Option<&Item>) -> Result<()> {
    let path = folders.recent().join(format!("draft-{name}.toml"));
    let Some(item) = item else {
        return if files::exists(&path) { Ok(files::remove(path)?) } else { Ok(()) };
    };
    let entry = Entry::of(item, folders)?;
    let is_current = |old: Entry| (&old.work, &old.name, old.lineage) == (&entry.work, &entry.name, entry.lineage);
    if Entry::read(&path).is_some_and(is_current) { Ok(()) } else { entry.write(&path) }
}

/// Returns every file of the shelf that can be read, newest first.
pub fn entries(folders: &Folders) -> Vec<(PathBuf, Entry)> {
    let paths = files::list(&folders.recent()).into_iter().filter(|path| extension(path) == "toml");
    let mut entries: Vec<_> = paths.filter_map(|path| Entry::read(&path).map(|entry| (path, entry))).collect();
    entries.sort_by(|(_, a), (_, b)| b.time.total_cmp(&a.time));
    entries
}

/// Returns one entry for each piece of work, newest first. It has the name that the user chose, if there is one.
pub fn distinct_entries(folders: &Folders) -> Vec<Entry> {
    let mut distinct: Vec<Entry> = Vec::new();
    for (_, entry) in entries(folders) {
        match distinct.iter_mut().find(|newer| newer.id == entry.id) {
            Some(newer) if entry.is_named => *newer = Entry { time: newer.time, ..entry },
            Some(_) => {}
            None => distinct.push(entry),
        }
    }
    distinct
}

/// Removes every file that holds the work with this id.
pub fn remove(folders: &Folders, id: &str) -> Result<()> {
    let mut copies = entries(folders).into_iter().filter(|(_, entry)| entry.id == id);
    Ok(copies.try_for_each(|(path, _)| files::remove(path))?)
}

/// Drops the oldest entries beyond the shelf's limits, and then the images that nothing names.
pub fn tidy(folders: &Folders) -> Result<()> {
    let entries = entries(folders);
    let (named, unnamed): (Vec<_>, Vec<_>) = entries.iter().partition(|(_, entry)| entry.is_named);
    let mut images: HashSet<&str> =
        named.iter().flat_map(|(_, entry)| &entry.work.images).map(String::as_str).collect();
    let mut ids = HashSet::new();
    let mut bytes = 0;
    for (path, Entry { id, work, .. }) in unnamed {
        let new_images: HashSet<_> =
            work.images.iter().map(String::as_str).filter(|name| !images.contains(name)).collect();
        bytes += work.text.len() + new_images.iter().copied().map(image_bytes).sum::<usize>();
        ids.insert(id);
        if ids.len() > MAX_ENTRIES || bytes > MAX_MEGABYTES * 1_000_000 {
            files::remove(path)?;
        } else {
            images.extend(new_images);
        }
    }

    // The state file names images too. So may a file that this version can't read, so these are searched as text.
    let is_entry = |path: &PathBuf| entries.iter().any(|(own, _)| own == path);
    let other_files = [&folders.data, &folders.recent()].map(|folder| files::list(folder)).concat();
    let other_files = other_files.iter().filter(|path| extension(path) == "toml" && !is_entry(path));
    let other_text: String = other_files.filter_map(|path| read_text(path).ok()).collect();
    for path in files::list(&folders.images()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !images.contains(&*name) && !other_text.contains(&format!("{name}\"")) {
            files::remove(&path)?;
        }
    }
    Ok(())
}
