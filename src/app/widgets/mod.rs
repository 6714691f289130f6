//! Parts that several views use.

pub mod form;
mod gradient;
pub mod icons;
pub mod marks;
pub mod path_field;
pub mod preview;
mod swatch;

use egui::{Align, Button, Color32, Layout, RichText, Ui};

use super::theme;
use crate::color::Rgb;
use icons::Icon;

pub fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).font(theme::bold(13.0)).color(Color32::WHITE)).fill(theme::ACCENT)
}

pub fn color32(Rgb([r, g, b]): Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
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
