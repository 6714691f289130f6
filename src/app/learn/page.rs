//! Lays out the text and controls of a step, in the same way for lessons and for slides.

use std::{fmt::Debug, hash::Hash};

use egui::{FontId, Frame, RichText, TextFormat, Ui};

use crate::app::{
    widgets::{prose, touch},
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
    let body = |color| TextFormat {
        line_height: Some((20.0 * scale).round()),
        ..TextFormat::simple(FontId::proportional(14.5 * scale), color)
    };
    let page = touch::scroll_area().id_salt(id).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = (8.0 * scale).round();
        ui.add_space((2.0 * scale).round());
        prose::show(ui, page_text.title, &TextFormat::simple(theme::bold(20.0 * scale), strong));
        if !page_text.text.is_empty() {
            prose::show(ui, page_text.text, &body(strong));
        }
        note_missing_letters(ui, page_text);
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
            prose::show(ui, &format!("Try: {}", page_text.task), &body(theme::accent_ink(ui.visuals())));
        }
        focus::scroll_to_focused(ui);
        controls_area.inner
    });
    page.inner
}

/// Says so if no font has some of a page's letters. They are named by number, because they can't be shown.
fn note_missing_letters(ui: &mut Ui, PageText { title, text, formula, task }: &PageText) {
    let missing = prose::missing_letters(ui.ctx(), &[*title, text, formula, task].concat());
    if let Some(first) = missing.chars().next() {
        let count = missing.chars().count();
        let note = format!(
            "No font here has {count} of this slide's letters, such as U+{:04X}. Install a font for its language.",
            u32::from(first)
        );
        ui.colored_label(ui.visuals().warn_fg_color, note);
    }
}
