//! Chooses the global names of generated code, so that they clash with no engine's and with no other listing's.

use super::Dialect;
use crate::base::error::{Error, Result, excerpt};

/// The names in our library that the shaders of Unity, Unreal, Godot or three.js define too.
const ENGINES_NAMES: [&str; 2] = ["PI", "TIME"];
const MAX_PREFIX_LENGTH: usize = 32;

/// The rule that turns a name of the library into a global name of the code.
#[derive(Default)]
pub struct Naming {
    /// The user's prefix with its closing `_`, or an empty text.
    prefix: String,
    is_shader: bool,
}

impl Naming {
    /// Fails if the prefix is not empty, and can't start a name in every language.
    pub fn new(dialect: Dialect, prefix: &str) -> Result<Self> {
        let prefix = prefix.trim();
        let stem = prefix.strip_suffix('_').unwrap_or(prefix);
        let words: Vec<_> = stem.split('_').collect();
        let is_name = stem.starts_with(|c: char| c.is_ascii_alphabetic())
            && stem.len() <= MAX_PREFIX_LENGTH
            && words.iter().all(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric()))
            && !is_reserved_by_glsl(words[0]);
        if !is_name && !prefix.is_empty() {
            return Err(Error::invalid(format!(
                "the prefix \"{}\" must be up to {MAX_PREFIX_LENGTH} ASCII letters, digits and single underscores, \
                 start with a letter, and not be gl or webgl",
                excerpt(prefix)
            )));
        }
        Ok(Self { prefix: if is_name { format!("{stem}_") } else { String::new() }, is_shader: dialect.is_shader() })
    }

    pub fn global(&self, name: &str) -> String {
        let clashes = self.prefix.is_empty() && self.is_shader && ENGINES_NAMES.contains(&name);
        format!("{}{name}", if clashes { "NOISEFIELD_" } else { &self.prefix })
    }
}

/// Returns whether GLSL keeps the names that start with this word and an underscore for itself.
pub fn is_reserved_by_glsl(word: &str) -> bool {
    ["gl", "webgl"].contains(&word.to_lowercase().as_str())
}
