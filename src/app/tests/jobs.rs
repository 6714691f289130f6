//! Tests of how the window uses the job queue. Jobs run, and time passes, only when a test says so.

use std::{fs, time::Duration};

use eframe::App;
use egui::{Event, RawInput, ViewportCommand, ViewportEvent, ViewportId};
use noisefield_engine::{link::Link, model::stack::LayerId};

use super::*;
use crate::app::actions::{
    action::{Action, CardEdit},
    command::Command,
};

fn small_ink_window() -> (Window, Manual) {
    Window::with_manual_jobs(scene("ink", "canvas.width=64 canvas.height=36 flow.particles=50 flow.steps=20"))
}

fn exported_pictures(window: &Window) -> Vec<String> {
    let names = fs::read_dir(window.path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.starts_with("noisefield")).collect();
    names.sort();
    names
}

#[test]
fn holding_s_takes_one_snapshot_and_separate_presses_are_queued() {
    let (mut window, host) = small_ink_window();
    let s_key =
        |pressed| Event::Key { key: Key::S, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    for is_down in [true; 12].into_iter().chain([false, true, false, true, false]) {
        window.harness.event(s_key(is_down));
        window.harness.step();
    }
    assert_eq!(host.running(), [Priority::Snapshot]);
    host.finish_all();
    assert_eq!(exported_pictures(&window), ["noisefield-001.png", "noisefield-002.png", "noisefield-003.png"]);
}

#[test]
fn a_snapshot_neither_waits_for_an_export_nor_takes_its_name() {
    let (mut window, host) = small_ink_window();
    for label in ["Export…", "Write the file", "Close", "Snapshot"] {
        window.click(label);
    }
    // The first job of this priority is the closed dialog's trial export, and the second is the snapshot.
    for _ in 0..2 {
        host.finish(Priority::Snapshot);
    }
    assert_eq!(exported_pictures(&window), ["noisefield-002.png"]);
    host.finish(Priority::Export);
    assert_eq!(exported_pictures(&window), ["noisefield-001.png", "noisefield-002.png"]);
}

#[test]
fn a_closed_dialogs_preview_is_cancelled_and_does_not_delay_the_gallery() {
    let (mut window, host) = Window::with_manual_jobs(scene("ink", "flow.particles=2000000 flow.steps=100000"));
    window.press(Modifiers::COMMAND, Key::E);
    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::NONE, Key::G);
    // The dialog's trial export and its preview must have been cancelled, because either would take hours to run.
    host.finish(Priority::Snapshot);
    host.finish(Priority::Preview);
    host.finish(Priority::Answer);
    window.settle();
    assert_eq!(host.running(), [Priority::Preview]);
}

/// Applies an action, and checks that `is_done` holds only once the jobs have run.
#[track_caller]
fn assert_done_by_a_job(window: &mut Window, host: &Manual, action: Action, is_done: impl Fn(&Window) -> bool) {
    let ctx = window.harness.ctx.clone();
    window.harness.state_mut().apply(&ctx, [action]);
    window.settle();
    assert!(!is_done(window));
    host.finish(Priority::Answer);
    window.settle();
    assert!(is_done(window));
}

#[test]
fn links_pasted_text_fonts_code_and_cards_are_read_and_written_by_jobs() {
    let (mut window, host) = Window::with_manual_jobs(scene("marble", ""));
    let has_seed = |seed| move |window: &Window| window.scene().noise.seed == seed;
    let link = Link::Scene { scene: scene("", "noise.seed=71").into(), plays: false }.fragment().unwrap();
    assert_done_by_a_job(&mut window, &host, Action::OpenLink(link), has_seed(71));
    let with_text = scene("melting-title", "noise.seed=72");
    assert_done_by_a_job(&mut window, &host, Action::Paste(with_text.to_toml()), has_seed(72));

    let file = window.path("field.py");
    assert_done_by_a_job(&mut window, &host, Action::WriteCode(file.clone(), "pass".into()), |_| file.exists());
    let not_a_font = Action::ImportFont(file, LayerId::items().next().unwrap());
    assert_done_by_a_job(&mut window, &host, not_a_font, |window| window.shows("not a TrueType or OpenType font"));

    let file = window.path("mine.toml");
    window.harness.state_mut().store.save(&scene("", "noise.seed=73").into(), &file).unwrap();
    assert_done_by_a_job(&mut window, &host, Action::Run(Command::Gallery), |window| window.shows("More for mine"));
    let [_, saved] = window.harness.state_mut().store.listing().cards();
    let open = Action::EditCard(CardEdit::Open { card: saved[0].clone().into(), then_saves: false });
    assert_done_by_a_job(&mut window, &host, open, has_seed(73));
}

#[test]
fn fit_and_equalize_are_computed_by_jobs() {
    let (mut window, host) = Window::with_manual_jobs(scene("", "noise.equalize=true noise.power=2"));
    window.harness.get_by_label("The picture").click();
    window.click("Fit");
    assert!(window.scene().color.range == [-1.0, 1.0] && !window.shows("Value "));
    for _ in 0..2 {
        host.finish_all();
        window.settle();
    }
    assert!(window.scene().color.range != [-1.0, 1.0] && window.shows("Shaping (equalize, then power)"));
}

/// Runs one frame of a minimized window, which draws nothing, and returns the commands that it sends to the system.
fn run_hidden_frame(window: &mut Window, events: Vec<ViewportEvent>) -> Vec<ViewportCommand> {
    let mut input = RawInput::default();
    let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
    viewport.minimized = Some(true);
    viewport.events = events;
    let ctx = window.harness.ctx.clone();
    let output = ctx.run_logic(&input, |ctx| window.harness.state_mut().logic(ctx, &mut eframe::Frame::_new_kittest()));
    output.viewport_commands.into_values().flatten().collect()
}

#[test]
fn closing_a_minimized_window_waits_for_its_export() {
    let (mut window, host) = small_ink_window();
    window.click("Snapshot");
    assert!(run_hidden_frame(&mut window, vec![ViewportEvent::Close]).contains(&ViewportCommand::CancelClose));
    assert!(!run_hidden_frame(&mut window, vec![]).contains(&ViewportCommand::Close));
    host.finish_all();
    assert!(run_hidden_frame(&mut window, vec![]).contains(&ViewportCommand::Close));
    assert_eq!(exported_pictures(&window), ["noisefield-001.png"]);
}

#[test]
fn a_minimized_window_saves_its_state() {
    let (mut window, host) = small_ink_window();
    window.click("Roll a seed");
    let is_saved = |window: &Window| {
        fs::read_to_string(window.path("data/state.toml")).is_ok_and(|saved| saved.contains(&window.scene().to_toml()))
    };
    assert!(!is_saved(&window));
    host.pass(Duration::from_secs(3));
    wait_for(|| {
        run_hidden_frame(&mut window, vec![]);
        is_saved(&window).then_some(())
    });
}
