//! A scene as text: whole, with its version, and key by key.

use toml::Value as Toml;

use super::{
    Scene,
    toml_table::{self, Passage},
    toml_value,
};
use crate::{
    error::{Error, Result, excerpt},
    media::Outline,
    param::{Param, Value, path},
    stack::{Kind, Layer},
    text_file::check_length,
};

const VERSION: f64 = 2.0;

fn is_version(key: &str) -> bool {
    key.eq_ignore_ascii_case("version")
}

impl Scene {
    /// Reads a scene file's text. Keys that it leaves out have their defaults.
    ///
    /// # Errors
    /// If it is not TOML, is over 32 MB, comes from a newer version, or has a key or a value that is
    /// not allowed. The message names the line.
    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let document = toml_table::parse(text)?;
        if document.contains_key("slides") {
            return Err(Error::invalid("this is a deck of slides, and not a scene; `noisefield FILE` presents it"));
        }
        Self::default().changed_by(document, Passage { text, names: &[] })
    }

    /// With every key of `table`, which stands in a passage of a file.
    pub(crate) fn changed_by(mut self, mut table: toml::Table, passage: Passage) -> Result<Self> {
        // First, because it explains any key that is unknown.
        table.iter().filter(|(key, _)| is_version(key)).try_for_each(|(_, version)| check_version(version))?;
        table.retain(|key, _| !is_version(key));
        toml_table::read(&mut self, &table, passage)?;
        self.settle();
        self.check_map()?;
        Ok(self)
    }

    /// The whole scene as a scene file's text, with every key but the defaults of its layers, forces and tracks.
    #[must_use]
    pub fn to_toml(&self) -> String {
        format!("version = {VERSION}\n{}", toml_table::write(self))
    }

    /// With only the keys that differ from their defaults.
    pub(crate) fn to_short_toml(&self) -> String {
        format!("version = {VERSION}\n{}", toml_table::write_changes(self, &Self::default(), ""))
    }

    /// Sets one key to a TOML value. A bare word is taken as a string. A layer goes by its name or by its
    /// number from 0, as in `layers.coast.amount`, and setting the `kind` of one that is not there adds it on top.
    /// A force goes by its number, and is added in the same way. So is a track, by its `key`.
    ///
    /// # Errors
    /// If the key is unknown, or the value is not one that it takes. The scene is then unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim();

        if is_version(key) {
            return toml_value::as_typed(value, check_version);
        }
        let mut changed = self.clone();
        changed.find_layer_of(key)?;
        changed.find_item_of(key, "force", "kind")?;
        changed.find_item_of(key, "track", "key")?;
        toml_value::as_typed(value, |toml| toml_table::set(&mut changed, key, toml))?;
        for (old, new) in self.layers.iter().zip(&mut changed.layers) {
            // New words replace even a path that was drawn by hand.
            if new.kind == Kind::Text && new.text != old.text {
                new.path = Outline::default();
            }
        }
        changed.settle();
        if changed.export != self.export {
            changed.check_map()?;
        }
        *self = changed;
        Ok(())
    }

    /// Makes sure that the layer is there, if the key is of one.
    fn find_layer_of(&mut self, key: &str) -> Result<()> {
        let [list, name, rest] = key.splitn(3, '.').collect::<Vec<_>>()[..] else { return Ok(()) };
        if !list.eq_ignore_ascii_case("layers") || path::table_mut(self, &format!("layers.{name}")).is_some() {
            return Ok(());
        }
        if !rest.eq_ignore_ascii_case("kind") {
            let name = excerpt(name);
            let names: Vec<_> = (1..=self.layers.len()).map(|place| self.name_of(place)).collect();
            let known = if names.is_empty() { String::new() } else { format!(", only {}", names.join(", ")) };
            return Err(Error::invalid(format!(
                "there is no layer \"{name}\"{known}; setting layers.{name}.kind adds it"
            )));
        }
        let name = if name == self.layers.len().to_string() { "" } else { name };
        self.add_layer(Layer { name: name.into(), ..Layer::default() }).map(drop)
    }

    /// The same for a force or a track, which goes by its number. Setting its `first` key adds it.
    fn find_item_of(&mut self, key: &str, noun: &str, first: &str) -> Result<()> {
        let [list, name, rest] = key.splitn(3, '.').collect::<Vec<_>>()[..] else { return Ok(()) };
        let Some(list) = path::table_mut(self, list).filter(|_| list.eq_ignore_ascii_case(&format!("{noun}s"))) else {
            return Ok(());
        };
        let count = list.tables().len();
        if name.parse().is_ok_and(|number: usize| number < count) {
            return Ok(());
        }
        if name.parse() != Ok(count) || !rest.eq_ignore_ascii_case(first) {
            let name = excerpt(name);
            return Err(Error::invalid(format!(
                "there is no {noun} \"{name}\"; setting {noun}s.{count}.{first} adds the next"
            )));
        }
        list.set_length(count + 1).map_err(|most| Error::invalid(format!("a scene can have {most} {noun}s")))
    }

    /// What follows from keys that have just been read.
    fn settle(&mut self) {
        self.set_changed_texts();
        if self.export.mapped_layer().is_none() {
            self.export.set_map(self.export.map());
        }
    }

    /// One key's value, as TOML.
    ///
    /// # Errors
    /// If the key is unknown.
    pub fn get(&self, key: &str) -> Result<String> {
        let key = key.trim().to_lowercase();
        if is_version(&key) {
            return Ok(VERSION.to_string());
        }
        let (param, value) = path::get(self, &key).ok_or_else(|| toml_table::unknown_key(self, &key))?;
        Ok(Self::text_of(&value, param))
    }

    pub(crate) fn text_of(value: &Value, param: &Param) -> String {
        toml_value::write(value, &param.rule).to_string()
    }
}

fn check_version(version: &Toml) -> Result<()> {
    let shown = excerpt(&version.to_string());
    match toml_value::number(version) {
        // Each version only adds to the one before.
        Some(1.0 | VERSION) => Ok(()),
        Some(number) if number > VERSION => Err(Error::too_new("scene", shown, VERSION)),
        _ => Err(Error::invalid(format!("version must be 1 or {VERSION}, not {shown}"))),
    }
}
