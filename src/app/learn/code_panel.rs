//! The code of a step, beneath its figure.

use egui::{Align, Layout, Panel, Ui};

use crate::{
    app::{action::Action, theme, widgets::code_view::CodeView},
    jobs::Jobs,
    scene::Scene,
};

/// Of the figure's room.
const SHARE: f32 = 0.46;

pub fn show(ui: &mut Ui, view: &mut CodeView, scene: Option<&Scene>, scale: f32, jobs: &Jobs) -> Option<Action> {
    let height = (SHARE * ui.available_height()).round();
    let panel = Panel::bottom("code").resizable(false).exact_size(height).frame(theme::panel(ui.visuals(), 10, 8));
    let shown = panel.show(ui, |ui| {
        let Some(scene) = scene else {
            ui.weak("This step has no code: it shows what comes before the noise that we use. A later step has.");
            return None;
        };
        let bar = ui.allocate_ui_with_layout(
            [ui.available_width(), 24.0].into(),
            Layout::right_to_left(Align::Center),
            |ui| {
                let is_copied = ui.button("Copy").clicked();
                let copy = view.shown_text().filter(|_| is_copied).map(|text| Action::CopyCode(text.into()));
                ui.checkbox(&mut view.options.draws, "Draw it too");
                ui.with_layout(Layout::top_down(Align::Min), |ui| view.choose_language(ui));
                copy
            },
        );
        view.show(ui, scene, jobs, 12.0 * scale);
        bar.inner
    });
    shown.inner
}
