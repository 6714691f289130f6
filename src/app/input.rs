//! Keys, drops and the clipboard, as actions.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Popup};

use super::{
    action::Action,
    command::{Command, OTHER_SHORTCUTS, SHORTCUTS},
    widgets::path_field::PathField,
};
use crate::{
    error::{Error, Result},
    platform::{self, Arrival, window},
};

/// What has to be remembered from one frame's input to the next.
#[derive(Default)]
pub struct Input {
    /// egui takes the keyboard from a field on Escape, before we can see that it had it.
    was_typing: bool,
    has_pasted: bool,
    /// The frames that are left for the clipboard to answer the menu.
    paste_wait: Option<u8>,
}

/// Not by a key that is held.
pub fn is_newly_pressed(ctx: &Context, wanted: Key) -> bool {
    let is_press =
        |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    ctx.input(|input| input.events.iter().any(is_press))
}

fn has_focus(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.focused().is_some())
}

/// Whether Enter is meant for a whole dialog, and not for one control.
pub fn is_confirmed(ctx: &Context) -> bool {
    is_newly_pressed(ctx, Key::Enter) && !has_focus(ctx) && !Popup::is_any_open(ctx)
}

impl Input {
    pub fn take(&mut self, ctx: &Context, has_dialog: bool) -> Vec<Action> {
        let opening = |arrival| match arrival {
            Arrival::File(path) => Action::OpenFile(path),
            Arrival::Link(link) => Action::OpenLink(link),
            Arrival::Complaint(text) => Action::Complain(Error::system(text)),
        };
        let mut actions: Vec<_> = window::take_arrivals(ctx)
            .into_iter()
            .flat_map(|arrival| [Action::CloseDialog, opening(arrival)])
            .collect();
        // A menu or a field closes itself.
        if !self.was_typing && !Popup::is_any_open(ctx) && is_newly_pressed(ctx, Key::Escape) {
            ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
            actions.push(Action::Escape);
        }
        if !has_dialog && !ctx.text_edit_focused() {
            actions.extend(shortcuts(ctx));
            actions.extend(self.clipboard(ctx));
        }
        actions
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        self.was_typing = ctx.text_edit_focused() && !PathField::has_focus(ctx);
    }

    pub fn ask_for_paste(&mut self, ctx: &Context) -> Result<()> {
        if platform::IS_PAGE {
            return Err(Error::invalid(format!(
                "A page can paste only by the keys: press {}.",
                Command::Paste.shortcut(ctx)
            )));
        }
        ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        self.has_pasted = false;
        self.paste_wait = Some(3);
        Ok(())
    }

    fn clipboard(&mut self, ctx: &Context) -> Vec<Action> {
        let (events, has_shift) = ctx.input(|input| (input.events.clone(), input.modifiers.shift));
        let mut actions = Vec::new();
        let mut is_over = self.paste_wait == Some(0);
        for event in events {
            self.has_pasted |= matches!(event, Event::Paste(_) | Event::PasteImage(_));
            match event {
                Event::Copy if has_shift => actions.push(Action::Run(Command::CopyScene)),
                Event::Copy => actions.push(Action::Run(Command::CopyPicture)),
                Event::Paste(text) => actions.push(Action::Paste(text)),
                Event::PasteImage(picture) => actions.push(Action::PastePicture(picture)),
                // With nothing to paste, the key's release is all that arrives.
                Event::Key { key: Key::V, pressed: false, modifiers, .. } => {
                    is_over |= modifiers.command || self.has_pasted;
                }
                _ => {}
            }
        }
        if is_over && !std::mem::take(&mut self.has_pasted) {
            actions.push(Action::Complain(Error::invalid("The clipboard holds no scene, colors or picture.")));
        }
        self.paste_wait = self.paste_wait.and_then(|frames| frames.checked_sub(1)).inspect(|_| ctx.request_repaint());
        actions
    }
}

fn shortcuts(ctx: &Context) -> Vec<Action> {
    let is_pressed = |command: Command, shortcut: &KeyboardShortcut| {
        // Space presses the button that the keyboard is on, if it is on one.
        let is_taken = shortcut.logical_key == Key::Space && has_focus(ctx);
        let counts = command.repeats() || is_newly_pressed(ctx, shortcut.logical_key);
        !is_taken && ctx.input_mut(|input| input.consume_shortcut(shortcut)) && counts
    };
    let pressed =
        SHORTCUTS.iter().chain(OTHER_SHORTCUTS).filter(|(command, _, shortcut)| is_pressed(*command, shortcut));
    pressed.map(|(command, ..)| Action::Run(*command)).collect()
}
