//! Buttons, and short rows of them.

use egui::{Align, Button, Color32, Label, Layout, ProgressBar, Response, RichText, Ui};

use super::icons::Icon;
use crate::app::{action::Action, command::Command, file_jobs::JobStatus, theme};

pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).font(theme::bold(13.0)).color(Color32::WHITE)).fill(theme::ACCENT)
}

/// Gives a button its command's tooltip, and that command if it was clicked.
pub fn on_click(button: Response, command: Command) -> Option<Action> {
    let tooltip = command.tooltip(&button.ctx);
    button.on_hover_text(tooltip).clicked().then_some(Action::Run(command))
}

pub fn progress_row(ui: &mut Ui, JobStatus { fraction, estimate }: JobStatus) -> Option<Action> {
    ui.add(ProgressBar::new(fraction as f32).desired_width(120.0).desired_height(8.0));
    let is_cancelled = ui.button("Cancel").clicked();
    ui.add(Label::new(RichText::new(format!("{:.0}%   {estimate}", (100.0 * fraction).floor())).weak()).truncate());
    ui.ctx().request_repaint_after_secs(0.1);
    is_cancelled.then_some(Action::CancelFileJob)
}

/// A title with a button at the right to close what it heads. Says whether that was clicked.
pub fn closable_title(ui: &mut Ui, title: RichText, button_name: &str) -> bool {
    let row = ui.horizontal(|ui| {
        ui.label(title);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| Icon::Close.button(ui, button_name)).inner
    });
    row.inner.clicked()
}

/// A row of equal buttons, of which one is chosen. Gives the one that was clicked.
pub fn segments(ui: &mut Ui, labels: &[&str], chosen: Option<usize>) -> Option<usize> {
    const GAP: f32 = 2.0;
    let width = ((ui.available_width() + GAP) / labels.len() as f32 - GAP).floor();
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 0.0;
        let mut clicked = None;
        for (index, &label) in labels.iter().enumerate() {
            let button = Button::new(label).selected(chosen == Some(index));
            clicked =
                clicked.or(ui.add_sized([width, ui.spacing().interact_size.y], button).clicked().then_some(index));
        }
        clicked
    });
    row.inner
}
