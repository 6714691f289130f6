//! Draws the bar at the top of the window: the tabs, the File menu, undo and redo, and the buttons for the window.

use std::path::Path;

use egui::{Align, Button, Layout, Response, RichText, Ui};
use noisefield_engine::{base::platform::files, scene::Mode};

use crate::app::{
    actions::{action::Action, command::Command},
    document::Document,
    widgets::{icons::Icon, on_click, primary_button},
    window::theme,
};

/// The state that the top bar displays.
pub struct TopBar<'a> {
    pub document: &'a Document,
    pub recent_files: &'a [String],
    pub is_learning: bool,
    pub is_presenting: bool,
    /// Whether the user's own deck has a step to undo and a step to redo. It is `None` unless that deck is in view.
    pub deck_undo_and_redo: Option<[bool; 2]>,
}

impl TopBar<'_> {
    pub fn show(&self, ui: &mut Ui) -> Vec<Action> {
        let mut actions = Vec::new();
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 28.0;
            self.tabs(ui, &mut actions);
            ui.add_space(8.0);
            ui.separator();
            actions.extend(on_click(self.flat_button(ui, Command::Gallery), Command::Gallery));
            if !self.is_learning {
                let compare = Button::selectable(self.document.pinned.is_some(), Command::Compare.name());
                actions.extend(on_click(ui.add(compare), Command::Compare));
            }
            if !self.is_presenting {
                self.file_menu(ui, &mut actions);
                ui.separator();
                self.undo_buttons(ui, &mut actions);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.right_buttons(ui, &mut actions));
        });
        actions
    }

    /// Returns whether a command is available in the current view.
    fn allows(&self, command: Command) -> bool {
        !self.is_learning
            || command.is_allowed_in_lessons()
            || self.deck_undo_and_redo.is_some()
                && matches!(command, Command::Save | Command::SaveAs | Command::Undo | Command::Redo)
    }

    fn flat_button(&self, ui: &mut Ui, command: Command) -> Response {
        ui.add_enabled(self.allows(command), Button::new(command.name()).frame_when_inactive(false))
    }

    fn tabs(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let current = if self.is_learning { Command::Learn } else { Command::Show(self.document.scene.mode) };
        for command in Mode::ALL.iter().copied().map(Command::Show).chain([Command::Learn]) {
            let name = RichText::new(command.name()).font(theme::bold(13.5));
            actions.extend(on_click(ui.add(Button::selectable(command == current, name)), command));
        }
    }

    fn file_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let button = ui.add(Button::new("File").frame_when_inactive(false));
        egui::Popup::menu(&button).show(|ui| {
            ui.set_max_width(280.0);
            ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
            for command in [
                Command::Open,
                Command::Save,
                Command::SaveAs,
                Command::CopyPicture,
                Command::CopyScene,
                Command::Paste,
                Command::AddSlide,
            ] {
                let entry = Button::new(command.name()).shortcut_text(command.shortcut(ui.ctx()));
                if ui.add_enabled(self.allows(command), entry).clicked() {
                    actions.push(Action::Run(command));
                }
            }
            if !self.recent_files.is_empty() {
                ui.separator();
                ui.weak("Recent");
            }
            for path in self.recent_files.iter().map(Path::new) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.add(Button::new(name).truncate()).on_hover_text(files::shown(path)).clicked() {
                    actions.push(Action::OpenFile(path.to_owned()));
                }
            }
        });
    }

    fn undo_buttons(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let [can_undo, can_redo] = self.deck_undo_and_redo.unwrap_or(self.document.can_undo_and_redo());
        for (icon, command, is_possible) in
            [(Icon::Undo, Command::Undo, can_undo), (Icon::Redo, Command::Redo, can_redo)]
        {
            let button = ui.add_enabled_ui(is_possible && self.allows(command), |ui| icon.button(ui, command.name()));
            actions.extend(on_click(button.inner, command));
        }
    }

    /// Draws the buttons at the right end of the bar, from right to left.
    fn right_buttons(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        if self.is_presenting {
            actions.extend(on_click(ui.button("Stop presenting"), Command::Present));
            return;
        }
        if !self.is_learning {
            actions.extend(on_click(ui.add(primary_button(Command::Export.name())), Command::Export));
            actions.extend(on_click(ui.button(Command::Snapshot.name()), Command::Snapshot));
        }
        actions.extend(on_click(ui.button(Command::Share.name()), Command::Share));
        ui.separator();
        for (icon, command) in [(Icon::Help, Command::Help), (Icon::Theme, Command::ToggleTheme)] {
            actions.extend(on_click(icon.button(ui, command.name()), command));
        }
        actions.extend(on_click(self.flat_button(ui, Command::Present), Command::Present));
    }
}
