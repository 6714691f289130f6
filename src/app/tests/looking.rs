//! Tests that an action changes only what it names, and that no old picture stands under a new label.

use std::time::Duration;

use egui::Context;
use noisefield_engine::{
    plan::Plan,
    scene::{Mode, Preset, keys},
    testing::case_step,
    values::param::{self, Value, path},
};

use super::*;
use crate::app::{
    actions::{
        action::{Action, ComparisonEdit, TrackEdit},
        command::Command,
        layer_edit::{LayerEdit, Selected},
    },
    document::{Document, origin::Origin},
};

/// Lists the ways to look at a scene, and to turn something on and off again, each with a name.
fn round_trips(scene: &Scene) -> Vec<(String, Vec<Action>)> {
    use Command::{
        Compare, Explore, Export, Gallery, Help, Learn, Open, Present, SaveAs, Share, Show, TogglePlay, ToggleTheme,
    };
    let home = Show(scene.mode);
    let mut commands = vec![vec![Learn, home], vec![Command::CopyScene], vec![Command::AddSlide, home]];
    commands.extend([Compare, ToggleTheme, Present].map(|toggle| vec![toggle; 2]));
    // Playing a finished drawing asks for it to be drawn again.
    if !scene.is_drawing() {
        commands.push(vec![TogglePlay; 2]);
    }
    commands.extend([Gallery, Explore, Export, Share, Open, SaveAs, Help].map(|dialog| vec![dialog]));
    for &first in Mode::ALL {
        commands.extend(Mode::ALL.iter().map(|&second| vec![Show(first), Show(second), home]));
    }
    let named = |commands: Vec<Command>| {
        (format!("{commands:?}"), commands.into_iter().map(Action::Run).chain([Action::CloseDialog]).collect())
    };
    let mut trips: Vec<(String, Vec<Action>)> = commands.into_iter().map(named).collect();

    let swap = || Action::EditComparison(ComparisonEdit::Swap);
    let compare_and = |actions: Vec<Action>| [Action::Run(Compare)].into_iter().chain(actions).collect();
    trips.push(("swap".into(), compare_and(vec![swap(), swap()])));
    trips.push(("undo".into(), vec![Action::Run(Command::RollSeed), Action::Run(Command::Undo)]));
    trips.push(("select".into(), vec![Action::EditLayers(LayerEdit::Select(Selected::Layer(scene.top_layer_id())))]));
    let other_loop = if scene.view.period == 0 { 480_u32 } else { 0 };
    let [changed, restored] = [other_loop, scene.view.period].map(|steps| Action::set(keys::view::LOOP, steps));
    trips.push(("loop".into(), vec![changed, restored]));
    let revert = Action::EditComparison(ComparisonEdit::RevertKey(keys::view::LOOP.to_string()));
    let revert_time = Action::EditComparison(ComparisonEdit::RevertKey(keys::view::TIME.to_string()));
    if scene.tracks.is_empty() && scene.mode != Mode::Planet && !scene.noise.is_endless() {
        trips.push((
            "take back".into(),
            compare_and(vec![Action::set(keys::view::LOOP, other_loop), revert_time, revert]),
        ));
    }

    for name in path::keys(scene) {
        let key = param::Key::find(scene, &name).unwrap();
        if let Value::Flag(is_on) = scene.param(&key).1 {
            trips.push((name, vec![Action::set(&key, !is_on), Action::set(&key, is_on)]));
        } else if scene.why_not_animated(&key).is_none() && scene.track_of(&key).is_none() {
            let wave = || Action::EditTracks(TrackEdit::Toggle(key.clone()));
            trips.push((format!("the wave of {name}"), vec![wave(), wave()]));
        }
    }
    trips
}

/// A plan holds all that the pixels depend on, so comparing plans is stricter than comparing pixels, and far quicker.
#[test]
fn whatever_only_looks_or_is_turned_off_again_leaves_the_picture_of_every_preset() {
    let ctx = &Context::default();
    let (mut window, _host) = Window::with_manual_jobs(Scene::default());
    // Nothing is worth writing here.
    keeping::set_disk_full(window.home.path(), true);
    let studio = window.harness.state_mut();
    for preset in Preset::ALL.iter().step_by(case_step()) {
        let mut scene = preset.scene();
        scene.view.step = if scene.is_drawing() { scene.flow.steps.into() } else { 37.0 };
        let plan = Plan::on_screen(&scene);
        for (name, actions) in round_trips(&scene) {
            studio.document = Document::new(scene.clone(), Origin::untitled(), false);
            studio.learn.user_deck = None;
            for action in actions {
                studio.apply(ctx, [action]);
                studio.document.end_gesture();
            }
            let Document { scene: after, is_playing, .. } = &mut studio.document;
            // A drawing that has started again plays to its end.
            if after.is_drawing() && *is_playing {
                after.view.step = after.flow.steps.into();
            }
            assert!(Plan::on_screen(after) == plan, "{}: {name}", preset.name);
        }
    }
}

#[test]
fn a_sweep_leaves_the_noise_as_it_is_while_it_runs() {
    for preset in ["welcome", "clouds", "earth"] {
        let before = scene(preset, "view.step=100");
        let mut document = Document::new(before.clone(), Origin::untitled(), false);
        document.edit_tracks(TrackEdit::Toggle(keys::noise::PERSISTENCE.clone())).unwrap();
        assert_eq!(Scene { tracks: Vec::new(), ..document.scene }, before);
    }
}

#[test]
fn paused_clouds_come_back_from_the_other_views_with_the_same_pixels() {
    let mut window = Window::showing("clouds", "view.step=37");
    let before = window.picture();
    for key in [Key::Num2, Key::Num3, Key::Num1] {
        window.press(Modifiers::NONE, key);
    }
    assert!(window.picture() == before);
}

#[test]
fn explore_dims_the_old_seeds_pictures_until_the_new_ones_are_drawn() {
    let (mut window, host) = Window::with_manual_jobs(scene("", "canvas.width=90 canvas.height=90"));
    let finish_jobs = |window: &mut Window| {
        for _ in 0..40 {
            window.harness.step();
            host.pass(Duration::from_millis(1));
            host.finish_all();
        }
    };
    window.click("Explore");
    finish_jobs(&mut window);
    assert!(!window.shows("Being redrawn"));
    window.click("More seeds");
    assert!(window.shows("Being redrawn"));
    finish_jobs(&mut window);
    assert!(!window.shows("Being redrawn"));
}
