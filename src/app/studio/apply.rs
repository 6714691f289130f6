//! The one place where actions change the studio.

use std::path::{Path, PathBuf};

use egui::{Context, Theme};

use super::Studio;
use crate::{
    app::{
        action::Action,
        command::Command,
        comparison,
        dialogs::{Dialog, Explore, ExportDialog, FileDialog},
        editing::Fit,
        file_work::Outcome,
        fresh_name::fresh_path,
        notices::Notices,
        origin::Origin,
    },
    color::{Palette, is_palette_file, parse_colors, read_palette},
    deck::Deck,
    error::{Error, ErrorKind, Result},
    export::{Export, Pairing},
    jobs::Priority,
    link::Link,
    media::{Font, Imported},
    platform::{
        self, files,
        safe_write::{self, folder_of},
    },
    scene::Scene,
    text_file::is_media,
};

impl Studio {
    pub(super) fn apply(&mut self, ctx: &Context, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            // Views that are already drawn have yet to show it.
            if !matches!(action, Action::Seek(_)) {
                ctx.request_repaint();
            }
            match (self.perform(ctx, action), &mut self.dialog) {
                (Ok(()), _) => {}
                (Err(error), Some(Dialog::File(dialog))) => dialog.error = Some(error),
                (Err(error), _) => self.notices.complain(&error),
            }
        }
        if let Some(conflict) = self.document.refuse_conflicts() {
            self.notices.complain(&conflict);
        }
    }

    fn perform(&mut self, ctx: &Context, action: Action) -> Result<()> {
        match action {
            Action::Run(command) if self.is_learning && !command.suits_lessons() => self.run_in_lesson(command)?,
            Action::Run(command) => self.run(ctx, command)?,
            Action::Set(key, value) => {
                let change = self.document.set(&key, value)?;
                self.notices.say_any(change);
            }
            Action::Fit(key) => self.fit = Fit::start(&self.jobs, &self.document.scene, key),
            Action::Seek(step) => self.document.scene.view.step = step,
            Action::EditLayers(edit) => {
                let change = self.document.edit_layers(edit)?;
                self.notices.say_any(change);
            }
            Action::Pause => self.document.is_playing = false,
            Action::EditTracks(edit) => self.document.edit_tracks(edit)?,
            Action::EditComparison(edit) => self.document.edit_comparison(edit)?,
            Action::Replace(scene) => self.document.scene = *scene,
            Action::AddForce(force) => self.document.scene.forces.push(force),
            Action::DeleteForce(number) => self.document.delete_force(number),
            Action::AskForArtwork(place) => self.dialog = Some(Dialog::File(FileDialog::artwork(place))),
            Action::ImportArtwork(path, place) => {
                files::find(&path).map_err(|error| Error::from(error).in_file(&path))?;
                self.file_jobs.import(&path, place);
                self.close_dialog();
            }
            Action::PastePicture(picture) => self.file_jobs.paste_picture(picture),
            Action::AskForFont(place) => self.dialog = Some(Dialog::File(FileDialog::font(place))),
            Action::ImportFont(path, place) => {
                self.document.take_font(Font::open(&path)?, place)?;
                self.close_dialog();
            }
            Action::Open(scene, origin) => {
                origin.file.iter().for_each(|file| self.store.state.note_recent(file));
                self.open(*scene, *origin, true);
            }
            Action::OpenFile(path) => self.open_file(&path)?,
            Action::OpenLink(text) => {
                Link::find_in(&text).transpose()?.into_iter().for_each(|link| self.open_link(link))
            }
            Action::Paste(text) => self.paste(&text).map_err(|error| error.at("The clipboard"))?,
            Action::Save(path) => self.save(&path)?,
            Action::ImportPalette(key) => self.dialog = Some(Dialog::import(key)),
            Action::TakePalette(key, palette) => self.take_palette(&key, &palette)?,
            Action::CopyCode(code) => {
                ctx.copy_text(code);
                self.notices.say("Copied the code");
            }
            Action::CopyLink { text, site } => {
                ctx.copy_text(text);
                self.store.state.site = Some(site).filter(|_| !platform::IS_PAGE);
                self.notices.say("Copied the link");
                self.close_dialog();
            }
            Action::WriteCode(path, code) => {
                safe_write::replace(&path, code.as_bytes())?;
                self.notices.say(format!("Saved {}", files::shown(&path)));
                self.close_dialog();
            }
            Action::Export(export) => {
                self.store.state.export_folder = Some(export.folder().display().to_string());
                self.file_jobs.export(&export, Priority::Export);
            }
            Action::AskToExportSeries(scene) => {
                self.close_dialog();
                self.dialog =
                    Some(Dialog::Export(ExportDialog::for_series(&scene, &self.fresh_picture_path("series")).into()));
            }
            Action::AskToExportComparison => {
                let path = self.fresh_picture_path("comparison");
                let scene = &self.document.scene;
                self.dialog = self
                    .pairing()
                    .map(|pairing| Dialog::Export(ExportDialog::for_comparison(scene, pairing, &path).into()));
            }
            Action::CancelFileJob => self.file_jobs.cancel_oldest(),
            Action::TakeLessonScene => self.take_lesson_scene(),
            Action::RetakeSlide => self.learn.retake_slide(self.as_slide())?,
            Action::NewDeck => self.open_deck(Deck::blank(), None),
            Action::SaveDeck(path) => self.save_deck(&path)?,
            Action::HandIn => self.hand_in()?,
            Action::SaveFigure(rect) => {
                let path = self.fresh_picture_path(&self.learn.file_stem());
                self.notices = Notices::default();
                self.file_jobs.save_figure(ctx, rect, path);
            }
            Action::CloseDialog => self.close_dialog(),
            Action::Escape => self.escape(ctx),
            Action::Complain(error) => return Err(error),
        }
        Ok(())
    }

    fn run(&mut self, ctx: &Context, command: Command) -> Result<()> {
        let document = &mut self.document;
        match command {
            Command::Show(mode) => {
                self.is_learning = false;
                self.notices.say_any(document.set_mode(mode));
            }
            Command::Learn => self.is_learning = true,
            Command::TogglePlay => document.toggle_play(),
            Command::Step => document.step(),
            Command::Restart => document.restart(),
            Command::RollSeed => self.notices.say_any(document.roll_seed()?),
            Command::Undo => document.undo(),
            Command::Redo => document.redo(),
            Command::Explore => {
                self.dialog = Some(Dialog::Explore(Explore::new(&document.scene, self.last_explore.take()).into()));
            }
            Command::Compare => document.pin(document.pinned.is_none().then(|| document.scene.clone())),
            Command::AddSlide => self.add_slide()?,
            Command::Gallery => self.dialog = Some(Dialog::gallery(self.store.saved_scenes())),
            Command::Export => {
                let path = self.fresh_picture_path("noisefield");
                self.dialog = Some(Dialog::export(&self.document.scene, &path, self.last_export.take()));
            }
            Command::Share => self.ask_to_share(),
            Command::Open => self.dialog = Some(Dialog::open()),
            Command::Save => match document.origin().file {
                Some(file) => self.save(&file)?,
                None => self.ask_where_to_save(),
            },
            Command::SaveAs => self.ask_where_to_save(),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Snapshot => {
                let scene = document.as_shown();
                let path = self.fresh_picture_path("noisefield");
                let pairing = self.pairing().map(|pairing| Pairing { left: pairing.left.so_far(), ..pairing });
                let export = pairing.map_or_else(
                    || Export::new(&scene, &path),
                    |pairing| Export::comparison(&scene, &pairing, &path),
                )?;
                self.file_jobs.export(&export, Priority::Snapshot);
            }
            Command::CopyPicture => self.file_jobs.copy_picture(document.as_shown()),
            Command::CopyScene => {
                ctx.copy_text(document.scene.to_toml());
                self.notices.say("Copied the scene");
            }
            Command::Paste => self.input.ask_for_paste(ctx)?,
            Command::ToggleTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
            Command::Present => self.screen.toggle_presenting(ctx),
        }
        Ok(())
    }

    /// Takes in what has finished in the background.
    pub(super) fn take_news(&mut self, ctx: &Context) {
        while let Some(outcome) = self.file_jobs.take_finished() {
            // A failure has to be seen.
            self.is_closing &= outcome.is_ok();
            match outcome {
                Ok(Outcome::Said(text)) => self.notices.say(text),
                Ok(Outcome::OpenedDeck(deck, path)) => self.open_deck(deck, Some(&path)),
                Ok(Outcome::Opened(scene, path))
                    if self.is_learning && is_media(&path) && self.learn.take_answer(&scene) =>
                {
                    self.notices.say(format!("These are the settings of {}", files::shown(&path)));
                }
                Ok(Outcome::Opened(scene, path)) => {
                    let remark = if self.is_learning && self.learn.shows_exercise() {
                        ", which is no answer to that exercise"
                    } else {
                        ""
                    };
                    let origin = Origin::file(&path, &scene);
                    self.open(*scene, origin, false);
                    self.store.state.note_recent(&path);
                    // A file brings its own export settings.
                    self.last_export = None;
                    self.notices.say(format!("Opened {}{remark}", files::shown(&path)));
                }
                Ok(Outcome::Imported { imported, name, place }) => {
                    if let Err(error) = self.take_artwork(imported, &name, place) {
                        self.notices.complain(&error);
                    }
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => {
                    self.notices.say("Cancelled. Nothing was written.");
                }
                Err(error) => self.notices.complain(&error),
            }
        }
        for error in [
            self.viewer.take_failure(),
            self.learn.take_failure(),
            self.jobs.take_failure(),
            self.store.complaint.take(),
        ]
        .iter()
        .flatten()
        {
            self.notices.complain(error);
        }
        self.file_jobs.update();
        self.apply(ctx, self.fit.take());
    }

    fn escape(&mut self, ctx: &Context) {
        if let Some(dialog) = &mut self.dialog {
            if !dialog.dismiss_question() {
                self.close_dialog();
            }
        } else if (self.is_learning || !self.viewer.inspector.close_explanation()) && self.screen.is_presenting() {
            self.screen.toggle_presenting(ctx);
        }
    }

    fn ask_where_to_save(&mut self) {
        let Origin { name, file, .. } = self.document.origin();
        let folder = file.as_deref().map_or_else(|| self.store.folders.scenes(), |file| folder_of(file).to_owned());
        self.dialog = Some(Dialog::save(&fresh_path(&folder, &name, "toml", &[])));
    }

    pub(super) fn close_dialog(&mut self) {
        match self.dialog.take() {
            Some(Dialog::Export(export)) if export.is_general() => self.last_export = Some(export),
            Some(Dialog::Explore(explore)) => self.last_explore = Some(explore),
            Some(Dialog::Export(export)) if export.is_of_series() => {
                self.dialog = self.last_explore.take().map(Dialog::Explore);
            }
            _ => {}
        }
    }

    fn pairing(&self) -> Option<Pairing> {
        let pinned = self.document.pinned_now()?;
        Some(Pairing {
            labels: comparison::labels(&pinned, &self.document.scene),
            left: pinned,
            wipe: self.document.wipe,
        })
    }

    pub(super) fn fresh_picture_path(&self, stem: &str) -> PathBuf {
        fresh_path(&self.store.export_folder(), stem, "png", &self.file_jobs.promised())
    }

    pub(super) fn open(&mut self, scene: Scene, origin: Origin, plays: bool) {
        self.document.open(scene, origin, plays);
        self.fit = Fit::default();
        self.is_learning = false;
    }

    fn open_file(&mut self, path: &Path) -> Result<()> {
        // A scene can be a .txt too.
        if is_palette_file(path) && Scene::open(path).ok().is_none_or(|scene| scene == Scene::default()) {
            return self.take_palette(self.document.scene.main_palette(), &read_palette(path)?);
        }
        files::find(path).map_err(|error| Error::from(error).in_file(path))?;
        self.file_jobs.open(path);
        self.close_dialog();
        Ok(())
    }

    fn take_artwork(&mut self, Imported { artwork, note }: Imported, name: &str, place: Option<usize>) -> Result<()> {
        self.document.end_gesture();
        let flow = self.document.scene.flow.clone();
        self.document.take_artwork(artwork, name, place)?;
        self.document.refuse_conflicts().map_or(Ok(()), Err)?;
        self.is_learning = false;
        let note = note.map(|note| format!(". Note: {note}")).unwrap_or_default();
        let is_restyled = self.document.scene.flow.thickness != flow.thickness;
        let restyled = if is_restyled { ", and drawn as an engraving. Undo brings your own flow back" } else { "" };
        self.notices.say(format!("{name} is now stored in the scene{restyled}{note}"));
        Ok(())
    }

    fn take_palette(&mut self, key: &str, palette: &Palette) -> Result<()> {
        let scene = &mut self.document.scene;
        let change = scene.import_palette(key, palette)?;
        let imported = scene.param(key).1;
        let taken = format!("{} has {} new colors", scene.param(key).0.label, palette.stops().len());
        // An animated palette takes them as a stop.
        self.document.set(key, imported)?;
        self.notices.say(change.map_or_else(|| taken.clone(), |change| format!("{taken}. Note: {change}")));
        self.is_learning = false;
        self.close_dialog();
        Ok(())
    }

    fn paste(&mut self, text: &str) -> Result<()> {
        if let Some(link) = Link::find_in(text) {
            self.open_link(link?);
            return Ok(());
        }
        if Deck::is_in(text) {
            self.open_deck(Deck::from_toml(text)?, None);
            return Ok(());
        }
        // Colors or comments would pass for a scene with no keys.
        let has_keys = text.lines().any(|line| line.split('#').next().is_some_and(|code| code.contains('=')));
        match parse_colors(text) {
            Ok(palette) => return self.take_palette(self.document.scene.main_palette(), &palette),
            Err(error) if !has_keys => return Err(error),
            Err(_) => {}
        }
        let scene = Scene::from_toml(text)?;
        scene.check()?;
        self.open(scene, Origin::untitled(), false);
        self.notices.say("Pasted the scene");
        Ok(())
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        self.store.save_scene(&self.document.scene, path)?;
        self.document.note_saved(path);
        self.notices.say(format!("Saved {}", files::shown(&path)));
        self.close_dialog();
        Ok(())
    }
}
