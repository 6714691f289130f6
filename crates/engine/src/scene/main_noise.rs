//! Estimates how much each noise shows in the picture, so that the main sliders can edit one that matters.

use super::{Mode, Named, Scene, keys};
use crate::{
    model::stack::{Blend, Kind, LayerId},
    values::param::{Key, path},
};

/// The part of the picture that a mask is taken to let through.
const MASKED: f64 = 0.5;
/// How much a layer shows through another that it masks or pushes, as a fraction of that other layer.
const NAMED: f64 = 0.4;

impl Scene {
    /// Returns the keys that are most worth a slider, where there is room for only a few.
    pub fn main_keys(&self) -> Vec<String> {
        let mode_keys = match self.mode {
            Mode::Planet => [keys::planet::RELIEF, keys::planet::STRETCH],
            Mode::Terrain => [keys::erosion::AMOUNT, keys::view::SPAN],
            Mode::Flow if !self.is_lines() => [keys::flow::SPEED, keys::view::SPAN],
            Mode::Texture | Mode::Flow => [keys::noise::WARP, keys::view::SPAN],
        };
        let noise_keys = [keys::noise::OCTAVES, keys::noise::PERSISTENCE, keys::noise::LACUNARITY];
        [keys::noise::SEED].iter().chain(&noise_keys).chain(&mode_keys).map(|key| self.key_of_main_noise(key)).collect()
    }

    /// Returns the id of the noise that shows most. Of several that show alike, it is the lowest.
    pub fn main_noise(&self) -> LayerId {
        let weights = self.layer_weights();
        let noises = self.layer_ids().filter(|&layer_id| self.is_noise(layer_id));
        noises.rev().max_by(|a, b| weights[a.slot()].total_cmp(&weights[b.slot()])).unwrap_or(LayerId::NOISE)
    }

    /// Returns the path of a key, or that of the same key in the noise that shows most if it is a key of `[noise]`. The
    /// seed stays, because all layers' seeds are relative to it.
    pub fn key_of_main_noise(&self, key: &Key) -> String {
        let is_own = key.starts_with("noise.") && key != keys::noise::SEED;
        let key = if is_own { self.main_noise().noise_key(key) } else { key.clone() };
        path::named(self, &key).unwrap_or_default()
    }

    /// Returns whether a layer is a noise. The scene's own noise is one.
    pub fn is_noise(&self, layer_id: LayerId) -> bool {
        self.layer(layer_id).is_none_or(|layer| layer.kind == Kind::Noise)
    }

    /// Returns whether a layer's values reach the picture.
    pub fn shows_layer(&self, layer_id: LayerId) -> bool {
        self.layer_weights()[layer_id.slot()] > 0.0
    }

    /// Returns a weight for each layer, from the bottom up, which is 0 if the layer does not show.
    ///
    /// It depends on how the layers are joined and on no setting of a noise, so a drag never changes its own target.
    fn layer_weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.layers.len() + 1];
        let add_to_named = |weights: &mut [f64], name: &str, weight: f64| {
            if let Some(Named::Layer(named)) = self.look_up(name) {
                weights[named.slot()] += weight;
            }
        };
        if self.mode == Mode::Flow {
            for (_, name) in self.flow.layer_names() {
                add_to_named(&mut weights, name, NAMED);
            }
        }
        // This is the weight of the stack beneath the layer in hand.
        let mut beneath = 1.0;
        for layer_id in self.layer_ids().rev() {
            let Some(layer) = self.layer(layer_id) else { break };
            let is_partial = !layer.mask.is_empty() || layer.kind == Kind::Image;
            let strength = if layer.is_blended() { layer.amount.abs() } else { 0.0 };
            let strength = strength * if is_partial { MASKED } else { 1.0 };
            let blended = match layer.blend {
                Blend::Add | Blend::Mix => beneath * strength,
                Blend::Multiply | Blend::Min | Blend::Max => 0.5 * beneath * strength,
                Blend::Paint | Blend::Light => 0.3 * strength,
                Blend::None => 0.0,
            };
            weights[layer_id.slot()] += blended;
            let weight = weights[layer_id.slot()];
            if layer.blend == Blend::Mix {
                beneath *= (1.0 - strength).abs();
            }
            if matches!(layer.kind, Kind::Below | Kind::Gullies) {
                beneath += weight;
            }
            add_to_named(&mut weights, &layer.mask, NAMED * weight);
            if layer.is_pushed() {
                add_to_named(&mut weights, &layer.push, NAMED * weight);
            }
        }
        weights[LayerId::NOISE.slot()] += beneath;
        weights
    }
}
