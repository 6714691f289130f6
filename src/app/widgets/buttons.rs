//! Buttons, and short rows of them.

use egui::{Align, Button, Color32, Label, Layout, ProgressBar, Response, RichText, Ui};

use super::icons::Icon;
use crate::app::{
    actions::{action::Action, command::Command},
    storage::file_jobs::JobStatus,
    window::theme,
};

/// Returns an accent-colored button, for the main action of a dialog or a panel.
pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).font(theme::bold(13.0)).color(Color32::WHITE)).fill(theme::ACCENT)
}

/// Gives a button the tooltip of `command`. Returns the action that runs the command if the button was clicked.
pub fn on_click(button: Response, command: Command) -> Option<Action> {
    let tooltip = command.tooltip(&button.ctx);
    button.on_hover_text(tooltip).clicked().then_some(Action::Run(command))
}

/// Shows the progress of a file job. Returns the action that cancels the job if Cancel was clicked.
pub fn progress_row(ui: &mut Ui, JobStatus { fraction, estimate }: JobStatus) -> Option<Action> {
    ui.add(ProgressBar::new(fraction as f32).desired_width(120.0).desired_height(8.0));
    let is_cancelled = ui.button("Cancel").clicked();
    ui.add(Label::new(RichText::new(format!("{:.0}%   {estimate}", (100.0 * fraction).floor())).weak()).truncate());
    ui.ctx().request_repaint_after_secs(0.1);
    is_cancelled.then_some(Action::CancelFileJob)
}

/// Shows a title with a close button at the right. Returns whether the button was clicked.
pub fn closable_title(ui: &mut Ui, title: RichText, button_name: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(title);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| Icon::Close.button(ui, button_name)).inner
    });
    row.inner.clicked()
}

/// Shows a row of equally wide buttons, with the one at `chosen` highlighted. Returns the index of the clicked button.
pub fn segments(ui: &mut Ui, labels: &[&str], chosen: Option<usize>) -> Option<usize> {
    const GAP: f32 = 2.0;
    let width = ((ui.available_width() + GAP) / labels.len() as f32 - GAP).floor();
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 0.0;
        let mut clicked = None;
        for (index, &label) in labels.iter().enumerate() {
            let button = Button::new(label).selected(chosen == Some(index));
            let response = ui.add_sized([width, ui.spacing().interact_size.y], button);
            if response.clicked() && clicked.is_none() {
                clicked = Some(index);
            }
        }
        clicked
    });
    row.inner
}
