//! A scene as TOML.

use std::{collections::HashSet, fmt::Write as _};

use toml::{Table, Value, de::DeTable};

use super::Scene;
use crate::{
    error::{Error, Result, excerpt},
    param::as_number,
    text_file::check_length,
};

const VERSION: f64 = 1.0;

impl Scene {
    /// Reads a scene file's text. Keys that it leaves out have their defaults.
    ///
    /// # Errors
    /// If it is not TOML, is over 1 MB, comes from a newer version, or has a key or a value that is
    /// not allowed. The message names the line.
    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let at_offset = |error: Error, offset: Option<usize>| match offset {
            Some(offset) => {
                error.at(format_args!("line {}", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1))
            }
            None => error,
        };
        let table: Table = text.parse().map_err(|error: toml::de::Error| {
            let message =
                format!("this is not valid TOML ({})", error.message().lines().collect::<Vec<_>>().join("; "));
            at_offset(Error::invalid(message), error.span().map(|span| span.start))
        })?;
        // First, because it explains any key that is unknown.
        table
            .iter()
            .filter(|(name, _)| name.eq_ignore_ascii_case("version"))
            .try_for_each(|(_, version)| check_version(version))?;

        let mut scene = Self::default();
        let mut seen = HashSet::new();
        let mut set = |path: &[&str], value: &Value| {
            let key = path.join(".").to_lowercase();
            let outcome = if seen.insert(key.clone()) {
                scene.set_value(&key, value)
            } else {
                Err(Error::invalid(format!("{key} is set twice")))
            };
            outcome.map_err(|error| at_offset(error, offset_of(text, path)))
        };
        for (name, value) in &table {
            match value {
                Value::Table(section) if section.is_empty() => {
                    check_table(name).map_err(|error| at_offset(error, offset_of(text, &[name])))?;
                }
                Value::Table(section) => section.iter().try_for_each(|(key, value)| set(&[name, key], value))?,
                _ => set(&[name], value)?,
            }
        }
        Ok(scene)
    }

    /// The whole scene as a scene file's text, with every key.
    #[must_use]
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {VERSION}\n");
        let mut open_table = "";
        for (key, value) in Self::params().iter().filter_map(|param| Some((param.key, self.value(param.key)?))) {
            let (table, name) = key.split_once('.').unwrap_or(("", key));
            if std::mem::replace(&mut open_table, table) != table {
                _ = writeln!(text, "\n[{table}]");
            }
            _ = writeln!(text, "{name} = {value}");
        }
        text
    }
}

pub fn check_version(version: &Value) -> Result<()> {
    let shown = excerpt(&version.to_string());
    match as_number(version) {
        Some(VERSION) => Ok(()),
        Some(number) if number > VERSION => Err(Error::invalid(format!(
            "this scene is version {shown}, from a newer noisefield; this one reads version {VERSION}"
        ))),
        _ => Err(Error::invalid(format!("version must be {VERSION}, not {shown}"))),
    }
}

/// An empty table has no key that would give a wrong name away.
fn check_table(name: &str) -> Result<()> {
    let mut tables: Vec<_> = Scene::params().iter().filter_map(|param| Some(param.key.split_once('.')?.0)).collect();
    tables.dedup();
    if tables.iter().any(|table| table.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    Err(Error::invalid(format!("unknown table {}; the tables are {}", excerpt(name), tables.join(", "))))
}

/// Where a key stands in the text.
fn offset_of(text: &str, path: &[&str]) -> Option<usize> {
    let document = DeTable::parse(text).ok()?;
    let mut value = document.get_ref().get(path[0])?;
    for &key in &path[1..] {
        value = value.get_ref().get(key)?;
    }
    Some(value.span().start)
}
