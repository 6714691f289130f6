//! The dialog that finds any control, command, preset or lesson by its name or its description.

use egui::{
    Align2, FontId, Key as KeyboardKey, Modifiers, Role, Sense, TextEdit, Ui, WidgetInfo, text::LayoutJob,
    text::TextWrapping, vec2,
};
use noisefield_engine::{
    model::{
        flow::ForceKind,
        stack::{Kind, LayerId},
    },
    scene::{Mode, Preset, Scene, keys},
    values::param::{Key, Rule, path},
};

use super::{Purpose, common::body};
use crate::app::{
    actions::{
        action::Action,
        command::{Command, SHORTCUTS},
        layer_edit::LayerEdit,
    },
    document::origin::Origin,
    inspect::Tool,
    layers::{forces, recipes},
    learn::{Learn, StepSummary},
    widgets::touch,
    window::{focus, theme},
};

const ROW_HEIGHT: f32 = 42.0;
const MAX_RESULTS: usize = 60;

/// Something that can be found.
struct Item {
    name: String,
    /// What it is or where it is, in a word or two.
    kind: &'static str,
    description: String,
    /// Further words that find it, and that are not shown.
    keywords: String,
    action: Box<dyn Fn() -> Action>,
}

impl Item {
    fn new(
        name: impl Into<String>,
        kind: &'static str,
        description: &str,
        action: impl Fn() -> Action + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            kind,
            description: description.into(),
            keywords: String::new(),
            action: Box::new(action),
        }
    }

    /// Returns how far the item is from what the user has typed, or `None` if one of the words is nowhere in it.
    fn distance(&self, words: &[String]) -> Option<usize> {
        let name = self.name.to_lowercase();
        let rest = format!("{} {} {}", self.kind, self.description, self.keywords).to_lowercase();
        let starts_a_word = |text: &str, word: &str| {
            text.split(|letter: char| !letter.is_alphanumeric()).any(|own| own.starts_with(word))
        };
        let distance_of = |word: &String| {
            let matches =
                [name == *word, name.starts_with(word), starts_a_word(&name, word), starts_a_word(&rest, word)];
            matches.into_iter().chain([name.contains(word), rest.contains(word)]).position(|is_match| is_match)
        };
        words.iter().map(distance_of).sum()
    }
}

pub struct Search {
    /// Everything that can be found. Of two items that match alike, the earlier one comes first.
    items: Vec<Item>,
    text: String,
    /// The position among the results of the one that Enter chooses.
    highlighted: usize,
    wants_focus: bool,
}

/// Returns the mode in which a key has a control. That is the scene's own if it can be.
pub fn mode_of(scene: &Scene, key: &str) -> Mode {
    let is_flat_only = key.starts_with("color.") || key.starts_with("view.") && key != keys::view::LOOP;
    match key.split('.').next() {
        Some("flow" | "forces") => Mode::Flow,
        Some("planet") => Mode::Planet,
        Some("terrain") => Mode::Terrain,
        _ if is_flat_only && scene.mode == Mode::Planet => Mode::Texture,
        _ => scene.mode,
    }
}

/// Returns whether a key is one that people set with a control, and that its layer's kind has.
pub fn has_control(scene: &Scene, key: &Key) -> bool {
    let mut parts = key.splitn(3, '.');
    let (table, index, setting) = (parts.next(), parts.next().and_then(|index| index.parse().ok()), parts.next());
    let layer = index.and_then(|index| scene.layer(LayerId::of_item(index)));
    match (table, layer.zip(setting)) {
        (Some("layers"), Some((layer, setting))) => match setting.split('.').next() {
            Some("noise" | "frequency" | "offset" | "drift") => layer.kind == Kind::Noise,
            Some("text" | "align" | "leading" | "font" | "weight" | "tracking") => layer.kind == Kind::Text,
            Some("at" | "size" | "angle" | "soft") => layer.has_frame(),
            Some("fit") => matches!(layer.kind, Kind::Image | Kind::Path),
            Some("gullies") => layer.kind == Kind::Gullies,
            Some("stroke") => matches!(layer.kind, Kind::Text | Kind::Path),
            Some("smooth") => layer.kind == Kind::Image,
            Some("path") => layer.kind == Kind::Path,
            Some("path_stamp" | "image" | "hidden") => false,
            _ => true,
        },
        (Some("tracks"), _) => false,
        (Some("forces"), _) => scene.has_forces(),
        (Some("export"), _) => Purpose::with_control(key).is_some(),
        _ => ![keys::MODE, keys::view::STEP].contains(&key),
    }
}

/// Returns an item for each control. Those of the noise that the sliders edit come first, and other modes' come last.
fn controls(scene: &Scene) -> Vec<Item> {
    let numbered = path::keys(scene).into_iter().filter_map(|key| Key::find(scene, &path::numbered(scene, &key)?));
    let mut offered: Vec<_> = numbered.filter(|key| has_control(scene, key)).collect();
    let main_seed = scene.main_noise().noise_key(keys::noise::SEED);
    let main_noise = main_seed.trim_end_matches(keys::noise::SEED.name());
    offered.sort_by_key(|key| {
        let is_main = key == keys::noise::SEED || key.starts_with(main_noise);
        (mode_of(scene, key) != scene.mode, !is_main)
    });
    let item = |key: Key| {
        let mode = mode_of(scene, &key);
        let kind = match mode == scene.mode {
            _ if key.starts_with("export.") => "Export",
            true => "Control",
            false => mode.label(),
        };
        let param = scene.param(&key).0;
        let choices = if let Rule::Choice(choices) = param.rule { choices } else { &[] };
        let named_key = path::named(scene, &key).unwrap_or_default();
        let keywords = choices.iter().fold(named_key, |words, (_, label)| words + " " + label);
        Item { keywords, ..Item::new(scene.label_of(&key), kind, param.help, move || Action::GoToControl(key.clone())) }
    };
    offered.into_iter().map(item).collect()
}

/// Returns the commands that work on the studio's scene: its tools, and what can be added to it or made of it.
fn scene_commands(scene: &Scene) -> Vec<Item> {
    let mut items = Vec::new();
    for tool in Tool::all_for(scene) {
        let (name, help) = tool.name_and_help();
        items.push(Item::new(name, "Tool", help, move || Action::ToggleTool(tool)));
    }
    for offer in recipes::for_menu(scene).concat() {
        let add = move || Action::EditLayers(LayerEdit::Add(offer.recipe));
        items.push(Item::new(offer.name, "Add a layer", offer.help, add));
    }
    let photo = "Adds a photo or an SVG drawing from a file.";
    items.push(Item::new("Photo or drawing…", "Add a layer", photo, || Action::AskForArtwork(None)));
    let force_kinds = if forces::has_room(scene) { ForceKind::ALL } else { &[] };
    for &kind in force_kinds {
        let count = scene.forces.len();
        items.push(Item::new(kind.label(), "Add a force", "Adds a force that steers the flow.", move || {
            forces::add(count, kind)
        }));
    }
    for (purpose, name) in Purpose::ALL {
        items.push(Item::new(format!("Export: {name}"), "Export", purpose.help(), move || {
            Action::AskToExportFor(purpose)
        }));
    }
    items
}

impl Search {
    /// Lists what can be found from the studio or, if `is_learning` is set, from `learn`.
    pub fn new(scene: &Scene, learn: &Learn, is_learning: bool) -> Self {
        let works_in_learn = |command: Command| {
            command.is_allowed_in_lessons()
                || command == Command::TogglePlay
                || command.applies_to_decks() && learn.user_deck_in_view().is_some()
        };
        let commands = SHORTCUTS.iter().map(|(command, ..)| *command);
        let usable =
            commands.filter(|&command| command != Command::Search && (!is_learning || works_in_learn(command)));
        let mut items: Vec<_> = usable
            .map(|command| Item::new(command.name(), "Command", command.help(), move || Action::Run(command)))
            .collect();
        items.extend(controls(scene));
        if !is_learning {
            items.extend(scene_commands(scene));
        }
        for preset in Preset::ALL {
            items.push(Item::new(preset.name, "Preset", preset.description(), || {
                let scene = preset.smoothed();
                let origin = Origin::preset(preset.name, &scene);
                Action::Open(scene.into(), origin.into())
            }));
        }
        let show = "Our best pictures, as a slide show that plays by itself.";
        items.push(Item::new("showcase", "Show", show, || Action::OpenShowcase));
        for StepSummary { step, title, lesson_title, text } in learn.all_steps() {
            items.push(Item {
                keywords: lesson_title,
                ..Item::new(title, "Lesson", &text, move || Action::GoToLesson(step))
            });
        }
        Self { items, text: String::new(), highlighted: 0, wants_focus: true }
    }

    fn results(&self) -> Vec<&Item> {
        let words: Vec<_> =
            self.text.split_whitespace().map(|word| word.to_lowercase().replace("colour", "color")).collect();
        let mut found: Vec<_> = self.items.iter().filter_map(|item| Some((item.distance(&words)?, item))).collect();
        found.sort_by_key(|(distance, _)| *distance);
        found.into_iter().take(MAX_RESULTS).map(|(_, item)| item).collect()
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Action> {
        let [up, down] = [KeyboardKey::ArrowUp, KeyboardKey::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = TextEdit::singleline(&mut self.text).hint_text("A control, a command, a preset or a lesson");
        let field = ui.add(field.char_limit(100).desired_width(f32::INFINITY).margin(7)).accessible_name("Search for");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(KeyboardKey::Enter));
        // Elsewhere Escape only leaves a text field, but here the field is all that there is to leave.
        if ui.input(|input| input.key_pressed(KeyboardKey::Escape)) {
            ui.close();
        }
        // egui first lays a dialog out invisibly, and no widget can take the focus during that pass.
        if (self.wants_focus || is_entered) && !ui.is_sizing_pass() {
            self.wants_focus = false;
            field.request_focus();
        }
        let results = self.results();
        let highlighted = if field.changed() { 0 } else { (self.highlighted + down).saturating_sub(up) };
        let highlighted = highlighted.min(results.len().saturating_sub(1));
        let mut chosen = if is_entered { results.get(highlighted) } else { None };
        body(ui, 9.5 * ROW_HEIGHT, |ui| {
            if results.is_empty() {
                ui.weak("Nothing has all of these words in its name or its description.");
            }
            touch::scroll_area().id_salt(&self.text).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (position, item) in results.iter().enumerate() {
                    let row = show_row(ui, item, position == highlighted);
                    if position == highlighted && up + down > 0 {
                        row.scroll_to_me(None);
                    }
                    if row.clicked() {
                        chosen = Some(item);
                    }
                }
                focus::scroll_to_focused(ui);
            });
        });
        let action = chosen.map(|item| (item.action)());
        self.highlighted = highlighted;
        action
    }
}

fn show_row(ui: &mut Ui, item: &Item, is_highlighted: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_highlighted, format!("{}, {}", item.name, item.kind))
    });
    let visuals = ui.visuals();
    if is_highlighted || response.hovered() {
        let fill = if is_highlighted { theme::ACCENT.gamma_multiply(0.3) } else { visuals.faint_bg_color };
        ui.painter().rect_filled(rect, theme::RADIUS, fill);
    }
    let inner = rect.shrink2(vec2(10.0, 4.0));
    let small = FontId::proportional(11.5);
    let kind =
        ui.painter().text(inner.right_top(), Align2::RIGHT_TOP, item.kind, small.clone(), theme::accent_ink(visuals));
    for (text, font, color, top, right) in [
        (&item.name, theme::bold(13.0), visuals.strong_text_color(), inner.top(), kind.left() - 8.0),
        (&item.description, small, visuals.weak_text_color(), inner.top() + 18.0, inner.right()),
    ] {
        let mut job = LayoutJob::simple_singleline(text.clone(), font, color);
        job.wrap = TextWrapping::truncate_at_width(right - inner.left());
        ui.painter().galley(egui::pos2(inner.left(), top), ui.painter().layout_job(job), color);
    }
    response
}
