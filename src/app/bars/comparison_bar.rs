//! Draws the bar above a comparison. It chooses the layout, lists the keys that differ, and ends the comparison.

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui};
use noisefield_engine::{
    scene::{self, Difference, Scene},
    values::param::path,
};

use crate::app::{
    actions::{
        action::{Action, ComparisonEdit},
        command::Command,
    },
    window::theme,
};

/// The names that are drawn on the pinned picture and on the edited picture.
pub const NAMES: [&str; 2] = ["A, pinned", "B"];
/// The maximum number of differences that a label lists. More would not fit beneath a picture.
const MAX_DIFFERENCES_IN_LABEL: usize = 2;

/// Returns a label for each of two scenes, which gives that scene's values of the keys that differ.
///
/// The labels are "A" and "B" if no key differs, or if too many keys differ.
pub fn labels(left: &Scene, right: &Scene) -> [String; 2] {
    let differences = scene::differences(left, right);
    if !(1..=MAX_DIFFERENCES_IN_LABEL).contains(&differences.len()) {
        return ["A", "B"].map(Into::into);
    }
    [0, 1].map(|side| {
        let describe = |Difference { key, values }: &Difference| {
            let short_key = key.split_once('.').map_or(key.as_str(), |(_, short_key)| short_key);
            format!("{} {}", short_key.replace(['.', '_'], " "), values[side])
        };
        differences.iter().map(describe).collect::<Vec<_>>().join(", ")
    })
}

/// Draws the bar, and returns the actions that the user requested.
pub fn bar(ui: &mut Ui, pinned: &Scene, scene: &Scene, wipe: Option<f64>) -> Vec<Action> {
    let edit = Action::EditComparison;
    let mut actions = Vec::new();
    ui.horizontal(|ui| {
        for (name, choice) in [("Side by side", None), ("Wipe", wipe.or(Some(0.5)))] {
            if ui.add(Button::selectable(wipe.is_some() == choice.is_some(), name)).clicked() {
                actions.push(edit(ComparisonEdit::Wipe(choice)));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (name, help, action) in [
                ("Keep B", "End the comparison", Action::Run(Command::Compare)),
                ("Keep A", "End the comparison, and go back to the pinned scene", edit(ComparisonEdit::Restore)),
                ("Swap", "Pin this scene, and edit the other", edit(ComparisonEdit::Swap)),
                ("Export both…", "As one picture", Action::AskToExportComparison),
            ] {
                if ui.button(name).on_hover_text(help).clicked() {
                    actions.push(action);
                }
            }
        });
    });
    // The list is always two lines tall, so that the pictures do not move as it grows.
    ScrollArea::vertical().max_height(44.0).min_scrolled_height(44.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        ui.horizontal_wrapped(|ui| {
            let differences = scene::differences(pinned, scene);
            if differences.is_empty() {
                ui.weak("The picture is pinned. Change anything, and the keys that differ are listed here.");
            }
            for Difference { key, values: [old, new] } in differences {
                let text = RichText::new(format!("{key}  {old} → {new}")).color(theme::accent_ink(ui.visuals()));
                let button = ui.add_enabled(
                    path::get(pinned, &key).is_some(),
                    Button::new(text).fill(ui.visuals().faint_bg_color),
                );
                if button.on_hover_text("Click to take this back from A").clicked() {
                    actions.push(edit(ComparisonEdit::RevertKey(key)));
                }
            }
        });
    });
    actions
}
