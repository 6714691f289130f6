//! Leads the user to a control or to the layers, wherever the window has put them.

use egui::Context;
use noisefield_engine::{
    base::error::Result,
    model::stack::LayerId,
    scene::{Mode, keys},
    values::param::Key,
};

use super::Studio;
use crate::app::{
    actions::layer_edit::{LayerEdit, Selected},
    dialogs::{Purpose, mode_of},
    layers::LayersPanel,
    widgets::spotlight,
};

impl Studio {
    /// Shows the control of a key, which names any layer or force by its index.
    pub(super) fn go_to_control(&mut self, ctx: &Context, key: Key) -> Result<()> {
        // A file that has arrived since the search was opened may have replaced the scene.
        if Key::find(&self.document.scene, &key).is_none() {
            return Ok(());
        }
        self.is_learning = false;
        self.screen.stop_presenting(ctx);
        self.viewer.inspector.close_explanation();
        spotlight::aim_at(ctx, key.clone());
        let is_in_sidebar = key == *keys::export::TRANSPARENT && self.document.scene.mode == Mode::Flow;
        if !is_in_sidebar && let Some(purpose) = Purpose::with_control(&key) {
            self.ask_to_export_for(purpose);
            return Ok(());
        }
        let mode = mode_of(&self.document.scene, &key);
        if mode != self.document.scene.mode {
            let message = self.document.set_mode(mode);
            let label = self.document.scene.label_of(&key);
            let remark = format!("{label} belongs to the {} view. Undo goes back to yours.", mode.label());
            self.notices.add_info(message.map_or(remark, Into::into));
        }
        let mut parts = key.split('.');
        let item = match (parts.next(), parts.next().map(str::parse)) {
            (Some("layers"), Some(Ok(index))) => Some(Selected::Layer(LayerId::of_item(index))),
            (Some("forces"), Some(Ok(index))) => Some(Selected::Force(index)),
            (Some("noise"), _) if key != *keys::noise::SEED => Some(Selected::Layer(LayerId::NOISE)),
            _ => None,
        };
        let edits_that_noise = |item| {
            let layer_id = self.document.selection().noise_layer_id(&self.document.scene);
            item == Selected::Layer(layer_id) && key.contains("noise.")
        };
        if let Some(item) = item.filter(|&item| !edits_that_noise(item)) {
            self.document.edit_layers(LayerEdit::Select(item))?;
        }
        self.sidebar.seek(key);
        Ok(())
    }

    /// Opens or closes the panel of the layers or, in a narrow window, their tab. Closing clears the selection.
    pub(super) fn toggle_layers(&mut self, ctx: &Context) -> Result<()> {
        let has_panel = LayersPanel::fits(ctx);
        let was_open = if has_panel { self.layers_panel.is_open } else { self.sidebar.is_on_layers() };
        if has_panel {
            self.layers_panel.is_open = !was_open;
        }
        self.sidebar.choose_layers(!was_open);
        if was_open {
            self.document.edit_layers(LayerEdit::Select(Selected::Nothing))?;
        }
        Ok(())
    }
}
