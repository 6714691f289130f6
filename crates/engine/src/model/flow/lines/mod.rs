//! Lines, which are traced in full and then drawn: along the field, along levels, or as profiles.

mod contours;
mod line;
mod occupancy;
mod ribbon;
mod ridges;
mod streamlines;
mod tracer;

pub use line::Line;
pub use ribbon::{Ribbon, Station, outline};
pub use tracer::Tracer;
