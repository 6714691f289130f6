//! The gallery: shelves of the user's recent and saved work and of the presets, from which the user opens one.

use egui::{Align, Key, Label, Layout, Modifiers, RichText, Ui, scroll_area::ScrollBarVisibility, vec2};
use noisefield_engine::{
    base::error::Result,
    scene::{Mode, Preset},
    work::jobs::{Jobs, Priority, Ticket},
};

use super::{common::body, gallery_card::Card};
use crate::app::{
    actions::action::{Action, CardEdit},
    storage::{
        listing::{Listing, OwnCard},
        recent::{MAX_ENTRIES, MAX_MEGABYTES},
    },
    widgets::touch,
    window::{focus, theme},
};

const CARD_WIDTH: f32 = 176.0;
const GAP: f32 = 10.0;

pub struct Gallery {
    /// The job that lists the user's own cards, while it runs.
    listing: Option<Ticket<[Vec<OwnCard>; 2]>>,
    /// Whether those cards have arrived once. The presets wait for them, so that no card moves under the pointer.
    has_own_cards: bool,
    recent: Vec<Card>,
    /// Whether Recent shows all its cards. At first it shows one row, so that the other shelves stay in sight.
    shows_all_recent: bool,
    saved: Vec<Card>,
    /// The title and the cards of each shelf of presets.
    presets: Vec<(&'static str, Vec<Card>)>,
    /// A sentence about the last deletion, if it can be undone.
    last_deletion: Option<String>,
}

impl Gallery {
    pub fn of_presets() -> Self {
        let shelf = |mode: Mode| {
            let mut scenes: Vec<_> = Preset::ALL.iter().map(|preset| (preset, preset.smoothed())).collect();
            scenes.retain(|(preset, scene)| scene.mode == mode && preset.is_in_gallery());
            scenes.sort_by_key(|(_, scene)| scene.layers.is_empty());
            scenes.into_iter().map(|(preset, scene)| Card::of_preset(preset, scene)).collect()
        };
        let presets = vec![
            ("Textures", shelf(Mode::Texture)),
            ("Flows", shelf(Mode::Flow)),
            ("Planets", shelf(Mode::Planet)),
            ("Terrains", shelf(Mode::Terrain)),
            ("Shows", vec![Card::of_showcase()]),
        ];
        Self {
            listing: None,
            has_own_cards: false,
            recent: Vec::new(),
            shows_all_recent: false,
            saved: Vec::new(),
            presets,
            last_deletion: None,
        }
    }

    /// Starts to list the user's own cards anew.
    pub fn update(&mut self, listing: Listing, last_deletion: Option<String>, jobs: &Jobs) {
        self.listing = Some(jobs.submit(Priority::Answer, listing, |listing, _| listing.cards()));
        self.last_deletion = last_deletion;
    }

    /// Replaces the user's own cards, if new ones have arrived. Those that were there before keep their thumbnails.
    fn take_own_cards(&mut self) -> Result<()> {
        let Some(listed) = self.listing.as_ref().and_then(Ticket::take) else { return Ok(()) };
        self.listing = None;
        self.has_own_cards = true;
        for (shelf, cards) in [&mut self.recent, &mut self.saved].into_iter().zip(listed?) {
            let mut old_cards = std::mem::take(shelf);
            *shelf = cards.into_iter().map(|card| Card::of_own(card, &mut old_cards)).collect();
        }
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        let mut actions = Vec::from_iter(self.take_own_cards().err().map(Action::ShowError));
        if let Some(deletion) = &self.last_deletion {
            actions.extend(ui.horizontal(|ui| undo_row(ui, deletion)).inner);
        }
        theme::make_room_for_scroll_bar(ui);
        let shelves = |ui: &mut Ui| {
            if !self.has_own_cards {
                return;
            }
            let columns = ((ui.available_width() + GAP) / (CARD_WIDTH + GAP)).max(2.0) as usize;
            let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            let mut show_cards = |ui: &mut Ui, cards: &mut [Card]| {
                for row in cards.chunks_mut(columns) {
                    ui.horizontal(|ui| actions.extend(row.iter_mut().filter_map(|card| card.show(ui, width, jobs))));
                }
            };
            if !self.recent.is_empty() {
                self.recent_heading(ui, columns);
                let count = if self.shows_all_recent { self.recent.len() } else { self.recent.len().min(columns) };
                show_cards(ui, &mut self.recent[..count]);
            }
            let preset_shelves = self.presets.iter_mut().map(|(title, cards)| (*title, cards));
            for (title, cards) in [("Saved", &mut self.saved)].into_iter().chain(preset_shelves) {
                if !cards.is_empty() {
                    ui.weak(title);
                    show_cards(ui, cards);
                }
            }
            focus::scroll_to_focused(ui);
        };
        // A scroll bar that slid in would narrow the cards, and each thumbnail would be rendered twice.
        let scroll_area = touch::scroll_area().scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible);
        body(ui, f32::INFINITY, |ui| scroll_area.show(ui, shelves));
        let action = actions.pop();
        if matches!(action, Some(Action::Open(..))) {
            ui.close();
        }
        action
    }

    /// Shows Recent's title, its limits, and the button that unfolds it if it has more than one row.
    fn recent_heading(&mut self, ui: &mut Ui, columns: usize) {
        ui.horizontal(|ui| {
            ui.weak("Recent");
            if self.recent.len() > columns {
                let label = if self.shows_all_recent { "Show fewer".into() } else { format!("Show all {}", self.recent.len()) };
                if ui.small_button(label).clicked() {
                    self.shows_all_recent = !self.shows_all_recent;
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let limits =
                    format!("The newest {MAX_ENTRIES} are kept, within {MAX_MEGABYTES} MB. Name or save one to keep it for good.");
                ui.add(Label::new(RichText::new(limits).weak().size(12.0)).truncate());
            });
        });
    }
}

/// Shows what was deleted last, with a button that brings it back. Undo's shortcut does that too.
fn undo_row(ui: &mut Ui, deletion: &str) -> Option<Action> {
    let is_clicked = ui.button("Bring it back").clicked();
    ui.add(Label::new(deletion).truncate());
    let is_pressed =
        !ui.ctx().text_edit_focused() && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Z));
    (is_clicked || is_pressed).then_some(Action::EditCard(CardEdit::UndoDeletion))
}
