//! Key paths, such as `noise.seed`: the names of tables and then of a parameter, joined by dots.
//!
//! Case does not matter. An item of a list is named by its `name` or by its index from 0.

use super::{Param, Table, Value};
use crate::base::words::same_name;

fn table_index(outer: &dyn Table, name: &str) -> Option<usize> {
    let tables = outer.tables();
    match name.parse() {
        Ok(index) if outer.is_list() && index < tables.len() => Some(index),
        _ => tables.iter().position(|(known, _)| same_name(name, known)),
    }
}

fn param_index(table: &dyn Table, name: &str) -> Option<usize> {
    table.params().iter().position(|param| param.name.eq_ignore_ascii_case(name))
}

/// Returns the table at a path, such as `layers.coast.noise`.
pub fn table_mut<'a>(root: &'a mut dyn Table, key: &str) -> Option<&'a mut dyn Table> {
    key.split('.').try_fold(root, |outer, name| {
        let index = table_index(outer, name)?;
        Some(outer.tables_mut().swap_remove(index))
    })
}

/// Returns the table that holds a key's parameter, and the parameter's index in it.
fn find<'a>(root: &'a dyn Table, key: &str) -> Option<(&'a dyn Table, usize)> {
    match key.split_once('.') {
        Some((name, rest)) => find(root.tables()[table_index(root, name)?].1, rest),
        None => Some((root, param_index(root, key)?)),
    }
}

/// Returns the declaration and the value of a key.
pub fn get(root: &dyn Table, key: &str) -> Option<(&'static Param, Value)> {
    find(root, key).map(|(table, index)| (&table.params()[index], table.get(index)))
}

/// Returns the default value of a key.
pub fn default(root: &dyn Table, key: &str) -> Option<Value> {
    find(root, key).map(|(table, index)| table.default_of(index))
}

/// Sets a key. Returns `false`, and changes nothing, if there is no such key or its rule refuses the value.
#[must_use]
pub fn set(root: &mut dyn Table, key: &str, value: &Value) -> bool {
    if let Some((outer, name)) = key.rsplit_once('.') {
        return table_mut(root, outer).is_some_and(|table| set(table, name, value));
    }
    let Some(index) = param_index(root, key) else { return false };
    let is_allowed = root.params()[index].rule.admits(value);
    if is_allowed {
        root.set(index, value);
    }
    is_allowed
}

/// Returns the canonical spelling of a key, with an index for each item of a list.
pub fn numbered(root: &dyn Table, key: &str) -> Option<String> {
    spelled(root, key, true)
}

/// Returns the canonical spelling of a key, with a name for each item of a list that has one.
pub fn named(root: &dyn Table, key: &str) -> Option<String> {
    spelled(root, key, false)
}

fn spelled(root: &dyn Table, key: &str, by_index: bool) -> Option<String> {
    let Some((name, rest)) = key.split_once('.') else {
        return Some(root.params()[param_index(root, key)?].name.into());
    };
    let index = table_index(root, name)?;
    let (name, inner) = root.tables().swap_remove(index);
    let name = if by_index && root.is_list() { index.to_string() } else { name };
    Some(format!("{name}.{}", spelled(inner, rest, by_index)?))
}

/// Returns every key, in the order of declaration.
pub fn keys(root: &dyn Table) -> Vec<String> {
    let mut all: Vec<String> = root.params().iter().map(|param| param.name.into()).collect();
    for (name, table) in root.tables() {
        all.extend(keys(table).into_iter().map(|key| format!("{name}.{key}")));
    }
    all
}

/// Returns the name of a key's parameter: `seed`, for `noise.seed`.
pub fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or_default()
}

/// Returns the known key that `typed` is most likely a misspelling of.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known.min_by_key(|known| {
        let full_distance = strsim::damerau_levenshtein(typed, known);
        // The right name in the wrong table counts as much as one wrong letter.
        let name_distance = strsim::damerau_levenshtein(last_part(typed), last_part(known)) + 1;
        (full_distance.min(name_distance), full_distance)
    })
}
