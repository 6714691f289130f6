//! Key paths, such as `noise.seed`: the names of tables, and last a parameter's, joined by dots.
//! Any case matches. An item of a list goes by its name, or by its place from 0.

use super::{Param, Table, Value};
use crate::words::same_name;

fn place_of_table(outer: &dyn Table, name: &str) -> Option<usize> {
    let tables = outer.tables();
    let by_place = name.parse().ok().filter(|&place| outer.is_list() && place < tables.len());
    by_place.or_else(|| tables.iter().position(|(known, _)| same_name(name, known)))
}

fn place_of_param(table: &dyn Table, name: &str) -> Option<usize> {
    table.params().iter().position(|param| param.name.eq_ignore_ascii_case(name))
}

pub fn table_mut<'a>(root: &'a mut dyn Table, key: &str) -> Option<&'a mut dyn Table> {
    key.split('.').try_fold(root, |outer, name| {
        let place = place_of_table(outer, name)?;
        Some(outer.tables_mut().swap_remove(place))
    })
}

/// The table that holds a key's parameter, and its place there.
fn find<'a>(root: &'a dyn Table, key: &str) -> Option<(&'a dyn Table, usize)> {
    match key.split_once('.') {
        Some((name, rest)) => find(root.tables()[place_of_table(root, name)?].1, rest),
        None => Some((root, place_of_param(root, key)?)),
    }
}

pub fn get(root: &dyn Table, key: &str) -> Option<(&'static Param, Value)> {
    find(root, key).map(|(table, place)| (&table.params()[place], table.get(place)))
}

pub fn default(root: &dyn Table, key: &str) -> Option<Value> {
    find(root, key).map(|(table, place)| table.default_of(place))
}

/// Says whether there is such a key, and it admits the value.
#[must_use]
pub fn set(root: &mut dyn Table, key: &str, value: &Value) -> bool {
    if let Some((outer, name)) = key.rsplit_once('.') {
        return table_mut(root, outer).is_some_and(|table| set(table, name, value));
    }
    let place = place_of_param(root, key).filter(|&place| root.params()[place].rule.admits(value));
    place.map(|place| root.set(place, value)).is_some()
}

/// The one spelling of a key in which the items of lists go by their places.
pub fn numbered(root: &dyn Table, key: &str) -> Option<String> {
    spelled(root, key, true)
}

/// The one in which they go by their names, if they have any.
pub fn named(root: &dyn Table, key: &str) -> Option<String> {
    spelled(root, key, false)
}

fn spelled(root: &dyn Table, key: &str, by_place: bool) -> Option<String> {
    let Some((name, rest)) = key.split_once('.') else {
        return Some(root.params()[place_of_param(root, key)?].name.into());
    };
    let place = place_of_table(root, name)?;
    let (name, inner) = root.tables().swap_remove(place);
    let name = if by_place && root.is_list() { place.to_string() } else { name };
    Some(format!("{name}.{}", spelled(inner, rest, by_place)?))
}

/// Every key, in the order of its declaration.
pub fn keys(root: &dyn Table) -> Vec<String> {
    let mut all: Vec<String> = root.params().iter().map(|param| param.name.into()).collect();
    for (name, table) in root.tables() {
        all.extend(keys(table).into_iter().map(|key| format!("{name}.{key}")));
    }
    all
}

/// The key that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    fn last_part(key: &str) -> &str {
        key.rsplit('.').next().unwrap_or_default()
    }
    known.min_by_key(|known| {
        let whole = strsim::damerau_levenshtein(typed, known);
        // A right name in a wrong table is as near as a slip of one letter.
        let in_another_table = strsim::damerau_levenshtein(last_part(typed), last_part(known)) + 1;
        (whole.min(in_another_table), whole)
    })
}
