//! Passes commands, scenes and slides between the studio and the Learn view.

use std::path::Path;

use noisefield_engine::{
    base::{
        error::Result,
        platform::{self, files},
    },
    deck::{Deck, MAX_CONTROLS, SecondScene, Slide},
    export::Export,
    scene::{ExportSettings, Scene, differences, keys},
    values::param::Key,
    work::jobs::Priority,
};

use super::Studio;
use crate::app::{
    actions::command::Command,
    dialogs::{Dialog, FileDialog},
    document::origin::Origin,
    storage::numbered_path::{folder_beside, fresh_path},
};

/// The keys that a new slide has controls for, unless its comparison suggests others.
const DEFAULT_CONTROLS: [&Key; 3] = [keys::noise::SEED, keys::noise::OCTAVES, keys::noise::PERSISTENCE];

impl Studio {
    /// Applies a command to the lesson or the deck, where it would otherwise change the studio's hidden scene.
    ///
    /// A command that has no meaning in the Learn view is ignored.
    pub(super) fn run_in_lesson(&mut self, command: Command) -> Result<()> {
        // The outer option is `Some` if the user's own deck is in view, and the inner one if that deck has a file.
        let deck_file = self.learn.user_deck_in_view().map(|deck| deck.file.clone());
        match (command, deck_file) {
            (Command::TogglePlay, _) => self.learn.toggle_play(),
            (Command::Undo, Some(_)) => {
                if let Some(deck) = &mut self.learn.user_deck {
                    deck.undo();
                }
            }
            (Command::Redo, Some(_)) => {
                if let Some(deck) = &mut self.learn.user_deck {
                    deck.redo();
                }
            }
            (Command::Save, Some(Some(file))) if self.store.has_unread_bytes(&file) => {
                self.ask_to_replace(FileDialog::save_deck(&file));
            }
            (Command::Save, Some(Some(file))) => self.save_deck(&file)?,
            (Command::Save | Command::SaveAs, Some(_)) => self.ask_where_to_save_deck(),
            (Command::Export, Some(_)) => self.ask_to_export_deck(),
            _ => {}
        }
        Ok(())
    }

    /// Opens the scene of the current lesson step or slide in the studio, with its comparison, as one undo step.
    pub(super) fn open_lesson_scene(&mut self) {
        let Some(lesson) = self.learn.hand_over() else { return };
        self.open(lesson.scene, Origin::untitled(), !lesson.is_paused);
        self.document.pin(lesson.pinned);
        self.document.wipe = lesson.wipe;
        self.document.amend_last_undo_step();
        self.notices
            .add_info(format!("{} Undo brings your own back.", lesson.remark.unwrap_or("This is the lesson's scene.")));
    }

    /// Returns a slide with the studio's picture, comparison and open tools, and controls for the keys that differ.
    pub(super) fn as_slide(&self) -> Slide {
        let for_slide = |scene: &Scene| {
            let mut scene = scene.clone();
            scene.export = ExportSettings { transparent: scene.export.transparent, ..Default::default() };
            // A drawing or an animation is rewound, so that it plays from the start when its slide opens.
            if scene.is_drawing() || !scene.tracks.is_empty() { scene.without_playhead() } else { scene }
        };
        let scene = for_slide(&self.document.scene);
        let pinned = self.document.pinned_at_current_step().as_ref().map(for_slide);
        let all_differences = pinned.iter().flat_map(|pinned| differences(pinned, &scene));
        let mut controls: Vec<_> = all_differences
            .filter_map(|difference| Slide::control_for(&scene, &difference.key).ok())
            .take(MAX_CONTROLS)
            .collect();
        if controls.is_empty() {
            controls.extend(DEFAULT_CONTROLS.map(|key| scene.key_of_main_noise(key)));
        }
        let beside = pinned.map(|scene| SecondScene {
            scene,
            is_target: false,
            wipe: self.document.wipe,
            labels: Default::default(),
        });
        Slide { scene, beside, controls, overlays: self.viewer.inspector.open_tools(), ..Slide::default() }
    }

    pub(super) fn add_slide(&mut self) -> Result<()> {
        self.learn.add_slide(self.as_slide())?;
        self.is_learning = true;
        Ok(())
    }

    /// Opens a deck in the Learn view. `path` is the file that it came from, if any.
    pub(super) fn open_deck(&mut self, deck: Deck, path: Option<&Path>) {
        if let Some(path) = path {
            self.store.note_read(path);
        }
        self.observe_work();
        let had_unsaved_changes = self.learn.open(deck, path);
        if had_unsaved_changes {
            self.notices.add_info("The deck before is in the gallery, under Recent.");
        }
        self.is_learning = true;
    }

    pub(super) fn ask_where_to_save_deck(&mut self) {
        let file = self.learn.user_deck.as_ref().and_then(|deck| deck.file.as_deref());
        let usual_folder = if platform::IS_PAGE { self.store.folders.scenes() } else { self.store.export_folder() };
        let path = fresh_path(&folder_beside(file).unwrap_or(usual_folder), "deck", "toml", &[]);
        self.dialog = Some(Dialog::File(FileDialog::save_deck(&path)));
    }

    pub(super) fn save_deck(&mut self, path: &Path) -> Result<()> {
        if let Some(deck) = &mut self.learn.user_deck {
            self.store.save(&deck.item().work, path)?;
            deck.mark_saved(path);
        }
        self.notices.add_info(format!("Saved {}", files::shown(path)));
        self.close_dialog();
        Ok(())
    }

    /// Exports the user's answer to the current exercise as a picture, which carries its scene.
    pub(super) fn hand_in(&mut self) -> Result<()> {
        let Some(mut answer) = self.learn.hand_over() else { return Ok(()) };
        answer.scene.export = ExportSettings::default();
        let path = self.fresh_picture_path(&format!("answer-{}", self.learn.file_stem()));
        let export = Export::new(&answer.scene, path)?;
        self.file_jobs.export(&export, Priority::Snapshot);
        Ok(())
    }
}
