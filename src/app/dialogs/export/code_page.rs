//! The export dialog's page for code. Unlike the other pages, its sliders edit the studio's scene and not a copy.

use std::path::Path;

use egui::{Align, Button, Layout, Sense, Ui, vec2};
use noisefield_engine::{
    base::platform::files,
    code::Language,
    model::stack::LayerId,
    plan::{self, Subject},
    scene::{Named, Scene, keys},
    work::jobs::Jobs,
};

use crate::app::{
    actions::action::Action,
    dialogs::common::{DialogContext, OverwritePrompt, button_row},
    widgets::{
        code_view::CodeView,
        fields::{checkbox, row},
        form::Form,
        path_field::PathField,
        preview::{ScenePreview, fitted},
    },
};

const SIDE_WIDTH: f32 = 300.0;
/// The height that is reserved for the controls beneath the preview.
const SLIDERS_HEIGHT: f32 = 170.0;
/// The height of the row of language buttons.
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
        overwrite: &mut OverwritePrompt,
        context: DialogContext,
    ) -> Option<Action> {
        let DialogContext { jobs, scene, is_confirmed, .. } = context;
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
        let button_action = button_row(ui, |ui| {
            if text.is_none() {
                ui.disable();
            }
            let should_write = overwrite
                .confirm(ui, "Write the file", is_entered, &path, || files::exists(&path).then(|| path.clone()));
            let is_copy_clicked = ui.add(Button::new("Copy").min_size(vec2(80.0, 0.0))).clicked();
            let text = text?;
            if should_write {
                Some(Action::WriteCode(path, text.into()))
            } else if is_copy_clicked {
                Some(Action::CopyCode(text.into()))
            } else {
                None
            }
        });
        button_action.or(edit.inner)
    }

    /// Shows the column beside the code: the preview and the sliders. Returns the edit that a slider asks for.
    fn show_side(&mut self, ui: &mut Ui, picture_height: f32, scene: &Scene, jobs: &Jobs) -> Option<Action> {
        let (room, _) = ui.allocate_exact_size(vec2(SIDE_WIDTH, picture_height), Sense::hover());
        let rect = fitted(ui, scene.canvas.drawing_size(), room);
        self.preview.paint_subject(ui, rect, jobs, Subject::on_screen(scene, None));
        ui.add_space(4.0);
        // The sliders edit the first noise in use, because a layer may hide the scene's own noise.
        let heights = plan::source::of(scene, Named::Height, false);
        let layer_id = heights.in_use().find(|(_, layer)| layer.noise().is_some()).map(|(layer_id, _)| layer_id);
        let edits = Form::show(ui, &scene.at_playhead(), |form| {
            let Some(layer_id) = layer_id else { return };
            form.control(keys::noise::SEED);
            if layer_id != LayerId::NOISE {
                form.ui.weak(format!("Of the layer {}", scene.name_of(layer_id)));
            }
            for key in [keys::noise::OCTAVES, keys::noise::PERSISTENCE, keys::noise::LACUNARITY] {
                form.control(&layer_id.noise_key(key));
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
