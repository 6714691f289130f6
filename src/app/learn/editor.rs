//! Edits the user's deck, beside the slide in view.

use egui::{Align, Button, Layout, Popup, ScrollArea, TextEdit, Ui, vec2};
use glam::DVec2;

use super::{own_deck::OwnDeck, player};
use crate::{
    app::{
        action::Action,
        command::Command,
        focus, theme, track_edits,
        widgets::{form::Form, icons::Icon, key_menu::KeyMenu, primary_button, segments},
    },
    deck::{Beside, Deck, Entry, Formula, MAX_CONTROLS, Overlay, Slide, Step},
    param::LONGEST_TEXT,
    scene::{Mode, Scene},
};

#[derive(Default)]
pub struct Editor {
    key_menu: KeyMenu,
    /// The last second scene that was taken away, with the first one of its slide.
    set_aside: Option<(Scene, Beside)>,
}

fn words(ui: &mut Ui, name: &str, text: &mut String, hint: &str, rows: usize) {
    let field = if rows == 1 { TextEdit::singleline(text) } else { TextEdit::multiline(text).desired_rows(rows) };
    ui.add(field.hint_text(hint).char_limit(LONGEST_TEXT).desired_width(f32::INFINITY).margin(4)).accessible_name(name);
}

impl Editor {
    /// `steps` are those of the lessons, with their titles.
    pub fn show(&mut self, ui: &mut Ui, own: &mut OwnDeck, place: &mut usize, steps: &[(Step, String)]) -> Vec<Action> {
        let mut actions = Vec::new();
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let save =
                    ui.add_enabled(!own.is_saved(), primary_button(if own.is_saved() { "Saved" } else { "Save" }));
                actions.extend(save.clicked().then_some(Action::Run(Command::Save)));
                words(ui, "Title of the deck", &mut own.deck.title, "The deck's title", 1);
            });
        });
        list(ui, &own.deck, place, steps);
        let before = (own.deck.clone(), *place);
        toolbar(ui, &mut own.deck, place, steps);
        if let Err(error) = own.deck.check_size() {
            (own.deck, *place) = before;
            actions.push(Action::Complain(error));
        }
        ui.separator();
        theme::make_room_for_scroll_bar(ui);
        ScrollArea::vertical().id_salt(("slide", *place)).auto_shrink(false).show(ui, |ui| {
            match own.deck.entries.get_mut(*place) {
                Some(Entry::Slide(slide)) => actions.extend(self.slide(ui, slide)),
                Some(Entry::Step(_)) => _ = ui.weak("This is a step of a lesson, with its own words and controls."),
                None => _ = ui.weak("In the studio, File › Add as slide makes a slide of the picture."),
            }
            focus::follow(ui);
        });
        actions
    }

    fn slide(&mut self, ui: &mut Ui, slide: &mut Slide) -> Option<Action> {
        words(ui, "Title of the slide", &mut slide.title, "Title", 1);
        words(ui, "Text of the slide", &mut slide.text, "Text", 2);
        words(ui, "Task", &mut slide.task, "Something to try", 1);
        words(ui, "Formula", &mut slide.formula, "A formula, with live numbers such as {noise.octaves} or {height}", 2);
        let formula = Formula {
            text: slide.formula.clone(),
            scene: slide.scene.clone(),
            beside: slide.beside.as_ref().map(|it| it.scene.clone()),
            probe: DVec2::ZERO,
        };
        if let Some(name) = formula.unknown_name() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("{{{name}}} is no key or layer, and will show as it is."),
            );
        }
        kind(ui, slide, &mut self.set_aside);
        overlays(ui, slide);
        controls(ui, slide);
        let buttons = ui.horizontal(|ui| {
            let add = ui.add_enabled(slide.controls.len() < MAX_CONTROLS, Button::new("+ Control"));
            let is_offered = |key: &str| {
                !slide.controls.iter().any(|known| known == key) && Slide::control_for(&slide.scene, key).is_ok()
            };
            let chosen = self.key_menu.show(&add, &slide.scene, is_offered);
            slide.controls.extend(chosen);
            ui.button("Take the studio's picture")
                .on_hover_text("With its comparison and its tools, in place of this slide's")
                .clicked()
        });
        buttons.inner.then_some(Action::RetakeSlide)
    }
}

fn list(ui: &mut Ui, deck: &Deck, place: &mut usize, steps: &[(Step, String)]) {
    const HEIGHT: f32 = 96.0;
    let last_place =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.scope_id().with("place"), usize::MAX), *place));
    ScrollArea::vertical()
        .id_salt("slides")
        .max_height(HEIGHT)
        .min_scrolled_height(HEIGHT)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (number, entry) in deck.entries.iter().enumerate() {
                    let title = match entry {
                        Entry::Slide(slide) => slide.title.clone(),
                        Entry::Step(step) => steps
                            .iter()
                            .find(|(known, _)| known == step)
                            .map(|(_, title)| format!("Lesson {title}"))
                            .unwrap_or_default(),
                    };
                    let button =
                        ui.add(Button::selectable(number == *place, format!("{}   {title}", number + 1)).truncate());
                    if button.clicked() {
                        *place = number;
                    } else if number == *place && last_place != *place {
                        button.scroll_to_me(None);
                    }
                }
            });
        });
}

fn toolbar(ui: &mut Ui, deck: &mut Deck, place: &mut usize, steps: &[(Step, String)]) {
    let entries = &mut deck.entries;
    ui.horizontal(|ui| {
        Popup::menu(&ui.button("+ A lesson's step")).show(|ui| {
            ui.spacing_mut().button_padding = vec2(8.0, 3.0);
            ScrollArea::vertical().max_height(320.0).min_scrolled_height(320.0).show(ui, |ui| {
                for (step, _) in steps.iter().filter(|(_, title)| ui.button(title).clicked()) {
                    *place = (*place + 1).min(entries.len());
                    entries.insert(*place, Entry::Step(*step));
                }
            });
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let count = entries.len();
            let mut is_clicked = |icon: Icon, name: &str, is_possible: bool| {
                ui.add_enabled_ui(is_possible, |ui| icon.button(ui, name)).inner.on_hover_text(name).clicked()
            };
            let deletes = is_clicked(Icon::Bin, "Delete the slide", count > 0);
            let copies = is_clicked(Icon::Copy, "Duplicate the slide", count > 0);
            let lowers = is_clicked(Icon::Down, "Move the slide down", *place + 1 < count);
            let raises = is_clicked(Icon::Up, "Move the slide up", *place > 0);
            if deletes {
                entries.remove(*place);
                *place = (*place).min(entries.len().saturating_sub(1));
            } else if copies {
                entries.insert(*place, entries[*place].clone());
                *place += 1;
            } else if lowers || raises {
                let other = if lowers { *place + 1 } else { *place - 1 };
                entries.swap(std::mem::replace(place, other), other);
            }
        });
    });
}

/// One picture, two, or an exercise. The picture that was alone stays as the second one, or as the target.
fn kind(ui: &mut Ui, slide: &mut Slide, set_aside: &mut Option<(Scene, Beside)>) {
    let current = match &slide.beside {
        None => 0,
        Some(Beside { is_target: true, .. }) => 3,
        Some(Beside { wipe, .. }) => 1 + usize::from(wipe.is_some()),
    };
    match segments(ui, &["One", "Two", "Wipe", "Exercise"], Some(current)).filter(|&chosen| chosen != current) {
        None => {}
        Some(0) => *set_aside = slide.beside.take().map(|beside| (slide.scene.clone(), beside)),
        Some(chosen) => {
            let earlier =
                slide.beside.take().or_else(|| Some(set_aside.take_if(|(scene, _)| *scene == slide.scene)?.1));
            let mut beside = earlier.unwrap_or_else(|| Beside {
                scene: slide.scene.clone(),
                is_target: false,
                wipe: None,
                labels: Default::default(),
            });
            beside.is_target = chosen == 3;
            beside.wipe = (chosen == 2).then_some(0.5);
            // A track would override the controls that students are to set.
            for scene in [&mut slide.scene, &mut beside.scene].into_iter().filter(|_| chosen == 3) {
                *scene = Scene { tracks: Vec::new(), ..scene.at_playhead().into_owned() };
            }
            slide.beside = Some(beside);
        }
    }
    let Some(beside) = &mut slide.beside else { return };
    if !beside.is_target {
        ui.columns(2, |columns| {
            for ((ui, label), name) in columns.iter_mut().zip(&mut beside.labels).zip(["Left label", "Right label"]) {
                words(ui, name, label, name, 1);
            }
        });
        return;
    }
    let differences = slide.scene.differences(&beside.scene);
    let unreachable = differences.iter().find(|difference| !slide.controls.contains(&difference.key));
    match unreachable {
        Some(difference) => {
            ui.colored_label(ui.visuals().warn_fg_color, format!("No control reaches the target's {}.", difference.key))
        }
        None if differences.is_empty() => {
            ui.colored_label(ui.visuals().warn_fg_color, "Move the controls to where students should start.")
        }
        None => ui.weak("Students start from these controls."),
    };
}

fn overlays(ui: &mut Ui, slide: &mut Slide) {
    let scene = &slide.scene;
    let suits = |overlay: &&Overlay| match overlay {
        Overlay::Lattice | Overlay::Tiling => matches!(scene.mode, Mode::Texture | Mode::Flow),
        Overlay::Arrows => scene.mode == Mode::Flow && scene.flow.follows_field(),
        Overlay::Octaves => scene.mode == Mode::Texture,
        Overlay::Plots | Overlay::Explain => true,
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 5.0;
        ui.weak("Tools");
        for overlay in Overlay::ALL.iter().filter(suits) {
            let place = slide.overlays.iter().position(|shown| shown == overlay);
            match (ui.add(Button::selectable(place.is_some(), overlay.label())).clicked(), place) {
                (true, Some(place)) => _ = slide.overlays.remove(place),
                (true, None) => slide.overlays.push(*overlay),
                (false, _) => {}
            }
        }
    });
}

/// Here they set the values that the slide opens with.
fn controls(ui: &mut Ui, slide: &mut Slide) {
    let mut edits = Vec::new();
    let mut removed = None;
    for (place, key) in slide.controls.iter().enumerate() {
        ui.horizontal_top(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let remove =
                    Icon::Close.button(ui, &format!("Remove the control of {key}")).on_hover_text("Remove the control");
                removed = removed.or(remove.clicked().then_some(place));
                ui.vertical(|ui| {
                    edits.extend(Form::show(ui, &slide.scene.at_playhead(), |form| {
                        player::control(form, &slide.controls, place);
                    }));
                });
            });
        });
    }
    for action in edits {
        let Action::Set(key, value) = action else { continue };
        let mut scene = slide.scene.clone();
        if track_edits::set(&mut scene, &key, value).and_then(|()| scene.check()).is_ok() {
            slide.scene = scene;
        }
    }
    if let Some(place) = removed {
        slide.controls.remove(place);
    }
}
