//! The one place where actions change the studio.

use egui::{Context, Theme};

use super::Studio;
use crate::{
    app::{
        action::Action,
        command::Command,
        comparison,
        dialogs::{Dialog, Explore, ExportDialog, FileDialog},
        editing::Fit,
        notices::Notices,
    },
    deck::Deck,
    error::{Error, Result},
    export::{Export, Pairing},
    jobs::Priority,
    link::Link,
    media::Font,
    platform::{self, files, safe_write},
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
                Link::find_in(&text).transpose()?.into_iter().for_each(|link| self.open_link(link));
            }
            Action::Paste(text) => self.paste(&text).map_err(|error| error.at("The clipboard"))?,
            Action::Save(path) => self.save(&path)?,
            Action::ImportPalette(key) => self.dialog = Some(Dialog::File(FileDialog::import(key))),
            Action::TakePalette(key, palette) => self.take_palette(&key, &palette)?,
            Action::CopyCode(code) => {
                ctx.copy_text(code);
                self.notices.say("Copied the code");
            }
            Action::CopyLink { text, site } => {
                let is_html = text.starts_with('<');
                ctx.copy_text(text);
                self.store.state.site = Some(site).filter(|_| !platform::IS_PAGE);
                self.notices.say(if is_html { "Copied the HTML" } else { "Copied the link" });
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
            Command::Open => self.dialog = Some(Dialog::File(FileDialog::open())),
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

    fn escape(&mut self, ctx: &Context) {
        if let Some(dialog) = &mut self.dialog {
            if !dialog.dismiss_question() {
                self.close_dialog();
            }
        } else if (self.is_learning || !self.viewer.inspector.close_explanation()) && self.screen.is_presenting() {
            self.screen.toggle_presenting(ctx);
        }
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
}
