//! The bar above a comparison: how the two are shown, in what they differ, and the ways out.

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui};

use super::{
    action::{Action, ComparisonEdit},
    command::Command,
    theme,
};
use crate::{
    param::path,
    scene::{Difference, Scene},
};

pub const NAMES: [&str; 2] = ["A, pinned", "B"];
/// More would not fit beneath a picture.
const MOST_IN_A_LABEL: usize = 2;

/// What each of two scenes has that the other has not.
pub fn labels(left: &Scene, right: &Scene) -> [String; 2] {
    let differences = left.differences(right);
    if !(1..=MOST_IN_A_LABEL).contains(&differences.len()) {
        return ["A", "B"].map(Into::into);
    }
    [0, 1].map(|side| {
        let part = |Difference { key, values }: &Difference| {
            let own = key.split_once('.').map_or(key.as_str(), |(_, own)| own);
            format!("{} {}", own.replace(['.', '_'], " "), values[side])
        };
        differences.iter().map(part).collect::<Vec<_>>().join(", ")
    })
}

pub fn bar(ui: &mut Ui, pinned: &Scene, scene: &Scene, wipe: Option<f64>) -> Vec<Action> {
    let edit = Action::EditComparison;
    let mut actions = Vec::new();
    ui.horizontal(|ui| {
        for (name, chosen) in [("Side by side", None), ("Wipe", wipe.or(Some(0.5)))] {
            if ui.add(Button::selectable(wipe.is_some() == chosen.is_some(), name)).clicked() {
                actions.push(edit(ComparisonEdit::Wipe(chosen)));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (name, help, action) in [
                ("Keep B", "End the comparison", Action::Run(Command::Compare)),
                ("Keep A", "End the comparison, and go back to the pinned scene", edit(ComparisonEdit::Restore)),
                ("Swap", "Pin this scene, and edit the other", edit(ComparisonEdit::Swap)),
                ("Export both…", "As one picture", Action::AskToExportComparison),
            ] {
                actions.extend(ui.button(name).on_hover_text(help).clicked().then_some(action));
            }
        });
    });
    // Two lines are always kept, so that the pictures stay where they are while the list grows.
    ScrollArea::vertical().max_height(44.0).min_scrolled_height(44.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        ui.horizontal_wrapped(|ui| {
            let differences = pinned.differences(scene);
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
                    actions.push(edit(ComparisonEdit::TakeBack(key)));
                }
            }
        });
    });
    actions
}
