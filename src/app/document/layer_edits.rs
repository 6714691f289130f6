//! Edits of the layer stack. After each edit, every mask, push, guide and track still refers to the same layer.

use noisefield_engine::{
    base::error::Result,
    model::stack::{Layer, LayerId},
    scene::{Map, Named, Scene, keys},
    values::{
        media::Font,
        param::{Key, Value, split_names},
    },
};

use crate::app::{
    actions::layer_edit::{LayerEdit, Selected},
    layers::recipes,
};

/// The layer or the force that the controls and the handles edit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub item: Selected,
    /// Whether the canvas shows only the selected layer.
    pub is_alone: bool,
}

impl Selection {
    pub fn of_layer(layer_id: LayerId) -> Self {
        Self { item: Selected::Layer(layer_id), is_alone: false }
    }

    /// Returns the id of the selected layer, or that of the scene's own noise if no layer is selected.
    pub fn layer_id(self) -> LayerId {
        if let Selected::Layer(layer_id) = self.item { layer_id } else { LayerId::NOISE }
    }

    /// Returns the id of the noise that the sliders edit: the selected noise layer, or else the noise that shows most.
    ///
    /// The scene's own noise is passed over while other layers cover it, even if it is selected.
    pub fn noise_layer_id(self, scene: &Scene) -> LayerId {
        match self.item {
            Selected::Layer(LayerId::NOISE) if !self.is_alone && !scene.shows_layer(LayerId::NOISE) => {
                scene.main_noise()
            }
            Selected::Layer(layer_id) if scene.is_noise(layer_id) => layer_id,
            _ => scene.main_noise(),
        }
    }

    /// Returns the nearest selection that the scene has, because an undo or a deletion may have removed this one.
    pub fn within(self, scene: &Scene) -> Self {
        match self.item {
            Selected::Layer(layer_id) if !scene.layers.is_empty() => {
                Self { item: Selected::Layer(layer_id.min(scene.top_layer_id())), ..self }
            }
            Selected::Force(index) if scene.has_forces() => {
                Self { item: Selected::Force(index.min(scene.forces.len() - 1)), is_alone: false }
            }
            _ => Self::default(),
        }
    }
}

/// Applies an edit to what is selected, and updates the selection. An edit that this doesn't allow is ignored.
///
/// If the edit had to change anything else, returns a message that says so.
pub fn apply(scene: &mut Scene, selection: &mut Selection, edit: LayerEdit) -> Result<Option<String>> {
    let layer_id = selection.layer_id();
    let before = scene.clone();
    match (edit, layer_id.item_index()) {
        (LayerEdit::Select(item), _) => {
            *selection = Selection { item, is_alone: selection.is_alone && matches!(item, Selected::Layer(_)) };
        }
        (LayerEdit::ShowAlone(is_alone), _) => *selection = Selection { is_alone, ..Selection::of_layer(layer_id) },
        (LayerEdit::Add(recipe), _) => {
            *selection = Selection::of_layer(recipes::add(scene, recipe)?);
            let message = "The picture now has the colors and the scale of a map. Undo brings your own back.";
            return Ok((scene.color != before.color).then(|| message.into()));
        }
        (LayerEdit::AddForce(force), _) => {
            selection.item = Selected::Force(scene.forces.len());
            scene.forces.push(force);
        }
        (LayerEdit::Raise, Some(index)) if layer_id < scene.top_layer_id() => {
            swap_layers(scene, index, index + 1)?;
            selection.item = Selected::Layer(LayerId::of_item(index + 1));
        }
        (LayerEdit::Lower, Some(index)) if index > 0 => {
            swap_layers(scene, index, index - 1)?;
            selection.item = Selected::Layer(LayerId::of_item(index - 1));
        }
        (LayerEdit::Copy, Some(index)) => {
            let layer = scene.layers[index].clone();
            let copy_index = index + 1;
            scene.add_layer(Layer { name: scene.free_name(&layer.name), ..layer })?;
            scene.layers[copy_index..].rotate_right(1);
            scene.follow_items(&before, "layers", |old_index| Some(old_index + usize::from(old_index >= copy_index)));
            if let Err(error) = scene.check() {
                *scene = before;
                return Err(error);
            }
            selection.item = Selected::Layer(LayerId::of_item(copy_index));
        }
        (LayerEdit::Delete, Some(index)) => {
            if scene.first_after_erosion() == layer_id {
                let next = scene.layers[index + 1..].iter().find(|layer| !layer.name.is_empty());
                scene.erosion.before = next.map(|layer| layer.name.clone()).unwrap_or_default();
            }
            redirect_references(scene, layer_id, "");
            scene.layers.remove(index);
            scene.follow_removal(&before, "layers", index);
            return Ok(consequences_of_deleting(&before, layer_id, scene));
        }
        (LayerEdit::Delete, None) => {
            if let Selected::Force(index) = selection.item {
                scene.forces.remove(index);
                scene.follow_removal(&before, "forces", index);
            }
        }
        _ => {}
    }
    Ok(None)
}

/// Says what else has changed because a layer of `before` was deleted, or returns `None` if nothing has.
fn consequences_of_deleting(before: &Scene, layer_id: LayerId, after: &Scene) -> Option<String> {
    let is_deleted = |name: &str| before.look_up(name) == Some(Named::Layer(layer_id));
    let mut changes = Vec::new();
    for (reader_id, reader) in LayerId::items().zip(&before.layers) {
        for (name, change) in [(&reader.mask, "has no mask now"), (&reader.push, "is no longer pushed")] {
            if is_deleted(name) {
                changes.push(format!("{} {change}", before.name_of(reader_id)));
            }
        }
    }
    for (key, _) in before.flow.layer_names().filter(|(_, name)| is_deleted(name)) {
        let verb = if key == keys::flow::AVOID { "goes round" } else { "is guided by" };
        changes.push(format!("the flow no longer {verb} it"));
    }
    if is_deleted(&before.erosion.mask) {
        changes.push("erosion acts everywhere".into());
    }
    if after.export.map_name != before.export.map_name {
        changes.push("exports show the colors again".into());
    }
    if after.tracks.len() < before.tracks.len() {
        changes.push("its animation is gone".into());
    }
    let name = before.name_of(layer_id);
    (!changes.is_empty()).then(|| format!("Deleted {name}, so {}. Undo brings it back.", changes.join(", and ")))
}

/// Swaps the items at two indices of `[[layers]]`. Fails and leaves the scene unchanged if a layer would end up beneath
/// one that it refers to.
fn swap_layers(scene: &mut Scene, first: usize, second: usize) -> Result<()> {
    let mut moved = scene.clone();
    moved.layers.swap(first, second);
    let new_index = |index: usize| if [first, second].contains(&index) { first + second - index } else { index };
    moved.follow_items(scene, "layers", |index| Some(new_index(index)));
    moved.check()?;
    *scene = moved;
    Ok(())
}

/// Replaces every reference to a layer with `name`. An empty name removes the references.
fn redirect_references(scene: &mut Scene, layer_id: LayerId, name: &str) {
    let before = scene.clone();
    let redirect = |references: &mut String| {
        let is_this_layer = |reference: &str| before.look_up(reference) == Some(Named::Layer(layer_id));
        let names = split_names(references).map(|reference| if is_this_layer(reference) { name } else { reference });
        *references = names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(", ");
    };
    for layer in &mut scene.layers {
        redirect(&mut layer.mask);
        redirect(&mut layer.push);
    }
    redirect(&mut scene.erosion.mask);
    redirect(&mut scene.erosion.before);
    for reference in scene.flow.layer_names_mut() {
        redirect(reference);
    }
    redirect(&mut scene.export.map_name);
    if scene.check().is_err() && name.is_empty() || scene.export.map_name.is_empty() {
        scene.export.set_map(Map::Color);
    }
}

/// Sets a layer's key that other things depend on: its name, or a setting of its text. Returns `None` for any other
/// key, and otherwise the outcome, which may hold a remark for the user. The scene changes only on success.
///
/// `fonts` are the fonts that the user has chosen, newest first.
pub fn set(scene: &mut Scene, key: &Key, value: &Value, fonts: &[Font]) -> Option<Result<Option<&'static str>>> {
    let (setting, index) = [keys::layers::NAME]
        .into_iter()
        .chain(Layer::TYPESETTING_KEYS)
        .find_map(|setting| Some((setting, setting.index_in(key)?)))?;
    let layer_id = LayerId::of_item(index);
    let is_name = setting == keys::layers::NAME;
    let mut edited = scene.clone();
    let outcome = match (is_name, value) {
        (true, Value::Text(name)) if name.is_empty() => Ok(None),
        (true, Value::Text(name)) => {
            redirect_references(&mut edited, layer_id, name);
            let renaming = edited.set_value(key, value.clone());
            if renaming.is_ok() {
                edited.follow_items(scene, "layers", Some);
            }
            renaming.map(|()| None)
        }
        (false, _) => match edited.set_value(key, value.clone()) {
            Ok(()) => typeset_again(scene.layer(layer_id), &mut edited.layers[index], fonts),
            Err(error) => Err(error),
        },
        (true, _) => return None,
    };
    let outcome = outcome.and_then(|remark| edited.check().map(|()| remark));
    if outcome.is_ok() {
        *scene = edited;
    }
    Some(outcome)
}

/// Typesets a layer's text again, in the font that it names. If that is not at hand, or if the layer had a font
/// `before` the edit that it did not name, this uses the built-in font and returns a remark.
fn typeset_again(before: Option<&Layer>, layer: &mut Layer, fonts: &[Font]) -> Result<Option<&'static str>> {
    let font = layer.find_font(fonts);
    let had_unnamed_font = |before: &Layer| before.font.is_empty() && !before.is_typeset_in(Font::builtin());
    let is_lost = font.is_none() || layer.font.is_empty() && before.is_some_and(had_unnamed_font);
    layer.typeset_in(font.as_ref().unwrap_or(Font::builtin()))?;
    Ok(is_lost
        .then_some("The scene has only the outlines of its font, so this is ours. Choose that font again to keep it."))
}
