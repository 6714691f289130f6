//! Lists the window's commands, each with its name and its keyboard shortcut.

use egui::{Context, Key, KeyboardShortcut, Modifiers};
use noisefield_engine::scene::Mode;

/// An operation that the user can run with a button, a menu entry or a keyboard shortcut.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    /// Switches the studio to a mode.
    Show(Mode),
    /// Switches to the Learn view.
    Learn,
    TogglePlay,
    Step,
    Restart,
    RollSeed,
    Explore,
    Compare,
    AddSlide,
    Gallery,
    Undo,
    Redo,
    Snapshot,
    Share,
    Export,
    Open,
    Save,
    SaveAs,
    CopyPicture,
    CopyScene,
    Paste,
    ToggleTheme,
    Present,
    PictureAlone,
    SecondWindow,
    Help,
    Search,
    Layers,
}

const fn key(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}
const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The name and the shortcut of every command.
///
/// A shortcut with Shift must come before the same shortcut without Shift, which would match the key press too.
pub const SHORTCUTS: &[(Command, &str, KeyboardShortcut)] = &[
    (Command::Show(Mode::Texture), "Texture", key(PLAIN, Key::Num1)),
    (Command::Show(Mode::Flow), "Flow", key(PLAIN, Key::Num2)),
    (Command::Show(Mode::Planet), "Planet", key(PLAIN, Key::Num3)),
    (Command::Show(Mode::Terrain), "Terrain", key(PLAIN, Key::Num5)),
    (Command::Learn, "Learn", key(PLAIN, Key::Num4)),
    (Command::TogglePlay, "Play or pause", key(PLAIN, Key::Space)),
    (Command::Step, "Step", key(PLAIN, Key::Period)),
    (Command::Restart, "Restart", key(PLAIN, Key::Home)),
    (Command::RollSeed, "Roll a seed", key(PLAIN, Key::R)),
    (Command::Explore, "Explore", key(PLAIN, Key::O)),
    (Command::Compare, "Compare", key(PLAIN, Key::P)),
    (Command::AddSlide, "Add as slide", key(PLAIN, Key::A)),
    (Command::Gallery, "Gallery", key(PLAIN, Key::G)),
    (Command::Snapshot, "Snapshot", key(PLAIN, Key::S)),
    (Command::Share, "Share…", key(PLAIN, Key::L)),
    (Command::Export, "Export…", key(COMMAND, Key::E)),
    (Command::Open, "Open…", key(COMMAND, Key::O)),
    (Command::SaveAs, "Save as…", key(COMMAND_SHIFT, Key::S)),
    (Command::Save, "Save", key(COMMAND, Key::S)),
    (Command::Redo, "Redo", key(COMMAND_SHIFT, Key::Z)),
    (Command::Undo, "Undo", key(COMMAND, Key::Z)),
    (Command::CopyScene, "Copy scene", key(COMMAND_SHIFT, Key::C)),
    (Command::CopyPicture, "Copy picture", key(COMMAND, Key::C)),
    (Command::Paste, "Paste", key(COMMAND, Key::V)),
    (Command::ToggleTheme, "Light or dark", key(PLAIN, Key::T)),
    (Command::Present, "Present", key(PLAIN, Key::F5)),
    (Command::SecondWindow, "Second window", key(Modifiers::SHIFT, Key::F)),
    (Command::PictureAlone, "Picture alone", key(PLAIN, Key::F)),
    (Command::Search, "Search", key(COMMAND, Key::K)),
    (Command::Layers, "Layers", key(PLAIN, Key::Y)),
    (Command::Help, "Shortcuts", key(PLAIN, Key::F1)),
];

/// Alternative shortcuts, which work but are not listed in the help.
pub const UNLISTED_SHORTCUTS: &[(Command, &str, KeyboardShortcut)] = &[(Command::Redo, "Redo", key(COMMAND, Key::Y))];

impl Command {
    fn entry(self) -> &'static (Self, &'static str, KeyboardShortcut) {
        SHORTCUTS.iter().find(|(command, ..)| *command == self).expect("every command has a shortcut")
    }

    pub fn name(self) -> &'static str {
        self.entry().1
    }

    /// Returns the shortcut as text, in the notation of the user's operating system.
    pub fn shortcut(self, ctx: &Context) -> String {
        ctx.format_shortcut(&self.entry().2)
    }

    /// Says what the command does, for its tooltip and for the search.
    pub fn help(self) -> &'static str {
        match self {
            Self::Show(Mode::Texture) => "Show the noise as a colored texture",
            Self::Show(Mode::Flow) => "Show the noise as a flow field, drawn by particles or lines",
            Self::Show(Mode::Planet) => "Show the noise as a globe or a world map",
            Self::Show(Mode::Terrain) => "Show the noise as a landscape in 3D",
            Self::Learn => "Open the lessons, the exercises and your own slides",
            Self::TogglePlay => "Play or pause the animation",
            Self::Step => "Move the animation on by one step",
            Self::Restart => "Go back to the start of the animation",
            Self::RollSeed => "Roll a random seed, for another picture of the same character",
            Self::Explore => "Explore: see many seeds, or many values of any setting, side by side",
            Self::Compare => "Pin this picture, and see your next edits beside it",
            Self::AddSlide => "Add this picture to your own deck of slides",
            Self::Gallery => "Choose a preset, or your recent or saved work",
            Self::Undo => "Undo the last edit",
            Self::Redo => "Redo the edit that was undone",
            Self::Snapshot => "Save this picture as a PNG, with no questions",
            Self::Share => "Get a link to what is in view, or embed it in a web page",
            Self::Export => "Write a picture, a print, a game's assets, an animation, a plot or code",
            Self::Open => "Open a scene, a deck, an exported PNG, a palette or a photo",
            Self::Save => "Save the scene or the deck to its file",
            Self::SaveAs => "Save the scene or the deck under another name",
            Self::CopyPicture => "Copy the picture to the clipboard",
            Self::CopyScene => "Copy all the scene's settings to the clipboard, as text",
            Self::Paste => "Paste a scene, a link, colors or a picture from the clipboard",
            Self::ToggleTheme => "Switch the theme between light mode and dark mode",
            Self::Present => "Start or stop presenting in full screen, with large text",
            Self::PictureAlone => {
                "Show nothing but the picture, in full screen. The sliders come when the pointer moves"
            }
            Self::SecondWindow => "Send the picture to a second window, for a projector, and keep the controls here",
            Self::Help => "List the keyboard shortcuts",
            Self::Search => "Search all controls, commands, presets and lessons",
            Self::Layers => "Show or hide the layers and forces: shapes, text, photos and more noise",
        }
    }

    /// Returns whether the command is always available in the Learn view. The other commands would change the
    /// studio's scene while a lesson hides it.
    pub fn is_allowed_in_lessons(self) -> bool {
        matches!(
            self,
            Self::Show(_)
                | Self::Learn
                | Self::Gallery
                | Self::Open
                | Self::Share
                | Self::Paste
                | Self::ToggleTheme
                | Self::Present
                | Self::PictureAlone
                | Self::SecondWindow
                | Self::Help
                | Self::Search
        )
    }

    /// Returns whether the command applies to the user's own deck, while that is in view.
    pub fn applies_to_decks(self) -> bool {
        matches!(self, Self::Save | Self::SaveAs | Self::Undo | Self::Redo | Self::Export)
    }

    /// Returns whether the command repeats while its key is held down.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::RollSeed | Self::Undo | Self::Redo)
    }
}
