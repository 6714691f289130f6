//! Buttons, and short rows of them.

use egui::{
    Align, Button, Color32, Label, Layout, Popup, PopupCloseBehavior, ProgressBar, Response, RichText, TextStyle, Ui,
    WidgetText, vec2,
};

use super::{icons::Icon, touch};
use crate::app::{
    actions::{action::Action, command::Command},
    storage::file_jobs::JobStatus,
    window::{focus, theme},
};

/// Returns an accent-colored button, for the main action of a dialog or a panel.
pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).font(theme::bold(13.0)).color(Color32::WHITE)).fill(theme::ACCENT)
}

/// Gives a button the tooltip of `command`. Returns the action that runs the command if the button was clicked.
pub fn on_click(button: Response, command: Command) -> Option<Action> {
    let tooltip = format!("{}  ({})", command.help(), command.shortcut(&button.ctx));
    button.on_hover_text(tooltip).clicked().then_some(Action::Run(command))
}

/// Shows a button with an arrow, which says that it opens a [`menu`]. `name` is for screen readers.
pub fn menu_button(ui: &mut Ui, name: &str, text: impl Into<WidgetText>, width: f32) -> Response {
    let size = vec2(width, ui.spacing().interact_size.y);
    let button = ui.add_sized(size, Button::new(text.into()).right_text("    ").truncate()).accessible_name(name);
    let stroke = ui.style().interact(&button).fg_stroke;
    Icon::Down.paint(ui.painter(), button.rect.right_center() - vec2(13.0, 0.0), stroke);
    button
}

/// Shows the menu that `button` opens, while it is open. It takes the height that there is, and then scrolls.
///
/// An entry has to close the menu itself, with `ui.close()`.
pub fn menu<R>(button: &Response, add_contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let screen = button.ctx.content_rect();
    let height = (screen.bottom() - button.rect.bottom()).max(button.rect.top() - screen.top()) - 28.0;
    let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(button.rect.width().max(230.0).min(screen.width() - 36.0));
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let list = touch::scroll_area().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let result = add_contents(ui);
            focus::scroll_to_focused(ui);
            result
        });
        list.inner
    });
    Some(popup?.inner)
}

/// Shows the progress of a file job. Returns the action that cancels the job if Cancel was clicked.
pub fn progress_row(ui: &mut Ui, JobStatus { fraction, estimate }: JobStatus) -> Option<Action> {
    ui.add(
        ProgressBar::new(fraction as f32).desired_width((0.3 * ui.available_width()).min(120.0)).desired_height(8.0),
    );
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

/// Shows equally wide buttons, with the one at `chosen` highlighted. Returns the index of the clicked button.
///
/// They take one row if their labels fit, and otherwise as few rows as they can.
pub fn segments(ui: &mut Ui, labels: &[&str], chosen: Option<usize>) -> Option<usize> {
    const GAP: f32 = 2.0;
    let font = TextStyle::Button.resolve(ui.style());
    let text_width = |label: &&str| ui.painter().layout_no_wrap((*label).into(), font.clone(), Color32::WHITE).size().x;
    let widest = labels.iter().map(text_width).fold(0.0, f32::max) + 4.0;
    let most_in_a_row = (((ui.available_width() + GAP) / (widest + GAP)) as usize).max(1);
    let columns = labels.len().div_ceil(labels.len().div_ceil(most_in_a_row));
    let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
    let mut clicked = None;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.spacing_mut().button_padding.x = 0.0;
        for (first, row) in (0..).step_by(columns).zip(labels.chunks(columns)) {
            ui.horizontal(|ui| {
                for (index, &label) in (first..).zip(row) {
                    let button = Button::new(label).selected(chosen == Some(index)).truncate();
                    if ui.add_sized([width, ui.spacing().interact_size.y], button).clicked() {
                        clicked = Some(index);
                    }
                }
            });
        }
    });
    clicked
}
