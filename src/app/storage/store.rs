//! Watches the work that a window has open, and writes it and the window's state in the background.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use noisefield_engine::base::{
    error::{Error, Result, catch_panic},
    platform::{self, Spawned, files},
};

use super::{
    cards::Deleted,
    numbered_path::fresh_path,
    recent,
    saved_state::{self, State},
    work::{Item, Packed, Unpacked},
};
use crate::app::window::Folders;

/// The minimum time between two writes of edits. A crash loses the edits of about this much time.
const MIN_INTERVAL: Duration = Duration::from_secs(2);
/// The minimum time between two writes when only the playhead has moved.
const PLAYHEAD_INTERVAL: Duration = Duration::from_secs(30);

/// One thing for each place in which a window can have work open.
#[derive(Debug, Clone, PartialEq)]
pub struct Slots<T> {
    pub scene: Option<T>,
    pub pinned: Option<T>,
    pub deck: Option<T>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { scene: None, pinned: None, deck: None }
    }
}

impl<T> Slots<T> {
    pub fn each(&self) -> [Option<&T>; 3] {
        [&self.scene, &self.pinned, &self.deck].map(Option::as_ref)
    }
}

/// What has changed since the last write, from the least urgent to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Nothing,
    Playhead,
    Edit,
    /// The user has left a piece of work, so the screen no longer holds it.
    Departure,
}

/// One window's keeper of work and state.
pub struct Store {
    pub folders: Folders,
    /// The state without its work, which is packed into it only for writing.
    pub state: State,
    /// The work that the state file held at startup, until the studio takes it.
    pub restored: Slots<Unpacked>,
    /// An error from reading or writing, which the window has not shown yet.
    pub unreported_error: Option<Error>,
    /// The work that has been left and is not in Recent yet, oldest first.
    pub(super) left: Vec<Item>,
    /// The cards that have been deleted, so that they can be brought back.
    pub(super) deleted: Vec<Deleted>,
    /// The state as it was last read or written.
    pub(super) base: State,
    /// A random number that names this window's drafts.
    window: u32,
    open: Slots<Item>,
    change: Change,
    written_at: Duration,
    /// The background task of the latest write, which returns its order.
    writer: Option<Spawned<(Order, Result<()>)>>,
    /// Whether the last write failed. A failure is reported only when the write before it succeeded.
    is_failing: bool,
}

/// Everything that one write needs.
struct Order {
    folders: Folders,
    window: u32,
    state: State,
    base: State,
    open: Slots<Item>,
    left: Vec<Item>,
    /// Whether the window is closing, so that it leaves its open work too.
    is_last: bool,
}

/// Reads the state file, and takes its work out of it.
fn read(folders: &Folders) -> Result<(State, Slots<Unpacked>)> {
    let state = saved_state::read(folders)?;
    let unpack = |packed: Option<&Packed>| packed.map(|packed| packed.unpack(folders)).transpose();
    let restored = Slots {
        scene: unpack(state.packed_scene().as_ref())?,
        pinned: unpack(state.pinned.as_ref())?,
        deck: unpack(state.own_deck.as_ref())?,
    };
    Ok((State { scene: None, images: Vec::new(), pinned: None, own_deck: None, ..state }, restored))
}

impl Store {
    /// Reads the saved state, which never fails. A file that can't be read is renamed, so that it is not overwritten.
    pub fn open(folders: Folders) -> Self {
        let path = folders.state_file();
        let loaded = if files::exists(&path) { read(&folders) } else { Ok(Default::default()) };
        let mut unreported_error = None;
        if let Err(error) = &loaded {
            let backup = fresh_path(&folders.data, "state-unreadable", "toml", &[]);
            let renaming = files::rename(&path, &backup);
            let kept_at = if renaming.is_ok() { &backup } else { &path };
            let message =
                format!("The saved state could not be read ({error}). It is kept as {}", files::shown(kept_at));
            unreported_error = Some(Error::invalid(message));
        }
        let (mut state, restored) = loaded.unwrap_or_default();
        let base = state.clone();
        // A browser keeps no file that was only opened.
        if platform::IS_PAGE {
            state.recent_files.retain(|file| files::exists(file.as_ref()));
        }
        Self {
            folders,
            state,
            restored,
            unreported_error,
            left: Vec::new(),
            deleted: Vec::new(),
            base,
            window: rand::random(),
            open: Slots::default(),
            change: Change::Nothing,
            written_at: Duration::ZERO,
            writer: None,
            is_failing: false,
        }
    }

    /// Takes note of the work that is open now. Work that something else has replaced is due to be written to Recent.
    ///
    /// Call this after everything that can change the work. It is the only way in which work reaches Recent.
    pub fn observe(&mut self, open: Slots<Item>) {
        if self.open == open {
            return;
        }
        let before = std::mem::replace(&mut self.open, open);
        for (old, new) in before.each().into_iter().zip(self.open.each()) {
            let change = match (old, new) {
                _ if old == new => Change::Nothing,
                (Some(old), _) if new.is_none_or(|new| new.lineage != old.lineage) => {
                    self.left.extend(old.is_worth_keeping().then(|| old.clone()));
                    Change::Departure
                }
                (Some(old), Some(new)) if old.work.without_playhead() == new.work.without_playhead() => {
                    Change::Playhead
                }
                _ => Change::Edit,
            };
            self.change = self.change.max(change);
        }
    }

    /// Returns the work that was last observed.
    pub fn open_work(&self) -> &Slots<Item> {
        &self.open
    }

    /// Collects a write that has ended, and starts one if it is due. Returns whether to call again soon.
    ///
    /// `now` must not come from egui's clock, which stands still while the window is hidden.
    pub fn update(&mut self, now: Duration) -> bool {
        if self.writer.as_ref().is_some_and(|writer| !writer.is_finished()) {
            return true;
        }
        _ = self.finish_writing();
        let change = if self.state == self.base { self.change } else { self.change.max(Change::Edit) };
        let interval = match change {
            Change::Nothing => return false,
            Change::Playhead => PLAYHEAD_INTERVAL,
            Change::Departure if !self.is_failing => Duration::ZERO,
            Change::Edit | Change::Departure => MIN_INTERVAL,
        };
        let is_due = now.saturating_sub(self.written_at) >= interval;
        if is_due {
            self.written_at = now;
            self.start_writing(false);
        }
        is_due || change > Change::Playhead
    }

    /// Writes everything, and waits for that.
    pub fn write_now(&mut self) -> Result<()> {
        self.start_writing(false);
        self.finish_writing()
    }

    /// Moves the open work to Recent, as the window closes.
    pub fn close(&mut self) -> Result<()> {
        self.start_writing(true);
        self.finish_writing()
    }

    fn start_writing(&mut self, is_last: bool) {
        _ = self.finish_writing();
        self.change = Change::Nothing;
        let order = Order {
            folders: self.folders.clone(),
            window: self.window,
            state: self.state.clone(),
            base: self.base.clone(),
            open: self.open.clone(),
            left: self.left.clone(),
            is_last,
        };
        self.writer = Some(platform::spawn(move || {
            let outcome = catch_panic(|| order.write()).flatten();
            (order, outcome)
        }));
    }

    /// Waits for the current write, if there is one. After a failure, everything is due to be written again.
    fn finish_writing(&mut self) -> Result<()> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let (order, outcome) = writer.join().expect("the writer catches its own panic");
        let outcome = outcome.map_err(|error| error.at("Your work can't be remembered"));
        match &outcome {
            Ok(()) => {
                self.left.drain(..order.left.len());
                self.base = order.state;
            }
            Err(error) => {
                self.change = self.change.max(Change::Edit);
                if !self.is_failing {
                    self.unreported_error = Some(error.clone());
                }
            }
        }
        self.is_failing = outcome.is_err();
        outcome
    }

    /// Returns whether any work that has been left is still only in memory.
    pub fn has_unwritten_work(&self) -> bool {
        !self.left.is_empty()
    }

    /// Returns the folder of the last export if it still exists, and otherwise the user's pictures folder.
    pub fn export_folder(&self) -> PathBuf {
        let chosen = self.state.export_folder.as_ref().map(PathBuf::from).filter(|folder| folder.is_dir());
        chosen.unwrap_or_else(|| self.folders.pictures.clone())
    }
}

/// Keeps other windows from writing to the data folder until the result is dropped.
pub(super) fn lock(data: &Path) -> Result<impl Sized + use<>> {
    files::make_folder(data)?;
    Ok(files::lock(&data.join("state.lock"))?)
}

impl Order {
    /// Writes in an order that loses nothing if it stops anywhere: what was left is shelved before its draft changes.
    fn write(&self) -> Result<()> {
        let Self { folders, open, .. } = self;
        let _lock = lock(&folders.data)?;
        for item in &self.left {
            recent::shelve(folders, item)?;
        }
        for (slot, item) in open.each().into_iter().enumerate() {
            let mut item = item.filter(|item| item.is_worth_keeping());
            if let Some(item) = item.take_if(|_| self.is_last) {
                recent::shelve(folders, item)?;
            }
            recent::update_draft(folders, &format!("{:08x}-{slot}", self.window), item)?;
        }

        let pack = |item: &Option<Item>| item.as_ref().map(|item| item.work.pack(folders)).transpose();
        let (scene, images) = pack(&open.scene)?.map(|packed| (packed.text, packed.images)).unzip();
        let mut state = State {
            scene,
            images: images.unwrap_or_default(),
            pinned: pack(&open.pinned)?,
            own_deck: pack(&open.deck)?,
            ..self.state.clone()
        };
        // Only the files that the next window will open are worth knowing about.
        let own_files = [state.file.clone(), state.deck_file.clone()];
        state.read_files.retain(|file, _| own_files.iter().flatten().any(|own| own == file));
        let on_disk = saved_state::peek(folders);
        state.merge(&self.base, &on_disk);
        state.write(folders)?;

        if self.is_last || !self.left.is_empty() || state.all_images() != on_disk.all_images() {
            recent::tidy(folders)?;
        }
        Ok(())
    }
}
