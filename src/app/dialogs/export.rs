//! The export dialog. It works on a copy of the scene, so a print's size does not follow you back.

use std::path::{Path, PathBuf};

use egui::{Align, Color32, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use super::{
    assets::{self, Asset},
    code::CodePage,
    controls::{Overwrite, Surroundings, button_row},
    purposes::{Choices, Purpose},
    remark::Remark,
};
use crate::{
    app::{
        action::Action,
        editing::{Fit, edit},
        focus,
        pixels::Pixels,
        theme, track_edits,
        widgets::{
            color32,
            form::Form,
            path_field::PathField,
            preview::{MovingPreview, Preview, fitted, paint_checkers, pixels_in, rendered},
            progress_row, segments,
        },
    },
    error::Result,
    export::{Drawing, Export, Order, Pairing, Series, data_maps::DataMap, height_level},
    geometry::Size,
    jobs::Jobs,
    memo::Memo,
    param::path,
    plan::{Plan, Subject},
    planet::Projection,
    platform::files,
    progress::Abort,
    render::Renderer,
    scene::{Map, Scene},
};

const CONTROLS_WIDTH: f32 = 370.0;
const TALLEST_BODY: f32 = 360.0;
/// What the dialog needs above and below its body.
const HEIGHT_BESIDE_BODY: f32 = 290.0;
const TALLEST_CODE: f32 = 640.0;
const HEIGHT_BESIDE_CODE: f32 = 250.0;

pub struct ExportDialog {
    /// The studio's scene, and the copy that the dialog changes.
    original: Scene,
    draft: Scene,
    choices: Choices,
    /// What goes beside the draft, in a comparison.
    pairing: Option<Pairing>,
    field: PathField,
    pub(super) overwrite: Overwrite,
    moving_preview: MovingPreview,
    preview: Preview<(Scene, Size)>,
    sheet_preview: Preview<(Order, Size)>,
    fit: Fit,
    remark: Remark,
    code: CodePage,
    /// Checking a long series takes too long for every frame.
    checked: Memo<(Scene, PathBuf, Purpose), Result<Export>>,
}

/// What the file will look like. Heights are shown as grays.
fn preview(scene: &Scene, size: Size, abort: Abort) -> Pixels {
    let scene = &scene.uncut().0;
    if scene.export.pen > 0.0
        && scene.is_lines()
        && let Ok(drawing) = Drawing::of(scene, abort)
    {
        return Pixels::of(size, drawing.preview(scene.flow.paper, size).into_iter().map(color32).collect());
    }
    if DataMap::is_needed(scene) {
        let opaque = |[r, g, b, _]: [u8; 4]| Color32::from_rgb(r, g, b);
        return Pixels::of(size, DataMap::picture(scene, size, abort).into_iter().map(opaque).collect());
    }
    let plan = Plan::of(scene);
    if scene.export.map() != Map::Height {
        return rendered(&plan, size, abort);
    }
    let gray = |height| Color32::from_gray((height_level(height, scene.export.range) >> 8) as u8);
    let heights = Renderer::values(&plan, size, abort);
    Pixels::of(size, heights.into_iter().map(gray).collect())
}

impl ExportDialog {
    pub fn new(scene: &Scene, fresh_path: &Path) -> Self {
        Self::for_purpose(Purpose::Picture, scene, fresh_path)
    }

    pub fn for_series(scene: &Scene, fresh_path: &Path) -> Self {
        Self::for_purpose(Purpose::Series, scene, fresh_path)
    }

    pub fn for_comparison(scene: &Scene, pairing: Pairing, fresh_path: &Path) -> Self {
        Self { pairing: Some(pairing), ..Self::for_purpose(Purpose::Comparison, scene, fresh_path) }
    }

    /// Whether it offers the purposes that any scene has.
    pub fn is_general(&self) -> bool {
        !matches!(self.choices.purpose, Purpose::Series | Purpose::Comparison)
    }

    pub fn is_of_code(&self) -> bool {
        self.choices.purpose == Purpose::Code
    }

    pub fn is_of_series(&self) -> bool {
        self.choices.purpose == Purpose::Series
    }

    fn for_purpose(purpose: Purpose, scene: &Scene, fresh_path: &Path) -> Self {
        let mut draft = scene.clone();
        Self {
            choices: purpose.begin(&mut draft),
            original: scene.clone(),
            draft,
            field: PathField::for_saving(fresh_path),
            overwrite: Overwrite::default(),
            preview: Preview::default(),
            sheet_preview: Preview::default(),
            pairing: None,
            fit: Fit::default(),
            moving_preview: MovingPreview::default(),
            remark: Remark::default(),
            code: CodePage::new(fresh_path),
            checked: Memo::default(),
        }
    }

    /// The same choices for the scene as it is now, unless that is another kind of picture.
    pub fn resumed(mut self, scene: &Scene, fresh_path: &Path) -> Option<Self> {
        if scene.mode != self.original.mode
            || scene.canvas != self.original.canvas
            || path::keys(scene) != path::keys(&self.original)
        {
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
            self.rename(Map::Color.name());
        }
        Some(Self { overwrite: Overwrite::default(), checked: Memo::default(), fit: Fit::default(), ..self })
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
    fn rename(&mut self, old_map: &str) {
        let is_one_map = self.draft.export.maps.is_empty() && !self.choices.format.abilities().is_mesh;
        let ending = |map: &str| if map == Map::Color.name() { String::new() } else { format!("-{map}") };
        let path = self.field.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_suffix(&ending(old_map)).unwrap_or(&stem);
        let name = format!(
            "{stem}{}.{}",
            if is_one_map { ending(&self.draft.export.map_name) } else { String::new() },
            self.choices.format.extension()
        );
        self.field.set(&path.with_file_name(name));
    }

    fn export(&mut self) -> Result<Export> {
        let key = (self.draft.clone(), self.path(), self.choices.purpose);
        let is_volume = self.choices.asset == Asset::Volume;
        let checked = self.checked.get(&key, |(draft, path, purpose)| match (&self.pairing, purpose) {
            (Some(pairing), _) => Export::comparison(draft, pairing, path),
            (None, Purpose::Engine) if is_volume => Export::animation(draft, path),
            (None, Purpose::Animation) => Export::animation(draft, path),
            (None, _) => Export::new(draft, path),
        });
        checked.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, surroundings: Surroundings) -> Option<Action> {
        let Surroundings { jobs, scene, file_job, is_confirmed } = surroundings;
        let height = (ui.ctx().content_rect().height() - HEIGHT_BESIDE_BODY).min(TALLEST_BODY);
        let format = self.choices.format;
        let map = self.draft.export.map_name.clone();
        let asset = self.choices.asset;
        if self.is_general() {
            self.show_purposes(ui, scene);
        }
        ui.add_space(6.0);
        if self.is_of_code() {
            let height = (ui.ctx().content_rect().height() - HEIGHT_BESIDE_CODE).min(TALLEST_CODE);
            return self.code.show(ui, height, &mut self.overwrite, surroundings);
        }
        ui.horizontal_top(|ui| {
            self.show_preview(ui, height, jobs);
            ui.add_space(10.0);
            ui.allocate_ui_with_layout(vec2(CONTROLS_WIDTH, height), Layout::top_down(Align::Min), |ui| {
                theme::make_room_for_scroll_bar(ui);
                ScrollArea::vertical().max_height(height).show(ui, |ui| {
                    self.show_controls(ui, jobs);
                    focus::follow(ui);
                });
            });
        });
        if (self.choices.format != format || self.choices.asset != asset || self.draft.export.map_name != map)
            && !self.field.is_empty()
        {
            self.rename(&map);
        }
        ui.add_space(4.0);
        let is_entered = self.field.show(ui) || is_confirmed;

        let export = self.export();
        ui.allocate_ui(vec2(ui.available_width(), 38.0), |ui| {
            ui.set_min_height(38.0);
            self.remark.show(ui, self.choices.purpose, &self.draft, &export, file_job.is_none(), jobs);
        });
        button_row(ui, |ui| {
            if let Some(status) = file_job {
                return progress_row(ui, status);
            }
            if export.is_err() {
                ui.disable();
            }
            let existing = || export.as_ref().ok()?.files().find(|file| files::exists(file));
            let writes = self.overwrite.confirm(ui, "Write the file", is_entered, &self.field.path(), existing);
            export.ok().filter(|_| writes).map(|export| Action::Export(Box::new(export)))
        })
    }

    fn show_purposes(&mut self, ui: &mut Ui, scene: &Scene) {
        ui.weak("What is the file for?");
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 32.0;
            let names = Purpose::ALL.map(|(_, name)| name);
            if let Some(index) = segments(ui, &names, Some(self.choices.purpose as usize)) {
                self.original = scene.clone();
                self.draft = scene.clone();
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
                Action::Set(key, value) => {
                    let round = track_edits::loop_or_drawing_steps(&self.draft);
                    edit(&mut self.draft, &key, value);
                    track_edits::stretch(&mut self.draft, round);
                }
                Action::Replace(scene) => self.draft = *scene,
                _ => {}
            }
        }
        self.choices.follow(&before, &mut self.draft);
    }

    fn show_sheet(&mut self, ui: &Ui, room: Rect, jobs: &Jobs) {
        let Ok(export) = self.export() else { return };
        let rect = fitted(ui, export.size(), room);
        if self.draft.is_translucent() {
            paint_checkers(ui, rect);
        }
        // Twice the size keeps small labels readable.
        let key = (export.order().in_folder(Path::new("")), pixels_in(ui, rect).scaled(2.0));
        self.sheet_preview.paint(ui, rect, jobs, &key, |(order, size), progress| {
            let (size, pixels) = order.miniature(*size, progress).unwrap_or((Size::new(1, 1), vec![[0; 4]]));
            Pixels::of(size, bytemuck::pod_collect_to_vec(&pixels))
        });
    }

    fn show_preview(&mut self, ui: &mut Ui, height: f32, jobs: &Jobs) {
        let size = vec2(ui.available_width() - CONTROLS_WIDTH - 16.0, height);
        let (mut room, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(room, theme::RADIUS, theme::surround_fill(ui.visuals()));
        let numbers = assets::numbers(&self.draft, self.choices.asset, self.choices.format);
        if !numbers.is_empty() {
            room.max.y -= 84.0;
            let beneath = Rect::from_min_size(room.left_bottom(), vec2(room.width(), 84.0)).shrink2(vec2(10.0, 0.0));
            ui.new_child(UiBuilder::new().max_rect(beneath).layout(Layout::top_down(Align::Min)))
                .add(Label::new(RichText::new(numbers.join("\n")).size(12.0)).selectable(true));
        }
        if self.draft.check().is_err() {
            return;
        }
        if self.draft.export.grid().is_some() && self.draft.export.map() != Map::Height || self.pairing.is_some() {
            return self.show_sheet(ui, room.shrink(10.0), jobs);
        }
        let rect = fitted(ui, self.draft.uncut().0.canvas.size(), room.shrink(10.0));
        if self.draft.is_translucent() {
            paint_checkers(ui, rect);
        }
        let size = pixels_in(ui, rect);
        if let Some(series) = Series::of(&self.draft).ok().filter(|series| {
            matches!(series, Series::Varied { .. }) || self.choices.purpose == Purpose::Animation && self.draft.moves()
        }) {
            let fps = if series.is_frames() || self.choices.format.abilities().is_animated {
                self.draft.export.fps.into()
            } else {
                1.0
            };
            let mut frame = series.scene((ui.ctx().time() * fps % f64::from(series.count())) as u32);
            ui.ctx().request_repaint_after_secs((1.0 / fps) as f32);
            if frame.check().is_err() {
                return;
            }
            frame.canvas.samples = 1;
            return self.moving_preview.paint(ui, rect, jobs, Subject::exported(&frame), size, size.whole());
        }
        let mut shown = self.draft.clone();
        if shown.export.faces {
            shown.planet.projection = Projection::CubeFace;
        }
        let key = (shown, size);
        self.preview.paint(ui, rect, jobs, &key, |(scene, size), progress| preview(scene, *size, &progress.abort()));
    }
}
