//! The bars above and below the picture.

pub mod comparison_bar;
mod lane;
pub mod status_bar;
pub mod timeline;
pub mod top_bar;
