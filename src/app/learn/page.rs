//! The words of a step, laid out alike for lessons and slides.

use std::{fmt::Debug, hash::Hash};

use egui::{Frame, RichText, ScrollArea, Ui};

use crate::app::{focus, theme};

/// An empty part takes no room.
pub struct Words<'a> {
    pub title: &'a str,
    pub text: &'a str,
    pub formula: &'a str,
    pub task: &'a str,
}

pub fn show<R>(
    ui: &mut Ui,
    id: impl Hash + Debug,
    scale: f32,
    words: &Words,
    controls: impl FnOnce(&mut Ui) -> R,
) -> R {
    let strong = ui.visuals().strong_text_color();
    let prose = |text: &str| RichText::new(text).size(14.5 * scale).line_height(Some((20.0 * scale).round()));
    let page = ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = (8.0 * scale).round();
        ui.add_space((2.0 * scale).round());
        ui.label(theme::title(words.title, 20.0 * scale));
        if !words.text.is_empty() {
            ui.label(prose(words.text).color(strong));
        }
        if !words.formula.is_empty() {
            Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(theme::RADIUS).inner_margin(9).show(
                ui,
                |ui| {
                    ui.set_width(ui.available_width());
                    ui.label(
                        RichText::new(words.formula)
                            .monospace()
                            .size(13.0 * scale)
                            .line_height(Some((17.5 * scale).round()))
                            .color(strong),
                    );
                },
            );
        }
        let shown = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = (3.0 * scale).round();
            controls(ui)
        });
        if !words.task.is_empty() {
            ui.label(prose(&format!("Try: {}", words.task)).color(theme::accent_ink(ui.visuals())));
        }
        focus::follow(ui);
        shown.inner
    });
    page.inner
}
