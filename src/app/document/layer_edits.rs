//! Edits of the layer stack. After each edit, every mask, push, guide and track still refers to the same layer.

use noisefield_engine::{
    base::error::Result,
    model::stack::{Kind, Layer, LayerId},
    scene::{Map, Named, Scene, keys},
    values::{
        media::Font,
        param::{Key, Value},
    },
};

use crate::app::{actions::layer_edit::LayerEdit, layers::recipes};

/// The layer that the controls and the handles edit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub layer_id: LayerId,
    /// Whether the canvas shows only this layer.
    pub is_alone: bool,
}

impl Selection {
    /// Returns the id of the noise that the sliders edit: the selected layer if it is a noise, or else the scene's own.
    pub fn noise_layer_id(self, scene: &Scene) -> LayerId {
        if scene.layer(self.layer_id).is_some_and(|layer| layer.kind == Kind::Noise) {
            self.layer_id
        } else {
            LayerId::NOISE
        }
    }
}

/// Applies an edit to the selected layer, and updates the selection. An edit that the layer doesn't allow is ignored.
pub fn apply(scene: &mut Scene, selection: &mut Selection, edit: LayerEdit) -> Result<()> {
    let selected_index = selection.layer_id.item_index().filter(|&index| index < scene.layers.len());
    let before = scene.clone();
    match (edit, selected_index) {
        (LayerEdit::Select(layer_id), _) => selection.layer_id = layer_id,
        (LayerEdit::ShowAlone(is_alone), _) => selection.is_alone = is_alone,
        (LayerEdit::Add(recipe), _) => {
            let added_id = recipes::add(scene, recipe)?;
            *selection = Selection { layer_id: added_id, is_alone: false };
        }
        (LayerEdit::Raise, Some(index)) if selection.layer_id < scene.top_layer_id() => {
            let index_above = index + 1;
            swap_layers(scene, index, index_above)?;
            selection.layer_id = LayerId::of_item(index_above);
        }
        (LayerEdit::Lower, Some(index)) if index > 0 => {
            let index_below = index - 1;
            swap_layers(scene, index, index_below)?;
            selection.layer_id = LayerId::of_item(index_below);
        }
        (LayerEdit::Copy, Some(index)) => {
            let layer = scene.layers[index].clone();
            let copy_index = index + 1;
            scene.add_layer(Layer { name: scene.free_name(&layer.name), ..layer })?;
            scene.layers[copy_index..].rotate_right(1);
            scene.follow_items(&before, "layers", |old_index| Some(old_index + usize::from(old_index >= copy_index)));
            selection.layer_id = LayerId::of_item(copy_index);
        }
        (LayerEdit::Delete, Some(index)) => {
            redirect_references(scene, selection.layer_id, "");
            scene.layers.remove(index);
            scene.follow_removal(&before, "layers", index);
            selection.layer_id = selection.layer_id.min(scene.top_layer_id());
        }
        _ => {}
    }
    Ok(())
}

/// Swaps the items at two indices of `[[layers]]`. Fails and leaves the scene unchanged if a layer would end up beneath
/// one that it refers to.
fn swap_layers(scene: &mut Scene, first: usize, second: usize) -> Result<()> {
    let mut moved = scene.clone();
    moved.layers.swap(first, second);
    let new_index = |index: usize| if [first, second].contains(&index) { first + second - index } else { index };
    moved.follow_items(scene, "layers", |index| Some(new_index(index)));
    moved.check().map_err(|error| error.at("It can't be moved there"))?;
    *scene = moved;
    Ok(())
}

/// Replaces every reference to a layer with `name`. An empty name removes the references.
fn redirect_references(scene: &mut Scene, layer_id: LayerId, name: &str) {
    let before = scene.clone();
    let redirect = |reference: &mut String| {
        if before.look_up(reference) == Some(Named::Layer(layer_id)) {
            name.clone_into(reference);
        }
    };
    for layer in &mut scene.layers {
        redirect(&mut layer.mask);
        redirect(&mut layer.push);
    }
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
    let (setting, index) = [keys::layers::NAME, keys::layers::TEXT, keys::layers::ALIGN, keys::layers::LEADING]
        .into_iter()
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

/// Typesets a layer's text again, in the font that it had `before` the edit. A scene does not record the font, so this
/// looks for the one that reproduces the old outlines. If none does, it uses the built-in font and returns a remark.
fn typeset_again(before: Option<&Layer>, layer: &mut Layer, fonts: &[Font]) -> Result<Option<&'static str>> {
    let font =
        fonts.iter().chain([Font::builtin()]).find(|font| before.is_some_and(|before| before.is_typeset_in(font)));
    layer.typeset_in(font.unwrap_or(Font::builtin()))?;
    Ok(font
        .is_none()
        .then_some("The scene has only the outlines of its font, so this is ours. Choose that font again to keep it."))
}
