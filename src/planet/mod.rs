//! The sphere, its projections, and the settings of a planet.

mod chart;
mod projection;
mod settings;
mod sphere;

pub use chart::Chart;
pub use projection::Projection;
pub use settings::{PlanetSettings, SeaBy, Sky, ZOOM};
pub use sphere::Place;
