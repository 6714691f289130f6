//! The live picture in the middle of the window, and what floats over it.

pub mod clock;
pub mod graphics_card;
pub mod live_view;
pub mod notices;
pub mod pixels;
pub mod second_window;
pub mod stage;
pub mod viewer;
