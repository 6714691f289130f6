//! What fills in the library's gaps, for one layer or for the scene.

use std::{collections::HashMap, fmt::Display, sync::Arc};

use super::{
    library::{ENTRIES, place_of},
    text::{is_word, tokens},
};

#[derive(Clone, Default)]
pub struct Scope {
    /// What its own names start with. It holds only lowercase letters, digits and `_`.
    pub prefix: String,
    /// Orders its constants among those of other layers.
    pub place: usize,
    keys: HashMap<&'static str, Arc<str>>,
}

impl Scope {
    pub fn text(&mut self, key: &'static str, text: impl Display) -> &mut Self {
        self.keys.insert(key, text.to_string().into());
        self
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    pub fn flag(&mut self, key: &'static str, is_on: bool) -> &mut Self {
        self.text_if(key, is_on, "")
    }

    pub fn text_if(&mut self, key: &'static str, is_on: bool, text: impl Display) -> &mut Self {
        self.keys.remove(key);
        if is_on { self.text(key, text) } else { self }
    }

    pub fn number(&mut self, key: &'static str, number: f64) -> &mut Self {
        self.text(key, literal(number))
    }

    pub fn list(&mut self, key: &'static str, items: impl IntoIterator<Item = String>) -> &mut Self {
        self.text(key, items.into_iter().collect::<Vec<_>>().join(", "))
    }

    /// The lines of some library text that apply here, with their gaps filled.
    pub fn expand(&self, text: &str) -> Vec<String> {
        text.lines().flat_map(|line| self.expand_line(line)).collect()
    }

    fn expand_line(&self, line: &str) -> Vec<String> {
        let mut rest = line.trim_start();
        let indent = &line[..line.len() - rest.len()];
        while let Some(condition) = rest.strip_prefix('?') {
            let (key, after) = condition.split_once(' ').unwrap_or((condition, ""));
            if self.has(key.trim_start_matches('!')) == key.starts_with('!') {
                return Vec::new();
            }
            rest = after;
        }
        let lines = match rest.strip_prefix("include ").and_then(place_of) {
            Some(fragment) => self.expand(ENTRIES[fragment].text),
            None => vec![self.filled(rest)],
        };
        lines.into_iter().map(|line| format!("{indent}{line}")).collect()
    }

    /// A key that is not here leaves nothing.
    fn filled(&self, line: &str) -> String {
        let mut result = String::new();
        for token in tokens(line) {
            if is_word(token) && result.ends_with('%') {
                result.pop();
                result += self.keys.get(token).map_or("", |text| text);
            } else {
                result += token;
            }
        }
        result
    }
}

/// With a point or an exponent, and every digit that it takes to read it back.
pub fn literal(number: f64) -> String {
    format!("{:?}", number + 0.0)
}

pub fn rounded(number: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    literal((number * scale).round() / scale)
}
