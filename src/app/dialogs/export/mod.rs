//! The export dialog. It edits a copy of the scene, so a setting such as a print's size does not change the studio's.

pub mod code_page;
pub mod engine_assets;
mod plotter;
mod preview;
pub mod purpose_controls;
pub mod purposes;
pub mod series_layout;
pub mod summary;

use std::path::{Path, PathBuf};

use egui::{RichText, Sense, Ui, UiBuilder, vec2};
use noisefield_engine::{
    base::{
        error::{Error, Result},
        geometry::Size,
        memo::Memo,
        platform::files,
    },
    deck::Deck,
    export::{Export, Frames, Order, Pairing},
    scene::{Map, Scene},
    values::param::path,
    work::jobs::Jobs,
};

use super::common::{DialogContext, OverwritePrompt, body, button_row, is_one_column};
use crate::app::{
    actions::action::Action,
    document::{
        key_edits::{RangeFit, edit},
        track_edits,
    },
    widgets::{
        form::Form,
        path_field::PathField,
        preview::{MovingPreview, Preview},
        progress_row, segments, touch,
    },
    window::{focus, theme},
};
use code_page::CodePage;
use engine_assets::Asset;
use purposes::{Choices, Purpose};
use summary::Remark;

const CONTROLS_WIDTH: f32 = 370.0;
const MAX_BODY_HEIGHT: f32 = 360.0;
/// The height of the preview where it lies above the controls.
const SMALL_PREVIEW_HEIGHT: f32 = 130.0;

pub struct ExportDialog {
    /// The studio's scene, as it was when the draft was made.
    original: Scene,
    /// The copy of the scene that the dialog edits and exports.
    draft: Scene,
    choices: Choices,
    /// The other side of the comparison, when a comparison is exported.
    pairing: Option<Pairing>,
    /// The deck, when one is exported as a film. The draft then holds only the film's settings.
    deck: Option<Deck>,
    field: PathField,
    pub(super) overwrite: OverwritePrompt,
    moving_preview: MovingPreview,
    preview: Preview<(Scene, Size)>,
    sheet_preview: Preview<(Order, Size)>,
    /// The job that fits a range to the values in view, after a click on Fit.
    fit: RangeFit,
    remark: Remark,
    /// The report on the file that was written last, until the user changes anything.
    report: Option<Result<String>>,
    code: CodePage,
    /// The validated export. It is cached, because checking a long series takes too long to repeat in every frame.
    checked_export: Memo<(Scene, PathBuf, Purpose), Result<Export>>,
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

    pub fn for_deck(deck: &Deck, fresh_path: &Path) -> Self {
        Self { deck: Some(deck.clone()), ..Self::for_purpose(Purpose::Slides, &deck.film_settings(), fresh_path) }
    }

    /// Returns whether the dialog offers the purposes that any scene has, and is not tied to a series, a comparison or a
    /// deck.
    pub fn is_general(&self) -> bool {
        !matches!(self.choices.purpose, Purpose::Series | Purpose::Comparison | Purpose::Slides)
    }

    pub fn purpose(&self) -> Purpose {
        self.choices.purpose
    }

    pub fn is_for_code(&self) -> bool {
        self.choices.purpose == Purpose::Code
    }

    pub fn is_for_series(&self) -> bool {
        self.choices.purpose == Purpose::Series
    }

    pub fn for_purpose(purpose: Purpose, scene: &Scene, fresh_path: &Path) -> Self {
        let mut draft = scene.clone();
        let mut dialog = Self {
            choices: purpose.prepare(&mut draft),
            original: scene.clone(),
            draft,
            field: PathField::for_saving(fresh_path),
            overwrite: OverwritePrompt::default(),
            preview: Preview::default(),
            sheet_preview: Preview::default(),
            pairing: None,
            deck: None,
            fit: RangeFit::default(),
            moving_preview: MovingPreview::default(),
            remark: Remark::default(),
            report: None,
            code: CodePage::new(scene, fresh_path),
            checked_export: Memo::default(),
        };
        dialog.update_file_name(Map::Color.name());
        dialog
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
            report: None,
            ..self
        })
    }

    /// Shows what has become of the file, in place of the summary.
    pub fn report(&mut self, report: Result<String>) {
        self.report = Some(report);
    }

    fn path(&self) -> PathBuf {
        self.field.path_with_extension(self.choices.format.extension())
    }

    /// Updates the file name to match the format and the map, so that a normal map does not replace its height map.
    /// `old_map` is the map whose suffix the name may still have.
    fn update_file_name(&mut self, old_map: &str) {
        let is_one_map = self.draft.export.maps.is_empty() && !self.choices.format.abilities().is_mesh;
        let suffix = |map: &str| if map == Map::Color.name() { String::new() } else { format!("-{map}") };
        let path = self.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_suffix(&suffix(old_map)).unwrap_or(&stem);
        let new_suffix = if is_one_map { suffix(&self.draft.export.map_name) } else { String::new() };
        let name = format!("{stem}{new_suffix}.{}", self.choices.format.extension());
        self.field.set(&path.with_file_name(name));
    }

    /// Returns the export that the dialog describes, or the reason that it can't be written.
    fn export(&mut self) -> Result<Export> {
        let key = (self.draft.clone(), self.path(), self.choices.purpose);
        if !self.checked_export.is_for(&key) {
            self.report = None;
        }
        let is_volume = self.choices.asset == Asset::Volume;
        let checked_export = self.checked_export.get(&key, |(draft, path, purpose)| match (&self.pairing, purpose) {
            (Some(pairing), _) => Export::comparison(draft, pairing, path),
            (None, Purpose::Engine) if is_volume => Export::animation(draft, path),
            (None, Purpose::Animation) => {
                let mut timed = draft.clone();
                timed.export.frames = Frames::new(draft).count_for_duration();
                Export::animation(if timed.export.frames == Frames::new(draft).count { draft } else { &timed }, path)
            }
            _ if let Some(deck) = &self.deck => Export::slides(deck, draft, path),
            (None, _) => Export::new(draft, path),
        });
        checked_export.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, context: DialogContext) -> Option<Action> {
        let DialogContext { jobs, scene, file_job, is_confirmed } = context;
        let previous_format = self.choices.format;
        let previous_map = self.draft.export.map_name.clone();
        let previous_asset = self.choices.asset;
        if self.is_general() {
            self.show_purposes(ui, scene);
        }
        ui.add_space(6.0);
        if self.is_for_code() {
            return self.code.show(ui, &mut self.overwrite, context);
        }
        body(ui, MAX_BODY_HEIGHT, |ui| self.show_body(ui, jobs));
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
            match &self.report {
                Some(Ok(text)) => _ = ui.label(RichText::new(text).font(theme::bold(13.0)).color(theme::SUCCESS)),
                Some(Err(error)) => {
                    let sentence = error.sentence_with(|message| self.draft.with_labels(message));
                    ui.colored_label(ui.visuals().error_fg_color, sentence);
                }
                None => self.remark.show(ui, self.choices.purpose, &self.draft, &export, file_job.is_none(), jobs),
            }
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
            self.report = None;
            export.ok().map(|export| Action::Export(Box::new(export)))
        })
    }

    /// Shows the preview beside the controls or, in a narrow dialog, above them.
    fn show_body(&mut self, ui: &mut Ui, jobs: &Jobs) {
        let room = ui.max_rect();
        let is_one_column = is_one_column(ui);
        let controls_rect = if is_one_column { room } else { room.with_min_x(room.right() - CONTROLS_WIDTH) };
        if !is_one_column {
            self.show_preview(ui, room.with_max_x(controls_rect.left() - 16.0), jobs);
        }
        let mut ui = ui.new_child(UiBuilder::new().max_rect(controls_rect));
        theme::make_room_for_scroll_bar(&mut ui);
        touch::scroll_area().id_salt(self.choices.purpose as usize).show(&mut ui, |ui| {
            if is_one_column {
                let (rect, _) =
                    ui.allocate_exact_size(vec2(ui.available_width(), SMALL_PREVIEW_HEIGHT), Sense::hover());
                self.show_preview(ui, rect, jobs);
            }
            self.show_controls(ui, jobs);
            focus::scroll_to_focused(ui);
        });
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
                Action::ShowError(error) => self.report = Some(Err(error)),
                Action::AskForPalette(_) => {
                    self.report = Some(Err(Error::invalid("Close this dialog, and import the colors into the scene.")));
                }
                _ => {}
            }
        }
        self.choices.constrain(&before, &mut self.draft);
    }
}
