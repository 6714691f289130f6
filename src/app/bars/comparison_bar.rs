//! Draws the bar above a comparison. It chooses the layout, lists the keys that differ, and ends the comparison.

use egui::{Button, RichText, Ui};
use noisefield_engine::{
    scene::{self, Difference, Scene},
    values::param::path,
};

use crate::app::{
    actions::{
        action::{Action, ComparisonEdit},
        command::Command,
    },
    widgets::{
        toolbar::{Entry, Look, Rank, Toolbar},
        touch,
    },
    window::{focus, theme},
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
        let describe = |Difference { label, values, .. }: &Difference| format!("{label} {}", values[side]);
        differences.iter().map(describe).collect::<Vec<_>>().join(", ")
    })
}

/// Draws the bar, and returns the actions that the user requested.
pub fn bar(ui: &mut Ui, pinned: &Scene, scene: &Scene, wipe: Option<f64>) -> Vec<Action> {
    let edit = Action::EditComparison;
    let layout = |name, help, choice: Option<f64>| {
        Entry::new(name, help, edit(ComparisonEdit::Wipe(choice))).on(wipe.is_some() == choice.is_some())
    };
    let left = vec![
        layout("Side by side", "Show the two pictures beside each other", None),
        layout("Wipe", "Show one picture, with a divider that you can drag", wipe.or(Some(0.5))),
    ];
    let right = [
        ("Export both…", "Export the two pictures as one", Action::AskToExportComparison, Rank::Low),
        ("Swap", "Pin this scene, and edit the pinned one", edit(ComparisonEdit::Swap), Rank::Low),
        ("Keep A", "End the comparison, and go back to the pinned scene", edit(ComparisonEdit::Restore), Rank::Middle),
        ("Keep B", "End the comparison, and keep your edits", Action::Run(Command::Compare), Rank::High),
    ];
    let right = right.map(|(name, help, action, rank)| Entry::new(name, help, action).look(Look::Framed).rank(rank));
    let toolbar = Toolbar { left, right: right.into(), middle_width: 0.0, menu_name: "More for the comparison" };
    let mut actions = Vec::from_iter(toolbar.show(ui, |_| None));
    // The list is always two lines tall, so that the pictures do not move as it grows.
    touch::scroll_area().max_height(44.0).min_scrolled_height(44.0).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().button_padding = egui::vec2(6.0, 1.0);
        ui.horizontal_wrapped(|ui| {
            let differences = scene::differences(pinned, scene);
            if differences.is_empty() {
                ui.weak("The picture is pinned. Change anything, and the differences are listed here.");
            }
            for Difference { key, label, values: [old, new] } in differences {
                let change = match (old.as_str(), new.as_str()) {
                    ("without", "with") => "added".into(),
                    ("with", "without") => "deleted".into(),
                    _ => format!("{old} → {new}"),
                };
                let text = RichText::new(format!("{label}: {change}")).color(theme::accent_ink(ui.visuals()));
                let button = ui.add_enabled(
                    path::get(pinned, &key).is_some(),
                    Button::new(text).truncate().fill(ui.visuals().faint_bg_color),
                );
                if button.on_hover_text("Click to give this setting the pinned picture's value again").clicked() {
                    actions.push(edit(ComparisonEdit::RevertKey(key)));
                }
            }
        });
        focus::scroll_to_focused(ui);
    });
    actions
}
