//! The user's own cards in the gallery: saving files, and naming and deleting what is saved or recent.

use std::path::{Path, PathBuf};

use noisefield_engine::base::{
    error::{Error, Result, excerpt},
    platform::{self, files, safe_write},
    text_file::{extension, read_bytes},
};

use super::{
    listing::{Listing, Location, stem},
    numbered_path::{folder_beside, fresh_path, is_unfit_for_name},
    recent::{self, Entry},
    saved_state,
    store::{Store, lock},
    work::{Item, Unpacked, Work, digest},
};

/// A card that has been deleted, with all that it takes to bring it back.
pub(super) enum Deleted {
    /// The work keeps the entry's images alive.
    Recent(Entry, Option<Work>),
    File(PathBuf, Vec<u8>),
    /// A file outside the gallery's own folders, which was only taken off the list.
    Listing(PathBuf),
}

fn text_of(path: &Path) -> String {
    files::absolute(path).unwrap_or_default().display().to_string()
}

impl Store {
    /// Takes note that the window has just read or written a file, and puts the file first among the recent ones.
    pub fn note_read(&mut self, path: &Path) {
        self.state.add_recent_file(path);
        if extension(path) == "toml"
            && let Ok(bytes) = read_bytes(path)
        {
            self.state.read_files.insert(text_of(path), digest(&bytes));
        }
    }

    /// Returns whether a file holds bytes that this window has neither read nor written.
    pub fn has_unread_bytes(&self, path: &Path) -> bool {
        let on_disk = read_bytes(path).ok().map(|bytes| digest(&bytes));
        files::exists(path) && (on_disk.is_none() || on_disk.as_ref() != self.state.read_files.get(&text_of(path)))
    }

    /// Saves work to a file, which the gallery then lists. Unread work in that file goes to Recent.
    pub fn save(&mut self, work: &Work, path: &Path) -> Result<()> {
        if self.has_unread_bytes(path)
            && let Ok(work) = Work::read(path)
        {
            self.left.push(Item { lineage: rand::random(), name: stem(path), work });
            // The user's own disk may have room when the data folder has none, so a failure does not stop the saving.
            _ = self.write_now();
        }
        if self.is_in_own_folder(path) {
            let folder = safe_write::folder_of(path);
            files::make_folder(folder).map_err(|error| Error::from(error).in_file(folder))?;
        }
        work.save(path)?;
        if platform::IS_PAGE {
            work.save(&self.folders.pictures.join(path.file_name().unwrap_or_default()))?;
        }
        self.note_read(path);
        self.list_file(path);
        Ok(())
    }

    /// Returns whether a file lies where only the window puts files, so that deleting its card deletes it.
    pub fn is_in_own_folder(&self, path: &Path) -> bool {
        platform::IS_PAGE || [self.folders.scenes(), self.folders.decks()].iter().any(|own| path.parent() == Some(own))
    }

    fn list_file(&mut self, path: &Path) {
        if !self.is_in_own_folder(path) && !self.state.saved_scenes.contains(&text_of(path)) {
            self.state.saved_scenes.push(text_of(path));
        }
    }

    /// Takes a file off the window's lists, including any listing that another window has added.
    fn unlist_file(&mut self, path: &Path) {
        let name = text_of(path);
        self.state.saved_scenes.retain(|listed| *listed != name);
        self.state.recent_files.retain(|listed| *listed != name);
        self.base.saved_scenes.push(name);
    }

    /// Writes the open work, and returns what it takes to list the gallery's cards.
    pub fn listing(&mut self) -> Listing {
        // A failure is reported as usual. Work that could not be written is listed all the same.
        _ = self.write_now();
        Listing {
            folders: self.folders.clone(),
            saved_files: self.saved_files(),
            unwritten: self.left.iter().rev().map(|item| (item.name.clone(), item.work.clone())).collect(),
            open: self.open_work().each().into_iter().flatten().map(|item| item.work.clone()).collect(),
        }
    }

    /// Returns the user's own scene and deck files, sorted by file name.
    fn saved_files(&self) -> Vec<PathBuf> {
        let mut state = self.state.clone();
        state.merge(&self.base, &saved_state::peek(&self.folders));
        let in_own_folders = [self.folders.scenes(), self.folders.decks()].map(|folder| files::list(&folder)).concat();
        let mut paths: Vec<_> =
            in_own_folders.into_iter().chain(state.saved_scenes.iter().map(PathBuf::from)).collect();
        paths.retain(|path| extension(path) == "toml" && files::exists(path));
        paths.sort_by(|a, b| (a.file_name(), a).cmp(&(b.file_name(), b)));
        paths.dedup();
        paths
    }

    /// Returns the newest work of a lineage, with its name, if it is still in Recent.
    pub fn newest_of(&mut self, lineage: u32) -> Option<(String, Unpacked)> {
        _ = self.write_now();
        let (_, entry) = recent::entries(&self.folders).into_iter().find(|(_, entry)| entry.lineage == lineage)?;
        Some((entry.name, entry.work.unpack(&self.folders).ok()?))
    }

    fn entry(&self, id: &str) -> Result<Entry> {
        let entry = recent::distinct_entries(&self.folders).into_iter().find(|entry| entry.id == id);
        entry.ok_or_else(|| Error::invalid("this work is not in Recent now; open it, and save it"))
    }

    /// Gives a card a name. A recent card is then never dropped. A file is renamed, and its new path is returned.
    pub fn rename(&mut self, location: &Location, name: &str) -> Result<Option<PathBuf>> {
        let name = name.trim();
        if name.is_empty() {
            return Err(Error::invalid("a card needs a name"));
        }
        match location {
            Location::Recent(id) => {
                let _lock = lock(&self.folders.data)?;
                Entry { name: name.into(), is_named: true, ..self.entry(id)? }.shelve(&self.folders)?;
                Ok(None)
            }
            Location::File(old) if name == stem(old) => Ok(None),
            Location::File(old) => self.rename_file(old, name).map(Some),
        }
    }

    fn rename_file(&mut self, old: &Path, name: &str) -> Result<PathBuf> {
        let name = name.replace(is_unfit_for_name, "-");
        let new = folder_beside(Some(old)).unwrap_or_else(|| self.folders.scenes()).join(format!("{name}.toml"));
        // Where case does not matter, a file exists under another spelling of its own name.
        let is_taken = files::exists(&new)
            && (name.to_lowercase() != stem(old).to_lowercase()
                || files::list(safe_write::folder_of(&new)).contains(&new));
        if is_taken {
            return Err(Error::invalid("this file exists already; choose another name").in_file(&new));
        }
        files::rename(old, &new).map_err(|error| Error::from(error).in_file(old))?;
        if let Some(digest) = self.state.read_files.remove(&text_of(old)) {
            self.state.read_files.insert(text_of(&new), digest);
        }
        self.unlist_file(old);
        self.list_file(&new);
        Ok(new)
    }

    /// Deletes a card. A file in one of the user's own folders is only taken out of the gallery.
    pub fn delete(&mut self, location: &Location) -> Result<()> {
        let deleted = match location {
            Location::Recent(id) => {
                let _lock = lock(&self.folders.data)?;
                let entry = self.entry(id)?;
                let work = entry.work.unpack(&self.folders).ok().map(|unpacked| unpacked.work);
                recent::remove(&self.folders, id)?;
                Deleted::Recent(entry, work)
            }
            Location::File(path) if self.is_in_own_folder(path) => {
                let bytes = read_bytes(path).map_err(|error| error.in_file(path))?;
                files::remove(path).map_err(|error| Error::from(error).in_file(path))?;
                self.unlist_file(path);
                Deleted::File(path.clone(), bytes)
            }
            Location::File(path) => {
                self.unlist_file(path);
                Deleted::Listing(path.clone())
            }
        };
        self.deleted.push(deleted);
        Ok(())
    }

    /// Returns a sentence about the last deletion, if there is one to undo.
    pub fn last_deletion(&self) -> Option<String> {
        Some(match self.deleted.last()? {
            Deleted::Recent(entry, _) => format!("Deleted \"{}\".", excerpt(&entry.name)),
            Deleted::File(path, _) => format!("Deleted \"{}\".", excerpt(&stem(path))),
            Deleted::Listing(path) => {
                format!("Took \"{}\" out of the gallery. Its file is still there.", excerpt(&stem(path)))
            }
        })
    }

    /// Brings back the card that was deleted last.
    pub fn undo_deletion(&mut self) -> Result<()> {
        match self.deleted.last() {
            None => {}
            Some(Deleted::Recent(entry, work)) => {
                let _lock = lock(&self.folders.data)?;
                work.as_ref().map(|work| work.pack(&self.folders)).transpose()?;
                entry.shelve(&self.folders)?;
            }
            Some(Deleted::File(path, bytes)) => {
                let folder = folder_beside(Some(path)).unwrap_or_else(|| self.folders.scenes());
                let mut free_path = folder.join(path.file_name().unwrap_or_default());
                if files::exists(&free_path) {
                    free_path = fresh_path(&folder, &stem(path), "toml", &[]);
                }
                safe_write::replace(&free_path, bytes)?;
            }
            Some(Deleted::Listing(path)) => self.list_file(&path.clone()),
        }
        self.deleted.pop();
        Ok(())
    }
}
