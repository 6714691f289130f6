//! Flow fields: particles that a source steers, and the ink that they lay.

mod bins;
mod field;
mod ink;
pub mod lines;
mod particles;
mod plan;
mod schedule;
mod settings;
mod stroke;
#[cfg(test)]
mod tests;

pub use bins::Bins;
pub use field::Field;
pub use ink::InkLayer;
pub use particles::Particles;
pub use plan::{FieldPlan, FlowPlan, InkPlan, LinesPlan, Marks, Shading, TrailsPlan};
pub use schedule::Schedule;
pub use settings::{Edges, FieldKind, FlowSettings, InkBy, MAX_PARTICLES, Style};
#[cfg(any(test, feature = "bench-internals"))]
pub use stroke::plain::draw as draw_plainly;
pub use stroke::{Pen, Stroke};
