//! The sliders that are always in sight. Each of them always changes the picture.

use egui::{Label, RichText, Ui};

use crate::{
    app::{
        command::Command,
        theme,
        widgets::{fields::LargeSlider, form::Form, icons::Icon, on_click},
    },
    param::{Range, range},
    scene::{Mode, Scene},
    view::{MAX_STEPS, STEPS_PER_SECOND},
};

const STEPS_PER_MINUTE: f64 = 60.0 * STEPS_PER_SECOND;
/// In turns a minute.
const SPIN: Range = range(0.0, STEPS_PER_MINUTE).slider(0.0, 20.0);

/// `place` is that of the selected noise.
pub fn show(form: &mut Form, place: usize, octaves_shown: usize) {
    let scene = form.scene;
    let (noise, keys) = scene.noise_at(place);
    let mut clicked = Vec::new();
    form.large_slider("noise.seed", scene.uses_seed(), |ui| {
        for (icon, command) in [(Icon::Die, Command::RollSeed), (Icon::Grid, Command::Explore)] {
            clicked.extend(on_click(icon.button(ui, command.name()), command));
        }
    });
    form.actions.extend(clicked);
    form.large_slider(&format!("{keys}.octaves"), true, |ui| {
        note_finer_octaves(ui, noise.octave_count().saturating_sub(octaves_shown));
        note_layer(ui, scene, place);
    });
    for name in ["persistence", "lacunarity"] {
        form.large_slider(&format!("{keys}.{name}"), noise.octaves > 1.0, |ui| note_layer(ui, scene, place));
    }
    match scene.mode {
        Mode::Planet => spin(form),
        Mode::Terrain => form.large_slider("erosion.amount", true, |_| {}),
        Mode::Flow if !scene.is_lines() => form.large_slider("flow.speed", true, |_| {}),
        Mode::Texture | Mode::Flow => form.large_slider("view.rate", true, |_| {}),
    }
    let scale = if scene.mode == Mode::Planet { "planet.stretch" } else { "view.span" };
    form.large_slider(scale, true, |_| {});
}

fn note_layer(ui: &mut Ui, scene: &Scene, place: usize) {
    if place > 0 {
        let name = RichText::new(format!("of {}", scene.name_of(place))).small().color(theme::accent_ink(ui.visuals()));
        ui.add(Label::new(name).truncate());
    }
}

fn note_finer_octaves(ui: &mut Ui, count: usize) {
    if count > 0 {
        let note = ui.label(RichText::new(format!("{count} finer than a pixel")).small().weak());
        note.on_hover_text(
            "Their cells are no wider than one pixel of the export, so they add grain or nothing at all.",
        );
    }
}

/// A planet turns once in a loop.
fn spin(form: &mut Form) {
    let reciprocal = |number: f64| if number == 0.0 { 0.0 } else { STEPS_PER_MINUTE / number };
    let before = reciprocal(form.scene.view.period.into());
    let mut turns = before;
    let slider = LargeSlider { name: "Spin", range: SPIN, is_whole: false, has_steps: false, is_in_use: true };
    let responses = slider.show(form.ui, &mut turns, |ui| _ = ui.label(RichText::new("turns a minute").small().weak()));
    for response in responses {
        response.on_hover_text("How fast the planet turns. It sets view.loop, the steps of one turn.");
    }
    if turns != before {
        form.set("view.loop", reciprocal(turns).round().min(MAX_STEPS));
    }
}
