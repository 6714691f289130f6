//! Draws the bar at the top of the window: the views, the File menu, undo and redo, the search and Export.

use std::path::Path;

use egui::{Context, Ui};
use noisefield_engine::{
    base::platform::{self, files},
    scene::Mode,
};

use crate::app::{
    actions::{action::Action, command::Command},
    canvas::second_window::SecondWindow,
    document::Document,
    widgets::{
        icons::Icon,
        toolbar::{Entry, Look, Rank, Toolbar},
    },
    window::screen,
};

/// The state that the top bar displays.
pub struct TopBar<'a> {
    pub document: &'a Document,
    pub recent_files: &'a [String],
    pub is_learning: bool,
    pub is_presenting: bool,
    /// Whether the user's own deck has a step to undo and a step to redo. It is `None` unless that deck is in view.
    pub deck_undo_and_redo: Option<[bool; 2]>,
}

impl TopBar<'_> {
    pub fn show(&self, ui: &mut Ui) -> Option<Action> {
        let ctx = &ui.ctx().clone();
        let entry = |command| self.entry(ctx, command);
        let compare = entry(Command::Compare).on(self.document.pinned.is_some());
        let mut left = self.views(ctx);
        left.push(entry(Command::Gallery).rank(Rank::High));
        let right = if self.is_presenting {
            vec![
                compare,
                entry(Command::PictureAlone),
                entry(Command::Present).named("Stop presenting").look(Look::Framed).rank(Rank::High),
            ]
        } else {
            let [can_undo, can_redo] = self.deck_undo_and_redo.unwrap_or(self.document.can_undo_and_redo());
            left.extend([
                self.file_menu(ctx),
                entry(Command::Undo).look(Look::Icon(Icon::Undo)).enabled(can_undo).rank(Rank::High),
                entry(Command::Redo).look(Look::Icon(Icon::Redo)).enabled(can_redo),
            ]);
            let mut right = Vec::new();
            if !self.is_learning {
                right.extend([compare, entry(Command::Snapshot)].map(|entry| entry.rank(Rank::Low)));
            }
            right.extend([Command::Share, Command::Present].map(|command| entry(command).rank(Rank::Low)));
            right.push(entry(Command::Search).look(Look::Icon(Icon::Search)).rank(Rank::High));
            right.push(entry(Command::PictureAlone).rank(Rank::OnlyInMenu));
            if !platform::IS_PAGE {
                right.push(entry(Command::SecondWindow).on(SecondWindow::of(ctx).is_open()).rank(Rank::OnlyInMenu));
            }
            right.extend([Command::ToggleTheme, Command::Help].map(|command| entry(command).rank(Rank::OnlyInMenu)));
            if !self.is_learning || self.deck_undo_and_redo.is_some() {
                right.push(entry(Command::Export).look(Look::Primary).rank(Rank::High));
            }
            right
        };
        ui.spacing_mut().interact_size.y = 28.0;
        Toolbar { left, right, middle_width: 0.0, menu_name: "More" }.show(ui, |_| None)
    }

    /// Returns the entry of a command, which is disabled if the current view does not allow it.
    fn entry(&self, ctx: &Context, command: Command) -> Entry<Action> {
        let is_allowed = !self.is_learning
            || command.is_allowed_in_lessons()
            || command.applies_to_decks() && self.deck_undo_and_redo.is_some();
        Entry::command(ctx, command).enabled(is_allowed)
    }

    /// Returns a tab for each view or, on a narrow screen, one menu of them all.
    fn views(&self, ctx: &Context) -> Vec<Entry<Action>> {
        let current = if self.is_learning { Command::Learn } else { Command::Show(self.document.scene.mode) };
        let commands = Mode::ALL.iter().copied().map(Command::Show).chain([Command::Learn]);
        let mut tabs: Vec<_> = commands.map(|command| self.entry(ctx, command).on(command == current)).collect();
        if screen::is_narrow(ctx) {
            tabs = vec![Entry::menu(current.name(), tabs).on(true)];
        }
        tabs.into_iter().map(|tab| tab.look(Look::Tab).rank(Rank::High)).collect()
    }

    fn file_menu(&self, ctx: &Context) -> Entry<Action> {
        let commands = [
            Command::Open,
            Command::Save,
            Command::SaveAs,
            Command::CopyPicture,
            Command::CopyScene,
            Command::Paste,
            Command::AddSlide,
        ];
        let recent_file = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Entry::new(name, files::shown(path), Action::OpenFile(path.to_owned()))
        };
        let mut entries = Vec::from(commands.map(|command| self.entry(ctx, command)));
        entries.push(Entry::menu("Recent", self.recent_files.iter().map(Path::new).map(recent_file).collect()));
        Entry::menu("File", entries)
    }
}
