//! Flow fields: particles and lines that a source steers, and the ink that they lay.

mod bins;
mod brush;
mod field;
mod fill;
mod force;
mod guides;
mod ink;
pub mod lines;
mod nodes;
mod particles;
mod plan;
mod schedule;
mod settings;
mod shortfall;
mod steering;
mod stroke;
#[cfg(test)]
mod tests;
mod trail_brush;
mod velocities;

pub use bins::Bins;
pub use brush::{Brush, Widths};
pub use field::Field;
pub use fill::{Filler, Polygon};
pub use force::{Force, ForceKind, MAX_FORCES};
pub use guides::Guides;
pub use ink::InkLayer;
pub use particles::Particles;
pub use plan::{
    Course, FieldPlan, FlowPlan, GuidesPlan, InkPlan, Inks, LinesPlan, Marks, ObstaclesPlan, OwnColors, Shading,
    StreamlinesPlan, TrailsPlan,
};
pub use schedule::Schedule;
pub use settings::{Edges, Ends, FieldKind, FlowSettings, InkBy, MAX_PARTICLES, Style};
pub use shortfall::Shortfall;
#[cfg(any(test, feature = "bench-internals"))]
pub use stroke::plain::draw as draw_plainly;
pub use stroke::{Pen, Stroke};
