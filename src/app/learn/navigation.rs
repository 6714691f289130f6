//! Navigation in the Learn view: the keyboard, the bar along the bottom, and the menu of lessons and decks.

use egui::{Align, Button, Key, Label, Layout, Modifiers, RichText, TextFormat, Ui};
use noisefield_engine::deck::MOTION_LESSON;

use super::own_decks::OwnDecks;
use crate::app::{
    actions::{
        action::{Action, CardEdit},
        command::Command,
    },
    widgets::{
        icons::Icon,
        menu, menu_button, prose,
        toolbar::{Entry, Look, Rank, Toolbar, show_in_menu},
    },
    window::theme,
};

/// A sequence of steps or slides that the Learn view can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chapter {
    /// The built-in lesson with this index.
    Lesson(usize),
    UserDeck,
}

/// A command that the Learn view performs itself, without the studio.
#[derive(Clone, Copy)]
pub enum NavCommand {
    /// Moves forward by this many steps, or back if the number is negative.
    MoveBy(isize),
    /// Goes to the first step of a chapter.
    OpenChapter(Chapter),
    /// Restores the controls and the figure to their initial state.
    Reset,
    ToggleEditor,
    ShowCode(bool),
}

/// Something that the user has asked for.
pub enum Request {
    Navigate(NavCommand),
    /// An action that is passed on to the studio.
    Studio(Action),
    /// Saves the figure as a PNG.
    SaveFigure,
}

/// A copy of the state that the bar and the menu need for one frame.
pub struct Navigation {
    pub chapter: Chapter,
    pub lesson_titles: Vec<String>,
    /// The title of the user's deck.
    pub user_deck: Option<String>,
    /// The index of the step or slide in view.
    pub index: usize,
    /// The number of steps or slides in the chapter.
    pub step_count: usize,
    /// Whether there is a previous step, and whether there is a next one.
    pub has_neighbors: [bool; 2],
    pub is_editing: bool,
    pub shows_code: bool,
    /// Whether the deck goes on by itself now. It is `None` unless the deck can.
    pub is_playing: Option<bool>,
    pub is_presenting: bool,
}

/// Consumes the key presses that change the step, and returns a command for each.
///
/// The arrow keys are left to any control that has the focus. Page Up and Page Down, which presentation remotes send,
/// work regardless of the focus. No key works while a dialog is open.
pub fn key_presses(ui: &Ui) -> Vec<NavCommand> {
    let is_nothing_focused = ui.memory(|memory| memory.focused().is_none());
    if ui.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let keys = [
        (Key::PageDown, 1, true),
        (Key::PageUp, -1, true),
        (Key::ArrowRight, 1, is_nothing_focused),
        (Key::ArrowLeft, -1, is_nothing_focused),
        (Key::ArrowDown, 1, is_nothing_focused),
        (Key::ArrowUp, -1, is_nothing_focused),
    ];
    let mut commands = Vec::new();
    for (key, offset, applies) in keys {
        if applies {
            let presses = ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
            commands.extend(std::iter::repeat_n(NavCommand::MoveBy(offset), presses));
        }
    }
    if !commands.is_empty() {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    commands
}

impl Navigation {
    /// Shows the bar along the bottom, and returns what its buttons have asked for.
    pub fn bar(&self, ui: &mut Ui) -> Vec<Request> {
        let [has_previous, has_next] = self.has_neighbors;
        let move_by =
            |name, offset| Entry::new(name, "", Request::Navigate(NavCommand::MoveBy(offset))).rank(Rank::High);
        let mut left = vec![
            move_by("← Back", -1).look(Look::Framed).enabled(has_previous),
            move_by("Next →", 1).look(Look::Primary).enabled(has_next),
        ];
        if let Some(is_playing) = self.is_playing {
            let (icon, name) = if is_playing { (Icon::Pause, "Pause the deck") } else { (Icon::Play, "Play the deck") };
            left.push(Entry::new(name, "", Request::Studio(Action::Run(Command::TogglePlay))).look(Look::Icon(icon)));
        }
        let code_help = "Show the picture as code, which follows the sliders";
        let studio_help = "Go on with this picture in the studio. Undo brings your own scene back.";
        let right = [
            Entry::new("Show the code", code_help, Request::Navigate(NavCommand::ShowCode(!self.shows_code)))
                .on(self.shows_code),
            Entry::new(
                "Reset",
                "Put the controls and the figure back as they began",
                Request::Navigate(NavCommand::Reset),
            ),
            Entry::new("Save figure", "Save the figure as a PNG, for other slides", Request::SaveFigure)
                .rank(Rank::Low),
            Entry::new("Open in the studio", studio_help, Request::Studio(Action::OpenLessonScene)).rank(Rank::Low),
        ];
        let mut right = Vec::from(right.map(|entry| entry.look(Look::Framed).enabled(self.step_count > 0)));
        if self.is_presenting {
            let stop = Entry::new("Stop presenting", "", Request::Studio(Action::Run(Command::Present)));
            right.push(stop.look(Look::Framed).rank(Rank::High));
        }
        ui.spacing_mut().interact_size.y = 28.0;
        let toolbar = Toolbar { left, right, middle_width: 90.0, menu_name: "More for this step" };
        Vec::from_iter(toolbar.show(ui, |ui| {
            let noun = if self.chapter == Chapter::UserDeck { "Slide" } else { "Step" };
            let position = format!("{noun} {} of {}", (self.index + 1).min(self.step_count), self.step_count);
            ui.add_space(4.0);
            ui.add(Label::new(RichText::new(position).weak()).truncate());
            None
        }))
    }

    fn title_of(&self, chapter: Chapter) -> &str {
        match chapter {
            Chapter::Lesson(lesson) => &self.lesson_titles[lesson],
            Chapter::UserDeck => self.user_deck.as_deref().filter(|title| !title.is_empty()).unwrap_or("Your deck"),
        }
    }

    /// Shows the menu of lessons and decks, with an Edit button beside it when the user's deck is in view.
    pub fn chapter_menu(&self, ui: &mut Ui, scale: f32, own_decks: &mut OwnDecks) -> Option<Request> {
        let format = TextFormat::simple(theme::bold(13.0 * scale), theme::accent_ink(ui.visuals()));
        let title = prose::job(self.title_of(self.chapter), None, &format);
        let row = ui.horizontal(|ui| {
            let may_edit = self.chapter == Chapter::UserDeck && !self.is_presenting;
            let width = ui.available_width() - if may_edit { 56.0 } else { 0.0 };
            let button = menu_button(ui, "Lesson", title, width);
            let chosen = menu(&button, |ui| show_in_menu(ui, self.chapter_entries(own_decks))).flatten();
            let edit = Button::selectable(self.is_editing, "Edit").frame_when_inactive(true);
            let toggles_editor =
                may_edit && ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(edit)).inner.clicked();
            if toggles_editor {
                Some(Request::Navigate(NavCommand::ToggleEditor))
            } else if button.clicked() {
                Some(Request::Studio(Action::ListDecks))
            } else {
                chosen
            }
        });
        row.inner
    }

    /// Returns the menu's entries. The user's own decks come first, so that the lessons don't push them out of sight.
    fn chapter_entries(&self, own_decks: &mut OwnDecks) -> Vec<Entry<Request>> {
        let open = |chapter| {
            Entry::new(self.title_of(chapter), "", Request::Navigate(NavCommand::OpenChapter(chapter)))
                .on(chapter == self.chapter)
        };
        let mut entries = Vec::from_iter(self.user_deck.is_some().then(|| open(Chapter::UserDeck)));
        for card in own_decks.cards() {
            let action = Action::EditCard(CardEdit::Open { card: card.clone().into(), then_saves: false });
            entries.push(Entry::new(&card.name, "One of your recent or saved decks", Request::Studio(action)));
        }
        let first_lesson = Request::Navigate(NavCommand::OpenChapter(Chapter::Lesson(MOTION_LESSON)));
        entries.extend([
            Entry::new(
                "Start with motion",
                "Lesson 12 needs none of the others, and has sketches for p5.js",
                first_lesson,
            ),
            Entry::new("New deck", "Start a deck of your own slides", Request::Studio(Action::NewDeck)),
            Entry::new("Open a deck…", "Open a deck from a file", Request::Studio(Action::Run(Command::Open))),
            Entry::menu("Lessons", (0..self.lesson_titles.len()).map(Chapter::Lesson).map(open).collect()),
        ]);
        entries
    }
}
