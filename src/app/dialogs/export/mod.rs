//! The export dialog. It edits a copy of the scene, so a setting such as a print's size does not change the studio's.

pub mod code_page;
pub mod engine_assets;
pub mod purpose_controls;
pub mod purposes;
pub mod series_layout;
pub mod summary;

use std::path::{Path, PathBuf};

use egui::{Align, Color32, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use noisefield_engine::{
    base::{error::Result, geometry::Size, memo::Memo, platform::files, progress::Abort},
    export::{Drawing, Export, Order, Pairing, Series, data_maps::DataMap, height_level},
    model::planet::Projection,
    plan::{Plan, Subject},
    render::Renderer,
    scene::{Map, Scene},
    values::param::path,
    work::jobs::Jobs,
};

use super::common::{DialogContext, OverwritePrompt, button_row};
use crate::app::{
    actions::action::Action,
    canvas::pixels::Pixels,
    document::{
        key_edits::{RangeFit, edit},
        track_edits,
    },
    widgets::{
        color32,
        form::Form,
        page::PageLayout,
        path_field::PathField,
        preview::{MovingPreview, Preview, fitted, paint_checkers, pixels_in, render_pixels},
        progress_row, segments,
    },
    window::{focus, theme},
};
use code_page::CodePage;
use engine_assets::Asset;
use purposes::{Choices, Purpose};
use summary::Remark;

const CONTROLS_WIDTH: f32 = 370.0;
const MAX_BODY_HEIGHT: f32 = 360.0;
/// The height that the dialog needs above and below its preview and controls.
const HEIGHT_AROUND_BODY: f32 = 290.0;
const MAX_CODE_HEIGHT: f32 = 640.0;
/// The height that the dialog needs above and below the code, on the page for code.
const HEIGHT_AROUND_CODE: f32 = 250.0;

pub struct ExportDialog {
    /// The studio's scene, as it was when the draft was made.
    original: Scene,
    /// The copy of the scene that the dialog edits and exports.
    draft: Scene,
    choices: Choices,
    /// The other side of the comparison, when a comparison is exported.
    pairing: Option<Pairing>,
    field: PathField,
    pub(super) overwrite: OverwritePrompt,
    moving_preview: MovingPreview,
    preview: Preview<(Scene, Size)>,
    sheet_preview: Preview<(Order, Size)>,
    /// The job that fits a range to the values in view, after a click on Fit.
    fit: RangeFit,
    remark: Remark,
    code: CodePage,
    /// The validated export. It is cached, because checking a long series takes too long to repeat in every frame.
    checked_export: Memo<(Scene, PathBuf, Purpose), Result<Export>>,
}

/// Renders what the file will look like. Heights are shown as grays.
fn render_preview(scene: &Scene, size: Size, abort: Abort) -> Pixels {
    let scene = &scene.uncut();
    if scene.export.pen > 0.0
        && scene.is_lines()
        && let Ok(drawing) = Drawing::of(scene, abort)
    {
        return Pixels::from_colors(size, drawing.preview(scene.flow.paper, size).into_iter().map(color32).collect());
    }
    if DataMap::is_needed(scene) {
        let opaque = |[r, g, b, _]: [u8; 4]| Color32::from_rgb(r, g, b);
        return Pixels::from_colors(size, DataMap::picture(scene, size, abort).into_iter().map(opaque).collect());
    }
    let plan = Plan::of(scene);
    if scene.export.map() != Map::Height {
        return render_pixels(&plan, size, abort);
    }
    let gray = |height| Color32::from_gray((height_level(height, scene.export.range) >> 8) as u8);
    let heights = Renderer::values(&plan, size, abort);
    Pixels::from_colors(size, heights.into_iter().map(gray).collect())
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

    /// Returns whether the dialog offers the purposes that any scene has, and is not tied to a series or a comparison.
    pub fn is_general(&self) -> bool {
        !matches!(self.choices.purpose, Purpose::Series | Purpose::Comparison)
    }

    pub fn is_for_code(&self) -> bool {
        self.choices.purpose == Purpose::Code
    }

    pub fn is_for_series(&self) -> bool {
        self.choices.purpose == Purpose::Series
    }

    fn for_purpose(purpose: Purpose, scene: &Scene, fresh_path: &Path) -> Self {
        let mut draft = scene.clone();
        Self {
            choices: purpose.prepare(&mut draft),
            original: scene.clone(),
            draft,
            field: PathField::for_saving(fresh_path),
            overwrite: OverwritePrompt::default(),
            preview: Preview::default(),
            sheet_preview: Preview::default(),
            pairing: None,
            fit: RangeFit::default(),
            moving_preview: MovingPreview::default(),
            remark: Remark::default(),
            code: CodePage::new(fresh_path),
            checked_export: Memo::default(),
        }
    }

    /// Returns this dialog with its choices carried over to the current scene. Returns `None` if the scene has another
    /// mode, canvas or set of keys, or does not accept the choices.
    pub fn resumed(mut self, scene: &Scene, fresh_path: &Path) -> Option<Self> {
        if scene.mode != self.original.mode
            || scene.canvas != self.original.canvas
            || path::keys(scene) != path::keys(&self.original)
        {
            return None;
        }
        let previous_draft = std::mem::replace(&mut self.draft, scene.clone());
        for key in path::keys(&previous_draft) {
            // If a key has been changed in the studio since, that newer value wins over the one chosen here.
            if scene.param(&key).1 == self.original.param(&key).1 {
                self.draft.set_value(&key, previous_draft.param(&key).1).ok()?;
            }
        }
        let is_scene_edited = self.original.without_playhead() != scene.without_playhead();
        self.original = scene.clone();
        if is_scene_edited {
            self.field = PathField::for_saving(fresh_path);
            self.update_file_name(Map::Color.name());
        }
        Some(Self {
            overwrite: OverwritePrompt::default(),
            checked_export: Memo::default(),
            fit: RangeFit::default(),
            ..self
        })
    }

    /// Returns the path to write. A name without an extension gets the chosen format's extension.
    fn path(&self) -> PathBuf {
        let path = self.field.path();
        if path.extension().is_none() && !path.is_dir() {
            path.with_extension(self.choices.format.extension())
        } else {
            path
        }
    }

    /// Updates the file name to match the format and the map, so that a normal map does not replace its height map.
    /// `old_map` is the map whose suffix the name may still have.
    fn update_file_name(&mut self, old_map: &str) {
        let is_one_map = self.draft.export.maps.is_empty() && !self.choices.format.abilities().is_mesh;
        let suffix = |map: &str| if map == Map::Color.name() { String::new() } else { format!("-{map}") };
        let path = self.field.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_suffix(&suffix(old_map)).unwrap_or(&stem);
        let new_suffix = if is_one_map { suffix(&self.draft.export.map_name) } else { String::new() };
        let name = format!("{stem}{new_suffix}.{}", self.choices.format.extension());
        self.field.set(&path.with_file_name(name));
    }

    /// Returns the export that the dialog describes, or the reason that it can't be written.
    fn export(&mut self) -> Result<Export> {
        let key = (self.draft.clone(), self.path(), self.choices.purpose);
        let is_volume = self.choices.asset == Asset::Volume;
        let checked_export = self.checked_export.get(&key, |(draft, path, purpose)| match (&self.pairing, purpose) {
            (Some(pairing), _) => Export::comparison(draft, pairing, path),
            (None, Purpose::Engine) if is_volume => Export::animation(draft, path),
            (None, Purpose::Animation) => Export::animation(draft, path),
            (None, _) => Export::new(draft, path),
        });
        checked_export.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, context: DialogContext) -> Option<Action> {
        let DialogContext { jobs, scene, file_job, is_confirmed } = context;
        let height = (ui.ctx().content_rect().height() - HEIGHT_AROUND_BODY).min(MAX_BODY_HEIGHT);
        let previous_format = self.choices.format;
        let previous_map = self.draft.export.map_name.clone();
        let previous_asset = self.choices.asset;
        if self.is_general() {
            self.show_purposes(ui, scene);
        }
        ui.add_space(6.0);
        if self.is_for_code() {
            let height = (ui.ctx().content_rect().height() - HEIGHT_AROUND_CODE).min(MAX_CODE_HEIGHT);
            return self.code.show(ui, height, &mut self.overwrite, context);
        }
        ui.horizontal_top(|ui| {
            self.show_preview(ui, height, jobs);
            ui.add_space(10.0);
            ui.allocate_ui_with_layout(vec2(CONTROLS_WIDTH, height), Layout::top_down(Align::Min), |ui| {
                theme::make_room_for_scroll_bar(ui);
                ScrollArea::vertical().max_height(height).show(ui, |ui| {
                    self.show_controls(ui, jobs);
                    focus::scroll_to_focused(ui);
                });
            });
        });
        let is_name_outdated = self.choices.format != previous_format
            || self.choices.asset != previous_asset
            || self.draft.export.map_name != previous_map;
        if is_name_outdated && !self.field.is_empty() {
            self.update_file_name(&previous_map);
        }
        ui.add_space(4.0);
        let is_entered = self.field.show(ui) || is_confirmed;

        let export = self.export();
        ui.allocate_ui(vec2(ui.available_width(), 38.0), |ui| {
            ui.set_min_height(38.0);
            self.remark.show(ui, self.choices.purpose, &self.draft, &export, file_job.is_none(), jobs);
            if export.as_ref().is_ok_and(|export| summary::offer_to_drop_copies(ui, export)) {
                self.draft.export.carries_scene = false;
            }
        });
        button_row(ui, |ui| {
            if let Some(status) = file_job {
                return progress_row(ui, status);
            }
            if export.is_err() {
                ui.disable();
            }
            let existing = || export.as_ref().ok()?.files().find(|file| files::exists(file));
            let should_write = self.overwrite.confirm(ui, "Write the file", is_entered, &self.field.path(), existing);
            if !should_write {
                return None;
            }
            export.ok().map(|export| Action::Export(Box::new(export)))
        })
    }

    /// Shows the row of purposes. Choosing one starts again from the studio's scene.
    fn show_purposes(&mut self, ui: &mut Ui, scene: &Scene) {
        ui.weak("What is the file for?");
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 32.0;
            let names = Purpose::ALL.map(|(_, name)| name);
            if let Some(index) = segments(ui, &names, Some(self.choices.purpose as usize)) {
                self.original = scene.clone();
                self.draft = scene.clone();
                self.choices = Purpose::ALL[index].0.prepare(&mut self.draft);
            }
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let before = self.draft.clone();
        let actions = Form::edit(ui, &mut self.draft, |form| self.choices.controls(form));
        for action in actions.into_iter().chain(self.fit.take()) {
            match action {
                Action::FitRange(key) => self.fit = RangeFit::start(jobs, &self.draft, key),
                Action::Set(key, value) => {
                    let previous_steps = track_edits::tracked_length(&self.draft);
                    edit(&mut self.draft, &key, value);
                    track_edits::stretch_tracks(&mut self.draft, previous_steps);
                }
                Action::ReplaceScene(scene) => self.draft = *scene,
                _ => {}
            }
        }
        self.choices.constrain(&before, &mut self.draft);
    }

    /// Shows a miniature of a sheet or of a comparison.
    fn show_sheet(&mut self, ui: &Ui, room: Rect, jobs: &Jobs) {
        let Ok(export) = self.export() else { return };
        let rect = fitted(ui, export.size(), room);
        if self.draft.is_translucent() {
            paint_checkers(ui, rect);
        }
        // Rendering at twice the size keeps small labels readable.
        let key = (export.order().in_folder(Path::new("")), pixels_in(ui, rect).scaled(2.0));
        self.sheet_preview.paint(ui, rect, jobs, &key, |(order, size), progress| {
            let (size, pixels) = order.miniature(*size, progress).unwrap_or((Size::new(1, 1), vec![[0; 4]]));
            Pixels::from_colors(size, bytemuck::pod_collect_to_vec(&pixels))
        });
    }

    /// Shows the preview of the file: a sheet, a series that plays, or a still picture.
    fn show_preview(&mut self, ui: &mut Ui, height: f32, jobs: &Jobs) {
        let size = vec2(ui.available_width() - CONTROLS_WIDTH - 16.0, height);
        let (mut room, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(room, theme::RADIUS, theme::surround_fill(ui.visuals()));
        let engine_numbers = engine_assets::engine_numbers(&self.draft, self.choices.asset, self.choices.format);
        if !engine_numbers.is_empty() {
            room.max.y -= 84.0;
            let numbers_rect =
                Rect::from_min_size(room.left_bottom(), vec2(room.width(), 84.0)).shrink2(vec2(10.0, 0.0));
            ui.new_child(UiBuilder::new().max_rect(numbers_rect).layout(Layout::top_down(Align::Min)))
                .add(Label::new(RichText::new(engine_numbers.join("\n")).size(12.0)).selectable(true));
        }
        if self.draft.check().is_err() {
            return;
        }
        if self.draft.export.sheet_grid().is_some() && self.draft.export.map() != Map::Height || self.pairing.is_some()
        {
            self.show_sheet(ui, room.shrink(10.0), jobs);
            return;
        }
        let page = PageLayout::fitted(ui, &self.draft.uncut(), room.shrink(10.0));
        page.paint_paper(ui, self.draft.paper(self.draft.export.map()));
        self.show_drawing(ui, page.drawing, jobs);
        page.dim_cropped(ui);
    }

    /// Shows the drawing in `rect`: a series that plays, or a still picture.
    fn show_drawing(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs) {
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
            self.moving_preview.paint(ui, rect, jobs, Subject::exported(&frame), size, size.full_region());
            return;
        }
        let mut shown = self.draft.clone();
        if shown.export.faces {
            shown.planet.projection = Projection::CubeFace;
        }
        let key = (shown, size);
        self.preview
            .paint(ui, rect, jobs, &key, |(scene, size), progress| render_preview(scene, *size, &progress.abort()));
    }
}
