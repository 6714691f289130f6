//! Flow fields: particles and lines that a source steers, and the ink that they lay.

mod brush;
mod field;
mod flow_plan;
mod guides;
mod ink;
pub mod lines;
mod settings;
mod shortfall;
#[cfg(test)]
mod tests;
mod trails;

pub use brush::{Brush, Widths};
pub use field::Field;
pub use field::force::{Force, ForceKind, MAX_FORCES, force_keys};
pub use flow_plan::{
    Course, FieldPlan, FlowPlan, GuidesPlan, InkPlan, Inks, LinesPlan, Marks, ObstaclesPlan, OwnColors, Shading,
    StreamlinesPlan, TrailsPlan,
};
pub use guides::Guides;
pub use ink::InkLayer;
pub use ink::bins::Bins;
pub use ink::fill::{Filler, Polygon};
#[cfg(any(test, feature = "testing"))]
pub use ink::stroke::plain::draw as draw_plainly;
pub use ink::stroke::{Pen, Stroke};
pub use settings::{Edges, Ends, FieldKind, FlowSettings, InkBy, MAX_PARTICLES, Style, flow_keys};
pub use shortfall::Shortfall;
pub use trails::particles::Particles;
pub use trails::schedule::Schedule;
