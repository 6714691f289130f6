//! The sphere, its projections, and the settings of a planet.

mod chart;
mod place;
mod projection;
mod settings;

pub use chart::Chart;
pub use place::Place;
pub use projection::Projection;
pub use settings::{PlanetSettings, SeaBy, Sky, ZOOM, planet_keys};
