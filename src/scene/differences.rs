//! The keys in which two scenes differ, in few words.

use super::Scene;
use crate::{
    error::excerpt,
    param::{Param, Table, Value, path},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// A parameter's, or that of an item that only one of the two has.
    pub key: String,
    pub values: [String; 2],
}

/// A value, short enough for a label.
pub fn brief(value: &Value, param: &Param) -> String {
    let number = |number: f64| ((number * 1e4).round() / 1e4 + 0.0).to_string();
    match value {
        Value::Number(it) => number(*it),
        Value::Pair([x, y]) => format!("({}, {})", number(*x), number(*y)),
        Value::Flag(is_on) => if *is_on { "on" } else { "off" }.into(),
        Value::Text(text) if text.is_empty() => "none".into(),
        Value::Text(text) => excerpt(text),
        Value::Palette(palette) if palette.name().is_none() => match palette.stops() {
            [only] => only.color.to_string(),
            stops => format!("{} to {}", stops[0].color, stops[stops.len() - 1].color),
        },
        Value::Outline(outline) => format!("{} edges", outline.edges().len()),
        Value::Image(image) => image.size().map_or("none".into(), |size| format!("{} × {}", size.width, size.height)),
        _ => excerpt(Scene::text_of(value, param).trim_matches('"')),
    }
}

impl Scene {
    /// All but the playhead, the export's settings, and what follows from a text.
    pub(crate) fn differences(&self, other: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        compare([self, other], "", &mut found);
        for difference in found.iter_mut().filter(|difference| difference.key.split('.').count() == 2) {
            let track = |scene: &Self| path::get(scene, &format!("{}.key", difference.key));
            if let Some((_, Value::Text(key))) = track(self).or_else(|| track(other)) {
                difference.key = format!("the track of {key}");
            }
        }
        found.retain(|Difference { key, .. }| {
            key != "view.step" && !key.starts_with("export.") && !key.ends_with(".path_stamp")
        });
        found
    }
}

fn compare(both: [&dyn Table; 2], prefix: &str, found: &mut Vec<Difference>) {
    for (place, param) in both[0].params().iter().enumerate() {
        let values = both.map(|table| table.get(place));
        if values[0] != values[1] {
            found.push(Difference {
                key: format!("{prefix}{}", param.name),
                values: values.map(|value| brief(&value, param)),
            });
        }
    }
    let [first, second] = both.map(Table::tables);
    let lone =
        |name: &str, values: [&str; 2]| Difference { key: format!("{prefix}{name}"), values: values.map(Into::into) };
    for (name, table) in &first {
        match second.iter().find(|(other, _)| other == name) {
            Some((_, other)) => compare([*table, *other], &format!("{prefix}{name}."), found),
            None => found.push(lone(name, ["there", "absent"])),
        }
    }
    let is_in = |tables: &[(String, &dyn Table)], name: &str| tables.iter().any(|(other, _)| other == name);
    found.extend(
        second.iter().filter(|(name, _)| !is_in(&first, name)).map(|(name, _)| lone(name, ["absent", "there"])),
    );
    let orders = [(&first, &second), (&second, &first)].map(|(own, other)| {
        own.iter().map(|(name, _)| name.as_str()).filter(|name| is_in(other, name)).collect::<Vec<_>>().join(", ")
    });
    if orders[0] != orders[1] {
        found
            .push(Difference { key: prefix.trim_end_matches('.').into(), values: orders.map(|order| excerpt(&order)) });
    }
}
