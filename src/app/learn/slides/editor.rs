//! The editor of the user's deck, which is shown beside the slide in view.

use std::collections::HashSet;

use egui::{Align, Button, Label, Layout, RichText, TextEdit, Ui};
use glam::DVec2;
use noisefield_engine::{
    deck::{Deck, Entry, Formula, MAX_CONTROLS, Overlay, SecondScene, Slide, Step, Timing},
    scene::{Mode, Scene, differences},
    values::param::LONGEST_TEXT,
};

use super::{
    kind::{SlideKind, set_kind},
    player,
    user_deck::UserDeck,
};
use crate::app::{
    actions::{action::Action, command::Command},
    document::track_edits,
    widgets::{fields::field, form::Form, icons::Icon, key_menu::KeyMenu, menu, primary_button, segments, touch},
    window::{focus, theme},
};

/// The editor's state between frames.
#[derive(Default)]
pub struct Editor {
    key_menu: KeyMenu,
    /// The most recently removed second scene, with the main scene of its slide, so that it can be restored.
    set_aside: Option<(Scene, SecondScene)>,
    /// The controls that move only the right scene, even while the left one has the same value.
    unlinked: HashSet<String>,
    /// The index of the slide that `unlinked` is for.
    unlinked_in: usize,
}

/// Shows a text field that is `rows` lines high. `name` is what a screen reader calls it.
fn text_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, rows: usize) -> egui::Response {
    let field = if rows == 1 { TextEdit::singleline(text) } else { TextEdit::multiline(text).desired_rows(rows) };
    ui.add(field.hint_text(hint).char_limit(LONGEST_TEXT).desired_width(f32::INFINITY).margin(4)).accessible_name(name)
}

impl Editor {
    /// Shows the editor, and applies its edits to the deck.
    ///
    /// `selected` is the index of the slide in view. `steps` lists every step of the lessons, with its title.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        user_deck: &mut UserDeck,
        selected: &mut usize,
        steps: &[(Step, String)],
    ) -> Vec<Action> {
        theme::make_room_for_scroll_bar(ui);
        // The list of slides stays fixed above the fields, unless that would leave too little room for them.
        let is_fixed = ui.available_height() >= 420.0;
        let mut actions = if is_fixed { self.deck_controls(ui, user_deck, selected, steps) } else { Vec::new() };
        touch::scroll_area().id_salt(is_fixed.then_some(*selected)).auto_shrink(false).show(ui, |ui| {
            if !is_fixed {
                actions = self.deck_controls(ui, user_deck, selected, steps);
            }
            let deck_timing = user_deck.deck.timing;
            let secrets = &user_deck.secret_exercises;
            let is_secret = |slide: &Slide| slide.exercise_key().is_some_and(|key| secrets.contains(&key));
            match user_deck.deck.entries.get_mut(*selected) {
                Some(Entry::Slide(slide)) if is_secret(slide) => {
                    ui.weak(
                        "This exercise came by a link, so its target stays hidden. Its author's file can be edited.",
                    );
                }
                Some(Entry::Slide(slide)) => {
                    actions.extend(self.slide_fields(ui, slide));
                    timing_row(ui, "this slide", &mut slide.timing, deck_timing);
                }
                Some(Entry::Step(..)) => _ = ui.weak("This is a step of a lesson, with its own words and controls."),
                None => _ = ui.weak("In the studio, File › Add as slide makes a slide of the picture."),
            }
            focus::scroll_to_focused(ui);
        });
        actions
    }

    /// Shows the deck's title, its slides, and the buttons that add, move and delete them.
    fn deck_controls(
        &mut self,
        ui: &mut Ui,
        user_deck: &mut UserDeck,
        selected: &mut usize,
        steps: &[(Step, String)],
    ) -> Vec<Action> {
        let mut actions = Vec::new();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let save = ui.add_enabled(
                    !user_deck.is_saved(),
                    primary_button(if user_deck.is_saved() { "Saved" } else { "Save" }),
                );
                if save.clicked() {
                    actions.push(Action::Run(Command::Save));
                }
                text_field(ui, "Title of the deck", &mut user_deck.deck.title, "The deck's title", 1);
            });
        });
        timing_row(ui, "the deck", &mut user_deck.deck.timing, Timing::default());
        slide_list(ui, &user_deck.deck, selected, steps);
        let before = (user_deck.deck.clone(), *selected);
        toolbar(ui, &mut user_deck.deck, selected, steps);
        if let Err(error) = user_deck.deck.check_size() {
            (user_deck.deck, *selected) = before;
            actions.push(Action::ShowError(error));
        }
        if self.unlinked_in != *selected {
            self.unlinked_in = *selected;
            self.unlinked.clear();
        }
        ui.separator();
        actions
    }

    /// Shows the fields of one slide. Returns an action if the user asks to take the studio's picture.
    fn slide_fields(&mut self, ui: &mut Ui, slide: &mut Slide) -> Option<Action> {
        text_field(ui, "Title of the slide", &mut slide.title, "Title", 1);
        text_field(ui, "Text of the slide", &mut slide.text, "Text", 2);
        text_field(ui, "Task", &mut slide.task, "Something to try", 1);
        text_field(ui, "Formula", &mut slide.formula, "A formula, with live numbers such as {height}", 2)
            .on_hover_text("Between braces, name a layer, or a setting as a scene file does, such as {noise.octaves}.");
        let formula = Formula {
            text: slide.formula.clone(),
            scene: slide.scene.clone(),
            beside: slide.beside.as_ref().map(|beside| beside.scene.clone()),
            probe: DVec2::ZERO,
        };
        if let Some(name) = formula.unknown_name() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("{{{name}}} is no key or layer, and will show as it is."),
            );
        }
        kind_selector(ui, slide, &mut self.set_aside);
        overlay_toggles(ui, slide);
        control_rows(ui, slide, &mut self.unlinked);
        let buttons = ui.horizontal(|ui| {
            let add = ui.add_enabled(slide.controls.len() < MAX_CONTROLS, Button::new("+ Control"));
            let is_offered = |key: &str| {
                !slide.controls.iter().any(|known| known == key) && Slide::control_for(&slide.scene, key).is_ok()
            };
            let chosen = self.key_menu.show(&add, &slide.scene, is_offered);
            slide.controls.extend(chosen);
            ui.button("Take the studio's picture")
                .on_hover_text("Replace this slide's picture with the studio's, with its comparison and its tools")
                .clicked()
        });
        let can_be_bare = !slide.is_bare() && slide.target().is_none();
        let bare_button = ui.add_enabled(can_be_bare, Button::new("Keep only the picture"));
        if bare_button.on_hover_text("Remove this slide's words and controls, so that its picture fills it").clicked() {
            *slide = Slide {
                controls: Vec::new(),
                timing: slide.timing,
                comments: slide.comments.clone(),
                ..slide.without_text()
            };
        }
        buttons.inner.then_some(Action::RetakeSlide)
    }
}

/// Shows the fields of a timing, which belongs to `owner`. A time is stated only if it differs from the `inherited` one.
fn timing_row(ui: &mut Ui, owner: &str, timing: &mut Timing, inherited: Timing) {
    let fields = [
        ("Transition", &mut timing.transition, inherited.transition, "The seconds that the change to a slide takes"),
        ("Stay", &mut timing.stay, inherited.stay, "The seconds until the next slide comes. With 0 it waits for you."),
    ];
    ui.horizontal(|ui| {
        for (label, own, inherited, help) in fields {
            ui.weak(label).on_hover_text(help);
            let mut seconds = own.or(inherited).unwrap_or_default();
            if field(ui, &mut seconds, Timing::SECONDS, false, &format!("{label} of {owner}"), 44.0).changed() {
                *own = (seconds != inherited.unwrap_or_default()).then_some(seconds);
            }
        }
        ui.add(Label::new(RichText::new(format!("s, for {owner}")).weak()).truncate());
    });
}

/// Shows the list of slides, and scrolls to the selected one when the selection changes.
fn slide_list(ui: &mut Ui, deck: &Deck, selected: &mut usize, steps: &[(Step, String)]) {
    const HEIGHT: f32 = 96.0;
    let id = ui.scope_id().with("selected");
    let previously_selected = ui.data_mut(|data| *data.get_temp_mut_or(id, usize::MAX));
    ui.data_mut(|data| *data.get_temp_mut_or(id, usize::MAX) = *selected);
    touch::scroll_area()
        .id_salt("slides")
        .max_height(HEIGHT)
        .min_scrolled_height(HEIGHT)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (index, entry) in deck.entries.iter().enumerate() {
                    let title = match entry {
                        Entry::Slide(slide) if slide.title.is_empty() => slide.scene.mode.label().into(),
                        Entry::Slide(slide) => slide.title.clone(),
                        Entry::Step(step, _) => steps
                            .iter()
                            .find(|(known, _)| known == step)
                            .map(|(_, title)| format!("Lesson {title}"))
                            .unwrap_or_default(),
                    };
                    let button =
                        ui.add(Button::selectable(index == *selected, format!("{}   {title}", index + 1)).truncate());
                    if button.clicked() {
                        *selected = index;
                    } else if index == *selected && previously_selected != *selected {
                        button.scroll_to_me(None);
                    }
                }
            });
        });
}

/// Shows the buttons that insert a lesson's step, and that delete, duplicate or move the selected slide.
fn toolbar(ui: &mut Ui, deck: &mut Deck, selected: &mut usize, steps: &[(Step, String)]) {
    let entries = &mut deck.entries;
    ui.horizontal(|ui| {
        menu(&ui.button("+ A lesson's step"), |ui| {
            for (step, title) in steps {
                if ui.add(Button::new(title).truncate()).clicked() {
                    *selected = (*selected + 1).min(entries.len());
                    entries.insert(*selected, (*step).into());
                    ui.close();
                }
            }
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let count = entries.len();
            let mut is_clicked = |icon: Icon, name: &str, is_enabled: bool| {
                ui.add_enabled_ui(is_enabled, |ui| icon.button(ui, name)).inner.on_hover_text(name).clicked()
            };
            let should_delete = is_clicked(Icon::Bin, "Delete the slide", count > 0);
            let should_duplicate = is_clicked(Icon::Copy, "Duplicate the slide", count > 0);
            let should_move_down = is_clicked(Icon::Down, "Move the slide down", *selected + 1 < count);
            let should_move_up = is_clicked(Icon::Up, "Move the slide up", *selected > 0);
            if should_delete {
                entries.remove(*selected);
                *selected = (*selected).min(entries.len().saturating_sub(1));
            } else if should_duplicate {
                entries.insert(*selected, entries[*selected].clone());
                *selected += 1;
            } else if should_move_down || should_move_up {
                let other = if should_move_down { *selected + 1 } else { *selected - 1 };
                entries.swap(*selected, other);
                *selected = other;
            }
        });
    });
}

/// Shows the choice of the slide's kind, followed by the labels of a comparison or by advice about an exercise.
fn kind_selector(ui: &mut Ui, slide: &mut Slide, set_aside: &mut Option<(Scene, SecondScene)>) {
    let current = SlideKind::of(slide) as usize;
    if let Some(chosen) = segments(ui, &["One", "Two", "Wipe", "Exercise"], Some(current))
        && chosen != current
    {
        set_kind(slide, SlideKind::ALL[chosen], set_aside);
    }
    let Some(beside) = &mut slide.beside else { return };
    if !beside.is_target {
        ui.columns(2, |columns| {
            for ((ui, label), name) in columns.iter_mut().zip(&mut beside.labels).zip(["Left label", "Right label"]) {
                text_field(ui, name, label, name, 1);
            }
        });
        return;
    }
    let differences = differences(&slide.scene, &beside.scene);
    let unreachable = differences.iter().find(|difference| !slide.controls.contains(&difference.key));
    match unreachable {
        Some(difference) => ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("No control reaches the target's {}.", difference.label),
        ),
        None if differences.is_empty() => {
            ui.colored_label(ui.visuals().warn_fg_color, "Move the controls to where students should start.")
        }
        None => ui.weak("Students start from these controls."),
    };
}

/// Shows a toggle for each overlay that suits the slide's scene.
fn overlay_toggles(ui: &mut Ui, slide: &mut Slide) {
    let scene = &slide.scene;
    let suits_scene = |overlay: &&Overlay| match overlay {
        Overlay::Lattice | Overlay::Tiling => matches!(scene.mode, Mode::Texture | Mode::Flow),
        Overlay::Arrows => scene.mode == Mode::Flow && scene.flow.follows_field(),
        Overlay::Octaves => scene.mode == Mode::Texture,
        Overlay::Plots | Overlay::Explain => true,
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 5.0;
        ui.weak("Tools");
        for overlay in Overlay::ALL.iter().filter(suits_scene) {
            let index = slide.overlays.iter().position(|shown| shown == overlay);
            match (ui.add(Button::selectable(index.is_some(), overlay.label())).clicked(), index) {
                (true, Some(index)) => _ = slide.overlays.remove(index),
                (true, None) => slide.overlays.push(*overlay),
                (false, _) => {}
            }
        }
    });
}

/// Shows the slide's controls, each with a button that removes it. Here they set the values that the slide opens with.
///
/// A control that has one value in both scenes moves both, unless it is `unlinked`.
fn control_rows(ui: &mut Ui, slide: &mut Slide, unlinked: &mut HashSet<String>) {
    let mut edits = Vec::new();
    let mut removed = None;
    for (index, key) in slide.controls.iter().enumerate() {
        ui.horizontal_top(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let remove = Icon::Close
                    .button(ui, &format!("Remove the control of {}", slide.scene.label_of(key)))
                    .on_hover_text("Remove the control");
                if remove.clicked() && removed.is_none() {
                    removed = Some(index);
                }
                if slide.beside.is_some() && slide.target().is_none() {
                    link_button(ui, slide, key, unlinked);
                }
                ui.vertical(|ui| {
                    edits.extend(Form::show(ui, &slide.scene.at_playhead(), |form| {
                        player::control(form, &slide.controls, index);
                    }));
                });
            });
        });
    }
    for action in edits {
        let Action::Set(key, value) = action else { continue };
        let moves_both = slide.control_moves_both(&key) && !unlinked.contains(&*key);
        if !moves_both {
            // A drag may pass through the left scene's value, and must not pick that scene up on its way.
            unlinked.insert(key.to_string());
        }
        let second_scene = if moves_both { slide.beside.as_mut().map(|beside| &mut beside.scene) } else { None };
        for scene in second_scene.into_iter().chain([&mut slide.scene]) {
            let mut edited = scene.clone();
            if track_edits::set_alone(&mut edited, &key, value.clone()).and_then(|()| edited.check()).is_ok() {
                *scene = edited;
            }
        }
    }
    if let Some(index) = removed {
        slide.controls.remove(index);
    }
}

/// Shows whether a control moves both scenes. While they have the same value, a click changes that.
fn link_button(ui: &mut Ui, slide: &Slide, key: &str, unlinked: &mut HashSet<String>) {
    let is_shared = slide.control_moves_both(key);
    let is_linked = is_shared && !unlinked.contains(key);
    let button = ui.add_enabled(is_shared, Button::selectable(is_linked, "Both").frame_when_inactive(true));
    let button = button.accessible_name(format!("Move {} in both scenes", slide.scene.label_of(key)));
    if !button.on_hover_text("The control moves both pictures. Turn this off to make the right one differ.").clicked() {
        return;
    }
    if is_linked {
        unlinked.insert(key.into());
    } else {
        unlinked.remove(key);
    }
}
