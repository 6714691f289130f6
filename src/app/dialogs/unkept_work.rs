//! The question that the window asks before it closes on work that it can't remember.

use egui::Ui;
use noisefield_engine::base::error::Error;

use super::common::button_row;
use crate::app::{actions::action::Action, widgets::primary_button};

pub fn show(ui: &mut Ui, error: &Error, is_confirmed: bool) -> Option<Action> {
    ui.colored_label(ui.visuals().error_fg_color, error.to_string());
    ui.label("Whatever is not saved will be lost. Save it to another disk, or make room on this one and close again.");
    button_row(ui, |ui| {
        let should_save = ui.add(primary_button("Save elsewhere…")).clicked() || is_confirmed;
        let should_close = ui.button("Close anyway").clicked();
        if should_save { Some(Action::RescueWork) } else { should_close.then_some(Action::CloseAnyway) }
    })
}
