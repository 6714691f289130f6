//! Turns key presses, dropped files and clipboard events into actions.

use egui::{Context, Event, Id, Key, Modifiers, Popup, Response};
use noisefield_engine::base::{
    error::{Error, Result},
    platform,
};

use super::{
    action::Action,
    command::{Command, SHORTCUTS, UNLISTED_SHORTCUTS},
};
use crate::app::{
    widgets::path_field::PathField,
    window::{Arrival, system},
};

/// The input state that is remembered from one frame to the next.
#[derive(Default)]
pub struct Input {
    /// Whether a text field had the focus in the last frame. On Escape, egui removes the focus before we can see it.
    was_typing: bool,
    /// Whether the clipboard has delivered text or a picture for the current paste.
    has_pasted: bool,
    /// The number of frames that the clipboard still has to answer a paste that was requested from the menu.
    paste_frames_left: Option<u8>,
}

/// Returns whether a key went down in this frame. The repeats of a key that is held down do not count.
pub fn is_newly_pressed(ctx: &Context, expected_key: Key) -> bool {
    let is_press =
        |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == expected_key);
    ctx.input(|input| input.events.iter().any(is_press))
}

fn has_focus(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.focused().is_some())
}

/// Returns whether Enter was pressed to confirm a dialog, and not to operate a focused control or a menu.
pub fn is_confirmed(ctx: &Context) -> bool {
    is_newly_pressed(ctx, Key::Enter) && is_unclaimed(ctx)
}

/// Returns whether Copy was pressed for a dialog as a whole, and not for the text in one of its fields.
pub fn is_copy_all(ctx: &Context) -> bool {
    ctx.input(|input| input.events.contains(&Event::Copy)) && is_unclaimed(ctx)
}

/// Returns whether no control or menu would take a key press.
pub fn is_unclaimed(ctx: &Context) -> bool {
    !has_focus(ctx) && !Popup::is_any_open(ctx)
}

/// Declares that a text field edits the document with every letter, so that the document's undo applies within it.
pub fn undo_in_document(field: &Response) {
    if field.has_focus() {
        field.ctx.data_mut(|data| data.insert_temp(Id::unique("document text"), field.id));
    }
}

/// Returns whether a field that was passed to [`undo_in_document`] has the focus.
pub fn is_typing_in_document(ctx: &Context) -> bool {
    let field = ctx.data(|data| data.get_temp::<Id>(Id::unique("document text")));
    field.is_some_and(|field| ctx.memory(|memory| memory.has_focus(field)))
}

/// Returns whether the user has typed the space or the line break that begins another word.
pub fn begins_word(ctx: &Context) -> bool {
    let is_break = |event: &Event| match event {
        Event::Text(text) => text.starts_with(char::is_whitespace),
        _ => matches!(event, Event::Key { key: Key::Enter, pressed: true, .. } | Event::Paste(_)),
    };
    is_typing_in_document(ctx) && ctx.input(|input| input.events.iter().any(is_break))
}

impl Input {
    /// Returns the actions for this frame's input. Shortcuts are ignored while a dialog is open or the user is typing.
    pub fn take_actions(&mut self, ctx: &Context, has_dialog: bool) -> Vec<Action> {
        let mut actions = Vec::new();
        for arrival in system::take_arrivals(ctx) {
            match arrival {
                Arrival::File(path) => actions.extend([Action::CloseDialog, Action::OpenFile(path)]),
                Arrival::Link(link) => actions.extend([Action::CloseDialog, Action::OpenLink(link)]),
                Arrival::Return(mark) => actions.extend([Action::CloseDialog, Action::ReturnTo(mark)]),
                Arrival::LeftFullScreen => actions.push(Action::StopPresenting),
                Arrival::Notice(text) => actions.push(Action::ShowNotice(text)),
                Arrival::Complaint(text) => actions.push(Action::ShowError(Error::system(text))),
            }
        }
        // An open menu or a focused text field handles Escape itself.
        if !self.was_typing && !Popup::is_any_open(ctx) && is_newly_pressed(ctx, Key::Escape) {
            ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
            actions.push(Action::Escape);
        }
        if !has_dialog && !ctx.text_edit_focused() {
            actions.extend(shortcut_actions(ctx, |_| true));
            actions.extend(self.clipboard_actions(ctx));
        } else if !has_dialog {
            let edits_document = is_typing_in_document(ctx);
            let works_while_typing = |command| match command {
                Command::Undo | Command::Redo => edits_document,
                _ => command == Command::Search,
            };
            actions.extend(shortcut_actions(ctx, works_while_typing));
        }
        actions
    }

    pub fn end_frame(&mut self, ctx: &Context) {
        self.was_typing = ctx.text_edit_focused() && !PathField::has_focus(ctx);
    }

    /// Asks the system for the clipboard's content, which arrives in a later frame. Fails in the browser.
    pub fn ask_for_paste(&mut self, ctx: &Context) -> Result<()> {
        if platform::IS_PAGE {
            return Err(Error::invalid(format!(
                "A page can paste only by the keys: press {}.",
                Command::Paste.shortcut(ctx)
            )));
        }
        ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        self.has_pasted = false;
        self.paste_frames_left = Some(3);
        Ok(())
    }

    fn clipboard_actions(&mut self, ctx: &Context) -> Vec<Action> {
        let (events, has_shift) = ctx.input(|input| (input.events.clone(), input.modifiers.shift));
        let mut actions = Vec::new();
        let mut is_paste_finished = self.paste_frames_left == Some(0);
        for event in events {
            self.has_pasted |= matches!(event, Event::Paste(_) | Event::PasteImage(_));
            match event {
                Event::Copy if has_shift => actions.push(Action::Run(Command::CopyScene)),
                Event::Copy => actions.push(Action::Run(Command::CopyPicture)),
                Event::Paste(text) => actions.push(Action::Paste(text)),
                Event::PasteImage(picture) => actions.push(Action::PastePicture(picture)),
                // If the clipboard has nothing to paste, the release of the key is the only event that arrives.
                Event::Key { key: Key::V, pressed: false, modifiers, .. } => {
                    is_paste_finished |= modifiers.command || self.has_pasted;
                }
                _ => {}
            }
        }
        if is_paste_finished {
            if !self.has_pasted {
                actions.push(Action::ShowError(Error::invalid("The clipboard holds no scene, colors or picture.")));
            }
            self.has_pasted = false;
        }
        self.paste_frames_left = self.paste_frames_left.and_then(|frames| frames.checked_sub(1));
        if self.paste_frames_left.is_some() {
            ctx.request_repaint();
        }
        actions
    }
}

/// Consumes the shortcuts that were pressed in this frame, and returns the actions that run their commands.
fn shortcut_actions(ctx: &Context, is_active: impl Fn(Command) -> bool) -> Vec<Action> {
    let mut actions = Vec::new();
    for (command, _, shortcut) in SHORTCUTS.iter().chain(UNLISTED_SHORTCUTS) {
        // If a control has the focus, Space belongs to that control.
        if !is_active(*command) || shortcut.logical_key == Key::Space && has_focus(ctx) {
            continue;
        }
        // This check comes first, because consuming a shortcut removes its key event.
        let may_run = command.repeats() || is_newly_pressed(ctx, shortcut.logical_key);
        let was_pressed = ctx.input_mut(|input| input.consume_shortcut(shortcut));
        if was_pressed && may_run {
            actions.push(Action::Run(*command));
        }
    }
    actions
}
