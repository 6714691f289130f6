//! Expands the library's templates with the values of one layer, or of the entire scene.

use std::{collections::HashMap, fmt::Display, sync::Arc};

use super::{
    library::{CONDITIONS, ENTRIES, PLACEHOLDERS, find_entry, index_of},
    tokens::{is_word, tokens},
};
use crate::model::stack::LayerId;

/// The conditions that hold for a template, and the text for each of its placeholders.
///
/// Templates and keys are part of this program, so an unknown name is a bug and not bad input. The methods panic with
/// a message that names it.
#[derive(Clone, Default)]
pub struct Scope {
    /// The text that replaces the `$` in a name. It holds only lowercase letters, digits and `_`.
    pub prefix: String,
    /// The layer's position in the stack, which orders its constants among those of other layers.
    pub layer_id: LayerId,
    /// The text of each key that is set. A flag that is on has an empty text, and one that is off is absent.
    keys: HashMap<&'static str, Arc<str>>,
}

impl Scope {
    /// Sets the text of a placeholder. A condition with the same key then holds.
    pub fn text(&mut self, key: &'static str, text: impl Display) -> &mut Self {
        assert_placeholder(key);
        self.keys.insert(key, text.to_string().into());
        self
    }

    /// Returns whether a condition holds.
    pub fn has(&self, key: &str) -> bool {
        assert_condition(key);
        self.keys.contains_key(key)
    }

    /// Turns a condition on or off.
    pub fn flag(&mut self, key: &'static str, is_on: bool) -> &mut Self {
        assert_condition(key);
        if is_on {
            self.keys.insert(key, "".into());
        } else {
            self.keys.remove(key);
        }
        self
    }

    /// Sets a placeholder to `text` if `is_on`, and to an empty text otherwise.
    pub fn text_if(&mut self, key: &'static str, is_on: bool, text: &str) -> &mut Self {
        self.text(key, if is_on { text } else { "" })
    }

    /// Sets a placeholder to a floating-point literal.
    pub fn number(&mut self, key: &'static str, number: f64) -> &mut Self {
        self.text(key, literal(number))
    }

    /// Sets a placeholder to a list of items with commas between them.
    pub fn list(&mut self, key: &'static str, items: impl IntoIterator<Item = String>) -> &mut Self {
        self.text(key, items.into_iter().collect::<Vec<_>>().join(", "))
    }

    /// Returns the lines of a template whose conditions hold, with their placeholders filled in.
    ///
    /// # Panics
    /// Panics if any line has an unknown name, or if a line that applies has a placeholder that was never set.
    pub fn expand(&self, template: &str) -> Vec<String> {
        template.lines().flat_map(|line| self.expand_line(line)).collect()
    }

    fn expand_line(&self, line: &str) -> Vec<String> {
        let mut rest = line.trim_start();
        let indent = &line[..line.len() - rest.len()];
        // A line is checked to its end even if it does not apply, so that a rare condition can't hide a misspelt name.
        let mut applies = true;
        while let Some(conditional) = rest.strip_prefix('?') {
            let (condition, after) = conditional.split_once(' ').unwrap_or((conditional, ""));
            applies &= match condition.strip_prefix('!') {
                Some(key) => !self.has(key),
                None => self.has(condition),
            };
            rest = after;
        }
        assert_names_are_known(rest);
        let fragment = rest.strip_prefix("include ").map(index_of);
        if !applies {
            return Vec::new();
        }
        let lines = match fragment {
            Some(index) => self.expand(ENTRIES[index].text),
            None => vec![self.fill_placeholders(rest)],
        };
        lines.into_iter().map(|line| format!("{indent}{line}")).collect()
    }

    fn fill_placeholders(&self, line: &str) -> String {
        let mut result = String::new();
        for token in tokens(line) {
            if is_word(token) && result.ends_with('%') {
                let Some(text) = self.keys.get(token) else { panic!("the placeholder `{token}` was never set") };
                result.pop();
                result.push_str(text);
            } else {
                result += token;
            }
        }
        result
    }
}

fn assert_condition(key: &str) {
    assert!(CONDITIONS.contains(&key), "the code library has no condition `{key}`");
}

fn assert_placeholder(key: &str) {
    assert!(PLACEHOLDERS.contains(&key), "the code library has no placeholder `{key}`");
}

/// Panics if a line has an unknown `%placeholder`, or a `$name` that the library does not define.
fn assert_names_are_known(line: &str) {
    let mut previous = "";
    for token in tokens(line) {
        if previous == "%" && is_word(token) {
            assert_placeholder(token);
        } else if token.starts_with('$') {
            assert!(find_entry(token).is_some(), "the code library has no entry `{token}`");
        }
        previous = token;
    }
}

/// Writes a number with a point or an exponent, and with every digit that is needed to read it back exactly.
pub fn literal(number: f64) -> String {
    // Adding zero turns -0.0 into 0.0.
    format!("{:?}", number + 0.0)
}

/// Writes a number as a [`literal`], rounded to some decimal places.
pub fn rounded(number: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    literal((number * scale).round() / scale)
}
