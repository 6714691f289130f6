//! Lists the user's recent and saved work for the gallery. That reads many files, so a job does it.

use std::path::{Path, PathBuf};

use noisefield_engine::base::error::Result;
use serde::{Deserialize, Serialize};

use super::{
    recent,
    work::{Packed, Unpacked, Work},
};
use crate::app::window::Folders;

/// Where a card's work lies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Location {
    /// The entries of Recent with this id.
    Recent(String),
    File(PathBuf),
}

/// A piece of the user's work, as the gallery lists it.
#[derive(Clone, Serialize, Deserialize)]
pub struct OwnCard {
    pub location: Location,
    pub name: String,
    /// The seconds since the work was written to Recent. It is `None` for work that is never dropped.
    pub age: Option<f64>,
    /// Whether the work is open in this window, and so would be written to Recent again if it were deleted.
    pub is_open: bool,
    pub work: CardWork,
}

/// A card's work. That of Recent stays packed until it is wanted, because it may have many images.
#[derive(Clone, Serialize, Deserialize)]
pub enum CardWork {
    Packed(Packed, Folders),
    Read(Result<Unpacked>),
}

/// What the window knows about the user's work without reading any of it.
#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub(super) folders: Folders,
    pub(super) saved_files: Vec<PathBuf>,
    /// The names and contents of the work that could not be written to Recent, newest first.
    pub(super) unwritten: Vec<(String, Work)>,
    pub(super) open: Vec<Work>,
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn whole(work: Work) -> Unpacked {
    Unpacked { work, layers_without_image: Vec::new() }
}

impl OwnCard {
    /// Reads the card's work. A file is read again, because another window may have written it since it was listed.
    pub fn read(&self) -> Result<Unpacked> {
        match (&self.location, &self.work) {
            (Location::File(path), _) => Work::read(path).map(whole),
            (Location::Recent(_), CardWork::Packed(packed, folders)) => packed.unpack(folders),
            (Location::Recent(_), CardWork::Read(work)) => work.clone(),
        }
    }
}

impl Listing {
    /// Returns the cards of Recent, newest first, and those of the saved files, by name.
    ///
    /// Work that a saved file holds has only that file's card, unless the user has named it in Recent.
    pub fn cards(&self) -> [Vec<OwnCard>; 2] {
        let mut saved_ids = Vec::new();
        let mut saved = Vec::new();
        for path in &self.saved_files {
            let work = Work::read(path);
            saved_ids.extend(work.as_ref().ok().map(Work::id));
            let (location, work) = (Location::File(path.clone()), CardWork::Read(work.map(whole)));
            saved.push(OwnCard { location, name: stem(path), age: None, is_open: false, work });
        }

        let unwritten = self.unwritten.iter().cloned().map(|(name, work)| OwnCard {
            location: Location::Recent(work.id()),
            name,
            age: Some(0.0),
            is_open: false,
            work: CardWork::Read(Ok(whole(work))),
        });
        let open_ids: Vec<_> = self.open.iter().map(Work::id).collect();
        let entries = recent::distinct_entries(&self.folders).into_iter();
        let shelved = entries.filter(|entry| entry.is_named || !saved_ids.contains(&entry.id)).map(|entry| OwnCard {
            is_open: open_ids.contains(&entry.id),
            location: Location::Recent(entry.id),
            name: entry.name,
            age: (!entry.is_named).then(|| recent::now() - entry.time),
            work: CardWork::Packed(entry.work, self.folders.clone()),
        });
        [unwritten.chain(shelved).collect(), saved]
    }
}
