//! Resolves the names of layers, and checks which names may be used where.

use super::{Mode, Scene, keys};
use crate::{
    base::{
        error::{Error, Result, excerpt},
        words::same_name,
    },
    model::{
        noise::NoiseSettings,
        stack::{Derived, Kind, Layer, LayerId, LayerSet},
    },
};

/// The names that no layer may have. They stand for parts of the stack, for maps that are derived from the heights, or
/// for kinds of exported map.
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
/// The limit on gullies and pushed layers of the kind `below`. Each one computes all that is beneath it again.
const MAX_REREADERS: usize = 3;
/// The limit on the stored size of all images and paths. It leaves room in a scene file for everything else.
const MAX_MEGABYTES: usize = 62;

/// The values that a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Named {
    /// The values of the layer with this id.
    Layer(LayerId),
    /// The stack beneath the layer that uses the name.
    Below,
    /// The finished heights.
    Height,
    /// The part of the finished heights that is above the sea.
    Land,
    Derived(Derived),
}

fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|reserved| same_name(name, reserved)) || name.bytes().all(|byte| byte.is_ascii_digit())
}

impl Scene {
    /// Returns the layer with this id, or `None` for the scene's own noise and for an id past the top.
    pub fn layer(&self, layer_id: LayerId) -> Option<&Layer> {
        self.layers.get(layer_id.item_index()?)
    }

    pub fn layer_mut(&mut self, layer_id: LayerId) -> Option<&mut Layer> {
        self.layers.get_mut(layer_id.item_index()?)
    }

    /// Returns the id of the top layer. That is the scene's own noise if `[[layers]]` is empty.
    pub fn top_layer_id(&self) -> LayerId {
        LayerId::of_slot(self.layers.len())
    }

    /// Returns every id from the scene's own noise up to the top layer.
    pub fn layer_ids(&self) -> impl DoubleEndedIterator<Item = LayerId> + use<> {
        (0..=self.top_layer_id().slot()).map(LayerId::of_slot)
    }

    /// Returns the items of `[[layers]]` that lie beneath a layer. The id may be the first one above the top.
    pub fn layers_beneath(&self, layer_id: LayerId) -> &[Layer] {
        &self.layers[..layer_id.item_index().unwrap_or(0)]
    }

    /// Returns the name by which the user knows a layer. A layer without a name is known by its index in `[[layers]]`.
    /// The ids past the top belong to the [`Derived`] maps.
    pub fn name_of(&self, layer_id: LayerId) -> String {
        let Some(index) = layer_id.item_index() else { return "noise".into() };
        match self.layer(layer_id) {
            None => Derived::ALL[(index - self.layers.len()) % Derived::ALL.len()].name().into(),
            Some(layer) if layer.name.is_empty() => index.to_string(),
            Some(layer) => layer.name.clone(),
        }
    }

    /// Returns a layer's noise settings, whatever its kind. An id past the top gives the scene's own.
    pub fn noise_of(&self, layer_id: LayerId) -> &NoiseSettings {
        self.layer(layer_id).map_or(&self.noise, |layer| &layer.noise)
    }

    /// Returns what a name stands for in a mask, a push or a flow's settings.
    pub fn look_up(&self, name: &str) -> Option<Named> {
        let words = [
            ("noise", Named::Layer(LayerId::NOISE)),
            ("below", Named::Below),
            ("height", Named::Height),
            ("land", Named::Land),
        ];
        let layers =
            LayerId::items().zip(&self.layers).map(|(layer_id, layer)| (layer.name.as_str(), Named::Layer(layer_id)));
        let derived = Derived::NAMED.iter().map(|&derived| (derived.name(), Named::Derived(derived)));
        // Some maps' names are not reserved, and a layer that has one of those wins.
        let mut known = words.into_iter().chain(layers).chain(derived).filter(|(known, _)| !known.is_empty());
        known.find(|(known, _)| same_name(name, known)).map(|(_, named)| named)
    }

    /// Returns what a name stands for when it is sampled or exported. A layer's number is accepted too.
    pub fn output(&self, name: &str) -> Result<Named> {
        let by_number = name.trim().parse::<usize>().ok().filter(|&index| index < self.layers.len());
        let named = by_number.map(|index| Named::Layer(LayerId::of_item(index))).or_else(|| self.look_up(name));
        named.filter(|&named| named != Named::Below).ok_or_else(|| {
            let names: Vec<_> = self
                .layer_ids()
                .map(|layer_id| self.name_of(layer_id))
                .chain(self.names_of_maps().map(Into::into))
                .collect();
            Error::invalid(format!("there is no layer \"{}\"; there are {}", excerpt(name), names.join(", ")))
        })
    }

    /// Returns `preferred` if a new layer can have that name, or else a similar name that ends in a number.
    pub fn free_name(&self, preferred: &str) -> String {
        let stem: String =
            preferred.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').chars().take(32).collect();
        let stem = if stem.is_empty() { "layer" } else { &stem };
        let numbered = (2..=self.layers.len() + 2).map(|number| format!("{stem}-{number}"));
        let mut candidates = [preferred.to_owned()].into_iter().chain(numbered);
        candidates
            .find(|name| !is_reserved(name) && self.look_up(name).is_none())
            .expect("there are more numbers than layers")
    }

    /// Returns whether a new layer may take a name. It may take that of a newer map, such as `lake`, and then hides it.
    pub(super) fn can_name_layer(&self, name: &str) -> bool {
        !is_reserved(name) && !matches!(self.look_up(name), Some(Named::Layer(_)))
    }

    /// Returns the names of the values that come from the heights, but for those that a layer has taken.
    pub fn names_of_maps(&self) -> impl Iterator<Item = &'static str> {
        let names = ["height", "land"].into_iter().chain(Derived::NAMED.iter().map(|derived| derived.name()));
        names.filter(|name| !matches!(self.look_up(name), Some(Named::Layer(_))))
    }

    /// Returns whether the heights would depend on a layer, if no layer were hidden.
    pub fn feeds_heights(&self, layer_id: LayerId) -> bool {
        self.feeds_land_beneath(LayerId::of_item(self.layers.len()), layer_id)
    }

    /// Returns whether the erosion, or the heights beneath the layer `top`, would depend on a layer.
    fn feeds_land_beneath(&self, top: LayerId, layer_id: LayerId) -> bool {
        let mut feeding = LayerSet::default();
        feeding.insert(LayerId::NOISE);
        feeding.insert(self.erosion_mask().unwrap_or(LayerId::NOISE));
        for reader_id in self.layer_ids().rev().filter(|&reader_id| reader_id < top) {
            let Some(reader) = self.layer(reader_id) else { continue };
            if !reader.blend.changes_values() && !feeding.contains(reader_id) {
                continue;
            }
            feeding.insert(reader_id);
            for name in [&reader.mask, &reader.push] {
                if let Some(Named::Layer(named_id)) = self.look_up(name) {
                    feeding.insert(named_id);
                }
            }
        }
        feeding.contains(layer_id)
    }

    /// Returns the names that a layer may be masked or pushed by.
    pub fn names_for(&self, layer_id: LayerId) -> Vec<String> {
        let lower =
            self.layers_beneath(layer_id).iter().rev().map(|layer| layer.name.as_str()).filter(|name| !name.is_empty());
        let maps = self.names_of_maps().filter(|name| self.objection_to(layer_id, name).is_none());
        lower.chain(["noise", "below"]).map(Into::into).chain(maps.map(Into::into)).collect()
    }

    /// Returns the names that a flow may be steered by, starting with the top layer.
    pub fn names_for_flow(&self) -> Vec<String> {
        let layers = self.layers.iter().rev().map(|layer| layer.name.as_str()).filter(|name| !name.is_empty());
        layers.chain(["noise"]).map(Into::into).chain(self.names_of_maps().map(Into::into)).collect()
    }

    /// Returns the id of the image layer whose own colors the flow's ink takes, if there is one.
    pub fn inking_image(&self) -> Option<LayerId> {
        let Named::Layer(layer_id) = self.look_up(&self.flow.ink_from)? else { return None };
        let layer = self.layer(layer_id).filter(|layer| layer.kind == Kind::Image)?;
        (layer.palette.is_own() || self.flow.ink.stops().len() == 1).then_some(layer_id)
    }

    /// Says why a layer can't use a name as its mask or its push, or returns `None` if it can.
    pub fn objection_to(&self, layer_id: LayerId, name: &str) -> Option<&'static str> {
        match self.look_up(name) {
            None if name.is_empty() => None,
            None => Some("names no layer"),
            Some(Named::Layer(named_id)) if named_id == layer_id => Some("names the layer itself"),
            Some(Named::Layer(named_id)) if named_id > layer_id => Some("names a layer above it"),
            Some(Named::Height | Named::Land) if self.feeds_heights(layer_id) => {
                Some("comes from the heights, which this layer feeds")
            }
            Some(Named::Derived(_)) if self.feeds_land_beneath(self.first_after_erosion(), layer_id) => {
                Some("comes from the heights, which this layer feeds")
            }
            Some(_) => None,
        }
    }

    /// Checks each layer, the names that the flow and the export use, and the limits on the entire stack.
    pub(super) fn check_layers(&self) -> Result<()> {
        self.check_erosion()?;
        for (layer_id, layer) in LayerId::items().zip(&self.layers) {
            self.check_layer(layer_id, layer)?;
        }
        if let Some((key, name)) = self.flow.layer_names().find(|(_, name)| self.look_up(name).is_none()) {
            let names = self.names_for_flow().join(", ");
            return Err(Error::invalid(format!("{key} \"{name}\" names no layer; it can be {names}"))
                .in_plain_words(format!("No layer is called {name}. Choose another for {}.", self.label_of(key))));
        }
        let rereads = |(index, layer): &(usize, &Layer)| {
            let is_animated = !layer.push.is_empty() && self.track_of(&keys::layers::PUSH_BY.at(*index)).is_some();
            layer.kind == Kind::Gullies || layer.kind == Kind::Below && (layer.is_pushed() || is_animated)
        };
        if self.layers.iter().enumerate().filter(rereads).count() > MAX_REREADERS {
            return Err(Error::invalid(format!(
                "at most {MAX_REREADERS} layers can be gullies, or pushed layers of the kind \"below\""
            ))
            .in_plain_words(format!(
                "Only {MAX_REREADERS} layers can be gullies, or pushed layers of the kind \"All below\". Delete one first."
            )));
        }
        let bytes: usize = self.layers.iter().map(Layer::stored_bytes).sum();
        if bytes > MAX_MEGABYTES * 1_000_000 {
            return Err(Error::invalid(format!(
                "the scene's images and paths would take {} MB, and may take {MAX_MEGABYTES}; \
                 use fewer or smaller ones",
                bytes.div_ceil(1_000_000)
            )));
        }
        self.check_map()
    }

    fn check_layer(&self, layer_id: LayerId, layer: &Layer) -> Result<()> {
        let own_name = self.name_of(layer_id);
        let refuse = |key: &str, why: String, sentence: String| {
            Err(Error::invalid(format!("layers.{own_name}.{key} {why}")).in_plain_words(sentence))
        };
        if !layer.name.is_empty() && is_reserved(&layer.name) {
            return refuse(
                keys::layers::NAME.name(),
                format!("can't be a number, or one of {}", RESERVED.join(", ")),
                format!("\"{own_name}\" already has a meaning here. Choose another name, such as \"my {own_name}\"."),
            );
        }
        if !layer.name.is_empty() && self.look_up(&layer.name) != Some(Named::Layer(layer_id)) {
            return refuse(
                keys::layers::NAME.name(),
                "is that of a lower layer too".into(),
                format!("Another layer is already called {own_name}. Choose another name."),
            );
        }
        for (key, name) in [(keys::layers::MASK, &layer.mask), (keys::layers::PUSH, &layer.push)] {
            let Some(objection) = self.objection_to(layer_id, name) else { continue };
            let label = self.param(&layer_id.key(key)).0.label;
            let cause = match self.look_up(name) {
                Some(Named::Layer(_)) => format!("{name} has to stay beneath it"),
                Some(_) => "so it may only paint, and not change the heights".into(),
                None => "no layer has that name".into(),
            };
            return refuse(
                key.name(),
                format!("\"{name}\" {objection}; it can be {}", self.names_for(layer_id).join(", ")),
                format!("The layer {own_name} uses {name}, and {cause}. Change its \"{label}\" first."),
            );
        }
        let is_flat = layer.kind == Kind::Noise && layer.noise.basis.traits().is_flat;
        if is_flat && (self.mode == Mode::Planet || layer.drifts() && self.view.period > 0) {
            let basis = layer.noise.basis.name();
            return refuse(
                keys::noise::BASIS,
                format!("\"{basis}\" is flat, and can't cover a planet or drift in a loop; \"perlin\" can"),
                format!(
                    "The basis of {own_name} is flat, so it can't cover a planet or drift in a loop. Perlin noise can."
                ),
            );
        }
        Ok(())
    }
}
