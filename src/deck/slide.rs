//! What a deck holds.

use serde::{Deserialize, Serialize};

use super::Step;
use crate::{
    error::{Error, Result},
    geometry::Size,
    param::{Rule, choice, path},
    scene::{Scene, toml_table::unknown_key},
    stack::Layer,
};

pub(super) const VERSION: f64 = 1.0;
pub const MAX_SLIDES: usize = 200;
pub const MAX_CONTROLS: usize = 8;
/// A picture is held decoded, whatever its file takes.
const MOST_MEGAPIXELS: usize = 128;
/// With all else, these still fit in its file.
const MOST_MEGABYTES: usize = 28;
/// An outline is held as straight edges, however short its path is.
const MOST_EDGES: usize = 4_000_000;

choice! {
    /// A tool of the window.
    Overlay {
        Lattice = "lattice", "Lattice";
        Arrows = "arrows", "Arrows";
        Octaves = "octaves", "Octaves";
        Plots = "plots", "Plots";
        Tiling = "tiling", "3 × 3";
        Explain = "explain", "Explain";
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    pub title: String,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Step(Step),
    Slide(Box<Slide>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Slide {
    pub title: String,
    pub text: String,
    pub formula: String,
    pub task: String,
    pub scene: Scene,
    pub beside: Option<Beside>,
    /// Keys of the scene.
    pub controls: Vec<String>,
    pub overlays: Vec<Overlay>,
}

/// A second scene, which shows on the left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Beside {
    pub scene: Scene,
    /// Makes the slide an exercise: only this scene's picture shows, and the student is to match it.
    pub is_target: bool,
    /// Where the two meet, if they share one picture.
    pub wipe: Option<f64>,
    /// An empty one says in what the two differ.
    pub labels: [String; 2],
}

impl Slide {
    pub fn target(&self) -> Option<&Scene> {
        self.beside.as_ref().filter(|beside| beside.is_target).map(|beside| &beside.scene)
    }

    /// The key as it is spelled, if a slide can have a control for it.
    pub fn control_for(scene: &Scene, key: &str) -> Result<String> {
        let key = path::named(scene, key.trim()).ok_or_else(|| unknown_key(scene, key.trim()))?;
        let rule = scene.param(&key).0.rule;
        let is_plain = rule.blends() && !matches!(rule, Rule::Palette { .. } | Rule::Paint)
            || matches!(rule, Rule::Flag | Rule::Choice(_));
        if !is_plain || key.starts_with("export.") {
            return Err(Error::invalid(format!(
                "{key} can't be a control; a number, point, color, switch or choice of the picture can"
            )));
        }
        Ok(key)
    }

    pub fn controls_for(scene: &Scene, keys: &[String]) -> Result<Vec<String>> {
        if keys.len() > MAX_CONTROLS {
            return Err(Error::invalid(format!("there can be {MAX_CONTROLS} controls")));
        }
        keys.iter().map(|key| Self::control_for(scene, key)).collect()
    }

    /// Without its words.
    pub fn bare(&self) -> Self {
        let Self { scene, beside, controls, overlays, .. } = self.clone();
        Self { scene, beside, controls, overlays, ..Self::default() }
    }

    /// Whether a control moves both scenes, as it does where they agree.
    pub fn shares(&self, key: &str) -> bool {
        let value = |scene| path::get(scene, key).map(|(_, value)| value);
        self.beside.as_ref().is_some_and(|beside| !beside.is_target && value(&beside.scene) == value(&self.scene))
    }

    /// Whether the controls alone lead from this slide's scene to another, at any playhead.
    pub fn leads_to(&self, scene: &Scene) -> bool {
        self.scene.differences(scene).iter().all(|difference| self.controls.contains(&difference.key))
    }
}

impl Deck {
    pub fn blank() -> Self {
        Self { title: "My slides".into(), entries: Vec::new() }
    }

    pub fn slides(&self) -> impl Iterator<Item = &Slide> {
        self.entries.iter().filter_map(|entry| if let Entry::Slide(slide) = entry { Some(&**slide) } else { None })
    }

    pub fn check_size(&self) -> Result<()> {
        if self.entries.len() > MAX_SLIDES {
            return Err(Error::invalid(format!("a deck can have {MAX_SLIDES} slides")));
        }
        let mut pixels = 0;
        let mut bytes = 0;
        let mut edges = 0;
        for slide in self.slides() {
            // A second scene shares what it does not change.
            let second = slide.beside.iter().flat_map(|beside| &beside.scene.layers).enumerate();
            let is_new = |(place, layer): &(usize, &Layer)| {
                slide.scene.layers.get(*place).is_none_or(|own| own.image != layer.image || own.path != layer.path)
            };
            for layer in second.filter(is_new).map(|(_, layer)| layer).chain(&slide.scene.layers) {
                pixels += layer.image.size().map_or(0, Size::area);
                bytes += layer.stored_bytes();
                edges += layer.path.edges().len();
            }
        }
        if pixels > MOST_MEGAPIXELS * 1_000_000 || bytes > MOST_MEGABYTES * 1_000_000 || edges > MOST_EDGES {
            return Err(Error::invalid(format!(
                "the images and outlines of all slides may take {MOST_MEGABYTES} MB, {MOST_MEGAPIXELS} megapixels and {MOST_EDGES} edges; use fewer or smaller ones"
            )));
        }
        Ok(())
    }
}
