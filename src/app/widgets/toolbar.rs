//! A row of buttons that fits any width. The least important buttons move into a menu when there is no room for them.

use egui::{Align, Button, Color32, Context, FontId, Layout, Response, RichText, TextStyle, Ui, vec2};

use super::{icons::Icon, menu, primary_button};
use crate::app::{
    actions::{action::Action, command::Command},
    window::theme,
};

/// How an entry is drawn in the row. In a menu all entries look alike.
#[derive(Clone, Copy)]
pub enum Look {
    Flat,
    Framed,
    /// Bold text, for one of several views.
    Tab,
    /// The accent color, for the main action.
    Primary,
    Icon(Icon),
}

/// How much an entry deserves a place in the row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    OnlyInMenu,
    Low,
    Middle,
    High,
}

enum Effect<T> {
    Give(T),
    Open(Vec<Entry<T>>),
}

/// A button that gives a `T` when it is clicked, or that opens a menu of further entries.
pub struct Entry<T> {
    name: String,
    effect: Effect<T>,
    look: Look,
    rank: Rank,
    help: String,
    shortcut: String,
    is_on: bool,
    is_enabled: bool,
}

impl Entry<Action> {
    pub fn command(ctx: &Context, command: Command) -> Self {
        Self { shortcut: command.shortcut(ctx), ..Self::new(command.name(), command.help(), Action::Run(command)) }
    }
}

impl<T> Entry<T> {
    pub fn new(name: impl Into<String>, help: impl Into<String>, result: T) -> Self {
        Self::with_effect(name.into(), help.into(), Effect::Give(result))
    }

    pub fn menu(name: impl Into<String>, entries: Vec<Self>) -> Self {
        Self::with_effect(name.into(), String::new(), Effect::Open(entries))
    }

    fn with_effect(name: String, help: String, effect: Effect<T>) -> Self {
        let (look, rank) = (Look::Flat, Rank::Middle);
        Self { name, effect, look, rank, help, shortcut: String::new(), is_on: false, is_enabled: true }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    pub fn rank(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled: self.is_enabled && is_enabled, ..self }
    }

    /// Disables the entry, and gives the reason in place of its tooltip.
    pub fn refused(self, reason: &str) -> Self {
        Self { is_enabled: false, help: reason.into(), ..self }
    }

    fn font(&self, ui: &Ui) -> FontId {
        match self.look {
            Look::Tab | Look::Primary => theme::bold(13.0),
            Look::Flat | Look::Framed | Look::Icon(_) => TextStyle::Button.resolve(ui.style()),
        }
    }

    /// Returns the width that the entry takes in the row, with the gap after it.
    fn width(&self, ui: &Ui) -> f32 {
        let own_width = if let Look::Icon(_) = self.look {
            Icon::BUTTON_WIDTH
        } else {
            let text = ui.painter().layout_no_wrap(self.name.clone(), self.font(ui), Color32::PLACEHOLDER);
            let arrow = if self.is_view_menu() { 20.0 } else { 0.0 };
            (text.size().x + arrow + 2.0 * ui.spacing().button_padding.x).ceil().max(ui.spacing().interact_size.x)
        };
        own_width + ui.spacing().item_spacing.x
    }

    fn is_view_menu(&self) -> bool {
        matches!((self.look, &self.effect), (Look::Tab, Effect::Open(_)))
    }

    fn show_in_row(self, ui: &mut Ui) -> Option<T> {
        let size = vec2(self.width(ui) - ui.spacing().item_spacing.x, ui.spacing().interact_size.y);
        let text = RichText::new(&self.name).font(self.font(ui));
        let button = ui.add_enabled_ui(self.is_enabled, |ui| match self.look {
            Look::Icon(icon) => icon.button(ui, &self.name),
            Look::Primary => ui.add(primary_button(&self.name).min_size(size)),
            Look::Framed => ui.add(Button::selectable(self.is_on, text).frame_when_inactive(true).min_size(size)),
            Look::Tab if self.is_view_menu() => ui.add(Button::selectable(true, text).right_text("").min_size(size)),
            Look::Flat | Look::Tab => ui.add(Button::selectable(self.is_on, text).min_size(size)),
        });
        if self.is_view_menu() {
            let center = button.inner.rect.right_center() - vec2(13.0, 0.0);
            Icon::Down.paint(ui.painter(), center, ui.visuals().selection.stroke);
        }
        let tooltip = match (self.help.is_empty(), self.shortcut.is_empty()) {
            (true, _) => String::new(),
            (false, true) => self.help,
            (false, false) => format!("{}  ({})", self.help, self.shortcut),
        };
        let button = with_tooltip(button.inner, &tooltip);
        match self.effect {
            Effect::Give(result) => button.clicked().then_some(result),
            Effect::Open(entries) => menu(&button, |ui| show_in_menu(ui, entries)).flatten(),
        }
    }
}

fn with_tooltip(button: Response, text: &str) -> Response {
    if text.is_empty() { button } else { button.on_hover_text(text).on_disabled_hover_text(text) }
}

/// Shows entries as the lines of a menu. The entries of an inner menu are listed in its place.
pub fn show_in_menu<T>(ui: &mut Ui, entries: Vec<Entry<T>>) -> Option<T> {
    let mut chosen = None;
    for Entry { name, effect, help, shortcut, is_on, is_enabled, .. } in entries {
        match effect {
            Effect::Give(result) => {
                let line = Button::selectable(is_on, &name).shortcut_text(shortcut).truncate();
                if with_tooltip(ui.add_enabled(is_enabled, line).accessible_name(name), &help).clicked() {
                    chosen = Some(result);
                    ui.close();
                }
            }
            Effect::Open(entries) if entries.is_empty() => {}
            Effect::Open(entries) => {
                ui.separator();
                ui.weak(name);
                chosen = show_in_menu(ui, entries).or(chosen);
            }
        }
    }
    chosen
}

/// The entries at the two ends of a row.
pub struct Toolbar<'a, T> {
    pub left: Vec<Entry<T>>,
    pub right: Vec<Entry<T>>,
    /// The least width of the part between the two ends.
    pub middle_width: f32,
    /// The name of the button that opens the entries that don't fit.
    pub menu_name: &'a str,
}

impl<T> Toolbar<'_, T> {
    /// Shows the row, with what `middle` adds between its ends. Returns the result of the entry that was clicked.
    pub fn show(mut self, ui: &mut Ui, middle: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.move_excess_into_menu(ui);
            let mut chosen = None;
            for entry in self.left {
                chosen = entry.show_in_row(ui).or(chosen.take());
            }
            let right_width: f32 = self.right.iter().map(|entry| entry.width(ui)).sum();
            let size = vec2((ui.available_width() - right_width).max(0.0), ui.spacing().interact_size.y);
            let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
            let builder = egui::UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center));
            chosen = middle(&mut ui.new_child(builder)).or(chosen);
            for entry in self.right {
                chosen = entry.show_in_row(ui).or(chosen.take());
            }
            chosen
        });
        row.inner
    }

    /// Takes entries out of the row until it fits, the lowest rank first, and adds a menu that holds them.
    fn move_excess_into_menu(&mut self, ui: &Ui) {
        let entries: Vec<_> = self.left.iter().chain(&self.right).collect();
        let mut order: Vec<_> = (0..entries.len()).rev().collect();
        order.sort_by_key(|&index| entries[index].rank);
        let mut width = self.middle_width + entries.iter().map(|entry| entry.width(ui)).sum::<f32>();
        let mut moved = Vec::new();
        for index in order {
            if width <= ui.available_width() && entries[index].rank != Rank::OnlyInMenu {
                break;
            }
            if moved.is_empty() {
                width += Icon::BUTTON_WIDTH + ui.spacing().item_spacing.x;
            }
            width -= entries[index].width(ui);
            moved.push(index);
        }
        let mut is_moved = (0..).map(|index| moved.contains(&index));
        let mut in_menu = Vec::new();
        for side in [&mut self.left, &mut self.right] {
            in_menu.extend(side.extract_if(.., |_| is_moved.next() == Some(true)));
        }
        if in_menu.is_empty() {
            return;
        }
        in_menu.sort_by_key(|entry| matches!(entry.effect, Effect::Open(_)));
        // The menu comes before the last button if that is an important one with a name.
        let position = self.right.len()
            - usize::from(
                self.right.last().is_some_and(|last| last.rank == Rank::High && !matches!(last.look, Look::Icon(_))),
            );
        self.right.insert(position, Entry::menu(self.menu_name, in_menu).look(Look::Icon(Icon::More)));
    }
}
