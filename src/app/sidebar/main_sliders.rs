//! Draws the main sliders, which are always visible. Each one always changes the picture.

use egui::{Label, RichText, Ui};
use noisefield_engine::{
    model::{
        stack::LayerId,
        view::{MAX_STEPS, STEPS_PER_SECOND},
    },
    scene::{Mode, Scene, keys},
    values::param::{Range, range},
};

use crate::app::{
    actions::command::Command,
    widgets::{fields::LargeSlider, form::Form, icons::Icon, on_click},
    window::theme,
};

const STEPS_PER_MINUTE: f64 = 60.0 * STEPS_PER_SECOND;
/// The range of a planet's spin, in turns per minute.
const SPIN: Range = range(0.0, STEPS_PER_MINUTE).slider(0.0, 20.0);

/// Draws the sliders. `layer_id` is the layer whose noise they edit, and `visible_octaves` is the number of its octaves
/// that are wider than a pixel.
pub fn show(form: &mut Form, layer_id: LayerId, visible_octaves: usize) {
    let scene = form.scene;
    let noise = scene.noise_of(layer_id);
    let mut button_actions = Vec::new();
    form.large_slider(keys::noise::SEED, scene.uses_seed(), |ui| {
        for (icon, command) in [(Icon::Die, Command::RollSeed), (Icon::Grid, Command::Explore)] {
            button_actions.extend(on_click(icon.button(ui, command.name()), command));
        }
    });
    form.actions.extend(button_actions);
    form.large_slider(&layer_id.noise_key(keys::noise::OCTAVES), true, |ui| {
        subpixel_octaves_label(ui, noise.octave_count().saturating_sub(visible_octaves));
        layer_label(ui, scene, layer_id);
    });
    for key in [keys::noise::PERSISTENCE, keys::noise::LACUNARITY] {
        form.large_slider(&layer_id.noise_key(key), noise.octaves > 1.0, |ui| layer_label(ui, scene, layer_id));
    }
    match scene.mode {
        Mode::Planet => spin_slider(form),
        Mode::Terrain => form.large_slider(keys::erosion::AMOUNT, true, |_| {}),
        Mode::Flow if !scene.is_lines() => form.large_slider(keys::flow::SPEED, true, |_| {}),
        Mode::Texture | Mode::Flow => form.large_slider(keys::view::RATE, true, |_| {}),
    }
    let scale_key = if scene.mode == Mode::Planet { keys::planet::STRETCH } else { keys::view::SPAN };
    form.large_slider(scale_key, true, |_| {});
}

/// Names the layer that a slider edits, unless the slider edits the scene's own noise.
fn layer_label(ui: &mut Ui, scene: &Scene, layer_id: LayerId) {
    if layer_id != LayerId::NOISE {
        let name =
            RichText::new(format!("of {}", scene.name_of(layer_id))).small().color(theme::accent_ink(ui.visuals()));
        ui.add(Label::new(name).truncate());
    }
}

/// Says how many octaves are finer than a pixel, if any are.
fn subpixel_octaves_label(ui: &mut Ui, count: usize) {
    if count > 0 {
        let note = ui.label(RichText::new(format!("{count} finer than a pixel")).small().weak());
        note.on_hover_text(
            "Their cells are no wider than one pixel of the export, so they add grain or nothing at all.",
        );
    }
}

/// Draws the slider for a planet's spin. A planet turns once in each loop, so the slider sets the loop's length.
fn spin_slider(form: &mut Form) {
    // The same formula converts steps per turn into turns per minute, and back. In both units, 0 means no spin.
    let reciprocal = |number: f64| if number == 0.0 { 0.0 } else { STEPS_PER_MINUTE / number };
    let old_turns = reciprocal(form.scene.view.period.into());
    let mut turns = old_turns;
    let slider = LargeSlider { name: "Spin", range: SPIN, is_integer: false, has_steps: false, is_in_use: true };
    let responses = slider.show(form.ui, &mut turns, |ui| {
        ui.label(RichText::new("turns a minute").small().weak());
    });
    for response in responses {
        response.on_hover_text("How fast the planet turns. It sets view.loop, the steps of one turn.");
    }
    if turns != old_turns {
        form.set(keys::view::LOOP, reciprocal(turns).round().min(MAX_STEPS));
    }
}
