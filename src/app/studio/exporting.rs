//! Opens the export dialog for a purpose, a series or a comparison, and takes snapshots.

use noisefield_engine::{
    base::error::Result,
    export::{Export, Pairing},
    scene::Scene,
    work::jobs::Priority,
};

use super::Studio;
use crate::app::{
    bars::comparison_bar,
    dialogs::{Dialog, ExportDialog, Purpose, add_labels_and_gaps},
};

impl Studio {
    pub(super) fn ask_to_export_for(&mut self, purpose: Purpose) {
        self.is_learning = false;
        let path = self.fresh_picture_path("noisefield");
        let scene = &self.document.scene;
        let resumed = self
            .last_export
            .take()
            .filter(|last| last.purpose() == purpose)
            .and_then(|last| last.resumed(scene, &path));
        self.dialog =
            Some(Dialog::Export(resumed.unwrap_or_else(|| ExportDialog::for_purpose(purpose, scene, &path)).into()));
    }

    pub(super) fn ask_to_export_series(&mut self, scene: &Scene) {
        self.close_dialog();
        let path = self.fresh_picture_path("series");
        self.dialog = Some(Dialog::Export(ExportDialog::for_series(scene, &path).into()));
    }

    pub(super) fn ask_to_export_comparison(&mut self) {
        let path = self.fresh_picture_path("comparison");
        let dialog = self.pairing().map(|pairing| ExportDialog::for_comparison(&self.document.scene, pairing, &path));
        self.dialog = dialog.map(|dialog| Dialog::Export(dialog.into()));
    }

    pub(super) fn ask_to_export_deck(&mut self) {
        let path = self.fresh_picture_path("slides");
        let dialog = self.learn.user_deck.as_ref().map(|user_deck| ExportDialog::for_deck(&user_deck.deck, &path));
        self.dialog = dialog.map(|dialog| Dialog::Export(dialog.into()));
    }

    /// Saves what the canvas shows as a PNG. A comparison looks as it does when it is exported.
    pub(super) fn take_snapshot(&mut self) -> Result<()> {
        let mut scene = self.document.scene_as_shown();
        let path = self.fresh_picture_path("noisefield");
        let export = match self.pairing() {
            Some(pairing) => {
                add_labels_and_gaps(&mut scene);
                Export::comparison(&scene, &Pairing { left: pairing.left.up_to_playhead(), ..pairing }, &path)?
            }
            None => Export::new(&scene, &path)?,
        };
        self.file_jobs.export(&export, Priority::Snapshot);
        Ok(())
    }

    /// Describes the current comparison for an export, or returns `None` if no scene is pinned.
    fn pairing(&self) -> Option<Pairing> {
        let pinned = self.document.pinned_at_current_step()?;
        Some(Pairing {
            labels: comparison_bar::labels(&pinned, &self.document.scene),
            left: pinned,
            wipe: self.document.wipe,
        })
    }
}
