//! Navigation in the Learn view: the keyboard, the bar along the bottom, and the menu of lessons and decks.

use egui::{Align, Button, ComboBox, Key, Layout, Modifiers, RichText, Ui};

use crate::app::{
    actions::{action::Action, command::Command},
    widgets::primary_button,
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
    ToggleCode,
}

/// Everything that the user has asked for in one frame.
#[derive(Default)]
pub struct Requests {
    pub commands: Vec<NavCommand>,
    /// The actions that are passed on to the studio.
    pub actions: Vec<Action>,
    /// Whether the figure should be saved as a PNG.
    pub saves_figure: bool,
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
    pub is_presenting: bool,
}

/// Consumes the key presses that change the step, and returns a command for each.
///
/// The arrow keys are left to any control that has the focus. Page Up and Page Down, which presentation remotes send,
/// work regardless of the focus. No key works while a dialog is open.
fn key_presses(ui: &Ui) -> Vec<NavCommand> {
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
    /// Shows the bar along the bottom, and returns what its buttons and the keyboard have asked for.
    pub fn bar(&self, ui: &mut Ui) -> Requests {
        let mut requests = Requests { commands: key_presses(ui), ..Requests::default() };
        ui.spacing_mut().interact_size.y = 28.0;
        ui.horizontal(|ui| {
            let buttons = [(Button::new("← Back"), -1), (primary_button("Next →"), 1)];
            for ((button, offset), has_neighbor) in buttons.into_iter().zip(self.has_neighbors) {
                if ui.add_enabled(has_neighbor, button).clicked() {
                    requests.commands.push(NavCommand::MoveBy(offset));
                }
            }
            ui.add_space(6.0);
            let noun = if self.chapter == Chapter::UserDeck { "Slide" } else { "Step" };
            ui.weak(format!("{noun} {} of {}", (self.index + 1).min(self.step_count), self.step_count));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.is_presenting && ui.button("Stop presenting").clicked() {
                    requests.actions.push(Action::Run(Command::Present));
                }
                if self.step_count == 0 {
                    ui.disable();
                }
                let mut is_clicked = |name: &str, help: &str| ui.button(name).on_hover_text(help).clicked();
                if is_clicked("Open in the studio", "Undo brings your own scene back") {
                    requests.actions.push(Action::OpenLessonScene);
                }
                requests.saves_figure = is_clicked("Save figure", "As a PNG, for other slides");
                if is_clicked("Reset", "Put the controls and the figure back as they began") {
                    requests.commands.push(NavCommand::Reset);
                }
                let code = Button::selectable(self.shows_code, "Show the code").frame_when_inactive(true);
                if ui.add(code).on_hover_text("It follows the sliders").clicked() {
                    requests.commands.push(NavCommand::ToggleCode);
                }
            });
        });
        requests
    }

    /// Shows the menu of lessons and decks, with an Edit button beside it when the user's deck is in view.
    pub fn chapter_menu(&self, ui: &mut Ui, scale: f32, requests: &mut Requests) {
        let user_deck =
            self.user_deck.iter().map(|title| (Chapter::UserDeck, if title.is_empty() { "Your deck" } else { title }));
        let lessons =
            self.lesson_titles.iter().enumerate().map(|(lesson, title)| (Chapter::Lesson(lesson), title.as_str()));
        let chapters: Vec<(Chapter, &str)> = lessons.chain(user_deck).collect();
        let current_title =
            chapters.iter().find(|(chapter, _)| *chapter == self.chapter).map_or("", |(_, title)| title);
        let current_title =
            RichText::new(current_title).font(theme::bold(13.0 * scale)).color(theme::accent_ink(ui.visuals()));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.chapter == Chapter::UserDeck
                    && !self.is_presenting
                    && ui.add(Button::selectable(self.is_editing, "Edit").frame_when_inactive(true)).clicked()
                {
                    requests.commands.push(NavCommand::ToggleEditor);
                }
                let list = ComboBox::from_id_salt("books")
                    .selected_text(current_title)
                    .width(ui.available_width())
                    .truncate()
                    .height(ui.ctx().content_rect().height() - 120.0)
                    .show_ui(ui, |ui| {
                        ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
                        for &(chapter, title) in &chapters {
                            if ui.selectable_label(chapter == self.chapter, title).clicked() {
                                requests.commands.push(NavCommand::OpenChapter(chapter));
                            }
                        }
                        ui.separator();
                        other_decks(ui, &mut requests.actions);
                    });
                list.response.accessible_name("Lesson");
            });
        });
    }
}

/// Shows the menu items that lead to other decks.
fn other_decks(ui: &mut Ui, actions: &mut Vec<Action>) {
    for (name, action) in [
        ("Your recent and saved decks…", Action::Run(Command::Gallery)),
        ("Open a deck…", Action::Run(Command::Open)),
        ("New deck", Action::NewDeck),
    ] {
        if ui.selectable_label(false, name).clicked() {
            actions.push(action);
        }
    }
}
