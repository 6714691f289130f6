//! Keys, drops and the clipboard, as actions.

use egui::{Context, Event, Key, KeyboardShortcut};

use super::{
    action::Action,
    command::{Command, OTHER_SHORTCUTS, SHORTCUTS},
};

pub fn drops(ctx: &Context) -> Vec<Action> {
    let files = ctx.input(|input| input.raw.dropped_files.clone());
    files.iter().flat_map(|file| [Action::CloseDialog, Action::OpenFile(file.path().to_owned())]).collect()
}

pub fn keys(ctx: &Context) -> Vec<Action> {
    let (events, has_shift) = ctx.input(|input| (input.events.clone(), input.modifiers.shift));
    let is_newly_pressed = |wanted: Key| {
        events
            .iter()
            .any(|event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted))
    };
    // Space presses the button that the keyboard is on, if it is on one.
    let has_focus = ctx.memory(|memory| memory.focused().is_some());
    let is_pressed = |shortcut: &KeyboardShortcut| {
        !(has_focus && shortcut.logical_key == Key::Space) && ctx.input_mut(|input| input.consume_shortcut(shortcut))
    };

    let mut actions = Vec::new();
    for (command, _, shortcut) in SHORTCUTS.iter().chain(OTHER_SHORTCUTS) {
        if is_pressed(shortcut) && (command.repeats() || is_newly_pressed(shortcut.logical_key)) {
            actions.push(Action::Run(*command));
        }
    }
    actions.extend(events.iter().filter_map(|event| match event {
        Event::Copy if has_shift => Some(Action::Run(Command::CopyScene)),
        Event::Copy => Some(Action::Run(Command::CopyPicture)),
        Event::Paste(text) => Some(Action::Paste(text.clone())),
        _ => None,
    }));
    actions
}
