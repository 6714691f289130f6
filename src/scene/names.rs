//! The names of layers: what each stands for, and which may be used where.
//!
//! A layer's place counts from the scene's own noise, which is 0.

use super::Scene;
use crate::{
    error::{Error, Result, excerpt},
    noise::{Basis, NoiseSettings},
    stack::{Derived, Kind, Layer},
    words::same_name,
};

/// Some are for what derives from the heights, and for kinds of map.
const RESERVED: [&str; 15] = [
    "noise",
    "below",
    "height",
    "land",
    "slope",
    "occlusion",
    "drainage",
    "erosion",
    "color",
    "normal",
    "flow",
    "albedo",
    "splat",
    "orm",
    "channels",
];
const DERIVED_NAMES: [&str; 5] = ["height", "land", "slope", "occlusion", "drainage"];
/// Each reads all that is beneath it a second time.
const MOST_PUSHED_BELOWS: usize = 3;
/// In base64 and with all else, these still fit in a scene file.
const MOST_MEGABYTES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Layer(usize),
    Below,
    Height,
    Land,
    Derived(Derived),
}

fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|reserved| same_name(name, reserved)) || name.bytes().all(|byte| byte.is_ascii_digit())
}

impl Scene {
    /// `None` for the scene's own noise, and past the top.
    pub(crate) fn layer(&self, place: usize) -> Option<&Layer> {
        self.layers.get(place.checked_sub(1)?)
    }

    /// What a user calls the layer at a place. One without a name goes by its number in the list.
    pub(crate) fn name_of(&self, place: usize) -> String {
        match self.layer(place) {
            None => place
                .checked_sub(self.layers.len() + 1)
                .and_then(|above| Derived::ALL.get(above))
                .map_or("noise", |it| it.name())
                .into(),
            Some(layer) if layer.name.is_empty() => (place - 1).to_string(),
            Some(layer) => layer.name.clone(),
        }
    }

    /// The noise at a place, and the start of its keys.
    pub(crate) fn noise_at(&self, place: usize) -> (&NoiseSettings, String) {
        self.layer(place).map_or_else(
            || (&self.noise, "noise".into()),
            |layer| (&layer.noise, format!("layers.{}.noise", place - 1)),
        )
    }

    pub(crate) fn look_up(&self, name: &str) -> Option<Named> {
        let words =
            [("noise", Named::Layer(0)), ("below", Named::Below), ("height", Named::Height), ("land", Named::Land)];
        let layers = (1..).zip(&self.layers).map(|(place, layer)| (layer.name.as_str(), Named::Layer(place)));
        let derived = Derived::ALL[1..].iter().map(|&derived| (derived.name(), Named::Derived(derived)));
        let mut known = words.into_iter().chain(derived).chain(layers).filter(|(known, _)| !known.is_empty());
        known.find(|(known, _)| same_name(name, known)).map(|(_, named)| named)
    }

    /// What can be sampled or exported by this name. A layer's number will do too.
    pub(crate) fn output(&self, name: &str) -> Result<Named> {
        let by_number = name.trim().parse::<usize>().ok().filter(|&number| number < self.layers.len());
        let named = by_number.map(|number| Named::Layer(number + 1)).or_else(|| self.look_up(name));
        named.filter(|&named| named != Named::Below).ok_or_else(|| {
            let names: Vec<_> = (0..=self.layers.len()).map(|place| self.name_of(place)).collect();
            Error::invalid(format!(
                "there is no layer \"{}\"; there are {}, height, land, slope, occlusion and drainage",
                excerpt(name),
                names.join(", ")
            ))
        })
    }

    /// `wanted` if it is free, or else with a number after it.
    pub(crate) fn free_name(&self, wanted: &str) -> String {
        let stem: String = wanted.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').chars().take(32).collect();
        let stem = if stem.is_empty() { "layer" } else { &stem };
        let numbered = (2..=self.layers.len() + 2).map(|number| format!("{stem}-{number}"));
        let mut candidates = [wanted.to_owned()].into_iter().chain(numbered);
        candidates
            .find(|name| !is_reserved(name) && self.look_up(name).is_none())
            .expect("there are more numbers than layers")
    }

    /// Whether the heights would change with the layer at a place, if nothing were hidden.
    pub(crate) fn feeds_heights(&self, place: usize) -> bool {
        let mut feeds = vec![false; self.layers.len() + 1];
        for (number, layer) in self.layers.iter().enumerate().rev() {
            feeds[number + 1] |= layer.blend.changes_values();
            for name in [&layer.mask, &layer.push] {
                if let Some(Named::Layer(named)) = self.look_up(name) {
                    feeds[named] |= feeds[number + 1];
                }
            }
        }
        place == 0 || feeds[place]
    }

    /// What the layer at a place may be masked or pushed by.
    pub(crate) fn names_for(&self, place: usize) -> Vec<String> {
        let lower =
            self.layers[..place - 1].iter().rev().map(|layer| layer.name.as_str()).filter(|name| !name.is_empty());
        let derived = DERIVED_NAMES.into_iter().filter(|_| !self.feeds_heights(place));
        lower.chain(["noise", "below"]).chain(derived).map(Into::into).collect()
    }

    /// What a flow may be steered by, from the top.
    pub(crate) fn names_for_flow(&self) -> Vec<String> {
        let layers = self.layers.iter().rev().map(|layer| layer.name.as_str()).filter(|name| !name.is_empty());
        layers.chain(["noise"]).chain(DERIVED_NAMES).map(Into::into).collect()
    }

    /// The place of the image whose own colors the flow's ink has, if it has any.
    pub(crate) fn inking_image(&self) -> Option<usize> {
        let Named::Layer(place) = self.look_up(&self.flow.ink_from)? else { return None };
        let layer = self.layer(place).filter(|layer| layer.kind == Kind::Image)?;
        (layer.palette.is_own() || self.flow.ink.stops().len() == 1).then_some(place)
    }

    /// Why the layer at a place can't use a name.
    pub(crate) fn objection_to(&self, place: usize, name: &str) -> Option<&'static str> {
        match self.look_up(name) {
            None if name.is_empty() => None,
            None => Some("names no layer"),
            Some(Named::Layer(named)) if named == place => Some("names the layer itself"),
            Some(Named::Layer(named)) if named > place => Some("names a layer above it"),
            Some(Named::Height | Named::Land | Named::Derived(_)) if self.feeds_heights(place) => {
                Some("comes from the heights, which this layer feeds")
            }
            Some(_) => None,
        }
    }

    pub(super) fn check_layers(&self) -> Result<()> {
        (1..).zip(&self.layers).try_for_each(|(place, layer)| self.check_layer(place, layer))?;
        if let Some((key, name)) =
            self.flow.layer_names().into_iter().find(|(_, name)| !name.is_empty() && self.look_up(name).is_none())
        {
            let names = self.names_for_flow().join(", ");
            return Err(Error::invalid(format!("{key} \"{name}\" names no layer; it can be {names}")));
        }
        let is_pushed = |(number, layer): &(usize, &Layer)| {
            layer.is_pushed() || !layer.push.is_empty() && self.track_of(&format!("layers.{number}.push_by")).is_some()
        };
        let pushed_belows =
            self.layers.iter().enumerate().filter(|(_, layer)| layer.kind == Kind::Below).filter(is_pushed).count();
        if pushed_belows > MOST_PUSHED_BELOWS {
            return Err(Error::invalid(format!(
                "at most {MOST_PUSHED_BELOWS} layers of the kind \"below\" can be pushed"
            )));
        }
        let bytes: usize = self.layers.iter().map(Layer::stored_bytes).sum();
        if bytes > MOST_MEGABYTES * 1_000_000 {
            return Err(Error::invalid(format!(
                "the scene's images and paths would take {} MB, and may take {MOST_MEGABYTES}; use fewer or smaller ones",
                bytes.div_ceil(1_000_000)
            )));
        }
        self.check_map()
    }

    pub(super) fn check_map(&self) -> Result<()> {
        let checked = self.export.mapped_layer().map(|name| self.output(name)).transpose();
        checked.map(drop).map_err(|error| {
            error.at("export.map must be color, height, normal, albedo, splat, orm, flow or a layer's name")
        })
    }

    fn check_layer(&self, place: usize, layer: &Layer) -> Result<()> {
        let refuse =
            |key: &str, why: String| Err(Error::invalid(format!("layers.{}.{key} {why}", self.name_of(place))));
        if !layer.name.is_empty() && is_reserved(&layer.name) {
            return refuse("name", format!("can't be a number, or one of {}", RESERVED.join(", ")));
        }
        if !layer.name.is_empty() && self.look_up(&layer.name) != Some(Named::Layer(place)) {
            return refuse("name", "is that of a lower layer too".into());
        }
        for (key, name) in [("mask", &layer.mask), ("push", &layer.push)] {
            if let Some(objection) = self.objection_to(place, name) {
                return refuse(key, format!("\"{name}\" {objection}; it can be {}", self.names_for(place).join(", ")));
            }
        }
        let is_flat = layer.kind == Kind::Noise && layer.noise.basis == Basis::UnitGradient;
        if is_flat && (self.mode == super::Mode::Planet || layer.drifts() && self.view.period > 0) {
            return refuse(
                "noise.basis",
                "\"unit-gradient\" is flat, and can't cover a planet or drift in a loop; \"perlin\" can".into(),
            );
        }
        Ok(())
    }
}
