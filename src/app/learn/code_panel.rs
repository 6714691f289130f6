//! The panel beside or below a step's figure that shows its scene as source code.

use egui::{Align, Label, Layout, Panel, RichText, Ui};
use noisefield_engine::{code::Language, scene::Scene, work::jobs::Jobs};

use crate::app::{
    actions::action::Action,
    widgets::code_view::{self, CodeView},
    window::theme,
};

/// The fraction of the figure's height that the panel takes.
const HEIGHT_FRACTION: f32 = 0.46;
const MIN_HEIGHT: f32 = 220.0;
/// The least width that a figure and a sketch can share.
const MIN_WIDTH_FOR_COLUMNS: f32 = 700.0;

/// Shows the step's own `sketch`, or else the code for `scene`, or else a note that there is none.
/// Returns an action if Copy was clicked.
pub fn show(
    ui: &mut Ui,
    view: &mut CodeView,
    scene: Option<&Scene>,
    sketch: Option<String>,
    scale: f32,
    jobs: &Jobs,
) -> Option<Action> {
    let height = (HEIGHT_FRACTION * ui.available_height()).max(MIN_HEIGHT.min(ui.available_height() - 40.0)).round();
    // A sketch is short and narrow, and so fits beside the figure from its first line to its last.
    let panel = if sketch.is_some() && ui.available_width() >= MIN_WIDTH_FOR_COLUMNS {
        Panel::right("sketch").exact_size((0.52 * ui.available_width()).round())
    } else {
        Panel::bottom("code").exact_size(height)
    };
    let panel = panel.resizable(false).frame(theme::panel(ui.visuals(), 10, 8));
    let shown = panel.show(ui, |ui| {
        if let Some(sketch) = sketch {
            let bar = ui.horizontal(|ui| {
                let is_copied = ui.button("Copy").clicked();
                ui.add(
                    Label::new(RichText::new("For p5.js. Its noise is like the figure's, and not the same.").weak())
                        .truncate(),
                );
                is_copied
            });
            code_view::show_text(ui, &sketch, Language::P5, 11.0 * scale);
            return bar.inner.then_some(Action::CopyCode(sketch));
        }
        let Some(scene) = scene else {
            ui.weak("This step has no code: it shows what comes before the noise that we use. Later steps have code.");
            return None;
        };
        let show_options = |ui: &mut Ui, view: &mut CodeView| {
            let is_copied = ui.button("Copy").clicked();
            view.choose_drawing(ui);
            if is_copied { view.shown_text().map(|text| Action::CopyCode(text.into())) } else { None }
        };
        let is_one_line = ui.available_width() >= 600.0;
        if !is_one_line {
            view.choose_language(ui);
        }
        let size = [ui.available_width(), 24.0].into();
        let bar = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let copy = show_options(ui, view);
            if is_one_line {
                ui.with_layout(Layout::top_down(Align::Min), |ui| view.choose_language(ui));
            }
            copy
        });
        view.show(ui, scene, jobs, 12.0 * scale);
        bar.inner
    });
    shown.inner
}
