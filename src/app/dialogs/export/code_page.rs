//! The export dialog's page for code. Unlike the other pages, its sliders edit the studio's scene and not a copy.

use std::path::Path;

use egui::{Button, FontId, Label, RichText, Sense, TextEdit, Ui, UiBuilder, vec2};
use noisefield_engine::{
    base::platform::files,
    code::{CodeOptions, Drawn, Language},
    model::stack::{Kind, LayerId},
    plan::Subject,
    scene::{Mode, Scene, keys},
    values::param::split_names,
    work::jobs::Jobs,
};

use crate::app::{
    actions::action::Action,
    dialogs::common::{DialogContext, OverwritePrompt, body, button_row, is_one_column},
    widgets::{
        code_view::CodeView,
        form::Form,
        path_field::PathField,
        preview::{ScenePreview, fitted},
    },
};

const SIDE_WIDTH: f32 = 300.0;
/// The height that is reserved for the controls beneath the preview.
const SLIDERS_HEIGHT: f32 = 140.0;
const MAX_HEIGHT: f32 = 640.0;

pub struct CodePage {
    view: CodeView,
    field: PathField,
    preview: ScenePreview,
}

/// Returns the language that most people want for a scene's mode.
fn usual_options(scene: &Scene) -> CodeOptions {
    let language = match scene.mode {
        Mode::Texture | Mode::Planet => Language::Glsl,
        Mode::Flow => Language::JavaScript,
        Mode::Terrain => Language::Python,
    };
    // A flow is its particles, which only the drawing has.
    let options = CodeOptions::new(language, scene.mode == Mode::Flow);
    if needs_rust(scene) { CodeOptions::new(Language::Rust, false) } else { options }
}

/// Returns whether the heights depend on what only our own crates can compute.
fn needs_rust(scene: &Scene) -> bool {
    let has_artwork = LayerId::items().zip(&scene.layers).any(|(layer_id, layer)| {
        matches!(layer.kind, Kind::Text | Kind::Path | Kind::Image) && scene.feeds_heights(layer_id)
    });
    has_artwork || scene.erosion.amount > 0.0
}

impl CodePage {
    pub fn new(scene: &Scene, fresh_path: &Path) -> Self {
        let options = usual_options(scene);
        let mut view = CodeView::new(options.language);
        let field = PathField::for_saving(&fresh_path.with_extension(options.language.extension()));
        view.options = options;
        Self { view, field, preview: ScenePreview::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, overwrite: &mut OverwritePrompt, context: DialogContext) -> Option<Action> {
        let DialogContext { jobs, scene, is_confirmed, .. } = context;
        let language = self.view.options.language;
        let edit = body(ui, MAX_HEIGHT, |ui| {
            let room = ui.max_rect();
            let has_side = !is_one_column(ui);
            let code_rect = if has_side { room.with_max_x(room.right() - SIDE_WIDTH - 16.0) } else { room };
            self.show_code(&mut ui.new_child(UiBuilder::new().max_rect(code_rect)), scene, jobs);
            let side = UiBuilder::new().max_rect(room.with_min_x(room.right() - SIDE_WIDTH));
            if has_side { self.show_side(&mut ui.new_child(side), scene, jobs) } else { None }
        });
        if self.view.options.language != language && !self.field.is_empty() {
            let path = self.field.path_with_extension(language.extension());
            self.field.set(&path.with_extension(self.view.options.language.extension()));
        }
        ui.add_space(4.0);
        let is_entered = self.field.show(ui) || is_confirmed;
        ui.add_space(4.0);
        let path = self.field.path_with_extension(self.view.options.language.extension());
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
        button_action.or(edit)
    }

    fn show_code(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs) {
        self.view.choose_language(ui);
        ui.horizontal(|ui| {
            self.view.choose_drawing(ui);
            let note = RichText::new(format!("For {}.", self.view.options.language.used_in())).weak();
            ui.add(Label::new(note).truncate());
        });
        self.show_names(ui, scene);
        self.view.show(ui, scene, jobs, 11.5);
    }

    /// Shows the prefix, and the choice of the main sliders that are uniforms. Rust and p5 have neither.
    fn show_names(&mut self, ui: &mut Ui, scene: &Scene) {
        let options = &mut self.view.options;
        if !options.language.has_own_names() {
            *options = CodeOptions::new(options.language, options.draws);
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.add(TextEdit::singleline(&mut options.prefix).hint_text("Prefix").desired_width(70.0).char_limit(32))
                .accessible_name("Prefix")
                .on_hover_text("Starts every name in the code, so that several noises can share one program");
            ui.weak("Inputs:").on_hover_text("These become uniforms or arguments, which your program can change");
            let noise_keys = [keys::noise::OCTAVES, keys::noise::PERSISTENCE, keys::noise::LACUNARITY];
            let keys = [keys::noise::SEED.to_owned()]
                .into_iter()
                .chain(noise_keys.map(|key| scene.main_noise().noise_key(key)));
            let mut chosen = Vec::new();
            for key in keys {
                let mut is_input = split_names(&options.uniforms).any(|uniform| *key == *uniform);
                let label = scene.param(&key).0.label;
                ui.checkbox(&mut is_input, label).accessible_name(format!("{label} is an input"));
                chosen.extend(is_input.then(|| key.to_string()));
            }
            options.uniforms = chosen.join(",");
        });
    }

    /// Shows the column beside the code: a preview of what the code draws, and the sliders.
    /// Returns the edit that a slider asks for.
    fn show_side(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs) -> Option<Action> {
        let drawn = Drawn::of(scene, &self.view.options);
        let is_p5 = self.view.options.language == Language::P5;
        let opening = if is_p5 {
            "The sketch draws a picture like this, with a noise of its own."
        } else {
            "The code draws this."
        };
        let note = format!("{opening} {}", drawn.omission_note().unwrap_or_default());
        let note = ui.painter().layout(note, FontId::proportional(12.0), ui.visuals().weak_text_color(), SIDE_WIDTH);
        let height = (ui.available_height() - SLIDERS_HEIGHT - note.size().y).clamp(0.0, SIDE_WIDTH);
        let (room, _) = ui.allocate_exact_size(vec2(SIDE_WIDTH, height), Sense::hover());
        let rect = fitted(ui, drawn.scene.canvas.drawing_size(), room);
        self.preview.paint_subject(ui, rect, jobs, Subject::finished(&drawn.scene));
        ui.label(note);
        let layer_id = scene.main_noise();
        let edits = Form::show(ui, &scene.at_playhead(), |form| {
            form.control(keys::noise::SEED);
            if layer_id != LayerId::NOISE {
                form.ui.weak(format!("Noise of {}", scene.name_of(layer_id)));
            }
            for key in [keys::noise::OCTAVES, keys::noise::PERSISTENCE, keys::noise::LACUNARITY] {
                form.control(&layer_id.noise_key(key));
            }
        });
        edits.into_iter().next()
    }
}
