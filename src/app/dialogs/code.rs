//! The export dialog's page for code. Its sliders are the studio's own.

use std::path::Path;

use egui::{Align, Button, Layout, Sense, Ui, vec2};

use super::controls::{Overwrite, Surroundings, button_row};
use crate::{
    app::{
        action::Action,
        widgets::{
            code_view::CodeView,
            fields::{checkbox, row},
            form::Form,
            path_field::PathField,
            preview::{ScenePreview, fitted},
        },
    },
    code::Language,
    jobs::Jobs,
    plan::{self, Subject},
    platform::files,
    scene::{Named, Scene},
};

const SIDE_WIDTH: f32 = 300.0;
/// For the sliders, and for what lies above and below the code.
const SLIDERS_HEIGHT: f32 = 170.0;
const LANGUAGES_HEIGHT: f32 = 30.0;

pub struct CodePage {
    view: CodeView,
    field: PathField,
    preview: ScenePreview,
}

impl CodePage {
    pub fn new(fresh_path: &Path) -> Self {
        let language = Language::Glsl;
        Self {
            view: CodeView::new(language),
            field: PathField::for_saving(&fresh_path.with_extension(language.extension())),
            preview: ScenePreview::default(),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        height: f32,
        overwrite: &mut Overwrite,
        surroundings: Surroundings,
    ) -> Option<Action> {
        let Surroundings { jobs, scene, is_confirmed, .. } = surroundings;
        let language = self.view.options.language;
        let edit = ui.horizontal_top(|ui| {
            let size = vec2(ui.available_width() - SIDE_WIDTH - 16.0, height);
            ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                self.view.choose_language(ui);
                self.view.show(ui, scene, jobs, 11.5);
            });
            ui.add_space(6.0);
            let side = |ui: &mut Ui| self.show_side(ui, height - SLIDERS_HEIGHT - LANGUAGES_HEIGHT, scene, jobs);
            ui.allocate_ui_with_layout(vec2(SIDE_WIDTH, height), Layout::top_down(Align::Min), side).inner
        });
        if self.view.options.language != language && !self.field.is_empty() {
            self.field.set(&self.field.path().with_extension(self.view.options.language.extension()));
        }
        ui.add_space(4.0);
        let is_entered = self.field.show(ui) || is_confirmed;
        ui.add_space(4.0);
        let path = self.field.path();
        let text = self.view.fresh_text(scene, jobs);
        let asked = button_row(ui, |ui| {
            if text.is_none() {
                ui.disable();
            }
            let writes = overwrite
                .confirm(ui, "Write the file", is_entered, &path, || files::exists(&path).then(|| path.clone()));
            let copies = ui.add(Button::new("Copy").min_size(vec2(80.0, 0.0))).clicked();
            let text = text?;
            writes
                .then(|| Action::WriteCode(path, text.into()))
                .or_else(|| copies.then(|| Action::CopyCode(text.into())))
        });
        asked.or(edit.inner)
    }

    fn show_side(&mut self, ui: &mut Ui, picture_height: f32, scene: &Scene, jobs: &Jobs) -> Option<Action> {
        let (room, _) = ui.allocate_exact_size(vec2(SIDE_WIDTH, picture_height), Sense::hover());
        let rect = fitted(ui, scene.canvas.size(), room);
        self.preview.paint_subject(ui, rect, jobs, Subject::on_screen(scene, None));
        ui.add_space(4.0);
        // A layer may hide the scene's own noise.
        let heights = plan::source::of(scene, Named::Height, false);
        let place = heights.in_use().find(|(_, layer)| layer.noise().is_some()).map(|(place, _)| place);
        let edits = Form::show(ui, &scene.at_playhead(), |form| {
            let Some(place) = place else { return };
            form.control("noise.seed");
            if place > 0 {
                form.ui.weak(format!("Of the layer {}", scene.name_of(place)));
            }
            for name in ["octaves", "persistence", "lacunarity"] {
                form.control(&format!("{}.{name}", scene.noise_at(place).1));
            }
        });
        let draws = &mut self.view.options.draws;
        row(ui, "Draw it too", |ui| {
            checkbox(ui, "Draw it too", draws).on_hover_text("Adds the palette, and a few lines that draw")
        });
        ui.weak(format!("For {}.", self.view.options.language.used_in()));
        edits.into_iter().next()
    }
}
