//! The widgets and drawing functions that several views use.

mod buttons;
pub mod code_view;
pub mod curve_editor;
pub mod drawer;
pub mod fields;
pub mod form;
pub mod icons;
pub mod key_menu;
pub mod marks;
pub mod page;
mod palette_editor;
pub mod path_field;
pub mod preview;
pub mod projector;
pub mod prose;
pub mod spotlight;
pub mod staleness;
pub mod suggestions;
mod swatch;
pub mod toolbar;
pub mod touch;
mod value_editor;
pub mod wave_button;

pub use buttons::{closable_title, menu, menu_button, on_click, primary_button, progress_row, segments};
pub use swatch::color32;
