//! From a deck's text. Every error names its slide and its line.

use std::{collections::HashSet, path::Path};

use toml::{Table, Value as Toml};

use super::{Beside, Deck, Entry, MAX_CONTROLS, Overlay, Slide, Step, slide::VERSION};
use crate::{
    error::{Error, Result, excerpt},
    param::{Rule, Setting, path::nearest, range},
    scene::{
        Scene,
        toml_table::{self, Passage},
        toml_value,
    },
    text_file::{check_length, is_media, read_text},
};

const DECK_KEYS: [&str; 3] = ["version", "title", "slides"];
const SLIDE_KEYS: [&str; 13] = [
    "title", "text", "formula", "task", "controls", "overlays", "labels", "wipe", "preset", "scene", "beside",
    "target", "lesson",
];

impl Deck {
    /// `None` for a file that holds something else.
    pub fn find_in(path: &Path) -> Result<Option<Self>> {
        if is_media(path) {
            return Ok(None);
        }
        let read = |text: String| Self::is_in(&text).then(|| Self::from_toml(&text)).transpose();
        read_text(path).and_then(read).map_err(|error| error.in_file(path))
    }

    /// Text that is no TOML goes by its look, so that a deck with a slip is still known for one.
    pub fn is_in(text: &str) -> bool {
        let has_look = || {
            text.lines()
                .any(|line| line.trim() == "slides = []" || is_slide_heading(line) || line.trim() == "[[slide]]")
        };
        let has_slides =
            |document: Table| document.keys().any(|key| key == "slide" || key.eq_ignore_ascii_case("slides"));
        text.to_ascii_lowercase().contains("slide") && toml_table::parse(text).map_or_else(|_| has_look(), has_slides)
    }

    pub fn from_toml(text: &str) -> Result<Self> {
        check_length(text.len())?;
        let document = toml_table::parse(text).map_err(|error| in_unparsed_slide(error, text))?;
        let top = Section { table: &document, text, names: Vec::new() };
        top.get("version", check_version)?;
        top.refuse_all_but(&DECK_KEYS)?;
        let mut deck = Self { title: top.words("title")?, entries: Vec::new() };

        let not_a_list = || Error::invalid("slides is a list: begin each with [[slides]]");
        let tables = |toml| {
            Toml::as_array(toml).and_then(|list| list.iter().map(Toml::as_table).collect()).ok_or_else(not_a_list)
        };
        let slides: Vec<&Table> = top.get("slides", tables)?.unwrap_or_default();
        let list_name = top.entry("slides").map(|(name, _)| name.clone()).unwrap_or_default();
        for (place, table) in slides.into_iter().enumerate() {
            let slide = Section { table, text, names: vec![list_name.clone(), place.to_string()] };
            let read = slide.entries().and_then(|entries| {
                deck.entries.extend(entries);
                deck.check_size().map_err(|error| slide.blame(error, None))
            });
            read.map_err(|error| error.at(format_args!("slide {}", place + 1)))?;
        }
        Ok(deck)
    }
}

fn is_slide_heading(line: &str) -> bool {
    line.split('#').next().unwrap_or_default().replace([' ', '\t', '\u{feff}'], "").eq_ignore_ascii_case("[[slides]]")
}

fn in_unparsed_slide(error: Error, text: &str) -> Error {
    let offset = text.parse::<Table>().err().and_then(|error| error.span()).map_or(0, |span| span.start);
    match text[..text.floor_char_boundary(offset)].lines().filter(|line| is_slide_heading(line)).count() {
        0 => error,
        slide => error.at(format_args!("slide {slide}")),
    }
}

fn check_version(version: &Toml) -> Result<()> {
    let shown = excerpt(&version.to_string());
    match toml_value::number(version) {
        Some(VERSION) => Ok(()),
        Some(number) if number > VERSION => Err(Error::too_new("deck", shown, VERSION)),
        _ => Err(Error::invalid(format!("a deck's version must be {VERSION}, not {shown}"))),
    }
}

/// A table of the file, whose keys match in any case.
struct Section<'a> {
    table: &'a Table,
    text: &'a str,
    names: Vec<String>,
}

impl<'a> Section<'a> {
    fn entry(&self, key: &str) -> Option<(&'a String, &'a Toml)> {
        self.table.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))
    }

    /// With the line of a key, or else that of the heading.
    fn blame(&self, error: Error, key: Option<&str>) -> Error {
        let name = key.and_then(|key| self.entry(key)).map(|(name, _)| name.clone());
        Passage { text: self.text, names: &self.names }.blame(error, name.as_slice())
    }

    fn refuse<T>(&self, key: &str, why: &str) -> Result<T> {
        Err(self.blame(Error::invalid(why), Some(key)))
    }

    fn refuse_all_but(&self, known: &[&str]) -> Result<()> {
        for name in self.table.keys() {
            let key = excerpt(&name.to_lowercase());
            if !known.contains(&key.as_str()) {
                let nearest =
                    if key == "try" { "task" } else { nearest(&key, known.iter().copied()).unwrap_or_default() };
                let is_a_scenes = Scene::default().get(&key).is_ok() || self.table[name].is_table();
                let advice = if is_a_scenes {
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

    fn get<T>(&self, key: &str, read: impl FnOnce(&'a Toml) -> Result<T>) -> Result<Option<T>> {
        self.entry(key).map(|(_, toml)| read(toml)).transpose().map_err(|error| self.blame(error, Some(key)))
    }

    fn words(&self, key: &str) -> Result<String> {
        let words: Option<String> = self.get(key, |toml| setting(key, toml, &Rule::Text))?;
        Ok(words.unwrap_or_default().trim_end().into())
    }

    fn list<T>(&self, key: &str, most: usize, item: impl Fn(String) -> Result<T>) -> Result<Vec<T>> {
        let read = |toml| {
            let texts = toml_value::texts(toml).filter(|texts| texts.len() <= most);
            texts
                .ok_or_else(|| Error::invalid(format!("{key} must be a list of up to {most} texts")))?
                .into_iter()
                .map(item)
                .collect()
        };
        Ok(self.get(key, read)?.unwrap_or_default())
    }

    fn scene(&self, key: &str, base: Scene) -> Result<Scene> {
        let Some((name, toml)) = self.entry(key) else { return Ok(base) };
        let Some(table) = toml.as_table() else {
            return self.refuse(
                key,
                &format!("{key} is a table of a scene's keys, and never a file's name: begin it with [slides.{key}]"),
            );
        };
        let names = [&self.names[..], std::slice::from_ref(name)].concat();
        let passage = Passage { text: self.text, names: &names };
        if let Some(stray) = table.keys().find(|name| SLIDE_KEYS.contains(&name.as_str())) {
            let error = Error::invalid(format!("{stray} is the slide's own key; move it above [slides.{key}]"));
            return Err(passage.blame(error, std::slice::from_ref(stray)));
        }
        let scene = base.changed_by(table.clone(), passage)?;
        scene.check().map_err(|error| self.blame(error, Some(key)))?;
        Ok(scene)
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        self.refuse_all_but(&SLIDE_KEYS)?;
        let steps = self.get("lesson", |toml| Step::parse(toml.to_string().trim_matches(['"', '\''])))?;
        match steps {
            Some(_) if self.table.len() > 1 => {
                self.refuse("lesson", "a slide that is a lesson's step has no other key")
            }
            Some(steps) => Ok(steps.into_iter().map(Entry::Step).collect()),
            None => Ok(vec![Entry::Slide(self.slide()?.into())]),
        }
    }

    fn slide(&self) -> Result<Slide> {
        let preset = self.get("preset", |toml| Scene::preset(&setting::<String>("preset", toml, &Rule::Text)?))?;
        let scene = self.scene("scene", preset.unwrap_or_default())?;
        let mut controls = self.list("controls", MAX_CONTROLS, |key| Slide::control_for(&scene, &key))?;
        let mut seen = HashSet::new();
        controls.retain(|key| seen.insert(key.clone()));
        Ok(Slide {
            title: self.words("title")?,
            text: self.words("text")?,
            formula: self.words("formula")?,
            task: self.words("task")?,
            beside: self.beside(&scene)?,
            overlays: self
                .list("overlays", Overlay::ALL.len(), |name| setting("an overlay", &name.into(), &Overlay::RULE))?,
            controls,
            scene,
        })
    }

    /// It starts from the slide's own scene, so that only what differs has to be written.
    fn beside(&self, scene: &Scene) -> Result<Option<Beside>> {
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
            self.list("labels", 2, |label| setting::<String>("a label", &label.into(), &Rule::Text))?.into_iter();
        Ok(Some(Beside {
            scene: self.scene(key, scene.clone())?,
            is_target: key == "target",
            wipe: self.get("wipe", |toml| setting("wipe", toml, &Rule::Real(range(0.0, 1.0))))?,
            labels: [(); 2].map(|()| labels.next().unwrap_or_default()),
        }))
    }
}

fn setting<T: Setting>(name: &str, toml: &Toml, rule: &Rule) -> Result<T> {
    let value = toml_value::read(toml, rule).map_err(|refusal| Error::invalid(format!("{name} {refusal}")))?;
    Ok(T::from_value(&value).expect("the rule suits the type"))
}
