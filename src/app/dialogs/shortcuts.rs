//! The dialog that lists the keyboard shortcuts.

use egui::{Grid, RichText, Ui};

use super::common::body;
use crate::app::{
    actions::command::SHORTCUTS,
    widgets::touch,
    window::{system, theme},
};

/// Shows the shortcuts in one or two columns, with a few hints beneath them.
pub fn shortcuts(ui: &mut Ui) {
    let columns = if ui.available_width() < 520.0 { 1 } else { 2 };
    body(ui, if columns == 1 { 900.0 } else { 470.0 }, |ui| touch::scroll_area().show(ui, |ui| list(ui, columns)));
}

fn list(ui: &mut Ui, columns: usize) {
    let mut entries: Vec<_> = SHORTCUTS.iter().map(|(command, name, _)| (*name, command.shortcut(ui.ctx()))).collect();
    entries.extend([("Next lesson step", "→ or Page Down".into()), ("Previous step", "← or Page Up".into())]);
    let (left, right) = entries.split_at(entries.len().div_ceil(columns));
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
