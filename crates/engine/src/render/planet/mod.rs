//! Paints a planet: finds each pixel's point on the sphere, samples the source there, and shades it.

mod ground;
mod mapping;
mod painter;
mod shader;

pub use painter::{PlanetPainter, fill_values, measure, paint_normals, shows_in};
