//! The templates of the algorithms, in a small language that all the target languages can express.
//!
//! The language is GLSL with scalars only and one statement to a line. Its only block is `for` and its only branch is
//! `choose`, so that NumPy can run it on arrays. Blank lines separate the entries of a file. A template can also have:
//!
//! | Written | Means |
//! |---|---|
//! | `?tiles`, `?!tiles` before a line | the line applies only if that one of the [`CONDITIONS`] holds, or does not |
//! | `%octaves` | the scope's text for that one of the [`PLACEHOLDERS`] |
//! | `$OCTAVES` | a name that gets the layer's prefix, so that each layer has its own definition |
//! | `include name` | the lines of the entry `fragment name` |
//!
//! An unknown name in any of these is a panic, and a test expands every template to find it.
//!
//! A function that reads a variable of [`CONTEXT`] without declaring it gets it as a last parameter, and its callers
//! pass it on. `+=` must not change a parameter, because in NumPy that would change the caller's array.

use std::sync::LazyLock;

use super::{
    Dialect,
    tokens::{is_word, tokens},
};

const FILES: [&str; 6] = [
    include_str!("library/noise.txt"),
    include_str!("library/bases.txt"),
    include_str!("library/stack.txt"),
    include_str!("library/gullies.txt"),
    include_str!("library/picture.txt"),
    include_str!("library/basics.txt"),
];

/// The keys that a template can test, as `?key` or `?!key`.
#[rustfmt::skip]
pub const CONDITIONS: &[&str] = &[
    "bands", "based", "based_z", "bent", "billow", "border", "cells", "curl", "cycles", "drifts", "endless",
    "equalized", "even", "fades", "flat", "flow", "forced", "has_k", "loops", "marble", "moves", "normalized", "offset",
    "own_table", "plain", "powered", "pushed", "quick", "ramp", "ridged", "salted", "scaled", "second", "shaped",
    "simplex", "sphere", "spins", "split", "staggered", "stream", "tables", "terraces", "tiles", "timed", "turned",
    "veins", "warped", "warped_z", "windy", "wood", "worn", "wraps",
];

/// The keys whose text a template can insert, as `%key`.
#[rustfmt::skip]
pub const PLACEHOLDERS: &[&str] = &[
    "alpha", "amount", "angle", "angles", "bands", "basis", "beneath", "bins_per_unit", "branchings", "canvas_height",
    "center_x", "center_y", "clock", "colors", "corner_count", "count", "creases", "curve", "cycle_row", "cycles",
    "depth", "detail", "distance", "drift_x", "drift_y", "drifting_veins", "elongation", "finer", "flip_parameter",
    "flip_type", "force_count", "forces", "frames", "frequency", "gaps", "gradients", "gully_depth", "half", "height",
    "high", "lacunarity", "loop_depth", "loop_seconds", "low", "mask_off", "mask_on", "minus_lowest", "node_columns",
    "node_height", "node_rows", "node_width", "now", "octaves", "octaves_remark", "octaves_type", "offset_x",
    "offset_y", "own_seed", "paper", "particles", "persistence", "pieces", "power", "probe_count", "probe_share",
    "probes", "push_x", "push_y", "radius", "rank_name", "ranks", "rate", "reading", "repeats", "ridges", "rotation",
    "salt_seed", "scene_seed", "seed", "seed_remark", "shuffled_by", "size", "soft", "span", "speed", "spin",
    "squeeze_x", "squeeze_y", "steps", "stroke", "summed_at", "table", "table_list", "tile_columns", "tile_height",
    "tile_rows", "tile_width", "time", "turns", "usual_slope", "veins_drift", "veins_x", "veins_y", "warp", "warp_name",
    "warp_octaves", "wash", "weaker", "width", "worley", "x", "y",
];

/// The variables that are passed to functions implicitly, each as a type and a name.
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

/// One template of the library: a constant, a list, a function or a fragment.
pub struct Entry {
    pub name: &'static str,
    pub text: &'static str,
}

/// The entries of all the library's files, in order.
pub static ENTRIES: LazyLock<Vec<Entry>> =
    LazyLock::new(|| FILES.into_iter().flat_map(|file| file.trim_end().split("\n\n")).map(parse_entry).collect());

/// Finds an entry's name, in its `fragment` heading or in its declaration.
fn parse_entry(text: &'static str) -> Entry {
    if let Some((name, text)) = text.strip_prefix("fragment ").and_then(|rest| rest.split_once('\n')) {
        return Entry { name, text };
    }
    let declaration = text.lines().find(|line| !line.starts_with(['?', '/'])).unwrap_or_default();
    let start = declaration.split(['(', '[', '=']).next().unwrap_or_default();
    Entry { name: tokens(start).filter(|token| is_word(token)).last().unwrap_or_default(), text }
}

/// Returns the index in [`ENTRIES`] of the entry with this name, if there is one.
pub fn find_entry(name: &str) -> Option<usize> {
    ENTRIES.iter().position(|entry| entry.name == name)
}

/// Returns the index in [`ENTRIES`] of an entry that must exist.
///
/// # Panics
/// Panics if the library has no entry with this name.
pub fn index_of(name: &str) -> usize {
    find_entry(name).unwrap_or_else(|| panic!("the code library has no entry `{name}`"))
}

/// Returns the template of the few lines that draw the picture. It is written in the target language itself.
pub fn drawing(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Glsl => include_str!("library/draw/glsl.txt"),
        Dialect::Hlsl => include_str!("library/draw/hlsl.txt"),
        Dialect::Wgsl => include_str!("library/draw/wgsl.txt"),
        Dialect::Python => include_str!("library/draw/python.txt"),
        Dialect::JavaScript => include_str!("library/draw/javascript.txt"),
    }
}
