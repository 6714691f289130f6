//! A flow's lines as vectors: in the canvas's own shapes for print, or hatched for a plotter's pen.

mod drawing;
mod hatch;
pub(super) mod pdf;
mod preview;
mod route;
pub(super) mod svg;

pub use drawing::Drawing;
pub(super) use drawing::drawn_and_lost_paint;
