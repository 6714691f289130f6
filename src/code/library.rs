//! The algorithms, in a small language that all the others can express.
//!
//! It is GLSL with scalars only, one statement to a line, `for` as its only block and `choose` as its only branch, so
//! that NumPy can run it on arrays. Blank lines part its entries. Beyond that:
//!
//! | Written | Means |
//! |---|---|
//! | `?tiles`, `?!tiles` before a line | only if the scope has, or lacks, that key |
//! | `%octaves` | the scope's text for that key |
//! | `$OCTAVES` | a name that each layer has its own of |
//! | `include name` | the lines of the entry `fragment name` |
//!
//! A function that reads one of [`CONTEXT`] without declaring it takes it as a last parameter, and its callers hand it on.
//! `+=` must not change a parameter, because in NumPy that would change the caller's array.

use std::sync::LazyLock;

use super::{
    Language,
    text::{is_word, tokens},
};

const FILES: [&str; 5] = [
    include_str!("library/noise.txt"),
    include_str!("library/bases.txt"),
    include_str!("library/stack.txt"),
    include_str!("library/picture.txt"),
    include_str!("library/basics.txt"),
];

/// Each with its type.
pub const CONTEXT: [(&str, &str); 12] = [
    ("float", "push"),
    ("float", "seconds"),
    ("float", "nodes"),
    ("int", "octave"),
    ("int", "table"),
    ("uint", "salt"),
    ("int", "columns"),
    ("int", "rows"),
    ("int", "first"),
    ("int", "layers"),
    ("int", "slide_x"),
    ("int", "slide_y"),
];

/// A constant, a list, a function or a fragment.
pub struct Entry {
    pub name: &'static str,
    pub text: &'static str,
}

pub static ENTRIES: LazyLock<Vec<Entry>> =
    LazyLock::new(|| FILES.into_iter().flat_map(|file| file.trim_end().split("\n\n")).map(entry).collect());

fn entry(text: &'static str) -> Entry {
    if let Some((name, text)) = text.strip_prefix("fragment ").and_then(|rest| rest.split_once('\n')) {
        return Entry { name, text };
    }
    let declaration = text.lines().find(|line| !line.starts_with(['?', '/'])).unwrap_or_default();
    let start = declaration.split(['(', '[', '=']).next().unwrap_or_default();
    Entry { name: tokens(start).filter(|token| is_word(token)).last().unwrap_or_default(), text }
}

pub fn place_of(name: &str) -> Option<usize> {
    ENTRIES.iter().position(|entry| entry.name == name)
}

/// The few lines that draw, in the language itself.
pub fn drawing(language: Language) -> &'static str {
    match language {
        Language::Glsl => include_str!("library/draw/glsl.txt"),
        Language::Hlsl => include_str!("library/draw/hlsl.txt"),
        Language::Wgsl => include_str!("library/draw/wgsl.txt"),
        Language::Python => include_str!("library/draw/python.txt"),
        Language::JavaScript => include_str!("library/draw/javascript.txt"),
    }
}
