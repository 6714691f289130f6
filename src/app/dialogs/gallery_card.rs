//! One card of the gallery: a thumbnail and a name, and for the user's own work a menu.

use egui::{
    Align2, FontId, Key, Popup, Rect, Role, Sense, Stroke, StrokeKind, TextEdit, Ui, UiBuilder, WidgetInfo,
    text::{CCursor, CCursorRange},
    vec2,
};
use noisefield_engine::{
    base::{error::Result, platform::files},
    deck::showcase,
    scene::{Preset, Scene},
    work::jobs::{Jobs, Priority, Ticket},
};

use crate::app::{
    actions::action::{Action, CardEdit},
    document::origin::Origin,
    storage::{
        listing::{CardWork, Location, OwnCard},
        work::{Unpacked, Work},
    },
    widgets::{icons::Icon, marks, preview::ScenePreview},
    window::theme,
};

const CAPTION_HEIGHT: f32 = 24.0;
const MAX_NAME_LENGTH: usize = 80;

pub struct Card {
    content: Content,
    picture: ScenePreview,
    naming: Naming,
    /// The job that unpacks the work, once the card has come into view.
    unpacking: Option<Ticket<Result<Unpacked>>>,
}

enum Content {
    Preset(&'static Preset, Box<Scene>),
    /// The built-in deck that plays by itself.
    Showcase,
    Own(Box<OwnCard>),
}

/// How far the user has got with typing a new name.
enum Naming {
    No,
    /// The field is about to take the focus.
    Starting,
    Typing(String),
}

/// Returns a time in the past in a few letters, such as "5 min ago".
fn ago(seconds: f64) -> String {
    match seconds as u64 {
        ..60 => "just now".into(),
        seconds @ 60..3600 => format!("{} min ago", seconds / 60),
        seconds @ 3600..172_800 => format!("{} h ago", seconds / 3600),
        seconds => format!("{} days ago", seconds / 86_400),
    }
}

impl Card {
    pub fn of_preset(preset: &'static Preset, scene: Scene) -> Self {
        Self::new(Content::Preset(preset, scene.into()), ScenePreview::default())
    }

    pub fn of_showcase() -> Self {
        Self::new(Content::Showcase, ScenePreview::default())
    }

    fn new(content: Content, picture: ScenePreview) -> Self {
        Self { content, picture, naming: Naming::No, unpacking: None }
    }

    /// Creates a card of the user's work. It takes what the one among `old_cards` that it replaces has unpacked and drawn.
    pub fn of_own(mut own: OwnCard, old_cards: &mut [Self]) -> Self {
        let mut picture = ScenePreview::default();
        for old_card in old_cards {
            if let Content::Own(old) = &old_card.content
                && old.location == own.location
            {
                picture = std::mem::take(&mut old_card.picture);
                if matches!(own.work, CardWork::Packed(..)) {
                    own.work = old.work.clone();
                }
            }
        }
        Self::new(Content::Own(own.into()), picture)
    }

    /// Shows the card, and returns what the user asks of it.
    pub fn show(&mut self, ui: &mut Ui, width: f32, jobs: &Jobs) -> Option<Action> {
        let size = vec2(width, (width * 9.0 / 16.0).round() + CAPTION_HEIGHT);
        let (id, rect) = ui.allocate_space(size);
        let (picture_rect, caption_rect) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
        // The caption of the user's own work holds controls of its own.
        let is_own = matches!(self.content, Content::Own(_));
        let response = ui.interact(if is_own { picture_rect } else { rect }, id, Sense::click());
        let (name, label, tooltip) = match &self.content {
            Content::Preset(preset, _) => (preset.name.to_owned(), preset.name.to_owned(), preset.description().into()),
            Content::Showcase => {
                ("showcase".into(), "showcase".into(), "Our best pictures, as slides that morph".into())
            }
            Content::Own(own) => match &own.location {
                Location::File(path) => (own.name.clone(), own.name.clone(), files::shown(path)),
                Location::Recent(_) => (own.name.clone(), format!("{}, recent", own.name), own.name.clone()),
            },
        };
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        if ui.is_rect_visible(rect) {
            self.paint_picture(ui, picture_rect, jobs);
            if response.hovered() || response.has_focus() {
                ui.painter().rect_stroke(picture_rect, 0, Stroke::new(2.5, theme::ACCENT), StrokeKind::Inside);
            }
        }
        let is_clicked = response.on_hover_text(tooltip).clicked();
        let paint_name = |ui: &Ui, room: Rect| {
            let font = FontId::proportional(12.5);
            ui.painter_at(room).text(
                room.min + vec2(0.0, 4.0),
                Align2::LEFT_TOP,
                &name,
                font,
                ui.visuals().text_color(),
            );
        };
        let own = match &self.content {
            Content::Preset(preset, scene) => {
                paint_name(ui, caption_rect);
                return is_clicked.then(|| Action::Open(scene.clone(), Origin::preset(preset.name, scene).into()));
            }
            Content::Showcase => {
                paint_name(ui, caption_rect);
                return is_clicked.then_some(Action::OpenShowcase);
            }
            Content::Own(own) => own,
        };
        if is_clicked {
            return Some(open(own, false));
        }
        if !matches!(self.naming, Naming::No) {
            return name_field(ui, caption_rect, own, &mut self.naming);
        }
        let (name_rect, menu_rect) = caption_rect.split_left_right_at_x(caption_rect.right() - 28.0);
        paint_name(ui, name_rect);
        menu(&mut ui.new_child(UiBuilder::new().max_rect(menu_rect)), own, &label, &mut self.naming)
    }

    /// Paints the thumbnail. That of a deck is its first scene, with a tag that counts its slides.
    fn paint_picture(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs) {
        ui.painter().rect_filled(rect, 0, theme::surround_fill(ui.visuals()));
        let own = match &mut self.content {
            Content::Preset(_, scene) => {
                self.picture.paint_scene(ui, rect, jobs, scene);
                return;
            }
            Content::Showcase => {
                if let Some(scene) = showcase().scenes().next() {
                    self.picture.paint_scene(ui, rect, jobs, scene);
                }
                return;
            }
            Content::Own(own) => own,
        };
        if matches!(own.work, CardWork::Packed(..)) {
            let submit = || jobs.submit(Priority::Preview, OwnCard::clone(own), |own, _| own.read());
            if let Some(unpacked) = self.unpacking.get_or_insert_with(submit).take() {
                own.work = CardWork::Read(unpacked.flatten());
            }
        }
        let mut tags = Vec::new();
        match &own.work {
            CardWork::Packed(..) => {}
            CardWork::Read(Ok(Unpacked { work: Work::Scene(scene), .. })) => {
                self.picture.paint_scene(ui, rect, jobs, scene);
            }
            CardWork::Read(Ok(Unpacked { work: Work::Deck(deck), .. })) => {
                if let Some(scene) = deck.scenes().next() {
                    self.picture.paint_scene(ui, rect, jobs, scene);
                }
                tags.push(format!("Deck of {}", deck.entries.len()));
            }
            CardWork::Read(Err(_)) => {
                let font = FontId::proportional(13.0);
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    "Can't be read",
                    font,
                    ui.visuals().error_fg_color,
                );
            }
        }
        if matches!(own.location, Location::Recent(_)) {
            tags.push(own.age.map_or("named".into(), ago));
        }
        if !tags.is_empty() {
            let corner = rect.left_bottom() + vec2(4.0, -4.0);
            marks::label(&ui.painter_at(rect), corner, Align2::LEFT_BOTTOM, tags.join(", "), 11.0);
        }
    }
}

fn open(own: &OwnCard, then_saves: bool) -> Action {
    Action::EditCard(CardEdit::Open { card: own.clone().into(), then_saves })
}

/// Shows the button that opens a card's menu. `label` is what a screen reader calls the card.
fn menu(ui: &mut Ui, own: &OwnCard, label: &str, naming: &mut Naming) -> Option<Action> {
    let button = Icon::More.button(ui, &format!("More for {label}")).on_hover_text("Rename, save or delete");
    let entries = Popup::menu(&button).show(|ui| {
        ui.spacing_mut().button_padding = vec2(8.0, 4.0);
        if ui.button("Rename").clicked() {
            *naming = Naming::Starting;
        }
        let save = ui.button("Open and save as…").clicked().then(|| open(own, true));
        let delete = ui.add_enabled(!own.is_open, egui::Button::new("Delete"));
        let delete = delete.on_disabled_hover_text("This work is open. Open something else first.");
        let delete = delete.clicked().then(|| Action::EditCard(CardEdit::Delete(own.location.clone())));
        save.or(delete)
    });
    entries?.inner
}

/// Shows the field for a card's new name. Enter or a click elsewhere takes the name, and Escape drops it.
fn name_field(ui: &mut Ui, rect: Rect, own: &OwnCard, naming: &mut Naming) -> Option<Action> {
    let is_starting = matches!(naming, Naming::Starting);
    let mut name = if let Naming::Typing(name) = naming { name.clone() } else { own.name.clone() };
    let field = TextEdit::singleline(&mut name).char_limit(MAX_NAME_LENGTH).desired_width(f32::INFINITY);
    let field = ui.new_child(UiBuilder::new().max_rect(rect)).add(field).accessible_name("New name");
    if is_starting {
        field.request_focus();
        let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(name.chars().count()))));
        state.store(ui.ctx(), field.id);
    } else if field.lost_focus() {
        *naming = Naming::No;
        let is_dropped = ui.input(|input| input.key_pressed(Key::Escape));
        return (!is_dropped).then(|| Action::EditCard(CardEdit::Rename(own.location.clone(), name)));
    }
    *naming = Naming::Typing(name);
    None
}
