//! The export dialog. It works on a copy of the scene, so a print's size does not follow you back.

use std::path::{Path, PathBuf};

use egui::{Align, Color32, ColorImage, Layout, Sense, Ui, vec2};

use super::{
    controls::{Overwrite, Surroundings, button_row},
    purposes::{Choices, Purpose},
};
use crate::{
    app::{
        action::Action,
        editing::{Fit, edit},
        theme,
        widgets::{
            form::Form,
            path_field::PathField,
            preview::{Preview, fitted, paint_checkers, pixels_in, rendered},
            progress_row, segments,
        },
    },
    error::Result,
    export::{Export, Format, Frames, clipping_warning, height_level, is_clipped, paper::millimeters_of},
    geometry::Size,
    jobs::{Jobs, Latest},
    param::path,
    plan::Plan,
    progress::Abort,
    render::{Renderer, analysis::values_in_view},
    scene::{Map, Mode, Scene},
};

const CONTROLS_WIDTH: f32 = 370.0;
const BODY_HEIGHT: f32 = 300.0;

pub struct ExportDialog {
    /// The studio's scene, and the copy that the dialog changes.
    original: Scene,
    draft: Scene,
    choices: Choices,
    field: PathField,
    overwrite: Overwrite,
    preview: Preview<(Scene, Size)>,
    fit: Fit,
    /// The fraction of the heights that lie outside the range.
    clipped: Latest<Scene, f64>,
}

/// What the file will look like. Heights are shown as grays.
fn preview(scene: &Scene, size: Size, abort: Abort) -> ColorImage {
    let plan = Plan::of(scene);
    if scene.export.map != Map::Height {
        return rendered(&plan, size, abort);
    }
    let gray = |height| Color32::from_gray((height_level(height, scene.export.range) >> 8) as u8);
    let heights = Renderer::values(plan.source.build(), plan.values, size, abort);
    ColorImage::new([size.width, size.height], heights.into_iter().map(gray).collect())
}

fn clipped_fraction(scene: &Scene, abort: Abort) -> f64 {
    let values = values_in_view(scene, abort);
    let clipped = values.iter().filter(|&&value| is_clipped(value, scene.export.range)).count();
    clipped as f64 / values.len().max(1) as f64
}

impl ExportDialog {
    pub fn new(scene: &Scene, fresh_path: &Path) -> Self {
        let mut draft = scene.clone();
        Self {
            choices: Purpose::Screen.begin(&mut draft),
            original: scene.clone(),
            draft,
            field: PathField::for_saving(fresh_path),
            overwrite: Overwrite::default(),
            preview: Preview::default(),
            fit: Fit::default(),
            clipped: Latest::default(),
        }
    }

    /// The same choices for the scene as it is now, unless that is another kind of picture.
    pub fn resumed(mut self, scene: &Scene, fresh_path: &Path) -> Option<Self> {
        if scene.mode != self.original.mode || scene.canvas != self.original.canvas {
            return None;
        }
        let chosen = std::mem::replace(&mut self.draft, scene.clone());
        for key in path::keys(&chosen) {
            // What has been changed in the studio since is newer than what was chosen here.
            if scene.param(&key).1 == self.original.param(&key).1 {
                self.draft.set_value(&key, chosen.param(&key).1).ok()?;
            }
        }
        if std::mem::replace(&mut self.original, scene.clone()).timeless() != scene.timeless() {
            self.field = PathField::for_saving(fresh_path);
            self.rename(Map::Color);
        }
        Some(Self { overwrite: Overwrite::default(), fit: Fit::default(), ..self })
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

    pub fn show(&mut self, ui: &mut Ui, Surroundings { jobs, file_jobs }: Surroundings) -> Option<Action> {
        let format = self.choices.format;
        let map = self.draft.export.map;
        self.show_purposes(ui);
        ui.add_space(6.0);
        ui.horizontal_top(|ui| {
            self.show_preview(ui, jobs);
            ui.add_space(10.0);
            let room = vec2(CONTROLS_WIDTH, BODY_HEIGHT);
            ui.allocate_ui_with_layout(room, Layout::top_down(Align::Min), |ui| self.show_controls(ui, jobs));
        });
        if (self.choices.format != format || self.draft.export.map != map) && !self.field.is_empty() {
            self.rename(map);
        }
        ui.add_space(4.0);
        let is_entered = self.field.show(ui);

        let export = self.export();
        ui.allocate_ui(vec2(ui.available_width(), 34.0), |ui| {
            ui.set_min_height(34.0);
            self.show_remark(ui, &export, jobs);
        });
        button_row(ui, |ui| {
            if let Some(progress) = file_jobs.progress() {
                return progress_row(ui, progress);
            }
            if export.is_err() {
                ui.disable();
            }
            let existing = || export.as_ref().ok()?.files().into_iter().find(|file| file.exists());
            let is_confirmed = self.overwrite.confirm(ui, "Write the file", is_entered, &self.field.path(), existing);
            export.ok().filter(|_| is_confirmed).map(|export| Action::Export(Box::new(export)))
        })
    }

    fn show_purposes(&mut self, ui: &mut Ui) {
        ui.weak("What is the file for?");
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 32.0;
            let names = Purpose::ALL.map(|(_, name)| name);
            if let Some(index) = segments(ui, &names, Some(self.choices.purpose as usize)) {
                self.draft = self.original.clone();
                self.choices = Purpose::ALL[index].0.begin(&mut self.draft);
            }
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let before = self.draft.clone();
        let actions = Form::edit(ui, &mut self.draft, |form| self.choices.controls(form));
        for action in actions.into_iter().chain(self.fit.take()) {
            match action {
                Action::Fit(key) => self.fit = Fit::start(jobs, &self.draft, key),
                Action::Set(key, value) => edit(&mut self.draft, &key, value),
                _ => {}
            }
        }
        self.choices.follow(&before, &mut self.draft);
    }

    fn show_preview(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let size = vec2(ui.available_width() - CONTROLS_WIDTH - 16.0, BODY_HEIGHT);
        let (room, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(room, theme::RADIUS, theme::surround_fill(ui.visuals()));
        if self.draft.check().is_err() {
            return;
        }
        let rect = fitted(ui, self.draft.canvas.size(), room.shrink(10.0));
        if self.draft.is_translucent() {
            paint_checkers(ui, rect);
        }
        let key = (self.draft.clone(), pixels_in(ui, rect));
        self.preview.paint(ui, rect, jobs, &key, |(scene, size), abort| preview(scene, *size, abort));
    }

    fn show_remark(&mut self, ui: &mut Ui, export: &Result<Export>, jobs: &Jobs) {
        match (export, self.warning(jobs)) {
            (Err(_), _) if self.choices.purpose == Purpose::Plotter && !self.draft.is_lines() => {
                ui.weak("A plotter draws lines, and this scene has none yet.")
            }
            (Err(_), _) if self.choices.purpose == Purpose::Animation && !self.draft.moves() => {
                let control =
                    if self.draft.mode == Mode::Planet { "Loop steps, the length of one turn" } else { "Time rate" };
                ui.weak(format!("Nothing moves in this scene yet. Raise {control}."))
            }
            (Err(error), _) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
            (Ok(_), Some(warning)) => ui.colored_label(ui.visuals().warn_fg_color, warning),
            (Ok(_), None) => ui.weak(self.summary()),
        };
    }

    fn warning(&mut self, jobs: &Jobs) -> Option<String> {
        if self.choices.purpose == Purpose::Animation {
            return Frames::new(&self.draft).warning();
        }
        if self.draft.export.map != Map::Height || self.choices.format == Format::Exr || self.draft.check().is_err() {
            return None;
        }
        let &clipped = self.clipped.get(jobs, &self.draft, clipped_fraction)?;
        (clipped > 0.0).then(|| format!("{}. Fit would keep them.", clipping_warning(clipped)))
    }

    fn summary(&self) -> String {
        let scene = &self.draft;
        let [width, height] = millimeters_of(scene);
        let pixels = format!("{} × {} pixels", scene.canvas.width, scene.canvas.height);
        match self.choices.purpose {
            Purpose::Print => format!("{pixels}, which print at {width:.0} × {height:.0} mm."),
            Purpose::Plotter => format!("{width:.0} × {height:.0} mm, with one layer for each pen."),
            Purpose::Animation => {
                let frames = Frames::new(scene).count;
                let seconds = f64::from(frames) / f64::from(scene.export.fps);
                let ending = if scene.view.period > 0 && !scene.is_drawing() { ", in a perfect loop" } else { "" };
                format!("{frames} frames of {pixels}: {seconds:.1} seconds{ending}.")
            }
            _ if self.choices.format == Format::Png => {
                format!("{pixels}. The PNG carries its scene: open it to come back to this picture.")
            }
            _ => format!("{pixels}."),
        }
    }
}
