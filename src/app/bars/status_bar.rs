//! Draws the bar at the bottom of the window: the playback buttons, the pointer's readout, the tools and Layers.

use egui::{Align, Context, Label, Layout, RichText, Ui};
use noisefield_engine::{scene::Mode, work::live::FrameInfo};

use crate::app::{
    actions::{action::Action, command::Command},
    document::Document,
    inspect::{Inspector, Tool},
    storage::file_jobs::JobStatus,
    widgets::{
        icons::Icon,
        progress_row,
        toolbar::{Entry, Look, Rank, Toolbar},
    },
};

/// The least width in which the pointer's readout is of any use.
const MIN_READOUT_WIDTH: f32 = 200.0;

/// The state that the status bar displays.
pub struct StatusBar<'a> {
    pub document: &'a Document,
    /// The frame whose computing time is displayed, if any.
    pub timed_frame: Option<&'a FrameInfo>,
    /// The progress of the current file job, which is displayed in place of the readout.
    pub file_job: Option<JobStatus>,
    /// Whether the layers' panel is open, or `None` if the window has no such panel.
    pub shows_layers: Option<bool>,
}

impl StatusBar<'_> {
    pub fn show(&self, ui: &mut Ui, inspector: &Inspector) -> Option<Action> {
        let scene = &*self.document.scene.at_playhead();
        let tool_entry = |tool: Tool| {
            let (name, help) = tool.name_and_help();
            Entry::new(name, help, Action::ToggleTool(tool)).on(inspector.is_on(tool))
        };
        let mut right: Vec<_> = Tool::all_for(scene).map(tool_entry).collect();
        let layers = |is_on| Entry::command(ui.ctx(), Command::Layers).look(Look::Framed).rank(Rank::High).on(is_on);
        right.extend(self.shows_layers.map(layers));
        let middle_width = if self.file_job.is_some() { 190.0 } else { 0.25 * ui.available_width() };
        let toolbar = Toolbar { left: self.playback_entries(ui.ctx()), right, middle_width, menu_name: "More tools" };
        toolbar.show(ui, |ui| {
            if let Some(status) = self.file_job {
                return progress_row(ui, status);
            }
            if scene.is_drawing() {
                ui.label(RichText::new(format!("{} / {}", scene.playhead(), scene.flow.steps)).monospace().weak());
            }
            if ui.available_width() >= MIN_READOUT_WIDTH {
                self.readout(ui, inspector.readout(scene));
            }
            None
        })
    }

    fn readout(&self, ui: &mut Ui, text: RichText) {
        ui.add_space(8.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(frame) = self.timed_frame
                && ui.available_width() >= 2.0 * MIN_READOUT_WIDTH
            {
                ui.add_space(8.0);
                frame_time(ui, frame);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(text).truncate()));
        });
    }

    fn playback_entries(&self, ctx: &Context) -> Vec<Entry<Action>> {
        let is_playing = self.document.is_playing && self.document.can_advance();
        let is_planet = self.document.scene.mode == Mode::Planet;
        let refusal = if is_planet { "Nothing moves yet. Raise Spin." } else { "Nothing moves yet. Raise Time rate." };
        let (play_icon, play_name) = if is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        let entry = |(icon, name, command)| {
            let entry = Entry::command(ctx, command).named(name).look(Look::Icon(icon)).rank(Rank::High);
            if self.document.moves() { entry } else { entry.refused(refusal) }
        };
        let buttons = [
            (play_icon, play_name, Command::TogglePlay),
            (Icon::Step, "Step", Command::Step),
            (Icon::Restart, "Restart", Command::Restart),
        ];
        buttons.map(entry).into()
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
