//! The dialog that lists the keyboard shortcuts.

use egui::{Grid, RichText, Ui};

use crate::app::{
    actions::command::SHORTCUTS,
    window::{system, theme},
};

/// Shows the shortcuts in two columns, with a few hints beneath them.
pub fn shortcuts(ui: &mut Ui) {
    let mut entries: Vec<_> = SHORTCUTS.iter().map(|(command, name, _)| (*name, command.shortcut(ui.ctx()))).collect();
    entries.extend([("Next lesson step", "→ or Page Down".into()), ("Previous step", "← or Page Up".into())]);
    let (left, right) = entries.split_at(entries.len().div_ceil(2));
    Grid::new("shortcuts").spacing([20.0, 0.0]).min_col_width(100.0).show(ui, |ui| {
        for (index, first) in left.iter().enumerate() {
            for (name, keys) in [Some(first), right.get(index)].into_iter().flatten() {
                ui.label(*name);
                ui.label(RichText::new(keys).color(theme::accent_ink(ui.visuals())));
            }
            ui.end_row();
        }
    });
    ui.separator();
    if system::takes_drops() {
        ui.weak("Drop a scene, a deck, a picture or a palette on the window to open it.");
    }
    ui.weak("Paste a link to open it. Click a number to type it, and double-click its name to reset it. Tab moves between the controls, Enter confirms a dialog, and Escape closes the innermost thing.");
}
