//! The bar along the bottom: the playhead, the readout and the tools.

use egui::{Align, Label, Layout, RichText, Ui};

use super::{
    action::Action,
    command::Command,
    document::Document,
    file_jobs::JobStatus,
    inspect::Inspector,
    widgets::{icons::Icon, on_click, progress_row},
};
use crate::{live::FrameInfo, scene::Mode};

pub struct StatusBar<'a> {
    pub document: &'a Document,
    /// The frame whose time is shown, if any is.
    pub timed_frame: Option<&'a FrameInfo>,
    /// Takes the readout's place.
    pub file_job: Option<JobStatus>,
}

impl StatusBar<'_> {
    pub fn show(&self, ui: &mut Ui, inspector: &mut Inspector) -> Vec<Action> {
        let scene = &*self.document.scene.at_playhead();
        let mut actions = Vec::new();
        ui.horizontal(|ui| {
            self.transport(ui, &mut actions);
            ui.separator();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some(frame) = self.timed_frame {
                    frame_time(ui, frame);
                    ui.separator();
                }
                inspector.toggles(ui, scene);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| match self.file_job {
                    Some(status) => actions.extend(progress_row(ui, status)),
                    None => _ = ui.add(Label::new(inspector.readout(scene)).truncate()),
                });
            });
        });
        actions
    }

    fn transport(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let scene = &self.document.scene;
        let is_playing = self.document.is_playing && self.document.can_advance();
        let why_still =
            if scene.mode == Mode::Planet { "Nothing moves. Raise Spin." } else { "Nothing moves. Raise Time rate." };
        for (icon, name, command) in [
            if is_playing {
                (Icon::Pause, "Pause", Command::TogglePlay)
            } else {
                (Icon::Play, "Play", Command::TogglePlay)
            },
            (Icon::Step, "Step", Command::Step),
            (Icon::Restart, "Restart", Command::Restart),
        ] {
            let button = ui.add_enabled_ui(self.document.moves(), |ui| icon.button(ui, name)).inner;
            actions.extend(on_click(button.on_disabled_hover_text(why_still), command));
        }
        if scene.is_drawing() {
            ui.label(RichText::new(format!("{} / {}", scene.playhead(), scene.flow.steps)).monospace().weak());
        }
    }
}

fn frame_time(ui: &mut Ui, FrameInfo { took, redone, is_exact, .. }: &FrameInfo) {
    let stages =
        [(redone.source || redone.values, "noise"), (redone.field, "field"), (redone.ink, "ink"), (true, "colors")];
    let names: Vec<_> = stages.into_iter().filter_map(|(was_redone, name)| was_redone.then_some(name)).collect();
    let time = ui.label(RichText::new(format!("{:>5.1} ms", took.as_secs_f64() * 1000.0)).monospace().weak());
    let frame = if *is_exact { "frame" } else { "draft" };
    time.on_hover_text(format!("How long the last {frame} took to compute. It redid: {}.", names.join(", ")));
}
