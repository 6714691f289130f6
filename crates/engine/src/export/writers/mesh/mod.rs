//! The land or the planet as triangles, with one vertex for each pixel of the canvas.

mod files;
mod glb;
mod material;
mod surface;

pub use files::{write_obj, write_stl};
pub use glb::write_glb;
pub use material::Material;
pub use surface::Mesh;
