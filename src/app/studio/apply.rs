//! Applies actions to the studio. No view changes the studio in any other way.

use egui::{Context, Theme, ViewportCommand};
use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform,
    },
    deck::Deck,
    link::Link,
    work::jobs::Priority,
};

use super::{Studio, files::must_find, keeping::Closing};
use crate::app::{
    actions::{
        action::Action,
        command::Command,
        layer_edit::{LayerEdit, Selected},
    },
    canvas::{graphics_card::GraphicsCard, notices::Notices, second_window::SecondWindow},
    dialogs::{Dialog, Explore, FileDialog, Search},
    document::key_edits::RangeFit,
    window::{screen::Setting, system},
};

impl Studio {
    /// Applies actions in order, and shows any errors. If the scene is invalid afterward, reverts the current gesture.
    pub(in crate::app) fn apply(&mut self, ctx: &Context, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            // Views that were drawn earlier in this frame need another frame to show the change.
            if !matches!(action, Action::Seek(_)) {
                ctx.request_repaint();
            }
            // The action may replace the work, whose last edits must be kept too.
            if !matches!(action, Action::Seek(_) | Action::Set(..)) && self.document.scene.check().is_ok() {
                self.observe_work();
            }
            let outcome = self.perform(ctx, action);
            if let Err(error) = outcome {
                let sentence = error.sentence_with(|message| self.document.scene.with_labels(message));
                let error = error.in_plain_words(sentence);
                match &mut self.dialog {
                    Some(Dialog::File(dialog)) => dialog.error = Some(error),
                    _ => self.notices.add_error(&error),
                }
            }
        }
        if let Some(conflict) = self.document.revert_if_invalid() {
            self.notices.add_error(&conflict);
        }
    }

    fn perform(&mut self, ctx: &Context, action: Action) -> Result<()> {
        match action {
            Action::Run(command) if self.is_learning && !command.is_allowed_in_lessons() => {
                self.run_in_lesson(command)?;
            }
            Action::Run(command) => self.run(ctx, command)?,
            Action::UsePreview(is_on) => GraphicsCard::of(ctx).set_turned_off(!is_on),
            Action::Set(key, value) => {
                let message = self.document.set(&key, value)?;
                self.notices.add_optional_info(message);
            }
            Action::FitRange(key) => self.range_fit = RangeFit::start(&self.jobs, &self.document.scene, key),
            Action::Seek(step) => self.document.scene.view.step = step,
            Action::EditLayers(edit) => {
                if matches!(edit, LayerEdit::Add(_) | LayerEdit::AddForce(_)) {
                    self.sidebar.choose_layers(true);
                }
                let message = self.document.edit_layers(edit)?;
                self.notices.add_optional_info(message);
            }
            Action::Pause => self.document.is_playing = false,
            Action::EditTracks(edit) => {
                let message = self.document.edit_tracks(edit)?;
                self.notices.add_optional_info(message);
            }
            Action::EditComparison(edit) => self.document.edit_comparison(edit)?,
            Action::ReplaceScene(scene) => self.document.scene = *scene,
            Action::ToggleTool(tool) => self.viewer.inspector.toggle(tool),
            Action::GoToControl(key) => self.go_to_control(ctx, key)?,
            Action::GoToLesson(step) => self.open_link(ctx, Link::Lesson(step)),
            Action::ListDecks => self.learn.own_decks.start_listing(self.store.listing(), &self.jobs),
            Action::AskToExportFor(purpose) => self.ask_to_export_for(purpose),
            Action::StopPresenting => self.screen.stop_presenting(ctx),
            Action::AskForArtwork(layer_id) => self.dialog = Some(Dialog::File(FileDialog::artwork(layer_id))),
            Action::ImportArtwork(path, layer_id) => {
                must_find(&path)?;
                self.file_jobs.import(&path, layer_id);
                self.close_dialog();
            }
            Action::PastePicture(picture) => self.file_jobs.paste_picture(picture),
            Action::AskForFont(layer_id) => self.dialog = Some(Dialog::File(FileDialog::font(layer_id))),
            Action::ImportFont(path, layer_id) => {
                must_find(&path)?;
                self.file_jobs.open_font(path, layer_id);
                self.close_dialog();
            }
            Action::Open(scene, origin) => self.open(*scene, *origin, true),
            Action::EditCard(edit) => self.edit_card(edit)?,
            Action::ReturnTo(mark) => self.return_to(&mark),
            Action::OpenFile(path) => self.open_file(&path)?,
            Action::OpenLink(text) => {
                // In a browser a link has a new entry in the history, which needs a mark even if the work stays.
                self.history_mark = None;
                self.file_jobs.read_link(text);
            }
            Action::Paste(text) => self.file_jobs.paste_text(text),
            Action::Save(path) => self.save(&path)?,
            Action::AskForPalette(key) => self.dialog = Some(Dialog::File(FileDialog::import(key))),
            Action::ApplyPalette(key, palette) => self.apply_palette(&key, &palette)?,
            Action::CopyCode(code) => self.copy_text(ctx, code, "Copied the code"),
            Action::CopyLink { text, site } => {
                let notice = if text.starts_with('<') { "Copied the HTML" } else { "Copied the link" };
                self.copy_text(ctx, text, notice);
                // The browser knows its own address, so only the desktop has to remember the site.
                self.store.state.site = if platform::IS_PAGE { None } else { Some(site) };
                self.close_dialog();
            }
            Action::WriteCode(path, code) => {
                self.file_jobs.save_text(path, code);
                self.close_dialog();
            }
            Action::Export(export) => {
                self.store.state.export_folder = Some(export.folder().display().to_string());
                self.file_jobs.export(&export, Priority::Export);
            }
            Action::AskToExportSeries(scene) => self.ask_to_export_series(&scene),
            Action::AskToExportComparison => self.ask_to_export_comparison(),
            Action::CancelFileJob => self.file_jobs.cancel_oldest(),
            Action::OpenLessonScene => self.open_lesson_scene(),
            Action::RetakeSlide => self.learn.retake_slide(self.as_slide())?,
            Action::NewDeck => self.open_deck(Deck::blank(), None),
            Action::OpenShowcase => self.open_showcase(ctx),
            Action::SaveDeck(path) => self.save_deck(&path)?,
            Action::HandIn => self.hand_in()?,
            Action::SaveFigure(rect) => {
                let path = self.fresh_picture_path(&self.learn.file_stem());
                // Notices would appear in the screenshot.
                self.notices = Notices::default();
                self.file_jobs.save_figure(ctx, rect, path);
            }
            Action::CloseDialog => self.close_dialog(),
            Action::Escape => self.escape(ctx),
            Action::RescueWork => self.rescue_work(),
            Action::CloseAnyway => {
                self.closing = Closing::AtAnyCost;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Action::ShowNotice(text) => self.notices.add_info(text),
            Action::ShowError(error) => return Err(error),
        }
        Ok(())
    }

    fn run(&mut self, ctx: &Context, command: Command) -> Result<()> {
        let document = &mut self.document;
        match command {
            Command::Show(mode) => {
                self.is_learning = false;
                let message = document.set_mode(mode);
                self.notices.add_optional_info(message);
            }
            Command::Learn => self.is_learning = true,
            Command::TogglePlay => document.toggle_play(),
            Command::Step => document.step(),
            Command::Restart => document.restart(),
            Command::RollSeed => {
                let message = document.roll_seed()?;
                self.notices.add_optional_info(message);
            }
            Command::Undo => document.undo(),
            Command::Redo => document.redo(),
            Command::Explore => {
                self.dialog = Some(Dialog::Explore(Explore::new(&document.scene, self.last_explore.take()).into()));
            }
            Command::Compare => {
                let scene_to_pin = if document.pinned.is_some() { None } else { Some(document.scene.clone()) };
                document.pin(scene_to_pin);
            }
            Command::AddSlide => self.add_slide()?,
            Command::Gallery => self.show_gallery(),
            Command::Export => {
                let path = self.fresh_picture_path("noisefield");
                self.dialog = Some(Dialog::export(&self.document.scene, &path, self.last_export.take()));
            }
            Command::Share => self.ask_to_share(),
            Command::Open => self.dialog = Some(Dialog::File(FileDialog::open())),
            Command::Save => match document.origin().file {
                Some(file) if self.store.has_unread_bytes(&file) => self.ask_to_replace(FileDialog::save(&file)),
                Some(file) => self.save(&file)?,
                None => self.ask_where_to_save(),
            },
            Command::SaveAs => self.ask_where_to_save(),
            Command::Search => {
                let search = Search::new(&document.scene, &self.learn, self.is_learning);
                self.dialog = Some(Dialog::Search(search.into()));
            }
            Command::Layers => self.toggle_layers(ctx)?,
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Snapshot => self.take_snapshot()?,
            Command::CopyPicture => {
                system::promise_picture();
                self.file_jobs.copy_picture(document.scene_as_shown());
            }
            Command::CopyScene => self.copy_text(ctx, self.document.scene.to_toml(), "Copied the scene"),
            Command::Paste => self.input.ask_for_paste(ctx)?,
            Command::ToggleTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
            Command::Present => self.screen.toggle_presenting(ctx),
            Command::PictureAlone => self.screen.set_picture_alone(ctx, self.screen.setting() != Setting::Alone),
            Command::SecondWindow => self.toggle_second_window(ctx)?,
        }
        Ok(())
    }

    fn toggle_second_window(&mut self, ctx: &Context) -> Result<()> {
        if platform::IS_PAGE {
            return Err(Error::invalid("A page has only one window. Press F to show the picture alone."));
        }
        let window = SecondWindow::of(ctx);
        window.toggle();
        if window.is_open() {
            self.notices.add_info("Drag the new window to the projector, and press F there to fill it.");
        }
        Ok(())
    }

    fn copy_text(&mut self, ctx: &Context, text: String, notice: &'static str) {
        self.notices.add_optional_info(system::copy_text(ctx, text, notice));
    }

    /// Closes the innermost thing that is open: a part of a dialog, the dialog, an explanation, the presentation or the
    /// selection.
    fn escape(&mut self, ctx: &Context) {
        if let Some(dialog) = &mut self.dialog {
            let had_inner_view = dialog.dismiss_question();
            if !had_inner_view {
                self.close_dialog();
            }
            return;
        }
        if !self.is_learning {
            let had_explanation = self.viewer.inspector.close_explanation();
            if had_explanation {
                return;
            }
        }
        if !self.screen.is_presenting() {
            _ = self.document.edit_layers(LayerEdit::Select(Selected::Nothing));
        }
        self.screen.stop_presenting(ctx);
    }

    /// Closes the dialog, and keeps the general export dialog and the Explore dialog for their next use.
    ///
    /// Closing the export of a series leads back to the Explore dialog that it came from.
    pub(super) fn close_dialog(&mut self) {
        match self.dialog.take() {
            Some(Dialog::Export(export)) if export.is_general() => self.last_export = Some(export),
            Some(Dialog::Explore(explore)) => self.last_explore = Some(explore),
            Some(Dialog::Export(export)) if export.is_for_series() => {
                self.dialog = self.last_explore.take().map(Dialog::Explore);
            }
            _ => {}
        }
    }
}
