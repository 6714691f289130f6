//! Writes a deck as TOML text. Only the keys of a scene that differ from the defaults are written.

use std::{fmt::Write as _, path::Path};

use toml::Value as Toml;

use super::{Deck, Entry, Slide, Timing, comments, slide::VERSION};
use crate::{
    base::{error::Result, platform::safe_write, text_file::check_length},
    scene::{Scene, storage::toml_table::write_changes},
    values::media::Image,
};

impl Deck {
    /// Returns the text of the deck's file, with the comments that it was read with.
    pub fn to_toml(&self) -> String {
        comments::insert(self.to_toml_without_comments(), &self.comments, self.entries.iter().map(Entry::comments))
    }

    /// Returns the deck's text for a link. The comments are left out, because they are the author's own notes.
    pub fn to_toml_without_comments(&self) -> String {
        let mut text = format!("version = {VERSION}\ntitle = {}\n", Toml::from(self.title.as_str()));
        write_timing(self.timing, &mut text);
        if self.entries.is_empty() {
            text.push_str("slides = []\n");
        }
        let images = self.images();
        for entry in &self.entries {
            text.push_str("\n[[slides]]\n");
            match entry {
                Entry::Step(step, _) => _ = writeln!(text, "lesson = \"{step}\""),
                Entry::Slide(slide) => write_slide(slide, &images, &mut text),
            }
        }
        if !images.is_empty() {
            text.push_str("\n[images]\n");
        }
        for (number, image) in (1..).zip(images) {
            _ = writeln!(text, "{number} = \"{}\"", image.to_base64());
        }
        text
    }

    /// Writes the deck to a file. Fails if the file would be too long to open again.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = self.to_toml();
        check_length(text.len()).map_err(|error| error.at("This deck can't be saved; use fewer or smaller images"))?;
        safe_write::replace(path, text.as_bytes())
    }
}

/// Appends a slide's keys and scenes to `text`. The second scene is written as its differences from the main one.
/// A layer names its image by its number in `images`, counted from 1.
fn write_slide(slide: &Slide, images: &[&Image], text: &mut String) {
    let labels = slide.beside.iter().flat_map(|beside| &beside.labels).map(String::as_str).collect::<Vec<_>>();
    let keys: [(&str, Toml); 7] = [
        ("title", slide.title.as_str().into()),
        ("text", slide.text.as_str().into()),
        ("formula", slide.formula.as_str().into()),
        ("task", slide.task.as_str().into()),
        ("controls", slide.controls.clone().into()),
        ("overlays", slide.overlays.iter().map(|overlay| overlay.name()).collect::<Vec<_>>().into()),
        ("labels", labels.into()),
    ];
    for (key, value) in keys.iter().filter(|(_, value)| !is_blank(value)) {
        _ = writeln!(text, "{key} = {value}");
    }
    if let Some(wipe) = slide.beside.as_ref().and_then(|beside| beside.wipe) {
        _ = writeln!(text, "wipe = {}", Toml::from(wipe));
    }
    write_timing(slide.timing, text);
    let mut write_scene = |name: &str, scene: &Scene, base: &Scene| {
        let heading = format!("slides.{name}");
        _ = write!(text, "\n[{heading}]\n{}", write_changes(scene, base, &heading, images));
    };
    write_scene("scene", &slide.scene, &Scene::default());
    if let Some(beside) = &slide.beside {
        write_scene(if beside.is_target { "target" } else { "beside" }, &beside.scene, &slide.scene);
    }
}

fn write_timing(timing: Timing, text: &mut String) {
    for (key, seconds) in [("transition", timing.transition), ("stay", timing.stay)] {
        if let Some(seconds) = seconds {
            _ = writeln!(text, "{key} = {seconds}");
        }
    }
}

/// Returns whether a value is an empty string, or a list of nothing but blank values.
fn is_blank(toml: &Toml) -> bool {
    toml.as_str() == Some("") || toml.as_array().is_some_and(|list| list.iter().all(is_blank))
}
