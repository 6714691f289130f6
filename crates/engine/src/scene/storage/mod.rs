//! Reads and writes scenes: as files, inside PNGs, and as TOML text, either all of it or one key at a time.

mod png_chunk;
pub mod toml_table;
pub mod toml_value;

pub use png_chunk::PNG_KEYWORD;

use std::path::Path;

use toml::Value as Toml;

use super::{Scene, keys};
use crate::{
    base::{
        error::{Error, Result, excerpt},
        platform::safe_write,
        text_file::{check_length, is_media, read_text},
    },
    model::stack::{Kind, Layer, LayerId},
    values::{
        media::Outline,
        param::{Param, Value, path},
    },
};
use png_chunk::{is_png, text_in_png};
use toml_table::TableLocation;

/// The version of the scene format that is written, which is also the newest that can be read.
const VERSION: f64 = 3.0;

fn is_version(key: &str) -> bool {
    key.eq_ignore_ascii_case("version")
}

impl Scene {
    /// Opens a scene file, or the scene inside a `.png` or `.apng` that was exported from one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let no_scene = || {
            Error::invalid(if is_png(path) {
                "this PNG has no scene in it; only those that noisefield exports do"
            } else {
                "this kind of file holds no scene; a .toml or an exported .png does"
            })
        };
        Self::find_in(path)?.ok_or_else(|| no_scene().in_file(path))
    }

    /// Reads the scene in a file, or returns `None` for a media file that holds no scene.
    pub fn find_in(path: &Path) -> Result<Option<Self>> {
        let text = match path {
            _ if is_png(path) => text_in_png(path),
            _ if is_media(path) => Ok(None),
            _ => read_text(path).map(Some),
        };
        text.and_then(|text| text.as_deref().map(Self::from_toml).transpose()).map_err(|error| error.in_file(path))
    }

    /// Writes the scene as TOML. An old file is replaced only once the new one is complete.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        safe_write::replace(path.as_ref(), self.to_toml().as_bytes())
    }

    /// Reads a scene file's text. Keys that it leaves out have their defaults.
    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let document = toml_table::parse(text)?;
        if document.contains_key("slides") {
            return Err(Error::invalid("this is a deck of slides, and not a scene; `noisefield FILE` presents it"));
        }
        Self::default().changed_by(document, TableLocation { text, names: &[] })
    }

    /// Returns the scene with every key of `table` set. `location` gives errors their line numbers.
    pub fn changed_by(mut self, mut table: toml::Table, location: TableLocation) -> Result<Self> {
        // The version is checked first, because a newer version would explain any unknown key.
        for (key, value) in &table {
            if is_version(key) {
                check_version(value)?;
            }
        }
        table.retain(|key, _| !is_version(key));
        toml_table::read(&mut self, &table, location)?;
        self.update_derived_keys();
        self.check_map()?;
        Ok(self)
    }

    /// Returns the scene as a scene file's text. It has every key, except those of layers, forces and tracks that have
    /// their defaults.
    pub fn to_toml(&self) -> String {
        format!("version = {VERSION}\n{}", toml_table::write(self))
    }

    /// Returns the scene as TOML, with only the keys that differ from their defaults.
    pub fn to_short_toml(&self) -> String {
        format!("version = {VERSION}\n{}", toml_table::write_changes(self, &Self::default(), "", &[]))
    }

    /// Sets one key to a TOML value, as `noisefield::Scene::set` describes. An error leaves the scene unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let key = key.trim();

        if is_version(key) {
            return toml_value::try_as_typed(value, check_version);
        }
        let mut changed = self.clone();
        changed.ensure_layer_of(key)?;
        changed.ensure_item_of(key, "force", keys::forces::KIND.name())?;
        changed.ensure_item_of(key, "track", keys::tracks::KEY.name())?;
        toml_value::try_as_typed(value, |toml| toml_table::set(&mut changed, key, toml))?;
        for (old, new) in self.layers.iter().zip(&mut changed.layers) {
            // A new text replaces the path, even one that the user drew.
            if new.kind == Kind::Text && new.text != old.text {
                new.path = Outline::default();
            }
        }
        changed.update_derived_keys();
        if changed.export != self.export {
            changed.check_map()?;
        }
        *self = changed;
        Ok(())
    }

    /// Makes sure that the layer which a key addresses exists. The key `kind` adds a missing layer, and others fail.
    fn ensure_layer_of(&mut self, key: &str) -> Result<()> {
        let [list, name, rest] = key.splitn(3, '.').collect::<Vec<_>>()[..] else { return Ok(()) };
        if !list.eq_ignore_ascii_case("layers") || path::table_mut(self, &format!("layers.{name}")).is_some() {
            return Ok(());
        }
        if !rest.eq_ignore_ascii_case(keys::layers::KIND.name()) {
            let name = excerpt(name);
            let names: Vec<_> =
                LayerId::items().take(self.layers.len()).map(|layer_id| self.name_of(layer_id)).collect();
            let known = if names.is_empty() { String::new() } else { format!(", only {}", names.join(", ")) };
            return Err(Error::invalid(format!(
                "there is no layer \"{name}\"{known}; setting layers.{name}.kind adds it"
            )));
        }
        let name = if name == self.layers.len().to_string() { "" } else { name };
        self.add_layer(Layer { name: name.into(), ..Layer::default() }).map(drop)
    }

    /// Makes sure that the force or track which a key addresses by number exists. `noun` is "force" or "track". The key
    /// named `adding_key` adds the next item.
    fn ensure_item_of(&mut self, key: &str, noun: &str, adding_key: &str) -> Result<()> {
        let [list, name, rest] = key.splitn(3, '.').collect::<Vec<_>>()[..] else { return Ok(()) };
        if !list.eq_ignore_ascii_case(&format!("{noun}s")) {
            return Ok(());
        }
        let Some(list) = path::table_mut(self, list) else { return Ok(()) };
        let count = list.tables().len();
        if name.parse().is_ok_and(|number: usize| number < count) {
            return Ok(());
        }
        if name.parse() != Ok(count) || !rest.eq_ignore_ascii_case(adding_key) {
            let name = excerpt(name);
            return Err(Error::invalid(format!(
                "there is no {noun} \"{name}\"; setting {noun}s.{count}.{adding_key} adds the next"
            )));
        }
        list.set_length(count + 1).map_err(|max| Error::invalid(format!("a scene can have {max} {noun}s")))
    }

    /// Updates what follows from keys that have just been set: the outlines of texts, and the name of the exported map.
    fn update_derived_keys(&mut self) {
        self.typeset_changed_texts();
        if let Some(map) = self.export.builtin_map() {
            self.export.set_map(map);
        }
    }

    /// Returns one key's value, as TOML.
    pub fn get(&self, key: &str) -> Result<String> {
        let key = key.trim().to_lowercase();
        if is_version(&key) {
            return Ok(VERSION.to_string());
        }
        let (param, value) = path::get(self, &key).ok_or_else(|| toml_table::unknown_key(self, &key))?;
        Ok(Self::text_of(&value, param))
    }

    /// Writes a parameter's value as TOML.
    pub fn text_of(value: &Value, param: &Param) -> String {
        toml_value::write(value, &param.rule).to_string()
    }
}

fn check_version(version: &Toml) -> Result<()> {
    let shown = excerpt(&version.to_string());
    match toml_value::number(version) {
        // Each version only adds to the one before.
        Some(1.0 | 2.0 | VERSION) => Ok(()),
        Some(number) if number > VERSION => Err(Error::too_new("scene", shown, VERSION)),
        _ => Err(Error::invalid(format!("version must be 1, 2 or {VERSION}, not {shown}"))),
    }
}
