//! Reads a deck from TOML text. Every error names the slide and the line that caused it.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    path::Path,
};

use toml::{Table, Value as Toml};

use super::{Comments, Deck, Entry, MAX_CONTROLS, Overlay, SecondScene, Slide, Step, Timing, comments, slide::VERSION};
use crate::{
    base::{
        error::{Error, Result, excerpt},
        text_file::{check_length, is_media, read_text},
        words::same_name,
    },
    scene::{
        Scene,
        storage::{
            toml_table::{self, TableLocation},
            toml_value,
        },
    },
    values::{
        media::Image,
        param::{
            Rule, Setting,
            path::{self, nearest},
            range,
        },
    },
};

const DECK_KEYS: [&str; 6] = ["version", "title", "transition", "stay", "slides", "images"];
const SLIDE_KEYS: [&str; 15] = [
    "title",
    "text",
    "formula",
    "task",
    "controls",
    "overlays",
    "labels",
    "wipe",
    "preset",
    "scene",
    "beside",
    "target",
    "lesson",
    "transition",
    "stay",
];

impl Deck {
    /// Reads the deck in a file. Returns `None` if the file holds something else, such as a scene or a picture.
    pub fn find_in(path: &Path) -> Result<Option<Self>> {
        if is_media(path) {
            return Ok(None);
        }
        let read = |text: String| if Self::is_in(&text) { Self::from_toml(&text).map(Some) } else { Ok(None) };
        read_text(path).and_then(read).map_err(|error| error.in_file(path))
    }

    /// Returns whether a text is meant to be a deck.
    ///
    /// A text that is not valid TOML is judged by its headings, so that a deck with a typo is still recognized.
    pub fn is_in(text: &str) -> bool {
        let looks_like_deck = || {
            text.lines()
                .any(|line| line.trim() == "slides = []" || is_slide_heading(line) || line.trim() == "[[slide]]")
        };
        let has_slides = |document: Table| {
            document.keys().any(|key| key.eq_ignore_ascii_case("slide") || key.eq_ignore_ascii_case("slides"))
        };
        text.to_ascii_lowercase().contains("slide")
            && toml_table::parse(text).map_or_else(|_| looks_like_deck(), has_slides)
    }

    /// Parses a deck, and checks its slides and its size.
    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let document = toml_table::parse(text).map_err(|error| with_slide_number(error, text))?;
        let images = ImageTable::default();
        let root = Section { table: &document, text, names: Vec::new(), document: &document, images: &images };
        root.get("version", check_version)?;
        root.check_keys(&DECK_KEYS)?;
        let mut comments = comments::read(text);
        let mut deck = Self {
            title: root.string("title")?,
            entries: Vec::new(),
            timing: root.timing()?,
            comments: comments.remove(&None).unwrap_or_default(),
        };

        let not_a_list = || Error::invalid("slides is a list: begin each with [[slides]]");
        let tables = |toml| {
            Toml::as_array(toml).and_then(|list| list.iter().map(Toml::as_table).collect()).ok_or_else(not_a_list)
        };
        let slides: Vec<&Table> = root.get("slides", tables)?.unwrap_or_default();
        let list_name = root.entry("slides").map(|(name, _)| name.clone()).unwrap_or_default();
        for (index, table) in slides.into_iter().enumerate() {
            let slide = Section { table, names: vec![list_name.clone(), index.to_string()], ..root };
            let at_slide = |error: Error| error.at(format_args!("slide {}", index + 1));
            let mut entries = slide.entries().map_err(at_slide)?;
            *entries[0].comments_mut() = comments.remove(&Some(index)).unwrap_or_default();
            deck.entries.extend(entries);
            deck.check_size().map_err(|error| at_slide(slide.with_line(error, None)))?;
        }
        Ok(deck)
    }
}

/// Returns whether a line is the heading `[[slides]]`, ignoring case, spaces, a byte order mark and any comment.
fn is_slide_heading(line: &str) -> bool {
    line.split('#').next().unwrap_or_default().replace([' ', '\t', '\u{feff}'], "").eq_ignore_ascii_case("[[slides]]")
}

/// Adds to a TOML syntax error the number of the slide in which it lies, by counting the headings above it.
fn with_slide_number(error: Error, text: &str) -> Error {
    let offset = text.parse::<Table>().err().and_then(|error| error.span()).map_or(0, |span| span.start);
    match text[..text.floor_char_boundary(offset)].lines().filter(|line| is_slide_heading(line)).count() {
        0 => error,
        slide => error.at(format_args!("slide {slide}")),
    }
}

fn check_version(version: &Toml) -> Result<()> {
    let shown = excerpt(&version.to_string());
    match toml_value::number(version) {
        Some(1.0 | VERSION) => Ok(()),
        Some(number) if number > VERSION => Err(Error::too_new("deck", shown, VERSION)),
        _ => Err(Error::invalid(format!("a deck's version must be 1 or {VERSION}, not {shown}"))),
    }
}

/// One table of the deck file: the root or a slide. Its keys are matched without regard to case.
struct Section<'a> {
    table: &'a Table,
    /// The text of the entire file, in which errors look up their lines.
    text: &'a str,
    /// The names that lead from the root to this table, such as `["slides", "0"]`.
    names: Vec<String>,
    /// The root table.
    document: &'a Table,
    images: &'a ImageTable,
}

/// The entries of the deck's `[images]` table that have been decoded, by their numbers.
type ImageTable = RefCell<HashMap<i64, Image>>;

impl<'a> Section<'a> {
    /// Returns a key as the file spells it, with its value.
    fn entry(&self, key: &str) -> Option<(&'a String, &'a Toml)> {
        self.table.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))
    }

    /// Adds a line number to an error: the line of `key`, or the line of the table's heading if there is no such key.
    fn with_line(&self, error: Error, key: Option<&str>) -> Error {
        let name = key.and_then(|key| self.entry(key)).map(|(name, _)| name.clone());
        TableLocation { text: self.text, names: &self.names }.locate_error(error, name.as_slice())
    }

    /// Returns an error that gives `reason` and the line of `key`.
    fn refuse<T>(&self, key: &str, reason: &str) -> Result<T> {
        Err(self.with_line(Error::invalid(reason), Some(key)))
    }

    /// Checks that every key is one of `known`, and that none is set twice in different letter cases.
    fn check_keys(&self, known: &[&str]) -> Result<()> {
        for name in self.table.keys() {
            let key = excerpt(&name.to_lowercase());
            if !known.contains(&key.as_str()) {
                let nearest = match key.as_str() {
                    "try" => "task",
                    "duration" => "stay",
                    _ => nearest(&key, known.iter().copied()).unwrap_or_default(),
                };
                let is_scene_key = Scene::default().get(&key).is_ok() || self.table[name].is_table();
                let advice = if key == "fps" || key == "export" {
                    "a film's size and frame rate are chosen when it is exported, as with --size and --fps".into()
                } else if is_scene_key {
                    "a scene's keys go under [slides.scene]".into()
                } else {
                    format!("the nearest known key is {nearest}")
                };
                return self.refuse(name, &format!("unknown key {key}; {advice}"));
            }
            if self.entry(name).is_some_and(|(first, _)| first != name) {
                return self.refuse(name, &format!("{key} is set twice"));
            }
        }
        Ok(())
    }

    /// Converts the value of a key with `read`. Returns `None` if the key is absent.
    fn get<T>(&self, key: &str, read: impl FnOnce(&'a Toml) -> Result<T>) -> Result<Option<T>> {
        self.entry(key).map(|(_, toml)| read(toml)).transpose().map_err(|error| self.with_line(error, Some(key)))
    }

    /// Reads a text without its trailing whitespace. An absent key gives an empty string.
    fn string(&self, key: &str) -> Result<String> {
        let value: Option<String> = self.get(key, |toml| read_setting(key, toml, &Rule::Text))?;
        Ok(value.unwrap_or_default().trim_end().into())
    }

    fn timing(&self) -> Result<Timing> {
        let seconds = |key| {
            self.get(key, |toml| read_setting(&format!("{key}, in seconds,"), toml, &Rule::Real(Timing::SECONDS)))
        };
        Ok(Timing { transition: seconds("transition")?, stay: seconds("stay")? })
    }

    /// Reads a list of up to `max_len` texts, and converts each with `parse_item`. An absent key gives an empty list.
    fn list<T>(&self, key: &str, max_len: usize, parse_item: impl Fn(String) -> Result<T>) -> Result<Vec<T>> {
        let read = |toml| {
            let texts = toml_value::texts(toml).filter(|texts| texts.len() <= max_len);
            texts
                .ok_or_else(|| Error::invalid(format!("{key} must be a list of up to {max_len} texts")))?
                .into_iter()
                .map(parse_item)
                .collect()
        };
        Ok(self.get(key, read)?.unwrap_or_default())
    }

    /// Reads the table under `key` as changes to `base`, and checks the scene that results.
    fn scene(&self, key: &str, base: Scene) -> Result<Scene> {
        let Some((name, toml)) = self.entry(key) else { return Ok(base) };
        let Some(table) = toml.as_table() else {
            return self.refuse(
                key,
                &format!("{key} is a table of a scene's keys, and never a file's name: begin it with [slides.{key}]"),
            );
        };
        let names = [&self.names[..], std::slice::from_ref(name)].concat();
        let location = TableLocation { text: self.text, names: &names };
        if let Some(misplaced) = table.keys().find(|name| SLIDE_KEYS.contains(&name.as_str())) {
            let error = Error::invalid(format!("{misplaced} is the slide's own key; move it above [slides.{key}]"));
            return Err(location.locate_error(error, std::slice::from_ref(misplaced)));
        }
        let mut table = table.clone();
        let image_numbers = take_image_numbers(&mut table);
        let mut scene = base.changed_by(table, location)?;
        for (image_key, number) in image_numbers {
            let image = self.image(number).map_err(|error| self.with_line(error, Some(key)))?;
            if !path::set(&mut scene, &image_key, &image.into()) {
                return Err(self.with_line(toml_table::unknown_key(&scene, &image_key), Some(key)));
            }
        }
        scene.check().map_err(|error| self.with_line(error, Some(key)))?;
        Ok(scene)
    }

    /// Returns an image of the deck's `[images]` table, which is decoded only once.
    fn image(&self, number: i64) -> Result<Image> {
        if let Some(known) = self.images.borrow().get(&number) {
            return Ok(known.clone());
        }
        let (_, images) = self.document.iter().find(|(name, _)| name.eq_ignore_ascii_case("images")).unzip();
        let missing = || Error::invalid(format!("a layer has image = {number}, and [images] has no entry {number}"));
        let toml = images.and_then(|images| images.get(number.to_string())).ok_or_else(missing)?;
        let image: Image = read_setting(&format!("images.{number}"), toml, &Rule::Image)?;
        self.images.borrow_mut().insert(number, image.clone());
        Ok(image)
    }

    /// Reads one `[[slides]]` table. It gives one entry, unless it names an entire lesson and so gives all its steps.
    fn entries(&self) -> Result<Vec<Entry>> {
        self.check_keys(&SLIDE_KEYS)?;
        // A deck that states no version is of version 1.
        let version = self.document.iter().find(|(key, _)| same_name(key, "version"));
        let is_first = version.is_none_or(|(_, version)| toml_value::number(version) == Some(1.0));
        let parse = if is_first { Step::parse_in_first_version } else { Step::parse };
        let steps = self.get("lesson", |toml| parse(toml.to_string().trim_matches(['"', '\''])))?;
        match steps {
            Some(_) if self.table.len() > 1 => {
                self.refuse("lesson", "a slide that is a lesson's step has no other key")
            }
            Some(steps) => Ok(steps.into_iter().map(Entry::from).collect()),
            None => Ok(vec![Entry::Slide(self.slide()?.into())]),
        }
    }

    fn slide(&self) -> Result<Slide> {
        let preset = self.get("preset", |toml| Scene::preset(&read_setting::<String>("preset", toml, &Rule::Text)?))?;
        let scene = self.scene("scene", preset.unwrap_or_default())?;
        let mut controls = self.list("controls", MAX_CONTROLS, |key| Slide::control_for(&scene, &key))?;
        // Only the first mention of each key is kept.
        let mut seen = HashSet::new();
        controls.retain(|key| seen.insert(key.clone()));
        Ok(Slide {
            title: self.string("title")?,
            text: self.string("text")?,
            formula: self.string("formula")?,
            task: self.string("task")?,
            beside: self.second_scene(&scene)?,
            overlays: self.list("overlays", Overlay::ALL.len(), |name| {
                read_setting("an overlay", &name.into(), &Rule::Choice(Overlay::CHOICES))
            })?,
            timing: self.timing()?,
            controls,
            scene,
            comments: Comments::default(),
        })
    }

    /// Reads the slide's `beside` or `target` table, with its wipe and labels.
    ///
    /// The second scene starts from the slide's main `scene`, so that only the differences have to be written.
    fn second_scene(&self, scene: &Scene) -> Result<Option<SecondScene>> {
        let key = match ["beside", "target"].map(|key| self.entry(key).is_some()) {
            [true, true] => return self.refuse("target", "a slide has a scene beside it or a target, and not both"),
            [true, false] => "beside",
            [false, true] => "target",
            [false, false] => {
                let needless = ["wipe", "labels"].into_iter().find(|key| self.entry(key).is_some());
                return needless.map_or(Ok(None), |key| {
                    self.refuse(key, &format!("{key} needs a second scene, under [slides.beside]"))
                });
            }
        };
        let mut labels =
            self.list("labels", 2, |label| read_setting::<String>("a label", &label.into(), &Rule::Text))?.into_iter();
        Ok(Some(SecondScene {
            scene: self.scene(key, scene.clone())?,
            is_target: key == "target",
            wipe: self.get("wipe", |toml| read_setting("wipe", toml, &Rule::Real(range(0.0, 1.0))))?,
            labels: [(); 2].map(|()| labels.next().unwrap_or_default()),
        }))
    }
}

/// Removes each layer's `image` that is a number from a scene's table. Returns those keys with their numbers.
fn take_image_numbers(scene: &mut Table) -> Vec<(String, i64)> {
    let layers: Vec<(String, &mut Toml)> = match scene.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case("layers"))
    {
        Some((_, Toml::Array(list))) => (0..).map(|index: usize| index.to_string()).zip(list).collect(),
        Some((_, Toml::Table(by_name))) => by_name.iter_mut().map(|(name, layer)| (name.clone(), layer)).collect(),
        _ => Vec::new(),
    };
    let mut numbers = Vec::new();
    for (name, layer) in layers {
        let Some(layer) = layer.as_table_mut() else { continue };
        layer.retain(|key, value| {
            let number = if key.eq_ignore_ascii_case("image") { value.as_integer() } else { None };
            numbers.extend(number.map(|number| (format!("layers.{name}.image"), number)));
            number.is_none()
        });
    }
    numbers
}

/// Reads a value that must obey `rule`. An error message begins with `name`.
fn read_setting<T: Setting>(name: &str, toml: &Toml, rule: &Rule) -> Result<T> {
    let value = toml_value::read(toml, rule).map_err(|refusal| Error::invalid(format!("{name} {refusal}")))?;
    Ok(T::from_value(&value).expect("the rule suits the type"))
}
