//! What passes between the studio and the Learn view.

use std::path::Path;

use super::Studio;
use crate::{
    app::{
        command::Command,
        dialogs::{Dialog, FileDialog},
        fresh_name::{folder_beside, fresh_path},
        learn::OwnDeck,
        origin::Origin,
    },
    deck::{Beside, Deck, MAX_CONTROLS, Slide},
    error::Result,
    export::Export,
    jobs::Priority,
    platform::files,
    scene::{ExportSettings, Scene},
};

const USUAL_CONTROLS: [&str; 3] = ["noise.seed", "noise.octaves", "noise.persistence"];

impl Studio {
    /// For the commands that would otherwise change the work that a lesson hides.
    pub(super) fn run_in_lesson(&mut self, command: Command) -> Result<()> {
        match (command, self.learn.own_in_view().map(|own| own.file.clone())) {
            (Command::TogglePlay, _) => self.learn.toggle_play(),
            (Command::Undo, Some(_)) => self.learn.own.iter_mut().for_each(OwnDeck::undo),
            (Command::Redo, Some(_)) => self.learn.own.iter_mut().for_each(OwnDeck::redo),
            (Command::Save, Some(Some(file))) if self.learn.own.as_ref().is_some_and(OwnDeck::is_changed_elsewhere) => {
                self.notices.say("The file may have been changed since it was opened here.");
                self.dialog = Some(Dialog::File(FileDialog::save_deck(&file)));
            }
            (Command::Save, Some(Some(file))) => self.save_deck(&file)?,
            (Command::Save | Command::SaveAs, Some(file)) => {
                let folder = folder_beside(file.as_deref()).unwrap_or_else(|| self.store.export_folder());
                self.dialog = Some(Dialog::File(FileDialog::save_deck(&fresh_path(&folder, "deck", "toml", &[]))));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn take_lesson_scene(&mut self) {
        let Some(handed) = self.learn.hand_over() else { return };
        self.open(handed.scene, Origin::untitled(), !handed.is_paused);
        self.document.pin(handed.pinned);
        self.document.wipe = handed.wipe;
        self.document.join_gesture();
        self.notices
            .say(format!("{} Undo brings your own back.", handed.remark.unwrap_or("This is the lesson's scene.")));
    }

    /// The picture, its comparison and its tools, with controls for the keys that are being compared.
    pub(super) fn as_slide(&self) -> Slide {
        let for_slide = |scene: &Scene| {
            let mut scene = scene.clone();
            scene.export = ExportSettings { transparent: scene.export.transparent, ..Default::default() };
            // A drawing grows as its slide opens.
            if scene.is_drawing() || !scene.tracks.is_empty() { scene.timeless() } else { scene }
        };
        let scene = for_slide(&self.document.scene);
        let pinned = self.document.pinned_now().as_ref().map(for_slide);
        let differences = pinned.iter().flat_map(|pinned| pinned.differences(&scene));
        let mut controls: Vec<_> = differences
            .filter_map(|difference| Slide::control_for(&scene, &difference.key).ok())
            .take(MAX_CONTROLS)
            .collect();
        if controls.is_empty() {
            controls.extend(USUAL_CONTROLS.map(Into::into));
        }
        let beside = pinned.map(|scene| Beside {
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

    pub(super) fn open_deck(&mut self, deck: Deck, path: Option<&Path>) {
        path.inspect(|path| self.store.state.note_recent(path));
        match self.learn.open(deck, path) {
            Ok(remark) => self.notices.say_any(remark),
            Err(error) => self.notices.complain(&error),
        }
        self.is_learning = true;
    }

    pub(super) fn save_deck(&mut self, path: &Path) -> Result<()> {
        self.learn.own.iter_mut().try_for_each(|own| own.save(path))?;
        self.store.state.note_recent(path);
        self.notices.say(format!("Saved {}", files::shown(path)));
        self.close_dialog();
        Ok(())
    }

    pub(super) fn hand_in(&mut self) -> Result<()> {
        let Some(mut handed) = self.learn.hand_over() else { return Ok(()) };
        handed.scene.export = ExportSettings::default();
        let export =
            Export::new(&handed.scene, self.fresh_picture_path(&format!("answer-{}", self.learn.file_stem())))?;
        self.file_jobs.export(&export, Priority::Snapshot);
        Ok(())
    }
}
