//! The export dialog. It works on a copy of the scene, so a print's size does not follow you back.

use std::path::PathBuf;

use egui::{Align, Color32, ColorImage, Layout, Sense, Ui, vec2};

use super::{
    Overwrite, button_row,
    purposes::{Choices, Purpose},
};
use crate::{
    app::{
        bars::progress_row,
        canvas::paint_checkers,
        fresh_name::fresh_path,
        saved_state::Store,
        studio::Studio,
        theme,
        widgets::{
            form::Form,
            path_field::PathField,
            preview::{ScenePreview, fitted, pixels_in, rendered},
            segments,
        },
    },
    error::Result,
    export::{Export, Format, Frames, clipping_warning, height_level, is_clipped, paper::millimeters_of},
    flow::Abort,
    geometry::Size,
    render::{Renderer, analysis::values_in_view},
    scene::{Map, Mode, Scene},
    worker::{Chores, Latest},
};

const CONTROLS_WIDTH: f32 = 370.0;
const BODY_HEIGHT: f32 = 300.0;

pub struct ExportDialog {
    /// The studio's scene, and the copy that the dialog changes.
    source: Scene,
    draft: Scene,
    choices: Choices,
    field: PathField,
    overwrite: Overwrite,
    preview: ScenePreview,
    /// The share of the heights that lie outside the range.
    clipped: Latest<Scene, f64>,
}

/// What the file will look like. Heights are shown as grays.
fn preview(scene: &Scene, size: Size, abort: Abort) -> ColorImage {
    if scene.export.map != Map::Height {
        return rendered(scene, size, size.whole(), abort);
    }
    let heights = Renderer::values(scene, size, abort);
    let grays =
        heights.into_iter().map(|height| Color32::from_gray((height_level(height, scene.export.range) >> 8) as u8));
    ColorImage::new([size.width, size.height], grays.collect())
}

fn fresh_field(store: &Store) -> PathField {
    PathField::for_saving(&fresh_path(&store.export_folder(), "noisefield", "png"))
}

impl ExportDialog {
    pub fn new(scene: &Scene, store: &Store) -> Self {
        let mut draft = scene.clone();
        Self {
            choices: Purpose::Picture.begin(&mut draft),
            source: scene.clone(),
            draft,
            field: fresh_field(store),
            overwrite: Overwrite::default(),
            preview: ScenePreview::default(),
            clipped: Latest::default(),
        }
    }

    /// The same choices for the scene as it is now, unless that is another kind of picture.
    pub fn resumed(mut self, scene: &Scene, store: &Store) -> Option<Self> {
        if (scene.mode(), &scene.canvas) != (self.source.mode(), &self.source.canvas) {
            return None;
        }
        let chosen = std::mem::replace(&mut self.draft, scene.clone());
        for key in Scene::params().iter().map(|param| param.key) {
            // What has been changed in the studio since is newer than what was chosen here.
            if scene.value(key) == self.source.value(key) {
                self.draft.set_value(key, &chosen.value(key)?).ok()?;
            }
        }
        if std::mem::replace(&mut self.source, scene.clone()).timeless() != scene.timeless() {
            self.field = fresh_field(store);
            self.rename(Map::Color);
        }
        Some(Self { overwrite: Overwrite::default(), ..self })
    }

    /// A name without an extension gets the chosen format's.
    fn path(&self) -> PathBuf {
        let path = self.field.path();
        if path.extension().is_none() && !path.is_dir() {
            path.with_extension(self.choices.format.extension())
        } else {
            path
        }
    }

    /// The name follows the format and the map, so that a normal map does not replace its height map.
    fn rename(&mut self, old_map: Map) {
        let ending = |map: Map| if map == Map::Color { String::new() } else { format!("-{}", map.name()) };
        let path = self.field.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_suffix(&ending(old_map)).unwrap_or(&stem);
        let name = format!("{stem}{}.{}", ending(self.draft.export.map), self.choices.format.extension());
        self.field.text = path.with_file_name(name).display().to_string();
    }

    fn export(&self) -> Result<Export> {
        if self.choices.purpose == Purpose::Animation {
            Export::animation(&self.draft, self.path())
        } else {
            Export::new(&self.draft, self.path())
        }
    }

    pub fn show(&mut self, ui: &mut Ui, studio: &mut Studio) {
        let format = self.choices.format;
        let map = self.draft.export.map;
        ui.weak("What is the file for?");
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 32.0;
            if let Some(index) = segments(ui, &Purpose::ALL.map(|(_, name)| name), Some(self.choices.purpose as usize))
            {
                self.draft = self.source.clone();
                self.choices = Purpose::ALL[index].0.begin(&mut self.draft);
            }
        });
        ui.add_space(6.0);
        ui.horizontal_top(|ui| {
            self.show_preview(ui, &studio.chores);
            ui.add_space(10.0);
            ui.allocate_ui_with_layout(vec2(CONTROLS_WIDTH, BODY_HEIGHT), Layout::top_down(Align::Min), |ui| {
                self.choices.controls(&mut Form::new(ui, &mut self.draft));
            });
        });
        if (self.choices.format, self.draft.export.map) != (format, map) && !self.field.is_empty() {
            self.rename(map);
        }
        ui.add_space(4.0);
        let is_entered = self.field.show(ui);

        let export = self.export();
        ui.allocate_ui(vec2(ui.available_width(), 34.0), |ui| {
            ui.set_min_height(34.0);
            match (&export, self.warning(&studio.chores)) {
                (Err(_), _) if self.choices.purpose == Purpose::Plotter && !self.draft.is_lines() => {
                    ui.weak("A plotter draws lines, and this scene has none yet.")
                }
                (Err(_), _) if self.choices.purpose == Purpose::Animation && !self.draft.moves() => {
                    let control = if self.draft.mode() == Mode::Planet {
                        "Loop steps, the length of one turn"
                    } else {
                        "Time rate"
                    };
                    ui.weak(format!("Nothing moves in this scene yet. Raise {control}."))
                }
                (Err(error), _) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
                (Ok(_), Some(warning)) => ui.colored_label(ui.visuals().warn_fg_color, warning),
                (Ok(_), None) => ui.weak(self.summary()),
            };
        });
        button_row(ui, |ui| {
            if progress_row(ui, &studio.tasks) {
                return;
            }
            if export.is_err() {
                ui.disable();
            }
            let existing = || export.as_ref().ok()?.files().into_iter().find(|file| file.exists());
            if let (true, Ok(export)) =
                (self.overwrite.confirm(ui, "Write the file", is_entered, &self.field.path(), existing), &export)
            {
                studio.store.state.export_folder = self.path().parent().map(|folder| folder.display().to_string());
                studio.tasks.export(export.clone());
            }
        });
    }

    fn show_preview(&mut self, ui: &mut Ui, chores: &Chores) {
        let (room, _) =
            ui.allocate_exact_size(vec2(ui.available_width() - CONTROLS_WIDTH - 16.0, BODY_HEIGHT), Sense::hover());
        ui.painter().rect_filled(room, theme::RADIUS, theme::surround_fill(ui.visuals()));
        if self.draft.check().is_ok() {
            let rect = fitted(ui, self.draft.canvas.size(), room.shrink(10.0));
            if self.draft.is_translucent() {
                paint_checkers(ui, rect);
            }
            self.preview.paint(ui, rect, chores, &(self.draft.clone(), pixels_in(ui, rect)), |(scene, size), abort| {
                preview(scene, *size, abort)
            });
        }
    }

    fn warning(&mut self, chores: &Chores) -> Option<String> {
        if self.choices.purpose == Purpose::Animation {
            return Frames::new(&self.draft).warning();
        }
        let may_clip =
            self.draft.export.map == Map::Height && self.choices.format != Format::Exr && self.draft.check().is_ok();
        let fraction = may_clip.then(|| {
            self.clipped.get(chores, &self.draft, |scene, _| {
                let values = values_in_view(scene);
                values.iter().filter(|&&value| is_clipped(value, scene.export.range)).count() as f64
                    / values.len().max(1) as f64
            })
        });
        fraction
            .flatten()
            .filter(|&&fraction| fraction > 0.0)
            .map(|&fraction| format!("{}. Fit would keep them.", clipping_warning(fraction)))
    }

    fn summary(&self) -> String {
        let scene = &self.draft;
        let [width, height] = millimeters_of(&self.draft);
        let pixels = format!("{} × {} pixels", scene.canvas.width, scene.canvas.height);
        match self.choices.purpose {
            Purpose::Print => format!("{pixels}, which print at {width:.0} × {height:.0} mm."),
            Purpose::Plotter => format!("{width:.0} × {height:.0} mm, with one layer for each pen."),
            Purpose::Animation => {
                let frames = Frames::new(scene).count;
                let loops = scene.view.period > 0 && !scene.is_drawing();
                let seconds = f64::from(frames) / f64::from(scene.export.fps);
                format!(
                    "{frames} frames of {pixels}: {seconds:.1} seconds{}.",
                    if loops { ", in a perfect loop" } else { "" }
                )
            }
            _ if self.choices.format == Format::Png => {
                format!("{pixels}. The PNG carries its scene: open it to come back to this picture.")
            }
            _ => format!("{pixels}."),
        }
    }
}
