//! Edits of the stack, after which every name still points where it did.

use super::recipes;
use crate::{
    app::layer_edit::LayerEdit,
    error::Result,
    media::Font,
    param::Value,
    scene::{Map, Named, Scene},
    stack::{Kind, Layer},
};

/// Which layer the controls are for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub place: usize,
    pub is_alone: bool,
}

impl Selection {
    /// The place of the noise that the sliders edit.
    pub fn noise(self, scene: &Scene) -> usize {
        if scene.layer(self.place).is_some_and(|layer| layer.kind == Kind::Noise) { self.place } else { 0 }
    }
}

pub fn apply(scene: &mut Scene, selection: &mut Selection, edit: LayerEdit) -> Result<()> {
    let place = selection.place;
    let layer = scene.layer(place).cloned();
    let before = scene.clone();
    match (edit, layer) {
        (LayerEdit::Select(place), _) => selection.place = place,
        (LayerEdit::ShowAlone(is_alone), _) => selection.is_alone = is_alone,
        (LayerEdit::Add(recipe), _) => *selection = Selection { place: recipes::add(scene, recipe)?, is_alone: false },
        (LayerEdit::Raise, Some(_)) if place < scene.layers.len() => {
            selection.place = swapped(scene, place, place + 1)?;
        }
        (LayerEdit::Lower, Some(_)) if place > 1 => selection.place = swapped(scene, place, place - 1)?,
        (LayerEdit::Copy, Some(layer)) => {
            scene.add_layer(Layer { name: scene.free_name(&layer.name), ..layer })?;
            scene.layers[place..].rotate_right(1);
            scene.follow_items(&before, "layers", |number| Some(number + usize::from(number >= place)));
            selection.place += 1;
        }
        (LayerEdit::Delete, Some(_)) => {
            repoint(scene, place, "");
            scene.layers.remove(place - 1);
            scene.follow_removal(&before, "layers", place - 1);
            selection.place = place.min(scene.layers.len());
        }
        _ => {}
    }
    Ok(())
}

/// Gives `other`. A layer can't go beneath one that it names.
fn swapped(scene: &mut Scene, place: usize, other: usize) -> Result<usize> {
    let mut moved = scene.clone();
    moved.layers.swap(place - 1, other - 1);
    let swap = |number: usize| if [place, other].contains(&(number + 1)) { place + other - 2 - number } else { number };
    moved.follow_items(scene, "layers", |number| Some(swap(number)));
    moved.check().map_err(|error| error.at("It can't be moved there"))?;
    *scene = moved;
    Ok(other)
}

/// Whatever names the layer at a place gets this name instead.
fn repoint(scene: &mut Scene, place: usize, name: &str) {
    let before = scene.clone();
    let follow = |pointer: &mut String| {
        if before.look_up(pointer) == Some(Named::Layer(place)) {
            name.clone_into(pointer);
        }
    };
    for layer in &mut scene.layers {
        follow(&mut layer.mask);
        follow(&mut layer.push);
    }
    scene.flow.layer_names_mut().into_iter().for_each(follow);
    follow(&mut scene.export.map_name);
    if scene.check().is_err() && name.is_empty() || scene.export.map_name.is_empty() {
        scene.export.set_map(Map::Color);
    }
}

/// The place and the rest of a key such as `layers.3.amount`.
fn split(key: &str) -> Option<(usize, &str)> {
    let (number, rest) = key.strip_prefix("layers.")?.split_once('.')?;
    Some((number.parse::<usize>().ok()? + 1, rest))
}

/// For the keys that other things hang on: a name, and a text. `None` for any other. `fonts` are those that the
/// user has chosen, from the newest.
pub fn set(scene: &mut Scene, key: &str, value: &Value, fonts: &[Font]) -> Option<Result<Option<&'static str>>> {
    let (place, rest) = split(key)?;
    let mut edited = scene.clone();
    let outcome = match (rest, value) {
        ("name", Value::Text(name)) if name.is_empty() => Ok(None),
        ("name", Value::Text(name)) => {
            repoint(&mut edited, place, name);
            edited.set_value(key, value.clone()).inspect(|()| edited.follow_items(scene, "layers", Some)).map(|()| None)
        }
        ("text" | "align" | "leading", _) => edited
            .set_value(key, value.clone())
            .and_then(|()| set_again(scene.layer(place), &mut edited.layers[place - 1], fonts)),
        _ => return None,
    };
    Some(outcome.and_then(|remark| edited.check().map(|()| remark)).inspect(|_| *scene = edited))
}

/// A scene does not say which font a text is in, but only the right one sets it as it was.
fn set_again(before: Option<&Layer>, layer: &mut Layer, fonts: &[Font]) -> Result<Option<&'static str>> {
    let font = fonts.iter().chain([Font::builtin()]).find(|font| before.is_some_and(|before| before.is_set_in(font)));
    layer.set_in(font.unwrap_or(Font::builtin()))?;
    Ok(font
        .is_none()
        .then_some("The scene has only the outlines of its font, so this is ours. Choose that font again to keep it."))
}
