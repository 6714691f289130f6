//! Names a scene's keys in the words that the window uses. The command line and files use the keys themselves.

use super::{Mode, Scene};
use crate::values::param::{Table, path};

impl Scene {
    /// Returns the label of a key's control, such as "Persistence". The key must exist.
    ///
    /// The label is followed by its layer or its force in parentheses, or by its table if it would be ambiguous.
    pub fn label_of(&self, key: &str) -> String {
        let label = self.param(key).0.label;
        let table = key.split('.').next().unwrap_or_default();
        let is_ambiguous = || {
            let has_label = |other: &dyn Table| other.params().iter().any(|param| param.label == label);
            self.tables().into_iter().any(|(name, other)| name != table && self.shows_table(&name) && has_label(other))
        };
        match self.item_label(key) {
            Some(item) => format!("{label} ({item})"),
            None if self.shows_table(table) && is_ambiguous() => format!("{label} ({table})"),
            None => label.into(),
        }
    }

    /// Returns whether the window's panel shows a table's keys in the scene's mode.
    fn shows_table(&self, table: &str) -> bool {
        match table {
            "flow" | "planet" | "terrain" => table == self.mode.name(),
            "color" | "view" => self.mode != Mode::Planet,
            _ => table != "export",
        }
    }

    /// Names the layer, the force or the track that a path starts with, if it starts with one that the scene has.
    pub fn item_label(&self, key: &str) -> Option<String> {
        let mut parts = key.split('.');
        let (list, item) = (parts.next()?, parts.next()?);
        let index = item.parse::<usize>().ok();
        match list {
            "layers" => {
                let name = index.and_then(|index| self.layers.as_slice().get(index)).map_or(item, |layer| &layer.name);
                Some(if name.is_empty() { item.into() } else { name.into() })
            }
            "forces" => Some(format!("{} {}", self.forces.as_slice().get(index?)?.kind.label(), index? + 1)),
            "tracks" => {
                let animated = self.tracks.as_slice().get(index?)?.key.trim();
                let is_known = !animated.starts_with("tracks.") && path::get(self, animated).is_some();
                is_known.then(|| format!("track of {}", self.label_of(animated)))
            }
            _ => None,
        }
    }

    /// Replaces each key in a message with the label of its control.
    pub fn with_labels(&self, message: &str) -> String {
        let replace_key = |word: &str| {
            let key = word.trim_matches([',', ';', ':', '.', '(', ')']);
            if key.contains('.') && path::get(self, key).is_some() {
                word.replace(key, &format!("\"{}\"", self.label_of(key)))
            } else {
                word.into()
            }
        };
        message.split(' ').map(replace_key).collect::<Vec<_>>().join(" ")
    }
}
