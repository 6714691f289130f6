//! Reads and writes a tree of parameters as a TOML document.

use std::{collections::HashSet, fmt::Write as _};

use toml::{Value as Toml, de::DeTable};

use super::toml_value;
use crate::{
    base::error::{Error, Result, excerpt},
    values::{
        media::Image,
        param::{Table, Value, path},
    },
};

/// Parses a TOML document. A syntax error becomes a one-line message with its line number.
pub fn parse(text: &str) -> Result<toml::Table> {
    text.parse().map_err(|error: toml::de::Error| {
        let cause = error.message().lines().collect::<Vec<_>>().join("; ");
        let offset = error.span().map(|span| span.start);
        at_line(Error::invalid(format!("this is not valid TOML ({cause})")), text, offset)
    })
}

/// The location of a table in a file, from which an error's line number can be found.
#[derive(Clone, Copy)]
pub struct TableLocation<'a> {
    /// The text of the entire file.
    pub text: &'a str,
    /// The names of the tables that lead to this one. An item of a list is named by its index.
    pub names: &'a [String],
}

impl TableLocation<'_> {
    /// Puts the line number of a value in front of an error. `names` is the path from this table to the value.
    pub fn locate_error(self, error: Error, names: &[String]) -> Error {
        at_line(error, self.text, offset_of(self.text, &[self.names, names].concat()))
    }
}

/// Copies every key of the TOML `table` into `root`. An error names its line.
pub fn read(root: &mut dyn Table, table: &toml::Table, location: TableLocation) -> Result<()> {
    let mut reader = Reader { root, names: Vec::new(), seen: HashSet::new() };
    reader.table(table).map_err(|error| location.locate_error(error, &reader.names))
}

/// Sets one key of `root` to a TOML value.
pub fn set(root: &mut dyn Table, key: &str, toml: &Toml) -> Result<()> {
    let key = key.to_lowercase();
    let (param, _) = path::get(root, &key).ok_or_else(|| unknown_key(root, &key))?;
    let value = toml_value::read(toml, &param.rule).map_err(|refusal| Error::invalid(format!("{key} {refusal}")))?;
    let was_set = path::set(root, &key, &value);
    assert!(was_set, "the key was found, and admits the value");
    Ok(())
}

/// Returns the error for an unknown key, which suggests the nearest known key.
pub fn unknown_key(root: &dyn Table, key: &str) -> Error {
    let key = excerpt(key);
    let keys = path::keys(root);
    let known = keys.iter().map(String::as_str).chain(["version"]);
    let nearest = path::nearest(&key, known).unwrap_or_default();
    Error::invalid(format!("unknown key {key}; the nearest known key is {nearest}"))
}

/// The state of a walk through a TOML table, whose values are copied into `root`.
struct Reader<'a> {
    root: &'a mut dyn Table,
    /// The path to the value that is being read. After an error, it leads to the value that caused the error.
    names: Vec<String>,
    /// The keys that have been set, in lowercase.
    seen: HashSet<String>,
}

impl Reader<'_> {
    fn table(&mut self, table: &toml::Table) -> Result<()> {
        for (name, toml) in table {
            self.read_entry(name.clone(), toml)?;
        }
        Ok(())
    }

    fn read_entry(&mut self, name: String, toml: &Toml) -> Result<()> {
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
                let too_many = |max| Error::invalid(format!("there are {} {key}, and the limit is {max}", items.len()));
                list.set_length(items.len()).map_err(too_many)?;
                for (index, item) in items.iter().enumerate() {
                    self.read_entry(index.to_string(), item)?;
                }
                Ok(())
            }
            // Items that already exist can be changed by name.
            (Toml::Table(table), Some(list)) if list.is_list() && !list.tables().is_empty() => self.table(table),
            (_, Some(list)) if list.is_list() => {
                Err(Error::invalid(format!("{key} is a list: begin each with [[{key}]]")))
            }
            // A misspelt table is normally reported through its first key, but an empty table has none.
            (Toml::Table(table), None) if table.is_empty() && !is_param => Err(self.unknown_table()),
            (Toml::Table(table), _) if !is_param => self.table(table),
            _ if self.seen.contains(&key) => Err(Error::invalid(format!("{key} is set twice"))),
            _ => {
                self.seen.insert(key.clone());
                set(self.root, &key, toml)
            }
        }
    }

    fn unknown_table(&self) -> Error {
        let tables: Vec<_> = self.root.tables().into_iter().map(|(name, _)| name).collect();
        let typed = excerpt(&self.names.join("."));
        Error::invalid(format!("unknown table {typed}; the tables are {}", tables.join(", ")))
    }
}

/// Puts the line number of a byte offset in front of an error, if the offset is known.
fn at_line(error: Error, text: &str, offset: Option<usize>) -> Error {
    let Some(offset) = offset else { return error };
    let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    error.at(format_args!("line {line}"))
}

/// Returns the byte offset in the text of the value that `names` leads to.
fn offset_of(text: &str, names: &[String]) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let mut value = document.get_ref().get(names.first()?.as_str())?;
    for name in &names[1..] {
        let outer = value.get_ref();
        value = outer.get(name.as_str()).or_else(|| outer.get(name.parse::<usize>().ok()?))?;
    }
    Some(value.span().start)
}

/// Writes every key as TOML. Within the items of a list, it leaves out the keys that have their defaults.
pub fn write(root: &dyn Table) -> String {
    body(root, "", false)
}

/// Writes the text that follows a table's heading: its keys, and then its inner tables.
fn body(table: &dyn Table, heading: &str, is_in_list: bool) -> String {
    let mut text = String::new();
    for (index, param) in table.params().iter().enumerate() {
        let value = table.get(index);
        if !is_in_list || value != table.default_of(index) {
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

/// Writes the keys that turn `base` into `table`, as the text that follows the heading `[heading]`.
///
/// An image that is one of `listed_images` is written as its number in that list, counted from 1.
pub fn write_changes(table: &dyn Table, base: &dyn Table, heading: &str, listed_images: &[&Image]) -> String {
    let mut changes = Changes { listed_images, ..Changes::default() };
    changes.record(table, Some(base), heading, "");
    changes.keys + &changes.lists
}

/// The text of some changes. It has two parts, because in TOML a table's own keys come before any further heading.
#[derive(Default)]
struct Changes<'a> {
    keys: String,
    lists: String,
    listed_images: &'a [&'a Image],
}

impl Changes<'_> {
    /// Records the keys in which `table` differs from `base`, or from the defaults if there is no `base`.
    fn record(&mut self, table: &dyn Table, base: Option<&dyn Table>, heading: &str, prefix: &str) {
        for (index, param) in table.params().iter().enumerate() {
            let value = table.get(index);
            if value != base.map_or_else(|| table.default_of(index), |base| base.get(index)) {
                let is_value = |image: &&Image| matches!(&value, Value::Image(own) if own == *image);
                let toml = match self.listed_images.iter().position(is_value) {
                    Some(index) => Toml::from(index as i64 + 1),
                    None => toml_value::write(&value, &param.rule),
                };
                _ = writeln!(self.keys, "{prefix}{} = {toml}", param.name);
            }
        }
        let bases = base.map(Table::tables).unwrap_or_default();
        for (index, (name, inner)) in table.tables().into_iter().enumerate() {
            let inner_base = bases.get(index).map(|(_, base)| *base);
            if inner.is_list() {
                self.record_list(inner, inner_base, heading, &format!("{prefix}{name}"));
            } else {
                self.record(inner, inner_base, heading, &format!("{prefix}{name}."));
            }
        }
    }

    /// Records all the items of a list if any has changed, each with only the keys that differ.
    fn record_list(&mut self, list: &dyn Table, base: Option<&dyn Table>, heading: &str, key: &str) {
        let heading = [heading, key].join(if heading.is_empty() { "" } else { "." });
        let bases = base.map(Table::tables).unwrap_or_default();
        let item = |(index, (_, item)): (usize, (String, &dyn Table))| {
            let mut changes = Self { listed_images: self.listed_images, ..Self::default() };
            changes.record(item, bases.get(index).map(|(_, base)| *base), &heading, "");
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
