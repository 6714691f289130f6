//! The bars along the top and the bottom.

use egui::{Align, Button, Layout, ProgressBar, Response, RichText, Ui};

use super::{
    actions::Action,
    studio::Studio,
    tasks::Tasks,
    theme,
    widgets::{icons::Icon, primary_button},
};
use crate::scene::Mode;

impl Studio {
    /// Gives a button its tooltip, and its effect.
    fn wire(&mut self, response: Response, action: Action) {
        let ctx = response.ctx.clone();
        if response.on_hover_text(action.tooltip(&ctx)).clicked() {
            self.perform(&ctx, action);
        }
    }

    fn button(&mut self, ui: &mut Ui, action: Action) {
        let button = Button::new(action.describe(ui.ctx()).0).frame_when_inactive(false);
        self.wire(ui.add_enabled(self.allows(action), button), action);
    }

    pub fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.y = 28.0;
            let current = if self.is_learning { Action::Learn } else { Action::Show(self.document.scene.mode()) };
            for action in Mode::ALL.iter().copied().map(Action::Show).chain([Action::Learn]) {
                let name = RichText::new(action.describe(ui.ctx()).0).font(theme::bold(13.5));
                self.wire(ui.add(Button::selectable(action == current, name)), action);
            }
            ui.add_space(8.0);
            ui.separator();
            self.button(ui, Action::Gallery);
            if self.presenting.is_some() {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.wire(ui.button("Stop presenting"), Action::Present);
                });
                return;
            }
            self.file_menu(ui);
            ui.separator();
            for (icon, action, is_possible) in [
                (Icon::Undo, Action::Undo, self.document.can_undo()),
                (Icon::Redo, Action::Redo, self.document.can_redo()),
            ] {
                let response = ui
                    .add_enabled_ui(is_possible && self.allows(action), |ui| {
                        icon.button(ui, action.describe(ui.ctx()).0)
                    })
                    .inner;
                self.wire(response, action);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !self.is_learning {
                    self.wire(ui.add(primary_button("Export…")), Action::Export);
                    self.wire(ui.button("Snapshot"), Action::Snapshot);
                    ui.separator();
                }
                self.wire(Icon::Help.button(ui, "Shortcuts"), Action::Help);
                self.wire(Icon::Theme.button(ui, "Light or dark"), Action::ToggleTheme);
                self.button(ui, Action::Present);
            });
        });
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        let button = ui.add(Button::new("File").frame_when_inactive(false));
        egui::Popup::menu(&button).show(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
            for action in [Action::Open, Action::Save, Action::CopyPicture, Action::CopyScene, Action::Paste] {
                let (name, shortcut) = action.describe(ui.ctx());
                if ui.add_enabled(self.allows(action), Button::new(name).shortcut_text(shortcut)).clicked() {
                    self.perform(ui.ctx(), action);
                }
            }
        });
    }

    pub fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let scene = &self.document.scene;
            let can_advance = self.document.can_advance();
            let (icon, name) =
                if self.document.is_playing && can_advance { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            let why_still = if scene.mode() == Mode::Planet {
                "Nothing moves. Turn on Spin, under Planet."
            } else {
                "Nothing moves. Raise the time rate, under View and time."
            };
            let moves = scene.moves();
            let progress = scene.is_drawing().then(|| format!("{} / {}", scene.so_far().flow.steps, scene.flow.steps));
            for (icon, name, action) in [
                (icon, name, Action::TogglePlay),
                (Icon::Step, "Step", Action::Step),
                (Icon::Restart, "Restart", Action::Restart),
            ] {
                let response = ui.add_enabled_ui(moves, |ui| icon.button(ui, name)).inner;
                self.wire(response.on_disabled_hover_text(why_still), action);
            }
            if let Some(progress) = progress {
                ui.label(RichText::new(progress).monospace().weak());
            }
            ui.separator();

            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.presenting.is_none() {
                    ui.label(RichText::new(self.canvas.frame_time()).monospace().weak())
                        .on_hover_text("How long the last frame took to compute");
                    ui.separator();
                }
                self.inspector.toggles(ui, &self.document.scene);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if self.dialog.is_some() || !progress_row(ui, &self.tasks) {
                        ui.add(egui::Label::new(self.inspector.readout(&self.document.scene)).truncate());
                    }
                });
            });
        });
    }
}

/// Shows the running task, if there is one.
pub fn progress_row(ui: &mut Ui, tasks: &Tasks) -> bool {
    let Some(fraction) = tasks.fraction() else { return false };
    ui.add(ProgressBar::new(fraction).desired_width(180.0).desired_height(8.0));
    if ui.button("Cancel").clicked() {
        tasks.cancel();
    }
    ui.weak(format!("{:.0}%", 100.0 * fraction));
    ui.ctx().request_repaint_after_secs(0.1);
    true
}
