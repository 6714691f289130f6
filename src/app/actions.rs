//! Everything that a button, a key, a drop or a paste can ask for.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Rect, Theme, ViewportCommand};

use super::{dialogs::Dialog, studio::Studio};
use crate::scene::{Mode, Scene};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Show(Mode),
    Learn,
    TogglePlay,
    Step,
    Restart,
    RollSeed,
    Seeds,
    Gallery,
    Undo,
    Redo,
    Snapshot,
    Export,
    Open,
    Save,
    /// Into the palette with this key.
    ImportPalette(&'static str),
    CopyPicture,
    CopyScene,
    Paste,
    ToggleTheme,
    Present,
    Help,
    TakeLessonScene,
    SaveFigure(Rect),
}

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}
const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut with Shift comes before its twin without, which would match it too.
pub const SHORTCUTS: &[(Action, &str, KeyboardShortcut)] = &[
    (Action::Show(Mode::Texture), "Texture", key(PLAIN, Key::Num1)),
    (Action::Show(Mode::Flow), "Flow", key(PLAIN, Key::Num2)),
    (Action::Show(Mode::Planet), "Planet", key(PLAIN, Key::Num3)),
    (Action::Learn, "Learn", key(PLAIN, Key::Num4)),
    (Action::TogglePlay, "Play or pause", key(PLAIN, Key::Space)),
    (Action::Step, "Step", key(PLAIN, Key::Period)),
    (Action::Restart, "Restart", key(PLAIN, Key::Home)),
    (Action::RollSeed, "Roll a seed", key(PLAIN, Key::R)),
    (Action::Seeds, "Other seeds", key(PLAIN, Key::O)),
    (Action::Gallery, "Gallery", key(PLAIN, Key::G)),
    (Action::Snapshot, "Snapshot", key(PLAIN, Key::S)),
    (Action::Export, "Export…", key(COMMAND, Key::E)),
    (Action::Open, "Open…", key(COMMAND, Key::O)),
    (Action::Save, "Save scene…", key(COMMAND, Key::S)),
    (Action::Redo, "Redo", key(COMMAND_SHIFT, Key::Z)),
    (Action::Undo, "Undo", key(COMMAND, Key::Z)),
    (Action::CopyScene, "Copy scene", key(COMMAND_SHIFT, Key::C)),
    (Action::CopyPicture, "Copy picture", key(COMMAND, Key::C)),
    (Action::Paste, "Paste scene or colors", key(COMMAND, Key::V)),
    (Action::ToggleTheme, "Light or dark", key(PLAIN, Key::T)),
    (Action::Present, "Present", key(PLAIN, Key::F5)),
    (Action::Help, "Shortcuts", key(PLAIN, Key::F1)),
];

impl Action {
    /// Its name, and its shortcut as this system spells it.
    pub fn describe(self, ctx: &Context) -> (&'static str, String) {
        let found = SHORTCUTS.iter().find(|(action, ..)| *action == self);
        found.map(|(_, name, shortcut)| (*name, ctx.format_shortcut(shortcut))).unwrap_or_default()
    }

    pub fn tooltip(self, ctx: &Context) -> String {
        let (name, shortcut) = self.describe(ctx);
        format!("{name}  ({shortcut})")
    }

    /// The others would change work that a lesson hides.
    fn suits_lessons(self) -> bool {
        matches!(
            self,
            Self::Show(_) | Self::Learn | Self::Gallery | Self::Open | Self::ToggleTheme | Self::Present | Self::Help
        )
    }
}

pub fn roll_seed(scene: &mut Scene) {
    // Within the slider's reach, and never the same again.
    scene.noise.seed = (scene.noise.seed % 1000 + rand::random_range(1..1000)) % 1000;
}

impl Studio {
    pub fn allows(&self, action: Action) -> bool {
        !self.is_learning || action.suits_lessons()
    }

    pub fn take_input(&mut self, ctx: &Context) {
        for file in ctx.input(|input| input.raw.dropped_files.clone()) {
            self.dialog = None;
            self.open_file(file.path());
        }
        if self.dialog.is_some() || ctx.text_edit_focused() {
            return;
        }
        if self.presenting.is_some() && ctx.input_mut(|input| input.consume_key(PLAIN, Key::Escape)) {
            self.perform(ctx, Action::Present);
        }
        // Space presses the button that the keyboard is on, if it is on one.
        let has_focus = ctx.memory(|memory| memory.focused().is_some());
        let is_pressed = |shortcut: &KeyboardShortcut| {
            !(has_focus && shortcut.logical_key == Key::Space)
                && ctx.input_mut(|input| input.consume_shortcut(shortcut))
        };
        let mut actions: Vec<Action> =
            SHORTCUTS.iter().filter(|(.., shortcut)| is_pressed(shortcut)).map(|(action, ..)| *action).collect();
        actions.extend(is_pressed(&key(COMMAND, Key::Y)).then_some(Action::Redo));
        let (events, has_shift) = ctx.input(|input| (input.events.clone(), input.modifiers.shift));
        for event in events {
            match event {
                Event::Copy => actions.push(if has_shift { Action::CopyScene } else { Action::CopyPicture }),
                Event::Paste(text) => {
                    self.paste(&text).unwrap_or_else(|error| self.notices.complain(&error.at("The clipboard")));
                }
                _ => {}
            }
        }
        for action in actions {
            if self.allows(action) {
                self.perform(ctx, action);
            }
        }
    }

    pub fn perform(&mut self, ctx: &Context, action: Action) {
        let document = &mut self.document;
        match action {
            Action::Show(mode) => {
                self.is_learning = false;
                document.set_mode(mode).into_iter().for_each(|change| self.notices.say(change));
            }
            Action::Learn => self.is_learning = true,
            Action::TogglePlay if document.scene.moves() && !document.can_advance() => {
                self.perform(ctx, Action::Restart);
            }
            Action::TogglePlay => document.is_playing ^= document.scene.moves(),
            Action::Step => {
                document.is_playing = false;
                document.scene.view.step += u64::from(document.can_advance());
            }
            Action::Restart => {
                document.scene.view.step = 0;
                document.replays += 1;
                document.is_playing |= document.scene.is_drawing();
            }
            Action::RollSeed => roll_seed(&mut document.scene),
            Action::Undo => document.undo(),
            Action::Redo => document.redo(),
            Action::Seeds => self.dialog = Some(Dialog::seeds(&document.scene)),
            Action::Gallery => self.dialog = Some(Dialog::gallery(&self.store)),
            Action::Export => self.dialog = Some(Dialog::export(&document.scene, &self.store, self.last_export.take())),
            Action::Open => self.dialog = Some(Dialog::open()),
            Action::Save => self.dialog = Some(Dialog::save(&self.store)),
            Action::ImportPalette(key) => self.dialog = Some(Dialog::import(key)),
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Snapshot => self.snapshot().unwrap_or_else(|error| self.notices.complain(&error)),
            Action::CopyPicture => self.copy_picture(ctx.clone()),
            Action::CopyScene => {
                ctx.copy_text(document.scene.to_toml());
                self.notices.say("Copied the scene");
            }
            Action::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Action::ToggleTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
            Action::Present => {
                match self.presenting.take() {
                    Some(zoom) => ctx.set_zoom_factor(zoom),
                    None => self.presenting = Some(ctx.zoom_factor()),
                }
                ctx.send_viewport_cmd(ViewportCommand::Fullscreen(self.presenting.is_some()));
            }
            Action::TakeLessonScene => {
                self.open(self.learn.scene(), true);
                self.notices.say("This is the lesson's scene. Undo brings your own back.");
            }
            Action::SaveFigure(rect) => self.save_figure(ctx, rect),
        }
    }
}
