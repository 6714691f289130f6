//! A tree of parameters, as a TOML document.

use std::{collections::HashSet, fmt::Write as _};

use toml::{Value as Toml, de::DeTable};

use super::toml_value;
use crate::{
    error::{Error, Result, excerpt},
    param::{Table, path},
};

pub fn parse(text: &str) -> Result<toml::Table> {
    text.parse().map_err(|error: toml::de::Error| {
        let cause = error.message().lines().collect::<Vec<_>>().join("; ");
        let offset = error.span().map(|span| span.start);
        at_line(Error::invalid(format!("this is not valid TOML ({cause})")), text, offset)
    })
}

/// A table's place in a file.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    /// Of the tables that lead to it. The items of lists go by their places.
    pub names: &'a [String],
}

impl Passage<'_> {
    /// Puts the line of a value in front of an error. `names` lead to it from here.
    pub fn blame(self, error: Error, names: &[String]) -> Error {
        at_line(error, self.text, offset_of(self.text, &[self.names, names].concat()))
    }
}

/// Sets every key of `table`.
pub fn read(root: &mut dyn Table, table: &toml::Table, passage: Passage) -> Result<()> {
    let mut reader = Reader { root, names: Vec::new(), seen: HashSet::new() };
    reader.table(table).map_err(|error| passage.blame(error, &reader.names))
}

pub fn set(root: &mut dyn Table, key: &str, toml: &Toml) -> Result<()> {
    let key = key.to_lowercase();
    let (param, _) = path::get(root, &key).ok_or_else(|| unknown_key(root, &key))?;
    let value = toml_value::read(toml, &param.rule).map_err(|refusal| Error::invalid(format!("{key} {refusal}")))?;
    assert!(path::set(root, &key, &value), "the key was found, and admits the value");
    Ok(())
}

pub fn unknown_key(root: &dyn Table, key: &str) -> Error {
    let key = excerpt(key);
    let keys = path::keys(root);
    let known = keys.iter().map(String::as_str).chain(["version"]);
    let nearest = path::nearest(&key, known).unwrap_or_default();
    Error::invalid(format!("unknown key {key}; the nearest known key is {nearest}"))
}

struct Reader<'a> {
    root: &'a mut dyn Table,
    /// The path to the value in hand. After an error, to the one that caused it.
    names: Vec<String>,
    seen: HashSet<String>,
}

impl Reader<'_> {
    fn table(&mut self, table: &toml::Table) -> Result<()> {
        table.iter().try_for_each(|(name, toml)| self.within(name.clone(), toml))
    }

    fn within(&mut self, name: String, toml: &Toml) -> Result<()> {
        self.names.push(name);
        self.value(toml)?;
        self.names.pop();
        Ok(())
    }

    fn value(&mut self, toml: &Toml) -> Result<()> {
        let key = self.names.join(".").to_lowercase();
        let is_param = path::get(self.root, &key).is_some();
        match (toml, path::table_mut(self.root, &key)) {
            (Toml::Array(items), Some(list)) if list.is_list() => {
                let too_many =
                    |most| Error::invalid(format!("there are {} {key}, and the limit is {most}", items.len()));
                list.set_length(items.len()).map_err(too_many)?;
                items.iter().enumerate().try_for_each(|(place, item)| self.within(place.to_string(), item))
            }
            // Items that are there already can be changed by name.
            (Toml::Table(table), Some(list)) if list.is_list() && !list.tables().is_empty() => self.table(table),
            (_, Some(list)) if list.is_list() => {
                Err(Error::invalid(format!("{key} is a list: begin each with [[{key}]]")))
            }
            // An empty table has no key that would give a wrong name away.
            (Toml::Table(table), None) if table.is_empty() && !is_param => Err(self.unknown_table()),
            (Toml::Table(table), _) if !is_param => self.table(table),
            _ if self.seen.insert(key.clone()) => set(self.root, &key, toml),
            _ => Err(Error::invalid(format!("{key} is set twice"))),
        }
    }

    fn unknown_table(&self) -> Error {
        let tables: Vec<_> = self.root.tables().into_iter().map(|(name, _)| name).collect();
        let typed = excerpt(&self.names.join("."));
        Error::invalid(format!("unknown table {typed}; the tables are {}", tables.join(", ")))
    }
}

fn at_line(error: Error, text: &str, offset: Option<usize>) -> Error {
    let Some(offset) = offset else { return error };
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    error.at(format_args!("line {line}"))
}

/// Where a value stands in the text.
fn offset_of(text: &str, names: &[String]) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let mut value = document.get_ref().get(names.first()?.as_str())?;
    for name in &names[1..] {
        let outer = value.get_ref();
        value = outer.get(name.as_str()).or_else(|| outer.get(name.parse::<usize>().ok()?))?;
    }
    Some(value.span().start)
}

/// Every key but, within a list, those that have their defaults.
pub fn write(root: &dyn Table) -> String {
    body(root, "", false)
}

/// What follows a table's own heading.
fn body(table: &dyn Table, heading: &str, is_in_list: bool) -> String {
    let mut text = String::new();
    for (place, param) in table.params().iter().enumerate() {
        let value = table.get(place);
        if !is_in_list || value != table.default_of(place) {
            _ = writeln!(text, "{} = {}", param.name, toml_value::write(&value, &param.rule));
        }
    }
    for (name, inner) in table.tables() {
        let inner_heading = match heading {
            _ if table.is_list() => heading.to_owned(),
            "" => name,
            _ => format!("{heading}.{name}"),
        };
        let inner_body = body(inner, &inner_heading, is_in_list || inner.is_list());
        if table.is_list() {
            _ = writeln!(text, "\n[[{inner_heading}]]");
        } else if !inner.is_list() && !inner_body.is_empty() {
            _ = writeln!(text, "{}[{inner_heading}]", if is_in_list { "" } else { "\n" });
        }
        text.push_str(&inner_body);
    }
    text
}

/// The keys that turn `base` into `table`, as they follow the heading `[heading]`.
pub fn write_changes(table: &dyn Table, base: &dyn Table, heading: &str) -> String {
    let mut changes = Changes::default();
    changes.note(table, Some(base), heading, "");
    changes.keys + &changes.lists
}

/// In TOML a table's own keys come before any further heading.
#[derive(Default)]
struct Changes {
    keys: String,
    lists: String,
}

impl Changes {
    /// With no `base`, from the defaults.
    fn note(&mut self, table: &dyn Table, base: Option<&dyn Table>, heading: &str, prefix: &str) {
        for (place, param) in table.params().iter().enumerate() {
            let value = table.get(place);
            if value != base.map_or_else(|| table.default_of(place), |base| base.get(place)) {
                _ = writeln!(self.keys, "{prefix}{} = {}", param.name, toml_value::write(&value, &param.rule));
            }
        }
        let bases = base.map(Table::tables).unwrap_or_default();
        for (place, (name, inner)) in table.tables().into_iter().enumerate() {
            let inner_base = bases.get(place).map(|(_, base)| *base);
            if inner.is_list() {
                self.note_list(inner, inner_base, heading, &format!("{prefix}{name}"));
            } else {
                self.note(inner, inner_base, heading, &format!("{prefix}{name}."));
            }
        }
    }

    fn note_list(&mut self, list: &dyn Table, base: Option<&dyn Table>, heading: &str, key: &str) {
        let heading = [heading, key].join(if heading.is_empty() { "" } else { "." });
        let bases = base.map(Table::tables).unwrap_or_default();
        let item = |(place, (_, item)): (usize, (String, &dyn Table))| {
            let mut changes = Self::default();
            changes.note(item, bases.get(place).map(|(_, base)| *base), &heading, "");
            changes.keys + &changes.lists
        };
        let items: Vec<String> = list.tables().into_iter().enumerate().map(item).collect();
        if items.is_empty() && !bases.is_empty() {
            _ = writeln!(self.keys, "{key} = []");
        } else if items.len() != bases.len() || items.iter().any(|item| !item.is_empty()) {
            self.lists.extend(items.iter().flat_map(|item| ["\n[[", &heading, "]]\n", item]));
        }
    }
}
