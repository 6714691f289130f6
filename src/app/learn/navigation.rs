//! The ways through the lessons: the keys, the bar along the bottom, and the list of lessons and decks.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use egui::{Align, Button, ComboBox, Key, Layout, Modifiers, RichText, Ui};

use crate::{
    app::{action::Action, command::Command, theme, widgets::primary_button},
    platform::files,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Book {
    Lesson(usize),
    Own,
}

#[derive(Clone, Copy)]
pub enum Move {
    By(isize),
    To(Book),
    Reset,
    ToggleEditor,
    ToggleCode,
}

#[derive(Default)]
pub struct Asked {
    pub moves: Vec<Move>,
    pub actions: Vec<Action>,
    pub wants_figure: bool,
}

pub struct Navigation {
    pub book: Book,
    /// Their titles.
    pub lessons: Vec<String>,
    /// The title of the user's deck, and the file that holds it.
    pub own: Option<(String, PathBuf)>,
    pub drafts: PathBuf,
    pub place: usize,
    pub count: usize,
    pub has_neighbors: [bool; 2],
    pub is_editing: bool,
    pub shows_code: bool,
    pub is_presenting: bool,
}

/// A control that has the keyboard keeps the arrows. A clicker's keys always turn the page.
fn key_presses(ui: &Ui) -> Vec<Move> {
    let is_free = ui.memory(|memory| memory.focused().is_none());
    if ui.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let keys = [
        (Key::PageDown, 1, true),
        (Key::PageUp, -1, true),
        (Key::ArrowRight, 1, is_free),
        (Key::ArrowLeft, -1, is_free),
        (Key::ArrowDown, 1, is_free),
        (Key::ArrowUp, -1, is_free),
    ];
    let presses =
        |(key, by, _)| vec![Move::By(by); ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key))];
    let moves: Vec<_> = keys.into_iter().filter(|(.., applies)| *applies).flat_map(presses).collect();
    if !moves.is_empty() {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    moves
}

/// We wrote it, so the title is its second line.
fn title_of(draft: &Path) -> Option<String> {
    let line = BufReader::new(files::open(draft).ok()?).lines().nth(1)?.ok()?;
    Some(line.parse::<toml::Table>().ok()?.get("title")?.as_str()?.to_owned())
}

impl Navigation {
    pub fn bar(&self, ui: &mut Ui) -> Asked {
        let mut asked = Asked { moves: key_presses(ui), ..Asked::default() };
        ui.spacing_mut().interact_size.y = 28.0;
        ui.horizontal(|ui| {
            for ((button, by), is_there) in
                [(Button::new("← Back"), -1), (primary_button("Next →"), 1)].into_iter().zip(self.has_neighbors)
            {
                asked.moves.extend(ui.add_enabled(is_there, button).clicked().then_some(Move::By(by)));
            }
            ui.add_space(6.0);
            let noun = if self.book == Book::Own { "Slide" } else { "Step" };
            ui.weak(format!("{noun} {} of {}", (self.place + 1).min(self.count), self.count));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.is_presenting && ui.button("Stop presenting").clicked() {
                    asked.actions.push(Action::Run(Command::Present));
                }
                if self.count == 0 {
                    ui.disable();
                }
                let mut is_clicked = |name: &str, help: &str| ui.button(name).on_hover_text(help).clicked();
                asked.actions.extend(
                    is_clicked("Open in the studio", "Undo brings your own scene back")
                        .then_some(Action::TakeLessonScene),
                );
                asked.wants_figure = is_clicked("Save figure", "As a PNG, for other slides");
                asked.moves.extend(
                    is_clicked("Reset", "Put the controls and the figure back as they began").then_some(Move::Reset),
                );
                let code = Button::selectable(self.shows_code, "Show the code").frame_when_inactive(true);
                asked
                    .moves
                    .extend(ui.add(code).on_hover_text("It follows the sliders").clicked().then_some(Move::ToggleCode));
            });
        });
        asked
    }

    pub fn books(&self, ui: &mut Ui, scale: f32, asked: &mut Asked) {
        let own = self.own.iter().map(|(title, _)| (Book::Own, if title.is_empty() { "Your deck" } else { title }));
        let lessons = self.lessons.iter().enumerate().map(|(lesson, title)| (Book::Lesson(lesson), title.as_str()));
        let books: Vec<(Book, &str)> = lessons.chain(own).collect();
        let shown = books.iter().find(|(book, _)| *book == self.book).map_or("", |(_, title)| title);
        let shown = RichText::new(shown).font(theme::bold(13.0 * scale)).color(theme::accent_ink(ui.visuals()));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.book == Book::Own
                    && !self.is_presenting
                    && ui.add(Button::selectable(self.is_editing, "Edit").frame_when_inactive(true)).clicked()
                {
                    asked.moves.push(Move::ToggleEditor);
                }
                let list = ComboBox::from_id_salt("books")
                    .selected_text(shown)
                    .width(ui.available_width())
                    .truncate()
                    .height(ui.ctx().content_rect().height() - 120.0)
                    .show_ui(ui, |ui| {
                        ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
                        for &(book, title) in &books {
                            asked.moves.extend(
                                ui.selectable_label(book == self.book, title).clicked().then_some(Move::To(book)),
                            );
                        }
                        ui.separator();
                        self.other_decks(ui, &mut asked.actions);
                    });
                list.response.accessible_name("Lesson");
            });
        });
    }

    fn other_decks(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let drafts = files::list(&self.drafts).into_iter();
        for draft in drafts.filter(|draft| self.own.as_ref().is_none_or(|(_, source)| source != draft)) {
            if ui
                .selectable_label(false, format!("{}, not saved", title_of(&draft).unwrap_or("A deck".into())))
                .clicked()
            {
                actions.push(Action::OpenFile(draft));
            }
        }
        for (name, action) in [("Open a deck…", Action::Run(Command::Open)), ("New deck", Action::NewDeck)] {
            actions.extend(ui.selectable_label(false, name).clicked().then_some(action));
        }
    }
}
