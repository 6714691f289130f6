//! Draws the main sliders, which are always visible. Each one always changes the picture.

use egui::{Align, Label, Layout, RichText, Ui};
use noisefield_engine::{
    model::{
        stack::LayerId,
        view::{MAX_STEPS, STEPS_PER_SECOND},
    },
    scene::{Mode, Scene, keys},
    values::param::{Range, range},
};

use super::PanelInput;
use crate::app::{
    actions::command::Command,
    inspect::octaves_wider_than_a_pixel,
    widgets::{
        fields::{number, row},
        form::Form,
        icons::Icon,
        on_click,
    },
    window::theme,
};

const STEPS_PER_MINUTE: f64 = 60.0 * STEPS_PER_SECOND;
/// The range of a planet's spin, in turns per minute.
const SPIN: Range = range(0.0, STEPS_PER_MINUTE).slider(0.0, 20.0);

pub fn show(form: &mut Form, input: PanelInput) {
    let scene = form.scene;
    let layer_id = input.selection.noise_layer_id(scene);
    form.ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (icon, command) in [(Icon::Die, Command::RollSeed), (Icon::Grid, Command::Explore)] {
                form.actions.extend(on_click(icon.button(ui, command.name()), command));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| name_the_noise(ui, scene, layer_id));
        });
    });
    form.main_slider(keys::noise::SEED, scene.uses_seed());
    form.main_slider(&layer_id.noise_key(keys::noise::OCTAVES), true);
    for key in [keys::noise::PERSISTENCE, keys::noise::LACUNARITY] {
        form.main_slider(&layer_id.noise_key(key), scene.noise_of(layer_id).octaves > 1.0);
    }
    match scene.mode {
        Mode::Planet => spin_slider(form),
        Mode::Terrain => form.main_slider(keys::erosion::AMOUNT, true),
        Mode::Flow if !scene.is_lines() => form.main_slider(keys::flow::SPEED, true),
        Mode::Texture | Mode::Flow => form.main_slider(keys::view::RATE, true),
    }
    form.main_slider(if scene.mode == Mode::Planet { keys::planet::STRETCH } else { keys::view::SPAN }, true);
}

/// Says which noise the sliders edit, and how many of its octaves are finer than a pixel.
fn name_the_noise(ui: &mut Ui, scene: &Scene, layer_id: LayerId) {
    ui.spacing_mut().item_spacing.x = 8.0;
    let name = if layer_id == LayerId::NOISE {
        RichText::new(format!("{} noise", scene.noise.basis.label().trim_end_matches(" noise"))).weak()
    } else {
        RichText::new(format!("Noise of {}", scene.name_of(layer_id))).color(theme::accent_ink(ui.visuals()))
    };
    ui.add(Label::new(name.font(theme::bold(12.0))).truncate()).on_hover_text(
        "The sliders edit the selected noise layer or, if none is selected, the noise that shows most in the picture.",
    );
    let too_fine = scene.noise_of(layer_id).octave_count().saturating_sub(octaves_wider_than_a_pixel(scene, layer_id));
    if too_fine > 0 && ui.available_width() > 60.0 {
        let octaves = if too_fine == 1 { "1 octave".into() } else { format!("{too_fine} octaves") };
        ui.add(Label::new(RichText::new(format!("{octaves} under a pixel")).small().weak()).truncate()).on_hover_text(
            "An octave whose cells are no wider than one pixel of the export adds grain, or nothing at all.",
        );
    }
}

/// Draws the slider for a planet's spin. A planet turns once in each loop, so the slider sets the loop's length.
fn spin_slider(form: &mut Form) {
    // The same formula converts steps per turn into turns per minute, and back. In both units, 0 means no spin.
    let reciprocal = |number: f64| if number == 0.0 { 0.0 } else { STEPS_PER_MINUTE / number };
    let old_turns = reciprocal(form.scene.view.period.into());
    let mut turns = old_turns;
    let (label, _) = row(form.ui, theme::title("Spin", 13.0), |ui| number(ui, &mut turns, SPIN, false, "Spin"));
    form.explain(keys::view::LOOP, label, "How many times a minute the planet turns.");
    if turns != old_turns {
        form.set(keys::view::LOOP, reciprocal(turns).round().min(MAX_STEPS));
    }
}
