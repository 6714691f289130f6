//! A flow's lines as vectors: as exact shapes for print, or hatched for a plotter's pen.

mod clip;
mod drawing;
mod hatch;
pub mod pdf;
mod preview;
mod route;
pub mod svg;

pub use drawing::Drawing;
pub use drawing::drawn_and_lost_paint;
