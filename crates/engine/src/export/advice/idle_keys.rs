//! Finds the keys that change nothing in an export, by comparing the inputs of its pictures.

use crate::{
    export::{
        Export, Series,
        data_maps::{ContentPlan, DataMap},
    },
    model::stack::Layer,
    plan::Plan,
    scene::{Map, Scene, keys},
    values::param::{MAX_SERIES, path},
};

/// Everything that the pixels of one exported picture depend on. Equal inputs give equal pixels.
#[derive(Debug, PartialEq)]
pub struct PictureInputs {
    plan: Plan,
    data_map: Option<ContentPlan>,
}

impl PictureInputs {
    pub fn of(scene: &Scene) -> Self {
        Self { plan: Plan::of(scene), data_map: DataMap::is_needed(scene).then(|| ContentPlan::of(scene)) }
    }
}

impl Export {
    /// Returns whether changing a key from its value in `original` left the pictures the same, and no warning says so.
    pub fn ignores_change(&self, key: &str, original: &Scene) -> bool {
        // These keys shape the file as well as its picture.
        let file_keys = [keys::terrain::WIDTH, keys::terrain::HEIGHT, keys::view::STEP, keys::view::LOOP];
        let shapes_file = ["canvas.", "export.", "tracks."].iter().any(|prefix| key.starts_with(prefix))
            || file_keys.into_iter().any(|file_key| key == file_key);
        // These keys add or name a layer, or set its text, which reaches the plan only as the layer's path.
        let layer_keys = [keys::layers::KIND, keys::layers::NAME].iter().chain(&Layer::TYPESETTING_KEYS);
        let defines_layer =
            key.rsplit_once('.').is_some_and(|(_, name)| layer_keys.clone().any(|known| known.name() == name));
        if shapes_file || defines_layer || self.warnings().iter().any(|warning| warning.starts_with(key)) {
            return false;
        }
        // A layer that has just been added is not in the original, so its defaults count as the old values.
        let old_value = path::get(original, key).map(|(_, value)| value).or_else(|| path::default(self.scene(), key));
        let Some(old_value) = old_value else { return false };
        let mut reverted = self.scene().clone();
        let was_set = path::set(&mut reverted, key, &old_value);
        was_set && reverted != *self.scene() && self.inputs_with(&reverted) == self.inputs_with(self.scene())
    }

    /// Returns the inputs of the pictures that this export would make of `scene`.
    fn inputs_with(&self, scene: &Scene) -> Vec<PictureInputs> {
        let series = if self.layout().series().is_some() { Series::of(scene).ok() } else { None };
        match series {
            Some(series) if series.is_frames() && scene.tracks.is_empty() => {
                vec![PictureInputs::of(scene), PictureInputs::of(&series.scene(series.count() - 1))]
            }
            Some(series) => series.scenes().take(MAX_SERIES).map(|scene| PictureInputs::of(&scene)).collect(),
            // A mesh has colors as well as heights.
            None if self.format().abilities().is_mesh => {
                let mut albedo = scene.clone();
                albedo.export.set_map(Map::Albedo);
                vec![PictureInputs::of(scene), PictureInputs::of(&albedo)]
            }
            None => vec![PictureInputs::of(scene)],
        }
    }
}
