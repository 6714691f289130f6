//! Lays out the text and controls of a step, in the same way for lessons and for slides.

use std::{fmt::Debug, hash::Hash};

use egui::{Frame, RichText, Ui};

use crate::app::{
    widgets::touch,
    window::{focus, theme},
};

/// The text of one page. An empty text, formula or task takes no room.
pub struct PageText<'a> {
    pub title: &'a str,
    pub text: &'a str,
    pub formula: &'a str,
    pub task: &'a str,
}

/// Shows a scrolling page with `controls` between its formula and its task. Returns what `controls` returns.
pub fn show<R>(
    ui: &mut Ui,
    id: impl Hash + Debug,
    scale: f32,
    page_text: &PageText,
    controls: impl FnOnce(&mut Ui) -> R,
) -> R {
    let strong = ui.visuals().strong_text_color();
    let prose = |text: &str| RichText::new(text).size(14.5 * scale).line_height(Some((20.0 * scale).round()));
    let page = touch::scroll_area().id_salt(id).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = (8.0 * scale).round();
        ui.add_space((2.0 * scale).round());
        ui.label(theme::title(page_text.title, 20.0 * scale));
        if !page_text.text.is_empty() {
            ui.label(prose(page_text.text).color(strong));
        }
        if !page_text.formula.is_empty() {
            Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(theme::RADIUS).inner_margin(9).show(
                ui,
                |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(
                        RichText::new(page_text.formula)
                            .monospace()
                            .size(13.0 * scale)
                            .line_height(Some((17.5 * scale).round()))
                            .color(strong),
                    );
                },
            );
        }
        let controls_area = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = (3.0 * scale).round();
            controls(ui)
        });
        if !page_text.task.is_empty() {
            ui.label(prose(&format!("Try: {}", page_text.task)).color(theme::accent_ink(ui.visuals())));
        }
        focus::scroll_to_focused(ui);
        controls_area.inner
    });
    page.inner
}
