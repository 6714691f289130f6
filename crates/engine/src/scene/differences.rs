//! Lists the keys in which two scenes differ, with short descriptions of their values.

use super::{Scene, keys};
use crate::{
    base::error::{as_sentence, excerpt},
    values::param::{Param, Rule, Table, Value, path},
};

/// One difference between two scenes.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// The key of a parameter, of an item that only one scene has, or of a list whose order differs.
    pub key: String,
    /// The name of that key, item or list in the window.
    pub label: String,
    /// The value in each of the two scenes, in a few words.
    pub values: [String; 2],
}

/// Describes a value in a text that is short enough for a label.
pub fn brief(value: &Value, param: &Param) -> String {
    let number = |number: f64| ((number * 1e4).round() / 1e4 + 0.0).to_string();
    match value {
        Value::Number(value) => number(*value),
        Value::Pair([x, y]) => format!("({}, {})", number(*x), number(*y)),
        Value::Flag(is_on) => if *is_on { "on" } else { "off" }.into(),
        Value::Text(text) if text.is_empty() => "none".into(),
        Value::Text(text) => excerpt(text),
        Value::Palette(palette) if palette.name().is_none() => match palette.stops() {
            [only] => only.color.to_string(),
            stops => format!("{} to {}", stops[0].color, stops[stops.len() - 1].color),
        },
        Value::Outline(outline) => format!("{} edges", outline.edges().count()),
        Value::Image(image) => image.size().map_or("none".into(), |size| format!("{} × {}", size.width, size.height)),
        _ => excerpt(Scene::text_of(value, param).trim_matches('"')),
    }
}

/// Lists the differences between two scenes, except in the playhead, the export's settings and the stamps of texts.
pub fn differences(first: &Scene, second: &Scene) -> Vec<Difference> {
    let mut found = Vec::new();
    compare([first, second], "", &mut found);
    for Difference { key, label, values } in &mut found {
        let owner = [first, second].into_iter().find(|scene| path::get(*scene, key).is_some());
        let item = || second.item_label(key).or_else(|| first.item_label(key));
        *label = match (owner, item()) {
            (Some(scene), _) => scene.label_of(key),
            (None, Some(item)) if key.starts_with("layers.") => format!("Layer {item}"),
            (None, Some(item)) => as_sentence(&item).trim_end_matches('.').into(),
            (None, None) => format!("Order of the {key}"),
        };
        if let Some(Rule::Choice(choices)) = owner.map(|scene| scene.param(key).0.rule) {
            for value in values {
                if let Some((_, label)) = choices.iter().find(|(name, _)| name == value) {
                    *value = (*label).into();
                }
            }
        }
    }
    found.retain(|Difference { key, .. }| {
        let is_stamp = path::last_part(key) == keys::layers::PATH_STAMP.name();
        key != keys::view::STEP && !key.starts_with("export.") && !is_stamp
    });
    found
}

/// Adds the differences between two tables to `found`, recursively. `prefix` starts each key.
fn compare(both: [&dyn Table; 2], prefix: &str, found: &mut Vec<Difference>) {
    for (index, param) in both[0].params().iter().enumerate() {
        let values = both.map(|table| table.get(index));
        if values[0] != values[1] {
            found.push(Difference {
                key: format!("{prefix}{}", param.name),
                label: String::new(),
                values: values.map(|value| brief(&value, param)),
            });
        }
    }
    let [first, second] = both.map(Table::tables);
    let unmatched = |name: &str, values: [&str; 2]| Difference {
        key: format!("{prefix}{name}"),
        label: String::new(),
        values: values.map(Into::into),
    };
    for (name, table) in &first {
        match second.iter().find(|(other, _)| other == name) {
            Some((_, other)) => compare([*table, *other], &format!("{prefix}{name}."), found),
            None => found.push(unmatched(name, ["with", "without"])),
        }
    }
    let is_in = |tables: &[(String, &dyn Table)], name: &str| tables.iter().any(|(other, _)| other == name);
    found.extend(
        second.iter().filter(|(name, _)| !is_in(&first, name)).map(|(name, _)| unmatched(name, ["without", "with"])),
    );
    let orders = [(&first, &second), (&second, &first)].map(|(tables, other)| {
        tables.iter().map(|(name, _)| name.as_str()).filter(|name| is_in(other, name)).collect::<Vec<_>>().join(", ")
    });
    if orders[0] != orders[1] {
        found.push(Difference {
            key: prefix.trim_end_matches('.').into(),
            label: String::new(),
            values: orders.map(|order| excerpt(&order)),
        });
    }
}
