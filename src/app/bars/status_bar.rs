//! Draws the bar at the bottom of the window: the playback buttons, the pointer readout and the tool toggles.

use egui::{Align, Label, Layout, RichText, Ui};
use noisefield_engine::{scene::Mode, work::live::FrameInfo};

use crate::app::{
    actions::{action::Action, command::Command},
    document::Document,
    inspect::Inspector,
    storage::file_jobs::JobStatus,
    widgets::{icons::Icon, on_click, progress_row},
};

/// The state that the status bar displays.
pub struct StatusBar<'a> {
    pub document: &'a Document,
    /// The frame whose computing time is displayed, if any.
    pub timed_frame: Option<&'a FrameInfo>,
    /// The progress of the current file job, which is displayed in place of the readout.
    pub file_job: Option<JobStatus>,
}

impl StatusBar<'_> {
    pub fn show(&self, ui: &mut Ui, inspector: &mut Inspector) -> Vec<Action> {
        let scene = &*self.document.scene.at_playhead();
        let mut actions = Vec::new();
        ui.horizontal(|ui| {
            self.playback_controls(ui, &mut actions);
            ui.separator();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some(frame) = self.timed_frame {
                    frame_time(ui, frame);
                    ui.separator();
                }
                inspector.toggles(ui, scene);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| match self.file_job {
                    Some(status) => actions.extend(progress_row(ui, status)),
                    None => {
                        ui.add(Label::new(inspector.readout(scene)).truncate());
                    }
                });
            });
        });
        actions
    }

    fn playback_controls(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let scene = &self.document.scene;
        let is_playing = self.document.is_playing && self.document.can_advance();
        let disabled_hint =
            if scene.mode == Mode::Planet { "Nothing moves. Raise Spin." } else { "Nothing moves. Raise Time rate." };
        let (play_icon, play_name) = if is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        for (icon, name, command) in [
            (play_icon, play_name, Command::TogglePlay),
            (Icon::Step, "Step", Command::Step),
            (Icon::Restart, "Restart", Command::Restart),
        ] {
            let button = ui.add_enabled_ui(self.document.moves(), |ui| icon.button(ui, name)).inner;
            actions.extend(on_click(button.on_disabled_hover_text(disabled_hint), command));
        }
        if scene.is_drawing() {
            ui.label(RichText::new(format!("{} / {}", scene.playhead(), scene.flow.steps)).monospace().weak());
        }
    }
}

/// Shows how long a frame took to compute, with a tooltip that lists the stages that were recomputed.
fn frame_time(ui: &mut Ui, FrameInfo { took, recomputed, is_exact, .. }: &FrameInfo) {
    let stages = [
        (recomputed.source || recomputed.values, "noise"),
        (recomputed.field, "field"),
        (recomputed.ink, "ink"),
        (true, "colors"),
    ];
    let names: Vec<_> =
        stages.into_iter().filter_map(|(was_recomputed, name)| was_recomputed.then_some(name)).collect();
    let time = ui.label(RichText::new(format!("{:>5.1} ms", took.as_secs_f64() * 1000.0)).monospace().weak());
    let frame = if *is_exact { "frame" } else { "draft" };
    time.on_hover_text(format!("How long the last {frame} took to compute. It redid: {}.", names.join(", ")));
}
