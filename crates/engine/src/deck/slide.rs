//! The types that make up a deck, and the limits on its size.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Comments, Step, Timing};
use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
        hash::mix,
    },
    model::stack::Layer,
    scene::{
        Scene, differences,
        storage::toml_table::{unknown_key, write_changes},
    },
    values::{
        media::Image,
        param::{Rule, choice, path},
    },
};

/// The version of the deck file format.
pub(super) const VERSION: f64 = 2.0;
pub const MAX_SLIDES: usize = 200;
/// The maximum number of controls on one slide.
pub const MAX_CONTROLS: usize = 8;
/// The limit on the pixels of all images in a deck. An image is held decoded, however small its file is.
const MAX_MEGAPIXELS: usize = 128;
/// The limit on the stored size of all images and outlines in a deck. It leaves room in the file for everything else.
const MAX_MEGABYTES: usize = 28;
/// The limit on the edges of all outlines in a deck. An outline is held as straight edges, however short its path is.
const MAX_EDGES: usize = 4_000_000;

choice! {
    /// One of the window's inspection tools, which a slide can open with its picture.
    Overlay {
        Lattice = "lattice", "Lattice";
        Arrows = "arrows", "Arrows";
        Octaves = "octaves", "Octaves";
        Plots = "plots", "Plots";
        Tiling = "tiling", "3 × 3";
        Explain = "explain", "Explain";
    }
}

/// A titled sequence of slides.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    pub title: String,
    pub entries: Vec<Entry>,
    /// The timing of the slides that have none of their own.
    pub timing: Timing,
    /// The comments of the file that belong to no slide.
    pub comments: Comments,
}

/// One item in a deck.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// A step of a built-in lesson, which brings its own text and controls.
    Step(Step, Comments),
    Slide(Box<Slide>),
}

/// A scene with the text that explains it and the controls that change it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Slide {
    pub title: String,
    pub text: String,
    /// The text of the slide's [`Formula`](super::Formula), with its placeholders.
    pub formula: String,
    /// Something for the student to try.
    pub task: String,
    pub scene: Scene,
    /// A second scene, to compare with the main one or to match.
    pub beside: Option<SecondScene>,
    /// The keys of the scene that get a control.
    pub controls: Vec<String>,
    pub overlays: Vec<Overlay>,
    pub timing: Timing,
    pub comments: Comments,
}

/// A slide's second scene, which is shown on the left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SecondScene {
    pub scene: Scene,
    /// Whether the slide is an exercise. The student has to match this scene's picture, and can't see its values.
    pub is_target: bool,
    /// The position of the divider, from 0 to 1, if the two scenes share one picture. `None` puts them side by side.
    pub wipe: Option<f64>,
    /// The labels of the left and right pictures. An empty label is replaced by one that says how the scenes differ.
    pub labels: [String; 2],
}

impl Entry {
    pub(super) fn comments(&self) -> &Comments {
        match self {
            Self::Step(_, comments) => comments,
            Self::Slide(slide) => &slide.comments,
        }
    }

    pub(super) fn comments_mut(&mut self) -> &mut Comments {
        match self {
            Self::Step(_, comments) => comments,
            Self::Slide(slide) => &mut slide.comments,
        }
    }
}

impl From<Step> for Entry {
    fn from(step: Step) -> Self {
        Self::Step(step, Comments::default())
    }
}

impl Slide {
    /// Returns the scene that the student has to match, if the slide is an exercise.
    pub fn target(&self) -> Option<&Scene> {
        self.beside.as_ref().filter(|beside| beside.is_target).map(|beside| &beside.scene)
    }

    /// Returns a name for the exercise that every release gives it, or `None` if the slide is no exercise. Only its
    /// scenes count, so the name stays when the slide is moved or its words change.
    pub fn exercise_key(&self) -> Option<String> {
        let target = self.target()?;
        let images: Vec<_> = self.scene.layers.iter().chain(&target.layers).map(|layer| &layer.image).collect();
        let text = write_changes(&self.scene, &Scene::default(), "", &images)
            + &write_changes(target, &self.scene, "", &images);
        Some(format!("{:08x}", text.bytes().fold(1, |hash: u32, byte| mix(hash.wrapping_add(byte.into())))))
    }

    /// Returns the standard spelling of a key, or an error if a slide can't have a control for it.
    pub fn control_for(scene: &Scene, key: &str) -> Result<String> {
        let key = path::named(scene, key.trim()).ok_or_else(|| unknown_key(scene, key.trim()))?;
        let rule = scene.param(&key).0.rule;
        let has_simple_control = rule.blends() && !matches!(rule, Rule::Palette { .. } | Rule::Paint)
            || matches!(rule, Rule::Flag | Rule::Choice(_));
        if !has_simple_control || key.starts_with("export.") {
            return Err(Error::invalid(format!(
                "{key} can't be a control; a number, point, color, switch or choice of the picture can"
            )));
        }
        Ok(key)
    }

    /// Applies [`Self::control_for`] to each key, and checks that there are not too many.
    pub fn controls_for(scene: &Scene, keys: &[String]) -> Result<Vec<String>> {
        if keys.len() > MAX_CONTROLS {
            return Err(Error::invalid(format!("there can be {MAX_CONTROLS} controls")));
        }
        keys.iter().map(|key| Self::control_for(scene, key)).collect()
    }

    /// Returns a copy without the title, text, formula and task.
    pub fn without_text(&self) -> Self {
        let Self { scene, beside, controls, overlays, .. } = self.clone();
        Self { scene, beside, controls, overlays, ..Self::default() }
    }

    /// Returns whether the slide has neither words nor controls, and so is all picture.
    pub fn is_bare(&self) -> bool {
        let has_words = [&self.title, &self.text, &self.formula, &self.task].iter().any(|text| !text.trim().is_empty());
        !has_words && self.controls.is_empty() && self.target().is_none()
    }

    /// Returns whether the control for `key` changes both scenes. It does if they start with the same value, and the
    /// slide is not an exercise.
    pub fn control_moves_both(&self, key: &str) -> bool {
        let value = |scene| path::get(scene, key).map(|(_, value)| value);
        self.beside.as_ref().is_some_and(|beside| !beside.is_target && value(&beside.scene) == value(&self.scene))
    }

    /// Returns whether the controls alone can turn this slide's scene into `scene`. The playhead is ignored.
    pub fn controls_can_reach(&self, scene: &Scene) -> bool {
        differences(&self.scene, scene).iter().all(|difference| self.controls.contains(&difference.key))
    }
}

impl Deck {
    /// Returns a new deck with no slides.
    pub fn blank() -> Self {
        Self { title: "My slides".into(), ..Self::default() }
    }

    /// Returns the slides, leaving out the entries that are steps of lessons.
    pub fn slides(&self) -> impl Iterator<Item = &Slide> {
        self.entries.iter().filter_map(|entry| if let Entry::Slide(slide) = entry { Some(&**slide) } else { None })
    }

    /// Returns a blank scene with the settings that a film of the deck starts from. It has the first slide's size.
    pub fn film_settings(&self) -> Scene {
        let mut film = Scene::default();
        if let Some(first) = self.slides().next() {
            film.canvas.reshape(first.scene.canvas.size());
        }
        film.export.carries_scene = false;
        film
    }

    /// Returns the main scene of each slide, and any second one.
    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.slides()
            .flat_map(|slide| [&slide.scene].into_iter().chain(slide.beside.as_ref().map(|beside| &beside.scene)))
    }

    /// Returns the scenes in the order of [`Self::scenes`].
    pub fn scenes_mut(&mut self) -> impl Iterator<Item = &mut Scene> {
        let slides = self
            .entries
            .iter_mut()
            .filter_map(|entry| if let Entry::Slide(slide) = entry { Some(&mut **slide) } else { None });
        slides.flat_map(|slide| {
            [&mut slide.scene].into_iter().chain(slide.beside.as_mut().map(|beside| &mut beside.scene))
        })
    }

    /// Returns each of the deck's images once, in the order of their first use.
    pub fn images(&self) -> Vec<&Image> {
        let mut seen = HashSet::new();
        let images = self.scenes().flat_map(|scene| &scene.layers).map(|layer| &layer.image);
        images.filter(|image| image.fingerprint().is_some_and(|fingerprint| seen.insert(fingerprint))).collect()
    }

    /// Checks the number of slides, and the total size of their images and outlines.
    pub fn check_size(&self) -> Result<()> {
        if self.entries.len() > MAX_SLIDES {
            return Err(Error::invalid(format!("a deck can have {MAX_SLIDES} slides")));
        }
        let mut pixels = 0;
        let mut bytes = 0;
        let mut edges = 0;
        for image in self.images() {
            pixels += image.size().map_or(0, Size::area);
            bytes += image.file().len() / 3 * 4;
        }
        for slide in self.slides() {
            // A second scene shares the outlines that it does not change, so those are counted once.
            let second_layers = slide.beside.iter().flat_map(|beside| &beside.scene.layers).enumerate();
            let is_new = |(index, layer): &(usize, &Layer)| {
                let main_layer = slide.scene.layers.get(*index);
                main_layer.is_none_or(|main| main.path != layer.path)
            };
            for layer in second_layers.filter(is_new).map(|(_, layer)| layer).chain(&slide.scene.layers) {
                bytes += layer.path.data().len();
                edges += layer.path.edges().count();
            }
        }
        if pixels > MAX_MEGAPIXELS * 1_000_000 || bytes > MAX_MEGABYTES * 1_000_000 || edges > MAX_EDGES {
            return Err(Error::invalid(format!(
                "the images and outlines of all slides may take {MAX_MEGABYTES} MB, {MAX_MEGAPIXELS} megapixels \
                 and {MAX_EDGES} edges; use fewer or smaller ones"
            )));
        }
        Ok(())
    }
}
